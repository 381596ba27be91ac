//! What surrounds the games in a file: a header, brackets, or Parquet's row groups.

use std::{io, io::Write, mem};

use super::{Document, Encoded, Plan};
#[cfg(feature = "parquet")]
use crate::formats::parquet::write::ParquetFile;
use crate::formats::{Format, csv::CsvRows, shogi, table::RowSink};

/// A file that encoded games are added to. It is whole only once it is finished.
pub(crate) struct Container<W: Write + Send>(Framing<W>);

enum Framing<W: Write + Send> {
    Plain(W),
    /// KIF's one game, or CSA's with lines between them.
    Shogi {
        writer: W,
        format: Format,
        is_empty: bool,
    },
    Array {
        writer: W,
        is_empty: bool,
    },
    #[cfg(feature = "parquet")]
    Parquet(Box<ParquetFile<W>>),
    Document(W, Box<dyn Document>),
}

impl<W: Write + Send> Container<W> {
    pub fn new(plan: &Plan, mut writer: W) -> io::Result<Container<W>> {
        if let Some(presentation) = &plan.presentation {
            return presentation.start(&mut writer).map(|document| Container(Framing::Document(writer, document)));
        }
        if plan.format == Format::Parquet {
            #[cfg(feature = "parquet")]
            return ParquetFile::new(writer, &plan.columns, plan.jobs.clone(), plan.spare_parts.clone())
                .map(|file| Container(Framing::Parquet(Box::new(file))));
            #[cfg(not(feature = "parquet"))]
            return Err(io::Error::new(io::ErrorKind::Unsupported, "this build of adli lacks the `parquet` feature"));
        }
        Container::text(plan.format, plan.columns.names(), writer)
    }

    /// For any format but Parquet. The titles are for CSV.
    pub fn text(
        format: Format,
        titles: impl Iterator<Item = impl AsRef<str>>,
        mut writer: W,
    ) -> io::Result<Container<W>> {
        if format == Format::Csv {
            let mut header = Vec::new();
            let mut rows = CsvRows::new(false);
            rows.to(&mut header).row(titles.map(|title| title.as_ref().to_owned().into()));
            writer.write_all(&header)?;
        }
        Ok(Container(match format {
            Format::Json => Framing::Array { writer, is_empty: true },
            Format::Kif | Format::Csa => Framing::Shogi { writer, format, is_empty: true },
            _ => Framing::Plain(writer),
        }))
    }

    /// For text with no head or tail.
    pub fn plain(writer: W) -> Container<W> {
        Container(Framing::Plain(writer))
    }

    pub fn add_encoded(&mut self, encoded: Encoded) -> io::Result<()> {
        match (&mut self.0, encoded.columns) {
            #[cfg(feature = "parquet")]
            (Framing::Parquet(file), Some(columns)) => file.add(columns),
            _ => self.add(&encoded.bytes),
        }
    }

    /// Adds the bytes of any number of games.
    pub fn add(&mut self, games: &[u8]) -> io::Result<()> {
        match &mut self.0 {
            // The first item needs the bracket in place of its comma.
            Framing::Array { writer, is_empty: is_empty @ true } if !games.is_empty() => {
                *is_empty = false;
                writer.write_all(b"[").and_then(|()| writer.write_all(&games[1..]))
            }
            Framing::Shogi { writer, format, is_empty } if !games.is_empty() => {
                writer.write_all(shogi::framed(games, *format, mem::replace(is_empty, false))?)
            }
            Framing::Plain(writer) | Framing::Array { writer, .. } | Framing::Shogi { writer, .. } => {
                writer.write_all(games)
            }
            #[cfg(feature = "parquet")]
            Framing::Parquet(file) => file.add_packed(games),
            Framing::Document(writer, document) => document.add(games, writer),
        }
    }

    pub fn finish(self) -> io::Result<W> {
        match self.0 {
            Framing::Plain(writer) | Framing::Shogi { writer, .. } => Ok(writer),
            Framing::Array { mut writer, is_empty } => {
                writer.write_all(if is_empty { b"[]\n" } else { b"\n]\n" }).map(|()| writer)
            }
            #[cfg(feature = "parquet")]
            Framing::Parquet(file) => file.finish(),
            Framing::Document(mut writer, mut document) => document.finish(&mut writer).map(|()| writer),
        }
    }
}
