//! Moves with variations and comments, gathered in any order and then put in PGN's.

use super::Fault;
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

/// A move as its format gives it.
pub(crate) trait WrittenMove {
    /// What must be known of the moves before it.
    type State: Clone;

    /// Its byte offset in the record.
    fn at(&self) -> usize;

    fn add_to(&self, state: &mut Self::State, record: &mut Builder<'_>);
}

pub(crate) struct MoveTree<M> {
    /// The comments before the first move.
    introduction: Vec<String>,
    lines: Vec<Line<M>>,
    moves: usize,
}

struct Line<M> {
    nodes: Vec<Node<M>>,
    /// None for the main line.
    replaces: Option<PlyId>,
}

struct Node<M> {
    ply: M,
    comments: Vec<String>,
    variations: Vec<LineId>,
}

impl LineId {
    pub const MAIN: LineId = LineId(0);
}

impl<M: WrittenMove> MoveTree<M> {
    pub fn new() -> MoveTree<M> {
        MoveTree { introduction: Vec::new(), lines: vec![Line { nodes: Vec::new(), replaces: None }], moves: 0 }
    }

    /// The move of a line that has so many before it.
    pub fn get(&self, line: LineId, index: usize) -> Option<PlyId> {
        (index < self.lines[line.0].nodes.len()).then_some(PlyId { line, index })
    }

    pub fn last(&self, line: LineId) -> Option<PlyId> {
        self.get(line, self.moves(line).len().checked_sub(1)?)
    }

    pub fn moves(&self, line: LineId) -> impl ExactSizeIterator<Item = &M> + DoubleEndedIterator {
        self.lines[line.0].nodes.iter().map(|node| &node.ply)
    }

    pub fn ply_mut(&mut self, ply: PlyId) -> &mut M {
        &mut self.node(ply).ply
    }

    /// Adds a move at the end of a line.
    pub fn push(&mut self, line: LineId, ply: M) -> Result<PlyId, Fault> {
        if self.moves == MOST_MOVES {
            return Err(Fault::new(ply.at(), format!("it has more than {} moves", thousands(MOST_MOVES as u64))));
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

    pub fn add_to(&self, start: M::State, record: &mut Builder<'_>) {
        for comment in &self.introduction {
            record.comment(comment);
        }
        self.add_line(LineId::MAIN, 0, start, record);
    }

    fn add_line(&self, line: LineId, depth: usize, mut state: M::State, record: &mut Builder<'_>) {
        for Node { ply, comments, variations } in &self.lines[line.0].nodes {
            let before = (!variations.is_empty()).then(|| state.clone());
            ply.add_to(&mut state, record);
            for comment in comments {
                record.comment(comment);
            }
            let Some(before) = before else { continue };
            for &variation in variations.iter().filter(|variation| !self.lines[variation.0].nodes.is_empty()) {
                // The builder reports a variation that is too deep.
                record.open_variation();
                if depth < DEEPEST_VARIATION {
                    self.add_line(variation, depth + 1, before.clone(), record);
                }
                record.close_variation();
            }
        }
    }

    fn node(&mut self, ply: PlyId) -> &mut Node<M> {
        &mut self.lines[ply.line.0].nodes[ply.index]
    }
}
