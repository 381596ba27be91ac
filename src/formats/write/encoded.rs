//! What an encoder hands to a container.

use crate::formats::parquet::part::GroupPart;

/// Some games or hits, as an [`Encoder`](super::Encoder) makes them for a [`Container`](super::Container).
#[derive(Default)]
pub(crate) struct Encoded {
    /// For any format but Parquet.
    pub bytes: Vec<u8>,
    pub(super) columns: Option<GroupPart>,
}

impl Encoded {
    /// Roughly how many bytes it holds.
    pub fn size(&self) -> usize {
        self.bytes.len() + self.columns.as_ref().map_or(0, GroupPart::size)
    }
}
