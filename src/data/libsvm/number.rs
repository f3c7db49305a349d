//! Numbers at the start of some text. Short ones are converted eight digits at a time.

use crate::data::MAX_MAGNITUDE;

const POWERS_OF_TEN: [u32; 9] =
    [1, 10, 100, 1_000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000];

/// All of `text` as a finite number, of whatever size.
pub fn finite(text: &[u8]) -> Option<f64> {
    fast_float2::parse(text).ok().filter(|number: &f64| number.is_finite())
}

/// The id of `id:`, and the text after the colon.
#[inline(always)]
pub(super) fn id(text: &[u8]) -> Option<(u64, &[u8])> {
    if let Some(bytes) = text.first_chunk() {
        let (id, count) = leading_digits(*bytes);
        if count < 8 {
            return (count > 0 && bytes[count] == b':').then(|| (id, &text[count + 1..]));
        }
    }
    let count = text.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let rest = text[count..].strip_prefix(b":").filter(|_| count > 0)?;
    let append = |id: u64, digit: &u8| id.checked_mul(10)?.checked_add(u64::from(digit - b'0'));
    Some((text[..count].iter().try_fold(0, append)?, rest))
}

/// A number within the limit that ends where its token does, and the text after it.
#[inline(always)]
pub(super) fn value(text: &[u8]) -> Option<(f64, &[u8])> {
    if let Some(start) = text.first_chunk()
        && let Some((value, length)) = short_decimal(start)
    {
        return Some((value, &text[length..]));
    }
    any_decimal(text)
}

#[inline(always)]
pub(super) fn ends_token(byte: u8) -> bool {
    matches!(byte, b' ' | b'\n' | b'\r' | b'\t' | b'#')
}

#[inline(never)]
fn any_decimal(text: &[u8]) -> Option<(f64, &[u8])> {
    let (value, length) = fast_float2::parse_partial::<f64, _>(text).ok()?;
    let rest = &text[length..];
    (value.abs() <= MAX_MAGNITUDE && ends_token(*rest.first()?)).then_some((value, rest))
}

/// The commonest forms, `1` and `-0.12345678`, and their length. The digits and the power of ten
/// are both exact as doubles, so their quotient is correctly rounded.
#[inline(always)]
fn short_decimal(text: &[u8; 12]) -> Option<(f64, usize)> {
    if text[0].is_ascii_digit() && text[1] == b' ' {
        return Some((f64::from(text[0] - b'0'), 1));
    }
    let negative = text[0] == b'-';
    let sign = usize::from(negative | (text[0] == b'+'));
    let units = text[sign].wrapping_sub(b'0');
    let (fraction, places, length) = if text[sign + 1] == b'.' {
        let (fraction, places) = leading_digits(*text[sign + 2..].first_chunk()?);
        (fraction as u32, places, sign + 2 + places)
    } else {
        (0, 0, sign + 1)
    };
    if units > 9 || !ends_token(text[length]) {
        return None;
    }
    let scale = POWERS_OF_TEN[places];
    let magnitude = f64::from(u32::from(units) * scale + fraction) / f64::from(scale);
    Some((f64::from_bits(magnitude.to_bits() | u64::from(negative) << 63), length))
}

/// The number that the leading digits spell, and how many they are.
#[inline(always)]
pub fn leading_digits(bytes: [u8; 8]) -> (u64, usize) {
    const EACH: u64 = 0x0101_0101_0101_0101;
    let digits = u64::from_le_bytes(bytes) ^ (0x30 * EACH);
    // A byte above 9 has its top bit set, or gets it by this sum. Carries reach only later bytes.
    let others = (digits.wrapping_add(0x76 * EACH) | digits) & (0x80 * EACH);
    let count = others.trailing_zeros() / 8;
    (spelt_by(digits.unbounded_shl(64 - 8 * count)), count as usize)
}

/// The number whose eight digits are these bytes, from the lowest.
#[inline(always)]
pub fn spelt_by(digits: u64) -> u64 {
    let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    fours.wrapping_mul(10_000 << 32 | 1) >> 32
}
