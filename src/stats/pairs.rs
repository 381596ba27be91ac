//! Engine matches: games paired by opening and colour, and the strength that they show.

use std::iter;

use serde::{Deserialize, Serialize};

use super::{
    Lens, View,
    crosstable::nameless_note,
    elo::Estimate,
    facts,
    facts::End,
    merge::{First, Merge, Named, Room, mergeable},
    position,
    report::{Cell, Listing, Report, Section, Table},
    score::Score,
};
use crate::{
    game::replay::Game,
    rules::board::{Color, Outcome},
    words::count,
};

const PAIR_SCORES: [&str; 5] = ["0", "½", "1", "1½", "2"];

mergeable! {
    pub(super) struct Matches {
        /// By the two names, in alphabetical order and on two lines.
        pairings: Named<Pairing> => Pairings,
        engines: Named<Engine> => Players,
        /// Games that were not between two named players.
        nameless: u64,
    }
}

mergeable! {
    struct Pairing {
        /// Who had White in the first game. The figures are his.
        player: First,
        openings: Named<Opening> => Positions,
    }
}

mergeable! {
    /// The games from one position, by which of the two names had White. They are paired only
    /// for the report, because a pair may have one game in each of two parts.
    struct Opening {
        first_is_white: Results,
        second_is_white: Results,
    }
}

mergeable! {
    struct Engine {
        ends: Named<Score> => Terminations,
    }
}

/// Results in the order of play, one byte each: White's half points as a digit, or `*`.
#[derive(Default, Serialize, Deserialize)]
struct Results(String);

impl Results {
    fn push(&mut self, result: Option<Outcome>) {
        self.0.push(result.map_or('*', |result| result.winner().map_or('1', |winner| winner.pick('2', '0'))));
    }

    /// The half points of one side, game by game. None where a game is unfinished.
    fn halves(&self, side: Color) -> impl Iterator<Item = Option<usize>> {
        self.0.chars().map(move |result| result.to_digit(3).map(|white| side.pick(white, 2 - white) as usize))
    }
}

impl Merge for Results {
    fn merge(&mut self, later: Results, _: &mut Room) {
        self.0 += &later.0;
    }
}

/// The plies up to the last of those that the match's manager marked `{book}`.
fn book_plies(game: &Game<'_>) -> usize {
    let Some(mut cursor) = game.cursor() else { return 0 };
    let is_book =
        |comment: &str| comment.split([',', ' ']).next().is_some_and(|word| word.eq_ignore_ascii_case("book"));
    iter::from_fn(|| (cursor.forward() && cursor.comments().next().is_some_and(is_book)).then_some(())).count()
}

impl Matches {
    pub fn add(&mut self, game: &Game<'_>, lens: &Lens) {
        let Some([white, black]) = facts::opponents(game) else { return self.nameless += 1 };
        let end = End::of(game);
        for (name, side) in iter::zip([&white, &black], Color::BOTH) {
            self.engines.at(name).ends.at(end.name()).record(game.result(), side);
        }
        let position = game.cursor().map_or_else(String::new, |mut cursor| {
            let plies = lens.question.depth.map_or_else(|| book_plies(game), usize::from);
            cursor.seek(plies as u32);
            position::key(cursor.board())
        });
        let pairing = self.pairings.at(&format!("{}\n{}", (&white).min(&black), (&white).max(&black)));
        pairing.player.0.get_or_insert_with(|| (*white).into());
        let opening = pairing.openings.at(&position);
        if white < black { &mut opening.first_is_white } else { &mut opening.second_is_white }.push(game.result());
    }

