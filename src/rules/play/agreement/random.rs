//! Random pieces on a random board, with random mechanisms.

use std::sync::Arc;

use fastrand::Rng;

use crate::rules::ruleset::{Ruleset, Rulesets};

const TERMS: &[&str] = &[
    "W", "F", "N", "D", "A", "C", "Z", "R", "B", "Q", "R2", "B3", "NN", "DD", "nN", "nA", "nD", "nC", "pR", "cpB",
    "mRcpR", "gQ", "gNN", "fN", "fsW", "bB", "vR", "mN", "cF", "iN", "imnD", "flF", "icR", "fR",
];

/// Keys for an ordinary piece, of which it gets one.
const PIECE_KEYS: &[&str] = &[
    "confined-to = 'a1-e4'",
    "confined-to = 'a1-d5 / b2-e5'",
    "extra-moves = 'N'\nextra-moves-from = 'a3-e5'",
    "extra-moves = 'B'\nextra-moves-from = 'a1 c1 b2 a3 c3 d4'\nextra-moves-to = 'a1 c1 b2 a3 c3 d4'",
    "spares-own-kind = true",
    "first-moves-lost-to = 'rook'",
    "resets-clock = true",
    "promotion-limit = 1",
    "promotion = ['rook']\nforced-promotion = false",
    "drop-zone = 'a1-e3'",
    "drops-per-file = 1",
    "drop-mate = false",
    "both-colours = true",
    "value = 3",
];

/// Of each group a ruleset gets one. Those that start with `hand` give both sides pieces in hand.
const RULES: &[&[&str]] = &[
    &["promotion = ['A']", "promotion = ['rook', 'C']", "promotion = ['A']\npromotion-as-move = true", ""],
    &["promotion-rank = 4", "promotion-zone = 'a5 b4 c3-e5'", "", ""],
    &["forced-promotion = false", ""],
    &["dead-pieces = false", "", ""],
    &["en-passant = true", "en-passant = true\nen-passant-promotes = false\nen-passant-zone = 'b1-e5'", ""],
    &["castling = 'fixed'", "castling = 'free'", "castling = 'mirrored'", ""],
    &[
        "drops = true",
        "drops = true\ndemotion = false",
        "drops = true\ndrop-check = false\ndrop-zone = 'a1-e4'",
        "drops = true\ncaptures-to-hand = false # hand",
        "drops = true\nforced-drop = true\ncastling-dropped-king = 'c' # hand",
        "gating = true # hand",
        "gating = true\ndrops = true # hand",
        "first-move-rights = true",
        "explosions = true",
        "",
        "",
    ],
    &[
        "king-safety = false",
        "facing-kings = false",
        "facing-kings = false\nfacing-on-ranks = true",
        "giving-check = false",
        "check-limit = 4",
        "checked-king = 'only-captures'",
        "checked-king = 'no-first-move'",
        "",
        "",
    ],
    &["passing = 'allowed'", "passing = 'if-stuck'", "passing = 'allowed'\nbikjang = true", "", "", "", ""],
    &["forced-capture = true", "", "", "", ""],
    &["stalemate = 'stalemated-wins'", "stalemate = 'fewer-pieces-win'", ""],
    &["baring = 'wins'", "baring = 'wins-unless-answered'", ""],
    &["no-men = 'loses'", ""],
    &[
        "goal = 'c3'",
        "goal = 'a5-e5 / a1-e1'\ngoal-safe = true",
        "goal = 'a3-e4'\ngoal-pieces = ['A', 'C']\ngoal-count = 2",
        "",
        "",
        "",
    ],
    &["tiebreak = 'points'\npoints-bonus = 0.5", "tiebreak = 'black-wins'", ""],
    &[
        "claims = ['repetition']",
        "claims = ['repetition', 'perpetual-check']\nperpetual-check = 'loses'\nrepetition-count = 2",
        "claims = ['repetition', 'perpetual-chase', 'shuttling']\nrepetition = 'repeater-loses'",
        "claims = ['fifty-moves', 'counting']\nmove-limit = 5\ncounted-checks = 1\ncounting-limit = 4\ncounting-pieces = 9",
        "claims = ['impasse']\nimpasse-points = [3, 0]",
        "",
    ],
];

