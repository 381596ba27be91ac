//! What is counted of a run of games, for whichever report is wanted.

use super::{
    accuracy::Accuracy,
    clocks::Clocks,
    crosstable::Crosstable,
    events::{Events, Presumption},
    facts,
    matches::Matches,
    merge::{First, Named, mergeable},
    pieces::Pieces,
    players::Players,
    profile::Profile,
    question::{Question, ReportKind, Request},
    ratings::Ratings,
    repertoire::Departures,
    report::Report,
    summary::{Summary, Totals},
    tree::Tree,
    view::View,
};
use crate::game::replay::Game;

mergeable! {
    /// The counts of a run of games.
    pub(crate) struct Part {
        pub(super) whole: Counts,
        /// By the text of the field's value, which is empty where that is unknown.
        pub(super) groups: Named<Counts> => Groups,
        /// The player whose games these are, as the first of them spells the name.
        pub(super) player: First,
        /// Empty unless the report tells forfeits from games.
        pub(super) events: Events,
    }
}

mergeable! {
    /// The totals, and the detail of at most one report.
    pub(super) struct Counts {
        pub totals: Totals,
        pub summary: Option<Box<Summary>>,
        pub profile: Option<Box<Profile>>,
        pub players: Option<Box<Players>>,
        pub crosstable: Option<Box<Crosstable>>,
        pub tree: Option<Box<Tree>>,
        pub pieces: Option<Box<Pieces>>,
        pub matches: Option<Box<Matches>>,
        pub accuracy: Option<Box<Accuracy>>,
        pub clocks: Option<Box<Clocks>>,
        pub ratings: Option<Box<Ratings>>,
        pub departures: Option<Box<Departures>>,
    }
}

impl Part {
    pub fn add(&mut self, game: &Game<'_>, request: &Request) {
        self.whole.totals.add(game);
        if let Some(side) = game.side
            && self.player.0.is_none()
        {
            self.player.0 = facts::player(game, side).map(Into::into);
        }
        if request.question.report.sees_forfeits(request.question.one_player) {
            self.events.add(game);
        }
        let group = request.by.as_ref().map(|grouping| self.groups.at(&grouping.of(game)));
        let counts = match group {
            Some(group) => {
                group.totals.add(game);
                // The summary gives each group a row. The other reports are repeated for each.
                if request.question.report == ReportKind::Summary { &mut self.whole } else { group }
            }
            None => &mut self.whole,
        };
        match request.question.report {
            ReportKind::Summary => {
                counts.summary.get_or_insert_default().add(game, request);
                if let Some(side) = game.side {
                    counts.profile.get_or_insert_default().add(game, side, request);
                }
            }
            ReportKind::Players => counts.players.get_or_insert_default().add(game),
            ReportKind::Crosstable => counts.crosstable.get_or_insert_default().add(game),
            ReportKind::Openings => counts.tree.get_or_insert_default().add(game, request),
            ReportKind::Pieces => counts.pieces.get_or_insert_default().add(game),
            ReportKind::Match => counts.matches.get_or_insert_default().add(game, request),
            ReportKind::Accuracy => counts.accuracy.get_or_insert_default().add(game),
            ReportKind::Clocks => counts.clocks.get_or_insert_default().add(game),
            ReportKind::Ratings => counts.ratings.get_or_insert_default().add(game),
            ReportKind::Repertoire => counts.departures.get_or_insert_default().add(game, request),
        }
    }

    pub fn games(&self) -> u64 {
        self.whole.totals.games()
    }

    fn presumption(&self) -> Presumption<'_> {
        Presumption { events: &self.events, has_moves: self.whole.totals.has_moves() }
    }

    pub fn invalid(&self) -> u64 {
        self.whole.totals.invalid
    }
}

impl Counts {
    /// A report with only the figures that all have.
    pub fn heading(&self, title: String) -> Report {
        let mut report = Report { title, ..Report::default() };
        report.figure("games", "Games", self.totals.games());
        report.figure("valid", "Valid", self.totals.valid());
        report.figure("invalid", "Invalid", self.totals.invalid);
        report
    }

    /// Adds the sections of the report that was asked for. These counts are all of `part`, or one of its groups.
    pub fn detail(&self, part: &Part, question: &Question, view: &View<'_>, report: &mut Report) {
        /// Reports on empty counts where there are none, so that a report always has the same keys and columns.
        fn or_empty<T: Default>(counts: &Option<Box<T>>, report: impl FnOnce(&T)) {
            report(counts.as_deref().unwrap_or(&T::default()));
        }
        let presumption = part.presumption();
        let player = part.player.0.as_deref();
        match question.report {
            ReportKind::Summary => {
                if question.one_player {
                    or_empty(&self.profile, |counts| counts.sections(presumption, question, view, report));
                }
                or_empty(&self.summary, |counts| counts.sections(&self.totals, question, view, report));
            }
            ReportKind::Players => or_empty(&self.players, |counts| counts.report(presumption, view, report)),
            ReportKind::Crosstable => or_empty(&self.crosstable, |counts| counts.report(presumption, view, report)),
            ReportKind::Openings => or_empty(&self.tree, |counts| counts.report(question, view, report)),
            ReportKind::Pieces => or_empty(&self.pieces, |counts| counts.report(view, report)),
            ReportKind::Match => or_empty(&self.matches, |counts| counts.report(presumption, player, view, report)),
            ReportKind::Accuracy => or_empty(&self.accuracy, |counts| counts.report(view, report)),
            ReportKind::Clocks => or_empty(&self.clocks, |counts| counts.report(view, report)),
            ReportKind::Repertoire => or_empty(&self.departures, |counts| counts.report(question, view, report)),
            ReportKind::Ratings => or_empty(&self.ratings, |counts| counts.report(presumption, question, view, report)),
        }
    }
}
