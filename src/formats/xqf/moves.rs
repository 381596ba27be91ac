//! The tree of moves.
//!
//! It is stored depth first, after a root that is no move. Each node says whether its line goes on, and whether
//! another move can take its place. That one follows when the line and all its own variations have ended.

use nom::{
    Offset, Parser,
    bytes::complete::take,
    combinator::map_opt,
    number::complete::{le_u32, u8 as byte},
};

use super::{header, keys::Keys, text::TextDecoder};
use crate::{
    formats::{
        assembly::{Fault, LineId, MoveTree},
        points::{Ply, Point},
    },
    rules::notation::Parsed,
    words::count,
};

// What every version adds to a move's points.
const ORIGIN_BIAS: u8 = 24;
const TARGET_BIAS: u8 = 32;

struct Node<'b> {
    from: Option<Point>,
    to: Option<Point>,
    continues: bool,
    has_alternative: bool,
    comment: &'b [u8],
}

/// Reads all that follows the header.
pub(super) fn parse(stored: &[u8], keys: &Keys, text: &mut TextDecoder) -> Result<MoveTree<Ply>, Fault> {
    let bytes = &keys.unscramble_moves(stored)[..];
    let place = |rest: &[u8]| header::LENGTH + bytes.offset(rest);
    let next_node = |rest| node(rest, keys).map_err(|_| Fault::new(place(rest), "its moves are cut short or damaged"));
    let mut tree = MoveTree::new();
    let (mut rest, root) = next_node(bytes)?;
    tree.comment(None, &text.decode(root.comment));
    let mut next_line = root.continues.then_some(LineId::MAIN);
    let mut awaiting_alternative = Vec::new();
    while let Some(line) = next_line {
        let at = place(rest);
        let (after, node) = next_node(rest)?;
        let (from, to) = node.from.zip(node.to).ok_or_else(|| Fault::new(at, "a move is off the board"))?;
        let ply = tree.push(line, Ply { from, to, at })?;
        tree.comment(Some(ply), &text.decode(node.comment));
        if node.has_alternative {
            awaiting_alternative.push(ply);
        }
        if !node.continues {
            next_line = awaiting_alternative.pop().map(|replaced| tree.branch(replaced));
        }
        rest = after;
    }
    // One damaged flag ends the tree early, and only the bytes that are left show it.
    if !rest.is_empty() {
        return Err(Fault::new(
            place(rest),
            format!("it goes on for {} after its moves", count(rest.len() as u64, "byte")),
        ));
    }
    Ok(tree)
}

fn node<'b>(input: &'b [u8], keys: &Keys) -> Parsed<'b, Node<'b>> {
    let (input, (from, to, flags, _unused)) = (byte, byte, byte, byte).parse(input)?;
    let has = |bits: u8| flags & bits != 0;
    let (continues, has_alternative, has_length) =
        if keys.is_plain() { (has(0xF0), has(0x0F), true) } else { (has(0x80), has(0x40), has(0x20)) };
    let mut length = map_opt(le_u32, |length| length.checked_sub(keys.comment_length));
    let (input, length) = if has_length { length.parse(input)? } else { (input, 0) };
    let (input, comment) = take(length).parse(input)?;
    let from = header::point(from.wrapping_sub(ORIGIN_BIAS).wrapping_sub(keys.origin));
    let to = header::point(to.wrapping_sub(TARGET_BIAS).wrapping_sub(keys.target));
    Ok((input, Node { from, to, continues, has_alternative, comment }))
}
