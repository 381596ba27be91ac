//! A position as SVG. A picture has no id, class or style buffers, so a page may hold any number.

mod pieces;

use unicode_width::UnicodeWidthStr;

use super::text::safe;
use crate::rules::board::{Color, Diagram, Square};

/// The side of a square, in which the pieces are drawn.
const SQUARE: u32 = 100;
/// The paper around the board, where the coordinates stand.
const MARGIN: u32 = 48;
/// The height of a line of the caption.
const LINE: u32 = 38;
/// How many of the picture's units make a pixel, unless the page says otherwise.
const UNITS_PER_PIXEL: u32 = 2;

const PAPER: &str = "#fbf8f1";
const FRAME: &str = "#4a3f35";
const LIGHT: &str = "#f1e4c8";
const DARK: &str = "#bf9f78";
const MARK: &str = "#2f7d6b";

/// The board from White's side.
pub(crate) fn diagram(diagram: &Diagram) -> String {
    seen_by(Color::White, diagram, &[])
}

/// The board with `viewer`'s side at the bottom. The lines of the caption stand under it.
pub(crate) fn seen_by(viewer: Color, diagram: &Diagram, caption: &[String]) -> String {
    let picture = Picture::new(diagram, viewer);
    let (width, foot) = (picture.right + MARGIN, picture.bottom + MARGIN + picture.pocket_height(viewer));
    let height = foot + if caption.is_empty() { 0 } else { LINE * caption.len() as u32 + LINE / 2 };
    let label = if caption.is_empty() { format!("{} to move", diagram.turn) } else { escaped(&caption.join("; ")) };
    let mut svg = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{}" height="{}" role="img" aria-label="{label}" font-family="Helvetica,Arial,sans-serif" text-anchor="middle" stroke-width="3" stroke-linejoin="round" stroke-linecap="round">
<rect width="{width}" height="{height}" rx="12" fill="{PAPER}"/>
"#,
        width / UNITS_PER_PIXEL,
        height / UNITS_PER_PIXEL,
    );
    svg.extend([picture.squares(), picture.marks(), picture.coordinates(), picture.turn(), picture.pieces()]);
    svg.extend(Color::BOTH.map(|color| picture.pocket(color)));
    svg.extend((1..).zip(caption).map(|(row, line)| caption_line(line, row, width, foot)));
    svg + "</svg>\n"
}

/// SVG neither wraps nor measures text, so a long line gets type small enough for any usual font.
fn caption_line(line: &str, row: u32, width: u32, foot: u32) -> String {
    let (largest, y) = (if row == 1 { 28 } else { 20 }, foot + row * LINE - 8);
    let size = ((width - MARGIN) as usize * 5 / (3 * line.width().max(1))).clamp(1, largest);
    format!(r#"<g font-size="{size}" fill="{FRAME}">{}</g>"#, text(width / 2, y, escaped(line))) + "\n"
}

/// A diagram, and where the edges of its board lie. The left edge is at [`MARGIN`].
struct Picture<'a> {
    diagram: &'a Diagram,
    viewer: Color,
    top: u32,
    right: u32,
    bottom: u32,
}

