//! The pieces, as paths in a square of 100 units. They need no font.

use super::escaped;
use crate::rules::board::Figure;

const INK: &str = "#1d1a17";
const IVORY: &str = "#fffdf7";
const EBONY: &str = "#38322d";

struct Shape {
    /// What rulesets call it.
    names: &'static [&'static str],
    /// Filled with its side's colour, from back to front.
    parts: &'static [&'static str],
    /// Lines inside the parts, in the other side's colour.
    engraving: &'static str,
}

const PLINTH: &str = "M24 88v-4q0-7 7-7h38q7 0 7 7v4z";

const SHAPES: [Shape; 8] = [
    Shape {
        names: &["king", "shah", "raja", "general"],
        parts: &[
            "M46 40V27h-7v-8h7v-8h8v8h7v8h-7v13z",
            "M31 78l2-12Q19 53 22 43q6-12 28-5 22-7 28 5 3 10-11 23l2 12z",
            PLINTH,
        ],
        engraving: "M37 66h26M50 45v14",
    },
    Shape {
        names: &["queen"],
        parts: &[
            "M31 78l2-12-15-31 18 14-2-25 11 22 5-28 5 28 11-22-2 25 18-14-15 31 2 12z",
            "M13 33a4.5 4.5 0 1 0 0-.1zM29 22a4.5 4.5 0 1 0 0-.1zM45.5 16a4.5 4.5 0 1 0 0-.1z\
             M62 22a4.5 4.5 0 1 0 0-.1zM78 33a4.5 4.5 0 1 0 0-.1z",
            PLINTH,
        ],
        engraving: "M37 66h26",
    },
    Shape {
        names: &["rook", "chariot", "rukh"],
        parts: &["M31 78l4-36-7-7V17h10v8h7v-8h10v8h7v-8h10v18l-7 7 4 36z", PLINTH],
        engraving: "M39 42h22M45 71v-9a5 5 0 0 1 10 0v9",
    },
    Shape {
        names: &["bishop"],
        parts: &["M35 78q8-7 7-15-12-6-10-18 3-12 15-23a5.5 5.5 0 1 1 6 0q12 11 15 23 2 12-10 18-1 8 7 15z", PLINTH],
        engraving: "M45 63h10M56 36l-7 12",
    },
    Shape {
        names: &["knight", "horse", "faras"],
        parts: &[
            "M31 78q1-14 15-23 4-4 2-9-6 5-13 6l-6 6q-7 1-11-6-1-4 2-7l15-19 3-13 8 8q27 1 29 35 0 12-5 22z",
            PLINTH,
        ],
        engraving: "M36 35l2-1M54 30q14 9 12 36",
    },
    Shape {
        names: &["pawn", "soldier", "baidaq"],
        parts: &[
            "M35 78q9-9 9-22h-7q-1-6 7-9a12 12 0 1 1 12 0q8 3 7 9h-7q0 13 9 22z",
            "M29 88v-4q0-7 7-7h28q7 0 7 7v4z",
        ],
        engraving: "",
    },
    // The counsellor, in a plumed turban.
    Shape {
        names: &["firzan", "ferz", "fers", "firz", "met", "adviser", "advisor", "counsellor"],
        parts: &[
            "M50 36q-13-12 2-25 0 6 4 11 3 7-6 14z",
            "M35 78l3-13Q22 62 23 50q2-16 27-17 25 1 27 17 1 12-15 15l3 13z",
            PLINTH,
        ],
        engraving: "M41 66h18M33 45q15 3 25 14M67 45q-9 2-15 7M42 40q5 1 8 4 3-3 8-4",
    },
    Shape {
        names: &["elephant", "alfil", "fil"],
        parts: &[
            "M20 45q-5 7-15 4 4 10 17 7z",
            "M36 87V62q-5-1-8-6-3 8-1 18 0 6-6 6-5 0-5-7-4-22 0-35 6-15 21-14 8-3 16 2 33-3 33 26 0 8-3 14v21H69V69q-10 3-19 0v18z",
        ],
        engraving: "M26 39l1-1M39 32q15-3 14 11-2 13-13 10",
    },
];

/// A piece with the corner of its square at `x`, `y`. One who has no shape is a disc with its letter.
pub(super) fn draw(figure: &Figure, x: u32, y: u32) -> String {
    let (fill, contrast) = figure.color.pick((IVORY, INK), (EBONY, IVORY));
    let is_his = |shape: &&Shape| shape.names.iter().any(|name| name.eq_ignore_ascii_case(&figure.name));
    let body = match SHAPES.iter().find(is_his) {
        Some(Shape { parts, engraving: "", .. }) => paths(parts),
        Some(Shape { parts, engraving, .. }) => {
            format!(r#"{}<path d="{engraving}" fill="none" stroke="{contrast}"/>"#, paths(parts))
        }
        None => format!(
            r#"<circle cx="50" cy="52" r="35"/><text x="50" y="67" font-size="42" font-weight="bold" fill="{contrast}" stroke="none">{}</text>"#,
            escaped(&char::from(figure.letter).to_string())
        ),
    };
    format!(
        r#"<g transform="translate({x} {y})" fill="{fill}" stroke="{INK}"><title>{} {}</title>{body}</g>"#,
        figure.color,
        escaped(&figure.name)
    ) + "\n"
}

fn paths(parts: &[&str]) -> String {
    parts.iter().map(|part| format!(r#"<path d="{part}"/>"#)).collect()
}
