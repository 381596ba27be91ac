//! Checks an expression's names, types and squares, before any game is read.

use regex::{Regex, RegexBuilder};

use super::{
    ArgumentError, Field, PlyField, Type, Value,
    area::Area,
    condition::{Condition, Relation},
    expression::{Scope, Set, Term, Test},
    syntax::{self, Arithmetic, Node, NodeKind, Operator},
    terms::{self, FUNCTIONS, SETS, TESTS},
};
use crate::{
    game::date::Date,
    rules::notation::fen,
    words::{excerpt, list, suggestion},
};

/// What an expression names.
#[derive(Debug, Default)]
pub(super) struct Mentions {
    pub rulesets: Vec<String>,
    pub pieces: Vec<String>,
    /// Whether it names a field that only games with scores have.
    pub scores: bool,
    /// Whether it names a field of a ply that comes from its notes, which a game's tags help to read.
    pub notes: bool,
    pub fields: Vec<Field>,
}

/// `scope` is [`Scope::Ply`] for a search, and [`Scope::MainLine`] for a filter.
pub(super) fn parse(text: &str, scope: Scope) -> Result<(Test, Mentions), ArgumentError> {
    let mut checker = Checker { text, scope, mentions: Mentions::default() };
    checker.test(&syntax::parse(text)?).map(|test| (test, checker.mentions))
}

/// A checked node, of any of the three types.
enum Typed {
    Test(Test),
    Set(Set),
    Term(Term),
}

struct Checker<'a> {
    text: &'a str,
    scope: Scope,
    mentions: Mentions,
}

type Checked<T> = Result<T, ArgumentError>;

