//! Ranks players by the tie-breaks of FIDE's Handbook, C.07, as of 2024. Points are doubled, to keep them whole.

use std::{cmp::Reverse, iter};

use foldhash::{HashMap, HashSet};

use super::{
    counts::Entrant,
    event::{Event, TurnKind},
};
use crate::{
    sort::ColdSort,
    stats::{merge::total, score::Score, view::Tiebreak},
};

pub(super) struct Standing<'a> {
    pub name: &'a str,
    pub entrant: &'a Entrant,
    pub rank: usize,
    /// Points against those who were level, where that counted.
    direct: Option<f64>,
    /// The weakest opponents first, after any rounds that the player chose to miss.
    terms: Vec<Term>,
    koya: u64,
    opponent_rating: Option<f64>,
}

/// Some games against one opponent, or an unplayed round.
struct Term {
    is_voluntary: bool,
    opponent_halves: u64,
    games: u64,
    halves: u64,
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
    let standing = |(name, entrant)| Standing::new(event, name, entrant, &worth, most_games);
    let mut standings: Vec<_> = entrants.ranked(Entrant::halves).into_iter().map(standing).collect();
    split(&mut standings, 1, |standing| Some(standing.entrant.halves() as f64));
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
    // No value is negative, so their bits are in order.
    let key = |standing: &Standing<'a>| Reverse(value(standing).map(f64::to_bits));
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

/// A player's points in the tie-breaks of others. In a Swiss, the rounds after a withdrawal count as draws.
fn worth_to_opponents(event: &Event<'_>, entrant: &Entrant) -> u64 {
    let turns = event.turns(entrant).unwrap_or_default();
    let last_missed = turns.iter().rev().take_while(|turn| turn.is_voluntary());
    let draws = last_missed.filter(|turn| turn.kind != TurnKind::Forfeit && turn.halves == Some(0)).count();
    entrant.halves() + draws as u64
}

/// Ranks players by their games among themselves, and again among those whom that leaves level.
fn direct_encounter(event: &Event<'_>, tied: &mut [Standing<'_>]) {
    let names: HashSet<_> = tied.iter().map(|standing| standing.name).collect();
    let met = |standing: &Standing<'_>| -> Vec<_> {
        let games = standing.entrant.against.iter().filter(|(name, _)| names.contains(name));
        // Only where all play all is a forfeit a game like any other.
        let is_void = |name| event.rounds.is_some() && event.forfeits(standing.entrant, name).games() > 0;
        games.filter(|&(name, score)| score.finished() > 0 && !is_void(name)).map(|(_, &score)| score).collect()
    };
    let scores: Vec<_> = tied.iter().map(met).collect();
    // An opponent who was met more than once counts as one game, unless all were met as often.
    let mut lengths = scores.iter().flatten().map(|score| score.finished());
    let games = lengths.next().filter(|&first| lengths.all(|length| length == first)).unwrap_or(1) as f64;
    let tally = |scores: &Vec<_>| {
        let points: f64 = scores.iter().map(|&score: &Score| score.share().unwrap_or(0.0) * games).sum();
        let unmet = (names.len() - 1).saturating_sub(scores.len());
        Tally { points: (points * 1e6).round() / 1e6 + 0.0, open: unmet as f64 * games }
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
    fn new(
        event: &Event<'a>,
        name: &'a str,
        entrant: &'a Entrant,
        worth: &HashMap<&str, u64>,
        most_games: u64,
    ) -> Self {
        let worth = |name: &str| worth.get(name).copied().unwrap_or(0);
        let mut terms: Vec<_> = match event.turns(entrant) {
            // An unplayed round is a game against an opponent with the player's own points.
            Some(turns) => Vec::from_iter(turns.iter().filter_map(|turn| {
                let opponent = turn.opponent.filter(|_| turn.kind == TurnKind::Game);
                let opponent_halves = opponent.map_or(entrant.halves(), worth);
                Some(Term { is_voluntary: turn.is_voluntary(), opponent_halves, games: 1, halves: turn.halves? })
            })),
            None => Vec::from_iter(entrant.against.iter().map(|(name, score)| Term {
                is_voluntary: false,
                opponent_halves: worth(name),
                games: score.finished(),
                halves: score.halves(),
            })),
        };
        terms.cold_sort_by_key(|term| (!term.is_voluntary, term.opponent_halves));

        let opponents =
            || entrant.against.iter().filter_map(|(name, score)| Some((name, event.table.entrants.get(name)?, score)));
        let koya =
            total(opponents().filter(|(_, other, _)| other.halves() >= most_games).map(|(.., score)| score.halves()));
        let mut sum = 0.0;
        let mut games = 0.0;
        for (name, other, score) in opponents() {
            let Some(rating) = other.rating.get() else { continue };
            let played = score.finished().saturating_sub(event.forfeits(entrant, name).games()) as f64;
            sum += rating * played;
            games += played;
        }
        let opponent_rating = (games > 0.0).then(|| f64::round(sum / games));
        Standing { name, entrant, rank: 1, direct: None, terms, koya, opponent_rating }
    }

    /// None where the games do not give it.
    pub fn value(&self, tiebreak: Tiebreak) -> Option<f64> {
        let black = self.entrant.colors.get(1);
        match tiebreak {
            Tiebreak::Direct => self.direct,
            Tiebreak::Buchholz => Some(self.buchholz(0)),
            Tiebreak::BuchholzCut1 => Some(self.buchholz(1)),
            Tiebreak::BuchholzCut2 => Some(self.buchholz(2)),
            Tiebreak::BuchholzMedian1 => {
                let greatest = self.counted(1).filter(|&(_, games)| games > 0).map(|(halves, _)| halves).max();
                Some(self.buchholz(1) - greatest.unwrap_or(0) as f64 / 2.0)
            }
            Tiebreak::SonnebornBerger => {
                Some(total(self.terms.iter().map(|term| term.opponent_halves.saturating_mul(term.halves))) as f64 / 4.0)
            }
            Tiebreak::Koya => Some(self.koya as f64 / 2.0),
            Tiebreak::Wins => Some((self.entrant.score + self.entrant.byes).wins as f64),
            Tiebreak::BlackGames => black.map(|score| score.games() as f64),
            Tiebreak::BlackWins => black.map(|score| score.wins as f64),
            Tiebreak::OpponentRating => self.opponent_rating,
        }
    }

    fn buchholz(&self, cut: u64) -> f64 {
        total(self.counted(cut).map(|(halves, games)| halves.saturating_mul(games))) as f64 / 2.0
    }

    /// Each opponent's half points, and the games that remain once the first `cut` are left out.
    fn counted(&self, mut cut: u64) -> impl Iterator<Item = (u64, u64)> {
        self.terms.iter().map(move |term| {
            let skipped = cut.min(term.games);
            cut -= skipped;
            (term.opponent_halves, term.games - skipped)
        })
    }
}
