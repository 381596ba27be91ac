//! A table's rows as JSON objects.

use super::item::{end_item, push_value, start_item};
use crate::{
    formats::{
        Format,
        table::{Columns, RowSink},
    },
    query::{CellSink, Type, Value},
};

pub(crate) struct JsonRows {
    format: Format,
    /// What stands before each column's value, and the column's type.
    keys: Vec<(Vec<u8>, Type)>,
}

impl JsonRows {
    pub fn new(columns: &Columns, format: Format) -> JsonRows {
        let keys = columns.schema().enumerate().map(|(index, (name, value_type))| {
            let mut key = vec![if index == 0 { b'{' } else { b',' }];
            push_value(&mut key, &name);
            key.push(b':');
            (key, value_type)
        });
        JsonRows { format, keys: keys.collect() }
    }

    pub fn to<'s>(&'s self, out: &'s mut Vec<u8>) -> impl RowSink {
        JsonSink { json: self, out, column: 0 }
    }
}

struct JsonSink<'s> {
    json: &'s JsonRows,
    out: &'s mut Vec<u8>,
    column: usize,
}

impl CellSink for JsonSink<'_> {
    #[inline]
    fn cell(&mut self, value: &Value<'_>) {
        if self.column == 0 {
            start_item(self.out, self.json.format);
        }
        let (key, value_type) = &self.json.keys[self.column];
        self.out.extend_from_slice(key);
        match (value_type, value.text()) {
            (Type::List, Some(items)) => push_value(self.out, &items.split_ascii_whitespace().collect::<Vec<_>>()),
            _ => push_value(self.out, value),
        }
        self.column += 1;
    }
}

impl RowSink for JsonSink<'_> {
    fn end_row(&mut self) {
        self.out.push(b'}');
        end_item(self.out, self.json.format);
        self.column = 0;
    }
}
