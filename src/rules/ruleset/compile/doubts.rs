//! What a ruleset says but cannot mean. It can still be played, so these are warnings.

use crate::rules::{
    board::{Color, SquareSet},
    engine::{Position, Tables},
    ruleset::{Engine, Ruleset, at_any_width, error::Fault, fen},
};

pub(in crate::rules::ruleset) fn doubts(ruleset: &Ruleset) -> Vec<Fault> {
    at_any_width!(Engine, &ruleset.engine, tables => {
        [finished_start(tables), unusable_castling(ruleset, tables), unused_first_moves(ruleset, tables)]
    })
    .into_iter()
    .flatten()
    .collect()
}

fn starts<B: SquareSet>(tables: &Tables<B>) -> impl Iterator<Item = Position<'_, B>> {
    (0..tables.start_count()).map(|start| tables.start(start))
}

fn finished_start<B: SquareSet>(tables: &Tables<B>) -> Option<Fault> {
    let finish = starts(tables).find_map(|start| start.finish())?;
    let message = format!("the game is already over in the starting position: {}, {}", finish.ending, finish.outcome);
    Some(Fault::new(&["start"], message))
}

fn unusable_castling<B: SquareSet>(ruleset: &Ruleset, tables: &Tables<B>) -> Option<Fault> {
    let castling = tables.laws.castling?;
    let loses_rights =
        |text: &String| fen::read(tables, &ruleset.names, text, true).is_ok_and(|read| read.lost_castling);
    if ruleset.spec.start.iter().any(loses_rights) {
        let message =
            "a castling right of the starting position can never be used: its king and partner are not on one rank";
        return Some(Fault::new(&["start"], message));
    }
    let has_right = |start: Position<'_, B>| Color::BOTH.into_iter().any(|color| start.castling_partners(color).any());
    let can_happen = castling.free || castling.dropped_king.is_some() || starts(tables).any(has_right);
    let message =
        "castling can never happen, since no starting position has a right to it; `castling = \"none\"` says so";
    (!can_happen).then(|| Fault::new(&["rules", "castling"], message))
}

/// A pawn's first moves, where every pawn starts beyond the squares that have them.
fn unused_first_moves<B: SquareSet>(ruleset: &Ruleset, tables: &Tables<B>) -> Option<Fault> {
    let laws = &tables.laws;
    let geometry = laws.geometry;
    let pawn = laws.pawn?;
    let own = laws.piece(pawn);
    let zone = own.strides.iter().find(|stride| stride.pattern.first_move)?.from;
    let can_get_there = |start: &Position<'_, B>, color: Color| {
        let rank = |square| geometry.rank(geometry.seen_by(color, square));
        let rearmost = start.pieces(color, pawn).squares().map(rank).min();
        let furthest = zone.of::<B>(color).squares().map(rank).max();
        let retreats = own.has_pattern(|pattern| pattern.ranks < 0);
        rearmost.zip(furthest).is_some_and(|(pawn, zone)| pawn <= zone || retreats)
    };
    let has_pawns = |start: Position<'_, B>| Color::BOTH.into_iter().any(|color| start.pieces(color, pawn).any());
    let is_used = starts(tables).any(|start| Color::BOTH.into_iter().any(|color| can_get_there(&start, color)));
    let name = ruleset.names.piece(pawn);
    let message = format!("no {name} can ever make its first move, since all start beyond `first-moves-from`");
    (!is_used && !laws.drops && starts(tables).any(has_pawns)).then(|| Fault::new(&["pieces", name, "moves"], message))
}