impl Checker<'_> {
    /// An error that points at `part`, which is a slice of the expression.
    fn error<T>(&self, part: &str, message: impl Into<String>) -> Checked<T> {
        Err(ArgumentError { text: self.text.into(), at: syntax::range(self.text, part), message: message.into() })
    }

    /// Checks a node that must be true or false.
    fn test(&mut self, node: &Node<'_>) -> Checked<Test> {
        let test = match self.typed(node)? {
            Typed::Test(test) => test,
            Typed::Set(set) => Test::NotEmpty(set),
            Typed::Term(term @ (Term::Field(_) | Term::Ply(_))) => Test::Condition(Condition::Holds(term)),
            Typed::Term(_) => return self.error(node.text, "expected a comparison, such as `==`, after this"),
        };
        if test.scope() > self.scope {
            let example = if node.text.len() <= 60 { node.text } else { "…" };
            let how = format!("write any({example}) or count({example}) >= 2, or use `adli find`");
            return self.error(node.text, format!("this is about one ply, not a whole game; {how}"));
        }
        Ok(test)
    }

    fn tests(&mut self, nodes: &[Node<'_>]) -> Checked<Vec<Test>> {
        nodes.iter().map(|node| self.test(node)).collect()
    }

    /// The tests that a function applies to plies.
    fn at_plies(&mut self, nodes: &[Node<'_>]) -> Checked<Vec<Test>> {
        let outer = std::mem::replace(&mut self.scope, Scope::Ply);
        let tests = self.tests(nodes);
        self.scope = outer;
        tests
    }

    /// Checks a node that must be a set of squares.
    fn set(&mut self, node: &Node<'_>) -> Checked<Set> {
        match (self.typed(node)?, &node.kind) {
            (Typed::Set(set), _) => Ok(set),
            (_, NodeKind::Quoted(text)) => {
                let function = if Area::parse(text).is_some() { "squares" } else { "pieces" };
                self.error(node.text, format!("this is text, not a set of squares; write {function}({})", node.text))
            }
            (Typed::Test(_) | Typed::Term(Term::Ply(PlyField::Check)), _) => {
                self.error(node.text, "this is no set of squares; to join tests, write `and` or `or`")
            }
            (Typed::Term(_), _) => self.error(node.text, "this is no set of squares, as `to` or pieces(\"R\") is"),
        }
    }

    /// Checks a node that must have a value. A set counts as its size.
    fn term(&mut self, node: &Node<'_>) -> Checked<Term> {
        match self.typed(node)? {
            Typed::Term(term) => Ok(term),
            Typed::Set(set) => Ok(Term::Size(set)),
            Typed::Test(_) => self.error(node.text, "this is a test, not a value; write it alone, or after `not`"),
        }
    }

    fn number(&mut self, node: &Node<'_>) -> Checked<Term> {
        let term = self.term(node)?;
        let is_number = type_of(&term) == Type::Real || may_be_number(&term);
        if is_number { Ok(term) } else { self.error(node.text, format!("`{}` is not a number", excerpt(node.text))) }
    }

    fn quoted<'n>(&self, node: &'n Node<'_>) -> Checked<&'n str> {
        if let NodeKind::Quoted(text) = &node.kind {
            Ok(text)
        } else {
            self.error(node.text, "expected text in quotes")
        }
    }

    /// Checks a node of any type.
    fn typed(&mut self, node: &Node<'_>) -> Checked<Typed> {
        Ok(match &node.kind {
            NodeKind::Any(parts) => Typed::Test(Test::Any(self.tests(parts)?)),
            NodeKind::All(parts) => Typed::Test(Test::All(self.tests(parts)?)),
            NodeKind::Not(inner) => Typed::Test(self.test(inner)?.negated(true)),
            NodeKind::Compare(left, relation, rights) => {
                let term = self.term(left)?;
                let tests = rights.iter().map(|right| self.compare((term.clone(), left), *relation, right));
                Typed::Test(Test::Any(tests.collect::<Checked<_>>()?))
            }
            NodeKind::Pattern { subject, pattern, is_plain } => {
                let term = self.term(subject)?;
                if type_of(&term) != Type::Text || matches!(term, Term::Literal(_)) {
                    return self
                        .error(subject.text, format!("`{}` is not text, so no pattern can match it", subject.text));
                }
                Typed::Test(Test::Condition(Condition::Matches(term, self.pattern(pattern, *is_plain)?)))
            }
            NodeKind::Chain(first, others) => self.chain(first, others)?,
            NodeKind::Negative(inner) => Typed::Term(match self.number(inner)? {
                Term::Literal(Value::Real(number)) => Term::Literal(Value::Real(-number)),
                term => Term::Arithmetic(Box::new(Term::Literal(Value::Real(0.0))), vec![(Arithmetic::Subtract, term)]),
            }),
            NodeKind::Call(function, arguments) => self.call(node, function, arguments)?,
            NodeKind::Name => self.name(node.text)?,
            NodeKind::Figures => {
                Typed::Term(Term::Literal(node.text.parse().map_or_else(|_| text_of(node), Value::Real)))
            }
            NodeKind::Quoted(text) => Typed::Term(Term::Literal(text.clone().into())),
        })
    }

    /// Checks a run of operators of one precedence, on numbers or on sets.
    fn chain(&mut self, first: &Node<'_>, others: &[(Operator, Node<'_>)]) -> Checked<Typed> {
        let arithmetic = |operator| if let Operator::Arithmetic(operator) = operator { Some(operator) } else { None };
        if let Some(operators) = others.iter().map(|&(operator, _)| arithmetic(operator)).collect::<Option<Vec<_>>>() {
            let first = Box::new(self.number(first)?);
            let terms = others.iter().map(|(_, node)| self.number(node)).collect::<Checked<Vec<_>>>()?;
            return Ok(Typed::Term(Term::Arithmetic(first, operators.into_iter().zip(terms).collect())));
        }
        let mut sets = vec![(true, self.set(first)?)];
        for (operator, node) in others {
            sets.push((*operator != Operator::Without, self.set(node)?));
        }
        Ok(Typed::Set(match others {
            [(Operator::Intersection, _), ..] => Set::Intersection(sets.into_iter().map(|(_, set)| set).collect()),
            _ => Set::Union(sets),
        }))
    }

    /// Looks a name up among the literals, the fields, the sets and the tests.
    fn name(&mut self, name: &str) -> Checked<Typed> {
        let ply_field = PlyField::named(name);
        self.mentions.scores |= ply_field.is_some_and(PlyField::needs_scores);
        self.mentions.notes |= ply_field.is_some_and(PlyField::is_of_notes);
        let literals = [("true", Value::Boolean(true)), ("false", Value::Boolean(false)), ("null", Value::Null)];
        let known = (find(literals, name).map(|value| Typed::Term(Term::Literal(value))))
            .or_else(|| ply_field.map(|field| Typed::Term(Term::Ply(field))))
            .or_else(|| find(SETS, name).map(Typed::Set))
            .or_else(|| find(TESTS, name).map(Typed::Test));
        if let Some(known) = known {
            return Ok(known);
        }
        if let Some(example) = find(FUNCTIONS, name) {
            return self.error(name, format!("`{name}` needs brackets, as in {example}"));
        }
        let message = match Field::named(name, &terms::names()) {
            Ok(field) => {
                self.mentions.fields.push(field.clone());
                return Ok(Typed::Term(Term::Field(field)));
            }
            Err(message) => message,
        };
        let before = self.text[..syntax::range(self.text, name).start].trim_end();
        if before.ends_with(['=', '<', '>', '~', ',']) {
            let message = message.split("; the fields are").next().unwrap_or_default();
            self.error(name, format!("text needs quotes, as in \"{name}\", and {message}"))
        } else if Area::parse(name).is_some() {
            self.error(name, format!("there is no field `{name}`; did you mean squares(\"{name}\")?"))
        } else {
            self.error(name, message)
        }
    }

    fn call(&mut self, node: &Node<'_>, function: &str, arguments: &[Node<'_>]) -> Checked<Typed> {
        let mut set = |wrap: fn(Box<Set>) -> Set, node| self.set(node).map(|set| Typed::Set(wrap(Box::new(set))));
        let test = match (function.to_ascii_lowercase().as_str(), arguments) {
            ("attacks", [inner]) => return set(Set::Attacks, inner),
            ("attackers", [inner]) => return set(Set::Attackers, inner),
            ("around", [inner]) => return set(Set::Around, inner),
            ("squares", [areas]) => return self.areas(areas).map(Typed::Set),
            ("pieces", [letters]) => return self.pieces(letters).map(Typed::Set),
            ("pieces", [letters, among]) => {
                let among = if let NodeKind::Quoted(_) = among.kind { self.areas(among) } else { self.set(among) };
                return Ok(Typed::Set(Set::Intersection(vec![self.pieces(letters)?, among?])));
            }
            ("count", [_]) => return Ok(Typed::Term(Term::Count(Box::new(Test::All(self.at_plies(arguments)?))))),
            ("any", [_]) => Test::Ever(Box::new(Test::All(self.at_plies(arguments)?))),
            ("later", [_]) => Test::Later(Box::new(Test::All(self.at_plies(arguments)?))),
            ("sequence", [_, ..]) => Test::Sequence(self.at_plies(arguments)?),
            ("lasts", [plies, _]) => match plies.text.parse() {
                Ok(plies @ 1..) => Test::Lasts(plies, Box::new(Test::All(self.at_plies(&arguments[1..])?))),
                _ => return self.error(plies.text, "expected a whole number of plies, as in lasts(10, passed)"),
            },
            ("either", [inner]) => Test::Either(Box::new(self.test(inner)?)),
            ("material", [sides]) => self.at_any_ply(self.material(sides)?),
            ("reaches", [fen]) => self.at_any_ply(self.reaches(fen)?),
            (name, _) => {
                return match find(FUNCTIONS, name) {
                    Some(example) => self.error(node.text, format!("these arguments do not fit; write {example}")),
                    None if self.name(function).is_ok() => {
                        self.error(node.text, format!("`{function}` takes no brackets"))
                    }
                    None => {
                        let names = FUNCTIONS.map(|(name, _)| name);
                        self.error(
                            function,
                            format!("there is no function `{function}`{}", hint(name, &names, "they are", "and")),
                        )
                    }
                };
            }
        };
        Ok(Typed::Test(test))
    }

    /// In a filter, a test of the position means that some position passes it.
    fn at_any_ply(&self, test: Test) -> Test {
        if self.scope == Scope::Ply { test } else { Test::Ever(Box::new(test)) }
    }

    fn areas(&self, node: &Node<'_>) -> Checked<Set> {
        const HOW: &str = "write a square (d4), a file (d), a rank (7), a rectangle (a1-d4), light or dark";
        self.quoted(node)?;
        let words = node.text[1..node.text.len() - 1].split([' ', ',', '\t', '\n']).filter(|word| !word.is_empty());
        let mut areas = Vec::new();
        for word in words {
            let Some(area) = Area::parse(word) else {
                let hint = suggestion(word, ["light", "dark"]);
                let hint = if hint.is_empty() { format!("; {HOW}") } else { hint };
                return self.error(word, format!("`{}` names no squares{hint}", excerpt(word)));
            };
            areas.push(area);
        }
        if areas.is_empty() {
            self.error(node.text, format!("this names no squares; {HOW}"))
        } else {
            Ok(Set::Areas(areas))
        }
    }

    fn pieces(&self, node: &Node<'_>) -> Checked<Set> {
        let letters = self.quoted(node)?.replace([' ', ','], "");
        // Any of these would quietly be read as four to six letters.
        let is_name = ["king", "queen", "rook", "bishop", "knight", "pawn"]
            .contains(&letters.to_lowercase().trim_end_matches('s'));
        match fen::pieces(&letters) {
            Some(pieces) if !pieces.is_empty() && !is_name => Ok(Set::Pieces(pieces)),
            _ => self
                .error(node.text, "pieces go by their FEN letters, capitals for White, as in pieces(\"Rq\", \"d4\")"),
        }
    }

    fn material(&self, node: &Node<'_>) -> Checked<Test> {
        let sides = self.quoted(node)?.split_once('v');
        match sides
            .and_then(|(white, black)| Some([fen::pieces(&white.to_uppercase())?, fen::pieces(&black.to_lowercase())?]))
        {
            Some(sides) => Ok(Test::Material(sides.concat())),
            _ => self.error(node.text, "material is White's letters, `v`, and Black's, as in \"KRvKF\""),
        }
    }

    fn reaches(&self, node: &Node<'_>) -> Checked<Test> {
        let text = self.quoted(node)?;
        match fen::parse(text).and_then(|fen| check_ranks(&fen)) {
            Ok(()) => Ok(Test::Reaches(text.into())),
            Err(why) => self.error(node.text, format!("this FEN cannot be read: {why}")),
        }
    }

    fn pattern(&self, node: &Node<'_>, is_plain: bool) -> Checked<Regex> {
        let text = self.quoted(node)?;
        // Plain text is found even where a line breaks within it.
        let plain = is_plain.then(|| regex::escape(text).replace(' ', r"(?: | *\r?\n *)"));
        RegexBuilder::new(plain.as_deref().unwrap_or(text)).case_insensitive(is_plain).build().or_else(|error| {
            let error = error.to_string();
            let why = error.lines().last().unwrap_or_default().trim_start_matches("error: ");
            self.error(node.text, format!("this is no regular expression: {why}"))
        })
    }

    fn compare(&mut self, (term, node): (Term, &Node<'_>), relation: Relation, other: &Node<'_>) -> Checked<Test> {
        let other_term = self.term(other)?;
        // A constant goes on the right.
        let ((term, node), relation, (mut other_term, other)) = match (is_constant(node), is_constant(other)) {
            (true, true) => {
                return self.error(node.text, "one side of a comparison must be a field, written without quotes");
            }
            (true, false) => ((other_term, other), relation.reversed(), (term, node)),
            (false, _) => ((term, node), relation, (other_term, other)),
        };
        // Beside a text, `1-0` and `40/7200` are no sums.
        let is_figures = other.text.bytes().all(|byte| b"0123456789.-/?".contains(&byte));
        if type_of(&term) == Type::Text && is_figures && matches!(other.kind, NodeKind::Chain(..)) {
            other_term = Term::Literal(text_of(other));
        }
        match (&term, &other_term) {
            (_, Term::Literal(Value::Null)) if relation == Relation::EQUAL => {
                return Ok(Test::Condition(Condition::Known(term)).negated(true));
            }
            (Term::Field(Field::Date), Term::Literal(value)) => {
                let text = value.text().unwrap_or(other.text);
                return match Date::parse(text) {
                    Ok(date) => Ok(Test::Condition(Condition::Dated(term, relation, date))),
                    Err(why) => self.error(other.text, format!("`{text}` {why}; write YYYY.MM.DD, YYYY.MM or YYYY")),
                };
            }
            (Term::Field(Field::Ruleset), Term::Literal(Value::Text(name))) if relation == Relation::EQUAL => {
                self.mentions.rulesets.push(name.to_string());
                return Ok(Test::Under(name.to_string()));
            }
            (
                Term::Ply(PlyField::Piece | PlyField::Captured | PlyField::Promotion),
                Term::Literal(Value::Text(name)),
            ) => {
                self.mentions.pieces.push(name.to_string());
            }
            _ => {}
        }
        self.check_types((&term, node), (&other_term, other))?;
        let are_fields = matches!([&term, &other_term], [Term::Field(_), Term::Field(_)]);
        let condition = if are_fields {
            Condition::CompareFields(term, relation, other_term)
        } else {
            Condition::Compare(term, relation, other_term)
        };
        Ok(Test::Condition(condition))
    }

    /// Refuses a comparison that could never hold, such as of a number with a text.
    fn check_types(&self, (term, node): (&Term, &Node<'_>), (other_term, other): (&Term, &Node<'_>)) -> Checked<()> {
        let fits = match (type_of(term), type_of(other_term)) {
            (Type::Text, Type::Real) => may_be_number(term),
            (Type::Real, Type::Text) => may_be_number(other_term),
            (one, other) => one == other,
        };
        let name = excerpt(node.text);
        let wanted = match (term, type_of(term)) {
            _ if fits => None,
            (Term::Size(_), _) => {
                Some(format!("a set, which counts as its size; to test its squares, write {name} & squares(…)"))
            }
            (_, Type::Boolean) => Some("true or false".into()),
            (_, Type::Integer | Type::Real) => Some("a number, written without quotes".into()),
            (_, Type::Text | Type::List) => Some("text, written in quotes".into()),
        };
        let choices = terms::choices(term);
        match (wanted, other_term) {
            (Some(wanted), _) => self.error(other.text, format!("`{name}` is {wanted}")),
            (None, Term::Literal(Value::Text(text))) if !choices.is_empty() && !choices.contains(&&**text) => {
                self.error(other.text, format!("`{name}` is never `{text}`{}", hint(text, &choices, "it is", "or")))
            }
            _ => Ok(()),
        }
    }
}

