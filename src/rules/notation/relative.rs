//! WXF and Chinese notation, in which files count from the mover's right.

use nom::{
    Parser,
    branch::alt,
    bytes::complete::tag,
    character::complete::satisfy,
    combinator::{not, opt, value, verify},
    sequence::preceded,
};

use super::{Parsed, digit, one_of_table, result};

/// The most soldiers that a side has, and so the highest place among them.
const MOST_IN_TANDEM: u8 = 5;

/// A move named by its piece, its heading and a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Relative {
    /// 0 for a soldier that its place and file name alone.
    pub letter: u8,
    /// 0 if it is not written.
    pub file: u8,
    pub place: PlaceOnFile,
    pub heading: Heading,
    /// Ranks travelled, for a move along a file; otherwise the file reached.
    pub number: u8,
}

/// Which of several pieces of a kind on one file moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PlaceOnFile {
    Any,
    Front,
    Middle,
    Rear,
    /// From the front. With no file, the count runs on through each file that has several, from the right.
    Nth(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Heading {
    Forward,
    Backward,
    Sideways,
}

impl Relative {
    fn new(((letter, file, place), heading, number): ((u8, u8, PlaceOnFile), Heading, u8)) -> Relative {
        Relative { letter, file, place, heading, number }
    }
}

/// `C2=5` and `H8+7`; for one of several on a file `+C=5` or `C+=5`; and for soldiers `+7=6` or `27=6`.
pub(super) fn wxf(input: &[u8]) -> Parsed<'_, Relative> {
    const HEADINGS: &[(&str, Heading)] =
        &[("+", Heading::Forward), ("-", Heading::Backward), ("=", Heading::Sideways), (".", Heading::Sideways)];
    let heading = |input| one_of_table(HEADINGS, input);
    let letter = || satisfy(|letter| letter.is_ascii_alphabetic()).map(|letter| letter.to_ascii_uppercase() as u8);
    let tandem = || alt((value(PlaceOnFile::Front, tag("+")), value(PlaceOnFile::Rear, tag("-"))));
    let lettered = alt((
        (letter(), digit).map(|(letter, file)| (letter, file, PlaceOnFile::Any)),
        (letter(), tandem()).map(|(letter, place)| (letter, 0, place)),
        (tandem(), letter()).map(|(place, letter)| (letter, 0, place)),
    ));
    // `27.0-0` and `27.1-0` start with a move number.
    let figure = || verify(digit, |&figure| figure > 0);
    let soldier = (alt((tandem(), nth(digit))), figure()).map(|(place, file)| (0, file, place));
    alt(((lettered, heading, digit), (soldier, heading, preceded(not(result::glued), figure()))))
        .map(Relative::new)
        .parse(input)
}

fn nth<'a>(
    number: impl Parser<&'a [u8], Output = u8, Error = ()>,
) -> impl Parser<&'a [u8], Output = PlaceOnFile, Error = ()> {
    verify(number, |place| (1..=MOST_IN_TANDEM).contains(place)).map(PlaceOnFile::Nth)
}

/// `炮二平五`, `马８进７`, `前车进一`, `前七平六` and `三兵平八`, in simplified or traditional characters.
pub(super) fn chinese(input: &[u8]) -> Parsed<'_, Relative> {
    const PIECES: &[(&str, u8)] = &[
        ("帅", b'K'),
        ("帥", b'K'),
        ("将", b'K'),
        ("將", b'K'),
        ("仕", b'A'),
        ("士", b'A'),
        ("相", b'E'),
        ("象", b'E'),
        ("马", b'H'),
        ("馬", b'H'),
        ("傌", b'H'),
        ("车", b'R'),
        ("車", b'R'),
        ("俥", b'R'),
        ("炮", b'C'),
        ("砲", b'C'),
        ("包", b'C'),
        ("兵", b'P'),
        ("卒", b'P'),
    ];
    const NUMBERS: &[(&str, u8)] = &[
        ("一", 1),
        ("二", 2),
        ("三", 3),
        ("四", 4),
        ("五", 5),
        ("六", 6),
        ("七", 7),
        ("八", 8),
        ("九", 9),
        ("１", 1),
        ("２", 2),
        ("３", 3),
        ("４", 4),
        ("５", 5),
        ("６", 6),
        ("７", 7),
        ("８", 8),
        ("９", 9),
    ];
    const TANDEM: &[(&str, PlaceOnFile)] = &[
        ("前", PlaceOnFile::Front),
        ("中", PlaceOnFile::Middle),
        ("后", PlaceOnFile::Rear),
        ("後", PlaceOnFile::Rear),
    ];
    const HEADINGS: &[(&str, Heading)] =
        &[("进", Heading::Forward), ("進", Heading::Forward), ("退", Heading::Backward), ("平", Heading::Sideways)];
    let letter = |input| one_of_table(PIECES, input);
    let numeral = |input| one_of_table(NUMBERS, input);
    let number = || alt((numeral, digit));
    let place = || alt((|input| one_of_table(TANDEM, input), nth(numeral)));
    let piece = alt((
        (letter, number()).map(|(letter, file)| (letter, file, PlaceOnFile::Any)),
        (place(), letter, opt(number())).map(|(place, letter, file)| (letter, file.unwrap_or(0), place)),
        (place(), number()).map(|(place, file)| (0, file, place)),
    ));
    (piece, |input| one_of_table(HEADINGS, input), number()).map(Relative::new).parse(input)
}
