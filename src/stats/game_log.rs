//! A short record of each game, for the reports that pair games. A pair may have one game in each of two parts.

use xxhash_rust::xxh3::xxh3_64;

use super::{
    facts,
    merge::{Bound, Budget, Merge, Named},
};
use crate::{game::replay::Game, query::Field, rules::board::Color, sort::ColdSort};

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
    /// White's half points. None if the game is unfinished.
    pub halves: Option<u8>,
    pub is_forfeit: bool,
    /// The round's number, or a hash from [`NAMED_ROUND`] up if it is no number. 0 if it is unknown.
    pub round: u32,
    /// A hash of the position that the game was set to start from. 0 for none.
    pub opening: u64,
    /// A hash of the start and the moves. 0 for none.
    pub moves: u64,
}

pub(super) const NAMED_ROUND: u32 = 1 << 31;

impl Entry {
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
    /// `opening` is the position that the game was set to start from, as [`super::position::key`] has it.
    pub fn add(&mut self, game: &Game<'_>, opening: Option<&str>, moves: u64) {
        let Some([white, black]) = facts::opponents(game) else {
            self.nameless += 1;
            return;
        };
        let round = facts::text(game, &Field::Round).filter(|round| round != "-").map_or(0, |round| {
            let number = round.parse().ok().filter(|number| (1..NAMED_ROUND).contains(number));
            number.unwrap_or_else(|| xxh3_64(round.as_bytes()) as u32 | NAMED_ROUND)
        });
        let halves = game.result().map(|result| result.winner().map_or(1, |winner| Color::pick(winner, 2, 0)));
        let entry = Entry { halves, is_forfeit: facts::is_forfeit(game), round, moves, ..Entry::default() };
        self.push([&white, &black], opening, entry);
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
        let mut games: Vec<_> = self.games.iter().collect();
        games.cold_sort_by_cached_key(|game| game.pairing());
        for games in games.chunk_by_mut(|one, next| one.pairing() == next.pairing()) {
            visit(games[0].pairing(), games);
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
/// Where most rounds hold games of both colours, as fastchess writes them, partners share a round.
/// Otherwise they share an opening. Among several, the first with each colour pair, then the second, and so on.
pub(super) fn pair_up(games: &mut [&Entry], mut visit: impl FnMut(&Entry, Option<&Entry>)) {
    let has_both_colors = |games: &[&Entry]| games.iter().any(|game| game.players != games[0].players);
    let mut pair_in_order = |games: &mut [&Entry]| {
        games.cold_sort_by_key(|game| game.players);
        let (these, those) = games.split_at(games.partition_point(|game| game.players == games[0].players));
        for (index, game) in these.iter().enumerate() {
            visit(game, those.get(index).copied());
        }
        for game in those.iter().skip(these.len()) {
            visit(game, None);
        }
    };
    if let [_] = games {
        return pair_in_order(games);
    }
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
