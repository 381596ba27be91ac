//! Counts a collection, and reports on it.

use std::io;

use crate::{
    game::replay::Detail,
    render::{about::About, html, report::data},
    rules::ruleset::Rulesets,
    scan::{
        Error, Games, Product, Scan, ScanSummary,
        options::{choice, parsed},
    },
    stats::{
        Anchor, DEEPEST, Grouping, Medium, Part, Provenance, Question, ReportKind, Request, Root, Scoring, Sprt,
        Statistics, Tiebreak, View, report::Report,
    },
    words::{option, setting},
};

/// What [`Scan::stats`] counts and shows. Each means what the flag of `adli stats` does, and takes the same text.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct StatsOptions {
    /// `summary`, as by default; or `players`, `crosstable`, `openings`, `pieces`, `match`, `accuracy`, `clocks`,
    /// `ratings` or `repertoire`.
    pub report: Option<String>,
    /// Groups the games by a field, such as `year` or `tag.Annotator`; or by several, as in `year,speed`.
    pub by: Option<String>,
    /// The plies of an opening.
    pub depth: Option<u8>,
    /// Starts the tree of openings after these moves, or at this FEN.
    pub root: Option<String>,
    /// A crosstable's tie-breaks, in order.
    pub tiebreaks: Vec<String>,
    /// What a win, a draw and a loss are worth in a crosstable or a list of players, as in `3,1,0`.
    pub points: Option<String>,
    /// Ratings that are given, each as in `Carlsen, Magnus=2865`.
    pub anchors: Vec<String>,
    /// Tests a match between two hypotheses in normalised Elo, as in `0,5`. The report is then `match` by default.
    pub sprt: Option<String>,
    /// Orders the tables by a column. A minus puts the greatest first, as in `-score`.
    pub sort: Option<String>,
    /// Leaves out the rows that have fewer games, except in a tree.
    pub min_games: u64,
    /// How many rows of each list to show. By default, as many as suit the format.
    pub top: Option<usize>,
    /// How many players, openings or positions to keep in memory. By default 250,000.
    pub max_rows: u64,
    /// Whether it also keeps positions and games for [`Stats::html`] to show, which takes longer.
    pub pictures: bool,
}

impl Default for StatsOptions {
    fn default() -> StatsOptions {
        StatsOptions {
            report: None,
            by: None,
            depth: None,
            root: None,
            tiebreaks: Vec::new(),
            points: None,
            anchors: Vec::new(),
            sprt: None,
            sort: None,
            min_games: 0,
            top: None,
            max_rows: 250_000,
            pictures: false,
        }
    }
}

/// What has been counted, ready to be shown.
///
/// ```
/// let mut options = adli::StatsOptions::default();
/// options.by = Some("ruleset".into());
/// let stats = adli::Scan::new(["fixtures/historic.pgn"]).stats(&options)?;
/// assert_eq!(stats.games(), 8);
/// assert!(stats.csv()?.contains("\nshatranj,8,"));
/// # Ok::<(), adli::Error>(())
/// ```
pub struct Stats {
    pub(crate) statistics: Statistics,
    pub(crate) showing: Showing,
}

/// The options that change what is shown, and not what is counted.
pub(crate) struct Showing {
    top: Option<usize>,
    sort: Option<String>,
    min_games: u64,
    tiebreaks: Vec<Tiebreak>,
    points: Option<Scoring>,
    anchors: Vec<Anchor>,
    sprt: Option<Sprt>,
    rulesets: Rulesets,
}

impl Showing {
    pub fn new(options: &StatsOptions, rulesets: &Rulesets) -> Result<Showing, Error> {
        let tiebreaks: Result<_, _> = options.tiebreaks.iter().map(|name| choice(name)).collect();
        let anchors: Result<_, _> = options.anchors.iter().map(|text| text.parse()).collect();
        Ok(Showing {
            top: options.top,
            sort: options.sort.clone(),
            min_games: options.min_games,
            tiebreaks: tiebreaks.map_err(Error::in_option("tiebreaks"))?,
            points: parsed("points", options.points.as_deref(), str::parse)?,
            anchors: anchors.map_err(Error::in_option("anchors"))?,
            sprt: parsed("sprt", options.sprt.as_deref(), str::parse)?,
            rulesets: rulesets.clone(),
        })
    }

    fn view(&self, medium: Medium) -> View<'_> {
        View {
            medium,
            top: self.top,
            sort: self.sort.as_deref(),
            min_games: self.min_games,
            tiebreaks: &self.tiebreaks,
            points: self.points,
            anchors: &self.anchors,
            sprt: self.sprt,
            rulesets: &self.rulesets,
        }
    }
}

impl Stats {
    /// How many games were counted.
    pub fn games(&self) -> u64 {
        self.statistics.counts().games()
    }

