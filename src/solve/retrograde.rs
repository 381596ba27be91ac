//! Exact proofs for few pieces, by working back from the ends of the game.
//!
//! A *stage* is all the positions that can be reached without an irreversible move. It is explored
//! forwards, solving each later stage as it is met, and then settled backwards, a ply at a time. What
//! is never settled is drawn. Shifts are found again by taking them back; the few other moves within
//! a stage, such as drops, are listed.

use std::{cmp::Reverse, collections::BTreeMap, mem};

use super::{
    Aim, Answer, Limit,
    budget::Budget,
    prover::Prover,
    table::{Node, Tables},
};
use crate::rules::{
    board::{Color, SquareSet},
    engine::{Move, Position},
};

/// What a position is worth to the side to move, with the plies to the end. The better is the greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Worth {
    Lost(u16),
    Drawn,
    Won(Reverse<u16>),
}

/// What is known of a position.
#[derive(Clone, Copy, Default)]
enum Status {
    #[default]
    Unseen,
    /// In the stage at hand, with so many moves that are not known to lose. A shift counts once for
    /// each position that shares the node.
    Open(u16),
    /// The same, with no shift among them. One that is taken back to here was not legal.
    OpenWithoutShifts(u16),
    Settled(Worth),
}

#[derive(Default)]
struct Stage {
    nodes: Vec<Node>,
    /// The positions in which the game is over.
    ends: Vec<(Node, Worth)>,
    /// The moves that are no shifts, each from the second node to the first.
    links: Vec<(Node, Node)>,
    /// Each position's best move to one that was already settled, by the plies left after it.
    exits: BTreeMap<u16, Vec<(Node, Worth)>>,
    /// Roughly what all these hold.
    bytes: usize,
}

pub(super) struct Retrograde<'b, 'p, 't, B: SquareSet> {
    aim: Aim,
    budget: &'b mut Budget<'p>,
    tables: Tables<'t, B, Status>,
    /// What the stages in progress hold.
    bytes: usize,
}

impl Worth {
    /// What a move is worth that leads to such a position.
    fn before(self) -> Worth {
        match self {
            Worth::Lost(plies) => Worth::Won(Reverse(plies + 1)),
            Worth::Drawn => Worth::Drawn,
            Worth::Won(Reverse(plies)) => Worth::Lost(plies + 1),
        }
    }

    /// The winner, and the moves that it needs.
    fn win(self, turn: Color) -> Option<(Color, u32)> {
        match self {
            Worth::Lost(plies) => Some((!turn, u32::from(plies) / 2)),
            Worth::Drawn => None,
            Worth::Won(Reverse(plies)) => Some((turn, u32::from(plies).div_ceil(2))),
        }
    }
}

impl<'b, 'p, 't, B: SquareSet> Retrograde<'b, 'p, 't, B> {
    pub fn new(root: &Position<'t, B>, aim: Aim, budget: &'b mut Budget<'p>) -> Self {
        Retrograde { aim, budget, tables: Tables::new(root.clone()), bytes: 0 }
    }

    /// What a position is worth if the game is over.
    fn ending(&self, position: &Position<'t, B>) -> Option<Worth> {
        Some(match self.aim.winner(position.finish()?) {
            None => Worth::Drawn,
            Some(winner) if winner == position.turn() => Worth::Won(Reverse(0)),
            Some(_) => Worth::Lost(0),
        })
    }

    fn node(&mut self, position: &Position<'t, B>) -> Result<Node, Limit> {
        let address = self.tables.address(position).ok_or(Limit::Memory)?;
        Ok(self.tables.node(&address))
    }

    /// The position must be in no stage that is in progress.
    fn worth(&mut self, position: &Position<'t, B>) -> Result<Worth, Limit> {
        if let Some(worth) = self.ending(position) {
            return Ok(worth);
        }
        let node = self.node(position)?;
        if let Status::Unseen = self.tables.status(node) {
            let stage = self.explore(node)?;
            self.bytes -= stage.bytes;
            self.settle(stage)?;
        }
        let Status::Settled(worth) = *self.tables.status(node) else { unreachable!("an irreversible move led back") };
        Ok(worth)
    }

    /// Finds all the positions of the stage that a node is in.
    fn explore(&mut self, first: Node) -> Result<Stage, Limit> {
        let mut stage = Stage::default();
        let mut moves = Vec::new();
        let mut done = 0;
        self.enter(&mut stage, first);
        while let Some(&node) = stage.nodes.get(done) {
            done += 1;
            self.budget.spend()?;
            let links = stage.links.len();
            self.expand(&mut stage, node, &mut moves)?;
            // The node may be listed in the stage, in the frontier, and as an end or with an exit.
            let bytes = 4 * size_of::<Node>() + size_of_val(&stage.links[links..]);
            stage.bytes += bytes;
            self.bytes += bytes;
            if self.tables.bytes().is_none_or(|bytes| bytes + self.bytes > self.budget.limits.bytes) {
                return Err(Limit::Memory);
            }
        }
        Ok(stage)
    }

    /// Takes a node into the stage, unless it is settled. If it is, gives its worth.
    #[inline]
    fn enter(&mut self, stage: &mut Stage, node: Node) -> Option<Worth> {
        match self.tables.status(node) {
            Status::Settled(worth) => return Some(*worth),
            Status::Open(_) | Status::OpenWithoutShifts(_) => {}
            status @ Status::Unseen => {
                *status = Status::OpenWithoutShifts(0);
                stage.nodes.push(node);
            }
        }
        None
    }

