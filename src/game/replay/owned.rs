//! A game that has outlived its reader.

use std::sync::Arc;

use super::{Departure, Game, Opening, reading::Reading};
use crate::{
    game::{diagnostic::Diagnostic, record::OwnedRecord},
    rules::{
        board::{Color, Outcome},
        engine::{Finish, Move},
        play::DetachedBoard,
        ruleset::Ruleset,
    },
};

/// A [`Game`] that borrows nothing, to be kept or sent to another thread.
///
/// ```
/// let mut reader = adli::Reader::new("1. e4 e5 *\n\n1. d4 *".as_bytes());
/// let mut games = Vec::new();
/// while let Some(game) = reader.next_game()? {
///     games.push(game.into_owned());
/// }
/// let moves = std::thread::spawn(move || games[0].game().moves()).join().unwrap();
/// assert_eq!(moves, ["e4", "e5"]);
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct OwnedGame(Arc<OwnedReplay>);

#[derive(Debug)]
struct OwnedReplay {
    record: OwnedRecord,
    ruleset: Option<Arc<Ruleset>>,
    reading: Reading,
    moves: Vec<Option<Move>>,
    diagnostics: Vec<Diagnostic>,
    plies: u32,
    is_whole: bool,
    declared: Option<Outcome>,
    finish: Option<Finish>,
    end: Option<DetachedBoard>,
    opening: Option<Opening>,
    departure: Option<Departure>,
    side: Option<Color>,
}

impl Game<'_> {
    /// Copies the game out of its reader's buffers.
    pub fn into_owned(self) -> OwnedGame {
        OwnedGame::from(&self)
    }
}

impl From<&Game<'_>> for OwnedGame {
    fn from(game: &Game<'_>) -> OwnedGame {
        let &Game { reading, plies, is_whole, declared, finish, side, .. } = game;
        OwnedGame(Arc::new(OwnedReplay {
            record: game.record.to_owned(),
            ruleset: game.ruleset.cloned(),
            moves: game.moves.into(),
            diagnostics: game.diagnostics.into(),
            end: game.end.clone().map(|end| end.detach()),
            opening: game.opening.cloned(),
            departure: game.departure.clone(),
            reading,
            plies,
            is_whole,
            declared,
            finish,
            side,
        }))
    }
}

impl OwnedGame {
    /// Roughly how many bytes it holds.
    pub(crate) fn size(&self) -> usize {
        let record = self.0.record.borrow();
        let parts = size_of_val(record.tokens) + size_of_val(record.tags) + size_of_val(&*self.0.moves);
        size_of::<OwnedReplay>() + record.text.len() + parts
    }

    /// The game, with all that a [`Game`] can tell. Nothing is read or replayed again.
    pub fn game(&self) -> Game<'_> {
        let parts @ &OwnedReplay { reading, plies, is_whole, declared, finish, side, .. } = &*self.0;
        Game {
            record: parts.record.borrow(),
            ruleset: parts.ruleset.as_ref(),
            moves: &parts.moves,
            diagnostics: &parts.diagnostics,
            end: parts.end.as_ref().zip(parts.ruleset.as_ref()).map(|(end, ruleset)| end.attach(ruleset)),
            opening: parts.opening.as_ref(),
            departure: parts.departure.clone(),
            reading,
            plies,
            is_whole,
            declared,
            finish,
            side,
        }
    }
}
