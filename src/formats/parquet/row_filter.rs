//! Decides from a few columns, or from the footer's statistics, how much of each row is needed.

use std::sync::Arc;

use foldhash::HashMap;
use parquet::{basic::Type as Physical, file::metadata::RowGroupMetaData, schema::types::SchemaDescriptor};

use super::statistics;
use crate::{
    formats::table::{field_cells::FieldCells, layout::Layout},
    game::record::leading_tags,
    query::{
        Field, FieldSource, Prefilter, Value,
        summary::{self, Requirement, Summary},
    },
};

/// How many names, and how many headings of summaries, are remembered.
const MOST_NAMES: usize = 1 << 16;
const MOST_HEADINGS: usize = 1 << 8;
/// Ratings and years lie below this.
const SMALL_NUMBERS: usize = 1 << 12;

/// A prefilter, fitted to one table.
pub(super) struct RowFilter {
    prefilter: Arc<Prefilter>,
    /// Each with the stage by which its columns have been decoded.
    fields: Vec<(Stage, FieldCells)>,
    /// For each column.
    stages: Vec<Stage>,
    /// An invalid game was exported as it was written, and so may differ from its cells.
    valid: Option<usize>,
    /// The columns that may hold a whole game, whose own tags win over the cells. In an exact table the two agree.
    moves: Vec<usize>,
    /// The columns that only an exact table can be trusted for.
    summary: Option<usize>,
    year: Option<usize>,
}

/// When a column is decoded. Each stage decodes only the rows that the earlier ones have left, so the cheap come first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::VariantArray)]
pub(super) enum Stage {
    /// The numbers that are tested, and what shows whether a row's cells can be believed.
    Numbers,
    Texts,
    Summary,
    /// The fields that the job takes.
    Output,
    Moves,
    Rest,
}

/// How much of a row is built.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Need {
    Nothing,
    /// The cells of the fields that are tested or taken.
    Fields,
    /// Those, and the moves.
    Moves,
    Undecided,
    Game,
}

impl Stage {
    /// The least need for which it is decoded.
    pub fn need(self) -> Need {
        match self {
            Stage::Moves => Need::Moves,
            Stage::Rest => Need::Game,
            _ => Need::Fields,
        }
    }
}

/// The cells of one row, by column. One that has not been decoded is null.
pub(super) trait RowCells<'c> {
    /// Its place in its file, from 1.
    fn number(&self) -> u64;
    fn value(&self, at: usize) -> Value<'c>;
    fn bytes(&self, at: usize) -> &'c [u8];
}

/// What has been worked out for earlier rows.
#[derive(Default)]
pub(super) struct Memo {
    names: HashMap<Box<str>, bool>,
    /// For each field, and each small number: whether that value alone rules a row out.
    numbers: Vec<[Option<bool>; SMALL_NUMBERS]>,
    requirements: Vec<(Box<str>, Option<Requirement>)>,
}

/// A row's fields, as far as they have been decoded.
struct Row<'r, C> {
    fields: &'r [(Stage, FieldCells)],
    stage: Stage,
    cells: &'r C,
}

impl RowFilter {
    /// `is_exact` says that adli wrote the table, that nothing has changed it, and that its titles mean what they did.
    /// None if nothing can be saved.
    pub fn new(
        prefilter: &Arc<Prefilter>,
        layout: &Layout,
        schema: &SchemaDescriptor,
        is_exact: bool,
    ) -> Option<RowFilter> {
        let column = |wanted: Field| layout.columns.iter().position(|field| field.as_ref() == Some(&wanted));
        let is_whole = [Field::Movetext, Field::Tags, Field::Ruleset].iter().all(|field| layout.has(field));
        let summary = column(Field::Summary).filter(|_| is_exact && is_whole && prefilter.uses_summaries());
        let is_text =
            |at: usize| schema.columns().get(at).is_some_and(|column| column.physical_type() == Physical::BYTE_ARRAY);
        let mut stages = vec![Stage::Rest; layout.columns.len()];
        let valid = column(Field::Valid);
        for (at, stage) in [
            (column(Field::Movetext), Stage::Moves),
            (column(Field::Ruleset), Stage::Moves),
            (summary, Stage::Summary),
            (valid, Stage::Numbers),
        ] {
            if let Some(at) = at {
                stages[at] = stage;
            }
        }
        let tested = prefilter.tested_fields();
        let mut fields = Vec::new();
        for cells in prefilter.fields().into_iter().filter_map(|field| FieldCells::of(field, layout, is_exact)) {
            let stage = if cells.columns().any(is_text) { Stage::Texts } else { Stage::Numbers };
            let stage = if tested.contains(&cells.field) { stage } else { Stage::Output };
            for at in cells.columns() {
                stages[at] = stages[at].min(stage);
            }
            fields.push((stage, cells));
        }
        let is_tested = tested.contains(&Field::Game) || fields.iter().any(|(stage, _)| *stage < Stage::Output);
        (is_tested || summary.is_some() || prefilter.takes_no_moves()).then(|| RowFilter {
            prefilter: prefilter.clone(),
            fields,
            stages,
            valid,
            moves: if is_exact { Vec::new() } else { layout.moves.clone() },
            summary,
            year: column(Field::Year).filter(|_| is_exact),
        })
    }

