//! A record's tags, and the position that they set up.

use foldhash::HashSet;

use super::grammar;
use crate::{
    formats::{
        assembly::{Fault, add_result, add_tag},
        points::Grid,
    },
    game::record::Builder,
    rules::board::{Color, Outcome},
    words::excerpt,
};

const CHO_ARRAY: &str = "초차림";
const HAN_ARRAY: &str = "한차림";
const POSITION: &str = "판";
const RESULT: &str = "대국결과";

/// The value of a tag that is not known.
const UNKNOWN: &str = "미상";

/// PGN's names for tags. Any other keeps its own.
const TAGS: [(&str, &str); 9] = [
    ("대회명", "Event"),
    ("대국장소", "Site"),
    ("대국일자", "Date"),
    ("회전", "Round"),
    ("초대국자", "White"),
    ("한대국자", "Black"),
    ("제한시간", "TimeRule"),
    ("총수", "PlyCount"),
    (RESULT, "Termination"),
];

/// Whether a tag is one of GIB's own.
pub(super) fn is_known(name: &str) -> bool {
    [CHO_ARRAY, HAN_ARRAY, POSITION].contains(&name) || TAGS.iter().any(|(known, _)| *known == name)
}

pub(super) struct Header<'t> {
    text: &'t str,
    /// The name and the value of each tag that says something.
    tags: Vec<(&'t str, &'t str)>,
}

impl<'t> Header<'t> {
    /// The tags at the start of a record, and the text after them.
    pub fn parse(text: &'t str) -> Result<(Header<'t>, &'t str), Fault> {
        let mut tags = Vec::new();
        let mut names = HashSet::default();
        let mut rest = text;
        while rest.starts_with('[') || names.is_empty() {
            let no_tag = |_| Fault::within(text, rest, "a tag such as `[대회명 \"…\"]` was expected here");
            let (after, (name, value)) = grammar::tag_pair(rest).map_err(no_tag)?;
            if !names.insert(name) {
                return Err(Fault::within(text, rest, format!("it has the tag `{}` twice", excerpt(name))));
            }
            if name.eq_ignore_ascii_case("FEN") {
                return Err(Fault::within(text, rest, format!("a position is read from `{POSITION}`, not from a FEN")));
            }
            if !value.is_empty() && value != UNKNOWN {
                tags.push((name, value));
            }
            rest = grammar::skip_space(after);
        }
        Ok((Header { text, tags }, rest))
    }

    fn get(&self, name: &str) -> Option<&'t str> {
        self.tags.iter().find(|tag| tag.0 == name).map(|tag| tag.1)
    }

    /// The starting position, and the side to move.
    pub fn start(&self) -> Result<(Grid, Color), Fault> {
        if let Some(value) = self.get(POSITION) {
            let why = "its position is not ten ranks of at most nine points, and then the side to move";
            return grammar::position(value).ok_or_else(|| Fault::within(self.text, value, why));
        }
        let mut grid = Grid::default();
        for (color, name) in [(Color::White, CHO_ARRAY), (Color::Black, HAN_ARRAY)] {
            let [b, c, g, h] = self.array(name)?;
            let ranks = [&[b'R', b, c, b'A', b'.', b'A', g, h, b'R'], b"....K....", b".C.....C.", b"P.P.P.P.P"];
            for (rank, letters) in ranks.into_iter().enumerate() {
                grid.0[color.pick(rank, 9 - rank)] =
                    letters.map(|letter| (letter != b'.').then(|| color.case(letter) as u8));
            }
        }
        Ok((grid, Color::White))
    }

    fn array(&self, name: &str) -> Result<[u8; 4], Fault> {
        let missing = || Fault::new(0, format!("no tag `{name}` says where the horses and elephants start"));
        let value = self.get(name).ok_or_else(missing)?;
        let why = || format!("`{}` is no array of horses and elephants, such as 마상상마", excerpt(value));
        grammar::array(value).ok_or_else(|| Fault::within(self.text, value, why()))
    }

    /// Adds all tags but those of the position, and gives the result that they declare.
    pub fn add_tags(&self, record: &mut Builder<'_>) -> Option<Outcome> {
        for &(name, value) in &self.tags {
            if ![CHO_ARRAY, HAN_ARRAY, POSITION].contains(&name) {
                let name = TAGS.iter().find(|tag| tag.0 == name).map_or(name, |tag| tag.1);
                add_tag(record.at_slice(value), name, value);
            }
        }
        let result = self.get(RESULT).unwrap_or_default();
        add_result(record.at_slice(result), result, |words| grammar::outcome(words).map(Some))
    }
}
