//! The crosstable as arbiters print it, and as programs read it.

use std::iter;

use foldhash::HashMap;

use super::{
    counts::Crosstable,
    event::{Event, Turn, TurnKind},
    tiebreak::{Standing, standings},
};
use crate::{
    stats::{
        facts,
        merge::total,
        report::{Cell, Label, Listing, Report, ReportTable},
        score::rating_cell,
        view::{Medium, Tiebreak, View},
    },
    words::{quoted_option, setting},
};

/// With more players or rounds than this, a column for each is too wide to read.
const WIDEST_GRID: usize = 24;

const USUAL: [Tiebreak; 4] = [Tiebreak::Direct, Tiebreak::Buchholz, Tiebreak::SonnebornBerger, Tiebreak::Wins];

/// A column's label, and its cell for a player.
type StandingsColumn<'a> = (Label, Box<dyn Fn(&Standing<'_>) -> Cell + 'a>);

fn column<'a>(label: impl Into<Label>, cell: impl Fn(&Standing<'_>) -> Cell + 'a) -> StandingsColumn<'a> {
    (label.into(), Box::new(cell))
}

impl Crosstable {
    pub fn report(&self, has_moves: bool, view: &View<'_>, report: &mut Report) {
        let event = Event::new(self, has_moves);
        let tiebreaks = if view.tiebreaks.is_empty() { &USUAL } else { view.tiebreaks };
        let standings = standings(&event, tiebreaks);
        let places: HashMap<_, _> = standings.iter().map(|standing| standing.name).zip(1..).collect();

        let name = self.event.get().filter(|name| !name.is_empty());
        report.figure("event", "", name);
        if let Some(name) = name.filter(|name| !report.title.ends_with(name)) {
            report.title += &format!(": {name}");
        }
        report.figure("rounds", "Rounds", event.rounds.as_ref().map(|rounds| rounds.len() as u64));
        let columns = match view.medium {
            Medium::Program => for_programs(&event, tiebreaks),
            _ => for_people(&event, tiebreaks, &standings, &places),
        };
        let rows = standings.iter().map(|standing| columns.iter().map(|(_, cell)| cell(standing)).collect());
        let mut table = view.table(columns.iter().map(|(label, _)| label.clone()), rows);
        table.legend = legend(&event, &standings);
        report.table("standings", "Standings", table);
        if view.medium == Medium::Program {
            let shown = &standings[..standings.len().min(view.table_rows())];
            report.table("encounters", "", encounters(shown));
            report.table("by_round", "", by_round(&event, shown));
        }
        if !self.event.is_uniform() {
            let advice = format!("part them with `{}` or {}", setting("by", "event"), quoted_option("where"));
            report.notes.push(format!("these games are from several events; {advice}"));
        }
        report.notes.extend(facts::nameless_note(self.nameless));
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
    if let Some(rounds) = &event.rounds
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
    column(("points", "Points"), |standing| Cell::Decimal(standing.entrant.halves() as f64 / 2.0))
}

fn games<'a>() -> StandingsColumn<'a> {
    column(("games", "Games"), |standing| standing.entrant.score.games().into())
}

fn tiebreak<'a>(tiebreak: Tiebreak) -> StandingsColumn<'a> {
    let whole: fn(f64) -> Cell = |value| Cell::Integer(value as i64);
    let (title, cell): (_, fn(f64) -> Cell) = match tiebreak {
        Tiebreak::Direct => ("Direct", Cell::Decimal),
        Tiebreak::Buchholz => ("Buchholz", Cell::Decimal),
        Tiebreak::BuchholzCut1 => ("BH-C1", Cell::Decimal),
        Tiebreak::BuchholzCut2 => ("BH-C2", Cell::Decimal),
        Tiebreak::BuchholzMedian1 => ("BH-M1", Cell::Decimal),
        Tiebreak::SonnebornBerger => ("S-B", Cell::Hundredths),
        Tiebreak::Koya => ("Koya", Cell::Decimal),
        Tiebreak::Wins => ("Won", whole),
        Tiebreak::BlackGames => ("Black", whole),
        Tiebreak::BlackWins => ("Black won", whole),
        Tiebreak::OpponentRating => ("Opponents", whole),
    };
    let key = <&str>::from(tiebreak).replace('-', "_");
    column(Label::new(key, title), move |standing| standing.value(tiebreak).map(cell).into())
}

fn forfeits(event: &Event<'_>, standing: &Standing<'_>) -> u64 {
    total(standing.entrant.forfeits.iter().map(|(name, _)| event.forfeits(standing.entrant, name).games()))
}

fn legend(event: &Event<'_>, standings: &[Standing<'_>]) -> Option<&'static str> {
    match &event.rounds {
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
            Cell::Text(played + &"+".repeat(forfeits.wins as usize) + &"−".repeat(forfeits.losses as usize))
        }
    }
}

fn turn_text(turn: Turn<'_>, places: &HashMap<&str, usize>) -> String {
    let result = match (turn.kind, turn.halves) {
        (TurnKind::Absent, _) => return "·".into(),
        (_, None) => "*".into(),
        (TurnKind::Forfeit, Some(halves)) => if halves > 0 { "+" } else { "−" }.into(),
        (_, Some(halves)) => with_halves(halves),
    };
    let Some(opponent) = turn.opponent else { return format!("bye{result}") };
    let place = places.get(opponent).map_or("?".into(), usize::to_string);
    format!("{place}{}{result}", if turn.has_black { 'b' } else { 'w' })
}

fn encounters(standings: &[Standing<'_>]) -> ReportTable {
    let rows = standings.iter().flat_map(|standing| {
        standing.entrant.against.ranked(|score| score.games()).into_iter().map(|(opponent, score)| {
            vec![standing.name.into(), opponent.into(), score.games().into(), Cell::Decimal(score.points())]
        })
    });
    ReportTable::new(["player", "opponent", "games", "points"].map(|key| (key, "")), Listing::all(rows))
}

fn by_round(event: &Event<'_>, standings: &[Standing<'_>]) -> ReportTable {
    let rows = standings.iter().flat_map(|standing| {
        let turns = iter::zip(event.rounds.iter().flatten(), event.turns(standing.entrant).unwrap_or_default());
        turns.filter(|(_, turn)| turn.kind != TurnKind::Absent).map(|(&round, turn)| {
            vec![
                standing.name.into(),
                Cell::Count(round.into()),
                <&str>::from(turn.kind).into(),
                turn.opponent.into(),
                turn.opponent.map(|_| if turn.has_black { "black" } else { "white" }).into(),
                turn.halves.map(|halves| Cell::Decimal(halves as f64 / 2.0)).into(),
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
