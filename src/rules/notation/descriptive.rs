//! Descriptive notation, from `PxP` and `N(2)-B4` to `K. Kt. to B's 3rd`.
//!
//! Files are named from the edges in, on the king's side or the queen's. Ranks count from the mover.

use std::fmt;

use nom::{
    Parser,
    branch::alt,
    bytes::complete::{tag, tag_no_case, take_while_m_n},
    character::complete::{one_of, satisfy},
    combinator::{map_opt, not, opt, success, value, verify},
    sequence::{delimited, preceded, terminated},
};

use super::{
    Parsed, dash, gap, one_of_table, san,
    san::{Marks, NO_LETTER},
    word_end,
};

/// A move as it is written. Its letters mean nothing until a ruleset reads them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Descriptive {
    pub action: Action,
    pub promotion: u8,
    pub marks: Marks,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Action {
    Step { piece: DescribedPiece, to: DescribedSquare },
    Capture { piece: DescribedPiece, victim: DescribedPiece },
    Drop { letter: u8, to: DescribedSquare },
    Castle(Option<BoardSide>),
}

/// A piece, and what is said to tell it from others of its kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct DescribedPiece {
    pub letter: u8,
    /// What stands before its letter: the `Q` of `QR`, or the `KB` of `KBP`.
    pub home: Files,
    /// What stands after it: `R(Q1)`, `R/1`.
    pub place: DescribedSquare,
    /// An algebraic file, as in `exP` and `RaxR`.
    pub file: Option<u8>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct DescribedSquare {
    pub files: Files,
    /// From 1.
    pub rank: Option<u8>,
}

/// One file, a pair of them, a half of the board, or all of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Files {
    pub side: Option<BoardSide>,
    /// How many files lie between it and the edge.
    pub depth: Option<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BoardSide {
    King,
    Queen,
}

/// The depth of the king's file and the queen's, which their side alone names.
pub(crate) const CENTRE: u8 = 3;

impl Files {
    /// Without its side, unless that is all that names the file: `B` for `KB`, but `K` for `K`.
    pub fn shortest(self) -> Files {
        if self.depth == Some(CENTRE) { self } else { Files { side: None, ..self } }
    }
}

impl Descriptive {
    /// Whether old algebraic has such a move too: a capture that names the piece taken.
    pub fn is_also_algebraic(self) -> bool {
        !matches!(self.action, Action::Step { .. } | Action::Drop { .. })
    }

    /// The pieces that it names.
    pub fn pieces(self) -> impl Iterator<Item = DescribedPiece> {
        let pieces = match self.action {
            Action::Step { piece, .. } => [Some(piece), None],
            Action::Capture { piece, victim } => [Some(piece), Some(victim)],
            Action::Drop { .. } | Action::Castle(_) => [None; 2],
        };
        pieces.into_iter().flatten()
    }
}

/// A move, which may have spaces in it.
pub(crate) fn descriptive(input: &[u8]) -> Parsed<'_, Descriptive> {
    let (input, action) = alt((castles, by_a_piece)).parse(input)?;
    let (input, promotion) = alt((promotion, success(NO_LETTER))).parse(input)?;
    let en_passant = || opt((opt(gap), alt((san::en_passant, value((), tag("en passant"))))));
    let marks = alt((preceded((opt(tag(",")), opt(gap)), san::check_word), san::suffix));
    let (input, marks) = terminated(delimited(en_passant(), marks, en_passant()), word_end).parse(input)?;
    let captures = if matches!(action, Action::Capture { .. }) { Marks::CAPTURE } else { Marks::NONE };
    Ok((input, Descriptive { action, promotion, marks: marks | captures }))
}

