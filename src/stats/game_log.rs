//! A short record of each game, for the reports that pair games. A pair may have one game in each of two parts.

use xxhash_rust::xxh3::xxh3_64;

use super::{
    events, facts,
    merge::{Bound, Budget, Merge, Named},
};
use crate::{
    game::replay::Game,
    query::Field,
    rules::board::{Color, PlayStatus},
    sort::ColdSort,
};

#[derive(Default)]
pub(super) struct GameLog {
    pub names: Named<()>,
    pub games: Vec<Entry>,
    /// Games that were not between two named players.
    pub nameless: u64,
}

/// Hashes are XXH3, which is specified, so that saved parts agree on them.
#[derive(Clone, Copy, Default)]
pub(super) struct Entry {
    /// White and Black, as indices of names.
    pub players: [u32; 2],
    /// White's half points. None unless the two sides share one point.
    pub halves: Option<u8>,
    pub play: PlayStatus,
    /// For a presumed forfeit, the [key](events::key) of its event.
    pub event: u32,
    /// When it started, in seconds. 0 if that is unknown, or is not needed.
    pub start: u32,
    /// The round's number, or a hash from [`NAMED_ROUND`] up if it is no number. 0 if it is unknown.
    pub round: u32,
    /// A hash of the position that the game was set to start from. 0 for none.
    pub opening: u64,
    /// A hash of the start and the moves. 0 for none.
    pub moves: u64,
}

pub(super) const NAMED_ROUND: u32 = 1 << 31;

impl Entry {
    /// A test of whether a game was played.
    pub fn is_played_by(presumption: events::Presumption<'_>) -> impl Fn(&Entry) -> bool {
        let is_played = presumption.is_played();
        move |game| is_played(game.play, game.event)
    }

    /// The two players in the order of their indices.
    pub fn pairing(&self) -> [u32; 2] {
        let [white, black] = self.players;
        [white.min(black), white.max(black)]
    }

    /// The half points of one of its players.
    pub fn halves_of(&self, player: u32) -> Option<u8> {
        self.halves.map(|white| if self.players[0] == player { white } else { 2 - white })
    }
}

impl GameLog {
    /// `opening` is the position that the game was set to start from, as [`super::position::key`] has it. `entry` has
    /// what only some reports need.
    pub fn add(&mut self, game: &Game<'_>, opening: Option<&str>, entry: Entry) {
        let Some([white, black]) = facts::opponents(game) else {
            self.nameless += u64::from(facts::bye(game).is_none());
            return;
        };
        let round = facts::text(game, &Field::Round).filter(|round| round != "-").map_or(0, |round| {
            let number = round.parse().ok().filter(|number| (1..NAMED_ROUND).contains(number));
            number.unwrap_or_else(|| xxh3_64(round.as_bytes()) as u32 | NAMED_ROUND)
        });
        let result = game.scored().filter(|result| result.outcome().is_some());
        let halves = result.map(|result| result.halves_of(Color::White));
        let play = result.map_or(PlayStatus::Played, |result| result.play);
        let event = if play == PlayStatus::PresumedForfeit { events::key(&events::name(game)) } else { 0 };
        self.push([&white, &black], opening, Entry { halves, play, event, round, ..entry });
    }

    pub fn push(&mut self, names: [&str; 2], opening: Option<&str>, entry: Entry) {
        let players = names.map(|name| self.names.index_of(name) as u32);
        self.games.push(Entry { players, opening: opening.map_or(0, |key| xxh3_64(key.as_bytes())), ..entry });
    }

