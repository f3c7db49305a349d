//! Plain numbers, which fill most tables. They are converted eight digits at a time.

use super::cell::Decimal;
use crate::data::libsvm::{finite, leading_digits, spelt_by};

/// A number is converted fastest if this much text follows its start.
pub const READ_AHEAD: usize = 40;

/// 10²² is the last power of ten that a double holds exactly.
const MOST_PLACES: usize = 22;

/// 5ⁿ, 10ⁿ, and 10ⁿ as far as it fits.
static POWERS: [(u64, f64, u64); MOST_PLACES + 1] = {
    let (mut powers, mut n) = ([(1, 1.0, 1_u64); MOST_PLACES + 1], 1);
    while n <= MOST_PLACES {
        powers[n] =
            (powers[n - 1].0 * 5, powers[n - 1].1 * 10.0, powers[n - 1].2.saturating_mul(10));
        n += 1;
    }
    powers
};

/// The first `length` bytes of `text`, if they are a plain number. It agrees with `cell::read`.
#[inline(always)]
pub fn number(text: &[u8], length: usize, decimal: Decimal) -> Option<f64> {
    let point = if decimal == Decimal::Comma { b',' } else { b'.' };
    if let Some(number) = text.first_chunk().and_then(|bytes| signed(bytes, length, point)) {
        return Some(number);
    }
    if decimal == Decimal::Comma { None } else { finite(&text[..length]) }
}

#[inline(always)]
fn signed(bytes: &[u8; READ_AHEAD], length: usize, point: u8) -> Option<f64> {
    let negative = bytes[0] == b'-';
    let start = usize::from(negative);
    let (whole, mark) = match bytes[start].wrapping_sub(b'0') {
        10.. => return None,
        digit if !bytes[start + 1].is_ascii_digit() => (digit.into(), start + 1),
        _ => {
            let (whole, count) = leading_digits(*bytes[start..].first_chunk()?);
            (whole, start + count)
        }
    };
    let (places, fraction) = (length.wrapping_sub(mark + 1), &bytes[mark + 1..]);
    let magnitude = if mark == length {
        whole as i64 as f64
    } else if bytes[mark] != point {
        return None;
    } else if places < 8 {
        // Up to 15 digits and their power of ten are exact, so their quotient is correctly rounded.
        append_digits(whole, fraction, places)? as i64 as f64 / POWERS[places].1
    } else {
        long(whole, fraction.first_chunk()?, places)?
    };
    Some(f64::from_bits(magnitude.to_bits() | u64::from(negative) << 63))
}

/// Appends the first `count` bytes of `text` to a number, if they are digits. They are 8 at most.
#[inline(always)]
fn append_digits(number: u64, text: &[u8], count: usize) -> Option<u64> {
    const EACH: u64 = 0x0101_0101_0101_0101;
    let digits = u64::from_le_bytes(*text.first_chunk()?) ^ (0x30 * EACH);
    // A single shift, by up to all 64 bits, would become a branch.
    let digits = digits << (32 - 4 * count) << (32 - 4 * count);
    if (digits.wrapping_add(0x76 * EACH) | digits) & (0x80 * EACH) != 0 {
        return None;
    }
    number.checked_mul(POWERS[count].2)?.checked_add(spelt_by(digits))
}

/// A number of eight places or more. Its `length` bytes after the point may end as `e-01` does.
#[inline(always)]
fn long(whole: u64, fraction: &[u8; 30], length: usize) -> Option<f64> {
    let (places, exponent) = match *fraction.get(..length)? {
        [.., b'e', sign, tens, ones] => {
            // The two signs lie either side of the comma.
            let (sign, digits) = (isize::from(b',') - isize::from(sign), [tens, ones]);
            (sign.abs() == 1 && digits.iter().all(u8::is_ascii_digit)).then_some(())?;
            let size = isize::from(10 * (tens - b'0') + (ones - b'0'));
            (length - 4, sign * size)
        }
        _ => (length, 0),
    };
    if !(8..=MOST_PLACES).contains(&places) {
        return None;
    }
    let (first, second) = (places.saturating_sub(16), places - 8);
    let mantissa = append_digits(whole, fraction, first)?;
    let mantissa = append_digits(mantissa, &fraction[first..], second.min(8))?;
    let mantissa = append_digits(mantissa, &fraction[second..], 8)?;
    quotient(mantissa, places.checked_add_signed(-exponent)?)
}

/// mantissa / 10^places, correctly rounded.
///
/// Dividing doubles misses by less than 1.5 units in the last place. The remainder is then small,
/// so arithmetic that wraps finds it exactly, and it tells which neighbour is the nearest.
#[inline(always)]
fn quotient(mantissa: u64, places: usize) -> Option<f64> {
    let &(fives, power, _) = POWERS.get(places)?;
    let bits = (mantissa as f64 / power).to_bits();
    let fraction = bits % (1 << 52);
    // Next to a power of two the unit changes.
    if !(2..(1 << 52) - 2).contains(&fraction) {
        return None;
    }
    let shift = 1075_u32.checked_sub((bits >> 52) as u32 + places as u32)?;
    let product = (fraction | 1 << 52).wrapping_mul(fives);
    let twice = 2 * mantissa.unbounded_shl(shift).wrapping_sub(product) as i64;
    let step = i64::from(twice > fives as i64) - i64::from(twice < -(fives as i64));
    Some(f64::from_bits(bits.wrapping_add_signed(step)))
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::random::Seed;

    fn quick(text: &str) -> Option<f64> {
        let padded = format!("{text},{}", "7".repeat(READ_AHEAD));
        signed(padded.as_bytes().first_chunk().unwrap(), text.len(), b'.')
    }

    #[test]
    fn numbers_have_the_standard_librarys_bits() {
        let mut random = Seed::new(1, 0).generator("numbers");
        let (mut taken, mut all) = (0, 0);
        for _ in 0..50_000 {
            let size = 10_f64.powi(random.random_range(-6..10));
            let near_two = 2_f64.powi(random.random_range(-9..20)).to_bits();
            let edge = f64::from_bits(near_two + random.random_range(0..9) - 4);
            let (x, places) = (random.random_range(-size..size), random.random_range(0..24));
            let digits = random.random_range(1e18..1.8e19) as u64 + random.random_range(0..4096);
            let (units, fraction) = (digits / 10_u64.pow(18), digits % 10_u64.pow(18));
            let exponent = random.random_range(-9..25);
            for text in [
                format!("{x}"),
                format!("{x:.places$}"),
                format!("{edge:.places$}"),
                format!("{units}.{fraction:018}e{exponent:+03}"),
            ] {
                all += 1;
                if let Some(number) = quick(&text) {
                    assert_eq!(number.to_bits(), text.parse::<f64>().unwrap().to_bits(), "{text}");
                    taken += 1;
                }
            }
        }
        assert!(2 * taken > all, "only {taken} of {all} took the quick way");
    }

    #[test]
    fn other_text_is_declined() {
        for text in ["", "-", ".", "1.2.3", "1x", "0.123456789x", "0.123456789e-1x", "--1", "1 "] {
            assert_eq!(quick(text), None, "{text}");
        }
    }
}