    /// Whether its answers rest on columns that it may never decode.
    pub fn uses_summaries(&self) -> bool {
        self.summary.is_some()
    }

    pub fn stage(&self, group: &RowGroupMetaData, at: usize) -> Stage {
        if self.moves.contains(&at) && statistics::may_start_with_tag(group, at) {
            Stage::Numbers
        } else {
            self.stages[at]
        }
    }

    /// Whether a column goes into a row's record.
    pub fn builds(&self, at: usize, need: Need) -> bool {
        need >= self.stages[at].need()
    }

    /// Whether the footer shows that no row of a group is needed. `before` is how many rows come before it.
    pub fn rules_out(&self, group: &RowGroupMetaData, before: u64) -> bool {
        let range = |field: &Field| {
            if *field == Field::Game {
                return Some([1, group.num_rows()].map(|row| before.cast_signed().saturating_add(row).into()));
            }
            let (_, cells) = self.fields.iter().find(|(_, cells)| cells.field == *field)?;
            let at = cells.columns().next()?;
            match (field, self.year) {
                (Field::Date | Field::Year, Some(year)) => statistics::range_by_year(group, year, field),
                _ if cells.has_one_source() || statistics::has_no_null(group, at) => {
                    statistics::range(group, at, field)
                }
                _ => None,
            }
        };
        !self.moves.iter().any(|&at| statistics::may_start_with_tag(group, at))
            && self.prefilter.rules_out_ranges(range)
    }

    /// Whether a stage may settle the need of a row.
    pub fn decides_at(&self, stage: Stage) -> bool {
        match stage {
            Stage::Numbers | Stage::Output => true,
            Stage::Texts => self.fields.iter().any(|(own, _)| *own == stage),
            Stage::Summary => self.summary.is_some(),
            Stage::Moves | Stage::Rest => false,
        }
    }

