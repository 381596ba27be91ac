//! The digests by which damage to adli's own files is noticed. The Parquet crate writes no page checksums.
//!
//! One value of the footer lists them: first that of the table's shape, then that of each column
//! chunk, row group by row group.

use parquet::{
    errors::{ParquetError, Result},
    file::metadata::{KeyValue, ParquetMetaData, RowGroupMetaData},
    schema::types::SchemaDescriptor,
};
use xxhash_rust::xxh3::xxh3_64;

const KEY: &str = "adli.digests";

/// A program that rewrites a file may keep its digests, but puts its own name in place of this.
pub(super) const CREATED_BY: &str = concat!("adli version ", env!("CARGO_PKG_VERSION"));

/// One for each column chunk.
#[derive(Default)]
pub(super) struct Digests(Vec<u64>);

impl Digests {
    pub fn add(&mut self, chunk: &[u8]) {
        self.0.push(xxh3_64(chunk));
    }

    pub fn to_footer(&self, schema: &SchemaDescriptor, groups: &[RowGroupMetaData]) -> KeyValue {
        let digests = [shape(schema, groups)].into_iter().chain(self.0.iter().copied());
        let words: Vec<_> = digests.map(|digest| format!("{digest:016x}")).collect();
        KeyValue::new(KEY.into(), words.join(" "))
    }

    /// None for a file that has no digests, or that another program has written.
    pub fn of_footer(footer: &ParquetMetaData) -> Result<Option<Digests>> {
        let file = footer.file_metadata();
        if !file.created_by().is_some_and(|program| program.starts_with("adli ")) {
            return Ok(None);
        }
        let pair = file.key_value_metadata().into_iter().flatten().find(|pair| pair.key == KEY);
        let Some(pair) = pair else { return Ok(None) };
        let words = pair.value.as_deref().unwrap_or_default().split(' ');
        let digests: Option<Vec<_>> = words.map(|word| u64::from_str_radix(word, 16).ok()).collect();
        match digests.as_deref() {
            Some([first, chunks @ ..]) if *first == shape(file.schema_descr(), footer.row_groups()) => {
                Ok(Some(Digests(chunks.into())))
            }
            _ => Err(ParquetError::General("its footer is damaged".into())),
        }
    }

    /// Whether these are the bytes of the chunk with this index among all the file's chunks.
    pub fn matches(&self, index: usize, chunk: &[u8]) -> bool {
        self.0.get(index) == Some(&xxh3_64(chunk))
    }
}

/// A digest of what the footer says about the meaning of the chunks. Stored files depend on these bytes.
fn shape(schema: &SchemaDescriptor, groups: &[RowGroupMetaData]) -> u64 {
    let mut bytes = Vec::new();
    for column in schema.columns() {
        bytes.extend(column.path().parts().join(".").bytes());
        bytes.extend([column.physical_type() as u8, column.max_def_level() as u8, column.max_rep_level() as u8]);
    }
    for group in groups {
        bytes.extend(group.num_rows().to_le_bytes());
    }
    xxh3_64(&bytes)
}
