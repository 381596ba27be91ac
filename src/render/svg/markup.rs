//! What all parts of a picture share: its units, its colours and its text.

use std::fmt::Display;

use crate::render::text::safe;

/// The side of a square, in which the pieces are drawn.
pub(crate) const SQUARE: u32 = 100;
/// The paper around the board, where the coordinates stand.
pub(crate) const MARGIN: u32 = 48;

pub(super) const PAPER: &str = "#fbf8f1";
pub(super) const FRAME: &str = "#4a3f35";
pub(super) const MARK: &str = "#2f7d6b";

pub(super) fn text(x: u32, y: u32, content: impl Display) -> String {
    format!(r#"<text x="{x}" y="{y}">{content}</text>"#)
}

/// Users' text, fit for an element or an attribute. XML has no way to write most controls, nor
/// U+FFFE and U+FFFF.
pub(super) fn escaped(text: &str) -> String {
    safe(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
        .replace(['\u{FFFE}', '\u{FFFF}'], "\u{FFFD}")
}
