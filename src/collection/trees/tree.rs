//! The moves of several games from one position, with each move held once.

use std::{cmp::Reverse, iter};

use super::notes::{Note, Notes, comments};
use crate::{
    game::{
        cursor::Cursor,
        record::{DEEPEST_VARIATION, Strip},
    },
    rules::{engine::Move, play::Spelling},
    sort::ColdSort,
};

const ROOT: u32 = 0;
/// The root is no node's child or sibling.
const NONE: u32 = ROOT;

/// What the games are to each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sources {
    /// Copies of the first, whose main line and notes stay as they are.
    Copies,
    /// Different games. The move that most of them play is the main one, and their clocks mean nothing.
    Games { depth: u32, keeps_comments: bool },
}

pub(super) struct MoveTree {
    sources: Sources,
    spelling: Spelling,
    /// A parent comes before its children.
    nodes: Vec<Node>,
    /// Each node's move as text, one after another.
    words: String,
    notes: Notes,
}

#[derive(Clone, Copy)]
struct Node {
    mv: Move,
    /// Keeps a copy's variation apart from the main line, which it must not prolong.
    is_main: bool,
    parent: u32,
    first_child: u32,
    next_sibling: u32,
    /// How many lines go through it.
    lines: u32,
    /// Where its move ends among the words.
    word_end: u32,
}

impl MoveTree {
    pub fn new(sources: Sources, spelling: Spelling) -> MoveTree {
        let root = Node {
            mv: Move::NULL,
            is_main: true,
            parent: ROOT,
            first_child: NONE,
            next_sibling: NONE,
            lines: 0,
            word_end: 0,
        };
        MoveTree { sources, spelling, nodes: vec![root], words: String::new(), notes: Notes::default() }
    }

    /// At least this many bytes, as PGN.
    pub fn size(&self) -> usize {
        self.words.len() + self.nodes.len() + self.notes.bytes
    }

    /// Adds a game, from a cursor at its start.
    pub fn add(&mut self, cursor: Cursor<'_>) {
        self.nodes[ROOT as usize].lines += 1;
        self.annotate(ROOT, &cursor);
        self.add_line(ROOT, cursor, self.sources == Sources::Copies);
    }

    /// Adds a line and its variations below a node. Gives the node of the line's first move.
    fn add_line(&mut self, mut parent: u32, mut cursor: Cursor<'_>, is_main: bool) -> Option<u32> {
        let depth = if let Sources::Games { depth, .. } = self.sources { depth } else { u32::MAX };
        let mut first = None;
        while let Some(mv) = cursor.peek()
            && cursor.ply() < depth
        {
            let spelling = self.spelling;
            let node = self.child(parent, mv, is_main, |words| *words += &cursor.board().spelled(mv, &spelling));
            self.nodes[node as usize].lines += 1;
            let variations: Vec<_> = cursor.variations().filter(|line| line.next_index().is_some()).collect();
            cursor.forward();
            self.annotate(node, &cursor);
            for variation in variations {
                let comments: Vec<_> = comments(&variation).collect();
                // The comments of a variation whose first move is not added go to the move that it stands after.
                let (target, kind): (_, fn(String) -> Note) = match self.add_line(parent, variation, false) {
                    Some(start) => (start, Note::Before),
                    None => (node, Note::After),
                };
                for words in comments {
                    self.comment(target, words, kind);
                }
            }
            parent = node;
            first.get_or_insert(node);
        }
        first
    }

    fn keeps_notes_as_written(&self) -> bool {
        self.sources == Sources::Copies && self.nodes[ROOT as usize].lines == 1
    }

    fn annotate(&mut self, node: u32, cursor: &Cursor<'_>) {
        let as_written = self.keeps_notes_as_written();
        for nag in cursor.nags() {
            self.notes.add(node, Note::Nag(nag), as_written);
        }
        for words in comments(cursor) {
            self.comment(node, words, Note::After);
        }
    }

    fn comment(&mut self, node: u32, words: &str, kind: fn(String) -> Note) {
        let words = match self.sources {
            Sources::Copies => Some(words.into()),
            Sources::Games { keeps_comments, .. } => {
                Strip::comment(&[Strip::Clocks], words).filter(|words| keeps_comments && !words.is_empty())
            }
        };
        if let Some(words) = words {
            self.notes.add(node, kind(words.into()), self.keeps_notes_as_written());
        }
    }

    /// Adds another tree of the same position, as if its games were added.
    pub fn merge(&mut self, other: &MoveTree) {
        let mut own = Vec::with_capacity(other.nodes.len());
        for (index, node) in (0..).zip(&other.nodes) {
            let spell = |words: &mut String| *words += other.word(index);
            let merged =
                if index == ROOT { ROOT } else { self.child(own[node.parent as usize], node.mv, node.is_main, spell) };
            self.nodes[merged as usize].lines = self.nodes[merged as usize].lines.saturating_add(node.lines);
            for note in other.notes.of(index) {
                self.notes.add(merged, note.clone(), false);
            }
            own.push(merged);
        }
    }

    /// A node's children, the newest first.
    fn children(&self, parent: u32) -> impl Iterator<Item = u32> {
        let next = |&child: &u32| Some(self.nodes[child as usize].next_sibling);
        iter::successors(Some(self.nodes[parent as usize].first_child), next).take_while(|&child| child != NONE)
    }

    /// Finds the node of a move, or makes it.
    fn child(&mut self, parent: u32, mv: Move, is_main: bool, spell: impl FnOnce(&mut String)) -> u32 {
        let is_same =
            |&child: &u32| (self.nodes[child as usize].mv, self.nodes[child as usize].is_main) == (mv, is_main);
        if let Some(child) = self.children(parent).find(is_same) {
            return child;
        }
        spell(&mut self.words);
        let child = self.nodes.len() as u32;
        let word_end = self.words.len() as u32;
        let next_sibling = std::mem::replace(&mut self.nodes[parent as usize].first_child, child);
        self.nodes.push(Node { mv, is_main, parent, first_child: NONE, next_sibling, lines: 0, word_end });
        child
    }

    fn word(&self, node: u32) -> &str {
        let end = |node: u32| self.nodes[node as usize].word_end as usize;
        &self.words[end(node.saturating_sub(1))..end(node)]
    }

    /// The tree as PGN, without move numbers and without a result.
    pub fn movetext(&self) -> String {
        let mut out = String::new();
        self.notes.write(ROOT, "", &mut out);
        self.write_after(ROOT, 0, &mut out);
        out
    }

    fn write_after(&self, mut parent: u32, nesting: usize, out: &mut String) {
        // Any deeper, and the text is refused anyway.
        if nesting > DEEPEST_VARIATION {
            return;
        }
        loop {
            let mut children: Vec<_> = self.children(parent).collect();
            let weight =
                |child: u32| if self.sources == Sources::Copies { 0 } else { self.nodes[child as usize].lines };
            children.cold_sort_by_key(|&child| (Reverse(weight(child)), child));
            let Some((&main, others)) = children.split_first() else { return };
            self.notes.write(main, self.word(main), out);
            for &other in others {
                out.push('(');
                self.notes.write(other, self.word(other), out);
                self.write_after(other, nesting + 1, out);
                out.push_str(") ");
            }
            parent = main;
        }
    }
}
