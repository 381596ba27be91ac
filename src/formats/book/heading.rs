//! The lines above a game: who played it, where and when.

use std::ops::Range;

use super::{
    players::{self, AND, is_name, trimmed},
    prose,
};
use crate::game::{date::Date, record::starts_with_tag};

/// How far above the first move a heading is looked for, in lines that are not blank.
const FURTHEST: usize = 24;
/// How many lines a sentence that names the players may take.
const LONGEST_SENTENCE: usize = 3;
/// A longer line is prose.
const LONGEST_LINE: usize = 200;

/// The length of `White`, and of `Black`.
const LABEL: usize = 5;
/// What stands between two players' names.
const VERSUS: &[&str] =
    &[" v. ", " vs. ", " v ", " vs ", " V. ", " VS. ", " versus ", " against ", "—", "--", "–", " - ", "   ", "\t"];
const OPENING_WORDS: &[&str] =
    &["gambit", "defence", "defense", "opening", "attack", "lopez", "piano", "game", "variation"];

#[derive(Debug, Default)]
pub(super) struct Heading {
    /// Where it lies in the text before the game.
    pub span: Range<usize>,
    /// White and Black.
    pub players: [Option<String>; 2],
    pub ratings: Option<[u16; 2]>,
    pub event: Option<String>,
    pub date: Option<Date>,
    pub opening: Option<String>,
    /// Whether pieces are taken off the board before play.
    pub gives_odds: bool,
    /// Whether it is the tags of a game in PGN, which then stand as they are.
    pub is_tags: bool,
}

impl Heading {
    /// The heading in the text before a game. Prose may stand between it and the moves.
    pub fn of(text: &str) -> Heading {
        let written = prose::lines(text).rev().skip_while(|(_, line)| line.is_empty());
        if let Some((start, _)) = written.take_while(|(_, line)| starts_with_tag(line.trim().as_bytes())).last() {
            return Heading { span: start..text.trim_end().len(), is_tags: true, ..Heading::default() };
        }
        let lines =
            prose::lines(text).rev().filter(|(_, line)| !prose::comment(line).is_empty() || prose::is_rule(line));
        let mut lines: Vec<_> = lines.take(FURTHEST).collect();
        lines.reverse();
        // A bracket that is left open carries a line on to the next.
        lines.dedup_by(|(at, next), (start, line)| {
            let goes_on = line.matches('(').count() > line.matches(')').count() && line.len() < LONGEST_LINE;
            if goes_on {
                *line = &text[*start..*at + next.len()];
            }
            goes_on
        });
        let read = |&(_, line): &(usize, &str)| Heading::default().read(line);
        let kinds: Vec<_> = lines.iter().map(read).collect();
        // A rule may underline a heading, but one that prose follows has ended a section.
        let section =
            (1..lines.len()).rfind(|&at| prose::is_rule(lines[at - 1].1) && kinds[at] == LineKind::Prose).unwrap_or(0);
        // The heading is the last title or pair of players, with the lines around it that are no prose.
        let key = (section..lines.len()).rfind(|&at| matches!(kinds[at], LineKind::Title | LineKind::Players));
        let Some(key) = key.or(lines.len().checked_sub(1).filter(|&last| kinds[last] == LineKind::Detail)) else {
            return Heading { span: text.len()..text.len(), ..Heading::default() };
        };
        let above =
            (0..key).rev().take(5).take_while(|&at| kinds[at] != LineKind::Prose && kinds[at + 1] != LineKind::Title);
        let first = above.filter(|&at| kinds[at] != LineKind::Rule).last().unwrap_or(key);
        let last = (key..lines.len()).take(6).take_while(|&at| kinds[at] != LineKind::Prose).last().unwrap_or(key);
        let mut heading = Heading { span: lines[first].0..lines[last].0 + lines[last].1.len(), ..Heading::default() };
        for (_, line) in &lines[first..=last] {
            heading.read(line);
        }
        // The sentence that names the players may be wrapped, or stand above some prose.
        let title = (section..=key).rfind(|&at| kinds[at] == LineKind::Title);
        let above = &lines[title.unwrap_or(first.saturating_sub(LONGEST_SENTENCE))..=last];
        let mut sentences = String::new();
        for (_, line) in above {
            // The names above the columns are no part of it.
            sentences += if has_labels(line) || line.trim().contains("   ") { "; " } else { " " };
            sentences += &prose::comment(line).replace('_', "");
        }
        if let Some(full) = players::between(&sentences) {
            heading.name_in_full(full, title.is_some());
            if let Some(title) = title.filter(|&title| title < first && first - title <= LONGEST_SENTENCE) {
                heading.span.start = lines[title].0;
            }
        }
        heading
    }

