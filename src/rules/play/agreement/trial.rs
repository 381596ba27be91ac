//! Plays a random game, and at each ply holds all that the engine says to the reference.

use fastrand::Rng;

use crate::rules::{
    board::{Color, Square, SquareSet, Wing},
    engine::{Action, Ending, Finish, Kind, Kinds, Move, Piece, Position, Setup, reference::Reference},
    notation::{
        descriptive::descriptive,
        san,
        san::{Gate, Marks, San},
        whole,
    },
    play::{
        Board, Notation, Spelling,
        descriptive::{Describer, FILES, KingSides},
        resolve::{MoveReader, ResolveError},
    },
    ruleset::{
        Engine, Ruleset, at_any_width,
        fen_writer::{FenWriter, fen_of},
    },
};

pub(super) struct Trial<'a> {
    ruleset: &'a Ruleset,
    random: Rng,
    /// How many legal moves were written in SAN, and how many of those the hot path took.
    pub(super) written: usize,
    pub(super) taken: usize,
}

impl Trial<'_> {
    pub(super) fn new(ruleset: &Ruleset, seed: u64) -> Trial<'_> {
        Trial { ruleset, random: Rng::with_seed(seed), written: 0, taken: 0 }
    }

    fn reader(&self) -> MoveReader<'_> {
        MoveReader::new(self.ruleset)
    }

    fn play_out<B: SquareSet>(&mut self, mut position: Position<'_, B>, plies: usize) {
        let mut reference = Reference::new(&position);
        let mut fens = FenWriter::new(&position, &self.ruleset.names);
        let rules = self.ruleset.spec.to_toml();
        for _ in 0..plies {
            let text = fen_of(&position, &self.ruleset.names);
            let mut updated = Vec::new();
            let context = format!("{text} under\n{rules}");
            fens.write(&mut updated, &position, &self.ruleset.names);
            assert!(updated == text.as_bytes(), "FEN after the last one: {context}");
            assert!(
                position
                    .laws()
                    .geometry
                    .squares()
                    .all(|square| position.piece_at(square) == reference.piece_at(square)),
                "pieces: {context}"
            );
            self.judges_alike(&position, &reference, &context);
            if position.is_closed() {
                return;
            }
            let mut moves = position.legal_moves();
            let expected = reference.legal_moves();
            moves.sort_unstable();
            assert_eq!(moves, expected, "moves: {context}");
            assert_eq!(position.in_check(), reference.in_check(position.turn()), "check: {context}");
            assert_eq!(position.can_move(), !moves.is_empty(), "any move: {context}");
            assert!(!moves.is_empty() || position.finish().is_some(), "no move and no ending: {context}");
            if let Some(finish) = position.finish().filter(|finish| finish.ending == Ending::Stalemate) {
                assert_eq!(finish.outcome, reference.stalemate_outcome(), "stalemate: {context}");
            }
            assert_eq!(
                Board::from_fen(self.ruleset, &text).map(|board| board.fen()).ok().as_ref(),
                Some(&text),
                "FEN: {context}"
            );
            for &mv in &moves {
                assert!(position.plays_as_in_full(mv), "state after {mv:?}: {context}");
                self.reads_back(&position, mv, &context);
            }
            self.castling_agrees(&position, &context);
            for _ in 0..24 {
                self.any_text(&position, &expected, &context);
            }
            for _ in 0..8 {
                self.any_drop(&position, &expected, &context);
            }

            // Rare moves and captures first, or random games would seldom have them.
            let rare = moves
                .iter()
                .filter(|mv| matches!(mv.action, Action::Castle | Action::EnPassant) || mv.promotion != Kind::NONE);
            let captures = moves.iter().filter(|&&mv| position.captured(mv).is_some());
            let choices = [
                rare.collect::<Vec<_>>(),
                captures.filter(|_| self.random.u8(..4) == 0).collect(),
                moves.iter().collect(),
            ];
            let Some(&mv) = choices.into_iter().find_map(|moves| self.random.choice(moves)) else { return };
            position.play(mv);
            fens.follow(mv, &position, &self.ruleset.names);
            reference = reference.after(mv);
        }
    }

    fn judges_alike<B: SquareSet>(&self, position: &Position<'_, B>, reference: &Reference<'_>, context: &str) {
        let laws = position.laws();
        let mut pieces = Color::BOTH.into_iter().flat_map(|color| laws.kinds().map(move |kind| Piece { color, kind }));
        assert!(
            pieces.all(|piece| reference.in_hand(piece) == usize::from(position.in_hand(piece.color, piece.kind))),
            "hands: {context}"
        );
        assert_eq!(position.halfmoves(), reference.halfmoves, "clock: {context}");
        if !laws.goal.is_some_and(|goal| goal.answerable) {
            let is_closing = |finish: &Finish| {
                !matches!(finish.ending, Ending::Checkmate | Ending::Stalemate | Ending::BareKing | Ending::CounterBare)
            };
            assert_eq!(position.finish().filter(is_closing), reference.closing(), "ending: {context}");
        }
    }

    /// Random games seldom clear the way to castle. Here only the kings and corner pieces stay at home.
    pub(super) fn castle_among_few<B: SquareSet>(&mut self, start: &Position<'_, B>) {
        let geometry = start.laws().geometry;
        let random = &mut self.random;
        let mut setup = Setup {
            turn: Color::BOTH[random.usize(..2)],
            ..Setup::of(geometry.squares().filter_map(|square| Some((square, start.piece_at(square)?))).collect())
        };
        let mut rights = Vec::new();
        setup.pieces.retain_mut(|(square, piece)| {
            let is_partner = start.castling_partners(piece.color).has(*square);
            if (is_partner || start.castling_king(piece.color) == Some(*square))
                && (piece.color == setup.turn || random.bool())
            {
                rights.extend(is_partner.then_some((piece.color, *square)));
                return true;
            }
            *square = Square(random.u8(..geometry.files * geometry.ranks));
            start.laws().king == Some(piece.kind) || random.u8(..5) == 0
        });
        let is_crowded =
            (1..setup.pieces.len()).any(|at| setup.pieces[..at].iter().any(|other| other.0 == setup.pieces[at].0));
        let Some(mut position) = start.tables().position(&setup).ok().filter(|_| !is_crowded) else { return };
        for (color, partner) in rights {
            if [Wing::Short, Wing::Long].iter().any(|&wing| position.would_be_partners(color, wing).contains(&partner))
            {
                position.grant_castling(color, partner);
            }
        }
        let context = format!("{setup:?} under\n{}", self.ruleset.spec.name);
        self.castling_agrees(&position, &context);
        if let Some(mv) = position.castles().find(|&mv| position.is_legal(mv)) {
            let next = position.after(mv);
            let reference = Reference::new(&position).after(mv);
            assert!(geometry.squares().all(|square| next.piece_at(square) == reference.piece_at(square)), "{context}");
        }
    }

    fn castling_agrees<B: SquareSet>(&self, position: &Position<'_, B>, context: &str) {
        for wing in [Wing::Short, Wing::Long] {
            let san = San::Castle { wing, gate: Gate::NONE, marks: Marks::NONE };
            self.hot_path_agrees(position, san, self.reader().resolve(position, san), context);
        }
    }

    /// A legal move, written in any notation, names itself; and SAN is not sloppy.
    fn reads_back<B: SquareSet>(&mut self, position: &Position<'_, B>, mv: Move, context: &str) {
        let mut spelling = Spelling::new(self.ruleset, self.ruleset.names.own_alphabet(), 1);
        spelling.notation =
            [Notation::San, Notation::San, Notation::Long, Notation::Uci, Notation::Figurine][self.random.usize(..5)];
        // Engines' notation cannot tell a gated piece from one that the move could have been promoted to.
        if spelling.notation == Notation::Uci && mv.gated != Kind::NONE && position.promotions(mv).contains(&mv.gated) {
            return;
        }
        let mut text = String::new();
        spelling.push_move(&mut text, position, mv);
        let san = whole(san::san, &text).unwrap_or_else(|| panic!("{text} does not parse: {context}"));
        assert_eq!(self.reader().resolve(position, san), Ok(mv), "{text}: {context}");
        assert!(
            spelling.notation != Notation::San || !self.reader().is_sloppy(position, san, mv),
            "{text} is sloppy: {context}"
        );
        let is_taken = self.hot_path_agrees(position, san, Ok(mv), context);
        if spelling.notation == Notation::San {
            self.written += 1;
            self.taken += usize::from(is_taken);
        }
        if self.random.u8(..8) == 0 {
            self.reads_back_described(position, mv, context);
        }
    }

    fn reads_back_described<B: SquareSet>(&mut self, position: &Position<'_, B>, mv: Move, context: &str) {
        let mut spelling = Spelling::new(self.ruleset, self.ruleset.names.own_alphabet(), 1);
        spelling.notation = Notation::Descriptive;
        spelling.king_sides = KingSides([self.random.bool(), self.random.bool()]);
        if position.laws().geometry.files != FILES || mv.action == Action::Castle {
            return;
        }
        let mut text = String::new();
        spelling.push_move(&mut text, position, mv);
        text.extend(position.after(mv).in_check().then_some('+'));
        let Some(written) = whole(descriptive, &text) else {
            let laws = position.laws();
            let has_no_words = mv.gated != Kind::NONE || matches!(mv.action, Action::Pass | Action::Promote);
            return assert!(
                has_no_words || laws.kinds().any(|kind| laws.is_promoted_form(kind)),
                "{text} does not parse: {context}"
            );
        };
        let describer = Describer { position, sides: spelling.king_sides, lineage: None };
        let meanings = describer.meanings(&self.ruleset.names.letters, written);
        let plain: Vec<_> = meanings.iter().filter(|meaning| meaning.penalty == 0).map(|meaning| meaning.mv).collect();
        assert_eq!(plain, [mv], "{text}: {context}");
    }

    /// A random step, legal or not, means what a search of the reference's moves says that it means.
    fn any_text<B: SquareSet>(&mut self, position: &Position<'_, B>, legal: &[Move], context: &str) {
        let geometry = position.laws().geometry;
        let random = &mut self.random;
        let from = random.choice(position.side(position.turn()).squares().collect::<Vec<_>>()).unwrap_or_default();
        let Some(kind) = position.kind_at(from).some() else { return };
        let in_range = (position.range_of(from, false) | position.range_of(from, true)).squares().collect::<Vec<_>>();
        let to = random
            .choice(in_range)
            .filter(|_| random.u8(..4) > 0)
            .unwrap_or(Square(random.u8(..geometry.files * geometry.ranks)));
        let is_lettered = position.laws().pawn != Some(kind) || random.u8(..3) == 0;
        let names_file = random.u8(..3) == 0;
        let captures = position.occupied().has(to) != (random.u8(..8) == 0);
        let letter = char::from(self.ruleset.names.own_alphabet().letter(kind));
        let parts =
            [is_lettered.then_some(letter), names_file.then(|| geometry.file_letter(from)), captures.then_some('x')];
        let text = parts.into_iter().flatten().collect::<String>() + &geometry.name(to);
        let file =
            if names_file { Some(geometry.file(from)) } else { (!is_lettered && !captures).then(|| geometry.file(to)) };
        let laws = position.laws();
        let kinds = if is_lettered { self.ruleset.names.letters.kinds(letter as u8) } else { Kinds::of(kind) };
        // A pawn's promotion may go unsaid where it has no choice but to promote.
        let may_be_unsaid = |mv: Move| {
            let promotion = laws.piece(mv.kind).promotion.as_ref().filter(|promotion| !promotion.on_leaving);
            let unpromoted = Move { promotion: Kind::NONE, ..mv };
            promotion.is_some_and(|promotion| promotion.is_forced || position.is_dead_on(mv.kind, to))
                && !legal.contains(&unpromoted)
        };
        let is_meant = |&&mv: &&Move| {
            (matches!(mv.action, Action::Step | Action::EnPassant) || (mv.action == Action::Pass && !captures))
                && (kinds.has(mv.kind) && mv.to == to)
                && file.is_none_or(|file| geometry.file(mv.from) == file)
                && (mv.gated == Kind::NONE && (mv.promotion == Kind::NONE || may_be_unsaid(mv)))
        };
        let expected = match legal.iter().filter(is_meant).collect::<Vec<_>>()[..] {
            [] => Err(ResolveError::Illegal),
            [&only] => Ok(only),
            _ => Err(ResolveError::Ambiguous),
        };
        let san = whole(san::san, &text).unwrap_or_else(|| panic!("{text} does not parse"));
        assert_eq!(self.reader().resolve(position, san), expected, "{text}: {context}");
        self.hot_path_agrees(position, san, expected, context);
    }

    /// The same, of a random drop.
    fn any_drop<B: SquareSet>(&mut self, position: &Position<'_, B>, legal: &[Move], context: &str) {
        let laws = position.laws();
        let random = &mut self.random;
        let kind = Kind::nth(random.usize(..laws.pieces.len()));
        let kind = laws.piece(kind).unpromoted.unwrap_or(kind);
        let to = Square(random.u8(..laws.geometry.files * laws.geometry.ranks));
        let text = format!("{}@{}", char::from(self.ruleset.names.own_alphabet().letter(kind)), laws.geometry.name(to));
        let mv = Move::new(Action::Drop, kind, to, to);
        let expected = if legal.contains(&mv) { Ok(mv) } else { Err(ResolveError::Illegal) };
        let san = whole(san::san, &text).unwrap_or_else(|| panic!("{text} does not parse"));
        assert_eq!(self.reader().resolve(position, san), expected, "{text}: {context}");
        assert_eq!(self.hot_path_agrees(position, san, expected, context), expected.is_ok(), "{text}: {context}");
    }

    /// The hot path may pass a move on, but what it takes must be right and need no warning. True if it takes it.
    fn hot_path_agrees<B: SquareSet>(
        &self,
        position: &Position<'_, B>,
        san: San,
        expected: Result<Move, ResolveError>,
        context: &str,
    ) -> bool {
        let mut played = position.clone();
        let mut taken = None;
        let is_taken = match san {
            San::Step(step) => self.reader().play_fast(&mut played, &step, &mut taken),
            _ => self.reader().play_other(&mut played, san, &mut taken),
        };
        assert_eq!(is_taken, taken.is_some());
        if let San::Step(step) = san {
            let mut searched = position.clone();
            let mut found = None;
            self.reader().play_searched(&mut searched, &step, &mut found);
            assert!(found == taken && searched.is_identical(&played), "the loops differ, {san:?}: {context}");
        }
        assert!(taken.is_some() || played.is_identical(position), "hot path left a trace, {san:?}: {context}");
        if let Some(mv) = taken {
            assert!(played.is_identical(&position.after(mv)), "hot path left another state, {san:?}: {context}");
            assert_eq!(Ok(mv), expected, "hot path, {san:?}: {context}");
            assert!(!self.reader().is_sloppy(position, san, mv), "hot path took sloppy {san:?}: {context}");
            let is_marked_right = san.marks().has(Marks::CAPTURE) == position.captured(mv).is_some();
            assert!(is_marked_right, "hot path took the wrong mark of {san:?}: {context}");
        }
        is_taken
    }
}

pub(super) fn try_out(ruleset: &Ruleset, seed: u64, games: usize, plies: usize) -> Trial<'_> {
    let mut trial = Trial::new(ruleset, seed);
    for game in 0..games {
        at_any_width!(Engine, &ruleset.engine, tables => trial.play_out(tables.start(game % tables.start_count()), plies));
    }
    trial
}
