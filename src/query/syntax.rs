//! The grammar of expressions, in nom: text to a tree that knows no field and no type.
//! `grammar/expression.ebnf` writes it down.

use std::{cmp::Ordering, ops::Range};

use nom::{
    Offset, Parser,
    branch::alt,
    bytes::complete::{is_not, tag, take, take_while, take_while1},
    character::complete::{char, digit1, one_of, satisfy},
    combinator::{cut, eof, not, opt, peek, recognize, value, verify},
    error::{ErrorKind, ParseError},
    multi::{many0, many0_count, separated_list1},
    sequence::{delimited, preceded, terminated},
};

use super::{ArgumentError, condition::Relation};

/// Deep enough for any expression that a person writes, and shallow enough for a small stack.
const DEEPEST: usize = 64;
const KEYWORDS: [&str; 8] = ["and", "or", "not", "is", "in", "matches", "contains", "without"];

#[derive(Debug)]
pub(super) struct Node<'a> {
    pub kind: NodeKind<'a>,
    /// Its own part of the expression.
    pub text: &'a str,
}

#[derive(Debug)]
pub(super) enum NodeKind<'a> {
    Any(Vec<Node<'a>>),
    All(Vec<Node<'a>>),
    Not(Box<Node<'a>>),
    /// True if the left stands in the relation to any of the right.
    Compare(Box<Node<'a>>, Relation, Vec<Node<'a>>),
    Pattern {
        subject: Box<Node<'a>>,
        pattern: Box<Node<'a>>,
        is_plain: bool,
    },
    /// Operators of one precedence, from left to right.
    Chain(Box<Node<'a>>, Vec<(Operator, Node<'a>)>),
    Negative(Box<Node<'a>>),
    Call(&'a str, Vec<Node<'a>>),
    Name,
    /// A number, or a date that could not be a sum.
    Figures,
    Quoted(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operator {
    Arithmetic(Arithmetic),
    Intersection,
    Union,
    Without,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

impl Arithmetic {
    /// NaN stands for null, which is also what a division by zero gives.
    pub fn apply(self, left: f64, right: f64) -> f64 {
        match self {
            Arithmetic::Add => left + right,
            Arithmetic::Subtract => left - right,
            Arithmetic::Multiply => left * right,
            Arithmetic::Divide if right == 0.0 => f64::NAN,
            Arithmetic::Divide => left / right,
            Arithmetic::Remainder => left % right,
        }
    }
}

/// Where the grammar stopped, and what to say.
struct SyntaxFailure<'a>(&'a str, &'static str);

impl<'a> ParseError<&'a str> for SyntaxFailure<'a> {
    fn from_error_kind(rest: &'a str, _: ErrorKind) -> Self {
        SyntaxFailure(rest, "expected a field or a value")
    }

    fn append(_: &'a str, _: ErrorKind, other: Self) -> Self {
        other
    }
}

type Parsed<'a, T = Node<'a>> = nom::IResult<&'a str, T, SyntaxFailure<'a>>;

pub(super) fn parse(text: &str) -> Result<Node<'_>, ArgumentError> {
    let end = must(preceded(spaces, eof), "expected `and`, `or` or the end");
    let parsed = terminated(|input| any(input, 0), end).parse(text);
    nom::Finish::finish(parsed).map(|(_, node)| node).map_err(|SyntaxFailure(rest, message)| {
        let rest = rest.trim_start();
        let word = alt((word, take_while1(is_operator), recognize(quoted), take(1usize))).parse(rest);
        let at = text.offset(rest)..text.offset(word.map_or(rest, |(after, _)| after));
        let is_strange = |c: char| !c.is_alphanumeric() && !is_operator(c) && !"_\"'()[],+-*/%".contains(c);
        let message = match &text[at.clone()] {
            "\"" | "'" => "this quote is never closed",
            sign if sign.starts_with(is_strange) => "this sign means nothing in an expression",
            _ => message,
        };
        ArgumentError { text: text.into(), at, message: message.into() }
    })
}

/// Where a part of an expression lies in it.
pub(super) fn range(text: &str, part: &str) -> Range<usize> {
    text.offset(part)..text.offset(part) + part.len()
}

/// Stops for good, with a message, where a parser fails.
fn must<'a, T>(
    mut parser: impl Parser<&'a str, Output = T, Error = SyntaxFailure<'a>>,
    message: &'static str,
) -> impl FnMut(&'a str) -> Parsed<'a, T> {
    move |input| {
        parser.parse(input).map_err(|error| match error {
            nom::Err::Error(_) => nom::Err::Failure(SyntaxFailure(input, message)),
            other => other,
        })
    }
}

fn spaces(input: &str) -> Parsed<'_, &str> {
    take_while(char::is_whitespace).parse(input)
}

fn is_operator(c: char) -> bool {
    "=!<>~&|".contains(c)
}

fn word(input: &str) -> Parsed<'_, &str> {
    take_while1(|c: char| c.is_alphanumeric() || "_.".contains(c)).parse(input)
}

/// A keyword in any case, an operator, or a punctuation mark: whichever of the spellings comes next.
fn token<'a>(spellings: &'static [&'static str]) -> impl FnMut(&'a str) -> Parsed<'a, &'a str> {
    let is_wanted = |found: &str| spellings.iter().any(|spelling| spelling.eq_ignore_ascii_case(found));
    move |input| preceded(spaces, verify(alt((word, take_while1(is_operator), take(1usize))), is_wanted)).parse(input)
}

/// A node of the text from `start` up to `rest`.
fn node<'a>(start: &'a str, rest: &'a str, kind: NodeKind<'a>) -> Parsed<'a> {
    Ok((rest, Node { kind, text: start[..start.offset(rest)].trim_start() }))
}

