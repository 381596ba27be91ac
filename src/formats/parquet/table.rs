//! An open Parquet file: what its columns mean, how far it can be trusted, and the way to each column's pages.

use std::{fs::File, io};

use parquet::{
    errors::{ParquetError, Result},
    file::{
        metadata::{ColumnChunkMetaData, ParquetMetaData, RowGroupMetaData},
        reader::{ChunkReader, FileReader, Length},
        serialized_reader::SerializedFileReader,
    },
};

use super::{
    cells::{ColumnDecoder, title},
    digests::Digests,
    guard::guarded,
    pages::CheckedPages,
    partition,
    row_filter::{RowFilter, Stage},
    shared_file::SharedFile,
};
use crate::{
    formats::{
        PARQUET_FORMAT_KEY, RECORD_FORMAT,
        read::raw_chunk::{ReaderSettings, invalid},
        refuse_newer,
        table::layout::Layout,
    },
    game::record::Known,
    query::Field,
};

pub(super) struct ParquetTable {
    reader: SerializedFileReader<SharedFile>,
    file: SharedFile,
    digests: Option<Digests>,
    seeks_damage: bool,
    /// The file's own columns, and then those that its folders name.
    pub layout: Layout,
    /// The cells that the folders give to every row.
    constants: Vec<String>,
    /// For each row group, how many rows come before it.
    rows_before: Vec<u64>,
    pub filter: Option<RowFilter>,
}

impl ParquetTable {
    pub fn open(file: File, name: &str, settings: &ReaderSettings) -> io::Result<ParquetTable> {
        let file = SharedFile::new(file);
        let reader = guarded(|| SerializedFileReader::new(file.clone()))?;
        let metadata = reader.metadata().file_metadata();
        let stored = metadata.key_value_metadata().into_iter().flatten().find(|pair| pair.key == PARQUET_FORMAT_KEY);
        refuse_newer(stored.and_then(|pair| pair.value.as_ref()?.parse().ok()).unwrap_or(RECORD_FORMAT))?;
        let titles: Result<Vec<_>, _> = metadata.schema_descr().columns().iter().map(|column| title(column)).collect();
        let mut titles = titles.map_err(invalid)?;
        if guarded(|| is_joined(&file, reader.metadata()))? {
            return Err(invalid("several Parquet files were joined here; give each by itself, or their folder"));
        }
        let digests = guarded(|| Digests::of_footer(reader.metadata()))?;
        let mut constants = Vec::new();
        for (title, cell) in partition::columns(name) {
            if !titles.iter().any(|own| own.eq_ignore_ascii_case(&title)) {
                titles.push(title);
                constants.push(cell);
            }
        }
        let layout = Layout::new(&titles, &settings.columns);
        layout.check(&settings.columns).map_err(invalid)?;
        // A folder such as `UTCDate=2020.05.05` may fill a field that adli left empty.
        let may_fill = |field: &Field| !matches!(field, Field::Tag(name) if Known::of(name.as_bytes()).is_none());
        let is_exact = digests.as_ref().is_some_and(Digests::is_sealed)
            && settings.columns.is_empty()
            && !layout.columns[titles.len() - constants.len()..].iter().flatten().any(may_fill);
        let filter = settings
            .prefilter
            .as_ref()
            .and_then(|prefilter| RowFilter::new(prefilter, &layout, metadata.schema_descr(), is_exact));
        let rows_before =
            rows_before(reader.metadata()).ok_or_else(|| invalid("this Parquet file's footer miscounts its rows"))?;
        let seeks_damage = settings.seeks_damage;
        Ok(ParquetTable { reader, file, digests, seeks_damage, layout, constants, rows_before, filter })
    }

    pub fn has_digests(&self) -> bool {
        self.digests.is_some()
    }

    pub fn groups(&self) -> usize {
        self.reader.num_row_groups()
    }

    pub fn group(&self, index: usize) -> &RowGroupMetaData {
        self.reader.metadata().row_group(index)
    }

    pub fn rows_before(&self, group: usize) -> u64 {
        self.rows_before[group]
    }

    /// The cell that the folders give to a column, unless it is empty.
    #[inline]
    pub fn constant(&self, at: usize) -> Option<&str> {
        let constant = self.constants.get(at.checked_sub(self.layout.columns.len() - self.constants.len())?)?;
        Some(constant.as_str()).filter(|constant| !constant.is_empty())
    }

