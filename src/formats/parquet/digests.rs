//! The digests by which damage to adli's own files is noticed. The Parquet crate writes no page checksums.
//!
//! One value of the footer lists them: first that of the table's shape, then that of each column
//! chunk, row group by row group. Another, the *seal*, is a digest of the footer's statistics. Only in a sealed file
//! are the summaries believed, and the cells taken to agree with the tags.

use parquet::{
    errors::{ParquetError, Result},
    file::{
        metadata::{KeyValue, ParquetMetaData, RowGroupMetaData},
        statistics::Statistics,
    },
    schema::types::SchemaDescriptor,
};
use xxhash_rust::xxh3::xxh3_64;

const KEY: &str = "adli.digests";
const SEAL_KEY: &str = "adli.seal";

/// A program that rewrites a file may keep its digests, but puts its own name in place of this.
pub(super) const CREATED_BY: &str = concat!("adli version ", env!("CARGO_PKG_VERSION"));

#[derive(Default)]
pub(super) struct Digests {
    /// One for each column chunk.
    chunks: Vec<u64>,
    is_sealed: bool,
}

impl Digests {
    pub fn add(&mut self, chunk: &[u8]) {
        self.chunks.push(xxh3_64(chunk));
    }

    pub fn to_footer(&self, schema: &SchemaDescriptor, groups: &[RowGroupMetaData]) -> [KeyValue; 2] {
        let digests = [shape(schema, groups)].into_iter().chain(self.chunks.iter().copied());
        let words: Vec<_> = digests.map(|digest| format!("{digest:016x}")).collect();
        [KeyValue::new(KEY.into(), words.join(" ")), KeyValue::new(SEAL_KEY.into(), seal(groups))]
    }

    /// None for a file that has no digests, or that another program has written.
    pub fn of_footer(footer: &ParquetMetaData) -> Result<Option<Digests>> {
        let file = footer.file_metadata();
        if !file.created_by().is_some_and(|program| program.starts_with("adli ")) {
            return Ok(None);
        }
        let value = |key| {
            let pair = file.key_value_metadata().into_iter().flatten().find(|pair| pair.key == key)?;
            Some(pair.value.as_deref().unwrap_or_default())
        };
        let Some(words) = value(KEY) else { return Ok(None) };
        let is_intact = value(SEAL_KEY).is_none_or(|stored| stored == seal(footer.row_groups()));
        let digests: Option<Vec<_>> = words.split(' ').map(|word| u64::from_str_radix(word, 16).ok()).collect();
        match digests.as_deref() {
            Some([first, chunks @ ..]) if is_intact && *first == shape(file.schema_descr(), footer.row_groups()) => {
                Ok(Some(Digests { chunks: chunks.into(), is_sealed: value(SEAL_KEY).is_some() }))
            }
            _ => Err(ParquetError::General("its footer is damaged".into())),
        }
    }

    pub fn is_sealed(&self) -> bool {
        self.is_sealed
    }

    /// Whether these are the bytes of the chunk with this index among all the file's chunks.
    pub fn matches(&self, index: usize, chunk: &[u8]) -> bool {
        self.chunks.get(index) == Some(&xxh3_64(chunk))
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

/// Stored files depend on these bytes too.
fn seal(groups: &[RowGroupMetaData]) -> String {
    let mut bytes = Vec::new();
    for chunk in groups.iter().flat_map(RowGroupMetaData::columns) {
        let statistics = chunk.statistics();
        for end in [Statistics::min_bytes_opt, Statistics::max_bytes_opt] {
            let end = statistics.and_then(end).unwrap_or_default();
            bytes.extend((end.len() as u64).to_le_bytes().iter().chain(end));
        }
        bytes.extend(statistics.and_then(Statistics::null_count_opt).unwrap_or(u64::MAX).to_le_bytes());
    }
    format!("{:016x}", xxh3_64(&bytes))
}
