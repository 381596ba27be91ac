//! Lays the blame on a missing move, and not on the moves that fail for want of it.

use super::LineReplay;
use crate::{
    game::{
        diagnostic::Code,
        replay::{
            explain::Explainer,
            gap_watch::{GapWatch, Passed},
        },
    },
    rules::{board::SquareSet, engine::Position},
    words::excerpt,
};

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
