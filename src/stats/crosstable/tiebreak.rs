//! Ranks players by the tie-breaks of FIDE's Handbook, C.07.

use std::{cmp::Reverse, iter};

use foldhash::{HashMap, HashSet};

use super::{
    counts::Entrant,
    event::{Edition, Event, Turn, TurnKind},
};
use crate::{
    sort::ColdSort,
    stats::{score::Score, view::Tiebreak},
};

pub(super) struct Standing<'a> {
    pub name: &'a str,
    pub entrant: &'a Entrant,
    pub rank: usize,
    pub points: f64,
    /// Points against those who were level, where that counted.
    direct: Option<f64>,
    /// In the order in which a cut takes them.
    terms: Vec<Term>,
    koya: f64,
    with_black: Option<Score>,
    opponent_rating: Option<f64>,
}

/// Some games against one opponent, or an unplayed round.
struct Term {
    /// Whether a cut takes it before any other.
    is_cut_first: bool,
    opponent_points: f64,
    games: u64,
    points: f64,
}

/// A player's points against the others who are level.
#[derive(Clone, Copy)]
struct Tally {
    points: f64,
    /// The points that could still be had from those whom the player has not met.
    open: f64,
}

/// The players in order.
pub(super) fn standings<'a>(event: &Event<'a>, tiebreaks: &[Tiebreak]) -> Vec<Standing<'a>> {
    let entrants = &event.table.entrants;
    let worth: HashMap<_, _> =
        entrants.iter().map(|(name, entrant)| (name, worth_to_opponents(event, entrant))).collect();
    let most_games = entrants.iter().map(|(_, entrant)| entrant.score.games()).max().unwrap_or(0);
    let half_score = event.scoring.win * event.rounds().map_or(most_games as f64, |rounds| rounds.len() as f64) / 2.0;
    let standing = |(name, entrant)| Standing::new(event, name, entrant, &worth, half_score);
    let mut standings: Vec<_> = entrants.ranked(|_| 0).into_iter().map(standing).collect();
    split(&mut standings, 1, |standing| Some(standing.points));
    for &tiebreak in tiebreaks {
        for tied in standings.chunk_by_mut(|one, next| one.rank == next.rank).filter(|tied| tied.len() > 1) {
            match tiebreak {
                Tiebreak::Direct => direct_encounter(event, tied),
                _ => split(tied, tied[0].rank, |standing| standing.value(tiebreak)),
            }
        }
    }
    standings
}

/// Ranks some players from `first` on, the greatest value first. Equals share a rank.
fn split<'a>(tied: &mut [Standing<'a>], first: usize, value: impl Fn(&Standing<'a>) -> Option<f64>) {
    // Sums that differ only in their last bits are equal.
    let key = |standing: &Standing<'a>| Reverse(value(standing).map(|value| (value * 1e6).round() as i128));
    tied.cold_sort_by_cached_key(key);
    let mut rank = first;
    let mut last = None;
    for (place, standing) in (first..).zip(tied) {
        let key = Some(key(standing));
        if key != last {
            rank = place;
            last = key;
        }
        standing.rank = rank;
    }
}

/// A player's points in the tie-breaks of others. In a Swiss, the rounds after a withdrawal count as draws; and by the
/// oldest rules, every unplayed round does.
fn worth_to_opponents(event: &Event<'_>, entrant: &Entrant) -> f64 {
    let turns = event.turns(entrant).unwrap_or_default();
    let as_draws: Vec<_> = if event.edition == Edition::VirtualOpponent {
        turns.iter().filter(|turn| turn.kind != TurnKind::Game).collect()
    } else {
        turns
            .iter()
            .rev()
            .take_while(|turn| turn.is_voluntary())
            .filter(|turn| turn.kind != TurnKind::Forfeit)
            .collect()
    };
    event.points(entrant) + as_draws.into_iter().map(|turn| event.scoring.draw - event.points_of(turn)).sum::<f64>()
}

