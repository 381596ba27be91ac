//! The values of a typed Parquet column, spelled as PGN spells them.

use std::{borrow::Cow, ops::Range};

use encoding_rs::Encoding;
use half::f16;
use parquet::{
    basic::{ConvertedType, LogicalType, TimeUnit},
    column::reader::{ColumnReader, ColumnReaderImpl, get_column_reader},
    data_type::{ByteArray, DataType, FixedLenByteArray, Int96},
    errors::{ParquetError, Result},
    schema::types::{ColumnDescPtr, ColumnDescriptor},
};

use super::pages::CheckedPages;
use crate::{
    formats::table::titles::field_titled,
    game::record::decode,
    query::{Field, Value},
    words::time_of_day,
};

/// A column's title. A list has its own, and a field of a struct has both names.
pub(super) fn title(column: &ColumnDescriptor) -> Result<String, String> {
    let is_wrapper = |part: &str| {
        column.max_rep_level() > 0 && matches!(part, "list" | "element" | "item" | "array" | "bag" | "array_element")
    };
    let (root, rest) = column.path().parts().split_first().ok_or("a column has no name")?;
    let parts: Vec<_> = rest.iter().map(String::as_str).filter(|part| !is_wrapper(part)).collect();
    match (field_titled(root), &parts[..]) {
        (_, []) => Ok(root.clone()),
        (Some(Field::Tags), [name]) => Ok(format!("tag.{name}")),
        (Some(Field::Tags | Field::Movetext), _) => Err(format!("the column `{root}` is nested; save it as text")),
        _ => Ok(format!("{root}_{}", parts.join("_"))),
    }
}

/// Whether a column's integers stand for themselves, and not for dates, times or decimals, and are ordered as signed.
pub(super) fn has_plain_integers(column: &ColumnDescriptor) -> bool {
    use ConvertedType::{INT_16, INT_32, INT_64, NONE, UINT_16};
    matches!(column.logical_type_ref(), None | Some(LogicalType::Integer(_)))
        && matches!(column.converted_type(), NONE | INT_16 | UINT_16 | INT_32 | INT_64)
}

/// One column of a row group.
pub(super) struct ColumnDecoder {
    descriptor: ColumnDescPtr,
    reader: ColumnReader,
}

/// Some rows of one column.
pub(super) struct ColumnCells {
    descriptor: ColumnDescPtr,
    has_plain_integers: bool,
    values: Values,
    /// Where each row's values start, and where the last one's end. A null has none, and a list may have many.
    /// Empty where each row has one.
    starts: Vec<usize>,
}

enum Values {
    Boolean(Vec<bool>),
    Int32(Vec<i32>),
    Int64(Vec<i64>),
    Int96(Vec<Int96>),
    Float(Vec<f32>),
    Double(Vec<f64>),
    Bytes(Vec<ByteArray>),
    Fixed(Vec<FixedLenByteArray>),
}

enum ParquetValue<'c> {
    Boolean(bool),
    Integer(i64),
    /// An instant in Spark's old type, in seconds since 1970.
    Instant(i64),
    Float(f32),
    Double(f64),
    Bytes(&'c [u8]),
}

impl ColumnDecoder {
    pub fn new(descriptor: ColumnDescPtr, pages: CheckedPages) -> ColumnDecoder {
        ColumnDecoder { reader: get_column_reader(descriptor.clone(), Box::new(pages)), descriptor }
    }

    /// Decodes runs of rows. Each is given by how many rows to skip before it, and how many it has.
    pub fn read(&mut self, runs: &[[usize; 2]]) -> Result<ColumnCells> {
        let mut levels = Levels::default();
        let values = match &mut self.reader {
            ColumnReader::BoolColumnReader(reader) => Values::Boolean(levels.read(reader, runs)?),
            ColumnReader::Int32ColumnReader(reader) => Values::Int32(levels.read(reader, runs)?),
            ColumnReader::Int64ColumnReader(reader) => Values::Int64(levels.read(reader, runs)?),
            ColumnReader::Int96ColumnReader(reader) => Values::Int96(levels.read(reader, runs)?),
            ColumnReader::FloatColumnReader(reader) => Values::Float(levels.read(reader, runs)?),
            ColumnReader::DoubleColumnReader(reader) => Values::Double(levels.read(reader, runs)?),
            ColumnReader::ByteArrayColumnReader(reader) => Values::Bytes(levels.read(reader, runs)?),
            ColumnReader::FixedLenByteArrayColumnReader(reader) => Values::Fixed(levels.read(reader, runs)?),
        };
        let descriptor = self.descriptor.clone();
        let starts = levels.starts(descriptor.max_def_level());
        Ok(ColumnCells { has_plain_integers: has_plain_integers(&descriptor), descriptor, values, starts })
    }

