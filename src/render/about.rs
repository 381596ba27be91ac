//! What every page says of the run that made it.

use serde::Serialize;

use super::text::safe;

#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct About {
    /// In place of the page's own.
    pub title: Option<String>,
    /// The files, as a sentence.
    pub source: Option<String>,
    pub warnings: Vec<String>,
}

impl About {
    /// With no character that would turn the direction of writing round.
    pub(super) fn safe(&self) -> About {
        let safe = |text: &String| safe(text).into_owned();
        About {
            title: self.title.as_ref().map(safe),
            source: self.source.as_ref().map(safe),
            warnings: self.warnings.iter().map(safe).collect(),
        }
    }
}
