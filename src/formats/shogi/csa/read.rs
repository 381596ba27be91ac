//! Finds where each game starts, and makes a record of its statements.

use std::io;

use nom::Offset;

use super::grammar::{Placement, Statement, statement, statements};
use crate::{
    formats::{
        assembly::{Fault, LineId},
        input::Stream,
        read::{
            chunker,
            raw_chunk::{RawChunks, ReaderSettings},
        },
        shogi::{
            draft::Draft,
            ending::FOUL,
            grid::{Grid, USUAL, owned_by},
            headers::Tags,
            moves::Meaning,
            records::{Records, lines, text_lines},
        },
    },
    game::record::Builder,
    rules::{
        board::{Color, Outcome},
        notation::script::Script,
    },
    words::{count, excerpt},
};

/// It says so, or its first two lines that are not comments are CSA. One alone might be a title, as `N+P endings` is.
pub(crate) fn recognises(head: &[u8]) -> bool {
    let is_csa = |line| statements(&String::from_utf8_lossy(line)).all(|text| statement(text).is_some());
    head.starts_with(b"'CSA")
        || lines(head).filter(|line| line[0] != b'\'').take(2).filter(|line| is_csa(line)).count() == 2
}

pub(crate) fn open<'a>(stream: Stream<'a>, settings: &ReaderSettings) -> io::Result<RawChunks<'a>> {
    Ok(chunker::chunks(Records { name: "CSA", script: Script::Csa, starts, build }, stream.bytes, settings.chunk_size))
}

/// After a `/`; or, where files were joined, at what can only start a game.
fn starts(text: &[u8]) -> Vec<usize> {
    let mut starts = Vec::new();
    let (mut has_position, mut has_moves, mut is_parted) = (false, false, false);
    // The first `$` after the moves, which is the next game's if there is one.
    let mut header = None;
    for line in lines(text) {
        let starts_game = match line {
            [b'V', b'0'..=b'9', ..] | [b'N', b'+' | b'-', ..] => has_position || has_moves,
            [b'P', b'I' | b'1', ..] => has_moves,
            _ => has_moves && names_encoding(line),
        };
        if is_parted || starts_game {
            let is_first = is_parted || matches!(line[0], b'V' | b'\'');
            starts.push(header.take().filter(|_| !is_first).unwrap_or(text.offset(line)));
            (has_position, has_moves) = (false, false);
        }
        match line[0] {
            b'P' => has_position = true,
            b'+' | b'-' | b'%' => (has_moves, header) = (true, None),
            b'$' if has_moves => _ = header.get_or_insert(text.offset(line)),
            _ => {}
        }
        is_parted = line == b"/";
    }
    starts
}

fn names_encoding(line: &[u8]) -> bool {
    line.starts_with(b"'CSA encoding") || line.starts_with(b"'encoding=")
}

fn build(text: &str, record: &mut Builder<'_>) -> Result<(), Fault> {
    let mut reader =
        Reader { draft: Draft::new(text, Script::Csa), rows: 0, is_over: false, summary: None, comment: Vec::new() };
    for text in text_lines(text).flat_map(statements) {
        reader.read(text)?;
    }
    reader.end_comment();
    if let Some((_, line)) = reader.draft.start.as_ref().filter(|_| !matches!(reader.rows, 0 | 9)) {
        return Err(reader
            .draft
            .fault(line, format!("its position has {}, and not 9", count(reader.rows.into(), "rank"))));
    }
    let Reader { mut draft, summary, .. } = reader;
    draft.stated = draft.stated.or_else(|| outcome_in(summary?, &draft.tags));
    draft.finish(record);
    Ok(())
}

struct Reader<'t> {
    draft: Draft<'t>,
    /// How many ranks of the position have been given.
    rows: u8,
    is_over: bool,
    /// What the server says of a game that has no ending.
    summary: Option<&'t str>,
    /// The lines of a comment that has yet to be added.
    comment: Vec<&'t str>,
}

impl<'t> Reader<'t> {
    fn read(&mut self, text: &'t str) -> Result<(), Fault> {
        let has_begun = self.is_over || self.draft.tree.last(LineId::MAIN).is_some();
        let statement = statement(text);
        if !matches!(statement, Some(Statement::Comment(_))) {
            self.end_comment();
        }
        let meaning = match statement {
            Some(Statement::Move(_)) if self.is_over => Meaning::Unreadable("comes after the end of the game"),
            Some(Statement::Move(words)) => Meaning::Move(words),
            Some(Statement::Usual(_) | Statement::Row(..) | Statement::Placed(..) | Statement::Turn(_))
                if has_begun =>
            {
                Meaning::Unreadable("gives a position after the moves")
            }
            Some(other) => return self.take(other, text).map_err(|why| self.draft.fault(text, why)),
            None if has_begun || text.starts_with(['+', '-', '%']) => {
                return self.draft.push_unknown(LineId::MAIN, text, "is not a statement of CSA");
            }
            None => return Err(self.draft.fault(text, format!("`{}` is no header, position or move", excerpt(text)))),
        };
        self.draft.push(LineId::MAIN, text, meaning)
    }