    /// Fails unless the column has just so many rows left.
    pub fn finish(&mut self, rows: usize) -> Result<()> {
        self.read(&[[rows, 0]])?;
        match self.read(&[[1, 0]]) {
            Ok(_) => Err(ParquetError::General("a column has too many rows".into())),
            Err(ParquetError::EOF(_)) => Ok(()),
            Err(error) => Err(error),
        }
    }
}

/// Parquet's levels, where a column has them: how much of each value is not null, and whether it goes on a list.
#[derive(Default)]
struct Levels {
    definitions: Vec<i16>,
    repetitions: Vec<i16>,
}

impl Levels {
    fn read<T: DataType>(&mut self, reader: &mut ColumnReaderImpl<T>, runs: &[[usize; 2]]) -> Result<Vec<T::T>> {
        let total = runs.iter().map(|[_, rows]| rows).sum();
        let mut values = Vec::with_capacity(total);
        self.definitions.reserve(total);
        for &[skipped, rows] in runs {
            if reader.skip_records(skipped)? < skipped
                || reader.read_records(rows, Some(&mut self.definitions), Some(&mut self.repetitions), &mut values)?.0
                    < rows
            {
                return Err(ParquetError::EOF("a column has too few rows".into()));
            }
        }
        Ok(values)
    }

    fn starts(&self, defined: i16) -> Vec<usize> {
        if self.repetitions.is_empty() && self.definitions.iter().all(|&definition| definition == defined) {
            return Vec::new();
        }
        let mut starts = Vec::with_capacity(self.definitions.len() + 1);
        let mut count = 0;
        for (level, &definition) in self.definitions.iter().enumerate() {
            if self.repetitions.get(level).is_none_or(|&repetition| repetition == 0) {
                starts.push(count);
            }
            count += usize::from(definition == defined);
        }
        starts.push(count);
        starts
    }
}

/// A cell's text, and the encoding that was guessed if it is not UTF-8.
type DecodedText<'c> = (Cow<'c, str>, Option<&'static Encoding>);

impl ColumnCells {
    /// Which of the values are a row's.
    #[inline(always)]
    fn range(&self, row: usize) -> Range<usize> {
        match self.starts.get(row..row + 2) {
            Some(&[start, end]) => start..end,
            _ => row..row + 1,
        }
    }

