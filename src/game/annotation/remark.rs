//! The comments of engine tools and of ICC, which hold figures with no `[%` before them.
//! Only their spelling is read here. What the figures mean is up to the game's dialect.

use nom::{
    Parser,
    branch::alt,
    bytes::complete::{tag, take_until},
    character::complete::{digit1, multispace0, multispace1, one_of, u16 as small},
    combinator::{consumed, eof, opt, value, verify},
    sequence::{preceded, terminated},
};

use super::number::{Time, centipawns, decimal, first, time};
use crate::rules::notation::{Parsed, whole, word_end};

/// What tells one producer's comments from another's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum DialectFeature {
    Keyed,
    DepthAfterSpace,
    UnsignedWithUnit,
    TimeWithUnit,
    TimeAfterCommaOrInMilliseconds,
    NodesAfterTime,
    LineFirst,
    Unsigned,
    #[default]
    Plain,
    TimeAlone,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Score {
    Centipawns(i32),
    /// `#3`, always in moves.
    Mate(i32),
    /// `M5`, in moves or in plies.
    MateCount(i32),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct EngineComment {
    pub feature: DialectFeature,
    pub score: Option<Score>,
    pub clock: Option<f64>,
    /// In seconds.
    pub elapsed: Option<f64>,
    /// A time with no unit.
    pub bare_time: Option<f64>,
}

impl EngineComment {
    pub fn parse(comment: &str) -> Option<EngineComment> {
        let mut searched = alt((openbench, search));
        if let Ok((rest, remark)) = searched.parse(comment.as_bytes()) {
            let clock = first(preceded((take_until("tl="), tag("tl=")), time_with_unit).parse(rest));
            return Some(EngineComment { clock: clock.map(|(seconds, _)| seconds), ..remark });
        }
        let unsearched = terminated(time_with_unit, alt((eof, tag(",")))).map(|(seconds, feature)| EngineComment {
            feature,
            elapsed: Some(seconds),
            ..EngineComment::default()
        });
        let alone = terminated(verify(time, |time| time.parts > 1), eof).map(|time| EngineComment {
            feature: DialectFeature::TimeAlone,
            bare_time: Some(time.seconds),
            ..EngineComment::default()
        });
        first(alt((unsearched, alone)).parse(comment.as_bytes())).or_else(|| keyed(comment))
    }
}

/// `d=21, mt=192630, tl=01:26:57, wv=0.72`. A time with no colon is in milliseconds.
fn keyed(comment: &str) -> Option<EngineComment> {
    let (key, _) = comment.split_once('=')?;
    if !["d", "ev", "wv", "mt", "tl"].contains(&key) {
        return None;
    }
    let mut remark = EngineComment { feature: DialectFeature::Keyed, ..EngineComment::default() };
    for (key, text) in comment.split(',').filter_map(|pair| pair.trim().split_once('=')) {
        let seconds = || whole(time, text).map(|time| time.seconds / if time.parts == 1 { 1000.0 } else { 1.0 });
        match key {
            "tl" => remark.clock = seconds(),
            "mt" => remark.elapsed = seconds(),
            "wv" => remark.score = whole(score, text),
            _ => {}
        }
    }
    Some(remark)
}

/// `+0.41 15/22 310 250112`: score, depths, time and nodes.
fn openbench(input: &[u8]) -> Parsed<'_, EngineComment> {
    let depths = (multispace1, digit1, tag("/"), digit1, multispace1);
    (evident_score, depths, decimal, multispace1, digit1)
        .map(|((score, _), _, time, ..)| EngineComment {
            feature: DialectFeature::DepthAfterSpace,
            score: Some(score),
            bare_time: Some(time),
            ..EngineComment::default()
        })
        .parse(input)
}

