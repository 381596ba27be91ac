//! What each kind of piece does, and where it goes.

use super::{
    merge::{Named, mergeable, total},
    report::{Cell, HeatMap, Report, Section},
    view::{Medium, View},
};
use crate::{
    game::replay::Game,
    rules::engine::{Action, MAX_KINDS},
};

const COLUMNS: [(&str, &str); 11] = [
    ("ruleset", "Ruleset"),
    ("piece", "Piece"),
    ("moves", "Moves"),
    ("share", "Share"),
    ("captures", "Captures"),
    ("captured", "Taken"),
    ("checks", "Checks"),
    ("promotions", "Promotes"),
    ("promoted_to", "Chosen"),
    ("drops", "Drops"),
    ("squares_visited", "Squares"),
];

mergeable! {
    pub(super) struct Pieces {
        pub rulesets: Named<PieceSet> => Rulesets,
    }
}

mergeable! {
    pub(super) struct PieceSet {
        pub pieces: Named<PieceCounts> => Pieces,
    }
}

mergeable! {
    pub(super) struct PieceCounts {
        pub moves: u64,
        pub captures: u64,
        pub captured: u64,
        pub checks: u64,
        pub promotions: u64,
        pub promoted_to: u64,
        pub drops: u64,
        /// Arrivals by rank and file. Ranks are counted from the mover's own side.
        pub squares: Vec<Vec<u64>>,
    }
}

impl Pieces {
    pub fn add(&mut self, game: &Game<'_>) {
        if !game.is_valid() {
            return;
        }
        let Some(mut cursor) = game.cursor() else { return };
        let ruleset = cursor.board().ruleset();
        let geometry = cursor.board().ruleset().geometry();
        let pieces = &mut self.rulesets.at(ruleset.name()).pieces;
        // For each kind of piece, the index of its counts.
        let mut rows = [0; MAX_KINDS];
        for kind in ruleset.laws().kinds() {
            rows[kind.ordinal()] = pieces.index_of(ruleset.names.piece(kind));
            // Games' own tags can give one name to boards of several sizes.
            let squares = &mut pieces.at_index(rows[kind.ordinal()]).squares;
            squares.resize(squares.len().max(geometry.ranks.into()), Vec::new());
            for rank in squares.iter_mut() {
                rank.resize(rank.len().max(geometry.files.into()), 0);
            }
        }
        while let Some(mv) = cursor.peek() {
            if mv.is_pass() {
                cursor.step();
                continue;
            }
            let board = cursor.board();
            let taken = board.captured(mv);
            let square = geometry.seen_by(board.turn(), board.destination(mv));
            cursor.step();
            let mover = pieces.at_index(rows[mv.kind.ordinal()]);
            mover.moves += 1;
            mover.captures += u64::from(taken.is_some());
            mover.checks += u64::from(cursor.board().in_check());
            mover.promotions += u64::from(mv.promotion.some().is_some());
            mover.drops += u64::from(mv.action == Action::Drop);
            mover.squares[usize::from(geometry.rank(square))][usize::from(geometry.file(square))] += 1;
            if let Some(kind) = taken {
                pieces.at_index(rows[kind.ordinal()]).captured += 1;
            }
            if let Some(kind) = mv.gated.some() {
                pieces.at_index(rows[kind.ordinal()]).drops += 1;
            }
            if let Some(kind) = mv.promotion.some() {
                pieces.at_index(rows[kind.ordinal()]).promoted_to += 1;
            }
        }
    }

    pub fn report(&self, view: &View<'_>, report: &mut Report) {
        let mut rows = Vec::new();
        let mut maps = Vec::new();
        for (ruleset, set) in self.rulesets.ranked(PieceSet::moves) {
            for (piece, counts) in set.pieces.ranked(|counts| counts.moves) {
                rows.push(counts.row(ruleset, piece, set.moves()));
                maps.push(HeatMap { title: format!("{ruleset} {piece}"), squares: counts.squares.clone() });
            }
        }
        maps.truncate(view.table_rows());
        let title = if view.sort.is_some() { "Pieces" } else { "By number of moves" };
        report.table("pieces", title, view.table(COLUMNS, rows.into_iter()));
        if view.medium != Medium::Terminal {
            report.section("squares", "Where each piece moves to, seen from its own side", Section::HeatMaps(maps));
        }
    }
}

impl PieceSet {
    fn moves(&self) -> u64 {
        total(self.pieces.iter().map(|(_, counts)| counts.moves))
    }
}

impl PieceCounts {
    fn row(&self, ruleset: &str, piece: &str, all_moves: u64) -> Vec<Cell> {
        let visited = self.squares.iter().flatten().filter(|&&arrivals| arrivals > 0).count() as u64;
        let counts =
            [self.captures, self.captured, self.checks, self.promotions, self.promoted_to, self.drops, visited];
        let first = [ruleset.into(), piece.into(), self.moves.into(), Cell::share(self.moves, all_moves)];
        first.into_iter().chain(counts.map(Cell::Count)).collect()
    }
}
