//! A game's record in the `.cba` file: comments, symbols, arrows, clocks and evaluations.

use std::{fmt::Write, slice};

use encoding_rs::Encoding;
use memchr::memmem;
use nom::{
    Parser,
    bytes::complete::take,
    combinator::{all_consuming, map_opt},
    multi::{length_data, many0},
    number::complete::{be_i24, be_u8, be_u16, be_u24},
};

use super::{part::big_endian, text};
use crate::{game::record::Builder, rules::board::Color, sort::ColdSort, words::clock};

// The kinds that are read.
const TEXT_AFTER: u8 = 0x02;
const SYMBOLS: u8 = 0x03;
const SQUARES: u8 = 0x04;
const ARROWS: u8 = 0x05;
const TIME_SPENT: u8 = 0x07;
const WHITE_CLOCK: u8 = 0x16;
const BLACK_CLOCK: u8 = 0x17;
const EVALUATION: u8 = 0x21;
const TIME_CONTROL: u8 = 0x24;
const TEXT_BEFORE: u8 = 0x82;

/// The kinds that PGN has no form for, as the Morphy project lists them.
const LEFT_OUT: [(u8, &str); 14] = [
    (0x09, "training questions"),
    (0x10, "sounds"),
    (0x11, "pictures"),
    (0x13, "quoted games"),
    (0x14, "pawn structures"),
    (0x15, "piece paths"),
    (0x18, "marks of critical positions"),
    (0x19, "correspondence moves"),
    (0x1C, "web links"),
    (0x20, "videos"),
    (0x22, "medals"),
    (0x23, "colours of variations"),
    (0x25, "times in videos"),
    (0x61, "correspondence headers"),
];

/// A record starts with its game's number, four bytes that never vary, a count, and its own length.
const HEAD: usize = 14;

pub(super) struct Annotations<'a> {
    /// In the order of their moves.
    items: Vec<StoredAnnotation<'a>>,
    encoding: &'static Encoding,
}

struct StoredAnnotation<'a> {
    /// Its move's place in the stored order. None for the whole game.
    node: Option<usize>,
    kind: u8,
    data: &'a [u8],
}

impl<'a> Annotations<'a> {
    pub fn none(encoding: &'static Encoding) -> Annotations<'a> {
        Annotations { items: Vec::new(), encoding }
    }

    /// None if the record is damaged, or is not that of the game with this number. An empty one is no record.
    pub fn parse(record: &'a [u8], number: u64, encoding: &'static Encoding) -> Option<Annotations<'a>> {
        if record.is_empty() {
            return Some(Annotations::none(encoding));
        }
        let (game, mut items) = items(record)?;
        items.cold_sort_by_key(|item| item.node);
        // The Morphy library gives every record the number 0.
        (game == 0 || u64::from(game) == number & 0xFF_FFFF).then_some(Annotations { items, encoding })
    }

    /// Each kind that the game has and its record will lack, in words.
    pub fn left_out(&self) -> impl Iterator<Item = String> {
        self.items.iter().filter_map(|item| match item.kind {
            SYMBOLS if item.node.is_none() => Some("symbols that stand on no move".into()),
            TEXT_AFTER | TEXT_BEFORE | SYMBOLS | SQUARES | ARROWS | TIME_SPENT => None,
            WHITE_CLOCK | BLACK_CLOCK | TIME_CONTROL => None,
            EVALUATION => item.command().is_none().then(|| "evaluations that give no score".into()),
            kind => Some(match LEFT_OUT.iter().find(|(known, _)| *known == kind) {
                Some((_, name)) => (*name).into(),
                None => format!("annotations of the kind {kind:#04X}"),
            }),
        })
    }

    /// Gives a move one more symbol, unless it has that one.
    pub fn add_symbol(&mut self, node: Option<usize>, symbol: &'a u8) {
        if !self.on(node).iter().any(|item| item.kind == SYMBOLS && item.data.contains(symbol)) {
            let index = self.items.partition_point(|item| item.node <= node);
            self.items.insert(index, StoredAnnotation { node, kind: SYMBOLS, data: slice::from_ref(symbol) });
        }
    }

    /// As PGN's tag has it. Each period is stored as its time, its increment, its moves and a kind.
    pub fn time_control(&self) -> Option<String> {
        const REST_OF_GAME: u64 = 1000;
        let item = self.items.iter().find(|item| item.kind == TIME_CONTROL)?;
        let mut periods = Vec::new();
        for period in item.data.as_chunks::<11>().0 {
            let [time, increment] = [0..4, 4..8].map(|field| big_endian(&period[field]) as f64 / 100.0);
            let moves = big_endian(&period[8..10]);
            if time == 0.0 && increment == 0.0 {
                break;
            }
            let is_last = moves == 0 || moves >= REST_OF_GAME;
            let mut text = if is_last { time.to_string() } else { format!("{moves}/{time}") };
            if increment > 0.0 {
                _ = write!(text, "+{increment}");
            }
            periods.push(text);
            if is_last {
                break;
            }
        }
        (!periods.is_empty()).then(|| periods.join(":"))
    }

    /// Gives any that lie past the last of so many moves to `last`, as ChessBase does.
    pub fn fit(&mut self, moves: usize, last: Option<usize>) {
        if self.items.last().is_some_and(|item| item.node >= Some(moves)) {
            for item in self.items.iter_mut().filter(|item| item.node >= Some(moves)) {
                item.node = last;
            }
            self.items.cold_sort_by_key(|item| item.node);
        }
    }

    /// What a side's clock showed at the end.
    pub fn last_clock(&self, color: Color) -> Option<String> {
        let item = self.on(None).iter().find(|item| item.kind == color.pick(WHITE_CLOCK, BLACK_CLOCK))?;
        item.hundredths().map(time)
    }

