//! Lays the blame on a missing move, and not on the moves that fail for want of it.

use std::cell::OnceCell;

use super::LineReplay;
use crate::{
    game::{
        diagnostic::Code,
        record::{Gap, Line, Record},
        replay::explain::Explainer,
    },
    rules::{board::SquareSet, engine::Position},
    words::excerpt,
};

/// What the replay of one line knows of its gaps.
pub(super) struct GapWatch<'r, 't, B: SquareSet> {
    line: Line<'r>,
    first_ply: u32,
    /// Found when a token first gives cause.
    gaps: OnceCell<Vec<Gap>>,
    passed: Option<Box<Passed<'t, B>>>,
}

/// The replay as it was at the first gap. It goes on from there, since the numbers may be all that is wrong.
struct Passed<'t, B: SquareSet> {
    token: usize,
    position: Position<'t, B>,
    diagnostics: usize,
}

impl<'r, 't, B: SquareSet> GapWatch<'r, 't, B> {
    #[inline]
    pub fn new(line: Line<'r>, first_ply: u32) -> Self {
        GapWatch { line, first_ply, gaps: OnceCell::new(), passed: None }
    }

    fn gaps(&self, record: &Record<'_>) -> &[Gap] {
        self.gaps.get_or_init(|| record.gaps(self.line, self.first_ply))
    }

    /// The first gap, if it may lie before a token or at it.
    fn reached(&self, record: &Record<'_>, token: usize) -> Option<&Gap> {
        self.gaps(record).first().filter(|gap| gap.places[0] <= token)
    }

    /// Whether a token is a `?` that stands for a move.
    pub fn is_mark(&self, record: &Record<'_>, token: usize) -> bool {
        record.is_lone_question_mark(token) && {
            let gaps = self.gaps(record);
            let at = gaps.partition_point(|gap| gap.places[0] < token);
            gaps.get(at).is_some_and(|gap| gap.is_marked && gap.places[0] == token)
        }
    }

    pub fn has_passed(&self) -> bool {
        self.passed.is_some()
    }
}

impl LineReplay<'_> {
    /// Takes note of a move whose number is not the one that is due.
    #[cold]
    pub(super) fn pass_number<'t, B: SquareSet>(
        &self,
        watch: &mut GapWatch<'_, 't, B>,
        position: &Position<'t, B>,
        token: usize,
    ) {
        if watch.passed.is_none() && watch.reached(self.record, token).is_some() {
            let diagnostics = self.report.diagnostics.len();
            watch.passed = Some(Box::new(Passed { token, position: position.clone(), diagnostics }));
        }
    }

    /// If a gap comes before the token at which a line fails, takes the replay back to it and reports it.
    #[cold]
    pub(super) fn blame_gap<'t, B: SquareSet>(
        &mut self,
        watch: &mut GapWatch<'_, 't, B>,
        position: &mut Position<'t, B>,
        failed: usize,
    ) -> bool {
        let record = self.record;
        let Some(gap) = watch.reached(record, failed).cloned() else { return false };
        let mut stop = failed;
        if let Some(passed) = watch.passed.take() {
            stop = passed.token;
            *position = passed.position;
            self.moves[stop..failed].fill(None);
            self.report.truncate(passed.diagnostics);
        }
        let token = gap.places[0];
        let ply = position.ply() - self.first_ply + 1;
        let (reader, language) = (self.reader, self.reading.language);
        self.report.add_with(Code::MissingMove, record.tokens[token].span, Some(ply), |diagnostic| {
            let explainer = Explainer::new(position, reader, record).in_language(language);
            explainer.explain_gap(diagnostic, &gap, &excerpt(record.written_move(record.tokens[token].span)));
            if stop != failed {
                let written = excerpt(record.written_move(record.tokens[failed].span));
                diagnostic.help = Some(format!("if only the numbers are wrong, the line fails later, at {written}"));
            }
        });
        true
    }
}
