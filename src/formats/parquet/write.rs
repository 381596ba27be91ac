//! Cells as typed, zstd-compressed Parquet.

use std::{io, io::Write, iter, mem, sync::Arc};

use parquet::{
    basic::{Compression, LogicalType, Repetition, Type as Physical, ZstdLevel},
    data_type::{BoolType, ByteArray, ByteArrayType, DataType, DoubleType, Int64Type},
    errors::ParquetError,
    file::{
        metadata::KeyValue,
        properties::{EnabledStatistics, WriterProperties},
        writer::{SerializedColumnWriter, SerializedFileWriter},
    },
    schema::types::Type as Schema,
};

use crate::{
    formats::{PARQUET_FORMAT_KEY, RECORD_FORMAT, table::columns::Columns},
    query::Type,
};

/// How many packed bytes make a row group. Its columns take up to a few times as much memory.
const GROUP_BYTES: usize = 24 << 20;

pub(crate) struct ParquetFile<W: Write + Send> {
    writer: SerializedFileWriter<W>,
    columns: Vec<Buffered>,
    bytes: usize,
}

/// One column of the row group that is being gathered.
struct Buffered {
    value_type: Type,
    /// For each row, 1 if it has a value.
    levels: Vec<i16>,
    values: Vec<u8>,
    /// Where each text ends among the values.
    ends: Vec<usize>,
}

impl<W: Write + Send> ParquetFile<W> {
    pub fn new(writer: W, columns: &Columns) -> io::Result<ParquetFile<W>> {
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
            .set_compression(Compression::ZSTD(ZstdLevel::default()))
            .set_statistics_enabled(EnabledStatistics::Chunk)
            .set_offset_index_disabled(true)
            .set_key_value_metadata(Some(vec![KeyValue::new(PARQUET_FORMAT_KEY.into(), RECORD_FORMAT.to_string())]));
        // These seldom repeat, and their least and greatest values tell a reader nothing.
        let properties = ["fen", "fen_before", "final_fen", "movetext", "tags", "comment"].into_iter().fold(
            properties,
            |properties, name| {
                properties
                    .set_column_dictionary_enabled(name.into(), false)
                    .set_column_statistics_enabled(name.into(), EnabledStatistics::None)
            },
        );
        let writer =
            SerializedFileWriter::new(writer, Arc::new(schema), Arc::new(properties.build())).map_err(cause)?;
        let columns = columns.schema().map(|(_, value_type)| Buffered {
            value_type,
            levels: Vec::new(),
            values: Vec::new(),
            ends: Vec::new(),
        });
        Ok(ParquetFile { writer, columns: columns.collect(), bytes: 0 })
    }

    /// Groups end by the rows' own sizes, so the file is the same however the rows arrive.
    pub fn add(&mut self, mut rows: &[u8]) -> io::Result<()> {
        while !rows.is_empty() {
            let before = rows.len();
            self.columns
                .iter_mut()
                .try_for_each(|column| column.take(&mut rows))
                .ok_or_else(|| io::Error::other("a packed row is cut short"))?;
            self.bytes += before - rows.len();
            if self.bytes >= GROUP_BYTES {
                self.write_group().map_err(cause)?;
            }
        }
        Ok(())
    }

    fn write_group(&mut self) -> Result<(), ParquetError> {
        let mut group = self.writer.next_row_group()?;
        for column in &mut self.columns {
            let Some(mut writer) = group.next_column()? else { break };
            column.write(&mut writer)?;
            writer.close()?;
        }
        self.bytes = 0;
        group.close().map(drop)
    }

    pub fn finish(mut self) -> io::Result<W> {
        if self.bytes > 0 {
            self.write_group().map_err(cause)?;
        }
        self.writer.into_inner().map_err(cause)
    }
}

impl Buffered {
    #[inline]
    fn take(&mut self, rows: &mut &[u8]) -> Option<()> {
        let level = *rows.split_off_first()?;
        self.levels.push(level.into());
        let length = match self.value_type {
            _ if level == 0 => return Some(()),
            Type::Boolean => 1,
            Type::Integer | Type::Real => 8,
            Type::Text | Type::List => u32::from_le_bytes(*rows.split_off(..4)?.first_chunk()?) as usize,
        };
        self.values.extend_from_slice(rows.split_off(..length)?);
        self.ends.extend(matches!(self.value_type, Type::Text | Type::List).then_some(self.values.len()));
        Some(())
    }

    fn write(&mut self, writer: &mut SerializedColumnWriter<'_>) -> Result<(), ParquetError> {
        let (values, levels, ends) =
            (mem::take(&mut self.values), mem::take(&mut self.levels), mem::take(&mut self.ends));
        let eights = || values.as_chunks().0.iter().copied();
        match self.value_type {
            Type::Boolean => write_values::<BoolType>(writer, &levels, values.iter().map(|&byte| byte == 1)),
            Type::Integer => write_values::<Int64Type>(writer, &levels, eights().map(i64::from_le_bytes)),
            Type::Real => write_values::<DoubleType>(writer, &levels, eights().map(f64::from_le_bytes)),
            Type::Text | Type::List => {
                let (all, starts) = (ByteArray::from(values), [0].into_iter().chain(ends.iter().copied()));
                let texts = starts.zip(&ends).map(|(start, end)| all.slice(start, end - start));
                if self.value_type == Type::List {
                    write_lists(writer, &levels, texts)
                } else {
                    write_values::<ByteArrayType>(writer, &levels, texts)
                }
            }
        }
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

/// Writes each text as the list of its words, of which it has at least one.
fn write_lists(
    writer: &mut SerializedColumnWriter<'_>,
    levels: &[i16],
    mut texts: impl Iterator<Item = ByteArray>,
) -> Result<(), ParquetError> {
    levels.chunks(64).try_for_each(|levels| {
        let (mut items, mut definitions, mut repetitions) = (Vec::new(), Vec::new(), Vec::new());
        for &level in levels {
            let before = items.len();
            if let Some(text) = (level == 1).then(|| texts.next()).flatten() {
                let words = text.data().split(|&byte| byte == b' ');
                items.extend(words.map(|word| text.slice(nom::Offset::offset(text.data(), word), word.len())));
            }
            let entries = (items.len() - before).max(1);
            definitions.extend(iter::repeat_n(2 * level, entries));
            repetitions.extend((0..entries).map(|entry| i16::from(entry > 0)));
        }
        writer.typed::<ByteArrayType>().write_batch(&items, Some(&definitions), Some(&repetitions)).map(drop)
    })
}

fn write_values<T: DataType>(
    writer: &mut SerializedColumnWriter<'_>,
    levels: &[i16],
    mut values: impl Iterator<Item = T::T>,
) -> Result<(), ParquetError> {
    levels.chunks(1024).try_for_each(|levels| {
        let values: Vec<_> = values.by_ref().take(levels.iter().filter(|&&level| level == 1).count()).collect();
        writer.typed::<T>().write_batch(&values, Some(levels), None).map(drop)
    })
}

/// Keeps the kind of an I/O error, by which a closed pipe is known.
fn cause(error: ParquetError) -> io::Error {
    match error {
        ParquetError::External(source) => source.downcast().map_or_else(io::Error::other, |error| *error),
        other => io::Error::other(other),
    }
}
