//! A game as the page is given it: every move of every line, with the position after it.

use serde::Serialize;

use super::notes::Notes;
use crate::{
    formats::write::style::StyledGame,
    game::{
        annotation::{Annotation, Annotations},
        cursor::Cursor,
        diagnostic::Diagnostic,
    },
    render::{
        caption::squares_of,
        text::{safe, safe_lines},
    },
    rules::{play::Spelling, ruleset::Rulesets},
    words::excerpt,
};

#[derive(Serialize)]
pub(super) struct GameData {
    /// The name of its drawings, if it has a position to draw.
    #[serde(rename = "kit")]
    artwork: Option<String>,
    tags: Vec<[String; 2]>,
    /// Unless they are the usual ones.
    rules: Option<String>,
    result: String,
    ending: Option<&'static str>,
    start: Option<String>,
    line: Option<ViewerLine>,
    /// Those that stop no line.
    errors: Vec<ViewerError>,
    /// An invalid game's moves as they were written, since the line lacks some.
    source: Option<String>,
}

#[derive(Serialize)]
struct ViewerLine {
    /// What stands before the first move.
    introduction: Notes,
    plies: Vec<ViewerPly>,
    /// Why it stops before its record does.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    errors: Vec<ViewerError>,
}

#[derive(Serialize)]
struct ViewerError {
    /// The move that could not be played, as it is written, with its number.
    #[serde(skip_serializing_if = "Option::is_none")]
    at: Option<String>,
    message: String,
    help: Vec<String>,
}

impl ViewerError {
    fn new(error: &Diagnostic, at: Option<String>) -> ViewerError {
        let help = error.help.iter().flat_map(|help| help.lines()).map(|line| safe(line).into());
        ViewerError { at, message: format!("{} [{}]", safe(&error.message), error.code), help: help.collect() }
    }
}

#[derive(Serialize)]
struct ViewerPly {
    number: String,
    text: String,
    fen: String,
    /// Counted along the ranks from a1.
    squares: Vec<u8>,
    #[serde(flatten)]
    notes: Notes,
    /// Lines in place of this move.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    variations: Vec<ViewerLine>,
}

impl GameData {
    pub fn new(styled: &StyledGame<'_, '_>, artwork: Option<String>) -> GameData {
        let game = styled.game;
        let mut errors: Vec<_> = game.diagnostics().iter().filter(|diagnostic| diagnostic.is_error()).collect();
        let walker =
            styled.spelling.as_ref().map(|spelling| Walker { styled, spelling, annotations: Annotations::of(game) });
        GameData {
            artwork,
            tags: styled.tags().map(|(_, name, value)| [safe(name).into(), safe(&value).into()]).collect(),
            rules: game.ruleset().map(|rules| safe(rules.name()).into()).filter(|name| name != Rulesets::USUAL),
            result: game.record.written_result().map_or("*".into(), |result| result.to_string()),
            ending: game.ending().map(|ending| ending.as_str()),
            start: game.cursor().map(|cursor| cursor.board().fen()),
            line: walker.zip(game.cursor()).map(|(walker, cursor)| walker.line(cursor, &mut errors)),
            errors: errors.into_iter().map(|error| ViewerError::new(error, None)).collect(),
            source: (!game.is_valid()).then(|| safe_lines(styled.without_notes(game.record.movetext()).trim())),
        }
    }
}

struct Walker<'w> {
    styled: &'w StyledGame<'w, 'w>,
    spelling: &'w Spelling,
    annotations: Annotations,
}

impl Walker<'_> {
    /// Takes from `errors` those that stop this line or its variations.
    fn line(&self, mut cursor: Cursor<'_>, errors: &mut Vec<&Diagnostic>) -> ViewerLine {
        let introduction = self.notes(&cursor, &Annotation::NONE);
        let mut plies = Vec::new();
        while let Some((mv, index)) = cursor.peek().zip(cursor.next_index()) {
            let variations = cursor.variations().filter(|_| self.styled.keeps_variations());
            let variations = variations.map(|variation| self.line(variation, errors)).collect();
            let squares = squares_of(cursor.board(), mv).iter().map(|square| square.0).collect();
            let number = cursor.board().numeral();
            let mut text = String::new();
            cursor.write_step(&mut text, self.spelling);
            let notes = self.notes(&cursor, self.annotations.get(index));
            plies.push(ViewerPly { number, text, fen: cursor.board().fen(), squares, notes, variations });
        }
        ViewerLine { introduction, plies, errors: errors_at(&cursor, errors) }
    }

    fn notes(&self, cursor: &Cursor<'_>, annotation: &Annotation) -> Notes {
        let notes = cursor.notes();
        let geometry = cursor.board().ruleset().geometry();
        Notes::new(self.styled.nags(notes), self.styled.comments(notes), *annotation, geometry)
    }
}

/// Takes the errors of the move that a cursor cannot play.
fn errors_at(cursor: &Cursor<'_>, errors: &mut Vec<&Diagnostic>) -> Vec<ViewerError> {
    let record = &cursor.game().record;
    let Some(span) = cursor.next_index().map(|index| record.tokens[index].span) else { return Vec::new() };
    let at = format!("{}\u{A0}{}", cursor.board().numeral(), safe(&excerpt(record.slice(span))));
    let own = errors.extract_if(.., |error| error.span.start < span.end && error.span.end > span.start);
    own.map(|error| ViewerError::new(error, Some(at.clone()))).collect()
}
