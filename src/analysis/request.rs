//! A game in an engine's terms: its rules, the positions that need a search, and the answers read back.

use super::engine::{Answer, EngineRules, Offers};
use crate::{
    game::{
        annotation::{Annotations, Eval},
        replay::Game,
    },
    rules::{
        engine::{Action, Move},
        play::{Board, Spelling},
        ruleset::Rulesets,
    },
    words::excerpt,
};

/// How many plies of an engine's line are kept.
const LINE_PLIES: usize = 10;

pub(super) struct Request {
    pub rules: EngineRules,
    spelling: Spelling,
    /// The positions to search, by the plies that lead to them.
    pub plies: Vec<u32>,
}

/// One position to search.
pub(super) struct Question<'g> {
    ply: u32,
    board: Board<'g>,
    /// As the command `position` takes it.
    pub position: String,
}

/// What the engine has found in a position.
pub(super) struct Finding {
    pub ply: u32,
    /// From White's side.
    pub score: Option<Eval>,
    pub line: Vec<Move>,
}

impl Request {
    /// The error says why the game cannot be analysed.
    pub fn new(game: &Game<'_>, offers: &Offers) -> Result<Request, String> {
        let start = game.start().filter(|_| game.is_valid()).ok_or("the game is invalid")?;
        let ruleset = start.ruleset();
        let name = excerpt(ruleset.name());
        let uci =
            ruleset.spec.uci.as_ref().ok_or_else(|| format!("{name} has no `uci` key to tell an engine its rules"))?;
        let rules = EngineRules { variant: uci.variant.clone(), has_free_castling: start.has_free_castling() };
        if !offers.include(&rules) {
            return Err(format!("the engine does not play {name}"));
        }
        let alphabet = uci.alphabet.as_deref().and_then(|name| ruleset.names.alphabet(name));
        let spelling = Spelling::new(ruleset, alphabet.unwrap_or(ruleset.names.own_alphabet()), 1);
        Ok(Request { rules, spelling, plies: wanted_plies(game) })
    }

    /// The questions for some of its plies. Each has the moves from the start, so that the engine sees repetitions.
    pub fn questions<'g>(&self, game: &Game<'g>, plies: &[u32]) -> Vec<Question<'g>> {
        let Some(mut board) = game.start() else { return Vec::new() };
        let mut start = self.start_at(&board);
        let mut played = String::new();
        let mut moves = game.main_line();
        let mut reached = 0;
        let question = |&ply: &u32| {
            for mv in moves.by_ref().take((ply - reached) as usize) {
                played.extend([' '].into_iter().chain(board.uci(mv, &self.spelling).chars()));
                board.play(mv);
                // Engines take no null move.
                if mv.action == Action::Null {
                    start = self.start_at(&board);
                    played.clear();
                }
            }
            reached = ply;
            let position = if played.is_empty() { start.clone() } else { format!("{start} moves{played}") };
            Question { ply, board: board.clone(), position }
        };
        plies.iter().map(question).collect()
    }

    fn start_at(&self, board: &Board<'_>) -> String {
        let fen = self.spelling.respelled_fen(board.ruleset(), &board.fen());
        let is_usual = self.rules.variant == Rulesets::USUAL && fen == Rulesets::usual().start_fens[0];
        if is_usual { "startpos".into() } else { format!("fen {fen}") }
    }

    /// Fails at a best move that is illegal, since the engine's scores are then of some other game.
    pub fn finding(&self, question: Question<'_>, answer: &Answer) -> Result<Finding, String> {
        let Question { ply, mut board, .. } = question;
        let turn = board.turn();
        let play = |word: &String| {
            let is_named = |&mv: &Move| board.uci(mv, &self.spelling).chars().eq(word.chars());
            board.legal_moves().into_iter().find(is_named).inspect(|&mv| board.play(mv))
        };
        let line: Vec<_> = answer.line.iter().take(LINE_PLIES).map_while(play).collect();
        if let Some(best) = answer.line.first().filter(|_| line.is_empty()) {
            return Err(format!("after ply {ply} the engine plays `{}`, which is illegal", excerpt(best)));
        }
        // An engine that sees no move takes the game for over, and by these rules it is not.
        let score = answer.score.filter(|&score| !line.is_empty() && score != Eval::Mate(0));
        Ok(Finding { ply, score: score.map(|score| score.for_side(turn)), line })
    }
}

/// The position after each move that has no score; and the one before each that may turn out to need a better line.
fn wanted_plies(game: &Game<'_>) -> Vec<u32> {
    let annotations = Annotations::of(game);
    let moves = annotations.main_line();
    let mut is_wanted = vec![false; moves.len() + 1];
    for (before, (mv, (_, notes))) in moves.iter().zip(game.record.main_line().moves()).enumerate() {
        let lacks_line = mv.annotation.judgement.is_some() && notes.variations().next().is_none();
        is_wanted[before] |= mv.eval().is_none() || lacks_line;
        is_wanted[before + 1] = mv.eval().is_none();
    }
    is_wanted[moves.len()] &= game.outcome().is_none();
    (0..).zip(is_wanted).filter_map(|(ply, is_wanted)| is_wanted.then_some(ply)).collect()
}
