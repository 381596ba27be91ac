//! Reads one descriptive move, and tells where it ends and the next begins.

use nom::{
    Parser,
    branch::alt,
    bytes::complete::{tag, take_while_m_n},
    character::complete::{digit1, one_of, satisfy},
    combinator::{map_opt, not, opt, peek, value, verify},
    sequence::{delimited, preceded, terminated},
};

use super::{
    names::{full_stop, name, own, pieces, rank, side_of, target_files, whereabouts},
    phrases::{AFTER_A_MOVE, CASTLES, CASTLING_SIDES, PURPOSES, TAKES, TOWARDS, one_of_phrases, phrase},
    suffix::{Suffix, suffix},
    written::{Action, DescribedPiece, DescribedSquare, Descriptive, Purpose},
};
use crate::rules::notation::{Parsed, dash, gap, result, san, san::Marks, word_end};

/// A promotion, `en passant` and a check.
const MOST_SUFFIXES: usize = 3;
/// The pieces that may move without naming a square. Any other capital before a verb is prose, as in `A checks`.
const USUAL_LETTERS: &[u8] = b"KQRBNP";

/// A move, which may have spaces in it.
pub(crate) fn descriptive(input: &[u8]) -> Parsed<'_, Descriptive> {
    if let Ok((rest, action)) = castles(input) {
        return with_suffixes(rest, action);
    }
    by_a_piece(input)
}

/// Any move but castling.
fn by_a_piece(input: &[u8]) -> Parsed<'_, Descriptive> {
    for (rest, piece) in pieces(input) {
        let (rest, place) = opt(whereabouts).parse(rest)?;
        let piece = DescribedPiece { place: place.unwrap_or_default(), ..piece };
        let found = step(rest, piece).or_else(|_| capture(rest, piece)).or_else(|_| unplaced(rest, piece));
        if found.is_ok() {
            return found;
        }
    }
    alt((a_drop, algebraic_capture)).parse(input)
}

fn with_suffixes(mut input: &[u8], action: Action) -> Parsed<'_, Descriptive> {
    let mut read = Descriptive::plain(action);
    if matches!(action, Action::Capture { .. } | Action::Unplaced { purpose: Purpose::Capture, .. }) {
        read.marks = Marks::CAPTURE;
    }
    for _ in 0..MOST_SUFFIXES {
        let Ok((rest, suffix)) = suffix(input) else { break };
        match suffix {
            Suffix::Promotion(letter) => read.promotion = letter,
            Suffix::EnPassant => read.en_passant = true,
            Suffix::Marks(marks) => read.marks = read.marks | marks,
        }
        input = rest;
    }
    word_end(input)?;
    Ok((input, read))
}

fn a_drop(input: &[u8]) -> Parsed<'_, Descriptive> {
    let (input, letter) = terminated(name, tag("@")).parse(input)?;
    let (input, files) = *target_files(input, DescribedPiece::default()).first().ok_or(nom::Err::Error(()))?;
    let (input, rank) = preceded(opt(gap), rank).parse(input)?;
    with_suffixes(input, Action::Drop { letter, to: DescribedSquare { files, rank: Some(rank) } })
}

/// `exP` or `RaxR`.
fn algebraic_capture(input: &[u8]) -> Parsed<'_, Descriptive> {
    let (input, (letter, file)) = (opt(name), algebraic_file).parse(input)?;
    capture(input, DescribedPiece { letter: letter.unwrap_or(b'P'), file: Some(file), ..DescribedPiece::default() })
}

fn algebraic_file(input: &[u8]) -> Parsed<'_, u8> {
    satisfy(|file| ('a'..='h').contains(&file)).map(|file| file as u8 - b'a').parse(input)
}