impl<'a> Picture<'a> {
    fn new(diagram: &'a Diagram, viewer: Color) -> Picture<'a> {
        let right = MARGIN + SQUARE * u32::from(diagram.geometry.files);
        let bare = Picture { diagram, viewer, top: 0, right, bottom: 0 };
        let top = MARGIN + bare.pocket_height(!viewer);
        Picture { top, bottom: top + SQUARE * u32::from(diagram.geometry.ranks), ..bare }
    }

    fn x(&self, file: u8) -> u32 {
        MARGIN + SQUARE * u32::from(self.viewer.pick(file, self.diagram.geometry.files - 1 - file))
    }

    fn y(&self, rank: u8) -> u32 {
        self.top + SQUARE * u32::from(self.viewer.pick(self.diagram.geometry.ranks - 1 - rank, rank))
    }

    fn corner(&self, square: Square) -> (u32, u32) {
        (self.x(self.diagram.geometry.file(square)), self.y(self.diagram.geometry.rank(square)))
    }

    fn squares(&self) -> String {
        let geometry = self.diagram.geometry;
        let dark: String = geometry
            .squares()
            .filter(|&square| (geometry.file(square) + geometry.rank(square)).is_multiple_of(2))
            .map(|square| self.corner(square))
            .map(|(x, y)| format!("M{x} {y}h{SQUARE}v{SQUARE}h-{SQUARE}z"))
            .collect();
        let edge = format!("M{MARGIN} {}H{}V{}H{MARGIN}z", self.top, self.right, self.bottom);
        format!(
            r#"<path d="{edge}" fill="{LIGHT}"/><path d="{dark}" fill="{DARK}"/><path d="{edge}" fill="none" stroke="{FRAME}"/>"#
        ) + "\n"
    }

    /// Outlined as well as tinted, so that they show in black and white.
    fn marks(&self) -> String {
        let mark = |&square| {
            let ((x, y), side) = (self.corner(square), SQUARE - 6);
            format!(
                r#"<rect x="{}" y="{}" width="{side}" height="{side}" fill="{MARK}" fill-opacity=".3" stroke="{MARK}" stroke-width="5"/>"#,
                x + 3,
                y + 3
            ) + "\n"
        };
        self.diagram.marked.iter().map(mark).collect()
    }

    fn coordinates(&self) -> String {
        let Diagram { geometry, first_rank, .. } = self.diagram;
        let files =
            (0..geometry.files).map(|file| text(self.x(file) + SQUARE / 2, self.bottom + 33, char::from(b'a' + file)));
        let ranks = (0..geometry.ranks).map(|rank| text(MARGIN / 2, self.y(rank) + 59, rank + first_rank));
        format!(r#"<g font-size="26" fill="{FRAME}">{}</g>"#, files.chain(ranks).collect::<String>()) + "\n"
    }

    /// A dot of the mover's colour, on the mover's side.
    fn turn(&self) -> String {
        let turn = self.diagram.turn;
        let y = if turn == self.viewer { self.bottom - SQUARE / 2 } else { self.top + SQUARE / 2 };
        format!(
            r#"<circle cx="{}" cy="{y}" r="12" fill="{}" stroke="{FRAME}"><title>{turn} to move</title></circle>"#,
            self.right + MARGIN / 2,
            turn.pick("#fff", FRAME)
        ) + "\n"
    }

    fn pieces(&self) -> String {
        let cells = self.diagram.geometry.squares().zip(&self.diagram.cells);
        cells
            .filter_map(|(square, figure)| Some((figure.as_ref()?, self.corner(square))))
            .map(|(figure, (x, y))| pieces::draw(figure, x, y))
            .collect()
    }

    /// A pocket takes as many rows as it needs, each as wide as the board.
    fn pocket_height(&self, color: Color) -> u32 {
        let kinds = self.diagram.pockets.iter().filter(|(figure, _)| figure.color == color).count() as u32;
        SQUARE * kinds.div_ceil(self.diagram.geometry.files.into())
    }

    fn pocket(&self, color: Color) -> String {
        let files = u32::from(self.diagram.geometry.files);
        let top = if color == self.viewer { self.bottom + MARGIN - 8 } else { MARGIN - 12 };
        let mut svg = String::new();
        for (slot, (figure, count)) in (0..).zip(self.diagram.pockets.iter().filter(|(piece, _)| piece.color == color))
        {
            let (x, y) = (MARGIN + slot % files * SQUARE, top + slot / files * SQUARE);
            svg += &pieces::draw(figure, x, y);
            if *count > 1 {
                svg += &format!(
                    r#"<circle cx="{}" cy="{}" r="17" fill="{MARK}"/><g font-size="24" font-weight="bold" fill="{PAPER}">{}</g>"#,
                    x + 82,
                    y + 76,
                    text(x + 82, y + 84, count)
                );
            }
        }
        svg
    }
}

fn text(x: u32, y: u32, content: impl std::fmt::Display) -> String {
    format!(r#"<text x="{x}" y="{y}">{content}</text>"#)
}

/// Users' text, fit for an element or an attribute. XML has no way to write most controls, nor
/// U+FFFE and U+FFFF.
fn escaped(text: &str) -> String {
    safe(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
        .replace(['\u{FFFE}', '\u{FFFF}'], "\u{FFFD}")
}
