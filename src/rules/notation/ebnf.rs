//! Reads a grammar in ISO EBNF and makes seeded sentences of it, so that tests can hold a parser to its grammar.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use nom::{
    IResult, Parser,
    branch::alt,
    bytes::complete::{is_not, tag, take_until},
    character::complete::{alphanumeric1, char, multispace1, space1},
    combinator::{all_consuming, opt, recognize},
    multi::{many0, many0_count, separated_list1},
    sequence::{delimited, preceded, separated_pair, terminated},
};

/// Past this many nested rules a sentence takes the shortest way to its end.
const DEEPEST: usize = 12;

pub(crate) struct Grammar<'g> {
    rules: BTreeMap<&'g str, Production<'g>>,
}

/// A text that a rule makes.
#[derive(Debug, Default)]
pub(crate) struct Sentence<'g> {
    pub text: String,
    /// The rules that went into it, in the order in which they start.
    pub rules: Vec<&'g str>,
}

enum Production<'g> {
    Text(&'g str),
    Rule(&'g str),
    /// `? prose ?`
    Special(&'g str),
    Sequence(Vec<Production<'g>>),
    Choice(Vec<Production<'g>>),
    /// `[ ]` and `{ }`, with the most times that a sentence takes it.
    Repeat(Box<Production<'g>>, usize),
    Except(Box<Production<'g>>, Box<Production<'g>>),
}

impl<'g> Grammar<'g> {
    /// `samples` pairs the prose of each special sequence with texts that it stands for.
    ///
    /// # Panics
    /// If the text is not EBNF, or a rule or a special sequence is used without being defined.
    pub fn new(text: &'g str, samples: &[(&str, &[&'g str])]) -> Grammar<'g> {
        let rule = terminated(separated_pair(name, sign('='), choice), sign(';'));
        let (_, rules) = all_consuming(terminated(many0(rule), gap)).parse(text).expect("the grammar is EBNF");
        let names: Vec<_> = rules.iter().map(|&(name, _)| name).collect();
        let mut rules = BTreeMap::from_iter(rules);
        assert_eq!(rules.len(), names.len(), "a rule is defined twice");
        for term in rules.values_mut() {
            term.resolve(&names, samples);
        }
        Grammar { rules }
    }

    pub fn rules(&self) -> BTreeSet<&'g str> {
        self.rules.keys().copied().collect()
    }

    pub fn generate(&self, rule: &'g str, random: &mut Rng) -> Sentence<'g> {
        let mut sentence = Sentence::default();
        self.expand(&Production::Rule(rule), 0, random, &mut sentence);
        sentence
    }

    /// Whether a rule can make a text, with only the samples for its special sequences.
    pub fn derives(&self, rule: &'g str, text: &str) -> bool {
        self.rests(&Production::Rule(rule), text).contains("")
    }

    fn expand(&self, term: &Production<'g>, depth: usize, random: &mut Rng, out: &mut Sentence<'g>) {
        match term {
            Production::Text(text) | Production::Special(text) => out.text.push_str(text),
            Production::Rule(name) => {
                out.rules.push(name);
                self.expand(&self.rules[name], depth + 1, random, out);
            }
            Production::Sequence(terms) => {
                for term in terms {
                    self.expand(term, depth, random, out);
                }
            }
            // A grammar lists first the choice that leads out.
            Production::Choice(terms) if depth > DEEPEST => self.expand(&terms[0], depth, random, out),
            Production::Choice(terms) => self.expand(&terms[random.usize(..terms.len())], depth, random, out),
            Production::Repeat(term, most) => {
                let most = if depth > DEEPEST { 0 } else { *most };
                for _ in 0..random.usize(..=most) {
                    self.expand(term, depth, random, out);
                }
            }
            Production::Except(term, excluded) => loop {
                let mut tried = Sentence::default();
                self.expand(term, depth.min(DEEPEST - 1), random, &mut tried);
                if !self.rests(excluded, &tried.text).contains("") {
                    out.text += &tried.text;
                    return out.rules.extend(tried.rules);
                }
            },
        }
    }

    /// What is left of a text after each way in which a term can make its start.
    fn rests<'t>(&self, term: &Production<'g>, text: &'t str) -> BTreeSet<&'t str> {
        let after = |term, texts: &BTreeSet<&'t str>| -> BTreeSet<_> {
            texts.iter().flat_map(|text| self.rests(term, text)).collect()
        };
        match term {
            Production::Text(start) | Production::Special(start) => text.strip_prefix(start).into_iter().collect(),
            Production::Rule(name) => self.rests(&self.rules[name], text),
            Production::Sequence(terms) => terms.iter().fold([text].into(), |texts, term| after(term, &texts)),
            Production::Choice(terms) => terms.iter().flat_map(|term| self.rests(term, text)).collect(),
            Production::Repeat(term, 1) => &self.rests(term, text) | &[text].into(),
            Production::Repeat(term, _) => {
                let mut all = BTreeSet::new();
                let mut new = BTreeSet::from([text]);
                while !new.is_empty() {
                    all.extend(&new);
                    new = &after(term, &new) - &all;
                }
                all
            }
            Production::Except(term, excluded) => &self.rests(term, text) - &self.rests(excluded, text),
        }
    }
}

