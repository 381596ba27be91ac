//! A game as the page is given it: every move of every line, with the position after it.

use serde::Serialize;

use super::notes::Notes;
use crate::{
    formats::write::style::StyledGame,
    game::{
        annotation::{Annotation, Annotations},
        cursor::Cursor,
    },
    render::{
        caption::squares_of,
        text::{safe, safe_lines},
    },
    rules::{play::Spelling, ruleset::Rulesets},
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
    errors: Vec<String>,
    /// An invalid game's moves as they were written, since the line lacks some.
    source: Option<String>,
}

#[derive(Serialize)]
struct ViewerLine {
    /// What stands before the first move.
    introduction: Notes,
    plies: Vec<ViewerPly>,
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
        let errors = game.diagnostics().iter().filter(|diagnostic| diagnostic.is_error());
        let walker =
            styled.spelling.as_ref().map(|spelling| Walker { styled, spelling, annotations: Annotations::of(game) });
        GameData {
            artwork,
            tags: styled.tags().map(|(_, name, value)| [safe(name).into(), safe(&value).into()]).collect(),
            rules: game.ruleset().map(|rules| safe(rules.name()).into()).filter(|name| name != Rulesets::USUAL),
            result: game.record.written_result().map_or("*".into(), |result| result.to_string()),
            ending: game.ending().map(|ending| ending.as_str()),
            start: game.cursor().map(|cursor| cursor.board().fen()),
            line: walker.zip(game.cursor()).map(|(walker, cursor)| walker.line(cursor)),
            errors: errors.map(|error| format!("{} [{}]", safe(&error.message), error.code)).collect(),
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
    fn line(&self, mut cursor: Cursor<'_>) -> ViewerLine {
        let introduction = self.notes(&cursor, &Annotation::NONE);
        let mut plies = Vec::new();
        while let Some((mv, index)) = cursor.peek().zip(cursor.next_index()) {
            let variations = cursor.variations().filter(|_| self.styled.keeps_variations());
            let variations = variations.map(|variation| self.line(variation)).collect();
            let squares = squares_of(cursor.board(), mv).iter().map(|square| square.0).collect();
            let number = cursor.board().numeral();
            let mut text = String::new();
            cursor.write_step(&mut text, self.spelling);
            let notes = self.notes(&cursor, self.annotations.get(index));
            plies.push(ViewerPly { number, text, fen: cursor.board().fen(), squares, notes, variations });
        }
        ViewerLine { introduction, plies }
    }

    fn notes(&self, cursor: &Cursor<'_>, annotation: &Annotation) -> Notes {
        let notes = cursor.notes();
        let geometry = cursor.board().ruleset().geometry();
        Notes::new(self.styled.nags(notes), self.styled.comments(notes), *annotation, geometry)
    }
}