    /// Whether the job needs no row of a group.
    pub fn can_skip(&self, group: usize) -> bool {
        self.filter.as_ref().is_some_and(|filter| filter.rules_out(self.group(group), self.rows_before(group)))
    }

    /// Starts on the columns of a row group that a stage decodes. Each comes with its place in the table.
    pub fn decoders(&self, group: usize, stage: Stage) -> Result<Vec<(usize, ColumnDecoder)>> {
        let metadata = self.group(group);
        let is_due = |&at: &usize| {
            let own = self.filter.as_ref().map_or(Stage::Rest, |filter| filter.stage(metadata, at));
            own == stage && (self.layout.reads(at) || stage == Stage::Summary)
        };
        (0..metadata.num_columns()).filter(is_due).map(|at| Ok((at, self.decoder(group, at)?))).collect()
    }

    /// Checks the digests of the columns that no game is read from, if the job seeks damage.
    pub fn verify_unread(&self, group: usize) -> Result<()> {
        let mut unread = (0..self.group(group).num_columns()).filter(|&at| self.seeks_damage && !self.layout.reads(at));
        unread.try_for_each(|at| self.verified(group, at).map(drop))
    }

    fn decoder(&self, group: usize, at: usize) -> Result<ColumnDecoder> {
        let metadata = self.group(group);
        let chunk = metadata.column(at);
        let pages = CheckedPages::new(self.verified(group, at)?, chunk, metadata.num_rows().try_into()?)?;
        Ok(ColumnDecoder::new(chunk.column_descr_ptr(), pages))
    }

    /// The file, to read one column of a row group from, once any digest of that has been checked.
    fn verified(&self, group: usize, at: usize) -> Result<SharedFile> {
        let metadata = self.group(group);
        let chunk = metadata.column(at);
        let damaged = || {
            let name = chunk.column_path().string();
            ParquetError::General(format!("the column `{name}` of row group {} is damaged", group + 1))
        };
        let start = u64::try_from(start_of(chunk)).map_err(|_| damaged())?;
        let length = usize::try_from(chunk.compressed_size()).map_err(|_| damaged())?;
        let mut file = self.file.clone();
        if let Some(digests) = &self.digests {
            let bytes = file.get_bytes(start, length)?;
            if !digests.matches(group * metadata.num_columns() + at, &bytes) {
                return Err(damaged());
            }
            file = file.holding(start, bytes);
        }
        Ok(file)
    }
}

/// None if the footer's counts of rows cannot be true.
fn rows_before(footer: &ParquetMetaData) -> Option<Vec<u64>> {
    let mut total = 0_i64;
    let before = |group: &RowGroupMetaData| {
        let before = total.cast_unsigned();
        total = total.checked_add(group.num_rows()).filter(|_| group.num_rows() >= 0)?;
        Some(before)
    };
    let counts = footer.row_groups().iter().map(before).collect::<Option<_>>()?;
    (total >= footer.file_metadata().num_rows()).then_some(counts)
}

/// Where the footer says that a column chunk starts. In a damaged file that may be any number.
fn start_of(chunk: &ColumnChunkMetaData) -> i64 {
    chunk.dictionary_page_offset().unwrap_or(chunk.data_page_offset())
}

/// Whether one file ends and another starts between the last column that the footer lists and the footer itself.
fn is_joined(file: &SharedFile, metadata: &ParquetMetaData) -> Result<bool> {
    const SEAM: &[u8] = b"PAR1PAR1";
    const BLOCK: u64 = 1 << 20;
    let chunks = metadata.row_groups().iter().flat_map(|group| group.columns());
    let ends = chunks.map(|chunk| start_of(chunk).saturating_add(chunk.compressed_size()));
    let end = ends.max().and_then(|end| u64::try_from(end).ok());
    for start in (end.unwrap_or(0)..file.len()).step_by(BLOCK as usize) {
        let length = (file.len() - start).min(BLOCK + SEAM.len() as u64);
        if memchr::memmem::find(&file.get_bytes(start, length as usize)?, SEAM).is_some() {
            return Ok(true);
        }
    }
    Ok(false)
}