/// The depth inside one more bracket or prefix, unless that is too deep.
fn deeper(input: &str, depth: usize) -> Result<usize, nom::Err<SyntaxFailure<'_>>> {
    if depth < DEEPEST {
        Ok(depth + 1)
    } else {
        Err(nom::Err::Failure(SyntaxFailure(input, "the expression is nested too deeply")))
    }
}

/// A whole expression: tests joined by `or`, each of which may be tests joined by `and`.
fn any(input: &str, depth: usize) -> Parsed<'_> {
    let all = |input| series(input, &["and", "&&"], |input| negation(input, depth), NodeKind::All);
    series(input, &["or", "||"], all, NodeKind::Any)
}

/// Items with a separator between them. A single item stands for itself.
fn series<'a>(
    input: &'a str,
    separator: &'static [&'static str],
    item: impl FnMut(&'a str) -> Parsed<'a>,
    kind: fn(Vec<Node<'a>>) -> NodeKind<'a>,
) -> Parsed<'a> {
    let (rest, items) = separated_list1(token(separator), cut(item)).parse(input)?;
    match <[_; 1]>::try_from(items) {
        Ok([only]) => Ok((rest, only)),
        Err(items) => node(input, rest, kind(items)),
    }
}

fn negation(input: &str, depth: usize) -> Parsed<'_> {
    let Ok((rest, _)) = token(&["not", "!"])(input) else { return comparison(input, depth) };
    let (rest, inner) = negation(rest, deeper(input, depth)?)?;
    node(input, rest, NodeKind::Not(Box::new(inner)))
}

/// What may follow the left side of a comparison.
#[derive(Clone, Copy)]
enum Comparator {
    Relation(Relation),
    In,
    Pattern { is_plain: bool },
}

/// A comparator, and whether it is negated.
fn comparator(input: &str) -> Parsed<'_, (bool, Comparator)> {
    let relation =
        |spellings, order, or_equal| value((false, Comparator::Relation(Relation(order, or_equal))), token(spellings));
    let equal = Comparator::Relation(Relation::EQUAL);
    let matches = Comparator::Pattern { is_plain: false };
    let deniable = || {
        let contains = value(Comparator::Pattern { is_plain: true }, token(&["contains"]));
        alt((value(Comparator::In, token(&["in"])), value(matches, token(&["~", "=~", "matches"])), contains))
    };
    alt((
        relation(&["==", "="], Ordering::Equal, true),
        relation(&["<"], Ordering::Less, false),
        relation(&["<="], Ordering::Less, true),
        relation(&[">"], Ordering::Greater, false),
        relation(&[">="], Ordering::Greater, true),
        value((true, equal), token(&["!=", "<>"])),
        preceded(token(&["is"]), opt(token(&["not"]))).map(|not| (not.is_some(), equal)),
        value((true, matches), token(&["!~"])),
        preceded(token(&["not"]), must(deniable(), "expected `in`, `matches` or `contains`"))
            .map(|comparator| (true, comparator)),
        deniable().map(|comparator| (false, comparator)),
    ))
    .parse(input)
}

fn comparison(input: &str, depth: usize) -> Parsed<'_> {
    let operand = |input| chain(input, depth, 0);
    let (rest, (left, comparator)) = (operand, opt(comparator)).parse(input)?;
    let Some((is_negated, comparator)) = comparator else { return Ok((rest, left)) };
    let left = Box::new(left);
    let (rest, kind) = match comparator {
        Comparator::Relation(relation) => {
            operand(rest).map(|(rest, right)| (rest, NodeKind::Compare(left, relation, vec![right])))?
        }
        Comparator::In => {
            let open = must(token(&["(", "["]), "expected `(`");
            let close = must(token(&[")", "]"]), "expected `)`");
            let (rest, items) = delimited(open, separated_list1(token(&[","]), cut(operand)), close).parse(rest)?;
            (rest, NodeKind::Compare(left, Relation::EQUAL, items))
        }
        Comparator::Pattern { is_plain } => {
            let (rest, pattern) = must(|input| atom(input, depth), "expected text in quotes")(rest)?;
            (rest, NodeKind::Pattern { subject: left, pattern: Box::new(pattern), is_plain })
        }
    };
    let (rest, test) = node(input, rest, kind)?;
    if is_negated { node(input, rest, NodeKind::Not(Box::new(test))) } else { Ok((rest, test)) }
}

