//! The lines that an engine sends.

use nom::{
    IResult, Parser,
    branch::alt,
    bytes::complete::{take_till1, take_until},
    character::complete::{i32, multispace0, u64},
    combinator::{opt, rest, value, verify},
    multi::{fold_many0, many_till, many0},
    sequence::preceded,
};

use crate::game::annotation::Eval;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Reply {
    Offer(Offer),
    UciOk,
    ReadyOk,
    Info(Info),
    /// None if the engine sees no move.
    BestMove(Option<String>),
}

/// An option that the engine has.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Offer {
    pub name: String,
    /// Empty unless its value is one of a list.
    pub choices: Vec<String>,
}

/// What one line says of a search.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Info {
    pub depth: u64,
    pub nodes: u64,
    /// Whether it is about a move other than the best.
    pub is_runner_up: bool,
    /// For the side to move. A bound is no score.
    pub score: Option<Eval>,
    pub line: Vec<String>,
}

#[derive(Clone)]
enum Item<'a> {
    Depth(u64),
    Nodes(u64),
    Rank(u64),
    Score(Eval),
    Bound,
    Line(Vec<&'a str>),
    Other,
}

type Parsed<'a, T> = IResult<&'a str, T, ()>;

/// None for a line that says nothing of use.
pub(super) fn reply(line: &str) -> Option<Reply> {
    let best = |best: Option<&str>| best.filter(|best| is_move(best) && *best != "0000").map(String::from);
    let mut replies = alt((
        preceded(keyword("info"), info).map(Reply::Info),
        preceded(keyword("bestmove"), opt(word)).map(best).map(Reply::BestMove),
        preceded((keyword("option"), keyword("name")), offer).map(Reply::Offer),
        value(Reply::UciOk, keyword("uciok")),
        value(Reply::ReadyOk, keyword("readyok")),
    ));
    replies.parse(line).ok().map(|(_, reply)| reply)
}

fn word(input: &str) -> Parsed<'_, &str> {
    preceded(multispace0, take_till1(|c: char| c.is_ascii_whitespace())).parse(input)
}

fn keyword<'a>(wanted: &'static str) -> impl Parser<&'a str, Output = &'a str, Error = ()> {
    verify(word, move |word: &str| word == wanted)
}

/// Every move has a rank, and no keyword has a digit.
fn is_move(word: &str) -> bool {
    word.contains(|c: char| c.is_ascii_digit())
}

fn offer(input: &str) -> Parsed<'_, Offer> {
    let choices = many0(preceded(many_till(word, keyword("var")), word).map(String::from));
    (take_until(" type "), choices)
        .map(|(name, choices): (&str, _)| Offer { name: name.trim().into(), choices })
        .parse(input)
}

fn item(input: &str) -> Parsed<'_, Item<'_>> {
    let (input, name) = preceded(multispace0, word).parse(input)?;
    let mut count = preceded(multispace0, u64);
    let mut score = preceded(multispace0, i32);
    match name {
        "depth" => count.parse(input).map(|(rest, plies)| (rest, Item::Depth(plies))),
        "nodes" => count.parse(input).map(|(rest, nodes)| (rest, Item::Nodes(nodes))),
        "multipv" => count.parse(input).map(|(rest, rank)| (rest, Item::Rank(rank))),
        "cp" => score.parse(input).map(|(rest, score)| (rest, Item::Score(Eval::Centipawns(score)))),
        "mate" => score.parse(input).map(|(rest, moves)| (rest, Item::Score(Eval::Mate(moves)))),
        "lowerbound" | "upperbound" => Ok((input, Item::Bound)),
        "pv" => many0(verify(word, is_move)).map(Item::Line).parse(input),
        "string" => value(Item::Other, rest).parse(input),
        _ => Ok((input, Item::Other)),
    }
}

fn info(input: &str) -> Parsed<'_, Info> {
    let add = |(mut info, is_bound): (Info, bool), item| {
        match item {
            Item::Depth(plies) => info.depth = plies,
            Item::Nodes(nodes) => info.nodes = nodes,
            Item::Rank(rank) => info.is_runner_up = rank > 1,
            Item::Score(score) => info.score = Some(score),
            Item::Bound => return (info, true),
            Item::Line(moves) => info.line = moves.into_iter().map(String::from).collect(),
            Item::Other => {}
        }
        (info, is_bound)
    };
    let settled = |(info, is_bound): (Info, bool)| Info { score: info.score.filter(|_| !is_bound), ..info };
    fold_many0(item, Default::default, add).map(settled).parse(input)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_exact_score_is_one() {
        let cases = [
            (
                "info depth 9 seldepth 12 multipv 1 score cp -31 nodes 800 pv e2e4 e7e5\r\n",
                Some(Eval::Centipawns(-31)),
                2,
            ),
            ("info\tpv P@e4  score mate -3 depth 9 nodes 800", Some(Eval::Mate(-3)), 1),
            ("info depth 9 nodes 800 score cp 90 lowerbound pv e2e4", None, 1),
            ("info depth 9 nodes 800 string score cp 5 pv e2e4", None, 0),
        ];
        for (line, score, plies) in cases {
            let Some(Reply::Info(info)) = reply(line) else { panic!("{line}") };
            assert_eq!((info.depth, info.nodes, info.score, info.line.len()), (9, 800, score, plies), "{line}");
        }
    }

    #[test]
    fn options_and_best_moves() {
        let offer = Offer { name: "Analysis Contempt".into(), choices: vec!["Both".into(), "Off".into()] };
        assert_eq!(
            reply("option name Analysis Contempt type combo default Both var Both var Off"),
            Some(Reply::Offer(offer))
        );
        assert_eq!(reply("bestmove a7a8q ponder e1e2"), Some(Reply::BestMove(Some("a7a8q".into()))));
        for line in ["bestmove (none)", "bestmove 0000", "bestmove"] {
            assert_eq!(reply(line), Some(Reply::BestMove(None)));
        }
        assert_eq!(reply("Stockfish 15.1 by the Stockfish developers"), None);
    }
}
