//! The text that records are views of, and where it lies in its file.

use std::sync::{Arc, Mutex, PoisonError};

use super::{Place, entry::Entry};

/// Where in its file a chunk starts; or, counted from the chunk's start, where it ends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Origin {
    /// How many games come before.
    pub games: u64,
    pub place: Place,
}

impl Origin {
    /// Where the next chunk starts, if this one starts here and has that extent.
    pub fn then(self, extent: Origin) -> Origin {
        Origin { games: self.games + extent.games, place: self.place.then(extent.place) }
    }
}

#[derive(Debug, Default)]
pub(super) struct SourceText {
    pub file: Arc<str>,
    pub origin: Origin,
    pub text: String,
    /// The file's bytes, where they differ from `text`.
    pub raw: Option<Vec<u8>>,
    /// The last offset whose place was asked for, so that asking in order takes linear time.
    last_place: Mutex<(usize, Place)>,
}

impl SourceText {
    /// Must be called when `text` is replaced, since the place that was looked up last lies in the old text.
    pub fn forget_last_place(&mut self) {
        self.last_place = Mutex::default();
    }

    pub fn raw(&self) -> &[u8] {
        self.raw.as_deref().unwrap_or(self.text.as_bytes())
    }

    pub fn place_of(&self, entry: &Entry) -> Place {
        if let Some(built) = &entry.built {
            return self.origin.place.then(built.place);
        }
        let mut last = self.last_place.lock().unwrap_or_else(PoisonError::into_inner);
        let (offset, place) = if last.0 <= entry.text.start { *last } else { (0, Place::default()) };
        *last = (entry.text.start, place.after(&self.text.as_bytes()[offset..entry.text.start]));
        self.origin.place.then(last.1)
    }

    /// A copy of one entry's text alone, and the entry as it lies in that.
    pub fn extract(&self, entry: &Entry) -> (SourceText, Entry) {
        let text = &self.text[entry.text.clone()];
        let raw = &self.raw()[entry.raw.clone()];
        let place = if entry.built.is_some() { self.origin.place } else { self.place_of(entry) };
        let source = SourceText {
            file: self.file.clone(),
            origin: Origin { place, ..self.origin },
            text: text.into(),
            raw: (raw != text.as_bytes()).then(|| raw.into()),
            last_place: Mutex::default(),
        };
        (source, Entry { text: 0..text.len(), raw: 0..raw.len(), ..entry.clone() })
    }
}
