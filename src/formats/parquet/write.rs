//! Cells as typed, zstd-compressed Parquet.

use std::{collections::VecDeque, io, io::Write, mem, sync::Arc};

use parquet::{
    basic::{Compression, LogicalType, Repetition, Type as Physical, ZstdLevel},
    errors::ParquetError,
    file::{
        metadata::KeyValue,
        properties::{EnabledStatistics, WriterProperties},
        writer::SerializedFileWriter,
    },
    schema::types::Type as Schema,
};

use super::{
    digests::{CREATED_BY, Digests},
    encode::{self, Chunk},
};
use crate::{
    formats::{
        PARQUET_FORMAT_KEY, RECORD_FORMAT,
        jobs::{Job, Jobs},
        table::{columns::Columns, packed::take_sized},
    },
    query::Type,
};

/// How many packed bytes make a row group. Each thread may hold one.
const GROUP_BYTES: usize = 16 << 20;

pub(crate) struct ParquetFile<W: Write + Send> {
    writer: SerializedFileWriter<W>,
    /// The packed rows of the next group.
    rows: Vec<u8>,
    /// The groups that are yet to be written, in order.
    groups: VecDeque<Job<Result<Vec<Chunk>, ParquetError>>>,
    digests: Digests,
    jobs: Jobs,
}

impl<W: Write + Send> ParquetFile<W> {
    pub fn new(writer: W, columns: &Columns, jobs: Jobs) -> io::Result<ParquetFile<W>> {
        let field = |(name, value_type): (std::borrow::Cow<'_, str>, _)| {
            let (physical, logical) = match value_type {
                Type::List => return list_of_text(&name),
                Type::Boolean => (Physical::BOOLEAN, None),
                Type::Integer => (Physical::INT64, None),
                Type::Real => (Physical::DOUBLE, None),
                Type::Text => (Physical::BYTE_ARRAY, Some(LogicalType::String)),
            };
            Schema::primitive_type_builder(&name, physical)
                .with_logical_type(logical)
                .with_repetition(Repetition::OPTIONAL)
                .build()
                .map(Arc::new)
        };
        let fields = columns.schema().map(field).collect::<Result<_, _>>().map_err(cause)?;
        let schema = Schema::group_type_builder("adli").with_fields(fields).build().map_err(cause)?;
        let properties = WriterProperties::builder()
            .set_created_by(CREATED_BY.into())
            .set_compression(Compression::ZSTD(ZstdLevel::default()))
            .set_statistics_enabled(EnabledStatistics::Chunk)
            .set_offset_index_disabled(true)
            .set_key_value_metadata(Some(vec![KeyValue::new(PARQUET_FORMAT_KEY.into(), RECORD_FORMAT.to_string())]));
        // The least and greatest of a column of text tell a reader little, and cost two comparisons a cell.
        let texts = columns.schema().filter(|(name, value_type)| *value_type == Type::Text && name != "date");
        let properties = texts.fold(properties, |properties, (name, _)| {
            let seldom_repeats = ["fen", "fen_before", "final_fen", "movetext", "tags", "comment"].contains(&&*name);
            properties
                .set_column_dictionary_enabled((*name).into(), !seldom_repeats)
                .set_column_statistics_enabled((*name).into(), EnabledStatistics::None)
        });
        let writer =
            SerializedFileWriter::new(writer, Arc::new(schema), Arc::new(properties.build())).map_err(cause)?;
        Ok(ParquetFile { writer, rows: Vec::new(), groups: VecDeque::new(), digests: Digests::default(), jobs })
    }

    /// Groups end by the rows' own sizes, so the file is the same however the rows arrive.
    pub fn add(&mut self, mut rows: &[u8]) -> io::Result<()> {
        while self.rows.len() + rows.len() >= GROUP_BYTES {
            let mut rest = rows;
            while self.rows.len() + rows.len() - rest.len() < GROUP_BYTES {
                take_sized(&mut rest).ok_or_else(|| io::Error::other("a packed row is cut short"))?;
            }
            self.rows.extend_from_slice(&rows[..rows.len() - rest.len()]);
            self.end_group();
            self.write_groups(self.jobs.helpers() + 1)?;
            rows = rest;
        }
        self.rows.extend_from_slice(rows);
        self.write_groups(usize::MAX)
    }

    pub fn finish(mut self) -> io::Result<W> {
        if !self.rows.is_empty() {
            self.end_group();
        }
        self.write_groups(1)?;
        let digests = self.digests.to_footer(self.writer.schema_descr(), self.writer.flushed_row_groups());
        self.writer.append_key_value_metadata(digests);
        self.writer.into_inner().map_err(cause)
    }

    fn end_group(&mut self) {
        // Buffers of one size are reused by the allocator, and fresh memory is slow.
        let rows = mem::replace(&mut self.rows, Vec::with_capacity(GROUP_BYTES + GROUP_BYTES / 16)).into();
        let (schema, properties) = (self.writer.schema_descr().clone(), self.writer.properties().clone());
        self.groups.push_back(self.jobs.add(move || encode::row_group(&rows, &schema, &properties)));
    }

    /// Writes the groups that are ready, and waits for others until fewer than `most` are left.
    fn write_groups(&mut self, most: usize) -> io::Result<()> {
        while let (waiting, groups) = (self.groups.len(), &mut self.groups)
            && let Some(job) = groups.pop_front_if(|job| job.is_done() || waiting >= most)
        {
            let mut group = self.writer.next_row_group().map_err(cause)?;
            for (pages, closed) in job.wait(&self.jobs).map_err(cause)? {
                self.digests.add(&pages);
                group.append_column(&pages, closed).map_err(cause)?;
            }
            group.close().map_err(cause)?;
        }
        Ok(())
    }
}

/// The standard's three levels: the list, which may be null; its repetition; and the item.
fn list_of_text(name: &str) -> Result<Arc<Schema>, ParquetError> {
    let item =
        Schema::primitive_type_builder("element", Physical::BYTE_ARRAY).with_logical_type(Some(LogicalType::String));
    let item = item.with_repetition(Repetition::REQUIRED).build()?;
    let items =
        Schema::group_type_builder("list").with_repetition(Repetition::REPEATED).with_fields(vec![Arc::new(item)]);
    let list = Schema::group_type_builder(name)
        .with_logical_type(Some(LogicalType::List))
        .with_repetition(Repetition::OPTIONAL);
    list.with_fields(vec![Arc::new(items.build()?)]).build().map(Arc::new)
}

/// Keeps the kind of an I/O error, by which a closed pipe is known.
fn cause(error: ParquetError) -> io::Error {
    match error {
        ParquetError::External(source) => source.downcast().map_or_else(io::Error::other, |error| *error),
        other => io::Error::other(other),
    }
}
