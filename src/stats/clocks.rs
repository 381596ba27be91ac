//! How players used their time.

use super::{
    facts,
    merge::{Budget, Merge, Named, mergeable},
    report::{Cell, Report, ReportTable},
    score::Mean,
    view::{Medium, View},
};
use crate::{
    game::{annotation::Annotations, replay::Game},
    rules::board::Color,
    words::count,
};

/// Later moves are counted with this one.
const LAST_MOVE: usize = 150;

/// A player is in time trouble with less than this share of the clock after the first move.
const TROUBLE: f64 = 0.1;

const COLUMNS: [(&str, &str); 5] = [
    ("moves", "Moves"),
    ("seconds_spent", "Mean spent"),
    ("seconds_left", "Mean left"),
    ("time_trouble", "In time trouble"),
    ("losses_on_time", "Lost on time"),
];

mergeable! {
    pub(super) struct Clocks {
        /// Games that give a clock or a time, and those that give none.
        pub timed: u64,
        pub untimed: u64,
        /// By the move's number, less one.
        pub moves: Vec<Usage>,
        pub players: Named<PlayerClock> => Players,
    }
}

mergeable! {
    pub(super) struct PlayerClock {
        pub games: u64,
        pub games_in_trouble: u64,
        pub usage: Usage,
    }
}

mergeable! {
    /// Sums over some moves that give a clock or a time. Times are in milliseconds.
    #[derive(Clone, Copy)]
    pub(super) struct Usage {
        pub moves: u64,
        pub spent: Mean,
        pub left: Mean,
        pub in_trouble: u64,
        pub losses_on_time: u64,
    }
}

impl Clocks {
    pub fn add(&mut self, game: &Game<'_>) {
        if !game.is_valid() {
            return;
        }
        let Some(start) = game.start() else { return };
        let annotations = Annotations::of(game);
        let loser = facts::loser_on_time(game);
        let moves = annotations.main_line();
        let mut is_timed = false;
        let plies_before =
            start.move_number().saturating_sub(1).min(LAST_MOVE as u32) as usize * 2 + start.turn().index();
        let row = |ply: usize| ((plies_before + ply) / 2).min(LAST_MOVE - 1);
        self.moves.resize(self.moves.len().max(row(moves.len() + 1) + 1), Usage::default());

        for side in Color::BOTH.into_iter().filter(|&side| facts::is_wanted(game, side)) {
            let first = usize::from(side != start.turn());
            let own = moves.iter().map(|mv| &mv.annotation).enumerate().skip(first).step_by(2);
            let trouble = own.clone().find_map(|(_, mv)| mv.clock).unwrap_or_default() * TROUBLE;
            let mut usage = Usage::default();
            for (ply, mv) in own.filter(|(_, mv)| mv.clock.is_some() || mv.seconds_spent.is_some()) {
                let spent = mv.seconds_spent.map(milliseconds);
                let left = mv.clock.map(milliseconds);
                for usage in [&mut usage, &mut self.moves[row(ply)]] {
                    usage.moves += 1;
                    usage.spent.extend(spent);
                    usage.left.extend(left);
                    usage.in_trouble += u64::from(mv.clock.is_some_and(|clock| clock < trouble));
                }
            }
            if loser == Some(side) {
                usage.losses_on_time = 1;
                let unplayed = moves.len() + (moves.len() + first) % 2;
                self.moves[row(unplayed)].losses_on_time += 1;
            }
            is_timed |= usage.moves > 0;
            if let Some(name) = facts::player(game, side)
                && usage.moves + usage.losses_on_time > 0
            {
                let games_in_trouble = u64::from(usage.in_trouble > 0);
                let more = PlayerClock { games: 1, games_in_trouble, usage };
                self.players.at(&name).merge(more, &mut Budget::new(0));
            }
        }
        if is_timed {
            self.timed += 1;
        } else {
            self.untimed += 1;
        }
    }

    pub fn report(&self, view: &View<'_>, report: &mut Report) {
        let all = Usage::sum(&self.moves);
        report.figure("timed_games", "With times", self.timed);
        for ((key, title), cell) in COLUMNS.into_iter().zip(all.cells()) {
            if key != "seconds_left" {
                report.figure(key, title, cell);
            }
        }
        report.table("by_move", "By move number", self.by_move(view));
        let players = self.players.ranked(|player| player.games).into_iter().map(|(name, player)| {
            let in_trouble = (player.usage.left.count() > 0).then_some(player.games_in_trouble);
            let first = [name.into(), player.games.into()];
            first.into_iter().chain(player.usage.cells()).chain([in_trouble.into()]).collect()
        });
        let columns = [("player", "Player"), ("games", "Games")].into_iter().chain(COLUMNS);
        report.table("players", "By player", view.table(columns.chain([("games_in_time_trouble", "")]), players));

        if self.timed == 0 {
            report.notes.push("no game has clocks or move times, such as [%clk 0:03:00] or {+0.30/20 1.5s}".into());
        } else if self.untimed > 0 {
            report
                .notes
                .push(format!("counted only in losses on time, for want of clocks: {}", count(self.untimed, "game")));
        }
        if all.left.count() > 2 * self.timed && all.spent.count() == 0 {
            report.notes.push("time spent is unknown, since no TimeControl tag gives the increment".into());
        }
    }

    /// Programs get each move, and people five at a time.
    fn by_move(&self, view: &View<'_>) -> ReportTable {
        /// People get the moves after this one in one row.
        const LAST_SHOWN: usize = 80;
        let last = if view.medium == Medium::Program { LAST_MOVE - 1 } else { LAST_SHOWN };
        let step = if view.medium == Medium::Program { 1 } else { 5 };
        let (early, late) = self.moves.split_at(self.moves.len().min(last));
        let spans = (1..).step_by(step).zip(early.chunks(step)).chain([(last + 1, late)]);
        let row = |(from, usage): (usize, Usage)| {
            let name = match view.medium {
                Medium::Program => Cell::Count(from as u64),
                _ if from > last => Cell::Text(format!("{from}+")),
                _ => Cell::Text(format!("{from}–{}", from + step - 1)),
            };
            [name].into_iter().chain(usage.cells()).collect()
        };
        let spans = spans.map(|(from, moves)| (from, Usage::sum(moves)));
        let rows: Vec<_> = spans.filter(|(_, usage)| usage.moves + usage.losses_on_time > 0).map(row).collect();
        let columns = [("move", "Move")].into_iter().chain(COLUMNS);
        view.table_of(usize::MAX, columns, rows.into_iter()).with_bars("seconds_spent")
    }
}

impl Usage {
    fn sum(all: &[Usage]) -> Usage {
        all.iter().fold(Usage::default(), |sum, more| Usage {
            moves: sum.moves + more.moves,
            spent: sum.spent + more.spent,
            left: sum.left + more.left,
            in_trouble: sum.in_trouble + more.in_trouble,
            losses_on_time: sum.losses_on_time + more.losses_on_time,
        })
    }

    /// A cell for each of the [`COLUMNS`].
    fn cells(&self) -> [Cell; 5] {
        let seconds = |mean: Mean| mean.get().map(|milliseconds| Cell::Seconds(milliseconds / 1000.0)).into();
        let trouble = Cell::share(self.in_trouble, self.left.count());
        [self.moves.into(), seconds(self.spent), seconds(self.left), trouble, self.losses_on_time.into()]
    }
}

/// At most 49 days, so that no sum overflows.
fn milliseconds(seconds: f64) -> u32 {
    (seconds * 1000.0 + 0.5) as u32
}