/// A drop, a step or a capture, which all start with the name of a piece.
fn by_a_piece(input: &[u8]) -> Parsed<'_, Action> {
    if let Ok((rest, (letter, _, to))) = (name, tag("@"), |input| square(input, Files::default())).parse(input) {
        return Ok((rest, Action::Drop { letter, to }));
    }
    let file = || satisfy(|file| ('a'..='h').contains(&file)).map(|file| Some(file as u8 - b'a'));
    let algebraic = (opt(name), file()).map(|(letter, file)| DescribedPiece {
        letter: letter.unwrap_or(b'P'),
        file,
        ..DescribedPiece::default()
    });
    let mut algebraic = (algebraic, takes, victim).map(|(piece, (), victim)| Action::Capture { piece, victim });
    let mut moves = pieces(input).filter_map(|(rest, piece)| {
        let (rest, place) = opt(whereabouts).parse(rest).ok()?;
        let piece = DescribedPiece { place: place.unwrap_or_default(), ..piece };
        let step = preceded(goes, |input| square(input, own_files(piece))).map(|to| Action::Step { piece, to });
        alt((step, preceded(takes, victim).map(|victim| Action::Capture { piece, victim }))).parse(rest).ok()
    });
    match moves.next() {
        Some(found) => Ok(found),
        None => algebraic.parse(input),
    }
}

/// `Castles`, perhaps with a side that is not the start of the next move.
fn castles(input: &[u8]) -> Parsed<'_, Action> {
    let side = || map_opt(name, side_of);
    let rook = || (opt(gap), alt((value((), verify(name, |&letter| letter == b'R')), value((), tag("side")))));
    let said = alt((
        delimited((opt(gap), tag("(")), terminated(side(), opt(rook())), tag(")")),
        delimited((gap, opt((tag("on"), gap))), side(), (rook(), word_end, not(goes_on))),
        delimited((gap, not(by_a_piece)), side(), word_end),
    ));
    preceded(tag_no_case("castles"), opt(said)).map(Action::Castle).parse(input)
}

/// The piece taken: the longest name that does not run into the next move, as in `BxQ P-K4`.
fn victim(input: &[u8]) -> Parsed<'_, DescribedPiece> {
    let mut victims = pieces(input).filter_map(|(rest, piece)| {
        let is_located = |place: &DescribedSquare| place.rank.is_some();
        let (rest, place) = opt(verify(whereabouts, is_located)).parse(rest).ok()?;
        let is_glued = rest.first().is_some_and(u8::is_ascii_uppercase);
        (!is_glued && goes_on(rest).is_err())
            .then(|| (rest, DescribedPiece { place: place.unwrap_or_default(), ..piece }))
    });
    victims.next().ok_or(nom::Err::Error(()))
}

/// Succeeds if what came before is the piece that moves next.
fn goes_on(input: &[u8]) -> Parsed<'_, ()> {
    value((), (opt(whereabouts), alt((goes, takes, value((), tag("@")))), alt((value((), name), own)))).parse(input)
}

/// Each piece that the input could start with, the longest name first: `QBP`, `QB`, `Q`.
fn pieces(input: &[u8]) -> impl Iterator<Item = (&[u8], DescribedPiece)> {
    let next = |&(rest, _): &(_, u8)| preceded(opt(gap), name).parse(rest).ok();
    let names: Vec<_> = std::iter::successors(name(input).ok(), next).take(3).collect();
    (0..names.len()).rev().filter_map(move |last| {
        let (rest, letter) = names[last];
        let home = match (&names[..last], letter) {
            ([], _) => Files::default(),
            (&[(_, file)], b'P') => file_of(file)?,
            (&[(_, side), (_, wing)], b'P') => Files { side: Some(side_of(side)?), depth: Some(depth_of(wing)?) },
            (&[(_, side)], _) if side_of(letter).is_none() => Files { side: Some(side_of(side)?), depth: None },
            _ => return None,
        };
        Some((rest, DescribedPiece { letter, home, ..DescribedPiece::default() }))
    })
}

/// A piece's letter or its name, perhaps abbreviated or possessive.
fn name(input: &[u8]) -> Parsed<'_, u8> {
    const WORDS: &[(&str, u8)] = &[
        ("King", b'K'),
        ("Queen", b'Q'),
        ("Rook", b'R'),
        ("Bishop", b'B'),
        ("Knight", b'N'),
        ("Kt", b'N'),
        ("Pawn", b'P'),
    ];
    let letter = alt((
        |input| one_of_table(WORDS, input),
        satisfy(|letter| letter.is_ascii_uppercase()).map(|letter| letter as u8),
    ));
    terminated(letter, (opt(full_stop), opt(alt((tag("'s"), tag("’s")))))).parse(input)
}

