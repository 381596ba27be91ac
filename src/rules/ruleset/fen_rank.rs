//! One rank of a FEN, from its squares' letters.

use std::hint::select_unpredictable;

use crate::rules::board::MAX_SIDE;

const SIDE: usize = MAX_SIDE as usize;

/// A rank's text. A gap is one byte, `b'0'` plus its width, however wide it is.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Rank {
    pub text: [u8; SIDE],
    pub length: u8,
}

/// How a rank of eight files is spelled, for one set of occupied squares. Each word has a byte for each file.
#[derive(Clone, Copy)]
struct Pattern {
    /// The letters that move one byte towards the start, then those that move two, then four. That closes up the gaps.
    moves: [u64; 3],
    /// The digits of the gaps, in their places, and slashes after the end.
    gaps: u64,
    length: u8,
}

static PATTERNS: [Pattern; 256] = {
    let mut patterns = [Pattern::new(0); _];
    let mut occupied = 0;
    while occupied < patterns.len() {
        patterns[occupied] = Pattern::new(occupied as u8);
        occupied += 1;
    }
    patterns
};

impl Pattern {
    const fn new(occupied: u8) -> Pattern {
        let mut moves = [0; 3];
        let mut gaps = [0; 8];
        let (mut file, mut gap, mut length) = (0, 0, 0);
        while file < 8 {
            gap = if occupied >> file & 1 == 0 { gap + 1 } else { 0 };
            length += (gap < 2) as usize;
            if gap > 0 {
                gaps[length - 1] = b'0' + gap;
            } else {
                // Each bit of the distance is one of the three moves.
                let distance = file - (length - 1);
                let (mut place, mut step) = (file, 0);
                while step < 3 {
                    if distance >> step & 1 == 1 {
                        moves[step] |= 0xFF << (8 * place);
                        place -= 1 << step;
                    }
                    step += 1;
                }
            }
            file += 1;
        }
        let mut padding = length;
        while padding < 8 {
            gaps[padding] = b'/';
            padding += 1;
        }
        Pattern { moves, gaps: u64::from_le_bytes(gaps), length: length as u8 }
    }
}

impl Rank {
    /// From a letter for each file, with 0 for an empty square.
    pub fn of(letters: &[u8]) -> Rank {
        let mut rank = Rank::default();
        let mut gap = 0;
        // Gaps cannot be foreseen, so no branch depends on a square. Each further square of a gap overwrites its digit.
        for &letter in letters {
            gap = select_unpredictable(letter == 0, gap + 1, 0);
            rank.length += u8::from(gap < 2);
            rank.text[usize::from(rank.length - 1) % SIDE] = select_unpredictable(letter == 0, b'0' + gap, letter);
        }
        rank
    }

    /// The same for eight files, whose letters are the bytes of a word. `occupied` has a bit for each that is not 0.
    /// The text is padded to eight bytes with slashes.
    #[inline(always)]
    pub fn set_eight(&mut self, mut letters: u64, occupied: u8) {
        let pattern = &PATTERNS[usize::from(occupied)];
        for (step, moving) in pattern.moves.into_iter().enumerate() {
            letters = letters & !moving | (letters & moving) >> (8 << step);
        }
        self.text[..8].copy_from_slice(&(letters | pattern.gaps).to_le_bytes());
        self.length = pattern.length;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn eight_files_are_spelled_alike_both_ways() {
        for occupied in 0..=u8::MAX {
            let letters: [u8; 8] = std::array::from_fn(|file| (b'a' + file as u8) * (occupied >> file & 1));
            let (mut quick, plain) = (Rank::default(), Rank::of(&letters));
            quick.set_eight(u64::from_le_bytes(letters), occupied);
            let (text, padding) = quick.text[..8].split_at(quick.length.into());
            assert_eq!(text, &plain.text[..plain.length.into()], "{occupied:08b}");
            assert!(padding.iter().all(|&byte| byte == b'/'), "{occupied:08b}");
        }
    }
}