    /// Takes any statement but a move.
    fn take(&mut self, statement: Statement<'t>, text: &'t str) -> Result<(), String> {
        let draft = &mut self.draft;
        match statement {
            Statement::Comment(_) if names_encoding(text.as_bytes()) => {}
            Statement::Comment(words) => self.remark(words),
            Statement::Header(key, value) => draft.tags.add(key, value),
            Statement::Time(elapsed) if !self.is_over && !draft.time(LineId::MAIN, elapsed) => {
                return Err("a time stands before the first move".into());
            }
            Statement::End(ending) if !self.is_over => {
                draft.ending = Some((ending, text));
                self.is_over = true;
            }
            Statement::Foul(loser) if !self.is_over => {
                draft.stated = Some(Outcome::win(!loser));
                draft.tags.push("Termination", FOUL, text);
                self.is_over = true;
            }
            Statement::Usual(_) if draft.start.is_some() => return Err("it gives a second position".into()),
            Statement::Usual(missing) => {
                let (grid, _) = draft.start.insert((USUAL.clone(), text));
                for (square, piece) in missing {
                    if grid[square].take().is_none_or(|there| owned_by(Color::White, there) != piece) {
                        return Err(format!("the piece that it leaves out is not on {}", Script::Csa.square(square)));
                    }
                }
            }
            Statement::Row(rank, _) if rank != self.rows + 1 => return Err(format!("rank {rank} is out of order")),
            Statement::Row(rank, pieces) => {
                self.rows = rank;
                draft.start.get_or_insert((Grid::EMPTY, text)).0.rows[usize::from(rank - 1)].copy_from_slice(&pieces);
            }
            Statement::Placed(color, pieces) => {
                let (grid, _) = draft.start.get_or_insert((Grid::EMPTY, text));
                pieces.into_iter().try_for_each(|placement| place(grid, color, placement))?;
            }
            Statement::Turn(color) => draft.start.get_or_insert_with(|| (USUAL.clone(), text)).0.turn = color,
            Statement::Furniture | Statement::Time(_) | Statement::End(_) | Statement::Foul(_) | Statement::Move(_) => {
            }
        }
        Ok(())
    }

    /// Takes a comment. In some, floodgate's server gives ratings, the time of the end, and the result.
    fn remark(&mut self, words: &'t str) {
        let tags = &mut self.draft.tags;
        match words.split_once(':') {
            Some(("$END_TIME", time)) => return tags.add("END_TIME", time),
            Some((side @ ("black_rate" | "white_rate"), player)) => {
                if let Some(rating) = player
                    .rsplit(':')
                    .next()
                    .and_then(|rating| rating.parse::<f64>().ok())
                    .filter(|&rating| rating > 0.0)
                {
                    // In shogi, black moves first.
                    tags.push(
                        if side == "black_rate" { "WhiteElo" } else { "BlackElo" },
                        format!("{rating:.0}"),
                        player,
                    );
                }
            }
            Some(("summary", summary)) if !self.is_over => self.summary = Some(summary),
            _ => {}
        }
        self.comment.push(words.strip_prefix('*').unwrap_or(words));
    }

    fn end_comment(&mut self) {
        if !self.comment.is_empty() {
            let tree = &mut self.draft.tree;
            tree.comment(tree.last(LineId::MAIN), &self.comment.join("\n"));
            self.comment.clear();
        }
    }
}

/// The result in `toryo:ash win:birch lose`, whichever player comes first.
fn outcome_in(summary: &str, tags: &Tags<'_>) -> Option<Outcome> {
    let says = |side, verdict| {
        tags.get(side).is_some_and(|name| summary.split(':').any(|part| part.strip_prefix(name) == Some(verdict)))
    };
    let results = [
        (" win", " lose", Outcome::WhiteWins),
        (" lose", " win", Outcome::BlackWins),
        (" draw", " draw", Outcome::Draw),
    ];
    let said =
        Vec::from_iter(results.into_iter().filter(|&(white, black, _)| says("White", white) && says("Black", black)));
    if let [(.., outcome)] = said[..] { Some(outcome) } else { None }
}

fn place(grid: &mut Grid, color: Color, placement: Placement) -> Result<(), String> {
    match placement {
        Placement::Board(square, piece) => {
            if grid[square].replace(owned_by(color, piece)).is_some() {
                return Err(format!("it puts a second piece on {}", Script::Csa.square(square)));
            }
        }
        Placement::Hand(piece) => grid.give(color, piece, 1)?,
        Placement::Rest => {
            let left =
                USUAL.material().into_iter().zip(grid.material()).map(|(all, placed)| all.saturating_sub(placed));
            for (held, left) in grid.hands[color.index()].iter_mut().zip(left) {
                *held += left as u8;
            }
        }
    }
    Ok(())
}
