//! A node for each position of few pieces that is met. Positions that are images of each other share one.

use std::array::from_fn;

use foldhash::HashMap;

use crate::rules::{
    board::{Color, Square, SquareSet},
    engine::{
        Position,
        analysis::{MOST_PIECES, Material, Placement},
    },
};

/// The most symmetries that a board has.
const SYMMETRIES: usize = 8;
const NO_PAGE: u32 = u32::MAX;

/// The index of a position's status.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Node(u32);

/// A placement's number under each symmetry. The first two slots give the high half, which chooses
/// a page, and the last two give the place in it. Fewer symmetries than eight are repeated.
#[derive(Clone, Copy, Default)]
struct Images([i32; SYMMETRIES]);

/// A position, by its table and its placement.
#[derive(Clone, Copy)]
pub(super) struct Address {
    table: usize,
    turn: Color,
    placement: Placement,
    images: Images,
}

/// The positions of one material.
struct MaterialTable<B> {
    material: Material<B>,
    /// What each square of each slot adds to a placement's numbers.
    terms: [Vec<Images>; MOST_PIECES],
    /// Where each page starts. Few are ever met if a pawn or a confined king is among the first slots.
    pages: Vec<u32>,
}

pub(super) struct Tables<'t, B: SquareSet, Status> {
    /// Any position of the game.
    model: Position<'t, B>,
    area: u32,
    numbers: HashMap<Material<B>, usize>,
    tables: Vec<MaterialTable<B>>,
    /// Each page's table, and its place in that table's list.
    pages: Vec<(usize, u32)>,
    statuses: Vec<Status>,
}

impl Address {
    /// How many different positions share its node.
    pub fn weight(&self) -> u16 {
        let Images(images) = self.images;
        (SYMMETRIES / images.iter().filter(|&&image| image == images[0]).count()) as u16
    }
}

impl<'t, B: SquareSet, Status: Copy + Default> Tables<'t, B, Status> {
    pub fn new(model: Position<'t, B>) -> Self {
        let area = model.laws().geometry.area() as u32;
        Tables { model, area, numbers: HashMap::default(), tables: Vec::new(), pages: Vec::new(), statuses: Vec::new() }
    }

    /// The memory in use. Once the nodes' numbers are running out, it is more than any limit.
    pub fn bytes(&self) -> Option<usize> {
        let area = self.area as usize;
        let table = 2 * area * area * size_of::<u32>() + MOST_PIECES * area * size_of::<Images>();
        (self.statuses.len() < i32::MAX as usize).then(|| self.tables.len() * table + size_of_val(&self.statuses[..]))
    }

    /// None if there are too many pieces.
    pub fn address(&mut self, position: &Position<'t, B>) -> Option<Address> {
        let (material, placement) = position.material()?;
        let table = *self.numbers.entry(material).or_insert_with(|| {
            self.tables.push(MaterialTable::new(position, material));
            self.tables.len() - 1
        });
        Some(self.placed(table, placement, position.turn()))
    }

    fn placed(&self, table: usize, placement: Placement, turn: Color) -> Address {
        let terms: [_; MOST_PIECES] = from_fn(|slot| self.tables[table].terms[slot][placement[slot].index()]);
        Address { table, turn, placement, images: Images(from_fn(|at| terms.iter().map(|term| term.0[at]).sum())) }
    }

    /// The node of a position. A new one has the default status.
    pub fn node(&mut self, address: &Address) -> Node {
        self.node_of(address.table, address.images, address.turn)
    }

    /// The node of the position in which the piece on `from` stands on `to`, and the other side is to move.
    #[inline]
    pub fn shifted(&mut self, address: &Address, from: Square, to: Square) -> Node {
        // Slots with no piece on the board come first.
        let slot = address.placement.iter().rposition(|&square| square == from).unwrap_or_default();
        let terms = &self.tables[address.table].terms[slot];
        let from = terms[from.index()].0;
        let to = terms[to.index()].0;
        self.node_of(address.table, Images(from_fn(|at| address.images.0[at] - from[at] + to[at])), !address.turn)
    }

    #[inline]
    fn node_of(&mut self, table: usize, Images(images): Images, turn: Color) -> Node {
        let least = images.into_iter().fold(i32::MAX, i32::min).cast_unsigned();
        let page = (least >> 16) * 2 + turn.pick(0, 1);
        let start = &mut self.tables[table].pages[page as usize];
        if *start == NO_PAGE {
            *start = self.statuses.len() as u32;
            self.statuses.resize(self.statuses.len() + self.area.pow(2) as usize, Status::default());
            self.pages.push((table, page));
        }
        Node(*start + (least & 0xFFFF))
    }

    /// One of the positions that have this node.
    pub fn position(&self, Node(node): Node) -> (Position<'t, B>, Address) {
        let area = self.area;
        let (table, page) = self.pages[(node / area.pow(2)) as usize];
        let high = page / 2;
        let low = node % area.pow(2);
        let turn = Color::BOTH[page as usize % 2];
        let placement = [high / area, high % area, low / area, low % area].map(|square| Square(square as u8));
        (self.model.assembled(&self.tables[table].material, placement, turn), self.placed(table, placement, turn))
    }

    #[inline]
    pub fn status(&mut self, Node(node): Node) -> &mut Status {
        &mut self.statuses[node as usize]
    }
}

impl<B: SquareSet> MaterialTable<B> {
    fn new(model: &Position<'_, B>, material: Material<B>) -> MaterialTable<B> {
        let geometry = model.laws().geometry;
        let symmetries = model.symmetries(&material);
        let area = geometry.area() as i32;
        let terms = from_fn(|slot| {
            let scale = if material.is_on_board(slot) { [area << 16, 1 << 16, area, 1][slot] } else { 0 };
            let image = |square, at: usize| symmetries[at % symmetries.len()].image(geometry, square);
            geometry.squares().map(|square| Images(from_fn(|at| scale * i32::from(image(square, at).0)))).collect()
        });
        MaterialTable { material, terms, pages: vec![NO_PAGE; 2 * geometry.area().pow(2)] }
    }
}
