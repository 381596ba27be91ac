//! What a reader must know to trust the standings: what their columns mean, and what is in doubt or left out.

use super::event::{Edition, Event, System, Turn, TurnKind, has_one_game_a_round};
use crate::{
    stats::{facts, view::Tiebreak},
    words::{count, excerpt, quoted_option, setting},
};

/// A tie-break's title, and what it means.
pub(super) fn words(tiebreak: Tiebreak) -> (&'static str, &'static str) {
    match tiebreak {
        Tiebreak::Direct => ("Direct", "points against those who are level"),
        Tiebreak::Buchholz => ("Buchholz", "the opponents' points"),
        Tiebreak::BuchholzCut1 => ("BH-C1", "the opponents' points without the least"),
        Tiebreak::BuchholzCut2 => ("BH-C2", "the opponents' points without the two least"),
        Tiebreak::BuchholzMedian1 => ("BH-M1", "the opponents' points without the least and the greatest"),
        Tiebreak::SonnebornBerger => ("S-B", "each opponent's points times the points taken from them"),
        Tiebreak::Koya => ("Koya", "points against those who scored at least half"),
        Tiebreak::Wins => ("Won", "rounds won, with or without play"),
        Tiebreak::BlackGames => ("Black", "games played with Black"),
        Tiebreak::BlackWins => ("Black won", "games won with Black"),
        Tiebreak::OpponentRating => ("Opponents", "their mean rating"),
    }
}

/// Explains the tie-breaks that are shown, and the rules that they follow.
pub(super) fn legend(event: &Event<'_>, tiebreaks: &[Tiebreak]) -> String {
    let meanings =
        tiebreaks.iter().map(|&tiebreak| words(tiebreak)).map(|(title, meaning)| format!("{title}: {meaning}."));
    let rules = match event.edition {
        Edition::VirtualOpponent => "until August 2023",
        Edition::DummyOpponent => "from September 2023 to February 2026",
        Edition::CappedDummy => "from March 2026",
    };
    let rules = has_unplayed_round(event).then(|| format!("Unplayed rounds count by FIDE's rules {rules}."));
    meanings.chain(rules).collect::<Vec<_>>().join(" ")
}

fn has_unplayed_round(event: &Event<'_>) -> bool {
    let mut turns = event.table.entrants.iter().filter_map(|(_, entrant)| event.turns(entrant)).flatten();
    turns.any(|turn| turn.kind != TurnKind::Game)
}

/// What is in doubt, each with what would settle it; and then what is left out.
pub(super) fn notes(event: &Event<'_>) -> Vec<String> {
    let table = event.table;
    let mut notes = Vec::new();
    if !table.event.is_uniform() {
        notes.push(format!(
            "these games are from several events; part them with `{}` or {}, or give them one name with `adli convert --set-tag Event=NAME`",
            setting("by", "event"),
            quoted_option("where")
        ));
    } else if event.system == System::Unknown {
        notes.extend(doubt_of_rounds(event));
    }
    if let Some(first @ 2..) = event.rounds().and_then(|rounds| rounds.first().copied()) {
        notes.push(format!("these games start at round {first}, so these are not the standings of the whole event"));
    }
    let is_absent = |turns: &Vec<Turn<'_>>| turns.iter().any(|turn| turn.kind == TurnKind::Absent);
    let absent = table.entrants.iter().filter_map(|(_, entrant)| event.turns(entrant)).filter(is_absent).count();
    if absent > 0 {
        notes.push(format!(
            "a round with no record scores nothing, for {}; add any byes or forfeits that the file lacks as games without moves",
            count(absent as u64, "player")
        ));
    }
    if table.first_day.0.is_none() && has_unplayed_round(event) {
        notes.push(
            "no game has a date, so unplayed rounds count by FIDE's rules of 2023; a Date tag would settle it".into(),
        );
    }
    let left_out = &table.left_out;
    if left_out.count > 0 {
        let unlisted = left_out.count.saturating_sub(left_out.first.len() as u64);
        let more = (unlisted > 0).then(|| format!("{unlisted} more"));
        let games = left_out.first.iter().cloned().chain(more).collect::<Vec<_>>().join("; ");
        notes.push(format!("left out, for want of a result or of two different players' names: {games}"));
    } else {
        notes.extend(facts::nameless_note(table.nameless));
    }
    notes
}

/// Why one event in which not all have met cannot be taken for a Swiss.
fn doubt_of_rounds(event: &Event<'_>) -> Option<String> {
    let (name, entrant) = event.table.entrants.iter().find(|(_, entrant)| !has_one_game_a_round(entrant))?;
    let mut crowded = entrant.rounds.iter().filter(|(_, round)| round.score.games() > 1).map(|(number, _)| number);
    let why =
        crowded.next().map_or("a game with no round".into(), |round| format!("more than one game in round {round}"));
    Some(format!(
        "{} has {why}, so this is not taken for a Swiss, and unplayed rounds count in no tie-break; a Round tag that numbers each player's games would settle it",
        excerpt(name)
    ))
}
