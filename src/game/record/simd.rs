//! Looking at many bytes at once. Each function is tested against a bytewise one.

use wide::{i8x16, u8x16};

/// How many bytes a [`Block`] holds.
pub(super) const BLOCK: usize = 32;

/// A short stretch of text. Most tags and comments fit in one, and need no call to `memchr`.
#[derive(Clone, Copy)]
pub(super) struct Block([u8x16; 2]);

impl Block {
    #[inline(always)]
    pub fn at(text: &[u8], at: usize) -> Option<Block> {
        text.get(at..)?.first_chunk().map(Block::of)
    }

    #[inline(always)]
    pub fn of(bytes: &[u8; BLOCK]) -> Block {
        let halves = bytes.as_chunks().0;
        Block([u8x16::from_array(halves[0]), u8x16::from_array(halves[1])])
    }

    /// A bit for each brace, and for the three rare characters that end ASCII with them, the first byte lowest.
    #[inline(always)]
    pub fn braces_and_the_like(self) -> u32 {
        let [low, high] = self.0.map(|half| half.cast_signed().simd_gt(i8x16::splat(b'z'.cast_signed())).to_bitmask());
        low | high << 16
    }

    /// A bit for each quote, backslash and line break, and for tabs and most other control characters.
    #[inline(always)]
    pub fn quotes_and_the_like(self) -> u32 {
        let [low, high] = self.0.map(|half| {
            let controls = half.min(u8x16::splat(b'\r')).simd_eq(half);
            (controls | half.simd_eq(u8x16::splat(b'"')) | half.simd_eq(u8x16::splat(b'\\'))).to_bitmask()
        });
        low | high << 16
    }
}

/// A word of fewer than eight bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct ShortWord {
    /// The first byte lowest, and zeros after the last.
    pub bytes: u64,
    pub length: usize,
}

/// Those of eight bytes, the first lowest, that come before white space, if any is.
#[inline(always)]
pub(super) fn until_space(bytes: u64) -> Option<ShortWord> {
    let stops = std::num::NonZeroU64::new(below(bytes, b' ' + 1))?.get();
    // `stops ^ (stops - 1)` has every bit up to the first stop. Less one byte, that masks the word.
    Some(ShortWord { bytes: bytes & ((stops ^ (stops - 1)) >> 8), length: (stops.trailing_zeros() / 8) as usize })
}

/// Whether a short text has a control character or one of `wanted`.
#[inline(always)]
pub(crate) fn has_any<const N: usize>(text: &[u8], wanted: [u8; N]) -> bool {
    #[inline(always)]
    fn hits_among<const N: usize>(bytes: [u8; 16], wanted: [u8; N]) -> u32 {
        let bytes = u8x16::from_array(bytes);
        let controls = bytes.min(u8x16::splat(b' ' - 1)).simd_eq(bytes);
        wanted.iter().fold(controls, |hits, &byte| hits | bytes.simd_eq(u8x16::splat(byte))).to_bitmask()
    }
    // The last stretch may overlap those before it.
    if let Some(&last) = text.last_chunk() {
        let (chunks, _) = text.as_chunks();
        chunks.iter().fold(hits_among(last, wanted), |all, &chunk| all | hits_among(chunk, wanted)) != 0
    } else if let Some((&first, &last)) = text.first_chunk().zip(text.last_chunk()) {
        let both = u128::from(u64::from_le_bytes(first)) << 64 | u128::from(u64::from_le_bytes(last));
        hits_among(both.to_le_bytes(), wanted) != 0
    } else if let Some((&first, &last)) = text.first_chunk().zip(text.last_chunk()) {
        let both = u64::from(u32::from_le_bytes(first)) << 32 | u64::from(u32::from_le_bytes(last));
        hits_among((u128::from(both) << 64 | u128::from(both)).to_le_bytes(), wanted) != 0
    } else {
        text.iter().any(|byte| *byte < b' ' || wanted.contains(byte))
    }
}

const HIGH_BITS: u64 = u64::from_ne_bytes([0x80; 8]);

/// As [`str::trim`], which decodes characters to look for wider spaces. That is slow, and seldom needed.
#[inline(always)]
pub(crate) fn trim(text: &str) -> &str {
    let text = text.trim_ascii();
    if matches!(text.as_bytes(), [b'!'..=b'~', .., b'!'..=b'~']) { text } else { text.trim() }
}

/// The lowest bit set lies in the first byte that is less than `limit`. Higher ones mean nothing.
#[inline(always)]
fn below(bytes: u64, limit: u8) -> u64 {
    bytes.wrapping_sub(u64::from_ne_bytes([limit; 8])) & !bytes & HIGH_BITS
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wide_scans_agree_with_bytewise_ones() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let text: [u8; BLOCK] =
                std::array::from_fn(|_| if random.bool() { random.u8(..) } else { b"{}1. e"[random.usize(..6)] });
            let word = u64::from_le_bytes(*text.first_chunk().unwrap());
            let space = text[..8].iter().position(|&byte| byte <= b' ');
            assert_eq!(until_space(word), space.map(|length| ShortWord { bytes: word % (1 << (8 * length)), length }));
            let short = &text[..random.usize(..BLOCK)];
            assert_eq!(has_any(short, *b"{}"), short.iter().any(|byte| *byte < b' ' || b"{}".contains(byte)));
            let late = (0..BLOCK).filter(|&at| matches!(text[at], b'{'..=0x7F)).map(|at| 1 << at);
            assert_eq!(Block::of(&text).braces_and_the_like(), late.sum::<u32>());
            let stops = (0..BLOCK).filter(|&at| matches!(text[at], 0..=b'\r' | b'"' | b'\\')).map(|at| 1 << at);
            assert_eq!(Block::of(&text).quotes_and_the_like(), stops.sum::<u32>());
        }
    }
}