    /// Counts a position's moves, and enters those that stay in the stage.
    fn expand(&mut self, stage: &mut Stage, node: Node, moves: &mut Vec<Move>) -> Result<(), Limit> {
        let (position, address) = self.tables.position(node);
        if let Some(worth) = self.ending(&position) {
            stage.ends.push((node, worth));
            return Ok(());
        }
        moves.clear();
        position.each_move(|mv| moves.push(mv));
        let mut shifts = 0;
        let mut others = 0;
        let mut exit = None::<Worth>;
        for &mv in &*moves {
            let settled = if position.is_shift(mv) {
                let next = self.tables.shifted(&address, mv.from, mv.to);
                let settled = self.enter(stage, next);
                shifts += u16::from(settled.is_none());
                settled
            } else {
                let after = position.after(mv);
                if position.is_irreversible(mv, &after) {
                    Some(self.worth(&after)?)
                } else {
                    let next = self.node(&after)?;
                    let settled = self.enter(stage, next);
                    if settled.is_none() {
                        stage.links.push((next, node));
                        others += 1;
                    }
                    settled
                }
            };
            exit = exit.max(settled.map(Worth::before));
        }
        if let Some(worth @ (Worth::Lost(plies) | Worth::Won(Reverse(plies)))) = exit {
            stage.exits.entry(plies - 1).or_default().push((node, worth));
        }
        let open_moves = shifts * address.weight() + others + u16::from(exit.is_some());
        *self.tables.status(node) =
            if shifts > 0 { Status::Open(open_moves) } else { Status::OpenWithoutShifts(open_moves) };
        Ok(())
    }

    /// Works out the worth of each position of a stage, from the quickest wins and losses to the slowest.
    fn settle(&mut self, Stage { nodes, ends, mut links, mut exits, .. }: Stage) -> Result<(), Limit> {
        links.sort_unstable();
        let mut frontier = Vec::new();
        let mut plies = 0;
        for (node, worth) in ends {
            *self.tables.status(node) = Status::Settled(worth);
            if worth != Worth::Drawn {
                frontier.push(node);
            }
        }
        while !frontier.is_empty() || !exits.is_empty() {
            let mut settled = mem::take(&mut frontier);
            // Neighbouring nodes lie near each other in memory.
            settled.sort_unstable();
            for node in settled {
                self.pass_back(node, &links, &mut frontier);
            }
            for (node, worth) in exits.remove(&plies).unwrap_or_default() {
                self.learn(node, worth, 1, &mut frontier);
            }
            plies += 1;
            if plies >= u16::MAX - 1 {
                return Err(Limit::Depth);
            }
        }
        for node in nodes {
            if let status @ (Status::Open(_) | Status::OpenWithoutShifts(_)) = self.tables.status(node) {
                *status = Status::Settled(Worth::Drawn);
            }
        }
        Ok(())
    }

    /// Tells each position that has a move to a newly settled one what that move is worth.
    fn pass_back(&mut self, node: Node, links: &[(Node, Node)], frontier: &mut Vec<Node>) {
        let Status::Settled(worth) = *self.tables.status(node) else { return };
        let (position, address) = self.tables.position(node);
        let worth = worth.before();
        let weight = address.weight();
        for to in position.occupied().squares() {
            for from in position.shift_origins(to).squares() {
                let earlier = self.tables.shifted(&address, to, from);
                if let Status::Open(_) = self.tables.status(earlier) {
                    self.learn(earlier, worth, weight, frontier);
                }
            }
        }
        let links = &links[links.partition_point(|&(to, _)| to < node)..];
        for &(_, earlier) in links.iter().take_while(|&&(to, _)| to == node) {
            self.learn(earlier, worth, 1, frontier);
        }
    }

    /// Notes the worth of so many of a position's moves. Since shorter ones come first, the first
    /// that wins is the quickest, and the last that loses is the slowest.
    #[inline]
    fn learn(&mut self, node: Node, worth: Worth, moves: u16, frontier: &mut Vec<Node>) {
        let status = self.tables.status(node);
        let (Status::Open(open_moves) | Status::OpenWithoutShifts(open_moves)) = status else { return };
        *open_moves -= moves;
        if *open_moves == 0 || worth > Worth::Drawn {
            *status = Status::Settled(worth);
            frontier.push(node);
        }
    }
}

impl<'t, B: SquareSet> Prover<'t, B> for Retrograde<'_, '_, 't, B> {
    fn wins(&mut self, position: &Position<'t, B>, winner: Color, moves: u32) -> Result<bool, Limit> {
        let win = self.worth(position)?.win(position.turn());
        Ok(win.is_some_and(|(side, needed)| side == winner && needed <= moves))
    }

    fn answer(&mut self, position: &Position<'t, B>, stipulated: Option<u32>) -> Result<Answer, Limit> {
        let us = position.turn();
        Ok(match (self.worth(position)?.win(us), stipulated) {
            (Some((winner, moves)), _) if winner == us && moves <= stipulated.unwrap_or(moves) => Answer::Win(moves),
            (_, Some(_)) => Answer::None,
            (Some((_, moves)), None) => Answer::Loss(moves),
            (None, None) => Answer::Draw,
        })
    }
}

const _: () = assert!(size_of::<Status>() == 4, "the memory that the manual states rests on it");
