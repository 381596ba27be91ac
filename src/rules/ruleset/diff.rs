//! Where two rulesets differ. Their compiled laws decide that, and not how their files are written.

use std::collections::HashMap;

use super::{
    Engine, Ruleset, at_any_width, describe,
    describe::{DescribedRule, Topic, Words},
};
use crate::{
    rules::{
        board::{Color, MovePattern, Passage, Purpose, SquareSet, Zone},
        engine::{Kind, Laws, Position, Stride},
    },
    sort::ColdSort,
};

/// A topic on which two rulesets differ, and what each says of it.
#[derive(Debug)]
pub(crate) struct Difference {
    pub topic: String,
    pub texts: [String; 2],
}

pub(crate) fn differences(one: &Ruleset, other: &Ruleset) -> Vec<Difference> {
    let sides = ComparedRuleset::pair(one, other);
    let rows = [one, other].map(describe::rows);
    let mut topics = Vec::new();
    for (side, rows) in sides.iter().zip(&rows) {
        let new: Vec<_> = rows.iter().map(|row| (side.shared(row.topic), row.topic.name(side.ruleset))).collect();
        topics.extend(
            new.into_iter().filter(|(topic, _)| topics.iter().all(|(seen, _)| seen != topic)).collect::<Vec<_>>(),
        );
    }
    topics.cold_sort_by_key(|(topic, _)| topic.section());
    let difference = |(topic, name): (Topic, &str)| {
        let found = [0, 1].map(|at| rows[at].iter().find(|row| sides[at].shared(row.topic) == topic));
        let missing = match topic {
            Topic::Piece(_) => "no such piece",
            Topic::OtherStarts => "none",
            _ => "no such rule",
        };
        let is_same =
            found[0].zip(found[1]).is_some_and(|(ours, theirs)| sides[0].agrees(ours.topic, &sides[1], theirs.topic));
        let text = |row: Option<&DescribedRule>| row.map_or(missing.into(), |row| row.text.clone());
        (!is_same).then(|| Difference { topic: name.into(), texts: found.map(text) })
    };
    topics.into_iter().filter_map(difference).collect()
}

/// One of the two rulesets.
struct ComparedRuleset<'r> {
    ruleset: &'r Ruleset,
    /// By [`Kind::ordinal`]: a kind that is the same for the same piece in both.
    shared: Vec<Kind>,
    /// Its rows, with each piece named by that kind.
    rows: Vec<DescribedRule>,
}

/// What a piece can do, however its moves are written.
#[derive(PartialEq)]
struct Powers {
    /// Each single move and the zone in which it may end, with the zone from which it may be made.
    moves: HashMap<(MovePattern, Zone), Zone>,
    confined_to: Zone,
    spares_own_kind: bool,
    /// Whether it is minor, royal, and the pawn.
    standing: [bool; 3],
}

/// A starting position, with its pieces as both rulesets know them.
#[derive(PartialEq)]
struct StartPosition {
    pieces: Vec<Option<(Color, Kind, bool)>>,
    in_hand: Vec<(Kind, [u8; 2])>,
    turn: Color,
    /// The squares of the pieces that FEN lists for not having moved, and the one passed.
    rights: Vec<usize>,
    checks_given: [u8; 2],
    halfmoves: u32,
    move_number: u32,
}

impl<'r> ComparedRuleset<'r> {
    /// Pieces are the same if they have the same name, or else the same moves: a knight may be called a horse.
    fn pair(one: &'r Ruleset, other: &'r Ruleset) -> [ComparedRuleset<'r>; 2] {
        let mut unpaired: Vec<_> = one.laws().kinds().collect();
        let mut take = |is_same: &dyn Fn(Kind) -> bool| unpaired.extract_if(.., |&mut kind| is_same(kind)).next();
        let named: Vec<_> = other
            .laws()
            .kinds()
            .map(|theirs| take(&|ours| one.names.piece(ours) == other.names.piece(theirs)))
            .collect();
        let shared = other.laws().kinds().zip(named).map(|(theirs, named)| {
            let alike = || take(&|ours| powers(one.laws(), ours) == powers(other.laws(), theirs));
            named.or_else(alike).unwrap_or(Kind::nth(one.laws().pieces.len() + theirs.ordinal()))
        });
        let shared = shared.collect();
        [ComparedRuleset::new(one, one.laws().kinds().collect()), ComparedRuleset::new(other, shared)]
    }

