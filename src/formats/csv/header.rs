//! Finds the header of a games table and its separator, below any title.

use super::rows::RowReader;
use crate::{
    formats::table::{
        header::{self, ROWS_SEARCHED},
        layout::Layout,
        titles::ColumnMap,
    },
    game::record::{decode, starts_moves, starts_with_tag},
    query::Field,
};

pub(super) struct Header {
    pub delimiter: u8,
    pub layout: Layout,
    /// How many bytes of the file end with it.
    pub end: usize,
}

impl Header {
    /// The header under whichever separator names most columns, or else gives most.
    pub fn find(head: &[u8], map: &ColumnMap) -> Option<Header> {
        let lines = head.split(|byte| b"\r\n".contains(byte)).filter(|line| !line.trim_ascii().is_empty());
        let lines: Vec<_> = lines.take(ROWS_SEARCHED).collect();
        let mut best: Option<Header> = None;
        for delimiter in *b",;\t|" {
            if delimiter != b',' && !head.contains(&delimiter) {
                continue;
            }
            let rows: Vec<_> = lines.iter().map(|line| cells(line, delimiter)).collect();
            let Some((index, layout)) = header::find(&rows, map) else { continue };
            let merit = |layout: &Layout| (layout.known(), layout.titles.len());
            if best.as_ref().is_none_or(|best| merit(&layout) > merit(&best.layout)) {
                let end = nom::Offset::offset(head, lines[index]) + lines[index].len();
                best = Some(Header { delimiter, layout, end });
            }
        }
        best
    }

    /// Whether it shows a text with no telling name to be a table.
    pub fn is_sure(&self, head: &[u8]) -> bool {
        let lines = |end| head[..end].split(|byte| b"\r\n".contains(byte)).map(<[u8]>::trim_ascii_start);
        let is_named = match (self.layout.named, &self.layout.titles[..]) {
            // `Moves` or `PGN` alone is as likely a title.
            (_, [title]) => title.trim().eq_ignore_ascii_case("movetext"),
            (3.., _) | (2, [_, _]) => true,
            _ => self.layout.has(&Field::Movetext),
        };
        // A title or a line of a comment may look like a short header.
        let is_in_comment = memchr::memrchr2(b'{', b'}', &head[..self.end]).is_some_and(|brace| head[brace] == b'{');
        let is_in_pgn = is_in_comment
            || lines(self.end).any(starts_moves)
            || (self.layout.named < 3 && (head[..self.end].contains(&b'{') || lines(head.len()).any(starts_with_tag)));
        is_named && !is_in_pgn
    }
}

fn cells(line: &[u8], delimiter: u8) -> Vec<String> {
    let mut rows = RowReader::new(line, delimiter, 0);
    rows.next();
    rows.cells.iter().map(|cell| decode(cell).0.into_owned()).collect()
}
