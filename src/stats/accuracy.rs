//! How well players chose their moves, by the evaluations in the games' comments.

use std::iter;

use super::{
    facts,
    merge::{Named, mergeable},
    report::{Cell, Report, ReportTable},
    score::Mean,
    view::View,
};
use crate::{
    game::{
        annotation::{AnnotatedMove, Annotations, Judgement, chances},
        record::Known,
        replay::Game,
    },
    rules::{board::Color, engine::Piece, play::Board},
    words::count,
};

const PHASES: [&str; 3] = ["opening", "middlegame", "endgame"];
const OPENING: usize = 0;
const MIDDLEGAME: usize = 1;
const ENDGAME: usize = 2;

/// Each band of time left, with the seconds at which it starts.
const TIME_BANDS: [(f64, &str); 6] = [
    (0.0, "under 10 s"),
    (10.0, "10–30 s"),
    (30.0, "30–60 s"),
    (60.0, "1–3 min"),
    (180.0, "3–10 min"),
    (600.0, "10 min or more"),
];

/// A game's accuracy is kept as a whole number of these parts of a percent.
const PARTS: f64 = 10_000.0;

const COLUMNS: [(&str, &str); 7] = [
    ("games", "Games"),
    ("moves", "Moves"),
    ("acpl", "Mean loss"),
    ("accuracy", "Accuracy"),
    ("inaccuracies", "Inaccuracies"),
    ("mistakes", "Mistakes"),
    ("blunders", "Blunders"),
];

mergeable! {
    pub(super) struct Accuracy {
        /// Games in which a move could be judged, and those in which none could.
        pub scored: u64,
        pub unscored: u64,
        pub all: Play,
        pub players: Named<Play> => Players,
        pub phases: Vec<Losses>,
        pub time_left: Vec<Losses>,
    }
}

mergeable! {
    pub(super) struct Play {
        /// One for each game.
        pub accuracy: Mean,
        pub losses: Losses,
    }
}

mergeable! {
    pub(super) struct Losses {
        /// One for each move.
        pub centipawns: Mean,
        pub inaccuracies: u64,
        pub mistakes: u64,
        pub blunders: u64,
    }
}

impl Accuracy {
    pub fn add(&mut self, game: &Game<'_>) {
        if !game.is_valid() {
            return;
        }
        let annotations = Annotations::of(game);
        let moves = annotations.main_line();
        let is_counted = |mv: &AnnotatedMove| mv.annotation.eval_loss.is_some() && facts::is_wanted(game, mv.mover);
        if !moves.iter().any(is_counted) {
            self.unscored += 1;
            return;
        }
        self.scored += 1;
        self.phases.resize_with(PHASES.len(), Losses::default);
        self.time_left.resize_with(TIME_BANDS.len(), Losses::default);
        for (mv, phase) in iter::zip(moves, phases(game)).filter(|(mv, _)| is_counted(mv)) {
            self.phases[phase].add(mv);
            let band = mv.annotation.clock.and_then(|clock| TIME_BANDS.iter().rposition(|&(from, _)| clock >= from));
            if let Some(band) = band {
                self.time_left[band].add(mv);
            }
        }
        let accuracies = game_accuracies(moves, game.record.known(Known::Fen).is_none());
        for (side, accuracy) in iter::zip(Color::BOTH, accuracies) {
            let own = || moves.iter().filter(|mv| mv.mover == side && is_counted(mv));
            let Some(accuracy) = accuracy.filter(|_| own().next().is_some()) else { continue };
            let player = facts::player(game, side).map(|name| self.players.at(&name));
            for play in player.into_iter().chain([&mut self.all]) {
                play.accuracy.extend(Some((accuracy * PARTS).round() as u32));
                for mv in own() {
                    play.losses.add(mv);
                }
            }
        }
    }

    pub fn report(&self, view: &View<'_>, report: &mut Report) {
        report.figure("scored_games", "With scores", self.scored);
        for ((key, title), cell) in iter::zip(COLUMNS, self.all.cells()).skip(1) {
            report.figure(key, title, if self.scored > 0 { cell } else { Cell::Null });
        }
        let players = self.players.ranked(|play| play.losses.centipawns.count()).into_iter();
        let rows = players.map(|(name, play)| [name.into()].into_iter().chain(play.cells()).collect());
        // People are shown only 20 players, so that the tables below stay in sight.
        let most = view.rows(20, 20, usize::MAX);
        let columns = [("player", "Player")].into_iter().chain(COLUMNS);
        report.table("players", "By player", view.table_of(most, columns, rows));
        report.table("phases", "By phase", breakdown(("phase", "Phase"), iter::zip(PHASES, &self.phases), view));
        let bands = iter::zip(TIME_BANDS.map(|(_, name)| name), &self.time_left).rev();
        report.table("time_left", "By time left", breakdown(("time_left", "Time left"), bands, view));
        if self.scored == 0 {
            report.notes.push("no game has scores, such as [%eval 0.3] or {+0.30/20}, on two moves in a row; `adli analyse` adds them".into());
        } else if self.unscored > 0 {
            report.notes.push(format!("left out, for want of scores: {}", count(self.unscored, "game")));
        }
    }
}

fn breakdown<'a>(
    name: (&'static str, &'static str),
    rows: impl Iterator<Item = (&'static str, &'a Losses)>,
    view: &View<'_>,
) -> ReportTable {
    let [_, moves, acpl, _, inaccuracies, mistakes, blunders] = COLUMNS;
    let columns = [name, moves, acpl, inaccuracies, mistakes, blunders, ("blunder_rate", "Blunder rate")];
    let row = |(name, losses): (&str, &Losses)| {
        let rate = Cell::share(losses.blunders, losses.centipawns.count());
        [name.into()].into_iter().chain(losses.cells()).chain([rate]).collect()
    };
    let rows: Vec<_> = rows.filter(|(_, losses)| losses.centipawns.count() > 0).map(row).collect();
    view.table_of(usize::MAX, columns, rows.into_iter()).with_bars("blunder_rate")
}