    pub fn report(&self, view: &View<'_>, report: &mut Report) {
        let matches: Vec<_> = self.pairings.iter().map(|(names, pairing)| pairing.played(names)).collect();
        let nothing = Match::default();
        let first = matches.first().unwrap_or(&nothing);
        iter::zip(Match::FIGURES, first.cells()).for_each(|((key, title), cell)| report.figure(key, title, cell));
        let pentanomial = iter::zip(PAIR_SCORES, first.pentanomial).collect();
        report.section("pentanomial", "Pairs, by the player's points", Section::Series(pentanomial));

        let rows = Listing::first(view.table_rows(), matches.iter().map(|one| one.cells().into()));
        let title = if matches.len() > 1 { "All matches" } else { "" };
        report.section("matches", title, Section::Table(Table::new(&Match::FIGURES, rows)));
        report.section("terminations", "How each engine's games ended", Section::Table(self.terminations(view)));

        if matches.len() > 1 {
            report.notes.push(format!("there are {} matches; the leading figures are the first one's", matches.len()));
        }
        if first.orphans > 0 {
            report.notes.push(if first.has_pairs() {
                format!("Elo leaves out the orphans, which have no finished partner: {}", count(first.orphans, "game"))
            } else {
                "no two games share an opening with the colours reversed, so Elo is from single games".into()
            });
        }
        report.notes.extend(nameless_note(self.nameless));
    }

    fn terminations(&self, view: &View<'_>) -> Table {
        let rows = self.engines.iter().flat_map(|(name, engine)| {
            engine.ends.ranked(|score| score.games()).into_iter().map(move |(end, score)| {
                let counts = [score.wins, score.draws, score.losses, score.unfinished].map(Cell::Count);
                [name.into(), end.into()].into_iter().chain(counts).collect()
            })
        });
        let columns = [
            ("player", "Engine"),
            ("termination", "End"),
            ("wins", "Won"),
            ("draws", "Drawn"),
            ("losses", "Lost"),
            ("unfinished", "Unfinished"),
        ];
        Table::new(&columns, Listing::first(view.table_rows(), rows.collect::<Vec<_>>()))
    }
}

impl Pairing {
    fn played<'a>(&'a self, names: &'a str) -> Match<'a> {
        let (first, second) = names.split_once('\n').unwrap_or_default();
        let is_first = self.player.0.as_deref() == Some(first);
        let names = if is_first { (first, second) } else { (second, first) };
        let mut played = Match { names: Some(names), ..Match::default() };
        for (_, Opening { first_is_white, second_is_white }) in self.openings.iter() {
            let (white, black) =
                if is_first { (first_is_white, second_is_white) } else { (second_is_white, first_is_white) };
            let games = || (white.halves(Color::White), black.halves(Color::Black));
            let (as_white, as_black) = games();
            for halves in as_white.chain(as_black).flatten() {
                played.trinomial[halves] += 1;
                played.orphans += 1;
            }
            let (as_white, as_black) = games();
            for halves in as_white.zip(as_black).filter_map(|(one, other)| Some(one? + other?)) {
                played.pentanomial[halves] += 1;
                played.orphans -= 2;
            }
        }
        played
    }
}

/// Two players' finished games, as the first of them sees them.
#[derive(Default)]
struct Match<'a> {
    names: Option<(&'a str, &'a str)>,
    /// Games, by half points.
    trinomial: [u64; 3],
    /// Pairs, by half points.
    pentanomial: [u64; 5],
    orphans: u64,
}

impl Match<'_> {
    const FIGURES: [(&'static str, &'static str); 13] = [
        ("player", "Player"),
        ("opponent", "Opponent"),
        ("wins", "Won"),
        ("draws", "Drawn"),
        ("losses", "Lost"),
        ("score", "Score"),
        ("pairs", "Pairs"),
        ("orphans", "Orphans"),
        ("elo", "Elo"),
        ("elo_error", "± (95%)"),
        ("elo_low", ""),
        ("elo_high", ""),
        ("los", "LOS"),
    ];

    fn has_pairs(&self) -> bool {
        self.pentanomial != [0; 5]
    }

    fn cells(&self) -> [Cell; 13] {
        let [losses, draws, wins] = self.trinomial;
        let estimate = Estimate::of(if self.has_pairs() { &self.pentanomial } else { &self.trinomial });
        [
            self.names.map(|(player, _)| player).into(),
            self.names.map(|(_, opponent)| opponent).into(),
            wins.into(),
            draws.into(),
            losses.into(),
            Score { wins, draws, losses, unfinished: 0 }.share_cell(),
            self.pentanomial.iter().sum::<u64>().into(),
            self.orphans.into(),
            estimate.elo.map(Cell::Signed).into(),
            estimate.error.map(Cell::Decimal).into(),
            estimate.low.map(Cell::Signed).into(),
            estimate.high.map(Cell::Signed).into(),
            estimate.los.map(Cell::Share).into(),
        ]
    }
}
