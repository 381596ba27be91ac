//! A move's comments and glyphs, sorted into what is read and what is drawn.

use std::borrow::Cow;

use nom::{Parser, character::complete::one_of, combinator::opt};
use serde::Serialize;

use crate::{
    game::{annotation::Annotation, record::command_ranges},
    render::text::safe,
    rules::{
        board::Geometry,
        notation::{fen::square, whole},
    },
    words::clock,
};

#[derive(Default, Serialize)]
pub(super) struct Notes {
    /// The comments, without their commands.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    prose: Vec<String>,
    /// The signs that stand before the move, and those after it.
    #[serde(skip_serializing_if = "String::is_empty")]
    prefix: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    suffix: String,
    /// A colour's letter, and two squares. One from a square to itself is a ring.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    arrows: Vec<(char, u8, u8)>,
    /// The evaluation and the clock.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    readings: Vec<String>,
    /// Whether the annotator asks for a diagram here.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    diagram: bool,
}

impl Notes {
    pub fn new<'a>(
        nags: impl Iterator<Item = u8>,
        comments: impl Iterator<Item = Cow<'a, str>>,
        annotation: Annotation,
        geometry: Geometry,
    ) -> Notes {
        let mut notes = Notes::default();
        for nag in nags {
            notes.add_glyph(nag);
        }
        for comment in comments {
            notes.add_comment(&comment, annotation, geometry);
        }
        notes
    }

    fn add_glyph(&mut self, nag: u8) {
        let sign = sign(nag).map_or_else(|| format!("${nag}"), String::from);
        match nag {
            0 => {}
            1..=6 => self.suffix.insert_str(0, &sign),
            140..=145 => self.prefix.extend([&sign, " "]),
            201 | 220 | 221 => self.diagram = true,
            _ => self.suffix.extend([" ", &sign]),
        }
    }

    fn add_comment(&mut self, comment: &str, annotation: Annotation, geometry: Geometry) {
        let mut prose = String::new();
        let mut done = 0;
        for range in command_ranges(comment) {
            // A `[%` that is not closed before the next one is prose.
            let start = range.start + comment[range.clone()].rfind("[%").unwrap_or(0);
            prose += &comment[done..start];
            done = range.end;
            let command = &comment[start + "[%".len()..range.end - "]".len()];
            match command.split_once(char::is_whitespace) {
                Some(("cal" | "csl", items)) => {
                    self.arrows.extend(items.split(',').filter_map(|item| arrow(item.trim(), geometry)));
                }
                Some(("eval", _)) => self.readings.extend(evaluation(annotation)),
                Some(("clk", _)) => {
                    self.readings.extend(annotation.clock.map(|seconds| clock(seconds as u64).to_string()));
                }
                _ => {}
            }
        }
        prose += &comment[done..];
        self.diagram |= prose.contains("[#]");
        let prose = safe(prose.replace("[#]", "").trim()).into_owned();
        if !prose.is_empty() {
            self.prose.push(prose);
        }
    }
}

fn evaluation(annotation: Annotation) -> Option<String> {
    let pawns = annotation.centipawns().map(|score| format!("{:+.2}", f64::from(score) / 100.0));
    pawns.or_else(|| annotation.mate().map(|moves| format!("#{moves}")))
}

/// `Ge2e4`, or `Rd5` for a ring.
fn arrow(item: &str, geometry: Geometry) -> Option<(char, u8, u8)> {
    let (color, from, to) = whole(|input| (one_of("GRYB"), square, opt(square)).parse(input), item)?;
    let on_board = |(file, rank): (u8, u8)| Some(geometry.square(file, rank.checked_sub(1)?)?.0);
    Some((color, on_board(from)?, on_board(to.unwrap_or(from))?))
}

/// As books print it, in characters that every font has.
fn sign(nag: u8) -> Option<&'static str> {
    Some(match nag {
        1..=6 => ["!", "?", "!!", "??", "!?", "?!"][usize::from(nag) - 1],
        7 | 8 => "□",
        10..=12 => "=",
        13..=21 => ["∞", "+=", "=+", "±", "∓", "+−", "−+", "+−", "−+"][usize::from(nag) - 13],
        22 | 23 => "⊙",
        32 | 33 => "↻",
        36 | 37 => "↑",
        40 | 41 => "→",
        44 | 45 => "=/∞",
        132 | 133 => "⇆",
        136..=139 => "⊕",
        140..=146 => ["Δ", "∇", "⌓", "≤", "=", "RR", "N"][usize::from(nag) - 140],
        _ => return None,
    })
}