/// Every line that a random ruleset may have.
pub(super) fn mechanisms() -> impl Iterator<Item = &'static str> {
    PIECE_KEYS.iter().chain(RULES.iter().copied().flatten()).copied().chain(["letter = '+P'", "letter = '+C'"])
}

fn random_text(random: &mut Rng) -> String {
    let (files, ranks) =
        random.choice([(5, 5), (6, 6), (8, 8), (7, 9), (10, 8), (9, 10), (16, 8), (8, 16), (11, 11)]).unwrap();
    let rules: String = RULES.iter().map(|choices| format!("{}\n", random.choice(*choices).unwrap())).collect();
    // A FEN lists unmoved pieces by their files, so a rook among them would claim to castle.
    let lists_files = rules.contains("gating") || rules.contains("first-move-rights");
    let mut first: Vec<char> =
        (0..files).map(|_| ['A', 'C', 'E', 'R'][random.usize(..4 - usize::from(lists_files))]).collect();
    first[random.usize(1..files - 1)] = 'K';
    first[0] = 'R';
    first[files - 1] = 'R';
    let first = String::from_iter(first);
    let hand = if rules.contains("# hand") { "[AAERaaer]" } else { "" };
    let rights = if lists_files { "KQBCDkqbcd" } else { "KQkq" };
    let middle = format!("{}/{}{}", "p".repeat(files), format!("{files}/").repeat(ranks - 4), "P".repeat(files));
    let mut text =
        format!("name = 'random'\nstart = ['{}/{middle}/{first}{hand} w {rights} - 0 1']\n", first.to_lowercase());

    let mut pick = |choices: &[&'static str]| choices[random.usize(..choices.len())];
    let mut piece = |name: &str, letter: &str, moves: String, keys: &str| {
        text += &format!("[pieces.{name}]\nletter = '{letter}'\nmoves = '{moves}'\n{keys}\n");
    };
    piece("king", "K", pick(&["K", "K", "W", "N", "KimN", "R2F"]).into(), pick(&["", "", "", "", "role = 'ordinary'"]));
    let pawn = pick(&["fmWfcF", "fmWfcFifmnD", "fmFfcWifmnA", "fsW", "fW", "fmWfcFifmW3"]);
    piece("pawn", "P", pawn.into(), pick(&["", "", "drops-per-file = 1\ndrop-mate = false", "value = 1"]));
    piece("rook", "R", pick(&["R", "R", "RN", "mRcpR", "WD"]).into(), "");
    for letter in ["A", "C", "E"] {
        let keys = [pick(PIECE_KEYS), ""][usize::from(pick(&["", "some", "some"]).is_empty())];
        piece(&format!("man-{letter}"), letter, format!("{}{}", pick(TERMS), pick(TERMS)), keys);
    }
    for letter in ["+P", "+C"] {
        if pick(&["", "", "form"]) == "form" {
            piece(
                &format!("form-{}", &letter[1..]),
                letter,
                pick(TERMS).into(),
                pick(&["", "move-letter = 'E'", "move-letter = 'G'"]),
            );
        }
    }
    format!("{text}[rules]\n{rules}")
}

/// Those that are not refused, each with its text.
pub(super) fn random_texts(seed: u64) -> impl Iterator<Item = (Arc<Ruleset>, String)> {
    let mut random = Rng::with_seed(seed);
    // Bounded, so that a fault which refuses them all fails the test and does not hang it.
    (0..10_000)
        .map(move |_| random_text(&mut random))
        .filter_map(|text| Some((Rulesets::new().load_text(&text).ok()?, text)))
}

pub(super) fn random_rulesets(seed: u64) -> impl Iterator<Item = Arc<Ruleset>> {
    random_texts(seed).map(|(ruleset, _)| ruleset)
}
