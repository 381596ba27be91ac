//! Format 1 of saved statistics. Users keep these files, so no name here may change.
//!
//! A field with a `default` is one that earlier releases did not write. A new field needs one too.

use serde::{Deserialize, Serialize};

use super::stored::{Bins, Map, Stored, Text, stored_enum, stored_structs};
use crate::rules::board::PlayStatus;
use crate::stats::{
    accuracy, clocks, commonest, counts, crosstable, diagrams, events, game_log, matches, merge, pieces, players,
    profile, question, ratings, repertoire, root, samples, score, source, summary, tree,
};

/// The newest version that this release reads, and the one that it writes.
pub(super) const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
pub(super) struct File {
    pub adli_statistics: u32,
    pub question: Question,
    #[serde(default)]
    pub source: Source,
    pub bounds_reached: Vec<Bound>,
    pub counts: Part,
}

stored_enum! {
    enum ReportKind for question::ReportKind {
        Summary = "summary",
        Players = "players",
        Crosstable = "crosstable",
        Openings = "openings",
        Pieces = "pieces",
        Match = "match",
        Accuracy = "accuracy",
        Clocks = "clocks",
        Ratings = "ratings",
        Repertoire = "repertoire",
    }
}

stored_enum! {
    enum Bound for merge::Bound {
        Groups = "groups",
        Rulesets = "rulesets",
        Pieces = "pieces",
        Players = "players",
        Pairings = "pairings",
        Openings = "openings",
        Positions = "positions",
        Moves = "moves",
        Diagrams = "tabiyas",
        Terminations = "terminations",
        Codes = "codes",
        Rounds = "rounds",
        Names = "names",
        Games = "games",
        MoveOrders = "move-orders",
        Events = "events",
    }
}

// What was asked, and of which games.
stored_structs! {
    struct Question for question::Question {
        report: ReportKind,
        by: Option<String>,
        depth: Option<u8>,
        openings_table: bool,
        #[serde(default)]
        one_player: bool,
        root: Option<RootName>,
    }

    struct RootName for root::RootName {
        line: String,
        fen: String,
        plies: u32,
    }

    #[derive(Default)]
    struct Source for source::Provenance {
        files: Vec<String>,
        file_count: u64,
        filters: Vec<String>,
    }
}

// What the reports share.
stored_structs! {
    struct Part for counts::Part {
        whole: Counts,
        groups: Map<Counts>,
        #[serde(default)]
        player: Text,
        #[serde(default)]
        events: Events,
    }

    #[derive(Default)]
    struct Events for events::Events {
        by_name: Map<EventGames>,
        games: u64,
    }

    struct EventGames for events::EventGames {
        with_moves: u64,
        bare: u64,
    }

    struct Counts for counts::Counts {
        totals: Totals,
        #[serde(skip_serializing_if = "Option::is_none")]
        summary: Option<Box<Summary>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        profile: Option<Box<Profile>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        players: Option<Box<Players>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        crosstable: Option<Box<Crosstable>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        tree: Option<Box<Tree>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        pieces: Option<Box<Pieces>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        matches: Option<Box<Matches>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        accuracy: Option<Box<Accuracy>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        clocks: Option<Box<Clocks>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        ratings: Option<Box<Ratings>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        departures: Option<Box<Departures>>,
    }

    struct Totals for summary::Totals {
        results: Score,
        invalid: u64,
        plies: u64,
        invalid_plies: u64,
        ratings: Mean,
        #[serde(default)]
        own: Score,
    }

    #[derive(Default)]
    struct Score for score::Score {
        wins: u64,
        draws: u64,
        losses: u64,
        unfinished: u64,
    }

    #[derive(Default)]
    struct Mean for score::Mean {
        sum: u64,
        count: u64,
    }

    struct Performance for score::Performance {
        rated: Score,
        opponents: Mean,
    }
}

// The summary, and one player's profile.
stored_structs! {
    struct Summary for summary::Summary {
        faults: Map<u64>,
        endings: Map<u64>,
        claims: Map<u64>,
        terminations: Map<u64>,
        lengths: Bins,
        years: Bins,
        ratings: Bins,
        rulesets: Map<u64>,
        openings: Map<u64>,
        #[serde(flatten)]
        players: CommonestPlayers,
        tabiyas as diagrams: Diagrams,
    }

    struct Diagrams for diagrams::Diagrams {
        positions: Map<Reached>,
    }

    struct Reached for diagrams::Reached {
        results: Score,
        line as first_order: Text,
        #[serde(default)]
        lines as move_orders: Map<u64>,
    }

    struct Profile for profile::Profile {
        sides: Map<Results>,
        white_openings: Map<Results>,
        black_openings: Map<Results>,
        opponents: Map<Results>,
        years: Map<Results>,
        tree: Tree,
    }

    struct Results for profile::Results {
        score: Score,
        rating: Mean,
        performance: Performances,
    }
}