/// From the loosest to the tightest.
const PRECEDENCE: [&[(&[&str], Operator)]; 4] = [
    &[(&["+"], Operator::Arithmetic(Arithmetic::Add)), (&["-"], Operator::Arithmetic(Arithmetic::Subtract))],
    &[
        (&["*"], Operator::Arithmetic(Arithmetic::Multiply)),
        (&["/"], Operator::Arithmetic(Arithmetic::Divide)),
        (&["%"], Operator::Arithmetic(Arithmetic::Remainder)),
    ],
    &[(&["|"], Operator::Union), (&["without"], Operator::Without)],
    &[(&["&"], Operator::Intersection)],
];

/// Operands joined by the operators of one level of [`PRECEDENCE`].
fn chain<'a>(input: &'a str, depth: usize, level: usize) -> Parsed<'a> {
    let Some(operators) = PRECEDENCE.get(level) else { return atom(input, depth) };
    let operator = |input: &'a str| {
        let found =
            operators.iter().find_map(|&(spelling, operator)| value(operator, token(spelling)).parse(input).ok());
        found.ok_or(nom::Err::Error(SyntaxFailure(input, "")))
    };
    let operand = |input| chain(input, depth, level + 1);
    let (rest, (first, others)) = (operand, many0((operator, cut(operand)))).parse(input)?;
    if others.is_empty() { Ok((rest, first)) } else { node(input, rest, NodeKind::Chain(Box::new(first), others)) }
}

/// An expression in brackets, a negative, a call, a name or a literal.
fn atom(input: &str, depth: usize) -> Parsed<'_> {
    let input = input.trim_start();
    let close = || must(token(&[")"]), "expected `)`");
    if let Ok((rest, _)) = token(&["("])(input) {
        let depth = deeper(input, depth)?;
        return terminated(|input| any(input, depth), close()).parse(rest);
    }
    if let Ok((rest, _)) = token(&["-"])(input) {
        let (rest, inner) = atom(rest, deeper(input, depth)?)?;
        return node(input, rest, NodeKind::Negative(Box::new(inner)));
    }
    if let Ok((rest, function)) = terminated(name, token(&["("])).parse(input) {
        let depth = deeper(input, depth)?;
        let arguments = separated_list1(token(&[","]), |input| any(input, depth));
        let none = peek(token(&[")"])).map(|_| Vec::new());
        let (rest, arguments) = terminated(alt((none, arguments)), close()).parse(rest)?;
        return node(input, rest, NodeKind::Call(function, arguments));
    }
    let mut leaf =
        alt((name.map(|_| NodeKind::Name), figures.map(|_| NodeKind::Figures), quoted.map(NodeKind::Quoted)));
    let (rest, kind) = leaf.parse(input).map_err(|_| nom::Err::Error(SyntaxFailure::from_char(input, ' ')))?;
    node(input, rest, kind)
}

fn name(input: &str) -> Parsed<'_, &str> {
    let is_name = |word: &str| !KEYWORDS.iter().any(|keyword| keyword.eq_ignore_ascii_case(word));
    preceded(peek(satisfy(|c| c.is_alphabetic() || c == '_')), verify(word, is_name)).parse(input)
}

/// A number; or a date, such as `2024.03.05` or `2024/03/??`, that no sum could spell.
fn figures(input: &str) -> Parsed<'_, &str> {
    let number = (digit1, opt((char('.'), opt(digit1))), not(alt((recognize(one_of(".?")), tag("/?"), tag("-?")))));
    alt((recognize(number), recognize((digit1, take_while(|c: char| c.is_ascii_digit() || ".-/?".contains(c))))))
        .parse(input)
}

/// A backslash escapes only the quote. Any other is left for a regular expression.
fn quoted(input: &str) -> Parsed<'_, String> {
    let (rest, quote) = one_of("\"'").parse(input)?;
    let plain = is_not(if quote == '"' { "\"\\" } else { "'\\" });
    let inside = recognize(many0_count(alt((plain, recognize((char('\\'), take(1usize)))))));
    terminated(inside, char(quote))
        .map(|text: &str| text.replace(&format!("\\{quote}"), &quote.to_string()))
        .parse(rest)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use crate::rules::notation::ebnf::Grammar;

    #[test]
    fn every_sentence_of_the_written_grammar_is_read() {
        let samples: [(&str, &[&str]); 3] = [
            ("one or more of 0 to 9", &["0", "12", "2024"]),
            ("a letter or _, then letters, digits, _ and dots; but no keyword", &["to", "tag.Ü1", "notable", "_in"]),
            ("characters in single or double quotes; a backslash escapes only the quote", &["''", r#""a\"\d)""#]),
        ];
        let grammar = Grammar::new(include_str!("../../grammar/expression.ebnf"), &samples);
        let mut random = fastrand::Rng::with_seed(1);
        let mut used = BTreeSet::new();
        for _ in 0..200 {
            let sentence = grammar.generate("expression", &mut random);
            assert_eq!(super::parse(&sentence.text).err(), None);
            used.extend(sentence.rules);
        }
        assert_eq!(used, grammar.rules());
    }
}
