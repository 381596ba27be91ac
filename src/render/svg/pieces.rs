//! A piece in its side's colours: a figure, a disc or a tile.

use super::{
    markup::escaped,
    shapes::{Drawing, Outline, drawing},
};
use crate::rules::board::{Color, Diagram, DiagramStyle, Figure, Tile};

const INK: &str = "#1d1a17";
const IVORY: &str = "#fffdf7";
const EBONY: &str = "#38322d";
const RED: &str = "#b3261e";
const GREEN: &str = "#17684a";
const BOXWOOD: &str = "#fdf3dc";

/// Brush faces first, as on real pieces.
const CHARACTER_FONTS: &str = "Kaiti TC,STKaiti,KaiTi,DFKai-SB,Noto Serif CJK TC,serif";

/// The colour by which a side is known.
pub(crate) fn paint(color: Color, style: DiagramStyle) -> &'static str {
    match style.tiles {
        // A shogi diagram marks the first player with a black wedge.
        Some(Tile::Wedge) => color.pick(EBONY, IVORY),
        Some(Tile::Octagon) => color.pick(GREEN, RED),
        None => color.pick(if style.discs { RED } else { IVORY }, EBONY),
    }
}

/// A piece of a diagram in the square at the origin, as `viewer` sees it.
pub(crate) fn piece(figure: &Figure, diagram: &Diagram, viewer: Color) -> String {
    let style = diagram.style;
    let fill = paint(figure.color, style);
    let contrast = figure.color.pick(INK, IVORY);
    let body = match drawing(figure.shape) {
        _ if style.tiles == Some(Tile::Wedge) => wedge(figure, viewer),
        _ if style.tiles == Some(Tile::Octagon) => octagon(figure, fill),
        _ if style.discs => disc(figure),
        Drawing::One(outline) => paths(outline, contrast),
        Drawing::Two { back, front } => format!(
            r#"<g stroke-width="3.6"><g transform="matrix(.84 0 0 .95 24 4.4)">{}</g><g transform="matrix(.8 0 0 .8 -4 17.6)">{}</g></g>"#,
            paths(back, contrast),
            paths(front, contrast)
        ),
        Drawing::None => format!(r#"<circle cx="50" cy="50" r="35"/>{}"#, inscription(figure, contrast, 42)),
    };
    let side = diagram.side(figure.color);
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

/// A promoted piece is inscribed in red.
fn wedge(figure: &Figure, viewer: Color) -> String {
    let turn = if figure.color == viewer { 0 } else { 180 };
    format!(
        r#"<g transform="rotate({turn} 50 50)"><path d="M50 7l28 13 10 72H12l10-72z" fill="{BOXWOOD}" stroke-width="2"/><g transform="translate(0 6)">{}</g></g>"#,
        inscription(figure, if figure.is_promoted_form { RED } else { INK }, 48)
    )
}

/// Black's has a second rim, so that they differ in black and white too.
fn octagon(figure: &Figure, ink: &str) -> String {
    let rim =
        format!(r#"<path d="M35 13h30l22 22v30L65 87H35L13 65V35z" fill="none" stroke="{ink}" stroke-width="2"/>"#);
    format!(
        r#"<path d="M32 7h36l25 25v36L68 93H32L7 68V32z" fill="{IVORY}" stroke="{ink}"/>{}{}"#,
        figure.color.pick("", &rim),
        inscription(figure, ink, 50)
    )
}

/// The piece's character, or else its letter, in the middle of the square.
fn inscription(figure: &Figure, ink: &str, size: u32) -> String {
    let font = if figure.character.is_some() { format!(r#" font-family="{CHARACTER_FONTS}""#) } else { String::new() };
    format!(
        r#"<text x="50" y="{}" font-size="{size}" font-weight="bold"{font} fill="{ink}" stroke="none">{}</text>"#,
        50 + size * 36 / 100,
        escaped(&figure.character.map_or_else(|| figure.symbol().to_ascii_uppercase(), String::from))
    )
}