    /// Adds what stands before the first move.
    pub fn introduce(&self, record: &mut Builder<'_>) {
        self.comments(self.on(None).iter().filter(|item| !matches!(item.kind, WHITE_CLOCK | BLACK_CLOCK)), record);
    }

    /// Adds a move with all that is said of it.
    #[inline]
    pub fn add_move(&self, node: usize, word: &str, record: &mut Builder<'_>) {
        let items = self.on(Some(node));
        if items.is_empty() {
            record.mv(word);
            return;
        }
        self.comments(items.iter().filter(|item| item.kind == TEXT_BEFORE), record);
        record.mv(word);
        let symbols = items.iter().filter(|item| item.kind == SYMBOLS).flat_map(|item| item.data);
        for &nag in symbols.filter(|&&nag| nag != 0) {
            record.nag(nag);
        }
        self.comments(items.iter().filter(|item| item.kind != TEXT_BEFORE), record);
    }

    #[inline]
    fn on(&self, node: Option<usize>) -> &[StoredAnnotation<'a>] {
        let rest = &self.items[self.items.partition_point(|item| item.node < node)..];
        &rest[..rest.partition_point(|item| item.node == node)]
    }

    /// One comment for all the commands, and one for each text, since those may be in several languages.
    fn comments<'i>(&self, items: impl Iterator<Item = &'i StoredAnnotation<'i>> + Clone, record: &mut Builder<'_>) {
        let commands = items.clone().filter_map(StoredAnnotation::command).collect::<Vec<_>>().join(" ");
        let texts = items.filter_map(StoredAnnotation::text).map(|bytes| text::comment(bytes, self.encoding));
        for comment in [commands].into_iter().chain(texts).filter(|comment| !comment.is_empty()) {
            record.comment(&comment);
        }
    }
}

impl<'a> StoredAnnotation<'a> {
    /// Without its language.
    fn text(&self) -> Option<&'a [u8]> {
        self.data.get(2..).filter(|_| matches!(self.kind, TEXT_AFTER | TEXT_BEFORE))
    }

    fn hundredths(&self) -> Option<u64> {
        (self.data.len() == 4 && self.data[0] < 0x80).then(|| big_endian(self.data))
    }

    /// As ChessBase writes it in PGN.
    fn command(&self) -> Option<String> {
        let (name, argument) = match (self.kind, self.data) {
            (SQUARES, data) => ("csl", marks(data, 2)?),
            (ARROWS, data) => ("cal", marks(data, 3)?),
            (WHITE_CLOCK | BLACK_CLOCK, _) => ("clk", time(self.hundredths()?)),
            (TIME_SPENT, &[hours, minutes, seconds, hundredths]) => {
                let whole = [hours, minutes, seconds].into_iter().fold(0, |sum, part| sum * 60 + u64::from(part));
                ("emt", time(whole * 100 + u64::from(hundredths % 100)))
            }
            (EVALUATION, &[low, high, unit @ (0 | 1), 0, depth, 0]) => match i16::from_le_bytes([low, high]) {
                score if unit == 0 => ("eval", format!("{:.2},{depth}", f64::from(score) / 100.0)),
                0 => return None,
                moves => ("eval", format!("#{moves},{depth}")),
            },
            _ => return None,
        };
        Some(format!("[%{name} {argument}]"))
    }
}

/// A record's annotations, with the number of its game.
fn items(record: &[u8]) -> Option<(u32, Vec<StoredAnnotation<'_>>)> {
    let data = length_data(map_opt(be_u16::<_, ()>, |length| length.checked_sub(6)));
    let item =
        (be_i24, be_u8, data).map(|(node, kind, data)| StoredAnnotation { node: node.try_into().ok(), kind, data });
    let (_, (game, _, items)) = all_consuming((be_u24, take(HEAD - 3), many0(item))).parse(record).ok()?;
    Some((game, items))
}

/// The texts in a stretch of the file. Records have gaps between them, so each is found by its fixed bytes.
pub(super) fn texts(mut file: &[u8]) -> Vec<&[u8]> {
    let mut texts = Vec::new();
    while let Some(start) = file.get(3..).and_then(|rest| memmem::find(rest, &[1, 0, 14, 14])) {
        let rest = &file[start..];
        let length = rest.get(10..HEAD).map_or(0, big_endian) as usize;
        let Some((record, after)) = rest.split_at_checked(length.max(HEAD)) else { break };
        if let Some((_, items)) = items(record) {
            texts.extend(items.iter().filter_map(StoredAnnotation::text));
        }
        file = after;
    }
    texts
}

/// Each mark is a colour, and squares counted from 1 along the files.
fn marks(data: &[u8], width: usize) -> Option<String> {
    let mark = |mark: &[u8]| {
        let color = match mark[0] {
            3 => 'Y',
            4 => 'R',
            7 => 'B',
            _ => 'G',
        };
        mark[1..].iter().try_fold(String::from(color), |mut text, number| {
            let number = number.checked_sub(1).filter(|&number| number < 64)?;
            text.extend([b'a' + number / 8, b'1' + number % 8].map(char::from));
            Some(text)
        })
    };
    Some(data.chunks_exact(width).filter_map(mark).collect::<Vec<_>>().join(",")).filter(|marks| !marks.is_empty())
}

fn time(hundredths: u64) -> String {
    let seconds = hundredths / 100;
    let fraction = hundredths % 100;
    let mut text = clock(seconds).to_string();
    if fraction > 0 {
        _ = write!(text, ".{fraction:02}");
    }
    text
}
