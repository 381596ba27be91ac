//! What is asked of a collection, and how the answer is to be shown.

use std::{fmt, sync::Arc};

use serde::{Deserialize, Serialize};

use crate::{
    query::{Field, Openings},
    rules::ruleset::Rulesets,
};

/// The most plies that an opening may have.
pub(crate) const DEEPEST: u8 = 60;

/// Which report is wanted.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::VariantArray,
    strum::IntoStaticStr,
    strum::EnumMessage,
)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Subject {
    Summary,
    Players,
    Crosstable,
    Openings,
    Pieces,
    Match,
}

impl Subject {
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub(super) fn title(self) -> String {
        let (initial, rest) = self.name().split_at(1);
        initial.to_uppercase() + rest
    }

    /// What the report does with invalid games.
    pub(super) fn of_invalid(self) -> &'static str {
        match self {
            Subject::Summary => "counted in figures from tags, but not in plies, lengths or endings",
            Subject::Openings | Subject::Pieces => "left out",
            Subject::Players | Subject::Crosstable | Subject::Match => {
                "counted as declared; `--where valid` takes only valid games"
            }
        }
    }
}

/// All that decides what is counted. Only answers to the same question can be added.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Question {
    pub report: Subject,
    /// The name of the field that groups the games.
    pub by: Option<String>,
    /// The plies of an opening.
    pub depth: Option<u8>,
    /// Whether openings are named from a table, and not from tags.
    pub openings_table: bool,
}

/// As the options that ask it.
impl fmt::Display for Question {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "--report {}", self.report.name())?;
        self.by.iter().try_for_each(|by| write!(f, " --by {by}"))?;
        self.depth.iter().try_for_each(|depth| write!(f, " --depth {depth}"))?;
        f.write_str(if self.openings_table { " --openings" } else { "" })
    }
}

/// A question, with the means to put it to a game.
pub(crate) struct Lens {
    pub question: Question,
    pub(super) by: Option<Field>,
    pub(super) openings: Option<Arc<Openings>>,
    /// Whether the summary counts positions to draw, which costs it a second look at each opening.
    pub(super) keeps_pictures: bool,
}

impl Lens {
    pub fn new(
        report: Subject,
        by: Option<Field>,
        depth: Option<u8>,
        openings: Option<Arc<Openings>>,
        keeps_pictures: bool,
    ) -> Lens {
        const USUAL_DEPTH: u8 = 6;
        let question = Question {
            report,
            by: by.as_ref().map(|field| field.name().into()),
            depth: depth.or((report == Subject::Openings).then_some(USUAL_DEPTH)),
            openings_table: openings.is_some(),
        };
        Lens { question, by, openings, keeps_pictures }
    }
}

/// Who reads a report, and where.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Medium {
    Terminal,
    Page,
    Program,
}

/// How much of the statistics a report shows.
pub(crate) struct View<'a> {
    pub medium: Medium,
    /// The rows of each list. None for as many as suit the medium.
    pub top: Option<usize>,
    /// For drawing positions.
    pub rulesets: &'a Rulesets,
}

impl View<'_> {
    pub(super) fn rows(&self, terminal: usize, page: usize, program: usize) -> usize {
        self.top.unwrap_or(match self.medium {
            Medium::Terminal => terminal,
            Medium::Page => page,
            Medium::Program => program,
        })
    }

    pub(super) fn table_rows(&self) -> usize {
        self.rows(40, 200, usize::MAX)
    }
}
