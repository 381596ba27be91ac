//! A printable sheet of diagrams. Their answers are hidden on a screen, and come last in print.

use minijinja::{context, value::Serde};
use serde::Serialize;

use super::{
    about::About,
    shell::{Shell, Template},
};
use crate::words::{count, thousands};

/// How many diagrams a sheet holds. Each takes about 10 kB.
pub(crate) const MOST_DIAGRAMS: usize = 1000;

/// One diagram, and the words around it.
#[derive(Serialize)]
pub(crate) struct Card {
    /// Who is to move, and to what end.
    pub(super) task: String,
    /// Empty if there is no position to draw.
    pub(super) svg: String,
    pub(super) name: String,
    pub(super) details: String,
    /// In paragraphs.
    pub(super) answer: Vec<String>,
}

impl Card {
    pub fn size(&self) -> usize {
        self.svg.len()
    }
}

/// The cards that fit on one page.
pub(crate) struct Sheet<'a> {
    /// What a card shows, and what its answer is called.
    pub(super) nouns: [&'static str; 2],
    pub(super) cards: &'a [Card],
    /// Counts those that did not fit too.
    pub(super) total: u64,
}

impl Sheet<'_> {
    /// One self-contained page.
    pub fn page(&self, about: &About) -> Result<String, minijinja::Error> {
        let [subject, answer] = self.nouns;
        let summary = match self.cards.len() as u64 {
            shown if shown < self.total => format!("The first {} of {}", thousands(shown), count(self.total, subject)),
            _ => count(self.total, subject),
        };
        let about = about.safe();
        let values = context! { about => Serde(&about), summary => &summary, answer, cards => Serde(self.cards) };
        let body = Template::new(include_str!("sheet.html"))?.render(values)?;
        Ok(Shell {
            title: about.title.as_ref().unwrap_or(&summary),
            style: include_str!("sheet.css"),
            has_scripts: false,
        }
        .page(&body))
    }

    /// What to tell the user if some cards did not fit.
    pub fn overflow(&self) -> Option<String> {
        let room = thousands(MOST_DIAGRAMS as u64);
        (self.total > self.cards.len() as u64)
            .then(|| format!("a sheet holds {room} diagrams, so only the first are on it"))
    }
}
