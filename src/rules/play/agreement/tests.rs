//! The rulesets that are put to the trial.

use fastrand::Rng;

use super::{
    random::{mechanisms, random_rulesets, random_texts},
    trial::{Trial, try_out},
};
use crate::rules::{
    board::SquareSet,
    engine::{Claim, Move, Position, reference::Reference},
    play::Board,
    ruleset::{Engine, Rulesets, at_any_width, fen, headers::Headers},
};

#[test]
fn every_builtin_agrees_with_the_reference() {
    for ruleset in Rulesets::new().all() {
        let Trial { written, taken, .. } = try_out(&ruleset, 1, 1, 100);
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
    let rulesets = Vec::from_iter(random_texts(2).take(200));
    for line in mechanisms() {
        assert!(rulesets.iter().any(|(_, text)| text.contains(line)), "no ruleset has {line}");
    }
    for ((ruleset, _), seed) in rulesets.iter().zip(0..) {
        try_out(ruleset, seed, 1, 40);
    }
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

/// Plays a game in which moves are often taken back, and checks often given. Gives the claims that arose.
fn claims_of_a_game<B: SquareSet>(start: &Position<'_, B>, random: &mut Rng) -> Vec<Claim> {
    let mut position = start.clone();
    let mut game = vec![Reference::new(start)];
    let mut played: Vec<Move> = Vec::new();
    let mut seen = Vec::new();
    while played.len() < 150 && position.finish().is_none() {
        let moves = position.legal_moves();
        let own_last = played.len().checked_sub(2).map(|ply| played[ply]).filter(|_| random.u8(..8) > 0);
        let back = own_last.and_then(|last| moves.iter().find(|mv| (mv.from, mv.to) == (last.to, last.from)));
        let check = || moves.iter().find(|&&mv| position.after(mv).in_check());
        let mv = *back.or_else(check).or_else(|| random.choice(&moves)).unwrap();
        position.play(mv);
        played.push(mv);
        game.push(game.last().unwrap().after(mv));

        let claims = position.claims(start, played.iter().copied());
        let expected = Reference::claims(&game);
        let known =
            claims.iter().filter(|claim| matches!(claim, Claim::Repetition | Claim::PerpetualCheck | Claim::Impasse));
        assert!(known.eq(expected.iter().map(|&(claim, _)| claim)), "{claims:?} after {played:?}");
        assert!(expected.iter().all(|&(_, outcome)| claims.behind(outcome).is_some()), "{claims:?} after {played:?}");
        seen.extend(expected.into_iter().map(|(claim, _)| claim));
    }
    seen
}

#[test]
fn claims_agree_with_the_reference() {
    let mut rulesets = Rulesets::new();
    let near = "name = 'near'\nextends = 'minishogi'\n[rules]\npromotion-rank = 2\nclaims = ['impasse']\nimpasse-pieces = 2\nimpasse-points = [8, 7]";
    rulesets.load_text(near).unwrap();
    let mut random = Rng::with_seed(5);
    let mut seen = Vec::new();
    for name in ["shatranj", "minishogi", "torishogi", "dobutsu", "minixiangqi", "janggi", "janggicasual", "near"] {
        for _ in 0..12 {
            at_any_width!(Engine, &rulesets.get(name).unwrap().engine, tables => seen.extend(claims_of_a_game(&tables.start(0), &mut random)));
        }
    }
    assert!([Claim::Repetition, Claim::PerpetualCheck, Claim::Impasse].iter().all(|claim| seen.contains(claim)));
}
