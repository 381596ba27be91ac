//! Where the lines of a report's trees lead: to some of their games, and to the command that gives all.

use serde::Serialize;

use crate::{
    render::{shell::json_element, text::safe, viewer::Gallery},
    rules::board::Color,
    stats::report::{LineGames, Report},
    words::in_quotes,
};

pub(super) struct Lines<'a> {
    report: &'a Report,
    lines: Vec<Line>,
    gallery: Gallery,
}

#[derive(Serialize)]
struct Line {
    title: String,
    epd: String,
    is_black: bool,
    total: u64,
    /// Their places in the gallery.
    games: Vec<usize>,
    command: String,
}

impl Lines<'_> {
    pub fn new(report: &Report) -> Lines<'_> {
        Lines { report, lines: Vec::new(), gallery: Gallery::default() }
    }

    /// Gives the line's number, from 1.
    pub fn add(&mut self, line: &LineGames) -> usize {
        let pipe = self.report.feeder.as_ref().map(|feeder| format!("{feeder} | ")).unwrap_or_default();
        let command = format!("{pipe}adli find {}{}", in_quotes(&line.search), self.report.arguments);
        self.lines.push(Line {
            title: safe(&line.title).into(),
            epd: line.epd.clone(),
            is_black: line.side == Some(Color::Black),
            total: line.total,
            games: line.samples.iter().filter_map(|game| self.gallery.add(game)).collect(),
            command: safe(&command).into(),
        });
        self.lines.len()
    }

    /// The elements that the page's script needs. Nothing if it has no tree.
    pub fn html(&self) -> String {
        if self.lines.is_empty() {
            return String::new();
        }
        let script = concat!("<script type=\"module\">\n", include_str!("lines.js"), "</script>\n");
        [include_str!("lines.html"), &self.gallery.html(), &json_element("id=\"lines\"", &self.lines), script].concat()
    }
}
