//! A piece in its side's colours: a figure, or a disc.

use super::{
    markup::escaped,
    shapes::{Drawing, Outline, drawing},
};
use crate::rules::board::{Color, DiagramStyle, Figure};

const INK: &str = "#1d1a17";
const IVORY: &str = "#fffdf7";
const EBONY: &str = "#38322d";
const RED: &str = "#b3261e";
const BOXWOOD: &str = "#fdf3dc";

/// Brush faces first, as on real pieces.
const CHARACTER_FONTS: &str = "Kaiti TC,STKaiti,KaiTi,DFKai-SB,Noto Serif CJK TC,serif";

/// The colour by which a side is known.
pub(crate) fn paint(color: Color, style: DiagramStyle) -> &'static str {
    color.pick(if style.discs { RED } else { IVORY }, EBONY)
}

/// A piece in the square at the origin.
pub(crate) fn piece(figure: &Figure, style: DiagramStyle) -> String {
    let fill = paint(figure.color, style);
    let contrast = figure.color.pick(INK, IVORY);
    let body = match drawing(figure.shape) {
        _ if style.discs => disc(figure),
        Drawing::One(outline) => paths(outline, contrast),
        Drawing::Two { back, front } => format!(
            r#"<g stroke-width="3.6"><g transform="matrix(.84 0 0 .95 24 4.4)">{}</g><g transform="matrix(.8 0 0 .8 -4 17.6)">{}</g></g>"#,
            paths(back, contrast),
            paths(front, contrast)
        ),
        Drawing::None => format!(r#"<circle cx="50" cy="50" r="35"/>{}"#, inscription(figure, contrast, 42)),
    };
    let side = style.side(figure.color);
    let name = escaped(&figure.name);
    format!(r#"<g fill="{fill}" stroke="{INK}"><title>{side} {name}</title>{body}</g>"#)
}

fn paths(outline: Outline, contrast: &str) -> String {
    let parts = outline.parts.iter().map(|part| format!(r#"<path d="{part}"/>"#));
    let engraving = Some(outline.engraving).filter(|path| !path.is_empty());
    parts.chain(engraving.map(|path| format!(r#"<path d="{path}" fill="none" stroke="{contrast}"/>"#))).collect()
}

/// Red's is pale and Black's dark, so that they differ in black and white too.
fn disc(figure: &Figure) -> String {
    let (face, ink, rim) = figure.color.pick((BOXWOOD, RED, RED), (EBONY, BOXWOOD, INK));
    format!(
        r#"<circle cx="50" cy="50" r="43" fill="{face}" stroke="{rim}"/><circle cx="50" cy="50" r="37" fill="none" stroke="{ink}" stroke-width="1.5"/>{}"#,
        inscription(figure, ink, 50)
    )
}

/// The piece's character, or else its letter, in the middle of the square.
fn inscription(figure: &Figure, ink: &str, size: u32) -> String {
    let font = if figure.character.is_some() { format!(r#" font-family="{CHARACTER_FONTS}""#) } else { String::new() };
    format!(
        r#"<text x="50" y="{}" font-size="{size}" font-weight="bold"{font} fill="{ink}" stroke="none">{}</text>"#,
        50 + size * 36 / 100,
        escaped(&figure.character.unwrap_or(figure.letter.into()).to_string())
    )
}
