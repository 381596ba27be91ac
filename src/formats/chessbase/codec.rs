//! All that is taken from the crate `cbvault-format`: the tables that scramble moves, and an archive's
//! two compressions.
//!
//! Its readers are not used. They need named files, hold a whole member in memory, reserve whatever
//! size a file claims, skip the checksums, and panic on an empty block.

use cbvault_format::{
    archive::{huffman, lz},
    tables,
};

/// How a game's moves are stored.
#[derive(Clone, Copy)]
pub(super) struct MoveCoding {
    table: &'static [u8; 256],
    /// Whether the count of moves comes off a byte before the table is used, or after.
    counts_first: bool,
    /// Whether every move is two squares, and none is named by its piece.
    pub by_squares: bool,
    pub is_chess960: bool,
}

impl MoveCoding {
    /// None for a mode whose table is not known.
    pub fn of(mode: u8) -> Option<MoveCoding> {
        let table = match mode {
            0 => &tables::MODE_0,
            4 => &tables::MODE_4,
            5 => &tables::MODE_5,
            10 => &tables::MODE_10,
            _ => return None,
        };
        Some(MoveCoding { table, counts_first: mode == 0, by_squares: mode == 5, is_chess960: mode == 10 })
    }

    /// What a byte stands for after so many moves.
    #[inline]
    pub fn unscramble(self, byte: u8, moves: usize) -> u8 {
        let (before, after) = if self.counts_first { (moves as u8, 0) } else { (0, moves as u8) };
        self.table[usize::from(byte.wrapping_sub(before))].wrapping_sub(after)
    }
}

#[derive(Default)]
pub(super) struct Decompressor {
    table: Box<huffman::Table>,
}

impl Decompressor {
    /// A block's content. Its first byte has a bit for each compression. None if it is damaged.
    pub fn block(&mut self, block: &[u8]) -> Option<Vec<u8>> {
        let (&mode @ 0..=3, stored) = block.split_first()? else { return None };
        let mut coded = Vec::new();
        let mut plain = Vec::new();
        if mode & 2 == 0 {
            coded.extend(stored);
        } else {
            huffman::decode("", stored, &mut coded, &mut self.table, 0).ok()?;
        }
        if mode & 1 == 0 { Some(coded) } else { lz::decode("", &coded, &mut plain, 0).ok().map(|()| plain) }
    }
}