/// The points of the opponent who is imagined for the unplayed round `at`. `worth` gives the real ones'.
fn imagined_opponent(event: &Event<'_>, turns: &[Turn<'_>], at: usize, worth: impl Fn(&str) -> f64) -> f64 {
    let points = |turns: &[Turn<'_>]| turns.iter().map(|turn| event.points_of(turn)).sum::<f64>();
    let draws = |rounds: usize| event.scoring.draw * rounds as f64;
    match event.edition {
        // That one starts the round level, takes the other side of its result, and draws from then on.
        Edition::VirtualOpponent => {
            let reverse = event.scoring.of_game(2 - turns[at].halves.unwrap_or(0).min(2));
            points(&turns[..at]) + reverse + draws(turns.len() - 1 - at)
        }
        Edition::DummyOpponent => points(turns),
        Edition::CappedDummy => points(turns).min(turns[at].opponent.map_or(draws(turns.len()), worth)),
    }
}

/// Ranks players by their games among themselves, and again among those whom that leaves level.
fn direct_encounter(event: &Event<'_>, tied: &mut [Standing<'_>]) {
    let names: HashSet<_> = tied.iter().map(|standing| standing.name).collect();
    let met = |standing: &Standing<'_>| -> Vec<_> {
        let games = standing.entrant.against.iter().filter(|(name, _)| names.contains(name));
        // Only where all play all is a forfeit a game like any other.
        let void = |name| event.rounds().map(|_| event.forfeits(standing.entrant, name)).unwrap_or_default();
        games.map(|(name, score)| score.without(void(name))).filter(|score| score.finished() > 0).collect()
    };
    let scores: Vec<_> = tied.iter().map(met).collect();
    // An opponent who was met more than once counts as one game, unless all were met as often.
    let mut lengths = scores.iter().flatten().map(|score| score.finished());
    let games = lengths.next().filter(|&first| lengths.all(|length| length == first)).unwrap_or(1) as f64;
    let tally = |scores: &Vec<_>| {
        let points: f64 =
            scores.iter().map(|&score: &Score| event.scoring.of(score) / score.finished() as f64 * games).sum();
        let unmet = (names.len() - 1).saturating_sub(scores.len());
        Tally { points: (points * 1e6).round() / 1e6 + 0.0, open: unmet as f64 * games * event.scoring.win }
    };
    let tallies: HashMap<_, _> =
        iter::zip(&*tied, &scores).map(|(standing, scores)| (standing.name, tally(scores))).collect();

    let first = tied[0].rank;
    let decided = if tallies.values().all(|tally| tally.open == 0.0) {
        split(tied, first, |standing| Some(tallies[standing.name].points));
        tied.len()
    } else {
        // Where some have not met, a player leads only if no result of the missing games could change that.
        let best = |name: &str| tallies[name].points + tallies[name].open;
        let mut by_best: Vec<&str> = tallies.keys().copied().collect();
        by_best.cold_sort_by(|one, other| best(other).total_cmp(&best(one)));
        let leads = |[one, next]: &&[&str; 2]| tallies[one].points > best(next);
        let leaders: Vec<_> = by_best.array_windows().take_while(leads).map(|&[leader, _]| leader).collect();
        split(tied, first, |standing| leaders.contains(&standing.name).then(|| tallies[standing.name].points));
        leaders.len()
    };
    for standing in &mut tied[..decided] {
        standing.direct.get_or_insert(tallies[standing.name].points);
    }
    for level in tied.chunk_by_mut(|one, next| one.rank == next.rank) {
        if (2..names.len()).contains(&level.len()) {
            direct_encounter(event, level);
        }
    }
}