/// One that ends an abbreviation, and is not the first of the dots that stand for White's move.
fn full_stop(input: &[u8]) -> Parsed<'_, ()> {
    preceded(tag("."), not(tag("."))).parse(input)
}

/// The old game's firzan and elephant name the same files as the queen and the bishop.
fn side_of(letter: u8) -> Option<BoardSide> {
    match letter {
        b'K' => Some(BoardSide::King),
        b'Q' | b'F' => Some(BoardSide::Queen),
        _ => None,
    }
}

fn depth_of(letter: u8) -> Option<u8> {
    match letter {
        b'R' => Some(0),
        b'N' => Some(1),
        b'B' | b'E' => Some(2),
        _ => None,
    }
}

/// The file, or the pair of files, that one letter names.
fn file_of(letter: u8) -> Option<Files> {
    let side = side_of(letter);
    let depth = if side.is_some() { CENTRE } else { depth_of(letter)? };
    Some(Files { side, depth: Some(depth) })
}

/// The file that `his` means, in `K Kt to his 3rd`.
fn own_files(piece: DescribedPiece) -> Files {
    file_of(piece.letter).map_or(piece.home, |files| Files { side: files.side.or(piece.home.side), ..files })
}

/// `his`, `her` or `its`, perhaps with `own`.
fn own(input: &[u8]) -> Parsed<'_, ()> {
    value((), (alt((tag("his"), tag("her"), tag("its"))), gap, opt((tag("own"), gap)))).parse(input)
}

fn files(input: &[u8]) -> Parsed<'_, Files> {
    let pair = (map_opt(name, side_of), opt(gap), map_opt(name, depth_of));
    alt((pair.map(|(side, _, depth)| Files { side: Some(side), depth: Some(depth) }), map_opt(name, file_of)))
        .parse(input)
}

/// `4`, `4th`, `4th sq.`, and `sq` alone for the first.
fn rank(input: &[u8]) -> Parsed<'_, u8> {
    const WORDS: &[(&str, u8)] =
        &[("second", 2), ("third", 3), ("fourth", 4), ("fifth", 5), ("sixth", 6), ("seventh", 7), ("eighth", 8)];
    let square = || (alt((tag("square"), tag("sq"))), opt(full_stop));
    let ending = (alt((tag("st"), tag("nd"), tag("rd"), tag("th"), tag("d"))), word_end, opt(full_stop));
    let number = alt((terminated(san::rank, opt(ending)), |input| one_of_table(WORDS, input)));
    alt((terminated(number, opt((gap, square()))), value(1, square()))).parse(input)
}

fn square(input: &[u8], own_files: Files) -> Parsed<'_, DescribedSquare> {
    let files = alt((preceded(opt(own), terminated(files, opt(gap))), value(own_files, own)));
    (files, rank).map(|(files, rank)| DescribedSquare { files, rank: Some(rank) }).parse(input)
}

/// `(Q1)`, `(1)`, `(Q)`, `/1` or `at Q1`.
fn whereabouts(input: &[u8]) -> Parsed<'_, DescribedSquare> {
    let place = || {
        let ranked =
            (opt(terminated(files, opt(gap))), rank).map(|(files, rank)| (files.unwrap_or_default(), Some(rank)));
        alt((ranked, files.map(|files| (files, None)))).map(|(files, rank)| DescribedSquare { files, rank })
    };
    let worded = (gap, alt((tag("at"), tag("on"), tag("from"))), gap);
    alt((
        delimited((opt(gap), tag("(")), place(), tag(")")),
        preceded(tag("/"), place()),
        preceded(worded, verify(place(), |place| place.rank.is_some())),
    ))
    .parse(input)
}

/// Printers pad a link to line their columns up.
fn padding(input: &[u8]) -> Parsed<'_, ()> {
    value((), (take_while_m_n(0, 2, |byte| byte == b' '), opt(gap))).parse(input)
}

/// The dash or the `to` of a step.
fn goes(input: &[u8]) -> Parsed<'_, ()> {
    delimited(padding, alt((value((), tag("--")), value((), dash), value((), (tag("to"), gap)))), padding).parse(input)
}

