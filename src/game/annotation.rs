//! Clocks and evaluations in comments, as servers and engine tools write them.

use std::borrow::Cow;

use nom::{
    Parser,
    branch::alt,
    bytes::complete::{tag, take_while1},
    character::complete::{i32 as integer, one_of, space1, u32 as natural},
    combinator::{map_opt, opt, peek, value},
    multi::separated_list1,
    sequence::{preceded, terminated},
};

use crate::rules::{
    board::Color,
    notation::{Parsed, whole, word_end},
};

/// An evaluation from White's side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Eval {
    Centipawns(i32),
    /// Moves to mate, negative when Black mates.
    Mate(i32),
}

/// What the comments on a move say of it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Annotation {
    /// Seconds left after the move.
    pub clock: Option<f64>,
    /// Seconds that the move took.
    pub elapsed: Option<f64>,
    pub eval: Option<Eval>,
}

impl Annotation {
    pub fn centipawns(self) -> Option<i32> {
        if let Some(Eval::Centipawns(score)) = self.eval { Some(score) } else { None }
    }

    pub fn mate(self) -> Option<i32> {
        if let Some(Eval::Mate(moves)) = self.eval { Some(moves) } else { None }
    }

    /// Adds what one comment on a move of `mover` says.
    pub fn read(&mut self, comment: &str, mover: Color) {
        for (name, argument) in
            comment.split("[%").skip(1).filter_map(|command| command.split_once(char::is_whitespace))
        {
            let argument = argument.trim_start().as_bytes();
            match name {
                "clk" => self.clock = self.clock.or(first(duration(argument))),
                "emt" => self.elapsed = self.elapsed.or(first(duration(argument))),
                "eval" => self.eval = self.eval.or(first(server_eval(argument))),
                _ => {}
            }
        }
        // An engine scores the position for itself.
        if let Some((eval, elapsed)) = first(engine_report(comment.as_bytes())) {
            let sign = mover.pick(1, -1);
            self.elapsed = self.elapsed.or(elapsed);
            self.eval = self.eval.or(Some(match eval {
                Eval::Centipawns(score) => Eval::Centipawns(score.saturating_mul(sign)),
                Eval::Mate(moves) => Eval::Mate(moves.saturating_mul(sign)),
            }));
            let left = comment.split_once("tl=").and_then(|(_, rest)| first(decimal(rest.as_bytes())));
            self.clock = self.clock.or(left);
        } else if comment.starts_with("d=") {
            self.read_pairs(comment);
        } else if comment.ends_with('s') {
            self.elapsed = self.elapsed.or(whole(|input| terminated(decimal, tag("s")).parse(input), comment));
        }
    }

    /// TCEC's `d=21, mt=192630, tl=5217370, wv=0.72`: milliseconds, and pawns from White's side.
    fn read_pairs(&mut self, comment: &str) {
        for (key, text) in comment.split(',').filter_map(|pair| pair.trim().split_once('=')) {
            let seconds = || text.parse::<u32>().ok().map(|milliseconds| f64::from(milliseconds) / 1000.0);
            match key {
                "tl" => self.clock = self.clock.or_else(seconds),
                "mt" => self.elapsed = self.elapsed.or_else(seconds),
                "wv" => self.eval = self.eval.or(whole(server_eval, text)),
                _ => {}
            }
        }
    }
}

/// The comment without its `[%clk]` and `[%emt]` commands.
pub(crate) fn without_clocks(comment: &str) -> Cow<'_, str> {
    let (mut kept, mut rest) = (String::new(), comment);
    let mut from = 0;
    while let Some(start) = rest[from..].find("[%").map(|start| from + start) {
        let Some(end) = rest[start..].find(']').map(|end| start + end + 1) else { break };
        if rest[start..].starts_with("[%clk") || rest[start..].starts_with("[%emt") {
            kept.push_str(&rest[..start]);
            (rest, from) = (rest[end..].trim_start(), 0);
        } else {
            from = end;
        }
    }
    if rest.len() == comment.len() { comment.into() } else { (kept + rest).trim().to_owned().into() }
}

fn first<T>(parsed: Parsed<'_, T>) -> Option<T> {
    parsed.ok().map(|(_, value)| value)
}

/// XBoard writes a decimal comma where the locale has one.
fn decimal(input: &[u8]) -> Parsed<'_, f64> {
    let digits = take_while1(|byte: u8| byte.is_ascii_digit());
    let fraction = map_opt(digits, |digits: &[u8]| {
        let digits = &digits[..digits.len().min(9)];
        Some((str::from_utf8(digits).ok()?.parse::<u32>().ok()?, 10u32.pow(digits.len() as u32)))
    });
    (natural, opt(preceded(one_of(".,"), fraction)))
        .map(|(whole, fraction)| {
            let (part, scale) = fraction.unwrap_or((0, 1));
            (f64::from(whole) * f64::from(scale) + f64::from(part)) / f64::from(scale)
        })
        .parse(input)
}