impl Play {
    /// A cell for each of the [`COLUMNS`].
    fn cells(&self) -> [Cell; 7] {
        let [moves, acpl, inaccuracies, mistakes, blunders] = self.losses.cells();
        let accuracy = self.accuracy.get().map(|parts| Cell::Decimal(parts / PARTS)).into();
        [self.accuracy.count().into(), moves, acpl, accuracy, inaccuracies, mistakes, blunders]
    }
}

impl Losses {
    fn add(&mut self, mv: &AnnotatedMove) {
        self.centipawns.extend(mv.annotation.eval_loss.map(i32::unsigned_abs));
        match mv.annotation.judgement {
            Some(Judgement::Inaccuracy) => self.inaccuracies += 1,
            Some(Judgement::Mistake) => self.mistakes += 1,
            Some(Judgement::Blunder) => self.blunders += 1,
            None => {}
        }
    }

    fn cells(&self) -> [Cell; 5] {
        let moves = self.centipawns.count().into();
        let mean = self.centipawns.get().map(Cell::Decimal).into();
        [moves, mean, self.inaccuracies.into(), self.mistakes.into(), self.blunders.into()]
    }
}

/// The index in [`PHASES`] of each ply. Lichess's limits for chess, 10 and 6 of the 14 pieces that are
/// neither kings nor pawns, are taken as shares of any ruleset's.
fn phases<'g>(game: &'g Game<'_>) -> impl Iterator<Item = usize> + 'g {
    const OPENING_MOVES: u32 = 10;
    let pieces = |board: &Board<'_>| -> u32 {
        let laws = board.ruleset().laws();
        let kinds = laws.kinds().filter(|&kind| Some(kind) != laws.king && Some(kind) != laws.pawn);
        let in_play = |piece| board.count(piece) + u32::from(board.in_hand(piece));
        kinds.flat_map(|kind| Color::BOTH.map(|color| in_play(Piece { color, kind }))).sum()
    };
    game.cursor().into_iter().flat_map(move |mut cursor| {
        let full = pieces(&Board::start(cursor.board().ruleset(), 0));
        let mut left = pieces(cursor.board());
        iter::from_fn(move || {
            let mv = cursor.peek()?;
            let board = cursor.board();
            let phase = if left * 14 <= full * 6 {
                ENDGAME
            } else if left * 14 <= full * 10 || board.move_number() > OPENING_MOVES {
                MIDDLEGAME
            } else {
                OPENING
            };
            // Pieces in hand are still in play.
            let takes_from_play = board.captured(mv).is_some() && !board.ruleset().laws().captures_to_hand;
            cursor.step();
            if takes_from_play {
                left = left.min(pieces(cursor.board()));
            }
            Some(phase)
        })
    })
}

/// Lichess's accuracy for each side: halfway between the harmonic mean of its moves' accuracies,
/// and their mean weighted by how much the chances were swinging at the time.
fn game_accuracies(moves: &[AnnotatedMove], has_usual_start: bool) -> [Option<f64>; 2] {
    const START: i32 = 15;
    let percent = |centipawns| 50.0 + 50.0 * chances(centipawns);
    let scored = || moves.iter().enumerate().filter_map(|(ply, mv)| Some((ply, mv, mv.capped_eval()?)));
    let percents: Vec<_> = iter::once(START).chain(scored().map(|(.., eval)| eval)).map(percent).collect();
    let width = ((percents.len() - 1) / 10).clamp(2, 8);

    let mut sums = [AccuracySums::default(); 2];
    for (at, (ply, mv, _)) in (1..).zip(scored()) {
        if mv.annotation.eval_loss.is_none() && !(ply == 0 && has_usual_start) {
            continue;
        }
        let fall = (percents[at - 1] - percents[at]) * mv.mover.pick(1.0, -1.0);
        let accuracy = move_accuracy(fall);
        let window = &percents[(at + 1).saturating_sub(width)..][..width];
        let mean = window.iter().sum::<f64>() / width as f64;
        let variance = window.iter().map(|value| (value - mean) * (value - mean)).sum::<f64>() / width as f64;
        let weight = variance.sqrt().clamp(0.5, 12.0);
        sums[mv.mover.index()].add(accuracy, weight);
    }
    sums.map(AccuracySums::game_accuracy)
}

/// Lichess's accuracy for a move by which the mover's chances fell so many percent.
fn move_accuracy(fall: f64) -> f64 {
    if fall > 0.0 { (103.1668 * (-0.04354 * fall).exp() - 2.1669).clamp(0.0, 100.0) } else { 100.0 }
}

/// Sums over the accuracies of one side's moves.
#[derive(Clone, Copy, Default)]
struct AccuracySums {
    moves: f64,
    inverses: f64,
    weights: f64,
    weighted: f64,
}

impl AccuracySums {
    fn add(&mut self, accuracy: f64, weight: f64) {
        self.moves += 1.0;
        self.inverses += 1.0 / accuracy.max(1.0);
        self.weights += weight;
        self.weighted += weight * accuracy;
    }

    fn game_accuracy(self) -> Option<f64> {
        let harmonic_mean = self.moves / self.inverses;
        let weighted_mean = self.weighted / self.weights;
        (self.moves > 0.0).then_some((harmonic_mean + weighted_mean) / 2.0)
    }
}
