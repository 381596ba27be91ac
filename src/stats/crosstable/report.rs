//! The crosstable as arbiters print it, and as programs read it.

use std::iter;

use foldhash::HashMap;

use super::{
    counts::Crosstable,
    event::{Event, System, Turn, TurnKind},
    notes,
    tiebreak::{Standing, standings},
};
use crate::stats::{
    events::Presumption,
    merge::total,
    report::{Cell, Label, Listing, Report, ReportTable},
    score::rating_cell,
    view::{Medium, Tiebreak, View},
};

/// With more players or rounds than this, a column for each is too wide to read.
const WIDEST_GRID: usize = 24;

const USUAL: [Tiebreak; 4] = [Tiebreak::Direct, Tiebreak::Buchholz, Tiebreak::SonnebornBerger, Tiebreak::Wins];

/// Where all have met, those who are level have the same Buchholz.
const ROUND_ROBIN: [Tiebreak; 3] = [Tiebreak::Direct, Tiebreak::SonnebornBerger, Tiebreak::Wins];

/// A column's label, and its cell for a player.
type StandingsColumn<'a> = (Label, Box<dyn Fn(&Standing<'_>) -> Cell + 'a>);

fn column<'a>(label: impl Into<Label>, cell: impl Fn(&Standing<'_>) -> Cell + 'a) -> StandingsColumn<'a> {
    (label.into(), Box::new(cell))
}

impl Crosstable {
    pub fn report(&self, presumption: Presumption<'_>, view: &View<'_>, report: &mut Report) {
        let event = Event::new(self, presumption, view.scoring());
        let tiebreaks = match view.tiebreaks {
            [] if event.system == System::RoundRobin => &ROUND_ROBIN,
            [] => &USUAL[..],
            asked => asked,
        };
        let standings = standings(&event, tiebreaks);
        let places: HashMap<_, _> = standings.iter().map(|standing| standing.name).zip(1..).collect();

        let name = self.event.get().filter(|name| !name.is_empty());
        report.figure("event", "", name);
        if let Some(name) = name.filter(|name| !report.title.ends_with(name)) {
            report.title += &format!(": {name}");
        }
        report.figure("rounds", "Rounds", event.rounds().map(|rounds| rounds.len() as u64));
        report.figure("system", "", (event.system != System::Unknown).then(|| <&str>::from(&event.system)));
        report.figure("tiebreak_rules", "", event.rounds().map(|_| <&str>::from(event.edition)));
        let columns = match view.medium {
            Medium::Program => for_programs(&event, tiebreaks),
            _ => for_people(&event, tiebreaks, &standings, &places),
        };
        let rows = standings.iter().map(|standing| columns.iter().map(|(_, cell)| cell(standing)).collect());
        let mut table = view.table(columns.iter().map(|(label, _)| label.clone()), rows);
        let has_value = |tiebreak: &Tiebreak| standings.iter().any(|standing| standing.value(*tiebreak).is_some());
        let with_values: Vec<_> = tiebreaks.iter().copied().filter(has_value).collect();
        table.legend.extend(legend(&event, &standings).map(String::from));
        table.legend.push(notes::legend(&event, &with_values));
        report.table("standings", "Standings", table);
        if view.medium == Medium::Program {
            let shown = &standings[..standings.len().min(view.table_rows())];
            report.table("encounters", "", encounters(&event, shown));
            report.table("by_round", "", by_round(&event, shown));
        }
        report.notes.extend(notes::notes(&event));
    }
}

fn for_programs<'a>(event: &'a Event<'_>, tiebreaks: &[Tiebreak]) -> Vec<StandingsColumn<'a>> {
    let mut columns = vec![rank(), player(), points(), games()];
    columns.extend(USUAL.map(tiebreak));
    columns.extend([
        column(("draws", ""), |standing| standing.entrant.score.draws.into()),
        column(("losses", ""), |standing| standing.entrant.score.losses.into()),
        rating(),
        column(("byes", ""), |standing| standing.entrant.byes.games().into()),
        column(("forfeits", ""), |standing| forfeits(event, standing).into()),
    ]);
    let others =
        strum::VariantArray::VARIANTS.iter().filter(|other| tiebreaks.contains(other) && !USUAL.contains(other));
    columns.extend(others.copied().map(tiebreak));
    columns
}

fn for_people<'a>(
    event: &'a Event<'a>,
    tiebreaks: &[Tiebreak],
    standings: &'a [Standing<'a>],
    places: &'a HashMap<&str, usize>,
) -> Vec<StandingsColumn<'a>> {
    // A column for each round of a Swiss, or else for each opponent.
    let mut grid = Vec::new();
    if let Some(rounds) = event.rounds()
        && rounds.len() <= WIDEST_GRID
    {
        for (at, round) in rounds.iter().enumerate() {
            grid.push(column(Label::new("", format!("R{round}")), move |standing| {
                let turns = event.turns(standings[places[standing.name] - 1].entrant).unwrap_or_default();
                Cell::Text(turn_text(turns[at], places))
            }));
        }
    } else if standings.len() <= WIDEST_GRID {
        for (other, place) in standings.iter().zip(1..) {
            grid.push(column(Label::new("", format!("{place}")), move |standing| against(event, standing, other.name)));
        }
    }
    let mut columns = vec![rank(), player(), rating(), points(), games()];
    // The grid names players by their places, which shared ranks do not give.
    if !grid.is_empty() && standings.iter().any(|standing| standing.rank != places[standing.name]) {
        columns.insert(1, column(("", "No."), |standing| Cell::Count(places[standing.name] as u64)));
    }
    columns.extend(tiebreaks.iter().copied().map(tiebreak).chain(grid));
    columns
}

