//! One ruleset's pieces and moves joined to another's endings.

use super::{Ruleset, Spec, compile::compile, keys::Rules};
use crate::rules::engine::Tiebreak;

impl Ruleset {
    /// What reports call a ruleset that has borrowed this one's endings.
    pub(crate) fn endings_name(&self) -> String {
        format!("{}-endings", self.name())
    }

    /// These rules, but ending as the other's do; or why they cannot.
    pub(crate) fn with_endings_of(&self, other: &Ruleset) -> Result<Ruleset, String> {
        let own = self.spec.rules.clone();
        let theirs = other.spec.rules.clone();
        let rules = Rules {
            // Play may go on past mate to the king's capture, but no move that was legal becomes illegal.
            king_safety: own.king_safety && (theirs.king_safety || !own.facing_kings || !own.giving_check),
            stalemate: theirs.stalemate,
            baring: theirs.baring,
            no_men: theirs.no_men,
            check_limit: theirs.check_limit,
            goal: theirs.goal,
            goal_pieces: theirs.goal_pieces,
            goal_count: theirs.goal_count,
            goal_safe: theirs.goal_safe,
            goal_answerable: theirs.goal_answerable,
            ending_order: theirs.ending_order,
            // Points are those of the other's pieces, which these lack.
            tiebreak: theirs
                .tiebreak
                .filter(|&tiebreak| tiebreak != Tiebreak::Points || own.tiebreak == theirs.tiebreak),
            // A comparison shows no claims.
            claims: Vec::new(),
            ..own
        };
        let spec = Spec { name: other.endings_name(), rules, assumed: Vec::new(), ..self.spec.clone() };
        compile(spec, self.ancestor.clone())
            .map_err(|error| format!("{} cannot end as {} does: {}", self.name(), other.name(), error.message))
    }
}