/// What follows the piece in `B-K3`, or in `R-K`, where the first rank goes without saying.
fn step(input: &[u8], piece: DescribedPiece) -> Parsed<'_, Descriptive> {
    let (target, ()) = goes(input)?;
    let is_compact = !input[..input.len() - target.len()].contains(&b' ');
    for (rest, files) in target_files(target, piece) {
        let to = |rank| Action::Step { piece, to: DescribedSquare { files, rank: Some(rank) } };
        // In `R-K 6. P-B3` the figure numbers the next move.
        let dots = alt((value((), alt((tag(".."), tag("…")))), preceded((tag("."), opt(gap)), next_move)));
        let is_numbered = is_compact && (gap, digit1, dots).parse(rest).is_ok();
        let spaced_rank = preceded((gap, not(result::marker)), verify(rank, |rank| (1..10).contains(rank)));
        if !is_numbered
            && let Ok((rest, rank)) = alt((rank, spaced_rank)).parse(rest)
            && let Ok(found) = with_suffixes(rest, to(rank))
        {
            return Ok(found);
        }
        // After `K's` or `his`, a rank has been lost.
        let lacks_rank = matches!(target[..target.len() - rest.len()].last(), Some(b's' | b' '));
        if piece.letter != b'P'
            && !lacks_rank
            && goes_on(rest).is_err()
            && let Ok((rest, read)) = with_suffixes(rest, to(1))
            && ends_cleanly(rest, read)
        {
            return Ok((rest, read));
        }
    }
    Err(nom::Err::Error(()))
}

/// What follows the piece in `BxP`. The victim has the longest name that does not run into the next move, as it would
/// in `BxQ P-K4` or `QxQ Rxd8`.
fn capture(input: &[u8], piece: DescribedPiece) -> Parsed<'_, Descriptive> {
    let (input, _) = (takes, opt((tag("the"), gap))).parse(input)?;
    for (rest, victim) in pieces(input) {
        let (rest, place) = opt(verify(whereabouts, |place| place.rank.is_some())).parse(rest)?;
        let victim = DescribedPiece { place: place.unwrap_or_default(), ..victim };
        // A name that runs on to the next line may have taken a sentence's first word.
        let is_wrapped = input[..input.len() - rest.len()].iter().any(|byte| b"\r\n".contains(byte));
        if goes_on(rest).is_err()
            && let Ok((left, read)) = with_suffixes(rest, Action::Capture { piece, victim })
            && (!is_wrapped || ends_cleanly(left, read))
        {
            return Ok((left, read));
        }
    }
    Err(nom::Err::Error(()))
}

/// What follows the piece in `B ch`, `Q mates`, `P queens` or `R interposes`.
fn unplaced(input: &[u8], piece: DescribedPiece) -> Parsed<'_, Descriptive> {
    let is_pawn = piece.letter == b'P';
    let implied = map_opt(preceded(peek(gap), peek(suffix)), |suffix| match suffix {
        Suffix::Marks(marks) if marks.has(Marks::MATE) => Some(Purpose::Mate),
        Suffix::Marks(marks) if marks.has(Marks::CHECK) => Some(Purpose::Check),
        Suffix::Promotion(_) if is_pawn => Some(Purpose::Any),
        _ => None,
    });
    let said = verify(purpose, |purpose| is_pawn || !matches!(purpose, Purpose::Advance(_)));
    let (rest, purpose) = alt((said, implied)).parse(input)?;
    let (rest, read) = with_suffixes(rest, Action::Unplaced { piece, purpose })?;
    let is_move = USUAL_LETTERS.contains(&piece.letter) && ends_cleanly(rest, read);
    if is_move { Ok((rest, read)) } else { Err(nom::Err::Error(())) }
}

fn purpose(input: &[u8]) -> Parsed<'_, Purpose> {
    delimited(gap, |input| one_of_phrases(PURPOSES, input), opt(full_stop)).parse(input)
}

/// `Castles`, perhaps with a side that is not the start of the next move.
fn castles(input: &[u8]) -> Parsed<'_, Action> {
    let king = opt((verify(name, |&letter| letter == b'K'), gap));
    let rook = || value((), (opt(gap), verify(name, |&letter| letter == b'R')));
    let side = || {
        let wing = value((), (opt(alt((gap, value((), tag("-"))))), phrase(&["side", "wing"])));
        let named = terminated(map_opt(name, side_of), opt(alt((rook(), wing))));
        let side = alt((|input| one_of_phrases(CASTLING_SIDES, input), named));
        delimited(opt((phrase(TOWARDS), gap)), side, (word_end, opt(full_stop)))
    };
    let said = alt((
        delimited((opt(gap), tag("(")), side(), tag(")")),
        // In `Castles QR P-K4`, the rook is not the name of the pawn.
        delimited(gap, map_opt(name, side_of), (rook(), word_end, not(goes_on))),
        preceded((opt(tag(",")), gap, not(next_move)), side()),
    ));
    preceded((king, phrase(CASTLES), opt(full_stop)), opt(said)).map(Action::Castle).parse(input)
}