/// The `x` or the `takes` of a capture.
fn takes(input: &[u8]) -> Parsed<'_, ()> {
    let word = value((), (alt((tag("takes"), tag("tks."), tag("tks"), tag("X"))), gap));
    delimited(padding, alt((word, value((), alt((tag("x"), tag("×")))))), padding).parse(input)
}

/// `=Q`, `(Q)`, `/Q`, or `queens`.
fn promotion(input: &[u8]) -> Parsed<'_, u8> {
    let becomes = (gap, alt((tag("becomes"), tag("becoming"))), gap, opt((tag("a"), gap)));
    alt((
        preceded(alt((value((), one_of("=/")), value((), becomes))), name),
        delimited((opt(gap), tag("("), opt(tag("="))), name, tag(")")),
        value(b'Q', (opt(gap), opt(tag("(")), tag_no_case("queens"), opt(tag(")")))),
    ))
    .parse(input)
}

/// In the modern compact form, without its marks.
impl fmt::Display for Descriptive {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.action {
            Action::Step { piece, to } => write!(f, "{piece}-{to}"),
            Action::Capture { piece, victim } => write!(f, "{piece}x{victim}"),
            Action::Drop { letter, to } => write!(f, "{}@{to}", char::from(letter)),
            Action::Castle(None) => f.write_str("Castles"),
            Action::Castle(side) => write!(f, "Castles {}R", Files { side, depth: None }),
        }?;
        if self.promotion == NO_LETTER { Ok(()) } else { write!(f, "={}", char::from(self.promotion)) }
    }
}

impl fmt::Display for DescribedPiece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.home, char::from(self.letter))?;
        if let Some(file) = self.file {
            write!(f, "{}", char::from(b'a' + file))?;
        }
        if self.place == DescribedSquare::default() { Ok(()) } else { write!(f, "({})", self.place) }
    }
}

impl fmt::Display for DescribedSquare {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.files)?;
        if let Some(rank) = self.rank {
            write!(f, "{rank}")?;
        }
        Ok(())
    }
}

impl fmt::Display for Files {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.side.map_or("", |side| if side == BoardSide::King { "K" } else { "Q" }))?;
        f.write_str(self.depth.and_then(|depth| ["R", "N", "B"].get(usize::from(depth))).unwrap_or(&""))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_style_gives_the_same_move_and_leaves_the_next() {
        for (text, meant, rest) in [
            ("Kt - K B 3    P - Q 4", "N-KB3", "    P - Q 4"),
            ("K. Kt. to B's 3rd. 2.", "KN-B3", " 2."),
            ("King's Bishop to Queen's Bishop's fourth", "KB-QB4", ""),
            ("K to his 2d", "K-K2", ""),
            ("Q R to its sq", "QR-QR1", ""),
            ("R-K sq ch K-Q5", "R-K1", " K-Q5"),
            ("Kt (B 5) x Kt P", "N(B5)xNP", ""),
            ("R/1-Q2", "R(1)-Q2", ""),
            ("P takes\n  P en passant (dis. ch.)!", "PxP", "!"),
            ("P X P", "PxP", ""),
            ("BxQ P-K4", "BxQ", " P-K4"),
            ("BxQ P@K4", "BxQ", " P@K4"),
            ("RxQ R(1)xR", "RxQ", " R(1)xR"),
            ("B x Q P  P - K 4", "BxQP", "  P - K 4"),
            ("QxP(B3)ch", "QxP(B3)", ""),
            ("PxR(Q) mate", "PxR=Q", ""),
            ("Q to R's 7th, mate.", "Q-R7", ""),
            ("P-K8 queens", "P-K8=Q", ""),
            ("PxP (QxP)", "PxP", " (QxP)"),
            ("exN+", "PexN", ""),
            ("Castles QR P-K4", "Castles QR", " P-K4"),
            ("Castles QR-K1", "Castles", " QR-K1"),
            ("Castles K Kt - B 3", "Castles", " K Kt - B 3"),
            ("Castles (Q)", "Castles QR", ""),
        ] {
            let (left, read) = descriptive(text.as_bytes()).unwrap_or_else(|_| panic!("{text} is not read"));
            assert_eq!((&*read.to_string(), left), (meant, rest.as_bytes()), "{text}");
        }
    }
}
