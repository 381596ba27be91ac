//! Moves with variations and comments, gathered in any order and then put in PGN's.

use super::{Fault, Point};
use crate::{
    game::record::{Builder, DEEPEST_VARIATION},
    words::thousands,
};

/// The most moves in all the lines of a game.
const MOST_MOVES: usize = 1_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct LineId(usize);

#[derive(Clone, Copy, Debug)]
pub(crate) struct PlyId {
    line: LineId,
    index: usize,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Ply {
    pub from: Point,
    pub to: Point,
    /// Its byte offset in the record.
    pub at: usize,
}

pub(crate) struct MoveTree {
    /// The comments before the first move.
    introduction: Vec<String>,
    lines: Vec<Line>,
    moves: usize,
}

#[derive(Default)]
struct Line {
    nodes: Vec<Node>,
    /// None for the main line.
    replaces: Option<PlyId>,
}

struct Node {
    ply: Ply,
    comments: Vec<String>,
    variations: Vec<LineId>,
}

impl MoveTree {
    pub const MAIN_LINE: LineId = LineId(0);

    pub fn new() -> MoveTree {
        MoveTree { introduction: Vec::new(), lines: vec![Line::default()], moves: 0 }
    }

    /// The move of a line that has so many before it.
    pub fn get(&self, line: LineId, index: usize) -> Option<PlyId> {
        (index < self.lines[line.0].nodes.len()).then_some(PlyId { line, index })
    }

    pub fn first_move(&self) -> Option<Ply> {
        self.lines[Self::MAIN_LINE.0].nodes.first().map(|node| node.ply)
    }

    /// Adds a move at the end of a line.
    pub fn push(&mut self, line: LineId, ply: Ply) -> Result<PlyId, Fault> {
        if self.moves == MOST_MOVES {
            return Err(Fault::new(ply.at, format!("it has more than {} moves", thousands(MOST_MOVES as u64))));
        }
        self.moves += 1;
        let nodes = &mut self.lines[line.0].nodes;
        nodes.push(Node { ply, comments: Vec::new(), variations: Vec::new() });
        Ok(PlyId { line, index: nodes.len() - 1 })
    }

    /// Starts a line that takes the place of a move.
    pub fn branch(&mut self, replaced: PlyId) -> LineId {
        // One that replaces a variation's first move stands beside that variation, and not within it.
        let outer = self.lines[replaced.line.0].replaces.filter(|_| replaced.index == 0);
        let replaced = outer.unwrap_or(replaced);
        let line = LineId(self.lines.len());
        self.lines.push(Line { nodes: Vec::new(), replaces: Some(replaced) });
        self.node(replaced).variations.push(line);
        line
    }

    /// Adds a comment after a move, or else before the first. A blank one is dropped.
    pub fn comment(&mut self, after: Option<PlyId>, words: &str) {
        let words = words.replace("\r\n", "\n").replace(|c: char| c.is_control() && c != '\n', " ");
        let comments = match after {
            Some(ply) => &mut self.node(ply).comments,
            None => &mut self.introduction,
        };
        if !words.trim().is_empty() {
            comments.push(words.trim().into());
        }
    }

    pub fn add_to(&self, record: &mut Builder<'_>) {
        for comment in &self.introduction {
            record.comment(comment);
        }
        self.add_line(Self::MAIN_LINE, 0, record);
    }

    fn add_line(&self, line: LineId, depth: usize, record: &mut Builder<'_>) {
        for Node { ply, comments, variations } in &self.lines[line.0].nodes {
            record.at(ply.at).mv(&format!("{}{}", ply.from, ply.to));
            for comment in comments {
                record.comment(comment);
            }
            for &variation in variations {
                // The builder reports a variation that is too deep.
                record.open_variation();
                if depth < DEEPEST_VARIATION {
                    self.add_line(variation, depth + 1, record);
                }
                record.close_variation();
            }
        }
    }

    fn node(&mut self, ply: PlyId) -> &mut Node {
        &mut self.lines[ply.line.0].nodes[ply.index]
    }
}
