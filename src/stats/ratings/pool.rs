//! A pool's games, split into groups that can be rated, and its report.

use std::cmp::Reverse;

use super::{
    components::components,
    fit::{self, Encounter, LARGEST_EXACT, Trials},
};
use crate::{
    game::{record::Known, replay::Game},
    sort::ColdSort,
    stats::{
        events::Presumption,
        facts,
        game_log::{Entry, GameLog, pair_up},
        merge::mergeable,
        position,
        question::Question,
        report::{Cell, Report},
        view::View,
    },
    words::{count, list},
};

mergeable! {
    pub(in crate::stats) struct Ratings {
        pub log: GameLog,
    }
}

#[derive(Clone, Copy, Default)]
struct RatedPlayer {
    games: u64,
    halves: u64,
    /// From 1, the largest first. None for a player who cannot be rated.
    group: Option<usize>,
    /// The player's index within the group.
    index: u32,
    rating: f64,
    error: f64,
}

impl Ratings {
    pub fn add(&mut self, game: &Game<'_>) {
        if game.result().is_none() || facts::bye(game).is_some() {
            return;
        }
        // Games from the usual start share no opening that could make their results alike.
        let plies = facts::book_plies(game);
        let is_set = plies > 0 || game.record.known(Known::Fen).is_some();
        let opening = if is_set { position::key_after(game, plies) } else { None };
        self.log.add(game, opening.as_deref(), Entry::default());
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.log.names()
    }

    pub fn report(&self, presumption: Presumption<'_>, question: &Question, view: &View<'_>, report: &mut Report) {
        let names: Vec<_> = self.names().collect();
        let is_played = Entry::is_played_by(presumption);
        let mut players = vec![RatedPlayer::default(); names.len()];
        let encounters = self.encounters(&is_played, &mut players);
        let pairs: u64 = encounters.iter().map(|encounter| u64::from(encounter.pairs.count)).sum();
        let groups = groups(&encounters, &mut players);
        let is_settled = rate(&groups, encounters, &mut players);
        let anchor_notes = anchor(&groups, &names, view, &mut players);

        let mut order: Vec<_> = names.iter().zip(&players).filter(|(_, player)| player.games > 0).collect();
        // Ratings that differ only in the last bits are equal.
        order.cold_sort_by_key(|&(name, player)| {
            (player.group.is_none(), player.group, Reverse((player.rating * 1e4).round() as i64), name)
        });
        let unrated = order.iter().filter(|(_, player)| player.group.is_none()).count() as u64;
        report.figure("rated_players", "Rated players", order.len() as u64 - unrated);
        report.figure("rating_groups", "Groups", groups.len() as u64);
        report.figure("pairs", if pairs > 0 { "Pairs of games" } else { "" }, pairs);
        let columns = [
            ("player", "Player"),
            ("rating", "Rating"),
            ("error", "± (95%)"),
            ("games", "Games"),
            ("score", "Score"),
            // With `--by`, `group` is taken.
            (if question.by.is_some() { "rating_group" } else { "group" }, if groups.len() > 1 { "Group" } else { "" }),
        ];
        let rows = order.into_iter().map(|(name, player)| player.row(name));
        report.table("ratings", "By rating", view.table(columns, rows));

        let forfeits = self.log.games.iter().filter(|game| !is_played(game)).count() as u64;
        let notes = &mut report.notes;
        if groups.len() > 1 {
            notes.push("ratings compare only within a group: no results link the groups both ways".into());
        }
        if unrated > 0 {
            let players = count(unrated, "player");
            notes.push(format!("no finite rating fits results that all go one way, as a perfect score: {players}"));
        }
        if forfeits > 0 {
            notes.push(format!("left out, as forfeited: {}", count(forfeits, "game")));
        }
        if groups.first().is_some_and(|group| group.len() > LARGEST_EXACT) {
            notes.push(format!("in a group of more than {LARGEST_EXACT} players, errors are estimated by sampling"));
        }
        if !is_settled {
            notes.push("the fit reached its bound on steps, so the ratings are not exact".into());
        }
        notes.extend(facts::nameless_note(self.log.nameless));
        notes.extend(anchor_notes);
    }