    #[inline(always)]
    fn get(&self, index: usize) -> Option<ParquetValue<'_>> {
        Some(match &self.values {
            Values::Boolean(values) => ParquetValue::Boolean(*values.get(index)?),
            Values::Int32(values) if self.descriptor.converted_type() == ConvertedType::UINT_32 => {
                ParquetValue::Integer(values.get(index)?.cast_unsigned().into())
            }
            Values::Int32(values) => ParquetValue::Integer((*values.get(index)?).into()),
            Values::Int64(values) => ParquetValue::Integer(*values.get(index)?),
            Values::Int96(values) => ParquetValue::Instant(values.get(index)?.to_seconds()),
            Values::Float(values) => ParquetValue::Float(*values.get(index)?),
            Values::Double(values) => ParquetValue::Double(*values.get(index)?),
            Values::Bytes(values) => ParquetValue::Bytes(values.get(index)?.data()),
            Values::Fixed(values) => match (values.get(index)?.data(), self.descriptor.logical_type_ref()) {
                (&[low, high], Some(LogicalType::Float16)) => {
                    ParquetValue::Float(f16::from_le_bytes([low, high]).into())
                }
                (bytes, _) => ParquetValue::Bytes(bytes),
            },
        })
    }

    /// A row's value, if it has just one.
    #[inline(always)]
    fn only(&self, row: usize) -> Option<ParquetValue<'_>> {
        let range = self.range(row);
        if range.len() == 1 { self.get(range.start) } else { None }
    }

    /// A row's text as it is stored.
    #[inline]
    pub fn bytes(&self, row: usize) -> &[u8] {
        if let Some(ParquetValue::Bytes(bytes)) = self.only(row) { bytes } else { &[] }
    }

    /// A row's cell. A null is empty, and a list has spaces between its items.
    #[inline]
    pub fn text(&self, row: usize) -> DecodedText<'_> {
        let mut cell = DecodedText::default();
        for value in self.range(row).filter_map(|index| self.get(index)) {
            let item = self.spelled(value);
            if cell.0.is_empty() {
                cell = item;
            } else {
                cell.0.to_mut().extend([" ", &item.0]);
            }
        }
        cell
    }

    /// The same, but with null for an empty one, and with no text made of what is quicker to test as it is.
    #[inline(always)]
    pub fn value(&self, row: usize) -> Value<'_> {
        match self.only(row) {
            Some(ParquetValue::Integer(number)) if self.has_plain_integers => Value::Integer(number),
            Some(ParquetValue::Boolean(truth)) => Value::Boolean(truth),
            _ => Some(self.text(row).0).filter(|text| !text.is_empty()).into(),
        }
    }

    fn spelled<'c>(&self, value: ParquetValue<'c>) -> DecodedText<'c> {
        let logical = self.descriptor.logical_type_ref();
        let is_decimal = self.descriptor.converted_type() == ConvertedType::DECIMAL;
        let text = match value {
            ParquetValue::Bytes(bytes) if is_decimal => {
                let sign = -i128::from(bytes.first().is_some_and(|&first| first >= 0x80));
                self.decimal(bytes.iter().fold(sign, |number, &byte| number << 8 | i128::from(byte)))
            }
            ParquetValue::Bytes(bytes) if matches!(logical, Some(LogicalType::Uuid)) => {
                bytes.iter().map(|byte| format!("{byte:02x}")).collect()
            }
            ParquetValue::Bytes(bytes) => return decode(bytes),
            ParquetValue::Integer(number) if is_decimal => self.decimal(number.into()),
            ParquetValue::Integer(number) => spelled_integer(&self.descriptor, number),
            ParquetValue::Instant(seconds) => instant(seconds),
            ParquetValue::Boolean(truth) => return (if truth { "true" } else { "false" }.into(), None),
            // pandas has NaN for a gap in a column of numbers.
            ParquetValue::Float(number) if !number.is_nan() => number.to_string(),
            ParquetValue::Double(number) if !number.is_nan() => number.to_string(),
            ParquetValue::Float(_) | ParquetValue::Double(_) => String::new(),
        };
        (text.into(), None)
    }

    /// A number at its column's scale, without trailing zeros.
    fn decimal(&self, unscaled: i128) -> String {
        let scale = self.descriptor.type_scale().clamp(0, 76) as usize;
        let digits = format!("{:0width$}", unscaled.unsigned_abs(), width = scale + 1);
        let (whole, fraction) = digits.split_at(digits.len() - scale);
        let sign = if unscaled < 0 { "-" } else { "" };
        let fraction = fraction.trim_end_matches('0');
        format!("{sign}{whole}{}{fraction}", if fraction.is_empty() { "" } else { "." })
    }
}

/// An integer as its column's type means it: a date, a time or a number.
pub(super) fn spelled_integer(column: &ColumnDescriptor, number: i64) -> String {
    let per_second = |unit: &TimeUnit| match unit {
        TimeUnit::MILLIS => 1_000,
        TimeUnit::MICROS => 1_000_000,
        TimeUnit::NANOS => 1_000_000_000,
    };
    match (column.logical_type_ref(), column.converted_type()) {
        (Some(LogicalType::Timestamp(time)), _) => instant(number.div_euclid(per_second(&time.unit))),
        (Some(LogicalType::Time(time)), _) => time_of_day(number / per_second(&time.unit)),
        (_, ConvertedType::TIMESTAMP_MILLIS) => instant(number.div_euclid(1_000)),
        (_, ConvertedType::TIMESTAMP_MICROS) => instant(number.div_euclid(1_000_000)),
        (_, ConvertedType::TIME_MILLIS) => time_of_day(number / 1_000),
        (_, ConvertedType::TIME_MICROS) => time_of_day(number / 1_000_000),
        (_, ConvertedType::DATE) => instant(number.saturating_mul(86_400)),
        (_, ConvertedType::UINT_64) => number.cast_unsigned().to_string(),
        _ => itoa::Buffer::new().format(number).into(),
    }
}

/// The date, and the time of day unless it is midnight. One outside the calendar stays a number.
fn instant(seconds: i64) -> String {
    let spelling = if seconds % 86_400 == 0 { "%Y.%m.%d" } else { "%Y.%m.%d %H:%M:%S" };
    crate::game::date::utc(seconds).map_or_else(|| seconds.to_string(), |time| time.format(spelling).to_string())
}
