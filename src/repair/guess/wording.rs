//! A reading as edits to the record, and readings in words for the person who must choose.

use super::{
    search::Reading,
    sheet::{Entry, Slip, Slot},
};
use crate::{
    game::{
        diagnostic::Span,
        record::{Record, TokenKind},
    },
    repair::edit::{Edit, Repair, comment},
    rules::{
        board::Color,
        play::{Board, Spelling},
    },
    words::{excerpt, list},
};

const READINGS_SHOWN: usize = 6;

/// Spells the readings of one line.
pub(super) struct Wording<'a> {
    pub record: &'a Record<'a>,
    pub spelling: &'a Spelling,
    /// Where the line starts.
    pub start: &'a Board<'a>,
}

/// A ply at which a reading is not what is written.
struct Correction {
    entry: Entry,
    slip: Slip,
    /// Within its line.
    ply: usize,
    number: u32,
    turn: Color,
    text: String,
}

impl Correction {
    fn numeral(&self) -> String {
        format!("{}{}", self.number, self.turn.pick(".", "..."))
    }
}

impl Wording<'_> {
    fn corrections(&self, reading: &Reading) -> Vec<Correction> {
        let mut board = self.start.clone();
        let mut corrections = Vec::new();
        for (ply, (&entry, &mv)) in reading.entries.iter().zip(&reading.moves).enumerate() {
            if let Some(slip) = entry.slip {
                let text = board.spelled(mv, self.spelling);
                corrections.push(Correction {
                    entry,
                    slip,
                    ply,
                    number: board.move_number(),
                    turn: board.turn(),
                    text,
                });
            }
            board.play(mv);
        }
        corrections
    }

    /// Writes a reading's moves into the record. Each leaves a comment that says what was there.
    pub fn edits(&self, reading: &Reading) -> Vec<Edit> {
        let corrections = self.corrections(reading);
        let mut edits = Vec::new();
        for run in corrections.chunk_by(|one, next| one.entry.slot == next.entry.slot) {
            match run[0].entry.slot {
                Slot::At(token) => edits.extend(self.replacement(token, &run[0])),
                Slot::Before(token) => edits.extend(self.insertion(token, run)),
            }
        }
        edits
    }

    fn replacement(&self, token: usize, correction: &Correction) -> [Edit; 2] {
        let record = self.record;
        let span = record.tokens[token].span;
        let glyphs = (token + 1..record.tokens.len()).take_while(|&next| {
            matches!(record.tokens[next].kind, TokenKind::Nag(_)) && !record.is_lone_question_mark(next)
        });
        let end = glyphs.last().map_or(span.end, |glyph| record.tokens[glyph].span.end);
        let repair = match correction.slip {
            Slip::Typo(_) | Slip::Miswritten | Slip::FalseMark => Repair::Typo,
            Slip::PieceUnsaid => Repair::Piece,
            Slip::SwappedOn | Slip::SwappedBack => Repair::Swap,
            Slip::Gap | Slip::LeftOut => Repair::Gap,
        };
        let note = comment(&format!("the move was {}", record.slice(span)));
        [Edit::replace(repair, span, &*correction.text), Edit::companion(end as usize, format!(" {note}"))]
    }

    /// Puts moves before a token and its number, which is then written anew.
    fn insertion(&self, token: usize, run: &[Correction]) -> Vec<Edit> {
        let record = self.record;
        let start = record.tokens[token].span.start;
        let is_only_dots = |number: &Span| {
            let between = &record.text[number.end as usize..start as usize];
            between.chars().all(|c| c.is_whitespace() || ".…)".contains(c))
        };
        let number =
            record.number_span(token).filter(|number| record.tokens[token].number != 0 && is_only_dots(number));
        let at = number.map_or(start, |number| number.start) as usize;
        let is_glued = !record.text[..at].ends_with(|c: char| c.is_whitespace() || c == '(') && at > 0;
        let mut edits = vec![Edit::companion(at, if is_glued { " " } else { "" })];
        for correction in run {
            let is_numbered = correction.turn == Color::White && record.tokens.iter().any(|token| token.number != 0);
            let numeral = if is_numbered { correction.numeral() + " " } else { String::new() };
            edits.push(Edit::insert(Repair::Gap, at, numeral + &correction.text));
            edits.push(Edit::companion(at, format!(" {} ", comment("the move was missing"))));
        }
        if let (Some(number), Some(last)) = (number, run.last()) {
            let numeral = last.turn.pick(format!("{}... ", last.number), format!("{}. ", last.number + 1));
            edits.push(Edit::companion_for(Span { end: start, ..number }, numeral));
        }
        edits
    }

    /// One reading, as in "2. Nf3 for Nf4 and 7... a6 for the missing move".
    pub fn reading(&self, reading: &Reading) -> String {
        let describe = |correction: &Correction| {
            let mv = format!("{} {}", correction.numeral(), correction.text);
            match correction.entry.slot {
                Slot::At(token) => format!("{mv} for {}", excerpt(self.record.slice(self.record.tokens[token].span))),
                Slot::Before(_) => format!("{mv} put in"),
            }
        };
        match &self.corrections(reading)[..] {
            [] => "the moves as they are written".into(),
            corrections => list(corrections.iter().map(describe), "and"),
        }
    }

    /// Several readings, which are in order of likelihood. `first_ply` is the number of plies before the line.
    pub fn rivals(&self, readings: &[Reading], first_ply: usize) -> String {
        let first = &readings[0].moves;
        let in_common =
            |other: &Reading| first.iter().zip(&other.moves).take_while(|(one, other)| one == other).count();
        let parting = readings.iter().map(in_common).min().unwrap_or_default();
        let mut board = self.start.clone();
        for &mv in &first[..parting] {
            board.play(mv);
        }
        let describe = |reading: &Reading| {
            let words = self.reading(reading);
            // A descriptive move may mean several with no slip at all.
            match reading.moves.get(parting) {
                Some(&mv)
                    if self.corrections(reading).iter().all(|correction| correction.ply != parting)
                        && reading.entries[parting].chosen.is_some() =>
                {
                    format!("{} {} with {words}", board.numeral(), board.spelled(mv, &board.own_spelling()))
                }
                _ => words,
            }
        };
        let mut shown: Vec<_> = readings.iter().take(READINGS_SHOWN).map(describe).collect();
        if readings.len() > READINGS_SHOWN {
            shown.push(format!("{} more", readings.len() - READINGS_SHOWN));
        }
        format!(
            "{} readings remain, which part at move {} (ply {}), the likeliest first: {}",
            readings.len(),
            board.move_number(),
            first_ply + parting + 1,
            shown.join("; ")
        )
    }
}