/// `+1.00/15`, perhaps with the expected line before it, and a time and nodes after.
fn search(input: &[u8]) -> Parsed<'_, EngineComment> {
    let line = opt((tag("("), take_until(")"), tag(")"), multispace0));
    let count = || (multispace0, tag("/"), multispace0, digit1);
    let Ok((rest, (line, (score, is_signed), ..))) = (line, evident_score, count(), opt(count())).parse(input) else {
        return time_after_whole_score(input);
    };
    let feature = match score {
        _ if line.is_some() => DialectFeature::LineFirst,
        Score::Centipawns(1..) if !is_signed => DialectFeature::Unsigned,
        _ => DialectFeature::Plain,
    };
    let remark = EngineComment { feature, score: Some(score), ..EngineComment::default() };

    let with_unit = (opt(tag(",")), multispace1, time_with_unit).map(|(comma, _, (seconds, unit))| EngineComment {
        feature: match (feature, comma) {
            (DialectFeature::Unsigned, _) => DialectFeature::UnsignedWithUnit,
            (_, Some(_)) => DialectFeature::TimeAfterCommaOrInMilliseconds,
            (_, None) => unit,
        },
        elapsed: Some(seconds),
        ..remark
    });
    let nodes = opt((multispace1, digit1, alt((eof, multispace1, tag(";")))));
    let bare = (multispace1, time, word_end, nodes).map(|(_, time, (), nodes)| match time {
        Time { seconds, parts: 1 } => EngineComment {
            feature: if nodes.is_some() { DialectFeature::NodesAfterTime } else { feature },
            bare_time: Some(seconds),
            ..remark
        },
        Time { seconds, .. } => EngineComment { elapsed: Some(seconds), ..remark },
    });
    opt(alt((with_unit, bare))).map(|timed| timed.unwrap_or(remark)).parse(rest)
}

/// `+55/9 0.5s`. The score may be in pawns or in centipawns, so only the time is read.
fn time_after_whole_score(input: &[u8]) -> Parsed<'_, EngineComment> {
    preceded((opt(one_of("+-")), decimal, tag("/"), digit1, opt(tag(",")), multispace1), time_with_unit)
        .map(|(seconds, feature)| EngineComment { feature, elapsed: Some(seconds), ..EngineComment::default() })
        .parse(input)
}

fn time_with_unit(input: &[u8]) -> Parsed<'_, (f64, DialectFeature)> {
    let milliseconds = value((1000.0, DialectFeature::TimeAfterCommaOrInMilliseconds), tag("ms"));
    let unit = alt((value((1.0, DialectFeature::TimeWithUnit), tag("s")), milliseconds));
    (time, unit, word_end).map(|(time, (per_second, feature), ())| (time.seconds / per_second, feature)).parse(input)
}

/// A score that prose such as `1/2` or `4.5/7` cannot be taken for, and whether it has a sign.
fn evident_score(input: &[u8]) -> Parsed<'_, (Score, bool)> {
    let (rest, (text, score)) = consumed(score).parse(input)?;
    let is_signed = matches!(text, [b'+' | b'-', ..]);
    let decimals = text.iter().rev().position(|byte| matches!(byte, b'.' | b','));
    match (score, decimals) {
        (Score::Mate(_) | Score::MateCount(_), _) | (_, Some(2)) => Ok((rest, (score, is_signed))),
        (_, Some(_)) if is_signed => Ok((rest, (score, is_signed))),
        _ => Err(nom::Err::Error(())),
    }
}

fn score(input: &[u8]) -> Parsed<'_, Score> {
    /// XBoard writes mate in n moves as this many centipawns, plus n.
    const XBOARD_MATE: i32 = 100_000;
    let sign = || opt(one_of("+-")).map(|sign| if sign == Some('-') { -1 } else { 1 });
    let mate = (sign(), one_of("M#"), sign(), small).map(|(before, mark, after, count)| {
        let count = before * after * i32::from(count);
        if mark == 'M' { Score::MateCount(count) } else { Score::Mate(count) }
    });
    let pawns = (sign(), decimal).map(|(sign, pawns)| match centipawns(pawns) {
        score @ XBOARD_MATE.. if score < XBOARD_MATE + 1000 => Score::Mate(sign * (score - XBOARD_MATE)),
        score => Score::Centipawns(sign * score),
    });
    alt((mate, pawns)).parse(input)
}
