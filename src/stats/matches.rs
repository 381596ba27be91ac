//! Matches: games paired by round or opening, and the strength that they show.

use std::iter;

use foldhash::HashMap;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{
    elo::Estimate,
    events::Presumption,
    facts::{self, GameEnd},
    game_log::{Entry, GameLog, NAMED_ROUND, pair_up},
    match_side::{Reason, side, start_time},
    merge::{Named, mergeable},
    position,
    question::Request,
    report::{Cell, Report, ReportTable, Section},
    score::Score,
    sprt::Sprt,
    view::View,
};
use crate::{
    game::{record::Known, replay::Game},
    rules::{board::Color, engine::Kind},
    sort::ColdSort,
    words::{count, excerpt, setting},
};

const PAIR_SCORES: [&str; 5] = ["0", "½", "1", "1½", "2"];

mergeable! {
    pub(super) struct Matches {
        pub log: GameLog,
        pub players: Named<PlayerEnds> => Players,
    }
}

mergeable! {
    /// One player's results, by how the games ended.
    pub(super) struct PlayerEnds {
        pub ends: Named<Score> => Terminations,
    }
}

impl Matches {
    pub fn add(&mut self, game: &Game<'_>, request: &Request) {
        if let Some(names) = facts::opponents(game) {
            let end = GameEnd::of(game);
            for (name, side) in iter::zip(names, Color::BOTH) {
                self.players.at(&name).ends.at(end.name()).record_scored(game.scored(), side);
            }
        }
        let plies = request.question.depth.map_or_else(|| facts::book_plies(game), u32::from);
        let entry = Entry { moves: hash_of_moves(game), start: start_time(game).unwrap_or(0), ..Entry::default() };
        self.log.add(game, Some(&position::key_after(game, plies).unwrap_or_default()), entry);
    }

    /// The figures are those of `player`, or else of whoever had White first.
    pub fn report(&self, presumption: Presumption<'_>, player: Option<&str>, view: &View<'_>, report: &mut Report) {
        let names = self.log.names().collect::<Vec<_>>();
        let is_played = Entry::is_played_by(presumption);
        let mut matches = Vec::new();
        self.log.each_pairing(|_, games| {
            let first = self.log.games.element_offset(games[0]);
            let asked = games[0].players.into_iter().find(|&index| Some(names[index as usize]) == player);
            let (own, reason) = asked.map_or_else(|| side(games), |asked| (asked, Reason::Asked));
            let mut players = games[0].players;
            players.cold_sort_by_key(|&index| index != own);
            matches.push((
                first,
                Match { reason, ..Match::of(own, players.map(|index| names[index as usize]), games, &is_played) },
            ));
        });
        matches.cold_sort_by_key(|&(first, _)| first);
        let nothing = Match::default();
        let first = matches.first().map_or(&nothing, |(_, first)| first);

        let columns = || Match::FIGURES.into_iter().chain(view.sprt.into_iter().flat_map(|_| Match::SPRT_FIGURES));
        for ((key, title), cell) in iter::zip(columns(), first.cells(view.sprt)) {
            report.figure(key, title, cell);
        }
        let pentanomial = iter::zip(PAIR_SCORES, first.pentanomial).collect();
        report.section("pentanomial", "Pairs, by the player's points", Section::Series(pentanomial));
        let rows = matches.iter().map(|(_, one)| one.cells(view.sprt));
        report.table("matches", if matches.len() > 1 { "All matches" } else { "" }, view.table(columns(), rows));
        report.table("terminations", "How each player's games ended", self.terminations(view));

        if matches.len() > 1 {
            report.notes.push(format!("there are {} matches; the leading figures are the first one's", matches.len()));
        }
        report.notes.extend(first.notes().chain(facts::nameless_note(self.log.nameless)));
    }

    fn terminations(&self, view: &View<'_>) -> ReportTable {
        let rows = self.players.iter().flat_map(|(name, player)| {
            player.ends.ranked(|score| score.games()).into_iter().map(move |(end, score)| {
                let counts = [score.wins, score.draws, score.losses, score.unfinished].map(Cell::Count);
                [name.into(), end.into()].into_iter().chain(counts).collect()
            })
        });
        let columns = [
            ("player", "Player"),
            ("termination", "End"),
            ("wins", "Won"),
            ("draws", "Drawn"),
            ("losses", "Lost"),
            ("unfinished", "Unfinished"),
        ];
        view.table(columns, rows.collect::<Vec<_>>().into_iter())
    }
}

/// A hash of the start and the main line, however its moves are spelled. 0 if there is no move.
fn hash_of_moves(game: &Game<'_>) -> u64 {
    let record = &game.record;
    let fen = record.known(Known::Fen).filter(|_| game.plies() > 0).map(|tag| record.slice(tag.value));
    let start = fen.map_or(0, |fen| xxh3_64_with_seed(fen.as_bytes(), 0));
    let kind = |kind: Kind| kind.some().map_or(u8::MAX, |kind| kind.ordinal() as u8);
    record.main_line().moves().fold(start, |hash, (index, _)| match game.moves.get(index) {
        Some(Some(mv)) => xxh3_64_with_seed(&[kind(mv.kind), mv.from.0, mv.to.0, kind(mv.promotion)], hash),
        _ => xxh3_64_with_seed(record.slice(record.tokens[index].span).as_bytes(), hash),
    })
}