fn rank<'a>() -> StandingsColumn<'a> {
    column(("rank", "Rank"), |standing| Cell::Count(standing.rank as u64))
}

fn player<'a>() -> StandingsColumn<'a> {
    column(("player", "Player"), |standing| standing.name.into())
}

fn rating<'a>() -> StandingsColumn<'a> {
    column(("rating", "Rating"), |standing| rating_cell(standing.entrant.rating.get()))
}

fn points<'a>() -> StandingsColumn<'a> {
    column(("points", "Points"), |standing| Cell::Decimal(standing.points))
}

fn games<'a>() -> StandingsColumn<'a> {
    column(("games", "Games"), |standing| standing.entrant.score.games().into())
}

fn tiebreak<'a>(tiebreak: Tiebreak) -> StandingsColumn<'a> {
    let cell: fn(f64) -> Cell = match tiebreak {
        Tiebreak::SonnebornBerger => Cell::Hundredths,
        Tiebreak::Wins | Tiebreak::BlackGames | Tiebreak::BlackWins | Tiebreak::OpponentRating => {
            |value| Cell::Integer(value as i64)
        }
        _ => Cell::Decimal,
    };
    let (title, _) = notes::words(tiebreak);
    let key = <&str>::from(tiebreak).replace('-', "_");
    column(Label::new(key, title), move |standing| standing.value(tiebreak).map(cell).into())
}

fn forfeits(event: &Event<'_>, standing: &Standing<'_>) -> u64 {
    total(standing.entrant.forfeits.iter().map(|(name, _)| event.forfeits(standing.entrant, name).games()))
}

fn legend(event: &Event<'_>, standings: &[Standing<'_>]) -> Option<&'static str> {
    match event.rounds() {
        Some(rounds) => (rounds.len() <= WIDEST_GRID).then_some(
            "12b½ is a draw with Black against the player in place 12; + and − are forfeits; · is no record",
        ),
        None => (standings.len() <= WIDEST_GRID && standings.iter().any(|standing| forfeits(event, standing) > 0))
            .then_some("+ and − are games won and lost by forfeit"),
    }
}

/// The points from the games that were played, and a sign for each forfeit.
fn against(event: &Event<'_>, standing: &Standing<'_>, opponent: &str) -> Cell {
    const MOST_SIGNS: u64 = 4;
    let forfeits = event.forfeits(standing.entrant, opponent);
    match standing.entrant.against.get(opponent).filter(|score| score.finished() > 0) {
        _ if standing.name == opponent => "×".into(),
        None => Cell::Null,
        Some(score) if forfeits.games() > MOST_SIGNS => Cell::Text(with_halves(score.halves())),
        Some(score) => {
            let played = score.halves().saturating_sub(forfeits.halves());
            let played = if score.finished() > forfeits.games() { with_halves(played) } else { String::new() };
            Cell::Text(
                played
                    + &"+".repeat(forfeits.wins as usize)
                    + &"=".repeat(forfeits.draws as usize)
                    + &"−".repeat(forfeits.losses as usize),
            )
        }
    }
}

fn turn_text(turn: Turn<'_>, places: &HashMap<&str, usize>) -> String {
    let result = match (turn.kind, turn.halves) {
        (TurnKind::Absent, _) => return "·".into(),
        (_, None) => "*".into(),
        (TurnKind::Forfeit, Some(halves)) => ["−", "=", "+"][halves.min(2) as usize].into(),
        (_, Some(halves)) => with_halves(halves),
    };
    let Some(opponent) = turn.opponent else { return format!("bye{result}") };
    let place = places.get(opponent).map_or("?".into(), usize::to_string);
    format!("{place}{}{result}", if turn.has_black { 'b' } else { 'w' })
}

fn encounters(event: &Event<'_>, standings: &[Standing<'_>]) -> ReportTable {
    let rows = standings.iter().flat_map(|standing| {
        standing.entrant.against.ranked(|score| score.games()).into_iter().map(|(opponent, score)| {
            vec![standing.name.into(), opponent.into(), score.games().into(), Cell::Decimal(event.scoring.of(*score))]
        })
    });
    ReportTable::new(["player", "opponent", "games", "points"].map(|key| (key, "")), Listing::all(rows))
}

fn by_round(event: &Event<'_>, standings: &[Standing<'_>]) -> ReportTable {
    let rows = standings.iter().flat_map(|standing| {
        let turns = iter::zip(event.rounds().unwrap_or_default(), event.turns(standing.entrant).unwrap_or_default());
        turns.filter(|(_, turn)| turn.kind != TurnKind::Absent).map(|(&round, turn)| {
            vec![
                standing.name.into(),
                Cell::Count(round.into()),
                <&str>::from(turn.kind).into(),
                turn.opponent.into(),
                turn.opponent.map(|_| if turn.has_black { "black" } else { "white" }).into(),
                turn.halves.map(|_| Cell::Decimal(event.points_of(&turn))).into(),
            ]
        })
    });
    ReportTable::new(["player", "round", "kind", "opponent", "side", "points"].map(|key| (key, "")), Listing::all(rows))
}

/// "0", "½", "1", "1½".
fn with_halves(halves: u64) -> String {
    match (halves / 2, halves % 2) {
        (0, 1) => "½".into(),
        (whole, 1) => format!("{whole}½"),
        (whole, _) => whole.to_string(),
    }
}