impl<'g> Production<'g> {
    /// Puts samples in the place of special sequences, and checks the names of rules.
    fn resolve(&mut self, names: &[&str], samples: &[(&str, &[&'g str])]) {
        match self {
            Production::Text(_) => {}
            Production::Rule(name) => assert!(names.contains(name), "no rule defines `{name}`"),
            Production::Special(prose) => {
                let found = samples.iter().find(|(other, _)| other == prose);
                let (_, texts) = found.unwrap_or_else(|| panic!("`? {prose} ?` has no samples"));
                *self = Production::Choice(texts.iter().map(|text| Production::Text(text)).collect());
            }
            Production::Sequence(terms) | Production::Choice(terms) => {
                for term in terms {
                    term.resolve(names, samples);
                }
            }
            Production::Repeat(term, _) => term.resolve(names, samples),
            Production::Except(term, excluded) => {
                term.resolve(names, samples);
                excluded.resolve(names, samples);
            }
        }
    }
}

/// Spaces and comments.
fn gap(input: &str) -> IResult<&str, usize> {
    many0_count(alt((multispace1, delimited(tag("(*"), take_until("*)"), tag("*)"))))).parse(input)
}

fn sign<'g>(sign: char) -> impl Parser<&'g str, Output = char, Error = nom::error::Error<&'g str>> {
    preceded(gap, char(sign))
}

/// One word or several.
fn name(input: &str) -> IResult<&str, &str> {
    preceded(gap, recognize(separated_list1(alt((space1, tag("_"))), alphanumeric1))).parse(input)
}

fn choice(input: &str) -> IResult<&str, Production<'_>> {
    let factor = (primary, opt(preceded(sign('-'), primary))).map(|(term, excluded)| match excluded {
        Some(excluded) => Production::Except(term.into(), excluded.into()),
        None => term,
    });
    separated_list1(sign('|'), separated_list1(sign(','), factor).map(Production::Sequence))
        .map(Production::Choice)
        .parse(input)
}

fn primary(input: &str) -> IResult<&str, Production<'_>> {
    alt((
        delimited(sign('"'), is_not("\""), char('"')).map(Production::Text),
        delimited(sign('\''), is_not("'"), char('\'')).map(Production::Text),
        delimited(sign('?'), is_not("?"), char('?')).map(|prose: &str| Production::Special(prose.trim())),
        delimited(sign('('), choice, sign(')')),
        delimited(sign('['), choice, sign(']')).map(|term| Production::Repeat(term.into(), 1)),
        delimited(sign('{'), choice, sign('}')).map(|term| Production::Repeat(term.into(), 3)),
        name.map(Production::Rule),
    ))
    .parse(input)
}

#[test]
fn sentences_are_those_of_the_grammar() {
    let text = "(* Pairs. *) pair = '<', [ pair | a digit - '1' ], '>' ; a digit = ? a figure ? ;";
    let grammar = Grammar::new(text, &[("a figure", &["0", "1"])]);
    let mut random = Rng::with_seed(1);
    let mut made: Vec<_> = (0..200).map(|_| grammar.generate("pair", &mut random).text).collect();
    assert!(made.iter().all(|text| grammar.derives("pair", text)));
    made.retain(|text| text.len() < 5);
    assert_eq!(BTreeSet::from_iter(made), ["<0>", "<<>>", "<>"].map(String::from).into());
    assert!(["<1>", "<<>", "<00>"].iter().all(|text| !grammar.derives("pair", text)));
}