    fn new(ruleset: &'r Ruleset, shared: Vec<Kind>) -> ComparedRuleset<'r> {
        let names = shared.iter().map(|kind| kind.ordinal().to_string()).collect();
        ComparedRuleset { ruleset, shared, rows: describe::rows_in(ruleset, &Words::comparable(ruleset, names)) }
    }

    fn text(&self, topic: Topic) -> Option<&str> {
        self.rows.iter().find(|row| row.topic == topic).map(|row| row.text.as_str())
    }

    fn kind(&self, kind: Kind) -> Kind {
        self.shared[kind.ordinal()]
    }

    fn shared(&self, topic: Topic) -> Topic {
        if let Topic::Piece(kind) = topic { Topic::Piece(self.kind(kind)) } else { topic }
    }

    /// Whether the laws are the same on a topic that both have a row for.
    fn agrees(&self, topic: Topic, other: &ComparedRuleset<'_>, their_topic: Topic) -> bool {
        let ours = self.ruleset.laws();
        let theirs = other.ruleset.laws();
        match topic {
            Topic::Board => ours.geometry == theirs.geometry,
            Topic::Start => self.starts().first() == other.starts().first(),
            Topic::OtherStarts => same_set(&self.starts()[1..], &other.starts()[1..]),
            Topic::Piece(kind) => {
                // Zones cannot be compared between boards of two sizes, but their names can.
                let resized = |twin| describe::piece(self.ruleset, kind) == describe::piece(other.ruleset, twin);
                matches!(their_topic, Topic::Piece(twin)
                    if powers(ours, kind) == powers(theirs, twin) || (ours.geometry != theirs.geometry && resized(twin)))
            }
            Topic::Rule(..) => self.text(topic) == other.text(topic),
        }
    }

    fn starts(&self) -> Vec<StartPosition> {
        let start = |index| at_any_width!(Engine, &self.ruleset.engine, tables => self.start(&tables.start(index)));
        (0..self.ruleset.start_count()).map(start).collect()
    }

    fn start<B: SquareSet>(&self, position: &Position<'_, B>) -> StartPosition {
        let laws = position.laws();
        let piece = |square| {
            position.piece_at(square).map(|piece| (piece.color, self.kind(piece.kind), position.is_promoted(square)))
        };
        let held = |kind| (self.kind(kind), Color::BOTH.map(|color| position.in_hand(color, kind)));
        let mut in_hand: Vec<_> = laws.kinds().map(held).filter(|&(_, counts)| counts != [0; 2]).collect();
        in_hand.cold_sort();
        let [white, black] =
            Color::BOTH.map(|color| position.castling_partners(color) | position.listed_unmoved(color));
        StartPosition {
            pieces: laws.geometry.squares().map(piece).collect(),
            in_hand,
            turn: position.turn(),
            rights: (white | black).squares().chain(position.en_passant()).map(|square| square.index()).collect(),
            checks_given: Color::BOTH.map(|color| position.checks_given(color)),
            halfmoves: position.halfmoves(),
            move_number: position.move_number(),
        }
    }
}

fn powers(laws: &Laws, kind: Kind) -> Powers {
    let piece = laws.piece(kind);
    let geometry = laws.geometry;
    let everywhere = Zone::everywhere(geometry);
    // So that a piece that is free to go anywhere is the same on any board.
    let unbounded = |zone| if zone == everywhere { Zone::new(u128::MAX, u128::MAX) } else { zone };
    let mut moves: HashMap<_, Zone> = HashMap::new();
    for &Stride { pattern, from, to } in &piece.strides {
        let passage =
            if pattern.passage == Passage::Lame && pattern.is_unit() { Passage::Open } else { pattern.passage };
        let longest =
            (geometry.files.max(geometry.ranks) - 1) / pattern.files.unsigned_abs().max(pattern.ranks.unsigned_abs());
        for (capture, purpose) in [(false, Purpose::MoveOnly), (true, Purpose::CaptureOnly)] {
            if !pattern.serves(capture) {
                continue;
            }
            for range in 1..=pattern.range.min(longest) {
                let origins =
                    moves.entry((MovePattern { range, purpose, passage, ..pattern }, unbounded(to))).or_default();
                *origins = *origins | unbounded(from);
            }
        }
    }
    let standing = [piece.minor, laws.king == Some(kind), laws.pawn == Some(kind)];
    Powers { moves, confined_to: unbounded(piece.confined_to), spares_own_kind: piece.spares_own_kind, standing }
}

fn same_set<T: PartialEq>(ours: &[T], theirs: &[T]) -> bool {
    ours.iter().all(|item| theirs.contains(item)) && theirs.iter().all(|item| ours.contains(item))
}