// Players and crosstables.
stored_structs! {
    struct Players for players::Players {
        players: Map<PlayerResults>,
    }

    struct PlayerResults for players::PlayerResults {
        white: Score,
        black: Score,
        rating: Mean,
        #[serde(flatten)]
        performance: Performances,
    }

    struct Crosstable for crosstable::Crosstable {
        entrants: Map<Entrant>,
        nameless: u64,
        #[serde(default)]
        event: Same,
        #[serde(default)]
        first_day: Option<u32>,
        #[serde(default)]
        left_out: Examples,
    }

    #[derive(Default)]
    struct Examples for merge::Examples {
        first: Vec<String>,
        count: u64,
    }

    #[derive(Default)]
    struct Same for merge::Same {
        first: Text,
        differs: bool,
    }

    struct Entrant for crosstable::Entrant {
        score: Score,
        against: Map<Score>,
        #[serde(default)]
        forfeits: Map<Score>,
        #[serde(default)]
        marked_forfeits: Map<Score>,
        #[serde(default)]
        byes: Score,
        #[serde(default)]
        rating: Mean,
        #[serde(default)]
        colors: Vec<Score>,
        #[serde(default)]
        presumed_colors: Vec<Score>,
        #[serde(default)]
        rounds: Map<Round>,
    }

    struct Round for crosstable::Round {
        score: Score,
        opponent: Text,
        with_black: u64,
        forfeits: u64,
        #[serde(default)]
        marked_forfeits: u64,
    }
}

#[derive(Serialize, Deserialize)]
struct CommonestPlayers {
    players: Map<u64>,
    #[serde(default)]
    players_shortfall: u64,
}

impl Stored<commonest::Commonest> for CommonestPlayers {
    fn store(counter: &commonest::Commonest) -> CommonestPlayers {
        CommonestPlayers { players: Stored::store(&counter.counts), players_shortfall: counter.shortfall }
    }

    fn load(self) -> commonest::Commonest {
        commonest::Commonest { counts: self.players.load(), shortfall: self.players_shortfall, ..Default::default() }
    }
}

#[derive(Serialize, Deserialize)]
struct Performances {
    #[serde(flatten)]
    played: Performance,
    /// The presumed forfeits of no known event.
    #[serde(skip_serializing_if = "Option::is_none")]
    forfeited: Option<Performance>,
    /// The others, by their events.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    presumed: Map<Performance>,
}

impl Stored<score::Performances> for Performances {
    fn store(counter: &score::Performances) -> Performances {
        let mut presumed: Map<_> =
            counter.presumed.as_ref().map(|all| Stored::store(&all.by_event)).unwrap_or_default();
        Performances { played: Stored::store(&counter.played), forfeited: presumed.shift_remove(""), presumed }
    }

    fn load(mut self) -> score::Performances {
        self.presumed.extend(self.forfeited.map(|forfeited| ("".into(), forfeited)));
        let by_event = (!self.presumed.is_empty()).then(|| self.presumed.load());
        let presumed = by_event.map(|by_event| Box::new(score::PresumedForfeits { by_event }));
        score::Performances { played: self.played.load(), presumed }
    }
}

// Pieces, accuracy and clocks.
stored_structs! {
    struct Pieces for pieces::Pieces {
        rulesets: Map<PieceSet>,
    }

    struct PieceSet for pieces::PieceSet {
        men as pieces: Map<PieceCounts>,
    }

    struct PieceCounts for pieces::PieceCounts {
        moves: u64,
        captures: u64,
        captured: u64,
        checks: u64,
        promotions: u64,
        promoted_to: u64,
        drops: u64,
        squares: Vec<Vec<u64>>,
    }

    struct Accuracy for accuracy::Accuracy {
        scored: u64,
        unscored: u64,
        all: Play,
        players: Map<Play>,
        phases: Vec<Losses>,
        time_left: Vec<Losses>,
    }

    struct Play for accuracy::Play {
        accuracy: Mean,
        losses: Losses,
    }

    struct Losses for accuracy::Losses {
        centipawns: Mean,
        inaccuracies: u64,
        mistakes: u64,
        blunders: u64,
    }

    struct Clocks for clocks::Clocks {
        timed: u64,
        untimed: u64,
        moves: Vec<Usage>,
        players: Map<PlayerClock>,
    }

    struct PlayerClock for clocks::PlayerClock {
        games: u64,
        games_in_trouble: u64,
        usage: Usage,
    }

    struct Usage for clocks::Usage {
        moves: u64,
        spent: Mean,
        left: Mean,
        in_trouble: u64,
        losses_on_time: u64,
    }
}

// The tree of openings, and a repertoire.
stored_structs! {
    struct Node for tree::Node {
        results: Score,
        starts: u64,
        names: Map<u64>,
        moves: Map<Edge>,
        #[serde(skip)]
        samples: (),
    }

    struct Departures for repertoire::Departures {
        moves: Map<Departure>,
        kept: u64,
        outside: u64,
    }

    struct Departure for repertoire::Departure {
        results: Score,
        line: Text,
        prepared: Text,
    }

    struct Edge for tree::Edge {
        games: u64,
        to: Text,
    }
}

