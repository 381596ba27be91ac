//! A mistake in an expression or a list of names, with its place.

use std::{fmt, ops::Range};

use unicode_width::UnicodeWidthStr;

/// A fault in an argument, shown with a caret under it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) struct ArgumentError {
    pub text: String,
    pub at: Range<usize>,
    pub message: String,
}

impl fmt::Display for ArgumentError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = self.text.replace(char::is_control, " ");
        let width = |range: Range<usize>| self.text[range].replace(char::is_control, " ").width();
        let indent = " ".repeat(width(0..self.at.start));
        let carets = "^".repeat(width(self.at.clone()).max(1));
        write!(f, "{}\n  {text}\n  {indent}{carets}", self.message)
    }
}

/// Why a text is no [`Filter`](crate::Filter) or [`Search`](crate::Search), or names no column.
/// It shows the text with a caret under the fault.
///
/// ```
/// let error = "plys > 40".parse::<adli::Filter>().unwrap_err();
/// assert!(error.to_string().ends_with("plys > 40\n  ^^^^"));
/// ```
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct FilterError(pub(crate) ArgumentError);
