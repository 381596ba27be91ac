//! Texts that fit in a register. A table writes millions of them, and a copy of fixed size needs no call.

use std::cmp::Ordering;

/// Up to seven bytes of ASCII. The eighth byte holds their number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Short(u64);

const LENGTH_SHIFT: u32 = 56;

impl Short {
    pub const EMPTY: Short = Short(0);
    const LONGEST: usize = 7;

    /// None if the text is too long, or is not ASCII.
    pub const fn new(text: &str) -> Option<Short> {
        if text.len() > Short::LONGEST || !text.is_ascii() {
            return None;
        }
        let mut bytes = [0; 8];
        bytes.split_at_mut(text.len()).0.copy_from_slice(text.as_bytes());
        Short::prefix(bytes, text.len())
    }

    /// For a constant, so that one which does not fit fails the build.
    pub const fn literal(text: &str) -> Short {
        Short::new(text).expect("a literal is short ASCII")
    }

    /// The first `length` of some bytes, which must be ASCII. None if they are too many.
    #[inline]
    pub const fn prefix(bytes: [u8; 8], length: usize) -> Option<Short> {
        if length > Short::LONGEST {
            return None;
        }
        let text = u64::from_le_bytes(bytes) & ((1 << (8 * length)) - 1);
        Some(Short(text | (length as u64) << LENGTH_SHIFT))
    }

    #[inline]
    pub const fn of_byte(byte: u8) -> Short {
        Short(byte as u64 | 1 << LENGTH_SHIFT)
    }

    /// This text and then another. Together they must be short.
    #[inline]
    pub fn then(self, next: Short) -> Short {
        debug_assert!(self.len() + next.len() <= Short::LONGEST);
        Short(self.0 + (next.text() << (8 * self.len())) + (next.0 - next.text()))
    }

    #[inline]
    pub fn len(self) -> usize {
        (self.0 >> LENGTH_SHIFT) as usize & Short::LONGEST
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self == Short::EMPTY
    }

    /// The text's bytes, followed by some that mean nothing.
    #[inline]
    pub fn padded(self) -> [u8; 8] {
        self.0.to_le_bytes()
    }

    #[inline]
    pub fn chars(self) -> impl Iterator<Item = char> {
        self.padded().into_iter().take(self.len()).map(|byte| char::from(byte & 0x7F))
    }

    #[inline]
    pub fn append_to(self, out: &mut Vec<u8>) {
        append_prefix(out, &self.padded(), self.len());
    }

    /// Appends the text and one more byte.
    #[inline(always)]
    pub fn append_with(self, last: u8, out: &mut Vec<u8>) {
        let bytes = self.text() | u64::from(last) << (8 * self.len());
        append_prefix(out, &bytes.to_le_bytes(), self.len() + 1);
    }

    /// A whole number from 0 to 999.
    #[inline]
    pub fn decimal(number: i64) -> Option<Short> {
        static DECIMALS: [Short; 1000] = {
            let mut decimals = [Short::EMPTY; 1000];
            let mut number = 0;
            while number < decimals.len() {
                let digits = 1 + (number >= 10) as usize + (number >= 100) as usize;
                let all = [b'0' + (number / 100) as u8, b'0' + (number / 10 % 10) as u8, b'0' + (number % 10) as u8];
                let mut bytes = [0; 8];
                bytes.split_at_mut(digits).0.copy_from_slice(all.split_at(3 - digits).1);
                decimals[number] = Short::prefix(bytes, digits).expect("three digits are short");
                number += 1;
            }
            decimals
        };
        DECIMALS.get(usize::try_from(number).ok()?).copied()
    }

    /// Without the length.
    #[inline]
    fn text(self) -> u64 {
        self.0 & ((1 << LENGTH_SHIFT) - 1)
    }
}

/// As text is ordered.
impl Ord for Short {
    fn cmp(&self, other: &Short) -> Ordering {
        self.0.swap_bytes().cmp(&other.0.swap_bytes())
    }
}

impl PartialOrd for Short {
    fn partial_cmp(&self, other: &Short) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// Appends the first `length` of some bytes. Copying them all and cutting off the rest is quicker than a call.
#[inline(always)]
pub(crate) fn append_prefix<const N: usize>(out: &mut Vec<u8>, bytes: &[u8; N], length: usize) {
    let end = out.len() + length;
    out.extend_from_slice(bytes);
    out.truncate(end);
}

#[inline]
pub(crate) fn append_decimal(out: &mut Vec<u8>, number: i64) {
    match Short::decimal(number) {
        Some(digits) => digits.append_to(out),
        None => out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes()),
    }
}

/// Room for a few pieces at the end of a buffer. It is made once, so adding a piece needs no check of the capacity.
///
/// `N` is the most bytes that it may be given, which must be a power of two, plus [`Window::SLACK`].
pub(crate) struct Window<'o, const N: usize> {
    room: &'o mut [u8; N],
    length: usize,
}

impl<const N: usize> Window<'_, N> {
    /// The most bytes that are copied for one piece.
    const SLACK: usize = 16;

    /// Appends what `fill` adds. The room starts out full of `blank`.
    #[inline(always)]
    pub fn append(out: &mut Vec<u8>, blank: u8, fill: impl FnOnce(&mut Window<'_, N>)) {
        let start = out.len();
        out.extend_from_slice(&[blank; N]);
        let room = out.last_chunk_mut().expect("the room has just been added");
        let mut window = Window { room, length: 0 };
        fill(&mut window);
        let end = start + window.length;
        out.truncate(end);
    }

    /// Adds the first `length` of some bytes.
    #[inline(always)]
    pub fn prefix(&mut self, bytes: &[u8], length: usize) {
        debug_assert!(self.length < N - Self::SLACK);
        // The remainder changes nothing, but shows the compiler that the copy fits.
        self.room[self.length % (N - Self::SLACK)..][..bytes.len()].copy_from_slice(bytes);
        self.length += length;
    }

    #[inline(always)]
    pub fn byte(&mut self, byte: u8) {
        self.prefix(&[byte], 1);
    }

    #[inline(always)]
    pub fn short(&mut self, text: Short) {
        self.prefix(&text.padded(), text.len());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_spelled_as_std_spells_them() {
        for number in -20..1200 {
            let mut text = Vec::new();
            append_decimal(&mut text, number);
            assert_eq!(text, number.to_string().as_bytes());
        }
    }

    #[test]
    fn texts_join_up_to_seven_bytes() {
        let joined = Short::literal("a10").then(Short::EMPTY).then(Short::literal("b10")).then(Short::of_byte(b'q'));
        assert_eq!(Some(joined), Short::new("a10b10q"));
        let mut text = b"1,".to_vec();
        joined.append_with(b',', &mut text);
        assert_eq!(text, b"1,a10b10q,");
        assert!(["a1", "a10", "a2", "b"].map(Short::literal).is_sorted());
        assert_eq!((Short::new("elephant"), Short::new("é")), (None, None));
    }
}
