//! The board without its pieces: squares or points, river, palaces and coordinates.

use super::markup::{FRAME, MARGIN, MARK, SQUARE, text};
use crate::rules::board::{Color, Diagram, Square, Surface};

const LIGHT: &str = "#f1e4c8";
const DARK: &str = "#bf9f78";
/// A board of one colour, on which both sides' pieces stand out.
const PLAIN: &str = "#e6cfa3";
const LINE: &str = "#7d6445";
const WATER: &str = "#b9cfc8";

const HALF: u32 = SQUARE / 2;

/// A diagram's board, and where its edges lie. The left edge is at [`MARGIN`].
pub(super) struct BoardArea<'a> {
    pub diagram: &'a Diagram,
    pub viewer: Color,
    pub top: u32,
    pub right: u32,
    pub bottom: u32,
}

impl<'a> BoardArea<'a> {
    pub fn new(diagram: &'a Diagram, viewer: Color, top: u32) -> BoardArea<'a> {
        let side = |squares: u8| SQUARE * u32::from(squares);
        let right = MARGIN + side(diagram.geometry.files);
        let bottom = top + side(diagram.geometry.ranks);
        BoardArea { diagram, viewer, top, right, bottom }
    }

    fn x(&self, file: u8) -> u32 {
        MARGIN + SQUARE * u32::from(self.viewer.pick(file, self.diagram.geometry.files - 1 - file))
    }

    fn y(&self, rank: u8) -> u32 {
        self.top + SQUARE * u32::from(self.viewer.pick(self.diagram.geometry.ranks - 1 - rank, rank))
    }

    /// A square's upper left corner.
    pub fn corner(&self, square: Square) -> (u32, u32) {
        (self.x(self.diagram.geometry.file(square)), self.y(self.diagram.geometry.rank(square)))
    }

    pub fn draw(&self) -> String {
        let edge = format!("M{MARGIN} {}H{}V{}H{MARGIN}z", self.top, self.right, self.bottom);
        let (ground, pattern) = match self.diagram.style.board {
            Surface::Chequered => (LIGHT, self.dark_squares() + &self.stream()),
            Surface::Plain => (PLAIN, self.grid() + &self.stream()),
            Surface::Points => (PLAIN, self.points()),
        };
        let diagonals = self.palaces() + &self.long_diagonals();
        let coordinates = self.coordinates();
        format!(
            r#"<path d="{edge}" fill="{ground}"/>{pattern}{diagonals}<path d="{edge}" fill="none" stroke="{FRAME}"/>
{coordinates}
"#
        )
    }

    fn dark_squares(&self) -> String {
        let dark = self.diagram.geometry.squares().filter(|&square| self.diagram.is_dark(square));
        let path: String = dark
            .map(|square| self.corner(square))
            .map(|(x, y)| format!("M{x} {y}h{SQUARE}v{SQUARE}h-{SQUARE}z"))
            .collect();
        format!(r#"<path d="{path}" fill="{DARK}"/>"#)
    }

    /// The lines between squares.
    fn grid(&self) -> String {
        let BoardArea { top, right, bottom, .. } = *self;
        let files = every_square(MARGIN + SQUARE, right - SQUARE).map(|x| format!("M{x} {top}V{bottom}"));
        let ranks = every_square(top + SQUARE, bottom - SQUARE).map(|y| format!("M{MARGIN} {y}H{right}"));
        lines(&files.chain(ranks).collect::<String>())
    }

    /// Where the middle of the river lies.
    fn river(&self) -> Option<u32> {
        self.diagram.river_bank().map(|_| self.top.midpoint(self.bottom))
    }

    /// The river, where squares leave it no room of its own.
    fn stream(&self) -> String {
        let stream = |y| format!(r#"<path d="M{MARGIN} {}H{}v16H{MARGIN}z" fill="{WATER}"/>"#, y - 8, self.right);
        self.river().map(stream).unwrap_or_default()
    }

    /// The lines through the points. Only the outer files cross a river.
    fn points(&self) -> String {
        let left = MARGIN + HALF;
        let right = self.right - HALF;
        let top = self.top + HALF;
        let bottom = self.bottom - HALF;
        let files = every_square(left, right).map(|x| match self.river() {
            Some(y) if x != left && x != right => format!("M{x} {top}V{}m0 {SQUARE}V{bottom}", y - HALF),
            _ => format!("M{x} {top}V{bottom}"),
        });
        let ranks = every_square(top, bottom).map(|y| format!("M{left} {y}H{right}"));
        let water = |y| format!(r#"<path d="M{left} {}H{right}v{SQUARE}H{left}z" fill="{WATER}"/>"#, y - HALF);
        let border = format!("M{} {}H{}V{}H{0}z", left - 9, top - 9, right + 9, bottom + 9);
        self.river().map(water).unwrap_or_default() + &lines(&files.chain(ranks).chain([border]).collect::<String>())
    }

    fn palaces(&self) -> String {
        let Some(corners) = self.diagram.palace else { return String::new() };
        let diagonals = |color| {
            let centres = corners.map(|square| self.corner(self.diagram.geometry.seen_by(color, square)));
            let [(x1, y1), (x2, y2)] = centres.map(|(x, y)| (x + HALF, y + HALF));
            format!("M{x1} {y1}L{x2} {y2}M{x1} {y2}L{x2} {y1}")
        };
        lines(&Color::BOTH.map(diagonals).concat())
    }

    fn long_diagonals(&self) -> String {
        let BoardArea { top, right, bottom, .. } = *self;
        let cross = || lines(&format!("M{MARGIN} {top}L{right} {bottom}M{MARGIN} {bottom}L{right} {top}"));
        self.diagram.style.diagonals.then(cross).unwrap_or_default()
    }

    fn coordinates(&self) -> String {
        let Diagram { geometry, first_rank, .. } = self.diagram;
        let files =
            (0..geometry.files).map(|file| text(self.x(file) + HALF, self.bottom + 33, char::from(b'a' + file)));
        let ranks = (0..geometry.ranks).map(|rank| text(MARGIN / 2, self.y(rank) + 59, rank + first_rank));
        format!(r#"<g font-size="26" fill="{FRAME}">{}</g>"#, files.chain(ranks).collect::<String>())
    }
}

/// What marks a square at the origin. It is outlined as well as tinted, so that it shows in black and white.
pub(crate) fn mark(surface: Surface) -> String {
    let side = SQUARE - 6;
    let rounding = if surface == Surface::Points { 22 } else { 0 };
    format!(
        r#"<rect x="3" y="3" width="{side}" height="{side}" rx="{rounding}" fill="{MARK}" fill-opacity=".3" stroke="{MARK}" stroke-width="5"/>"#
    )
}

fn every_square(first: u32, last: u32) -> impl Iterator<Item = u32> {
    (first..=last).step_by(SQUARE as usize)
}

fn lines(path: &str) -> String {
    format!(r#"<path d="{path}" fill="none" stroke="{LINE}" stroke-width="2.5"/>"#)
}
