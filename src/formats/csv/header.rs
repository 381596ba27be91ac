//! Finds the header of a games table and its separator, below any title.

use super::rows::Rows;
use crate::{
    formats::table::layout::Layout,
    game::record::{decode, starts_moves, starts_with_tag},
    query::Field,
};

/// How far down the header may stand.
const LINES_SEARCHED: usize = 20;

pub(super) struct Header {
    pub delimiter: u8,
    pub titles: Vec<String>,
    pub layout: Layout,
    /// How many bytes of the file end with it.
    pub end: usize,
}

impl Header {
    /// The line that names most columns, down to the first that is surely a header or holds moves.
    pub fn find(head: &[u8]) -> Option<Header> {
        let lines = head.split(|byte| b"\r\n".contains(byte)).filter(|line| !line.trim_ascii().is_empty());
        let mut best: Option<Header> = None;
        for line in lines.take(LINES_SEARCHED) {
            let end = nom::Offset::offset(head, line) + line.len();
            let delimiters = b",;\t|".iter().filter(|&&delimiter| delimiter == b',' || line.contains(&delimiter));
            for &delimiter in delimiters {
                let mut rows = Rows::new(line, delimiter, 0);
                rows.next();
                if best.is_some() && rows.cells.iter().any(|cell| cell.starts_with(b"1.") && starts_moves(cell)) {
                    return best;
                }
                let titles: Vec<_> = rows.cells.iter().map(|title| decode(title).0.into_owned()).collect();
                let layout = Layout::new(&titles);
                if layout.known() > best.as_ref().map_or(0, |best| best.layout.known()) {
                    best = Some(Header { delimiter, titles, layout, end });
                }
            }
            if best.as_ref().is_some_and(|best| best.titles.len() > 1 && best.layout.holds_games()) {
                break;
            }
        }
        best
    }

    /// Whether it shows a text with no telling name to be a table.
    pub fn is_sure(&self, head: &[u8]) -> bool {
        let lines = |end| head[..end].split(|byte| b"\r\n".contains(byte)).map(<[u8]>::trim_ascii_start);
        let is_named = match (self.layout.named, &self.titles[..]) {
            // `Moves` or `PGN` alone is as likely a title.
            (_, [title]) => title.trim().eq_ignore_ascii_case("movetext"),
            (3.., _) | (2, [_, _]) => true,
            _ => self.layout.has(&Field::Movetext),
        };
        // A title or a line of a comment may look like a short header.
        let is_in_pgn = lines(self.end).any(starts_moves)
            || (self.layout.named < 3 && (head[..self.end].contains(&b'{') || lines(head.len()).any(starts_with_tag)));
        is_named && !is_in_pgn
    }
}