/// `1:29:49`, `0:05` or `12.5`.
fn duration(input: &[u8]) -> Parsed<'_, f64> {
    separated_list1(tag(":"), decimal)
        .map(|parts| (parts.iter().fold(0.0, |total, part| total * 60.0 + part) * 1e6).round() / 1e6)
        .parse(input)
}

fn sign(input: &[u8]) -> Parsed<'_, i32> {
    opt(alt((value(-1, tag("-")), value(1, tag("+"))))).map(|sign| sign.unwrap_or(1)).parse(input)
}

fn centipawns(pawns: f64) -> i32 {
    (pawns * 100.0).round() as i32
}

/// `0.17`, `#-3`, or either with a depth after a comma. With a depth and no point, it is ChessBase's centipawns.
fn server_eval(input: &[u8]) -> Parsed<'_, Eval> {
    /// ChessBase writes mate in n moves as this, less n.
    const CHESSBASE_MATE: u32 = 32_767;
    let hundredths =
        terminated(integer, tag(",")).map(|score| match CHESSBASE_MATE.checked_sub(score.unsigned_abs()) {
            Some(moves @ ..1000) => Eval::Mate(score.signum() * moves.cast_signed()),
            _ => Eval::Centipawns(score),
        });
    let pawns = map_opt(take_while1(|byte: u8| byte.is_ascii_digit() || b"+-.".contains(&byte)), |text| {
        str::from_utf8(text).ok()?.parse().ok()
    });
    alt((
        preceded(tag("#"), integer).map(Eval::Mate),
        hundredths,
        pawns.map(|pawns| Eval::Centipawns(centipawns(pawns))),
    ))
    .parse(input)
}

/// `+1.00/15 1.3s` or `-M6/20 0.5s`: a score, a depth and perhaps a time.
fn engine_report(input: &[u8]) -> Parsed<'_, (Eval, Option<f64>)> {
    /// XBoard writes mate in n moves as this many centipawns, plus n.
    const XBOARD_MATE: i32 = 100_000;
    // After `M` the count is in plies.
    let mate = (sign, tag("M"), integer).map(|(sign, _, plies)| Eval::Mate(sign * (plies / 2 + plies % 2)));
    // A score always has a fraction, which tells it from a remark such as `1/2`.
    let score = (sign, peek((natural, one_of(".,"))), decimal).map(|(sign, _, pawns)| match centipawns(pawns) {
        score @ XBOARD_MATE.. => Eval::Mate(sign * (score - XBOARD_MATE)),
        score => Eval::Centipawns(sign * score),
    });
    let time = preceded(space1, terminated(duration, (opt(tag("s")), word_end)));
    (alt((mate, score)), tag("/"), natural, opt(time)).map(|(eval, _, _, time)| (eval, time)).parse(input)
}

#[cfg(test)]
mod tests {
    use super::{Eval::*, *};

    #[test]
    fn each_producer_is_read_for_a_black_move() {
        let cases = [
            ("[%eval -0.17] [%clk 0:05:00]", Some(300.0), None, Some(Centipawns(-17))),
            ("[%clk 0:24:55.5]", Some(1495.5), None, None),
            ("[%emt 0:00:03] [%eval #-3,20]", None, Some(3.0), Some(Mate(-3))),
            ("+1.00/15 1.3s", None, Some(1.3), Some(Centipawns(-100))),
            ("+M5/30 0.01s", None, Some(0.01), Some(Mate(-3))),
            ("-0.30/12 0.2s, tl=9.5s", Some(9.5), Some(0.2), Some(Centipawns(30))),
            ("-0,08/8 1:04", None, Some(64.0), Some(Centipawns(8))),
            ("-1000.02/9", None, None, Some(Mate(2))),
            ("[%eval 0.35,18]", None, None, Some(Centipawns(35))),
            ("[%eval -1636,19]", None, None, Some(Centipawns(-1636))),
            ("[%eval 32762,0]", None, None, Some(Mate(5))),
            ("d=9, mt=1500, tl=60250, pv=e5 d4, wv=-0.46,", Some(60.25), Some(1.5), Some(Centipawns(-46))),
            ("0.001s", None, Some(0.001), None),
            ("1/2 was agreed", None, None, None),
        ];
        for (comment, clock, elapsed, eval) in cases {
            let mut read = Annotation::default();
            read.read(comment, Color::Black);
            assert_eq!(read, Annotation { clock, elapsed, eval }, "{comment}");
        }
    }

    #[test]
    fn only_clocks_are_stripped() {
        assert_eq!(without_clocks("[%eval 0.2] [%clk 0:01:00] good [%emt 3]"), "[%eval 0.2] good");
    }
}
