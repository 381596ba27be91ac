//! A game with an engine's advice among its own notes.

use std::io;

use super::{
    draft::{Draft, Rebuilder},
    notes::{Note, comments},
};
use crate::{
    game::{
        annotation::Advice,
        cursor::Cursor,
        replay::{Detail, Game, OwnedGame},
    },
    query::Theory,
    rules::play::{Board, Spelling},
};

/// The glyphs from `!` to `?!`, of which a move can have only one.
const ASSESSMENTS: std::ops::RangeInclusive<u8> = 1..=6;

pub(crate) struct Annotator(Rebuilder);

impl Annotator {
    pub fn new(theory: Theory) -> Annotator {
        Annotator(Rebuilder::new(theory, Detail::Words))
    }

    /// Adds advice to each move of the main line. Fails where the game would be past a limit of size or depth.
    pub fn annotated(&mut self, original: &OwnedGame, advice: &[Advice]) -> io::Result<OwnedGame> {
        let game = &original.game();
        let adds_any = advice.iter().any(|advice| advice.score.is_some() || advice.judgement.is_some());
        match Draft::of(game).filter(|_| adds_any).zip(movetext(game, advice)) {
            Some((draft, movetext)) => Ok(self.0.game(&draft, &movetext)?.into_owned()),
            None => Ok(original.clone()),
        }
    }
}

/// Without move numbers and without a result.
fn movetext(game: &Game<'_>, advice: &[Advice]) -> Option<String> {
    let mut spelling = game.own_spelling()?;
    spelling.first_rank = 1;
    let mut writer = Writer { out: String::new(), spelling };
    writer.line(game.cursor()?, advice);
    Some(writer.out)
}

struct Writer {
    out: String,
    spelling: Spelling,
}

impl Writer {
    fn line(&mut self, mut cursor: Cursor<'_>, advice: &[Advice]) {
        let mut advice = advice.iter();
        self.notes(&cursor, &Advice::default());
        while cursor.peek().is_some() {
            let nothing = Advice::default();
            let advice = advice.next().unwrap_or(&nothing);
            let before = cursor.board().clone();
            let variations: Vec<_> = cursor.variations().filter(|line| line.peek().is_some()).collect();
            cursor.write_step(&mut self.out, &self.spelling);
            self.out.push(' ');
            self.notes(&cursor, advice);
            if variations.iter().all(|line| line.peek() != advice.line.first().copied()) {
                self.better_line(before, advice);
            }
            for variation in variations {
                self.out.push('(');
                self.line(variation, &[]);
                self.out.push_str(") ");
            }
        }
    }

    fn notes(&mut self, cursor: &Cursor<'_>, advice: &Advice) {
        let judgement = advice.judgement.filter(|_| !cursor.nags().any(|nag| ASSESSMENTS.contains(&nag)));
        for nag in judgement.map(|judgement| judgement.nag()).into_iter().chain(cursor.nags()) {
            Note::Nag(nag).write(&mut self.out);
        }
        let mut score = advice.score.map(|score| format!("[%eval {score}]"));
        for comment in comments(cursor) {
            // As on Lichess, it joins the clock. Any other comment may be read by its form, and so stays as it is.
            let joined = score.take_if(|_| comment.trim_start().starts_with("[%"));
            Note::After(joined.map_or_else(|| comment.into(), |score| format!("{score} {}", comment.trim())))
                .write(&mut self.out);
        }
        if let Some(score) = score {
            Note::After(score).write(&mut self.out);
        }
    }

    fn better_line(&mut self, mut board: Board<'_>, advice: &Advice) {
        if advice.line.is_empty() {
            return;
        }
        self.out.push('(');
        for &mv in &advice.line {
            board.write_and_play(&mut self.out, mv, &self.spelling);
            self.out.push(' ');
        }
        self.out.push_str(") ");
    }
}
