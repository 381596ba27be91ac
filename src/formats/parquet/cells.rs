//! The values of a typed Parquet column, spelled as PGN spells them.

use std::{borrow::Cow, iter};

use encoding_rs::Encoding;
use half::f16;
use parquet::{
    basic::{ConvertedType, LogicalType, TimeUnit},
    column::reader::{ColumnReader, ColumnReaderImpl, get_column_reader},
    data_type::{ByteArray, DataType},
    errors::{ParquetError, Result},
    schema::types::{ColumnDescPtr, ColumnDescriptor},
};

use super::pages::CheckedPages;
use crate::{formats::table::titles::field_titled, game::record::decode, query::Field, words::time_of_day};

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

/// One column of a row group.
pub(super) struct ColumnDecoder {
    descriptor: ColumnDescPtr,
    reader: ColumnReader,
}

/// Some rows of one column.
pub(super) struct ColumnCells {
    descriptor: ColumnDescPtr,
    /// Parquet's levels, where the column has them: how much of each value is not null, and whether it goes on a list.
    definitions: Vec<i16>,
    repetitions: Vec<i16>,
    values: Vec<ParquetValue>,
}

enum ParquetValue {
    Boolean(bool),
    Integer(i64),
    /// An instant in Spark's old type, in seconds since 1970.
    Instant(i64),
    Float(f32),
    Double(f64),
    Bytes(ByteArray),
}

impl ColumnDecoder {
    pub fn new(descriptor: ColumnDescPtr, pages: CheckedPages) -> ColumnDecoder {
        ColumnDecoder { reader: get_column_reader(descriptor.clone(), Box::new(pages)), descriptor }
    }

    pub fn read(&mut self, rows: usize) -> Result<ColumnCells> {
        let mut cells = ColumnCells {
            descriptor: self.descriptor.clone(),
            definitions: Vec::new(),
            repetitions: Vec::new(),
            values: Vec::new(),
        };
        let is_unsigned = self.descriptor.converted_type() == ConvertedType::UINT_32;
        let is_float16 = matches!(self.descriptor.logical_type_ref(), Some(LogicalType::Float16));
        match &mut self.reader {
            ColumnReader::BoolColumnReader(reader) => cells.fill(reader, rows, ParquetValue::Boolean),
            ColumnReader::Int32ColumnReader(reader) => cells.fill(reader, rows, |number| {
                ParquetValue::Integer(if is_unsigned { number.cast_unsigned().into() } else { number.into() })
            }),
            ColumnReader::Int64ColumnReader(reader) => cells.fill(reader, rows, ParquetValue::Integer),
            ColumnReader::Int96ColumnReader(reader) => {
                cells.fill(reader, rows, |time| ParquetValue::Instant(time.to_seconds()))
            }
            ColumnReader::FloatColumnReader(reader) => cells.fill(reader, rows, ParquetValue::Float),
            ColumnReader::DoubleColumnReader(reader) => cells.fill(reader, rows, ParquetValue::Double),
            ColumnReader::ByteArrayColumnReader(reader) => cells.fill(reader, rows, ParquetValue::Bytes),
            ColumnReader::FixedLenByteArrayColumnReader(reader) => {
                cells.fill(reader, rows, |bytes| match *bytes.data() {
                    [low, high] if is_float16 => ParquetValue::Float(f16::from_le_bytes([low, high]).into()),
                    _ => ParquetValue::Bytes(bytes.into()),
                })
            }
        }?;
        Ok(cells)
    }
}

/// A cell's text, and the encoding that was guessed if it is not UTF-8.
type DecodedText<'c> = (Cow<'c, str>, Option<&'static Encoding>);

impl ColumnCells {
    fn fill<T: DataType>(
        &mut self,
        reader: &mut ColumnReaderImpl<T>,
        rows: usize,
        wrap: impl Fn(T::T) -> ParquetValue,
    ) -> Result<()> {
        let mut values = Vec::new();
        let (read, ..) =
            reader.read_records(rows, Some(&mut self.definitions), Some(&mut self.repetitions), &mut values)?;
        self.values.extend(values.into_iter().map(wrap));
        if read == rows { Ok(()) } else { Err(ParquetError::EOF("a column has too few rows".into())) }
    }

    /// Each row's cell. A null is empty, and a list has spaces between its items.
    pub fn texts(&self) -> impl Iterator<Item = DecodedText<'_>> {
        let mut values = self.values.iter();
        let mut level = 0;
        let defined = self.descriptor.max_def_level();
        iter::repeat_with(move || {
            let mut cell = DecodedText::default();
            loop {
                let is_present = self.definitions.get(level).is_none_or(|&definition| definition == defined);
                if is_present && let Some(value) = values.next() {
                    let item = self.text(value);
                    if cell.0.is_empty() {
                        cell = item;
                    } else {
                        cell.0.to_mut().extend([" ", &item.0]);
                    }
                }
                level += 1;
                if self.repetitions.get(level).is_none_or(|&repetition| repetition == 0) {
                    return cell;
                }
            }
        })
    }

    fn text<'c>(&self, value: &'c ParquetValue) -> DecodedText<'c> {
        let logical = self.descriptor.logical_type_ref();
        let is_decimal = self.descriptor.converted_type() == ConvertedType::DECIMAL;
        let text = match *value {
            ParquetValue::Bytes(ref bytes) if is_decimal => {
                let sign = -i128::from(bytes.data().first().is_some_and(|&first| first >= 0x80));
                self.decimal(bytes.data().iter().fold(sign, |number, &byte| number << 8 | i128::from(byte)))
            }
            ParquetValue::Bytes(ref bytes) if matches!(logical, Some(LogicalType::Uuid)) => {
                bytes.data().iter().map(|byte| format!("{byte:02x}")).collect()
            }
            ParquetValue::Bytes(ref bytes) => return decode(bytes.data()),
            ParquetValue::Integer(number) if is_decimal => self.decimal(number.into()),
            ParquetValue::Integer(number) => self.integer(number),
            ParquetValue::Instant(seconds) => instant(seconds),
            ParquetValue::Boolean(truth) => return (if truth { "true" } else { "false" }.into(), None),
            // pandas has NaN for a gap in a column of numbers.
            ParquetValue::Float(number) if !number.is_nan() => number.to_string(),
            ParquetValue::Double(number) if !number.is_nan() => number.to_string(),
            ParquetValue::Float(_) | ParquetValue::Double(_) => String::new(),
        };
        (text.into(), None)
    }

    /// An integer as its column's type means it: a date, a time or a number.
    fn integer(&self, number: i64) -> String {
        let per_second = |unit: &TimeUnit| match unit {
            TimeUnit::MILLIS => 1_000,
            TimeUnit::MICROS => 1_000_000,
            TimeUnit::NANOS => 1_000_000_000,
        };
        match (self.descriptor.logical_type_ref(), self.descriptor.converted_type()) {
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

/// The date, and the time of day unless it is midnight. One outside the calendar stays a number.
fn instant(seconds: i64) -> String {
    let spelling = if seconds % 86_400 == 0 { "%Y.%m.%d" } else { "%Y.%m.%d %H:%M:%S" };
    crate::game::date::utc(seconds).map_or_else(|| seconds.to_string(), |time| time.format(spelling).to_string())
}
