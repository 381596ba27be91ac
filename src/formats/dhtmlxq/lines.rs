//! Joins the numbered lines and comments of a block into a tree.

use std::collections::BTreeMap;

use nom::Offset;

use super::grammar::{self, Field, Key};
use crate::{
    formats::{
        assembly::{Fault, LineId, MoveTree, PlyId},
        points::Ply,
    },
    sort::ColdSort,
};

struct Lines<'t> {
    block: &'t str,
    tree: MoveTree<Ply>,
    /// By its number in the block, each line and the ply of its first move.
    numbered: BTreeMap<usize, (LineId, usize)>,
}

pub(super) fn tree(block: &str, fields: &[Field<'_>]) -> Result<MoveTree<Ply>, Fault> {
    let mut lines = Lines { block, tree: MoveTree::new(), numbered: BTreeMap::new() };
    // A line has a higher number than the one that it leaves, and a comment needs its line.
    let mut fields = fields.to_vec();
    fields.cold_sort_by_key(|field| match field.key {
        Key::MainLine => 0,
        Key::Variation { line, .. } => line,
        Key::Comment { .. } | Key::Word(_) => usize::MAX,
    });
    for Field { key, value } in fields {
        match key {
            Key::MainLine => lines.add(0, LineId::MAIN, 1, value)?,
            Key::Variation { parent, ply, line } => {
                let replaced = lines.find(parent, ply, "a variation", value)?;
                let variation = lines.tree.branch(replaced);
                lines.add(line, variation, ply, value)?;
            }
            Key::Comment { line: 0, ply: 0 } => lines.tree.comment(None, &grammar::unescaped(value)),
            Key::Comment { line, ply } => {
                let commented = lines.find(line, ply, "a comment", value)?;
                lines.tree.comment(Some(commented), &grammar::unescaped(value));
            }
            Key::Word(_) => {}
        }
    }
    Ok(lines.tree)
}

impl Lines<'_> {
    fn add(&mut self, number: usize, line: LineId, first_ply: usize, mut moves: &str) -> Result<(), Fault> {
        if self.numbered.insert(number, (line, first_ply)).is_some() {
            return Err(Fault::within(self.block, moves, format!("two lines of moves have the number {number}")));
        }
        while !moves.is_empty() {
            let at = self.block.offset(moves);
            let no_move = |_| Fault::new(at, "a move is four digits, which name two points of the board");
            let (rest, (from, to)) = grammar::step(moves).map_err(no_move)?;
            self.tree.push(line, Ply { from, to, at })?;
            moves = rest;
        }
        Ok(())
    }

    /// The move that a field refers to. `what` and `value` are that field's.
    fn find(&self, number: usize, ply: usize, what: &str, value: &str) -> Result<PlyId, Fault> {
        let line = self.numbered.get(&number);
        let found = line.and_then(|&(line, first_ply)| self.tree.get(line, ply.checked_sub(first_ply)?));
        found.ok_or_else(|| {
            Fault::within(self.block, value, format!("{what} is for ply {ply} of line {number}, which is not there"))
        })
    }
}