    /// Takes the names of a sentence in place of the initials or surnames above the columns. Those still say who had
    /// White. Without them, only a sentence under a title is known to be about this game.
    fn name_in_full(&mut self, full: [String; 2], has_title: bool) {
        let names = match &self.players {
            [Some(white), Some(black)] => players::in_full([white, black], full),
            [None, None] if has_title => Some(full),
            _ => None,
        };
        if let Some(names) = names {
            self.players = names.map(Some);
        }
    }

    /// Takes what a line says.
    fn read(&mut self, line: &str) -> LineKind {
        let text = line.replace(['_', '\r'], "").replace('\n', " ");
        let (text, lower) = (text.trim(), text.trim().to_ascii_lowercase());
        if prose::is_rule(text) {
            return LineKind::Rule;
        } else if text.len() > LONGEST_LINE {
            return LineKind::Prose;
        } else if ["remove white", "remove black"].iter().any(|words| lower.trim_start_matches('(').starts_with(words))
        {
            self.gives_odds = true;
            return LineKind::Detail;
        }
        if let Some(rest) = after_title(text) {
            if !self.players(rest) {
                for part in rest.split(['(', ')']) {
                    self.detail(part);
                }
            }
            return LineKind::Title;
        }
        let words = Vec::from_iter(lower.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()));
        if !words.is_empty() && words.chunks(2).all(|pair| pair == ["white", "black"]) {
            LineKind::Detail
        } else if self.players(text) {
            LineKind::Players
        } else if self.detail(text) {
            LineKind::Detail
        } else {
            LineKind::Prose
        }
    }

    /// Takes the players, if a line names them.
    fn players(&mut self, line: &str) -> bool {
        let lower = line.to_ascii_lowercase();
        // Where `White` or `Black` stands with a punctuation mark after it.
        let label = |side| {
            let is_label = |&(at, _): &(usize, _)| {
                lower[at + LABEL..].trim_start().starts_with([':', '.', ',', '-', '—', '(', '–'])
            };
            lower.match_indices(side).find(is_label).map(|(at, _)| at)
        };
        let labels = [label("white"), label("black")];
        let has_colons = labels.iter().all(|at| at.is_some_and(|at| lower[at + LABEL..].starts_with(':')));
        if let Some(first) = labels.into_iter().flatten().min()
            && (first == 0 || has_colons)
        {
            for part in line[..first].split(['(', ')']) {
                self.detail(part);
            }
            return self.labelled_players(line, labels);
        }
        let (before, pair, separators) = match lower.find("between ") {
            Some(at) => (&line[..at], players::without_joint_title(&line[at + "between ".len()..]), AND),
            None => ("", first_block(line), VERSUS),
        };
        let mut splits = separators.iter().filter_map(|separator| pair.split_once(separator));
        let Some(pairing) = splits.find_map(|(one, rest)| Pairing::of(one, rest)) else { return false };
        // Columns and labels say who had White, and a sentence may not.
        if before.is_empty() || self.players == [None, None] {
            self.players = pairing.names.map(Some);
            self.ratings = pairing.ratings;
        }
        self.detail(before);
        self.detail(&pairing.occasion);
        true
    }

    /// Takes the names after the labels `White` and `Black`, which start at these offsets. False if there is none.
    fn labelled_players(&mut self, line: &str, labels: [Option<usize>; 2]) -> bool {
        let mut has_name = false;
        for (player, label) in self.players.iter_mut().zip(labels) {
            let Some(at) = label else { continue };
            let end = labels.into_iter().flatten().find(|&other| other > at).unwrap_or(line.len());
            // After a wide gap, the line goes on to something else.
            let name = trimmed(trimmed(&line[at + LABEL..end]).split(".  ").next().unwrap_or_default());
            if is_name(name.strip_suffix(" in consultation").unwrap_or(name)) {
                *player = Some(name.into());
                has_name = true;
            }
        }
        has_name
    }

    /// Takes an opening or an occasion, if a line is one.
    fn detail(&mut self, line: &str) -> bool {
        let text = trimmed(line);
        let text = ["Played", "played", "From", "at ", "in ", "on ", "the "]
            .iter()
            .fold(text, |text, word| text.strip_prefix(word).unwrap_or(text).trim_start());
        let Some(year) = year(text) else {
            let is_opening = names_opening(text) && is_name(text);
            if is_opening {
                self.opening = Some(text.into());
            }
            return is_opening;
        };
        let words = text.match_indices([' ', ',']).map(|(at, _)| at + 1);
        let dated = [0]
            .into_iter()
            .chain(words)
            .find_map(|at| Some((at, Date::parse(&text[at..]).ok().filter(|date| date.year.is_some())?)));
        let (end, date) = dated.unwrap_or((text.len(), Date { year: Some(year), ..Date::default() }));
        let event = trimmed(&text[..end]);
        let event =
            [" in", " on", " of"].iter().fold(event, |event, word| trimmed(event.strip_suffix(word).unwrap_or(event)));
        let small_words = event.split(' ').filter(|word| word.len() > 3 && word.starts_with(char::is_lowercase));
        if small_words.count() > 2 || trimmed(line).starts_with(char::is_lowercase) {
            return false;
        }
        if !event.is_empty() {
            self.date = Some(date);
            self.event = Some(event.into());
        } else if self.date.is_none_or(|known| known.year == date.year) {
            self.date = Some(date);
        }
        true
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum LineKind {
    /// `Game 5`, perhaps with more.
    Title,
    Players,
    Detail,
    Rule,
    Prose,
}

/// The players that a line such as `Ash (2150) v. Birch (2010), London, 1851` names, White first.
struct Pairing {
    names: [String; 2],
    ratings: Option<[u16; 2]>,
    /// What follows the second name.
    occasion: String,
}

impl Pairing {
    /// From the texts on either side of a separator. None unless both start with a name.
    fn of(one: &str, rest: &str) -> Option<Pairing> {
        let is_black_first = one.contains("(Black)");
        let [mut one, mut rest] = [one, rest].map(|text| text.replace("(White)", "").replace("(Black)", ""));
        // One figure in brackets is a year, and one after each name a rating.
        let mut ratings = None;
        if let Some((one_name, one_rating)) = without_rating(&one)
            && let Some((other_name, other_rating)) = without_rating(&rest)
        {
            ratings = Some(if is_black_first { [other_rating, one_rating] } else { [one_rating, other_rating] });
            one = one_name;
            rest = other_name;
        }
        let rest = rest.trim().trim_start_matches('(');
        // `Smith, J.` is one name, and `Smith, London, 1851` a name and an occasion.
        let mut name_end = rest.len();
        if year(rest).is_some() {
            let ends = [", ", " (", " at ", " in ", "; "].into_iter().filter_map(|end| rest.find(end));
            name_end = ends.min().unwrap_or(rest.len());
        }
        let (other, occasion) = rest.split_at(name_end);
        let mut names = [&*one, other].map(|name| trimmed(name).to_owned());
        if is_black_first {
            names.reverse();
        }
        let are_names = names.iter().all(|name| is_name(name) && !names_opening(name)) && !is_board_edge(&names);
        are_names.then(|| Pairing { names, ratings, occasion: occasion.to_owned() })
    }
}

/// Whether a line starts with `White` or `Black`, as the labels of columns do.
fn has_labels(line: &str) -> bool {
    let start = trimmed(line).get(..LABEL).unwrap_or_default();
    start.eq_ignore_ascii_case("white") || start.eq_ignore_ascii_case("black")
}

/// The first half of a line that says the same twice, as it does above two blocks of moves. Otherwise all of it.
fn first_block(line: &str) -> &str {
    let Some(first_word) = line.split_whitespace().next() else { return line };
    let mut halves = line.match_indices(first_word).map(|(at, _)| line.split_at(at));
    let repeated =
        halves.find(|(left, right)| left.contains("  ") && left.split_whitespace().eq(right.split_whitespace()));
    repeated.map_or(line, |(left, _)| left.trim_end())
}

/// Whether two names are only the letters under a diagram.
fn is_board_edge(names: &[String; 2]) -> bool {
    let words = || names.iter().flat_map(|name| name.split_whitespace());
    words().count() > 2 && words().all(|word| word.len() == 1)
}

/// What follows `GAME 12.`, `Game XII:` or `No. 12`.
fn after_title(line: &str) -> Option<&str> {
    let (word, rest) = line.split_once(' ')?;
    let rest = rest.trim_start();
    let rest = rest.strip_prefix("No.").or(rest.strip_prefix("NO.")).unwrap_or(rest).trim_start();
    let after = rest.trim_start_matches(|c: char| c.is_ascii_digit() || "IVXLC".contains(c));
    let is_numbered = after.len() < rest.len() && !after.starts_with(char::is_alphabetic);
    let is_title = ["Game", "GAME", "Example", "EXAMPLE", "No.", "NO."].contains(&word)
        && !after.trim_start().starts_with(char::is_lowercase);
    (is_numbered && is_title).then(|| after.trim_start_matches(['.', ':', '-', '—', ' ']))
}

/// `Ash (2150)` as `Ash` and 2150.
fn without_rating(text: &str) -> Option<(String, u16)> {
    let (name, rest) = text.split_once(" (")?;
    let (rating, rest) = rest.split_once(')')?;
    Some((name.to_owned() + rest, rating.parse().ok().filter(|rating| (100..4000).contains(rating))?))
}

fn names_opening(text: &str) -> bool {
    text.split(|c: char| !c.is_alphabetic())
        .any(|word| OPENING_WORDS.iter().any(|known| known.eq_ignore_ascii_case(word)))
}

/// The first four figures in a text that could be a year.
fn year(text: &str) -> Option<u16> {
    let figures = text.split(|c: char| !c.is_ascii_digit()).filter(|figures| figures.len() == 4);
    figures.filter_map(|figures| figures.parse().ok()).find(|year| (1000..2200).contains(year))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn headings_as_books_set_them() {
        for (text, expected) in [
            (
                "GAME 3. RUY LOPEZ\n\n(Anytown, 1911)\n\nWhite: A. Ash. Black: Dr. B. Birch.",
                "A. Ash|Dr. B. Birch|Anytown|1911.??.??|RUY LOPEZ",
            ),
            (
                "Game IV.--Ash v. de la Birch, Anytown, 3 May 1851\n\nA short game, and a pretty one.",
                "Ash|de la Birch|Anytown|1851.05.03|",
            ),
            (
                "No. 7.\nPlayed at Anytown in 1858, between Mr. Ash and Mr. Birch.\nEvans Gambit.",
                "Mr. Ash|Mr. Birch|Anytown|1858.??.??|Evans Gambit",
            ),
            ("  WHITE.          BLACK.\n  (Mr. Ash.)      (Mr. Birch.)", "Mr. Ash|Mr. Birch|||"),
            ("Birch (Black) vs Ash (White)\nClub Match, 1920", "Ash|Birch|Club Match|1920.??.??|"),
            (
                "EXAMPLE 5.--From the Anytown Open of 1913. (French\nDefence.) White: Ash. Black: Birch.",
                "Ash|Birch|Anytown Open|1913.??.??|French Defence",
            ),
            ("Ash (1850) - Birch (1920)\nAnytown 2019", "Ash|Birch|Anytown|2019.??.??|"),
            ("Anytown 2019\nAsh - Birch (1920)", "Ash|Birch|Anytown|2019.??.??|"),
            ("White: Ash, A.\nBlack: Birch, B.", "Ash, A.|Birch, B.|||"),
            (
                "GAME II.--Between Messrs. Ashby and Birchall.\n\n{PGN 02}\n\nWHITE. (Mr. B.)    BLACK. (Mr. A.)",
                "Birchall|Ashby|||",
            ),
            (
                "GAME V.--A lively skirmish between Mr. Ash, of Anytown, and\nHerr von Birch, played blindfold.\n\n\
                 WHITE. (Mr. A.)    BLACK. (Herr von B.)",
                "Mr. Ash|Herr von Birch|||",
            ),
            (
                "Played between Messrs. H. Birch and F. Elm.\n\n  White     Black\n  ELM       BIRCH",
                "F. Elm|H. Birch|||",
            ),
            // The initials do not say which of them had White.
            ("GAME I.--Between Mr. Ash and Mr. Alder.\nWHITE. (Mr. A.)    BLACK. (Mr. A.)", "Mr. A.|Mr. A.|||"),
            ("White     Black     White     Black\nASH       BIRCH     ASH       BIRCH", "ASH|BIRCH|||"),
            ("White: Ash. Black: Birch.  French Defence.", "Ash|Birch|||"),
            ("A    B    C    D    E    F    G    H", "||||"),
            ("White, to be sure, has the better game against any defence.", "||||"),
        ] {
            let Heading { players: [white, black], event, date, opening, .. } =
                Heading::of(&format!("The last game ends here.\n\n{text}\n\n"));
            let read = [white, black, event, date.map(|date| date.to_string()), opening].map(Option::unwrap_or_default);
            assert_eq!(read.join("|"), expected, "{text}");
        }
    }
}
