//! The kinds of line in KIF and KI2.

use nom::{
    Parser,
    branch::alt,
    bytes::complete::{is_not, tag, take_while, take_while1},
    character::complete::{anychar, char, one_of, u8 as small, u32 as number},
    combinator::{consumed, map_opt, opt, peek, rest, success, value, verify},
    multi::{count, many0, many1},
    sequence::{delimited, preceded, separated_pair, terminated},
};

use crate::{
    formats::shogi::{
        Parsed,
        ending::{ENDINGS, Ending},
        gap,
        grid::owned_by,
        moves::{Flank, Heading, Meaning, Origin, Words, piece_by},
        whole,
    },
    rules::{
        board::{Color, Outcome},
        notation::{
            fen::FenPiece,
            script::{KANJI_DIGITS, WIDE_DIGITS},
            usi::Address,
        },
    },
};

/// Each piece, and how many of it.
pub(super) type Hand = Vec<(FenPiece, u8)>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Line<'t> {
    /// A rule, a title of columns, or a program's own remark.
    Furniture,
    Comment(&'t str),
    Bookmark(&'t str),
    Header(&'t str, &'t str),
    Row(Vec<Option<FenPiece>>),
    Hand(Color, Hand),
    Turn(Color),
    /// KIF's: a number, a move and its seconds.
    Numbered(u32, (&'t str, Action), Option<u32>),
    /// KI2's.
    Actions(Vec<(&'t str, Action)>),
    /// A variation, with the number of its first move.
    Branch(u32),
    /// The sentence after the moves, and the result if it names a side.
    Summary(Option<&'static Ending>, Option<Outcome>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Action {
    Play(Meaning),
    End(&'static Ending),
}

/// None for a line that cannot be read.
pub(super) fn line(text: &str) -> Option<Line<'_>> {
    let furniture =
        alt((tag("#"), tag("+--"), tag("手数--"), tag("手数＝"), tag("９ ８ ７"), tag("盤面回転"), tag("盤面反転")));
    let marked = alt((
        preceded(char('*'), rest).map(Line::Comment),
        preceded(char('&'), rest).map(Line::Bookmark),
        value(Line::Furniture, (furniture, rest)),
        row,
        separated_pair(side, (tag("の持駒"), one_of("：:"), gap), hand).map(|(side, pieces)| Line::Hand(side, pieces)),
        terminated(side, tag("番")).map(Line::Turn),
        delimited((tag("変化"), one_of("：:"), gap), number, opt((tag("手"), opt(tag("目"))))).map(Line::Branch),
        summary,
    ));
    let unnumbered = many1(terminated(consumed(preceded(peek(mark), action)), gap)).map(Line::Actions);
    whole(numbered, text)
        .or_else(|| whole(marked, text))
        .or_else(|| whole(unnumbered, text))
        .or_else(|| whole(header, text))
}

fn side(input: &str) -> Parsed<'_, Color> {
    alt((value(Color::White, alt((tag("先手"), tag("下手")))), value(Color::Black, alt((tag("後手"), tag("上手"))))))
        .parse(input)
}

fn mark(input: &str) -> Parsed<'_, Color> {
    alt((value(Color::White, one_of("▲▼☗")), value(Color::Black, one_of("△▽☖")))).parse(input)
}

/// A key cannot start as a move or a diagram does, and is none of those that have a grammar of their own.
fn header(input: &str) -> Parsed<'_, Line<'_>> {
    let is_key = |key: &str| {
        let key = key.trim();
        let starts_otherwise =
            key.starts_with(|c: char| c.is_numeric() || "▲△▼▽☗☖同|[{".contains(c)) || key.starts_with("まで");
        !starts_otherwise && !key.is_empty() && !key.contains('(') && key != "変化" && !key.ends_with("の持駒")
    };
    // A plain colon also stands in much text that is no header.
    let plain = terminated(verify(is_not("：: "), |key: &str| !key.is_ascii()), char(':'));
    let key = verify(alt((plain, terminated(is_not("："), char('：')))), is_key);
    (key, rest).map(|(key, value): (&str, _)| Line::Header(key.trim(), value)).parse(input)
}

fn numbered(input: &str) -> Parsed<'_, Line<'_>> {
    let total = take_while(|c: char| c.is_ascii_digit() || " :".contains(c));
    let time = delimited(
        (char('('), gap),
        separated_pair(number, char(':'), number),
        (gap, opt((char('/'), total)), char(')')),
    );
    let seconds = map_opt(time, |(minutes, seconds)| minutes.checked_mul(60)?.checked_add(seconds));
    (
        terminated(number, take_while1(char::is_whitespace)),
        consumed(action),
        delimited(gap, many0(terminated(seconds, gap)), opt(char('+'))),
    )
        .map(|(number, action, seconds)| Line::Numbered(number, action, seconds.first().copied()))
        .parse(input)
}

fn action(input: &str) -> Parsed<'_, Action> {
    let (input, side) = opt(mark).parse(input)?;
    let step =
        (target, piece, origin).map(|(to, piece, (origin, promotes))| Words { side, to, piece, origin, promotes });
    alt((
        step.map(|words| Action::Play(Meaning::Move(words))),
        value(Action::Play(Meaning::Pass), tag("パス")),
        ending.map(Action::End),
    ))
    .parse(input)
}

fn ending(input: &str) -> Parsed<'_, &'static Ending> {
    let rest_after = |ending: &Ending| ending.words.iter().find_map(|word| input.strip_prefix(word));
    ENDINGS.iter().find_map(|ending| Some((rest_after(ending)?, ending))).ok_or(nom::Err::Error(()))
}

/// From 1 to 9, in any of three kinds of figure.
fn figure(input: &str) -> Parsed<'_, u8> {
    let place = |c| [WIDE_DIGITS, KANJI_DIGITS].iter().find_map(|digits| digits.iter().position(|&digit| digit == c));
    let read = |c: char| if ('1'..='9').contains(&c) { Some(c as u8 - b'0') } else { Some(place(c)? as u8 + 1) };
    map_opt(anychar, read).parse(input)
}

fn square(input: &str) -> Parsed<'_, Address> {
    (figure, figure).map(|(file, rank)| Address { file, rank }).parse(input)
}

fn target(input: &str) -> Parsed<'_, Option<Address>> {
    let same = || (one_of("同仝"), gap);
    alt((terminated(square, opt(same())).map(Some), value(None, same()))).parse(input)
}