impl Stored<samples::Samples> for () {
    fn store(_: &samples::Samples) {}

    fn load(self) -> samples::Samples {
        samples::Samples::default()
    }
}

#[derive(Serialize, Deserialize)]
struct Tree {
    /// By the ruleset's name, a tab, and the EPD.
    positions: Map<Node>,
    #[serde(skip_serializing_if = "Option::is_none")]
    with_black: Option<Box<Tree>>,
}

impl Stored<tree::Tree> for Tree {
    fn store(tree: &tree::Tree) -> Tree {
        Tree { positions: Stored::store(&tree.positions), with_black: Stored::store(&tree.with_black) }
    }

    fn load(self) -> tree::Tree {
        tree::Tree { positions: self.positions.load(), with_black: self.with_black.load(), ..Default::default() }
    }
}

// Ratings and matches.
stored_structs! {
    struct Ratings for ratings::Ratings {
        log: GameLog,
    }

    #[derive(Default)]
    struct GameLog for game_log::GameLog {
        names: Map<()>,
        games: Vec<LoggedGame>,
        nameless: u64,
    }

    struct PlayerEnds for matches::PlayerEnds {
        ends: Map<Score>,
    }
}

/// White, Black, White's half points, how it was played, the round, the opening and the moves; and where there is
/// either, its event and its start. It is an array, since the names of the fields would be most of the file.
#[derive(Serialize, Deserialize)]
struct LoggedGame(
    u32,
    u32,
    Option<u8>,
    u8,
    u32,
    u64,
    u64,
    #[serde(default, skip_serializing_if = "Option::is_none")] Option<(u32, u32)>,
);

/// By their numbers in a [`LoggedGame`].
const PLAYS: [PlayStatus; 3] = [PlayStatus::Played, PlayStatus::PresumedForfeit, PlayStatus::Forfeited];

impl Stored<game_log::Entry> for LoggedGame {
    fn store(game: &game_log::Entry) -> LoggedGame {
        let [white, black] = game.players;
        let play = PLAYS.iter().position(|&play| play == game.play).unwrap_or_default() as u8;
        let more = Some((game.event, game.start)).filter(|&more| more != (0, 0));
        LoggedGame(white, black, game.halves, play, game.round, game.opening, game.moves, more)
    }

    fn load(self) -> game_log::Entry {
        let LoggedGame(white, black, halves, play, round, opening, moves, more) = self;
        let halves = halves.filter(|&halves| halves <= 2);
        let play = PLAYS.get(usize::from(play)).copied().unwrap_or(PlayStatus::Forfeited);
        let (event, start) = more.unwrap_or_default();
        game_log::Entry { players: [white, black], halves, play, event, start, round, opening, moves }
    }
}

/// The earliest files have `pairings` and `nameless` in place of the log.
#[derive(Serialize, Deserialize)]
struct Matches {
    #[serde(default)]
    log: GameLog,
    engines: Map<PlayerEnds>,
    /// By the two players' names, in order and on two lines.
    #[serde(default, skip_serializing)]
    pairings: Map<Pairing>,
    #[serde(default, skip_serializing)]
    nameless: u64,
}

#[derive(Deserialize)]
struct Pairing {
    /// Who had White in the first game.
    player: Option<String>,
    openings: Map<PairingResults>,
}

/// Results in the order of play: White's half points as a digit, or `*`.
#[derive(Deserialize)]
struct PairingResults {
    first_is_white: String,
    second_is_white: String,
}

impl Stored<matches::Matches> for Matches {
    fn store(matches: &matches::Matches) -> Matches {
        Matches {
            log: Stored::store(&matches.log),
            engines: Stored::store(&matches.players),
            pairings: Map::default(),
            nameless: 0,
        }
    }

    fn load(self) -> matches::Matches {
        let mut log: game_log::GameLog = self.log.load();
        log.nameless = log.nameless.saturating_add(self.nameless);
        for (names, pairing) in &self.pairings {
            pairing.add_to_log(names, &mut log);
        }
        matches::Matches { log, players: self.engines.load() }
    }
}

impl Pairing {
    fn add_to_log(&self, names: &str, log: &mut game_log::GameLog) {
        let (first, second) = names.split_once('\n').unwrap_or_default();
        let second_began = first != second && self.player.as_deref() == Some(second);
        for (opening, results) in &self.openings {
            let mut sides = [([first, second], &results.first_is_white), ([second, first], &results.second_is_white)];
            if second_began {
                sides.reverse();
            }
            for (players, results) in sides {
                for result in results.chars() {
                    let halves = result.to_digit(3).map(|halves| halves as u8);
                    log.push(players, Some(opening), game_log::Entry { halves, ..Default::default() });
                }
            }
        }
    }
}
