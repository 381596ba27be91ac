//! Which games a job can do without, for a reader that can tell before it builds them.

use std::{cmp::Ordering, fmt, slice, sync::Arc};

use super::{
    Field, Value,
    condition::{Condition, Relation},
    expression::{FieldSource, Term},
    prepared::Prepared,
    summary::{self, Requirement},
};
use crate::game::replay::RulesetResolver;

/// It only saves time: each game that it lets through is tested again.
pub(crate) struct Prefilter {
    /// What every wanted game passes.
    pub(super) expressions: Vec<Arc<Prepared>>,
    /// Those of them that look at the main line alone.
    pub(super) on_main_line: Vec<Arc<Prepared>>,
    /// If one player's games are wanted: whether a name has any bearing on that.
    pub concerns_player: Option<NameTest>,
    /// The fields that the scan may change before it tests them.
    pub changed: Vec<Field>,
    /// Whether the job takes hits, and not games.
    pub(super) is_search: bool,
    /// All that the job takes from a game, beside the moves and positions of any hits. None if it may take anything.
    pub output: Option<Vec<Field>>,
    resolver: Arc<RulesetResolver>,
}

pub(crate) type NameTest = Box<dyn Fn(&str) -> bool + Send + Sync>;

impl fmt::Debug for Prefilter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.expressions.iter().map(|expression| &expression.text)).finish()
    }
}

impl Prefilter {
    /// One that lets every game through.
    pub fn new(resolver: Arc<RulesetResolver>) -> Prefilter {
        let (expressions, on_main_line, changed) = Default::default();
        Prefilter {
            expressions,
            on_main_line,
            concerns_player: None,
            changed,
            is_search: false,
            output: None,
            resolver,
        }
    }

    /// The fields by which it may rule a game out.
    pub fn tested_fields(&self) -> Vec<Field> {
        let mentioned = self.expressions.iter().flat_map(|expression| &expression.mentions.fields);
        self.sources(self.tested_names().iter().chain(mentioned))
    }

    /// The fields by which a player's games are told.
    pub fn tested_names(&self) -> &'static [Field] {
        if self.concerns_player.is_some() { &[Field::White, Field::Black] } else { &[] }
    }

    /// The tested fields, and those of the output.
    pub fn fields(&self) -> Vec<Field> {
        self.sources(self.tested_fields().iter().chain(self.output.iter().flatten()))
    }

    /// The fields that others follow from, each once, and without those that a reader cannot know.
    fn sources<'f>(&self, named: impl Iterator<Item = &'f Field>) -> Vec<Field> {
        let mut fields = Vec::new();
        for field in named {
            let sources =
                if field.is_of_ratings() { &[Field::WhiteElo, Field::BlackElo] } else { slice::from_ref(field) };
            for source in sources {
                if !fields.contains(source) && !self.changed.contains(source) {
                    fields.push(source.clone());
                }
            }
        }
        fields
    }

    /// Whether any expression names a field of the game.
    #[inline]
    pub fn tests_fields(&self) -> bool {
        self.expressions.iter().any(|expression| !expression.mentions.fields.is_empty())
    }

    /// Whether the job takes fields of its games, and nothing else.
    pub fn takes_no_moves(&self) -> bool {
        self.output.is_some() && !self.is_search
    }

    /// Whether the expressions look only at the board, and at fields that pass a test.
    pub fn needs_no_tags_but(&self, is_known: impl Fn(&Field) -> bool) -> bool {
        let mut mentions = self.expressions.iter().map(|expression| &expression.mentions);
        mentions.all(|mentions| !mentions.notes && mentions.fields.iter().all(&is_known))
    }

    /// Whether a game passes the expressions, if the fields that are known of it decide that.
    #[inline]
    pub fn decides<'a>(&'a self, fields: &impl FieldSource<'a>) -> Option<bool> {
        fields.until(false, self.expressions.iter().map(|expression| &expression.test))
    }

    /// Whether no game passes whose fields are null or lie in these ranges. A range's end is null if it is unknown.
    pub fn rules_out_ranges(&self, range: impl Fn(&Field) -> Option<[Value<'static>; 2]>) -> bool {
        self.concerns_player.is_none() && self.decides(&Ranges(range)) == Some(false)
    }

    /// Whether a summary could rule a game out. A search for scores must see games, to say if none has any.
    pub fn uses_summaries(&self) -> bool {
        self.concerns_player.is_none() && self.summarised().next().is_some()
    }

    fn summarised(&self) -> impl Iterator<Item = &Arc<Prepared>> {
        self.on_main_line.iter().filter(|expression| expression.walks() && !expression.mentions.scores)
    }

    /// What the summaries that have a heading must show. None unless their games would be replayed just as they were then.
    pub fn requirement(&self, heading: &str) -> Option<Requirement> {
        let ruleset = self.resolver.certain_ruleset(summary::ruleset_name(heading)?)?;
        let of = |expression: &Arc<Prepared>| {
            expression.with_program(&ruleset, |program| Requirement::of(program, &ruleset))
        };
        summary::heading_fits(heading, &ruleset).then(|| Requirement::All(self.summarised().map(of).collect()))
    }
}

/// Many games, of whose fields only the least and the greatest are known.
struct Ranges<F>(F);

impl<'a, F: Fn(&Field) -> Option<[Value<'static>; 2]>> FieldSource<'a> for Ranges<F> {
    fn field(&self, _: &Field) -> Option<Value<'a>> {
        None
    }

    /// False if the condition fails at the end of the range that suits it best.
    fn condition(&self, condition: &'a Condition<Term>) -> Option<bool> {
        let (Condition::Compare(Term::Field(field), relation, _) | Condition::Dated(Term::Field(field), relation, _)) =
            condition
        else {
            return None;
        };
        let [least, greatest] = self.0(field)?;
        let fails = |end: &Value<'static>, relation| {
            let at_end = match (condition, end) {
                (Condition::Dated(_, _, date), Value::Text(_)) => Condition::Dated(end, relation, *date),
                (
                    Condition::Compare(_, _, Term::Literal(number @ (Value::Integer(_) | Value::Real(_)))),
                    Value::Integer(_),
                ) => Condition::Compare(end, relation, number),
                _ => return false,
            };
            at_end.holds(|value| Some(value.borrowed())) == Some(false)
        };
        let is_false = match relation.0 {
            Ordering::Less => fails(&least, *relation),
            Ordering::Greater => fails(&greatest, *relation),
            Ordering::Equal => {
                fails(&least, Relation(Ordering::Less, true)) || fails(&greatest, Relation(Ordering::Greater, true))
            }
        };
        is_false.then_some(false)
    }
}