fn piece(input: &str) -> Parsed<'_, FenPiece> {
    piece_by(input, |text, name| name.words.iter().find_map(|word| text.strip_prefix(word)))
}

/// All that follows the piece. True if it promotes.
fn origin(input: &str) -> Parsed<'_, (Origin, bool)> {
    let flank =
        alt((value(Flank::Right, char('右')), value(Flank::Left, char('左')), value(Flank::Straight, char('直'))));
    let heading = alt((
        value(Heading::Forward, one_of("上行入")),
        value(Heading::Back, one_of("引下")),
        value(Heading::Sideways, char('寄')),
    ));
    let promotion = alt((value(true, tag("成")), value(false, alt((tag("不成"), tag("生")))), success(false)));
    let from = opt(delimited(char('('), square, char(')')));
    let step = (opt(flank), opt(heading), promotion, from).map(|(flank, heading, promotes, from)| {
        (from.map_or(Origin::Hinted(flank, heading), Origin::Square), promotes)
    });
    alt((value((Origin::Hand, false), (one_of("打合"), opt(tag("(00)")))), step)).parse(input)
}

fn row(input: &str) -> Parsed<'_, Line<'_>> {
    let owner = alt((value(Color::Black, one_of("vV")), value(Color::White, opt(one_of(" ^")))));
    let cell = (owner, alt((value(None, one_of("・･")), piece.map(Some))))
        .map(|(side, piece)| piece.map(|piece| owned_by(side, piece)));
    delimited(char('|'), count(cell, 9), (char('|'), opt(figure))).map(Line::Row).parse(input)
}

fn hand(input: &str) -> Parsed<'_, Hand> {
    let amount =
        alt((small, preceded(char('十'), opt(figure)).map(|units| 10 + units.unwrap_or(0)), figure, success(1)));
    alt((value(Vec::new(), tag("なし")), many0(terminated((piece, amount), gap)))).parse(input)
}

/// `まで77手で先手の勝ち`.
fn summary(input: &str) -> Parsed<'_, Line<'_>> {
    let length = (take_while1(char::is_numeric), tag("手"), opt(tag("で")));
    let sentence = preceded((tag("まで"), opt(one_of("、 ")), opt(length)), rest);
    map_opt(sentence, |words: &str| {
        let ending = ENDINGS.iter().find(|ending| ending.words.iter().any(|word| words.contains(word)));
        let named = words.char_indices().rev().find_map(|(at, _)| side(&words[at..]).ok());
        let outcome =
            named.and_then(|(verdict, side)| match (verdict.contains('勝'), verdict.contains(['負', '敗'])) {
                (true, false) => Some(Outcome::win(side)),
                (false, true) => Some(Outcome::win(!side)),
                _ => None,
            });
        (words.is_empty() || ending.is_some() || outcome.is_some()).then_some(Line::Summary(ending, outcome))
    })
    .parse(input)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::notation::ebnf::Grammar;

    #[test]
    fn the_parsers_take_what_the_grammar_makes() {
        let samples: &[(&str, &[&str])] = &[("a key", &["棋戦", "Round"]), ("text on one line", &["名人戦", "a：b"])];
        let grammar = Grammar::new(include_str!("../../../../grammar/kif.ebnf"), samples);
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let mut holds = |rule, is_right: fn(Line<'_>) -> bool| {
                let text = grammar.generate(rule, &mut random).text;
                assert!(line(&text).is_some_and(is_right), "{rule}: {text}");
            };
            holds("header", |line| matches!(line, Line::Header(..)));
            holds("row", |line| matches!(line, Line::Row(_)));
            holds("hand", |line| matches!(line, Line::Hand(..)));
            holds("numbered", |line| matches!(line, Line::Numbered(..)));
            holds("unnumbered", |line| matches!(line, Line::Actions(_)));
            holds("branch", |line| matches!(line, Line::Branch(_)));
            holds("summary", |line| matches!(line, Line::Summary(..)));
        }
    }
}