    /// Sums up each two players' games, and counts each player's.
    fn encounters(&self, is_played: impl Fn(&Entry) -> bool, players: &mut [RatedPlayer]) -> Vec<Encounter> {
        let mut encounters = Vec::new();
        self.log.each_pairing(|pairing, games| {
            let mut encounter = Encounter { players: pairing, singles: Trials::default(), pairs: Trials::default() };
            pair_up(games, |game, partner| {
                match [Some(game), partner].map(|game| game.filter(|game| is_played(game))?.halves_of(pairing[0])) {
                    [Some(one), Some(other)] => encounter.pairs.add(one + other),
                    [Some(halves), None] | [None, Some(halves)] => encounter.singles.add(halves),
                    [None, None] => {}
                }
            });
            for (player, halves) in pairing.into_iter().zip(encounter.halves()) {
                players[player as usize].games += encounter.games();
                players[player as usize].halves += halves;
            }
            if encounter.games() > 0 {
                encounters.push(encounter);
            }
        });
        encounters
    }
}

/// The sets of players within which the likelihood has a maximum: those in which a chain of players,
/// each of whom took points from the next, leads from anyone to anyone else.
fn groups(encounters: &[Encounter], players: &mut [RatedPlayer]) -> Vec<Vec<usize>> {
    let took_points = encounters.iter().flat_map(|encounter| {
        let [one, other] = encounter.players;
        let halves = encounter.halves();
        [[one, other], [other, one]].into_iter().zip(halves).filter(|&(_, halves)| halves > 0).map(|(edge, _)| edge)
    });
    let mut groups = components(players.len(), &took_points.collect::<Vec<_>>());
    groups.retain(|group| group.len() > 1);
    groups.cold_sort_by_key(|group| (Reverse(group.len()), group[0]));
    for (number, group) in (1..).zip(&groups) {
        for (index, &member) in (0..).zip(group) {
            players[member].group = Some(number);
            players[member].index = index;
        }
    }
    groups
}

/// Fits each group to the games within it. False if a fit did not settle.
fn rate(groups: &[Vec<usize>], mut encounters: Vec<Encounter>, players: &mut [RatedPlayer]) -> bool {
    let group_of = |encounter: &Encounter| encounter.players.map(|player| players[player as usize].group);
    encounters.retain(|encounter| matches!(group_of(encounter), [Some(one), Some(other)] if one == other));
    // They are in the order of their players, and nearly all in one group, which a stable sort sees at once.
    encounters.sort_by_key(|encounter| players[encounter.players[0] as usize].group);
    let by_group: Vec<_> = encounters.chunk_by_mut(|one, next| group_of(one) == group_of(next)).collect();
    let mut is_settled = true;
    for (group, encounters) in groups.iter().zip(by_group) {
        for encounter in encounters.iter_mut() {
            encounter.players = encounter.players.map(|player| players[player as usize].index);
        }
        let fit = fit::fit(group.len(), encounters);
        is_settled &= fit.is_settled;
        for (index, &member) in group.iter().enumerate() {
            players[member].rating = fit.ratings[index];
            players[member].error = fit.errors[index];
        }
    }
    is_settled
}

/// Moves each group that has anchors so that their mean is as given. Says what could not be done exactly.
fn anchor(groups: &[Vec<usize>], names: &[&str], view: &View<'_>, players: &mut [RatedPlayer]) -> Vec<String> {
    let found = view.anchors.iter().filter_map(|anchor| {
        let player = players[names.iter().position(|&name| name == anchor.name)?];
        Some((player.group, anchor.rating - player.rating, &anchor.name))
    });
    let mut found = found.collect::<Vec<_>>();
    let mut notes = Vec::new();
    found.cold_sort_by_key(|&(group, ..)| group);
    for anchors in found.chunk_by(|one, next| one.0 == next.0) {
        let names = list(anchors.iter().map(|(.., name)| name), "and");
        let Some(group) = anchors[0].0 else {
            notes.push(format!("an anchor with no rating fixes nothing: {names}"));
            continue;
        };
        let shift = anchors.iter().map(|(_, shift, _)| shift).sum::<f64>() / anchors.len() as f64;
        for &member in &groups[group - 1] {
            players[member].rating += shift;
        }
        if anchors.len() > 1 {
            notes.push(format!("anchors in one group fix only their mean: {names}"));
        }
    }
    notes
}

impl RatedPlayer {
    fn row(&self, name: &str) -> Vec<Cell> {
        let [rating, error] = [self.rating, self.error].map(|value| self.group.map(|_| Cell::Decimal(value)).into());
        let group = self.group.map(|group| group as u64).into();
        vec![name.into(), rating, error, self.games.into(), Cell::share(self.halves, 2 * self.games), group]
    }
}
