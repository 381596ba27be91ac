//! Respells moves, their marks and their numbers. Never changes what is played.

use super::edit::{Edit, Repair};
use crate::{
    game::{
        cursor::Cursor,
        diagnostic::{Code, Diagnostic, Span},
        record::{Record, TokenKind},
        replay::Game,
    },
    rules::{board::Color, notation::san::San, play::Spelling},
};

/// `is_touched` says that the game has been changed already.
pub(super) fn respell(game: &Game<'_>, is_touched: bool) -> Vec<Edit> {
    // In an invalid game, a mark or a number that does not fit may be the one trace of the slip.
    if !game.is_valid() || may_lack_move(game) {
        return Vec::new();
    }
    let faults = [Code::SloppyNotation, Code::WrongCheckMark, Code::WrongCaptureMark, Code::WrongMoveNumber];
    let mut edits = Vec::new();
    let is_misspelled = game.reading.has_foreign_letters()
        || game.has_descriptive_moves()
        || faults.into_iter().any(|code| game.has(code));
    if is_misspelled && let Some((cursor, spelling)) = game.cursor().zip(game.own_spelling()) {
        let mut speller = Speller { game, spelling, has_wrong_checks: game.has(Code::WrongCheckMark), edits };
        speller.line(cursor);
        edits = speller.edits;
        edits.extend(old_words(&game.record));
    }
    if is_touched || !edits.is_empty() {
        edits.extend(signs(&game.record));
    }
    edits
}

/// Whether a valid game shows two signs of a lost move: a `--` and a wrong mark; or a gap in its numbers, with stray
/// text or a wrong mark after it.
fn may_lack_move(game: &Game<'_>) -> bool {
    let record = &game.record;
    let is_wrong_mark = |fault: &&Diagnostic| matches!(fault.code, Code::WrongCheckMark | Code::WrongCaptureMark);
    let last_wrong_mark = game.diagnostics().iter().rfind(is_wrong_mark).map(|fault| fault.span.start);
    let has_stray_text = game.has(Code::StrayText);
    if last_wrong_mark.is_none() && !has_stray_text {
        return false;
    }
    let gaps = game.start().map(|start| record.gaps(record.main_line(), start.ply())).unwrap_or_default();
    let first_gap = gaps.first().map(|gap| record.tokens[gap.places[0]].span.start);
    (last_wrong_mark.is_some() && game.has(Code::NullMove))
        || (first_gap.is_some() && (has_stray_text || last_wrong_mark >= first_gap))
}

struct Speller<'g, 'a> {
    game: &'g Game<'a>,
    spelling: Spelling,
    has_wrong_checks: bool,
    edits: Vec<Edit>,
}

impl Speller<'_, '_> {
    fn line(&mut self, mut cursor: Cursor<'_>) {
        let record = &self.game.record;
        while let Some(index) = cursor.next_index() {
            let token = &record.tokens[index];
            let board = cursor.board();
            let (Some(_), TokenKind::Move(san)) = (cursor.peek(), token.kind) else { return };
            if token.number != 0 && token.number != board.move_number() as u16 {
                let renumber = |span| Edit::replace(Repair::Number, span, board.move_number().to_string());
                // The digits nearest to the move may be those of a `%` line, or the time that White took.
                let is_number = |&span: &Span| {
                    let is_dotted = record.text[span.end as usize..].trim_start().starts_with(['.', '…']);
                    record.slice(span).parse() == Ok(token.number) && (is_dotted || board.turn() == Color::White)
                };
                self.edits.extend(record.number_span(index).filter(is_number).map(renumber));
            }
            for variation in cursor.variations() {
                self.line(variation);
            }
            let mut right = String::new();
            cursor.write_step(&mut right, &self.spelling);
            let is_native = match san {
                San::Relative(_) | San::Usi(_) | San::Null => true,
                San::Step(step) => step.is_coordinates() && cursor.board().ruleset().spec.notation.relative,
                San::Castle { .. } | San::Drop { .. } | San::Descriptive(_) => false,
            };
            if let Some(repair) = self.difference(record.slice(token.span), &right)
                && !is_native
            {
                let span =
                    if right.ends_with(['+', '#']) { with_detached_mark(record, token.span) } else { token.span };
                self.edits.push(Edit::replace(repair, span, right));
            }
        }
    }

    /// The kind of repair that a written move needs to become the right one, if any.
    fn difference(&self, written: &str, right: &str) -> Option<Repair> {
        let differs_without = |marks: &[char]| written.replace(marks, "") != right.replace(marks, "");
        if written == right {
            None
        } else if differs_without(&['x', '+', '#']) {
            Some(Repair::Notation)
        } else {
            // The wins of some variants may be marked either way.
            (self.has_wrong_checks || differs_without(&['+', '#'])).then_some(Repair::Mark)
        }
    }
}

/// A move with the `+` or `#` that a space parts from it, if there is one.
fn with_detached_mark(record: &Record<'_>, span: Span) -> Span {
    match record.text.as_bytes()[span.end as usize..] {
        [b' ', b'+' | b'#'] | [b' ', b'+' | b'#', b' ' | b'\r' | b'\n', ..] => Span { end: span.end + 2, ..span },
        _ => span,
    }
}

/// Respells `1)` and `resigns`, and removes each `e.p.` that stands apart from its move, with any check mark on it.
fn old_words(record: &Record<'_>) -> impl Iterator<Item = Edit> {
    let sloppy = record.syntax_errors.iter().filter(|error| error.code == Code::SloppyNotation);
    sloppy.map(|error| match record.slice(error.span) {
        ")" => Edit::replace(Repair::Notation, error.span, "."),
        word if word.starts_with('e') => remove_en_passant(record, error.span),
        word => Edit::replace(Repair::Notation, error.span, format!("{{{word}}}")),
    })
}

/// Removes an `e.p.`. If no word follows it directly, its check mark and the space before it go too.
fn remove_en_passant(record: &Record<'_>, span: Span) -> Edit {
    let before = &record.text[..span.start as usize];
    let after = &record.text[span.end as usize..];
    let rest = after.strip_prefix(['+', '#']).unwrap_or(after);
    let is_apart = rest.is_empty() || rest.starts_with(char::is_whitespace);
    if !is_apart {
        return Edit::replace(Repair::Notation, span, "");
    }
    let start = before.strip_suffix(' ').unwrap_or(before).len();
    Edit::replace(Repair::Notation, Span::new(start, record.text.len() - rest.len()), "")
}

/// Turns signs such as `±` into numbered glyphs. The standard itself allows `!` and `?`.
fn signs(record: &Record<'_>) -> impl Iterator<Item = Edit> {
    record.tokens.iter().filter_map(|token| {
        let TokenKind::Nag(nag) = token.kind else { return None };
        // `N` may mean a novelty, but it may also be what is left of a knight's move.
        if record.slice(token.span).starts_with(['$', '!', '?', 'N']) {
            return None;
        }
        let before = &record.text[..token.span.start as usize];
        let after = &record.text[token.span.end as usize..];
        let lead = if before.ends_with(char::is_whitespace) { "" } else { " " };
        let trail = if after.starts_with(|next: char| next.is_ascii_alphanumeric()) { " " } else { "" };
        Some(Edit::replace(Repair::Notation, token.span, format!("{lead}${nag}{trail}")))
    })
}
