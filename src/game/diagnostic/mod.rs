//! What can be wrong with a record, and where. Knows nothing of how it is printed.

mod code;

use std::ops::Range;

pub use code::{Code, Severity};

use crate::rules::board::Diagram;

/// A stretch of a record's text, in bytes from the record's start.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// Offsets fit, since no record is longer than the game limit.
    #[inline(always)]
    pub fn new(start: usize, end: usize) -> Span {
        Span { start: start as u32, end: end as u32 }
    }

    #[inline(always)]
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// One fault in a game.
///
/// ```
/// let mut reader = adli::Reader::new("1. e4 e5 2. Ke3 *".as_bytes());
/// let game = reader.next_game()?.unwrap();
/// let error = &game.diagnostics()[0];
/// assert_eq!((error.code, error.line, error.column, error.ply), (adli::Code::IllegalMove, 1, 13, Some(3)));
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// What kind of fault it is.
    pub code: Code,
    /// The line in the file, from 1.
    pub line: u64,
    /// The column in characters, from 1.
    pub column: u64,
    /// The ply at fault, from 1 at the game's start, if the fault lies in the moves.
    pub ply: Option<u32>,
    /// What is wrong, in words. The wording may change between releases.
    pub message: String,
    /// What might mend it.
    pub help: Option<String>,
    pub(crate) span: Span,
    pub(crate) diagram: Option<Box<Diagram>>,
}

impl Diagnostic {
    /// A diagnostic that has yet to be worded and located.
    pub(crate) fn new(code: Code, span: Span) -> Diagnostic {
        Diagnostic { code, line: 0, column: 0, ply: None, message: String::new(), help: None, span, diagram: None }
    }

    /// Whether the fault makes the game invalid.
    pub fn is_error(&self) -> bool {
        self.code.severity() == Severity::Error
    }
}