/// Looks a name up in a table, in any case.
fn find<T, const N: usize>(table: [(&str, T); N], name: &str) -> Option<T> {
    table.into_iter().find_map(|(known, meaning)| known.eq_ignore_ascii_case(name).then_some(meaning))
}

/// The nearest of some names, or else all of them.
fn hint(typed: &str, names: &[&str], lead: &str, conjunction: &str) -> String {
    let nearest = suggestion(typed, names.iter().copied());
    if nearest.is_empty() { format!("; {lead} {}", list(names, conjunction)) } else { nearest }
}

fn text_of(node: &Node<'_>) -> Value<'static> {
    node.text.to_owned().into()
}

fn is_constant(node: &Node<'_>) -> bool {
    match &node.kind {
        NodeKind::Figures | NodeKind::Quoted(_) => true,
        NodeKind::Name => ["true", "false", "null"].iter().any(|literal| literal.eq_ignore_ascii_case(node.text)),
        NodeKind::Negative(inner) => is_constant(inner),
        NodeKind::Chain(first, others) => is_constant(first) && others.iter().all(|(_, node)| is_constant(node)),
        _ => false,
    }
}

/// Any number is [`Type::Real`] here, and a list is text.
fn type_of(term: &Term) -> Type {
    let exact = match term {
        Term::Literal(Value::Boolean(_)) => Type::Boolean,
        Term::Literal(Value::Text(_) | Value::Null) => Type::Text,
        Term::Field(field) => field.value_type(),
        Term::Ply(field) => field.value_type(),
        Term::Literal(_) | Term::Count(_) | Term::Arithmetic(..) | Term::Size(_) => Type::Real,
    };
    match exact {
        Type::Integer => Type::Real,
        Type::List => Type::Text,
        other => other,
    }
}

/// Any tag may hold a number, and a round usually does.
fn may_be_number(term: &Term) -> bool {
    matches!(term, Term::Field(Field::Tag(_) | Field::Round | Field::TimeControl))
}

/// A board that is no rectangle would match no game of any ruleset.
fn check_ranks(fen: &fen::Fen<'_>) -> Result<(), String> {
    let [first, .., last] = &fen.rows[..] else { return Err("it has no `/` between ranks".into()) };
    // A pocket is a row of pieces beyond the ranks, of which there are 8 unless the board is narrower.
    let has_pocket = fen.rows.len() > first.len().min(8) && last.iter().all(Option::is_some);
    match fen.rows[..fen.rows.len() - usize::from(has_pocket)].iter().find(|row| row.len() != first.len()) {
        Some(row) => Err(format!("its first rank has {} squares, and another has {}", first.len(), row.len())),
        None => Ok(()),
    }
}