/// Two players' finished games, as the first of them sees them.
#[derive(Default)]
struct Match<'a> {
    names: Option<[&'a str; 2]>,
    reason: Reason,
    /// Games that were not played.
    forfeits: u64,
    /// Games, by half points.
    trinomial: [u64; 3],
    /// Pairs, by half points.
    pentanomial: [u64; 5],
    /// Finished games that have no finished partner.
    orphans: u64,
    /// Games that repeat an earlier one. None if no game's moves are known.
    repeats: Option<u64>,
    /// The rounds of the first repeat and of its original.
    first_repeat: Option<[u32; 2]>,
}

impl<'a> Match<'a> {
    const FIGURES: [(&'static str, &'static str); 16] = [
        ("player", "Player"),
        ("opponent", "Opponent"),
        ("wins", "Won"),
        ("draws", "Drawn"),
        ("losses", "Lost"),
        ("score", "Score"),
        ("pairs", "Pairs"),
        ("orphans", "Orphans"),
        ("elo", "Elo"),
        ("elo_error", "Elo ± (95%)"),
        ("elo_low", ""),
        ("elo_high", ""),
        ("los", "LOS"),
        ("nelo", "nElo"),
        ("nelo_error", "nElo ± (95%)"),
        ("repeats", ""),
    ];

    const SPRT_FIGURES: [(&'static str, &'static str); 4] =
        [("llr", "LLR"), ("llr_lower", "H0 at"), ("llr_upper", "H1 at"), ("sprt", "SPRT")];

    fn of(player: u32, names: [&'a str; 2], games: &mut [&Entry], is_played: impl Fn(&Entry) -> bool) -> Match<'a> {
        let mut result = Match { names: Some(names), ..Match::default() };
        result.forfeits = games.iter().filter(|game| !is_played(game)).count() as u64;
        let mut seen = HashMap::default();
        for game in games.iter().filter(|game| game.moves != 0) {
            let original = seen.insert(game.moves, game.round);
            *result.repeats.get_or_insert(0) += u64::from(original.is_some());
            result.first_repeat = result.first_repeat.or(original.map(|original| [game.round, original]));
        }
        pair_up(games, |game, partner| {
            let played = [Some(game), partner].map(|game| game.filter(|game| is_played(game)));
            let halves = played.map(|game| game?.halves_of(player).map(usize::from));
            for halves in halves.into_iter().flatten() {
                result.trinomial[halves] += 1;
            }
            match halves {
                [Some(one), Some(other)] => result.pentanomial[one + other] += 1,
                _ => result.orphans += halves.iter().flatten().count() as u64,
            }
        });
        result
    }

    fn has_pairs(&self) -> bool {
        self.pentanomial != [0; 5]
    }

    fn cells(&self, sprt: Option<Sprt>) -> Vec<Cell> {
        let [losses, draws, wins] = self.trinomial;
        let trials: &[u64] = if self.has_pairs() { &self.pentanomial } else { &self.trinomial };
        let estimate = Estimate::of(trials);
        let mut cells = vec![
            self.names.map(|[player, _]| player).into(),
            self.names.map(|[_, opponent]| opponent).into(),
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
            estimate.nelo.map(Cell::Signed).into(),
            estimate.nelo_error.map(Cell::Decimal).into(),
            self.repeats.into(),
        ];
        if let Some(llr) = sprt.map(|sprt| sprt.llr(trials)) {
            cells.extend([llr, Some(-Sprt::UPPER), Some(Sprt::UPPER)].map(|llr| llr.map(Cell::Hundredths).into()));
            cells.push(Sprt::verdict(llr).into());
        }
        cells
    }

    fn notes(&self) -> impl Iterator<Item = String> {
        let orphans = (self.orphans > 0).then(|| {
            if self.has_pairs() {
                format!("Elo leaves out the orphans, which have no finished partner: {}", count(self.orphans, "game"))
            } else {
                "the games were not played in pairs, with one start and the colours reversed, so Elo is from single games".into()
            }
        });
        let repeats = self.repeats.zip(self.first_repeat).map(|(repeats, rounds)| {
            let example = match rounds {
                [round @ 1..NAMED_ROUND, original @ 1..NAMED_ROUND] => {
                    format!("; the first, in round {round}, repeats one of round {original}")
                }
                _ => String::new(),
            };
            let games = count(repeats, "game");
            format!("the errors are too small, since an earlier game is repeated move for move by {games}{example}")
        });
        let why = match self.reason {
            Reason::Asked => None,
            Reason::StartedFirst => Some("had White in the games that started first"),
            Reason::FirstRound => Some("has White in the first round"),
            Reason::FirstWritten => {
                Some("has White in the game that is written first, though another may have started before it")
            }
        };
        let side = self.names.zip(why).map(|([player, opponent], why)| {
            let other = setting("player", format_args!("'{}'", excerpt(opponent)));
            format!("the figures are those of {}, who {why}; `{other}` takes the other side", excerpt(player))
        });
        let forfeits = (self.forfeits > 0).then(|| format!("left out, as forfeited: {}", count(self.forfeits, "game")));
        [side, forfeits, orphans, repeats].into_iter().flatten()
    }
}
