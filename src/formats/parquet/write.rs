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
    schema::types::{ColumnPath, Type as Schema},
};

use super::{
    digests::{CREATED_BY, Digests},
    encode::{self, EncodedColumn},
    part::{GroupPart, SpareParts},
};
use crate::{
    formats::{
        PARQUET_FORMAT_KEY, RECORD_FORMAT,
        jobs::{Job, Jobs},
        table::{Columns, TableKind, packed::unpack_row},
    },
    query::Type,
};

/// How many bytes of columns make a row group. Each thread may hold one.
const GROUP_BYTES: usize = 16 << 20;
/// How many packed rows make a part.
const PART_ROWS: usize = 256;

pub(crate) struct ParquetFile<W: Write + Send> {
    writer: SerializedFileWriter<W>,
    types: Vec<Type>,
    /// The next group, and its size.
    parts: Vec<GroupPart>,
    size: usize,
    /// The part that packed rows are going to, and how many it has.
    unpacked: Option<(GroupPart, usize)>,
    spare: SpareParts,
    /// The groups that are yet to be written, in order.
    groups: VecDeque<Job<Result<Vec<EncodedColumn>, ParquetError>>>,
    digests: Digests,
    jobs: Jobs,
}

impl<W: Write + Send> ParquetFile<W> {
    pub fn new(writer: W, columns: &Columns, jobs: Jobs, spare: SpareParts) -> io::Result<ParquetFile<W>> {
        let fields = columns.schema().map(|(name, value_type)| field(&name, value_type));
        let fields = fields.collect::<Result<_, _>>().map_err(cause)?;
        let schema = Schema::group_type_builder("adli").with_fields(fields).build().map_err(cause)?;
        let writer =
            SerializedFileWriter::new(writer, Arc::new(schema), Arc::new(properties(columns))).map_err(cause)?;
        Ok(ParquetFile {
            writer,
            types: columns.schema().map(|(_, value_type)| value_type).collect(),
            parts: Vec::new(),
            size: 0,
            unpacked: None,
            spare,
            groups: VecDeque::new(),
            digests: Digests::default(),
            jobs,
        })
    }

    /// A group ends with the part that fills it, so the file is the same at any number of threads.
    pub fn add(&mut self, part: GroupPart) -> io::Result<()> {
        if part.is_empty() {
            self.spare.give_back(vec![part]);
            return Ok(());
        }
        self.size += part.size();
        self.parts.push(part);
        if self.size < GROUP_BYTES {
            return self.write_groups(usize::MAX);
        }
        self.end_group();
        self.write_groups(self.jobs.helpers() + 1)
    }

    /// Adds rows that were packed to be sorted.
    pub fn add_packed(&mut self, mut packed: &[u8]) -> io::Result<()> {
        while !packed.is_empty() {
            let (part, rows) = self.unpacked.get_or_insert_with(|| (self.spare.take(self.types.len()), 0));
            unpack_row(&mut packed, &self.types, &mut part.sink())
                .ok_or_else(|| io::Error::other("a packed row is damaged"))?;
            *rows += 1;
            if *rows == PART_ROWS {
                self.end_unpacked()?;
            }
        }
        Ok(())
    }

    fn end_unpacked(&mut self) -> io::Result<()> {
        self.unpacked.take().map_or(Ok(()), |(part, _)| self.add(part))
    }

    pub fn finish(mut self) -> io::Result<W> {
        self.end_unpacked()?;
        if !self.parts.is_empty() {
            self.end_group();
        }
        self.write_groups(1)?;
        for pair in self.digests.to_footer(self.writer.schema_descr(), self.writer.flushed_row_groups()) {
            self.writer.append_key_value_metadata(pair);
        }
        self.writer.into_inner().map_err(cause)
    }

    fn end_group(&mut self) {
        self.size = 0;
        let (mut parts, spare) = (mem::take(&mut self.parts), self.spare.clone());
        let (schema, properties) = (self.writer.schema_descr().clone(), self.writer.properties().clone());
        self.groups.push_back(self.jobs.add(move || {
            let chunks = encode::row_group(&mut parts, &schema, &properties);
            spare.give_back(parts);
            chunks
        }));
    }

    /// Writes the groups that are ready, and waits for others until fewer than `most` are left.
    fn write_groups(&mut self, most: usize) -> io::Result<()> {
        loop {
            let must_wait = self.groups.len() >= most;
            let Some(job) = self.groups.pop_front_if(|job| must_wait || job.is_done()) else { return Ok(()) };
            let mut group = self.writer.next_row_group().map_err(cause)?;
            for (pages, closed) in job.wait(&self.jobs).map_err(cause)? {
                self.digests.add(&pages);
                group.append_column(&pages, closed).map_err(cause)?;
            }
            group.close().map_err(cause)?;
        }
    }
}

fn properties(columns: &Columns) -> WriterProperties {
    /// Pages of this size stay in the cache while they are compressed.
    const SMALL_PAGE: usize = 48 << 10;
    /// A reader unpacks a whole page for one game. Smaller ones than this save it little, and pack much worse.
    const MOVES_PAGE: usize = 12 << 10;
    let mut properties = WriterProperties::builder()
        .set_created_by(CREATED_BY.into())
        .set_compression(Compression::ZSTD(ZstdLevel::default()))
        .set_statistics_enabled(EnabledStatistics::Chunk)
        .set_offset_index_disabled(true)
        .set_key_value_metadata(Some(vec![KeyValue::new(PARQUET_FORMAT_KEY.into(), RECORD_FORMAT.to_string())]));
    for (name, value_type) in columns.schema() {
        let path = || ColumnPath::from(&*name);
        // The least and greatest of a column of text tell a reader little, and cost two comparisons a cell.
        if value_type == Type::Text && name != "date" {
            properties = properties.set_column_statistics_enabled(path(), EnabledStatistics::None);
        }
        // These seldom repeat a value. The first three repeat parts of the rows just before, which a small page has.
        let is_of_ply = ["fen", "fen_before", "comment"].contains(&&*name);
        let is_row_number = name == "game" && columns.kind == TableKind::Games;
        if is_of_ply || is_row_number || ["final_fen", "movetext", "tags", "adli_summary"].contains(&&*name) {
            properties = properties.set_column_dictionary_enabled(path(), false);
        }
        if is_of_ply || name == "tags" {
            properties = properties.set_column_data_page_size_limit(path(), SMALL_PAGE);
        } else if name == "movetext" {
            properties = properties.set_column_data_page_size_limit(path(), MOVES_PAGE);
        }
    }
    properties.build()
}

fn field(name: &str, value_type: Type) -> Result<Arc<Schema>, ParquetError> {
    let (physical, logical) = match value_type {
        Type::List => return list_of_text(name),
        Type::Boolean => (Physical::BOOLEAN, None),
        Type::Integer => (Physical::INT64, None),
        Type::Real => (Physical::DOUBLE, None),
        Type::Text => (Physical::BYTE_ARRAY, Some(LogicalType::String)),
    };
    let field = Schema::primitive_type_builder(name, physical).with_logical_type(logical);
    field.with_repetition(Repetition::OPTIONAL).build().map(Arc::new)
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