impl<'a> Standing<'a> {
    /// `half_score` is half of the points that a player could have had.
    fn new(
        event: &Event<'a>,
        name: &'a str,
        entrant: &'a Entrant,
        worth: &HashMap<&str, f64>,
        half_score: f64,
    ) -> Self {
        let opponents =
            || entrant.against.iter().filter_map(|(name, score)| Some((name, event.table.entrants.get(name)?, *score)));
        let strong = opponents().filter(|(_, other, _)| event.points(other) >= half_score);
        let mut sum = 0.0;
        let mut games = 0.0;
        for (name, other, score) in opponents() {
            let Some(rating) = other.rating.get() else { continue };
            let played = score.without(event.forfeits(entrant, name)).finished() as f64;
            sum += rating * played;
            games += played;
        }
        Standing {
            name,
            entrant,
            rank: 1,
            points: event.points(entrant),
            direct: None,
            terms: terms(event, entrant, |name| worth.get(name).copied().unwrap_or(0.0)),
            koya: strong.fold(0.0, |koya, (.., score)| koya + event.scoring.of(score)),
            with_black: event.with_black(entrant),
            opponent_rating: (games > 0.0).then(|| f64::round(sum / games)),
        }
    }

    /// None where the games do not give it.
    pub fn value(&self, tiebreak: Tiebreak) -> Option<f64> {
        match tiebreak {
            Tiebreak::Direct => self.direct,
            Tiebreak::Buchholz => Some(self.buchholz(0)),
            Tiebreak::BuchholzCut1 => Some(self.buchholz(1)),
            Tiebreak::BuchholzCut2 => Some(self.buchholz(2)),
            Tiebreak::BuchholzMedian1 => {
                let greatest =
                    self.counted(1).filter(|&(_, games)| games > 0).map(|(points, _)| points).reduce(f64::max);
                Some(self.buchholz(1) - greatest.unwrap_or(0.0))
            }
            Tiebreak::SonnebornBerger => {
                Some(self.terms.iter().fold(0.0, |sum, term| sum + term.opponent_points * term.points))
            }
            Tiebreak::Koya => Some(self.koya),
            Tiebreak::Wins => Some((self.entrant.score + self.entrant.byes).wins as f64),
            Tiebreak::BlackGames => self.with_black.map(|score| score.games() as f64),
            Tiebreak::BlackWins => self.with_black.map(|score| score.wins as f64),
            Tiebreak::OpponentRating => self.opponent_rating,
        }
    }

    fn buchholz(&self, cut: u64) -> f64 {
        self.counted(cut).fold(0.0, |sum, (points, games)| sum + points * games as f64)
    }

    /// Each opponent's points, and the games that remain once the first `cut` are left out.
    fn counted(&self, mut cut: u64) -> impl Iterator<Item = (f64, u64)> {
        self.terms.iter().map(move |term| {
            let skipped = cut.min(term.games);
            cut -= skipped;
            (term.opponent_points, term.games - skipped)
        })
    }
}

/// A player's terms, in the order in which a cut takes them: any rounds that the player chose to miss, and then the
/// weakest opponents.
fn terms(event: &Event<'_>, entrant: &Entrant, worth: impl Fn(&str) -> f64) -> Vec<Term> {
    let mut terms = Vec::new();
    match event.turns(entrant) {
        Some(turns) => {
            for (at, turn) in turns.iter().enumerate().filter(|(_, turn)| turn.halves.is_some()) {
                let opponent_points = match turn.opponent {
                    Some(opponent) if turn.kind == TurnKind::Game => worth(opponent),
                    _ => imagined_opponent(event, &turns, at, &worth),
                };
                let is_cut_first = turn.is_voluntary() && event.edition != Edition::VirtualOpponent;
                terms.push(Term { is_cut_first, opponent_points, games: 1, points: event.points_of(turn) });
            }
        }
        None => terms.extend(entrant.against.iter().map(|(name, &score)| Term {
            is_cut_first: false,
            opponent_points: worth(name),
            games: score.finished(),
            points: event.scoring.of(score),
        })),
    }
    terms.cold_sort_by(|one, other| {
        other.is_cut_first.cmp(&one.is_cut_first).then(one.opponent_points.total_cmp(&other.opponent_points))
    });
    terms
}
