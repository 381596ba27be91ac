//! The plies that a line's move numbers show to be missing.

use super::{Known, Line, Record, TokenKind};

/// Plies that are missing at one place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Gap {
    /// The indices of the tokens before which it may lie. `4. Be7 5.` does not say whose move is missing.
    pub places: Vec<usize>,
    pub plies: usize,
    /// Whether its one place is a `?` that stands for it.
    pub is_marked: bool,
}

/// What is written under one move number.
#[derive(Default)]
struct Row {
    number: usize,
    /// The index of its first token.
    start: usize,
    moves: Vec<usize>,
    /// The question marks that stand alone.
    marks: Vec<usize>,
    /// Whether it rightly starts with the second player's move.
    is_half: bool,
}

impl Record<'_> {
    /// The gaps of a line, in order. `first_ply` counts from White's move 1.
    pub fn gaps(&self, line: Line<'_>, first_ply: u32) -> Vec<Gap> {
        let rows = self.rows(line, first_ply);
        // Some people number every ply.
        if rows.len() > 2 && rows.iter().all(|row| row.moves.len() < 2) {
            return Vec::new();
        }
        let mut gaps = Vec::new();
        for (at, row) in rows.iter().enumerate() {
            let missing = match rows.get(at + 1) {
                Some(next) if is_in_sequence(&rows, at) => row.room(next).saturating_sub(row.moves.len()),
                Some(_) => 0,
                None => self.missing_from_last(row),
            };
            let marked = missing.min(row.marks.len());
            gaps.extend(row.marks[..marked].iter().map(|&mark| Gap { places: vec![mark], plies: 1, is_marked: true }));

            let end = rows.get(at + 1).map(|next| next.start);
            let anywhere = || row.moves.iter().copied().chain(end).collect();
            let unmarked = missing - marked;
            if unmarked % 2 == 1 {
                let places = if self.lacks_first_move(row) { vec![row.start] } else { anywhere() };
                gaps.push(Gap { places, plies: 1, is_marked: false });
            }
            if unmarked >= 2 {
                let places = if row.moves.len() > 2 { anywhere() } else { Vec::from_iter(end) };
                gaps.push(Gap { places, plies: unmarked / 2 * 2, is_marked: false });
            }
        }
        gaps
    }

    /// Whether a token is `?` or `??`, and is joined to no move.
    pub fn is_lone_question_mark(&self, index: usize) -> bool {
        let token = &self.tokens[index];
        let is_joined = index.checked_sub(1).is_some_and(|before| self.tokens[before].span.end == token.span.start);
        matches!(token.kind, TokenKind::Nag(_)) && !is_joined && matches!(self.slice(token.span), "?" | "??")
    }

    /// Whether a token has a number with the dots that announce the second player's move.
    pub fn is_numbered_as_reply(&self, index: usize) -> bool {
        let Some(number) = self.number_span(index).filter(|_| self.tokens[index].number != 0) else { return false };
        let dots = self.text[number.end as usize..].chars().take_while(|&c| c.is_whitespace() || ".…".contains(c));
        let dots: String = dots.filter(|c| !c.is_whitespace()).collect();
        !matches!(&*dots, "" | ".")
    }

    fn rows(&self, line: Line<'_>, first_ply: u32) -> Vec<Row> {
        let mut rows: Vec<Row> = Vec::new();
        for (index, token) in line.tokens() {
            let number = usize::from(token.number);
            let is_move = matches!(token.kind, TokenKind::Move(_) | TokenKind::Unreadable);
            let row = match rows.last_mut() {
                Some(row) if number == 0 || number == row.number => row,
                Some(_) => rows.push_mut(Row { number, start: index, ..Row::default() }),
                None if number == 0 && !is_move => continue,
                None => {
                    // Where a FEN or a variation gives the other side the move, that is the fault, and no gap.
                    let has_own_start = line.flat().0 > 0 || self.known(Known::Fen).is_some();
                    let is_half = first_ply % 2 == 1 || (has_own_start && self.is_numbered_as_reply(index));
                    let number = if number == 0 { first_ply as usize / 2 + 1 } else { number };
                    rows.push_mut(Row { number, start: index, is_half, ..Row::default() })
                }
            };
            if is_move {
                row.moves.push(index);
            } else if self.is_lone_question_mark(index) {
                row.marks.push(index);
            }
        }
        rows
    }

    /// A line may end with either side's move, so only a `?` that has a number, or a reply with nothing before it, counts.
    fn missing_from_last(&self, row: &Row) -> usize {
        let has_room = row.moves.len() + usize::from(row.is_half) < 2;
        let has_numbered_mark = row.marks.first().is_some_and(|&mark| self.tokens[mark].number != 0);
        usize::from(has_room && (has_numbered_mark || self.lacks_first_move(row)))
    }

    fn lacks_first_move(&self, row: &Row) -> bool {
        !row.is_half && self.is_numbered_as_reply(row.start)
    }
}

impl Row {
    /// How many plies lie between its number and the next row's.
    fn room(&self, next: &Row) -> usize {
        (2 * next.number.saturating_sub(self.number)).saturating_sub(usize::from(self.is_half))
    }
}

/// Whether the rows around the one at `at` bear out its number and the next. One that is mistyped or misplaced leaves
/// a neighbour with more moves than it has room for.
fn is_in_sequence(rows: &[Row], at: usize) -> bool {
    let around = &rows[at.saturating_sub(1)..rows.len().min(at + 3)];
    around.windows(2).all(|pair| pair[0].moves.len() <= pair[0].room(&pair[1]))
}