    /// What is known of an undecided row after a stage.
    #[inline]
    pub fn need<'c>(&'c self, stage: Stage, cells: &impl RowCells<'c>, memo: &mut Memo) -> Need {
        let row = Row { fields: &self.fields, stage, cells };
        let is_needless = match stage {
            Stage::Numbers if self.may_differ(cells) => return Need::Game,
            Stage::Numbers if self.one_number_rules_out(cells, memo) => true,
            Stage::Numbers | Stage::Texts => self.fields_rule_out(&row, memo),
            Stage::Summary => self.summary_of(cells, memo).is_some_and(|(summary, wanted)| !wanted.is_met_by(&summary)),
            _ => return self.need_of_wanted(&row, memo),
        };
        if is_needless { Need::Nothing } else { Need::Undecided }
    }

    /// Whether a row's record may say other things than its cells.
    #[inline]
    fn may_differ<'c>(&self, cells: &impl RowCells<'c>) -> bool {
        let is_invalid = |at| match cells.value(at) {
            Value::Boolean(is_valid) => !is_valid,
            other => other.text().is_some_and(|text| text.trim().eq_ignore_ascii_case("false")),
        };
        let is_whole_game =
            |&at: &usize| cells.value(at).text().is_some_and(|text| leading_tags(text.trim()).next().is_some());
        self.valid.is_some_and(is_invalid) || self.moves.iter().any(is_whole_game)
    }

    /// Most rows fail by one rating, and to look that up is much quicker than to test it.
    #[inline]
    fn one_number_rules_out<'c>(&self, cells: &impl RowCells<'c>, memo: &mut Memo) -> bool {
        let numbers = self.fields.iter().filter(|(stage, _)| *stage == Stage::Numbers);
        numbers.enumerate().any(|(index, (_, field))| {
            let Some(Value::Integer(number)) = field.value(|at| cells.value(at)) else { return false };
            if index >= memo.numbers.len() {
                memo.numbers.resize(index + 1, [None; _]);
            }
            let known = usize::try_from(number).ok().and_then(|number| memo.numbers[index].get_mut(number));
            let only =
                |asked: &Field| (*asked == field.field).then_some([Value::Integer(number), Value::Integer(number)]);
            known.is_some_and(|known| *known.get_or_insert_with(|| self.prefilter.rules_out_ranges(only)))
        })
    }

    #[inline]
    fn fields_rule_out<'c>(&'c self, row: &Row<'_, impl RowCells<'c>>, memo: &mut Memo) -> bool {
        let Some(concerns) = &self.prefilter.concerns_player else {
            let has_news = row.stage > Stage::Numbers || self.prefilter.tests_fields();
            return has_news && self.prefilter.decides(row) == Some(false);
        };
        ![Field::White, Field::Black].iter().any(|field| match row.field(field) {
            Some(Value::Text(name)) => memo.concerns(&name, concerns),
            name => name.is_none(),
        })
    }

    /// A row's summary, if it can be believed, and what it must show.
    #[inline]
    fn summary_of<'c, 'm>(
        &self,
        cells: &impl RowCells<'c>,
        memo: &'m mut Memo,
    ) -> Option<(Summary<'c>, &'m Requirement)> {
        let text = cells.bytes(self.summary?);
        let known = &mut memo.requirements;
        let index = match known.iter().position(|(heading, _)| text.starts_with(heading.as_bytes())) {
            Some(index) => index,
            None => {
                let heading = summary::heading_of(text)?;
                known.truncate(MOST_HEADINGS);
                known.push((heading.into(), self.prefilter.requirement(heading)));
                known.len() - 1
            }
        };
        let (heading, requirement) = &known[index];
        Some((Summary::of(&text[heading.len()..]), requirement.as_ref()?))
    }

    /// How much the job takes of a row that may be wanted.
    fn need_of_wanted<'c>(&'c self, row: &Row<'_, impl RowCells<'c>>, memo: &mut Memo) -> Need {
        let is_settled = |field: &Field| matches!(field, Field::File | Field::Line) || row.field(field).is_some();
        let names = self.prefilter.tested_names();
        match &self.prefilter.output {
            Some(output) if output.iter().chain(names).all(is_settled) => {
                if self.prefilter.takes_no_moves() && self.prefilter.decides(row).is_some() {
                    Need::Fields
                } else if self.summary_of(row.cells, memo).is_some_and(|(summary, _)| summary.has_usual_start)
                    && self.prefilter.needs_no_tags_but(is_settled)
                {
                    Need::Moves
                } else {
                    Need::Game
                }
            }
            _ => Need::Game,
        }
    }
}

impl Memo {
    fn concerns(&mut self, name: &str, test: impl Fn(&str) -> bool) -> bool {
        if let Some(&known) = self.names.get(name) {
            return known;
        }
        if self.names.len() == MOST_NAMES {
            self.names.clear();
        }
        *self.names.entry(name.into()).or_insert(test(name))
    }
}

impl<'c, C: RowCells<'c>> FieldSource<'c> for Row<'_, C> {
    #[inline]
    fn field(&self, field: &Field) -> Option<Value<'c>> {
        match field {
            Field::Game => Some(self.cells.number().cast_signed().into()),
            _ if field.is_of_ratings() => {
                Some(field.of_ratings(&self.field(&Field::WhiteElo)?, &self.field(&Field::BlackElo)?))
            }
            _ => {
                let (stage, cells) = self.fields.iter().find(|(_, cells)| cells.field == *field)?;
                if *stage > self.stage { None } else { cells.value(|at| self.cells.value(at)) }
            }
        }
    }
}
