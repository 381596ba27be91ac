//! A whole picture: the board, its pieces, the pockets and the caption.

use unicode_width::UnicodeWidthStr;

use super::{
    board::{BoardArea, mark},
    markup::{FRAME, MARGIN, MARK, PAPER, SQUARE, escaped, text},
    pieces,
};
use crate::rules::board::{Color, Diagram};

/// The height of a line of the caption.
const LINE: u32 = 38;
/// How many of the picture's units make a pixel, unless the page says otherwise.
const UNITS_PER_PIXEL: u32 = 2;

/// The board from White's side.
pub(crate) fn diagram(diagram: &Diagram) -> String {
    seen_by(Color::White, diagram, &[])
}

/// The board with `viewer`'s side at the bottom. The lines of the caption stand under it.
pub(crate) fn seen_by(viewer: Color, diagram: &Diagram, caption: &[String]) -> String {
    let board = BoardArea::new(diagram, viewer, MARGIN + pocket_height(diagram, !viewer));
    let width = board.right + MARGIN;
    let foot = board.bottom + MARGIN + pocket_height(diagram, viewer);
    let height = foot + if caption.is_empty() { 0 } else { LINE * caption.len() as u32 + LINE / 2 };
    let to_move = format!("{} to move", diagram.side(diagram.turn));
    let mut body = board.draw() + &turn(&board, &to_move);
    body.extend(diagram.marked.iter().map(|&square| placed(board.corner(square), &mark(diagram.style.board))));
    for (square, figure) in diagram.geometry.squares().zip(&diagram.cells) {
        if let Some(figure) = figure {
            body += &placed(board.corner(square), &pieces::piece(figure, diagram, viewer));
        }
    }
    body.extend(Color::BOTH.map(|color| pocket(&board, color)));
    body.extend((1..).zip(caption).map(|(row, line)| caption_line(line, row, width, foot)));
    document(width, height, &if caption.is_empty() { to_move } else { caption.join("; ") }, &body)
}

/// The board alone, for a page to put pieces on. Its corner is at [`MARGIN`], both ways.
pub(crate) fn empty_board(viewer: Color, diagram: &Diagram) -> String {
    let board = BoardArea::new(diagram, viewer, MARGIN);
    document(board.right + MARGIN, board.bottom + MARGIN, "", &board.draw())
}

fn document(width: u32, height: u32, label: &str, body: &str) -> String {
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{}" height="{}" role="img" aria-label="{}" font-family="Helvetica,Arial,sans-serif" text-anchor="middle" stroke-width="3" stroke-linejoin="round" stroke-linecap="round">
<rect width="{width}" height="{height}" rx="12" fill="{PAPER}"/>
{body}</svg>
"#,
        width / UNITS_PER_PIXEL,
        height / UNITS_PER_PIXEL,
        escaped(label),
    )
}

fn placed((x, y): (u32, u32), drawing: &str) -> String {
    format!(r#"<g transform="translate({x} {y})">{drawing}</g>"#) + "\n"
}

/// SVG neither wraps nor measures text, so a long line gets type small enough for any usual font.
fn caption_line(line: &str, row: u32, width: u32, foot: u32) -> String {
    let largest = if row == 1 { 28 } else { 20 };
    let y = foot + row * LINE - 8;
    let size = ((width - MARGIN) as usize * 5 / (3 * line.width().max(1))).clamp(1, largest);
    format!(r#"<g font-size="{size}" fill="{FRAME}">{}</g>"#, text(width / 2, y, escaped(line))) + "\n"
}

/// A dot of the mover's colour, on the mover's side.
fn turn(board: &BoardArea<'_>, title: &str) -> String {
    let Diagram { turn, style, .. } = *board.diagram;
    let y = if turn == board.viewer { board.bottom - SQUARE / 2 } else { board.top + SQUARE / 2 };
    format!(
        r#"<circle cx="{}" cy="{y}" r="12" fill="{}" stroke="{FRAME}"><title>{title}</title></circle>"#,
        board.right + MARGIN / 2,
        pieces::paint(turn, style)
    ) + "\n"
}

/// A pocket takes as many rows as it needs, each as wide as the board.
fn pocket_height(diagram: &Diagram, color: Color) -> u32 {
    let kinds = diagram.pockets.iter().filter(|(figure, _)| figure.color == color).count() as u32;
    SQUARE * kinds.div_ceil(diagram.geometry.files.into())
}

fn pocket(board: &BoardArea<'_>, color: Color) -> String {
    let diagram = board.diagram;
    let files = u32::from(board.diagram.geometry.files);
    let top = if color == board.viewer { board.bottom + MARGIN - 8 } else { MARGIN - 12 };
    let mut svg = String::new();
    for (slot, (figure, count)) in (0..).zip(diagram.pockets.iter().filter(|(piece, _)| piece.color == color)) {
        let mut drawing = pieces::piece(figure, diagram, board.viewer);
        if *count > 1 {
            drawing += &format!(
                r#"<circle cx="82" cy="76" r="17" fill="{MARK}"/><g font-size="24" font-weight="bold" fill="{PAPER}">{}</g>"#,
                text(82, 84, count)
            );
        }
        svg += &placed((MARGIN + slot % files * SQUARE, top + slot / files * SQUARE), &drawing);
    }
    svg
}
