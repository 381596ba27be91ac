//! The position from which a tree of openings grows.

use std::sync::Arc;

use foldhash::HashMap;

use super::position::numbered;
use crate::{
    game::{
        cursor::Cursor,
        record::{Batch, push_tag},
        replay::{Detail, Game, Replayer, RulesetResolver},
    },
    rules::ruleset::Ruleset,
};

/// A position, under each ruleset in which the moves or the FEN that give it can be read.
pub(crate) struct Root {
    pub name: RootName,
    keys: HashMap<String, u64>,
}

/// A root as a report shows it, and as saved parts must agree on it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct RootName {
    /// The moves that lead to it. Empty if it was given as a FEN.
    pub line: String,
    pub fen: String,
    /// From White's first move.
    pub plies: u32,
}

impl Root {
    /// The error is the one under the rules of a game that declares none.
    pub fn parse(text: &str, resolver: &Arc<RulesetResolver>) -> Result<Root, String> {
        let mut pgn = String::new();
        if text.split_whitespace().next().is_some_and(|word| word.matches('/').count() > 2) {
            push_tag(&mut pgn, "FEN", text.trim());
            pgn.push_str("\n*");
        } else {
            pgn.push_str(text);
        }
        let mut batch = Batch::default();
        let mut replayer = Replayer::new(resolver.clone());
        batch.push_pgn(&pgn, None);
        let record = batch.records().next().ok_or("give moves, as in \"1. e4 c5\", or a FEN")?;
        let mut read = |ruleset: &Arc<Ruleset>| {
            let game = replayer.replay_under(record, ruleset, Detail::Words);
            match (game.first_error(), Root::at_end(&game)) {
                (None, Some((name, key))) => Ok((name, (ruleset.name().to_owned(), key))),
                (error, _) => Err(error.map_or_else(String::new, |error| error.message.clone())),
            }
        };
        let usual = read(&resolver.fallback());
        let others: Vec<_> = resolver.every_ruleset().iter().filter_map(|ruleset| read(ruleset).ok()).collect();
        let (name, first) = usual.or_else(|error| others.first().cloned().ok_or(error))?;
        Ok(Root { name, keys: others.into_iter().map(|(_, key)| key).chain([first]).collect() })
    }

    fn at_end(game: &Game<'_>) -> Option<(RootName, u64)> {
        let start = game.start()?;
        let end = game.end.as_ref()?;
        let before = start.move_number().saturating_sub(1).saturating_mul(2) as usize + start.turn().index();
        let moves = game.moves().into_iter().enumerate().map(|(ply, san)| numbered(before + ply, &san, ply == 0));
        let line = moves.collect::<Vec<_>>().join(" ");
        let plies = before as u32 + game.plies();
        Some((RootName { line, fen: end.fen(), plies }, end.key()))
    }

    /// Moves a cursor on to the position. False if its game never reaches it.
    pub(super) fn seek(&self, cursor: &mut Cursor<'_>) -> bool {
        let Some(&key) = self.keys.get(cursor.board().ruleset().name()) else { return false };
        while cursor.board().key() != key {
            if !cursor.forward() {
                return false;
            }
        }
        true
    }
}

impl RootName {
    pub fn text(&self) -> &str {
        if self.line.is_empty() { &self.fen } else { &self.line }
    }
}
