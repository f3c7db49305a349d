//! The commonest numbers of a table, eight digits at a time, and correctly rounded.

use crate::data::libsvm::leading_digits;

/// So many digits fit in 64 bits.
const MOST_DIGITS: usize = 19;
const POWERS_OF_TEN: [u64; MOST_DIGITS + 1] = {
    let (mut powers, mut exponent) = ([1; MOST_DIGITS + 1], 1);
    while exponent <= MOST_DIGITS {
        powers[exponent] = 10 * powers[exponent - 1];
        exponent += 1;
    }
    powers
};

/// The first `length` bytes, which no digit follows, if they are like `-12` or `-12.345`.
#[inline(always)]
pub fn decimal_at(bytes: &[u8; 40], length: usize, point: u8) -> Option<f64> {
    let digits_at = |start: usize| bytes[start..].first_chunk().copied().map(leading_digits);
    let negative = bytes[0] == b'-';
    let signed = |number: f64| f64::from_bits(number.to_bits() | u64::from(negative) << 63);
    let (whole, digits) = digits_at(negative.into())?;
    let mark = usize::from(negative) + digits;
    if mark == length {
        return (digits > 0).then(|| signed(whole as i64 as f64));
    }
    if (bytes[mark] != point) | (digits == 0) {
        return None;
    }
    let (first, places) = digits_at(mark + 1)?;
    let start = whole * POWERS_OF_TEN[places] + first;
    // Up to 15 digits and their power of ten are exact, so their quotient is correctly rounded.
    if (mark + 1 + places == length) & (length <= 16) {
        return Some(signed(start as i64 as f64 / POWERS_OF_TEN[places] as i64 as f64));
    }
    let (second, more) = digits_at(mark + 1 + places)?;
    let (third, last) = digits_at(mark + 1 + places + more)?;
    let places = places + more + last;
    if (mark + 1 + places != length) | (places + digits * usize::from(whole > 0) > MOST_DIGITS) {
        return None;
    }
    let all = (start * POWERS_OF_TEN[more] + second) * POWERS_OF_TEN[last] + third;
    (all > 0).then(|| signed(quotient(all, POWERS_OF_TEN[places])))
}

/// The nearest double to the ratio of two positive numbers.
#[inline(always)]
fn quotient(top: u64, bottom: u64) -> f64 {
    let [up, down] = [top, bottom].map(u64::leading_zeros);
    let (top, bottom) = (u128::from(top << up) << 62, bottom << down);
    let bits = (top / u128::from(bottom)) as u64;
    // The quotient has 62 bits or more, so its last can say whether anything is left over.
    let is_inexact = bits.wrapping_mul(bottom) != top as u64;
    let scale = f64::from_bits(u64::from(1023 - 62 + down - up) << 52);
    (bits | u64::from(is_inexact)) as i64 as f64 * scale
}