    /// The whole report, as `adli stats --format json` gives it. Its `notes` say what to know before trusting it.
    ///
    /// # Errors
    /// If the options name a column or a player that the report does not have.
    pub fn json(&self) -> Result<String, Error> {
        Ok(text(data::json(&self.report(Medium::Program)?)?)?)
    }

    /// The report's chief table.
    ///
    /// # Errors
    /// As for [`json`](Self::json).
    pub fn csv(&self) -> Result<String, Error> {
        Ok(text(data::csv(&self.report(Medium::Program)?))?)
    }

    /// One page that needs no other file.
    ///
    /// # Errors
    /// As for [`json`](Self::json).
    pub fn html(&self) -> Result<String, Error> {
        Ok(html::page(&self.report(Medium::Page)?, &About::default()).map_err(io::Error::other)?)
    }

    pub(crate) fn report(&self, medium: Medium) -> Result<Report, Error> {
        self.statistics.report(&self.showing.view(medium)).map_err(Error::Request)
    }
}

fn text(bytes: Vec<u8>) -> io::Result<String> {
    String::from_utf8(bytes).map_err(io::Error::other)
}

impl Product for Part {
    fn size(&self) -> usize {
        const BYTES_PER_GAME: usize = 1 << 10;
        self.games() as usize * BYTES_PER_GAME
    }
}

impl Scan {
    /// Counts its games for one report. The figures are the same at any number of threads.
    ///
    /// # Errors
    /// If an option is wrong or is not for that report, if there are more players than `max_rows` allows, and at the first input that cannot be read to its end.
    pub fn stats(&self, options: &StatsOptions) -> Result<Stats, Error> {
        self.count(options).map(|(stats, _)| stats)
    }

    pub(crate) fn count(&self, options: &StatsOptions) -> Result<(Stats, ScanSummary), Error> {
        let showing = Showing::new(options, self.known_rulesets())?;
        let request = options.request(self, &showing)?;
        let source = Provenance::new(self.inputs().iter().map(|input| &*input.name), self.selection().description());
        let mut statistics = Statistics::new(request.question.clone(), source, options.max_rows);
        let work = |mut games: Games<'_>| {
            let mut part = Part::default();
            games.each(Detail::Codes, |game| part.add(game, &request));
            part
        };
        let sink = |part| statistics.add(part).map_err(Error::Request);
        let summary = self.run(|| work, sink)?;
        Ok((Stats { statistics, showing }, summary))
    }
}

impl StatsOptions {
    fn request(&self, scan: &Scan, showing: &Showing) -> Result<Request, Error> {
        const USUAL_DEPTH: u8 = 6;
        let usual = if self.sprt.is_some() { ReportKind::Match } else { ReportKind::Summary };
        let report = parsed("report", self.report.as_deref(), choice)?.unwrap_or(usual);
        let by = parsed("by", self.by.as_deref(), Grouping::parse)?;
        let theory = scan.selection().theory.clone();
        let one_player = scan.selection().player.is_some();
        if report == ReportKind::Repertoire && theory.repertoire.is_none() {
            return Err(Error::Request(format!(
                "this report needs the prepared lines; give them with {}",
                option("repertoire")
            )));
        }
        showing.view(Medium::Program).suits(report).map_err(Error::Request)?;
        self.refuse_misplaced(report, one_player, theory.openings.is_some())?;
        if self.depth > Some(DEEPEST) {
            return Err(Error::in_option("depth")(format!("the most is {DEEPEST}")));
        }
        let root = parsed("root", self.root.as_deref(), |text| Root::parse(text, scan.resolver()))?;
        let question = Question {
            report,
            by: by.as_ref().map(Grouping::names),
            depth: self.depth.or(report.has_tree(one_player).then_some(USUAL_DEPTH)),
            openings_table: theory.openings.is_some(),
            one_player,
            root: root.as_ref().map(|root| root.name.clone()),
        };
        Ok(Request { question, by, theory, root, keeps_pictures: self.pictures })
    }

    /// Fails at an option that the report would ignore.
    fn refuse_misplaced(&self, report: ReportKind, one_player: bool, names_openings: bool) -> Result<(), Error> {
        let [openings, matches] = ["openings", "match"].map(|name| setting("report", name));
        let of_player = format!("the summary of a {}", option("player"));
        let has_tree = report.has_tree(one_player);
        let (name, reports) = if self.depth.is_some() && !has_tree && report != ReportKind::Match {
            ("depth", format!("`{openings}`, `{matches}` and {of_player}"))
        } else if self.root.is_some() && !has_tree {
            ("root", format!("`{openings}` and {of_player}"))
        } else if names_openings && !matches!(report, ReportKind::Summary | ReportKind::Openings) {
            ("openings", format!("the summary and `{openings}`"))
        } else {
            return Ok(());
        };
        Err(Error::Request(format!("{} is for {reports}", option(name))))
    }
}
