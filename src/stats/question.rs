//! What is asked of a collection.

use std::{borrow::Cow, fmt};

use super::{
    facts,
    groups::Grouping,
    root::{Root, RootName},
};
use crate::{
    game::replay::Game,
    query::{Field, Theory},
    words::{option, setting},
};

/// The most plies that an opening may have.
pub(crate) const DEEPEST: u8 = 60;

/// Which report is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray, strum::IntoStaticStr, strum::EnumMessage)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum ReportKind {
    Summary,
    Players,
    Crosstable,
    Openings,
    Pieces,
    Match,
    Accuracy,
    Clocks,
    Ratings,
    Repertoire,
}

impl ReportKind {
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub(super) fn title(self, player: Option<&str>) -> String {
        let (initial, rest) = self.name().split_at(1);
        let title = initial.to_uppercase() + rest;
        match player {
            Some(player) => format!("{title} for {player}"),
            None => title,
        }
    }

    /// Whether the report has a tree of openings.
    pub fn has_tree(self, one_player: bool) -> bool {
        self == ReportKind::Openings || (self == ReportKind::Summary && one_player)
    }

    /// Whether the report tells forfeits from games.
    pub(super) fn sees_forfeits(self, one_player: bool) -> bool {
        matches!(self, ReportKind::Players | ReportKind::Crosstable | ReportKind::Match | ReportKind::Ratings)
            || (self == ReportKind::Summary && one_player)
    }

    /// What the report does with invalid games.
    pub(super) fn of_invalid(self) -> String {
        match self {
            ReportKind::Summary => "counted in figures from tags, but not in plies, lengths or endings".into(),
            ReportKind::Openings
            | ReportKind::Pieces
            | ReportKind::Accuracy
            | ReportKind::Clocks
            | ReportKind::Repertoire => "left out".into(),
            ReportKind::Players | ReportKind::Crosstable | ReportKind::Match | ReportKind::Ratings => {
                format!("counted as declared; `{}` takes only valid games", setting("where", "valid"))
            }
        }
    }
}

/// All that decides what is counted. Only answers to the same question can be added.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Question {
    pub report: ReportKind,
    /// The names of the fields that group the games, with commas between them.
    pub by: Option<String>,
    /// The plies of an opening.
    pub depth: Option<u8>,
    /// Whether openings are named from a table, and not from tags.
    pub openings_table: bool,
    /// Whether the games are seen from one player's side.
    pub one_player: bool,
    pub root: Option<RootName>,
}

/// Spells the question as the options that ask it.
impl fmt::Display for Question {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&setting("report", self.report.name()))?;
        if let Some(by) = &self.by {
            write!(f, " {}", setting("by", by))?;
        }
        if let Some(depth) = self.depth {
            write!(f, " {}", setting("depth", depth))?;
        }
        if let Some(root) = &self.root {
            write!(f, " {}", setting("root", format_args!("'{}'", root.text())))?;
        }
        if self.one_player {
            write!(f, " {}", option("player"))?;
        }
        if self.openings_table {
            write!(f, " {}", option("openings"))?;
        }
        Ok(())
    }
}

/// A question, with the field, the theory and the root that it names.
pub(crate) struct Request {
    pub by: Option<Grouping>,
    pub question: Question,
    pub theory: Theory,
    pub root: Option<Root>,
    /// Whether positions are counted and games kept for a page to show, which costs a second look at each opening.
    pub keeps_pictures: bool,
}

impl Request {
    /// The table's name for a game's opening, or else its tags'.
    pub(super) fn opening<'a>(&self, game: &Game<'a>) -> Option<Cow<'a, str>> {
        match &self.theory.openings {
            Some(_) => game.opening.map(|opening| opening.name.as_str().into()),
            None => facts::text(game, &Field::Opening).or_else(|| facts::text(game, &Field::Eco)),
        }
    }
}
