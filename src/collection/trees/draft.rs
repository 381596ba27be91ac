//! The tags of a game that is being made of others, and the step that makes a game of them and some moves.

use std::{io, sync::Arc};

use crate::{
    game::{
        record::{Batch, Known, Origin, push_tag},
        replay::{Detail, Game, Replayer},
    },
    query::Theory,
    rules::{
        board::{Color, Outcome},
        ruleset::Ruleset,
    },
};

/// All of a game but its moves. It keeps the file and the line of the game that it was taken from.
#[derive(Clone)]
pub(in crate::collection) struct Draft {
    pub(super) tags: Vec<(String, String)>,
    ruleset: Arc<Ruleset>,
    file: Arc<str>,
    origin: Origin,
    side: Option<Color>,
    result: Option<Outcome>,
}

impl Draft {
    /// None unless the game is valid.
    pub fn of(game: &Game<'_>) -> Option<Draft> {
        let mut draft = Draft {
            ruleset: game.ruleset.filter(|_| game.is_valid())?.clone(),
            tags: game.tags().map(|(name, value)| (name.into(), value.into())).collect(),
            file: game.file().into(),
            origin: Origin { games: game.number() - 1, place: game.record.place() },
            side: game.side,
            result: game.result(),
        };
        // The marker that said it is not kept.
        if let Some(unusual) = game.record.written_result().filter(|result| !result.is_usual()) {
            draft.set(Known::Result.name(), &unusual.to_string());
        }
        // Other moves might not lead to the same guess.
        if let Some(start) = game.start()
            && game.reading.start != 0
        {
            draft.set(Known::Fen.name(), &start.fen());
        }
        Some(draft)
    }

    pub(super) fn set(&mut self, name: &str, value: &str) {
        match self.tags.iter_mut().find(|(own, _)| own.eq_ignore_ascii_case(name)) {
            Some((_, own)) => *own = value.into(),
            None => self.tags.push((name.into(), value.into())),
        }
    }

    /// For moves that are not the ones that were played.
    pub(super) fn forget_ending(&mut self) {
        self.tags.retain(|(name, _)| !matches!(Known::of(name.as_bytes()), Some(Known::PlyCount | Known::Termination)));
        self.result = None;
        self.set(Known::Result.name(), Outcome::marker(None));
    }

    pub(super) fn error(&self, message: &str) -> io::Error {
        io::Error::other(format!("{}:{}: {message}", self.file, self.origin.place.line))
    }
}

/// Whether a tag says what the moves are played from, or under.
pub(super) fn is_setup(name: &str) -> bool {
    use Known::{Fen, Game, SetUp, Variant, VariantFamily, VariantMen, VariantRules};
    matches!(Known::of(name.as_bytes()), Some(Fen | SetUp | Game | Variant | VariantFamily | VariantMen | VariantRules))
}

/// Makes games of drafts. Each thread has its own.
pub(in crate::collection) struct Rebuilder {
    batch: Batch,
    /// Not the run's own, which may have been told that moves are in another language.
    replayer: Replayer,
    theory: Theory,
    detail: Detail,
}

impl Rebuilder {
    pub fn new(theory: Theory, detail: Detail) -> Rebuilder {
        Rebuilder { batch: Batch::default(), replayer: Replayer::new(Arc::default()), theory, detail }
    }

    /// Fails where the game is past a limit of size or depth.
    pub fn game<'a>(&'a mut self, draft: &'a Draft, movetext: &str) -> io::Result<Game<'a>> {
        let mut text = String::new();
        for (name, value) in &draft.tags {
            push_tag(&mut text, name, value);
        }
        text.extend(["\n", movetext, Outcome::marker(draft.result)]);
        self.batch.recycle();
        self.batch.push_pgn(&text, None);
        self.batch.locate(draft.file.clone(), draft.origin);
        let record = self.batch.records().next().ok_or_else(|| draft.error("the game could not be rebuilt"))?;
        let mut game = self.replayer.replay_under(record, &draft.ruleset, self.detail);
        if let Some(error) = game.first_error() {
            return Err(draft.error(&format!("the game that is made of this one would be invalid [{}]", error.code)));
        }
        self.theory.apply(&mut game);
        game.side = draft.side;
        Ok(game)
    }
}
