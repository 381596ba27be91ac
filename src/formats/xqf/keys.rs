//! The scrambling that versions after 10 apply to the position and the moves.

use nom::{
    Parser,
    bytes::complete::{tag, take},
    number::complete::u8 as byte,
};

use crate::{formats::points::xiangqi::PIECES, rules::notation::Parsed};

/// The last version that is not scrambled.
const PLAIN: u8 = 10;
/// The first version that also rotates the list of pieces.
const ROTATED: u8 = 12;
pub(super) const NEWEST: u8 = 18;

/// The format masks these bytes with the file's keys, and adds them to those of the moves.
const PHRASE: &[u8; 32] = b"[(C) Copyright Mr. Dong Shiwei.]";

/// What was added to each kind of value. In a plain file all are zero.
#[derive(Debug, Default)]
pub(super) struct Keys {
    pub version: u8,
    /// Whether the stored keys fail their checksum.
    pub are_damaged: bool,
    piece: u8,
    pub origin: u8,
    pub target: u8,
    pub comment_length: u32,
    stream: [u8; PHRASE.len()],
}

/// The first 16 bytes of a file.
pub(super) fn keys(input: &[u8]) -> Parsed<'_, Keys> {
    let four = || (byte, byte, byte, byte).map(<[u8; 4]>::from);
    let product = take(4usize);
    (tag("XQ"), byte, byte, product, four(), four())
        .map(|(_, version, mask, _, set_bits, seeds)| Keys::new(version, mask, set_bits, seeds))
        .parse(input)
}

impl Keys {
    fn new(version: u8, mask: u8, set_bits: [u8; 4], seeds: [u8; 4]) -> Keys {
        if version <= PLAIN {
            return Keys { version, ..Keys::default() };
        }
        let [checksum, piece_seed, origin_seed, target_seed] = seeds;
        let derive =
            |seed: u8, factor: u8| seed.wrapping_pow(2).wrapping_mul(54).wrapping_add(221).wrapping_mul(factor);
        let piece = derive(piece_seed, piece_seed);
        let origin = derive(origin_seed, piece);
        Keys {
            version,
            are_damaged: seeds.into_iter().fold(0, u8::wrapping_add) != 0,
            piece,
            origin,
            target: derive(target_seed, origin),
            comment_length: u32::from(u16::from_be_bytes([checksum, piece_seed])) % 32_000 + 767,
            stream: std::array::from_fn(|at| PHRASE[at] & ((seeds[at % 4] & mask) | set_bits[at % 4])),
        }
    }

    pub fn is_plain(&self) -> bool {
        self.version <= PLAIN
    }

    pub fn unscramble_pieces(&self, mut pieces: [u8; PIECES]) -> [u8; PIECES] {
        if self.version >= ROTATED {
            pieces.rotate_right((usize::from(self.piece) + 1) % PIECES);
        }
        pieces.map(|point| point.wrapping_sub(self.piece))
    }

    /// Takes all that follows the header.
    pub fn unscramble_moves(&self, bytes: &[u8]) -> Vec<u8> {
        bytes.iter().zip(self.stream.iter().cycle()).map(|(byte, &key)| byte.wrapping_sub(key)).collect()
    }
}
