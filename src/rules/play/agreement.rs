//! Holds the engine, the hot path and the writer to the reference generator, over seeded random games
//! under every built-in ruleset and under seeded random ones.

use std::sync::Arc;

use fastrand::Rng;

use super::{
    Board, Notation, Spelling,
    descriptive::{Describer, FILES, KingSides},
    resolve::{MoveReader, ResolveError},
};
use crate::rules::{
    board::{Color, Square, SquareSet, Wing},
    engine::{Action, Ending, Kind, Move, Position, Setup, reference::Reference},
    notation::{
        descriptive::descriptive,
        san,
        san::{Marks, San},
        whole,
    },
    ruleset::{
        Engine, Ruleset, Rulesets, at_any_width, fen,
        fen_writer::{FenWriter, fen_of},
        headers::Headers,
    },
};

struct Trial<'a> {
    ruleset: &'a Ruleset,
    random: Rng,
    /// How many legal moves were written in SAN, and how many of those the hot path took.
    written: usize,
    taken: usize,
}

impl Trial<'_> {
    fn new(ruleset: &Ruleset, seed: u64) -> Trial<'_> {
        Trial { ruleset, random: Rng::with_seed(seed), written: 0, taken: 0 }
    }

    fn reader(&self) -> MoveReader<'_> {
        MoveReader { ruleset: self.ruleset, letters: &self.ruleset.names.letters, first_rank: 1 }
    }

    fn play_out<B: SquareSet>(&mut self, mut position: Position<'_, B>, plies: usize) {
        let mut reference = Reference::new(&position);
        let mut fens = FenWriter::new(&position, &self.ruleset.names);
        for _ in 0..plies {
            let text = fen_of(&position, &self.ruleset.names);
            let mut updated = Vec::new();
            let context = format!("{text} under\n{}", self.ruleset.spec.to_toml());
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
                assert_eq!(finish.outcome.winner(), reference.stalemate_winner(), "stalemate: {context}");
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

    /// Random games seldom clear the way to castle. Here only the kings and corner pieces stay at home.
    fn castle_among_few<B: SquareSet>(&mut self, start: &Position<'_, B>) {
        let geometry = start.laws().geometry;
        let random = &mut self.random;
        let mut setup = Setup {
            pieces: geometry.squares().filter_map(|square| Some((square, start.piece_at(square)?))).collect(),
            promoted: Vec::new(),
            in_hand: Vec::new(),
            turn: Color::BOTH[random.usize(..2)],
            halfmoves: 0,
            move_number: 1,
            checks_given: [0; 2],
            free_castling: false,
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
            let san = San::Castle { wing, marks: Marks::NONE };
            self.hot_path_agrees(position, san, self.reader().resolve(position, san), context);
        }
    }

    /// A legal move, written in any notation, names itself; and SAN is not sloppy.
    fn reads_back<B: SquareSet>(&mut self, position: &Position<'_, B>, mv: Move, context: &str) {
        let mut spelling = Spelling::new(self.ruleset, self.ruleset.names.own_alphabet(), 1);
        spelling.notation =
            [Notation::San, Notation::San, Notation::Long, Notation::Uci, Notation::Figurine][self.random.usize(..5)];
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
        let written = whole(descriptive, &text).unwrap_or_else(|| panic!("{text} does not parse: {context}"));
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
        let is_meant = |mv: &&Move| {
            matches!(mv.action, Action::Step | Action::EnPassant)
                && (mv.kind, mv.to) == (kind, to)
                && file.is_none_or(|file| geometry.file(mv.from) == file)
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

fn try_out(ruleset: &Ruleset, seed: u64, games: usize, plies: usize) -> Trial<'_> {
    let mut trial = Trial::new(ruleset, seed);
    for game in 0..games {
        at_any_width!(Engine, &ruleset.engine, tables => trial.play_out(tables.start(game % tables.start_count()), plies));
    }
    trial
}

/// Random pieces on a random board, with random mechanisms. None if the combination is refused.
fn random_ruleset(random: &mut Rng) -> Option<Arc<Ruleset>> {
    const TERMS: &[&str] = &[
        "W", "F", "N", "D", "A", "C", "Z", "R", "B", "Q", "R2", "B3", "NN", "DD", "nN", "nA", "nD", "nC", "pR", "cpB",
        "mRcpR", "gQ", "gNN", "fN", "fsW", "bB", "vR", "mN", "cF", "iN", "imnD", "flF", "icR",
    ];
    let (files, ranks) =
        *random.choice(&[(5, 5), (6, 6), (8, 8), (7, 9), (10, 8), (9, 10), (16, 8), (8, 16), (11, 11)])?;
    let mut first: Vec<char> = (0..files).map(|_| ['A', 'C', 'E', 'R'][random.usize(..4)]).collect();
    first[random.usize(1..files - 1)] = 'K';
    first[0] = 'R';
    first[files - 1] = 'R';
    let first: String = first.into_iter().collect();
    let empty = format!("{files}/").repeat(ranks - 4);
    let start =
        format!("{}/{}/{empty}{}/{first} w KQkq - 0 1", first.to_lowercase(), "p".repeat(files), "P".repeat(files));
    let mut pick = |choices: &[&'static str]| choices[random.usize(..choices.len())];
    let mut text = format!("name = 'random'\nstart = ['{start}']\n[pieces]\n");
    let role = pick(&["king", "king", "king", "king", "ordinary"]);
    let moves = pick(&["K", "K", "W", "N", "KimN", "R2F"]);
    text += &format!("king = {{ letter = 'K', moves = '{moves}', role = '{role}' }}\n");
    text += &format!(
        "pawn = {{ letter = 'P', moves = '{}' }}\n",
        pick(&["fmWfcF", "fmWfcFifmnD", "fmFfcWifmnA", "fsW", "fmWfcFifmW3"])
    );
    text += &format!("rook = {{ letter = 'R', moves = '{}' }}\n", pick(&["R", "R", "RN", "mRcpR", "WD"]));
    for letter in ['A', 'C', 'E'] {
        let zone = pick(&["", "", "", ", confined-to = 'a1-e4'", ", extra-moves = 'N', extra-moves-from = 'a3-e5'"]);
        text += &format!("man-{letter} = {{ letter = '{letter}', moves = '{}{}'{zone} }}\n", pick(TERMS), pick(TERMS));
    }
    text += "[rules]\n";
    let rules: [&[&str]; 12] = [
        &["promotion = ['A']", "promotion = ['rook', 'C']", ""],
        &["en-passant = true", ""],
        &["castling = 'fixed'", "castling = 'free'", "castling = 'mirrored'", ""],
        &["drops = true", "explosions = true", "", ""],
        &["king-safety = false", "facing-kings = false", "giving-check = false", "check-limit = 4", "", "", ""],
        &["forced-capture = true", "", "", ""],
        &["stalemate = 'stalemated-wins'", "stalemate = 'fewer-pieces-win'", ""],
        &["baring = 'wins'", "baring = 'wins-unless-answered'", ""],
        &["no-men = 'loses'", ""],
        &["goal = 'c3'", "", "", ""],
        &["promotion-rank = 4", "", "", ""],
        &["claims = ['repetition']", ""],
    ];
    for choices in rules {
        text += &format!("{}\n", pick(choices));
    }
    Rulesets::new().load_text(&text).ok()
}

fn random_rulesets(seed: u64) -> impl Iterator<Item = Arc<Ruleset>> {
    let mut random = Rng::with_seed(seed);
    // Bounded, so that a fault which refuses them all fails the test and does not hang it.
    (0..10_000).filter_map(move |_| random_ruleset(&mut random))
}

#[test]
fn every_builtin_agrees_with_the_reference() {
    for ruleset in Rulesets::new().all() {
        let Trial { written, taken, .. } = try_out(&ruleset, 1, 3, 120);
        assert!(5 * taken > 4 * written, "the hot path took {taken} of {written} moves in {}", ruleset.name());
    }
}

#[test]
fn mechanisms_agree_with_the_reference_in_pairs() {
    const RULES: [&str; 7] = [
        "drops = true",
        "explosions = true",
        "check-limit = 9",
        "forced-capture = true",
        "giving-check = false",
        "facing-kings = false",
        "king-safety = false",
    ];
    // The kings start close, so that they touch and face each other, among hoppers and lame leapers.
    const CROWDED: &str = "start = ['r1n2b/p2kpp/6/6/PPK2P/B2N1R w - - 0 1']\nnotation.pawn-letter = true";
    const HOPPERS: &str = "pieces.rook.moves = 'mRcpR'\npieces.knight.moves = 'nN'\npieces.bishop.moves = 'BN'";
    let pairs = (0..RULES.len()).flat_map(|one| (0..one).map(move |other| [RULES[one], RULES[other]].join("\n")));
    let heirs = pairs.chain(RULES.map(String::from)).flat_map(|rules| {
        ["", HOPPERS].map(|pieces| format!("name = 'mine'\nextends = 'chess'\n{CROWDED}\n{pieces}\n[rules]\n{rules}"))
    });
    let rulesets = Vec::from_iter(heirs.filter_map(|text| Rulesets::new().load_text(&text).ok()));
    assert_eq!(rulesets.len(), 44, "all but the contradictory pairs");
    for (ruleset, seed) in rulesets.iter().zip(0..) {
        try_out(ruleset, seed, 4, 40);
    }
}

#[test]
fn random_rulesets_agree_with_the_reference() {
    assert_eq!(random_rulesets(2).zip(0..120).map(|(ruleset, seed)| _ = try_out(&ruleset, seed, 1, 50)).count(), 120);
}

#[test]
fn a_start_is_what_its_fen_gives() {
    for ruleset in Rulesets::new().all().into_iter().chain(random_rulesets(4).take(60)) {
        assert_eq!(ruleset.start_fens.len(), ruleset.start_count());
        for (start, text) in ruleset.start_fens.iter().enumerate() {
            at_any_width!(Engine, &ruleset.engine, tables => {
                let read = fen::read(tables, &ruleset.names, text, false).unwrap();
                assert!(read.dropped.is_empty() && read.position.is_identical(&tables.start(start)), "{text}");
            });
        }
    }
}

#[test]
fn the_hot_path_castles_as_the_general_one_does() {
    let starts = ["rkqbnnbr", "rnbqkbnr", "nbbqnrkr", "rbbqnkrn", "nrkrbbqn", "rnbkqbnr"];
    let kings = ["K", "N", "R2F"];
    let heirs = starts.into_iter().flat_map(|start| {
        kings.map(|king| {
            let start = format!("{start}/pppppppp/8/8/PPPPPPPP/{} w KQkq - 0 1", start.to_uppercase());
            let pieces = format!("[pieces]\nking = {{ letter = 'K', moves = '{king}' }}");
            Rulesets::new()
                .load_text(&format!("name = 'mine'\nextends = 'chess960'\nstart = ['{start}']\n{pieces}"))
                .unwrap()
        })
    });
    let rulesets = Rulesets::new().all().into_iter().filter(|ruleset| ruleset.laws().castling.is_some());
    for (ruleset, seed) in rulesets.chain(heirs).zip(0..) {
        let mut trial = Trial::new(&ruleset, seed);
        at_any_width!(Engine, &ruleset.engine, tables => for round in 0..3000 {
            trial.castle_among_few(&tables.start(round % tables.start_count()));
        });
    }
}

#[test]
fn a_ruleset_survives_as_a_file_and_as_headers() {
    let builtins = Rulesets::new();
    let heirs = builtins.all().into_iter().map(|parent| {
        let text = format!("name = 'mine'\nextends = '{}'\n[rules]\ncheck-limit = 0", parent.name());
        Rulesets::new().load_text(&text).unwrap()
    });
    for ruleset in builtins.all().into_iter().chain(heirs).chain(random_rulesets(3).take(40)) {
        let reloaded = Rulesets::new().load_text(&ruleset.spec.to_toml()).unwrap();
        assert_eq!((reloaded.laws(), &reloaded.names.alphabets), (ruleset.laws(), &ruleset.names.alphabets));
        let Some(headers) = Headers::of(&ruleset) else { continue };
        let embedded = headers
            .compile(&builtins.get(&headers.family).unwrap())
            .unwrap_or_else(|fault| panic!("{fault:?}: {headers:?}"));
        let mut boards = [&*ruleset, &embedded].map(|ruleset| Board::start(ruleset, 0));
        for ply in 0..40 {
            let [ours, theirs] = boards.each_ref().map(|board| {
                let mut moves: Vec<_> =
                    board.legal_moves().into_iter().map(|mv| (board.spelled(mv, &board.own_spelling()), mv)).collect();
                moves.sort_unstable();
                moves
            });
            assert!(ours.iter().map(|(text, _)| text).eq(theirs.iter().map(|(text, _)| text)), "{headers:?}");
            assert_eq!(boards[0].finish(), boards[1].finish(), "{headers:?}");
            for (board, moves) in boards.iter_mut().zip([ours, theirs]).filter(|(_, moves)| !moves.is_empty()) {
                board.play(moves[ply * 7 % moves.len()].1);
            }
        }
    }
}