/// Whether a move that leaves something unsaid really ends here. What follows could be the missing part, misprinted.
fn ends_cleanly(rest: &[u8], read: Descriptive) -> bool {
    let Some(next) = rest.strip_prefix(b" ") else { return true };
    if read.marks.has(Marks::CHECK | Marks::MATE) || next_move(next).is_ok() {
        return true;
    }
    match next {
        [b'0'..=b'9', after, ..] => !after.is_ascii_alphabetic(),
        // A long word with a capital starts a sentence, unless it names a piece. A short one may be `Sth` for `5th`.
        [b'A'..=b'Z', b'a'..=b'z', b'a'..=b'z', b'a'..=b'z', ..] => (name, word_end).parse(next).is_err(),
        [first, ..] if first.is_ascii_alphabetic() => phrase(AFTER_A_MOVE)(next).is_ok(),
        _ => true,
    }
}

/// Succeeds at the start of a move, in either notation. It looks no further than it must, so that time stays linear.
fn next_move(input: &[u8]) -> Parsed<'_, ()> {
    if pieces(input).any(|(rest, _)| goes_on(rest).is_ok()) {
        return Ok((input, ()));
    }
    alt((phrase(CASTLES), value((), san::san))).parse(input)
}

/// Succeeds if what came before is the piece that moves next.
fn goes_on(input: &[u8]) -> Parsed<'_, ()> {
    let link = alt((goes, takes, value((), one_of("@:"))));
    let target = alt((value((), name), own, value((), (algebraic_file, digit1)), phrase(&["the"])));
    preceded(opt(whereabouts), alt((value((), (link, target)), value((), purpose)))).parse(input)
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
    let sign = value((), alt((tag("x"), tag("×"), tag("X"))));
    delimited(padding, alt((terminated(phrase(TAKES), gap), sign)), padding).parse(input)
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
            ("Castles queenside P-K3", "Castles QR", " P-K3"),
            ("Castles on K's side.", "Castles KR", ""),
            ("K. castles with the Q. R.", "Castles QR", ""),
            ("QxQ Rxd8", "QxQ", " Rxd8"),
            ("QxQ R-d8", "QxQ", " R-d8"),
            ("KxQ Be6", "KxQ", " Be6"),
            ("K. takes Q.\n  And so on", "KxQ", "\n  And so on"),
            ("K. takes Q.\nA fine game", "KxQ", "\nA fine game"),
            ("K-Ktsq", "K-N1", ""),
            ("PXB", "PxB", ""),
            ("Kts P take P", "NPxP", ""),
            ("Kt (on R4) to Kt2", "N(R4)-N2", ""),
            ("Q. to her Kt's 3d.", "Q-QN3", ""),
            ("K. to his B's sq.", "K-KB1", ""),
            ("R-K P-Q3", "R-K1", " P-Q3"),
            ("R-K 1-0", "R-K1", " 1-0"),
            ("R-K 6... P-B3", "R-K1", " 6... P-B3"),
            ("R-K 6. P-B3", "R-K1", " 6. P-B3"),
            ("R to Q 12 P to B3", "R-Q1", " 12 P to B3"),
            ("Q to Q B to K2", "Q-Q1", " B to K2"),
            ("R to QB Q to K2", "R-QB1", " Q to K2"),
            ("P. takes P. _en passant_.", "PxP", ""),
            ("PxP, e.p.", "PxP", ""),
            ("P. takes P. (in passing) ch", "PxP", ""),
            ("P. takes R. (ch.), becoming a Kt.", "PxR=N", ""),
            ("P. to K's 8th, and becomes a Queen.", "P-K8=Q", ""),
            ("Q-R5, mate in two", "Q-R5", ", mate in two"),
            ("B ch. B-Q2", "B checks", " B-Q2"),
            ("K. Kt. mates.", "KN mates", ""),
            ("P. Queens.", "P moves=Q", ""),
            ("PxQ R interposes", "PxQ", " R interposes"),
            ("K. P. two squares.", "KP two squares", ""),
        ] {
            let (left, read) = descriptive(text.as_bytes()).unwrap_or_else(|_| panic!("{text} is not read"));
            assert_eq!((&*read.to_string(), left), (meant, rest.as_bytes()), "{text}");
        }
    }

    #[test]
    fn a_misprint_is_not_taken_for_a_shorter_move() {
        for text in ["R to K's 4tb", "R to K fith", "R to Q B Ist", "Kt-Q83", "P-Kt", "B takes Kl", "A checks", "Bch"] {
            assert_eq!(descriptive(text.as_bytes()).ok(), None, "{text}");
        }
    }
}
