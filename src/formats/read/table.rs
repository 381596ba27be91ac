//! The formats that are read, and which of them a stream is in.

use std::io;

use encoding_rs::Encoding;

use super::{
    foreign,
    raw_chunk::{RawChunks, ReaderSettings, invalid},
};
#[cfg(feature = "chessbase")]
use crate::formats::chessbase;
use crate::formats::{
    book, csv, dhtmlxq, epd, gib,
    input::{FilePriority, Storage, Stream, extensions},
    json, parquet, pgn, shogi, workbook, wxf, xqf,
};

/// A format in which games are read.
#[derive(Debug)]
pub(crate) struct InputFormat {
    /// Its files' extensions. For a format of text, these are also its names after `--from`.
    names: &'static [&'static str],
    content: Content,
    rank: FilePriority,
    /// Whether a file that starts so is surely in it.
    recognises: fn(head: &[u8]) -> bool,
    /// Starts on a file, to hand it out in chunks.
    pub(super) open: for<'a> fn(Stream<'a>, &ReaderSettings) -> io::Result<RawChunks<'a>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Content {
    /// Decoded before it is read.
    Text,
    /// Known only by its first bytes.
    Binary,
}

/// The first is PGN, which is also what any other text is read as.
#[rustfmt::skip]
pub(super) static FORMATS: &[InputFormat] = {
    use {Content::{Binary, Text}, FilePriority::{Exports, Games, Parts}};
    &[
        InputFormat { names: &["pgn"], content: Text, rank: Games, recognises: pgn::read::recognises, open: pgn::read::open },
        InputFormat { names: &["json", "jsonl", "ndjson"], content: Text, rank: Exports, recognises: json::read::recognises, open: json::read::open },
        InputFormat { names: &["wxf"], content: Text, rank: Games, recognises: wxf::read::recognises, open: wxf::read::open },
        InputFormat { names: &["gib"], content: Text, rank: Games, recognises: gib::read::recognises, open: gib::read::open },
        InputFormat { names: &["csa"], content: Text, rank: Games, recognises: shogi::csa::read::recognises, open: shogi::csa::read::open },
        InputFormat { names: &["kif", "kifu", "ki2", "ki2u"], content: Text, rank: Games, recognises: shogi::kif::read::recognises, open: shogi::kif::read::open },
        InputFormat { names: &["usi", "sfen"], content: Text, rank: Games, recognises: shogi::usi::recognises, open: shogi::usi::open },
        InputFormat { names: &["epd", "fen"], content: Text, rank: Exports, recognises: epd::read::recognises, open: epd::read::open },
        InputFormat { names: &["csv", "tsv"], content: Text, rank: Exports, recognises: csv::read::recognises, open: csv::read::open },
        InputFormat { names: &["dhtmlxq", "ubb"], content: Text, rank: Games, recognises: dhtmlxq::read::recognises, open: dhtmlxq::read::open },
        InputFormat { names: &["book"], content: Text, rank: Exports, recognises: book::read::recognises, open: book::read::open },
        InputFormat { names: &["parquet"], content: Binary, rank: Parts, recognises: parquet::read::recognises, open: parquet::read::open },
        InputFormat { names: &["xlsx", "xlsm", "xlsb", "xls", "ods"], content: Binary, rank: Exports, recognises: workbook::recognises, open: workbook::open },
        InputFormat { names: &["xqf"], content: Binary, rank: Games, recognises: xqf::read::recognises, open: xqf::read::open },
        #[cfg(feature = "chessbase")]
        InputFormat { names: &["cbh"], content: Binary, rank: FilePriority::Database, recognises: chessbase::read::is_database, open: chessbase::read::open },
        #[cfg(feature = "chessbase")]
        InputFormat { names: &["cbv"], content: Binary, rank: Games, recognises: chessbase::read::is_archive, open: chessbase::read::open },
    ]
};

impl InputFormat {
    /// What `--from` takes.
    pub fn names() -> impl Iterator<Item = &'static str> {
        formats_with(Content::Text).flat_map(|format| format.names).copied()
    }

    pub fn named(name: &str) -> Option<&'static InputFormat> {
        FORMATS.iter().find(|format| format.names.contains(&name))
    }

    pub(super) fn is_pgn(&self) -> bool {
        self.names == FORMATS[0].names
    }

    /// A stream's format, told by what the user chose, its content or its name; and the stream as that format takes it.
    pub(super) fn of<'a>(
        stream: Stream<'a>,
        chosen: Option<&'static InputFormat>,
        encoding: Option<&'static Encoding>,
        settings: &ReaderSettings,
    ) -> io::Result<(&'static InputFormat, Stream<'a>)> {
        if let Some(format) = formats_with(Content::Binary).find(|format| (format.recognises)(&stream.head)) {
            return Ok((format, Stream { storage: Storage { encoding, ..stream.storage }, ..stream }));
        }
        let extension = if chosen.is_none() { extensions(&stream.name).0 } else { None };
        if let Some(refusal) =
            extension.as_deref().and_then(|extension| foreign::refusal_of_file(extension, &stream.head))
        {
            return Err(invalid(refusal));
        }
        let named = extension.as_deref().and_then(InputFormat::named);
        if stream.head.trim_ascii().is_empty() && named.is_some_and(|format| format.content == Content::Binary) {
            return Err(invalid("this file is empty, though even one with no games has some bytes in this format"));
        }
        let mut text = stream.into_text(encoding)?;
        if chosen.is_none() && dhtmlxq::read::may_be_web_page(without_mark(&text.head)) {
            text.lengthen_head(dhtmlxq::read::PAGE_HEAD);
        }
        let head = without_mark(&text.head);
        let by_columns = || if csv::read::is_table(head, &settings.columns) { InputFormat::named("csv") } else { None };
        let by_content = || formats_with(Content::Text).find(|format| (format.recognises)(head)).or_else(by_columns);
        let by_name = || named.filter(|format| format.content == Content::Text);
        Ok((chosen.or_else(by_content).or_else(by_name).unwrap_or(&FORMATS[0]), text))
    }
}

fn without_mark(head: &[u8]) -> &[u8] {
    head.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(head)
}

fn formats_with(content: Content) -> impl Iterator<Item = &'static InputFormat> {
    FORMATS.iter().filter(move |format| format.content == content)
}

/// How readily a folder or an archive stands for a file of this name.
pub(crate) fn rank(name: &str) -> Option<FilePriority> {
    let extension = extensions(name).0?;
    match InputFormat::named(&extension) {
        Some(format) => Some(format.rank),
        None if foreign::holds_games(&extension) => Some(FilePriority::Unreadable),
        None => (extension == "txt").then_some(FilePriority::Text),
    }
}

/// Whether an extension is that of some format of games, whether or not adli reads it.
pub(crate) fn is_format_of_games(extension: &str) -> bool {
    InputFormat::named(extension).is_some() || foreign::holds_games(extension)
}
