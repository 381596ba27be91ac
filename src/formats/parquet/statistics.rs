//! What the footer's statistics say of a column in one row group.

use parquet::{
    basic::{ConvertedType, LogicalType},
    file::{metadata::RowGroupMetaData, statistics::Statistics},
};

use super::cells::{has_plain_integers, spelled_integer};
use crate::{
    formats::table::row::tidied,
    query::{Field, Value},
};

/// None for a column that a folder's name gives, and for a list, whose statistics are of its items.
fn of(group: &RowGroupMetaData, at: usize) -> Option<&Statistics> {
    group.columns().get(at).filter(|chunk| chunk.column_descr().max_rep_level() == 0)?.statistics()
}

/// A NaN is read as a null, and is not counted as one.
pub(super) fn has_no_null(group: &RowGroupMetaData, at: usize) -> bool {
    of(group, at).filter(|own| !matches!(own, Statistics::Double(_))).and_then(Statistics::null_count_opt) == Some(0)
}

/// False only if no text of a column starts with a bracket or a space.
pub(super) fn may_start_with_tag(group: &RowGroupMetaData, at: usize) -> bool {
    let first_bytes = match of(group, at) {
        // Old writers compared the bytes as signed numbers.
        Some(texts @ Statistics::ByteArray(_)) if !texts.is_min_max_deprecated() => {
            texts.min_bytes_opt().and_then(<[u8]>::first).zip(texts.max_bytes_opt().and_then(<[u8]>::first))
        }
        Some(Statistics::Int32(_) | Statistics::Int64(_)) => return false,
        _ => None,
    };
    !matches!(first_bytes, Some((b'*'..=b'Z', b'*'..=b'Z') | (b'a'..=b'z', b'a'..=b'z')))
}

/// The least and the greatest value that a column gives a field, where the order of its cells is that of the values.
pub(super) fn range(group: &RowGroupMetaData, at: usize, field: &Field) -> Option<[Value<'static>; 2]> {
    let ends = whole_ends(of(group, at)?)?;
    let column = group.column(at).column_descr();
    let (logical, converted) = (column.logical_type_ref(), column.converted_type());
    let is_date = matches!(logical, Some(LogicalType::Timestamp(_))) || converted == ConvertedType::DATE;
    let is_number = has_plain_integers(column);
    match field {
        Field::WhiteElo | Field::BlackElo | Field::Tag(_) if is_number => Some(ends.map(Value::Integer)),
        Field::Year if is_number && ends.iter().all(|year| (1000..=9999).contains(year)) => {
            Some(ends.map(Value::Integer))
        }
        Field::Date | Field::Year if is_date => {
            Some(ends.map(|end| field.of_tag(tidied(&Field::Date, &spelled_integer(column, end))).into_owned()))
        }
        _ => None,
    }
}

/// The same for a date or a year, by a column of the years.
pub(super) fn range_by_year(group: &RowGroupMetaData, at: usize, field: &Field) -> Option<[Value<'static>; 2]> {
    let [first, last] = range(group, at, &Field::Year)?;
    Some(if *field == Field::Year {
        [first, last]
    } else {
        [format!("{first}.01.01").into(), format!("{last}.12.31").into()]
    })
}

/// The least and the greatest, if both are whole numbers. pandas keeps a column of those as reals once it has a gap.
fn whole_ends(statistics: &Statistics) -> Option<[i64; 2]> {
    match statistics {
        Statistics::Int32(ends) => Some([*ends.min_opt()?, *ends.max_opt()?].map(i64::from)),
        Statistics::Int64(ends) => Some([*ends.min_opt()?, *ends.max_opt()?]),
        Statistics::Double(ends) => {
            let ends = [*ends.min_opt()?, *ends.max_opt()?];
            ends.iter().all(|end| end.fract() == 0.0 && end.abs() < 1e15).then(|| ends.map(|end| end as i64))
        }
        _ => None,
    }
}