    /// In the order of their indices.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.names.iter().map(|(name, ())| name)
    }

    /// Calls `visit` with each two players and their games, in the order of play. It may reorder them.
    pub fn each_pairing(&self, mut visit: impl FnMut([u32; 2], &mut [&Entry])) {
        // There may be millions, so the keys are sorted, and the games left where they are.
        let mut keys: Vec<_> = self.games.iter().zip(0u32..).map(|(game, index)| (game.pairing(), index)).collect();
        keys.sort_unstable();
        let mut games = Vec::new();
        for keys in keys.chunk_by(|one, next| one.0 == next.0) {
            games.clear();
            games.extend(keys.iter().map(|&(_, index)| &self.games[index as usize]));
            visit(keys[0].0, &mut games);
        }
    }
}

impl Merge for GameLog {
    fn merge(&mut self, later: GameLog, budget: &mut Budget) {
        self.nameless.merge(later.nameless, budget);
        let indices: Vec<_> = later.names().map(|name| self.names.admit(Bound::Names, name, budget)).collect();
        for game in later.games {
            let index = |player: u32| Some((*indices.get(player as usize)?)? as u32);
            if let [Some(white), Some(black)] = game.players.map(index)
                && white != black
                && budget.admits(Bound::Games, "")
            {
                self.games.push(Entry { players: [white, black], ..game });
            }
        }
    }
}

/// Calls `visit` with each of two players' games, and with its partner if it has one: a game with the colours reversed.
///
/// Games have partners only if most of them do, in the same round or the next. An opening may come twice by chance.
pub(super) fn pair_up<'e>(games: &mut [&'e Entry], mut visit: impl FnMut(&'e Entry, Option<&'e Entry>)) {
    if let [only] = games {
        return visit(only, None);
    }
    let mut pairs = Vec::new();
    likely_pairs(games, |game, partner| pairs.push((game, partner)));
    let is_near = |game: &Entry, partner: &Entry| match [game.round, partner.round] {
        [one @ 1..NAMED_ROUND, other @ 1..NAMED_ROUND] => one.abs_diff(other) <= 1,
        _ => true,
    };
    let paired = pairs.iter().filter(|(game, partner)| partner.is_some_and(|partner| is_near(game, partner))).count();
    let is_in_pairs = 4 * paired > games.len();
    for (game, partner) in pairs {
        visit(game, partner.filter(|_| is_in_pairs));
        if let Some(partner) = partner.filter(|_| !is_in_pairs) {
            visit(partner, None);
        }
    }
}

/// Where most rounds hold games of both colours, as fastchess writes them, partners share a round.
/// Otherwise they share an opening. Among several, the first with each colour pair, then the second, and so on.
fn likely_pairs<'e>(games: &mut [&'e Entry], mut visit: impl FnMut(&'e Entry, Option<&'e Entry>)) {
    let has_both_colors = |games: &[&Entry]| games.iter().any(|game| game.players != games[0].players);
    let mut pair_in_order = |games: &mut [&'e Entry]| {
        games.cold_sort_by_key(|game| game.players);
        let (these, those) = games.split_at(games.partition_point(|game| game.players == games[0].players));
        for (index, game) in these.iter().enumerate() {
            visit(game, those.get(index).copied());
        }
        for game in those.iter().skip(these.len()) {
            visit(game, None);
        }
    };
    let mut by_round = games.to_vec();
    by_round.cold_sort_by_key(|game| (game.round, game.opening));
    let rounds = by_round.chunk_by(|one, next| one.round == next.round);
    let shared: usize = rounds.filter(|round| round[0].round != 0 && has_both_colors(round)).map(<[_]>::len).sum();
    if shared * 2 > games.len() {
        for round in by_round.chunk_by_mut(|one, next| one.round == next.round) {
            let is_pair = round.len() == 2;
            for opening in round.chunk_by_mut(|one, next| is_pair || one.opening == next.opening) {
                pair_in_order(opening);
            }
        }
    } else {
        games.cold_sort_by_key(|game| game.opening);
        for opening in games.chunk_by_mut(|one, next| one.opening == next.opening) {
            let at_once = if opening[0].opening == 0 { 1 } else { opening.len() };
            for games in opening.chunks_mut(at_once) {
                pair_in_order(games);
            }
        }
    }
}
