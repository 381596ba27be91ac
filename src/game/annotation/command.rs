//! The commands `[%clk]`, `[%emt]` and `[%eval]`, which any producer may put in a comment.

use nom::{
    Parser,
    branch::alt,
    bytes::complete::{tag, take_while1},
    character::complete::i32 as integer,
    combinator::map_opt,
    sequence::{preceded, terminated},
};

use super::{
    eval::Eval,
    number::{Time, centipawns, first, time},
};
use crate::rules::notation::Parsed;

/// What the commands on one move say. The first of each kind counts.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Commands {
    pub clock: Option<Time>,
    pub elapsed: Option<f64>,
    pub eval: Option<Eval>,
}

impl Commands {
    /// Adds a comment's commands. False if the comment may say more than they do.
    #[inline(always)]
    pub fn read(&mut self, comment: &str) -> bool {
        if let Some((eval, clock)) = fast_path(comment.as_bytes()) {
            self.eval = self.eval.or(eval);
            self.clock = self.clock.or(Some(clock));
            return true;
        }
        self.read_any(comment);
        false
    }

    #[inline(never)]
    fn read_any(&mut self, comment: &str) {
        for (name, argument) in
            comment.split("[%").skip(1).filter_map(|command| command.split_once(char::is_whitespace))
        {
            let argument = argument.trim_start().as_bytes();
            match name {
                "clk" => self.clock = self.clock.or(first(time(argument))),
                "emt" => self.elapsed = self.elapsed.or(first(time(argument)).map(|time| time.seconds)),
                "eval" => self.eval = self.eval.or(first(eval(argument))),
                _ => {}
            }
        }
    }
}

/// `[%clk 0:03:00]` with perhaps a tenth, after perhaps `[%eval -0.17]`: nearly every comment of the servers.
#[inline(always)]
pub(super) fn fast_path(comment: &[u8]) -> Option<(Option<Eval>, Time)> {
    let number = |digits: &[u8]| {
        digits.iter().try_fold(0, |sum, digit| digit.is_ascii_digit().then(|| sum * 10 + i32::from(digit - b'0')))
    };
    let (eval, rest) = match comment.strip_prefix(b"[%eval ") {
        None => (None, comment),
        Some(rest) => {
            let (sign, rest) = rest.strip_prefix(b"-").map_or((1, rest), |rest| (-1, rest));
            let (size, rest) = match rest {
                [a, b'.', b, c, b']', b' ', rest @ ..] => (number(&[*a, *b, *c])?, rest),
                [a, b'.', b, b']', b' ', rest @ ..] => (number(&[*a, *b, b'0'])?, rest),
                _ => return None,
            };
            (Some(Eval::Centipawns(sign * size)), rest)
        }
    };
    let (&[hours, b':', m0, m1, b':', s0, s1], end) = rest.strip_prefix(b"[%clk ")?.split_first_chunk()? else {
        return None;
    };
    let whole = number(&[hours])? * 3600 + number(&[m0, m1])? * 60 + number(&[s0, s1])?;
    let seconds = match *end {
        [b']'] => f64::from(whole),
        [b'.', tenth, b']'] => f64::from(whole * 10 + number(&[tenth])?) / 10.0,
        _ => return None,
    };
    Some((eval, Time { seconds, parts: 3 }))
}

/// `0.17`, `#-3`, or either with a depth after a comma. With a depth and no point, it is ChessBase's centipawns.
fn eval(input: &[u8]) -> Parsed<'_, Eval> {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fast_path_agrees_with_the_grammar() {
        let mut taken = 0;
        for comment in ["[%clk 1:29:07]", "[%eval -0.17] [%clk 0:05:00.3]", "[%eval 3.5] [%clk 0:00:59]"] {
            for (at, byte) in (0..comment.len()).flat_map(|at| "0179:.-+# ]x".chars().map(move |byte| (at, byte))) {
                let changed = format!("{}{byte}{}", &comment[..at], &comment[at + 1..]);
                let mut fast = Commands::default();
                let mut slow = Commands::default();
                taken += usize::from(fast.read(&changed));
                slow.read_any(&changed);
                assert_eq!(fast, slow, "{changed}");
            }
        }
        assert!(taken > 80, "{taken}");
    }
}
