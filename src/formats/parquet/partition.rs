//! The columns that Hive, Spark, DuckDB and pyarrow store only in the names of folders, as `key=value`.

use crate::game::record::is_tag_name;

/// What stands for a null.
const NULL: &str = "__HIVE_DEFAULT_PARTITION__";

/// The title and the cell of each such folder that directly holds a file, the outermost first.
pub(super) fn columns(file: &str) -> Vec<(String, String)> {
    let mut columns = Vec::new();
    for folder in file.rsplit(std::path::is_separator).skip(1) {
        let Some((key, value)) = folder.split_once('=') else { break };
        let title = unescaped(key);
        if !is_tag_name(&title.replace([' ', '.'], "_")) {
            break;
        }
        columns.push((title, if value == NULL { String::new() } else { unescaped(value) }));
    }
    columns.reverse();
    columns
}

/// With the byte that each `%XX` stands for.
fn unescaped(text: &str) -> String {
    let digit = |byte: &u8| char::from(*byte).to_digit(16);
    let mut bytes = Vec::new();
    let mut rest = text.as_bytes();
    while let Some(&byte) = rest.split_off_first() {
        if let (b'%', [high, low, after @ ..]) = (byte, rest)
            && let Some((high, low)) = digit(high).zip(digit(low))
        {
            bytes.push((high * 16 + low) as u8);
            rest = after;
        } else {
            bytes.push(byte);
        }
    }
    String::from_utf8_lossy(&bytes).into()
}
