//! `adli fix --guess` on random games of other rulesets than chess, with each kind of slip.

#[path = "../../benches/race/slips.rs"]
mod making;

use adli::{Position, Reader, Rulesets};
use fastrand::Rng;

use self::making::{Slip, numbered};
use crate::support::piped;

const RULESETS: [&str; 10] = [
    "shatranj",
    "xiangqi",
    "crazyhouse",
    "atomic",
    "makruk",
    "capablanca",
    "antichess",
    "minishogi",
    "janggi",
    "horde",
];
const GAMES: usize = 100;
const PLIES: usize = 50;

fn random_game(ruleset: &str, rulesets: &Rulesets, random: &mut Rng) -> Vec<String> {
    let mut position = Position::new(rulesets.get(ruleset).unwrap());
    let mut moves = Vec::new();
    while moves.len() < PLIES
        && let Some(mv) = random.choice(position.legal_moves())
    {
        moves.push(position.san(mv).unwrap());
        position.play(mv).unwrap();
    }
    moves
}

/// The moves of each game of a text, or none for one that is invalid.
fn replayed(text: &str) -> Vec<Option<Vec<String>>> {
    let mut reader = Reader::new(text.as_bytes());
    let mut games = Vec::new();
    while let Some(game) = reader.next_game().unwrap() {
        games.push(game.is_valid().then(|| game.moves()));
    }
    games
}

/// Of [`GAMES`] games that the slips break, how many are restored and how many are made valid with other moves.
fn trial(slips: &[Slip], seed: u64) -> (usize, usize) {
    let mut random = Rng::with_seed(seed);
    let rulesets = Rulesets::new();
    let mut text = String::new();
    let mut truths = Vec::new();
    for ruleset in RULESETS.into_iter().cycle() {
        let truth = random_game(ruleset, &rulesets, &mut random);
        let record = |moves: &[String]| format!("[Variant \"{ruleset}\"]\n\n{}*\n\n", numbered(moves));
        // Nothing can find a slip that leaves the game legal, so each must break it alone.
        let mut moves = truth.clone();
        let breaks = |slip: &Slip| {
            let mut alone = truth.clone();
            slip.make(&mut alone, &mut random.clone());
            slip.make(&mut moves, &mut random).is_some() && replayed(&record(&alone)) == [None]
        };
        if slips.iter().all(breaks) && replayed(&record(&moves)) == [None] {
            text += &record(&moves);
            truths.push(truth);
        }
        if truths.len() == GAMES {
            break;
        }
    }
    let fixed = replayed(&piped(&["fix", "--guess", "-q"], text).stdout);
    assert_eq!(fixed.len(), GAMES);
    let restored = fixed.iter().zip(&truths).filter(|(moves, truth)| moves.as_ref() == Some(truth)).count();
    (restored, fixed.iter().flatten().count() - restored)
}

#[test]
fn no_kind_of_slip_is_falsified_more_than_once_in_a_hundred() {
    let several = [vec![Slip::Typo; 2], vec![Slip::Typo; 3], vec![Slip::PieceUnsaid; 2]];
    for (seed, slips) in (1..).zip(Slip::ALL.map(|slip| vec![slip]).into_iter().chain(several)) {
        let (restored, falsified) = trial(&slips, seed);
        println!("{slips:?}: {restored} restored and {falsified} falsified, of {GAMES}");
        assert!(falsified <= GAMES / 100, "{slips:?}: {falsified} games were falsified");
        assert!(restored >= GAMES / 20, "{slips:?}: only {restored} games were restored");
    }
}
