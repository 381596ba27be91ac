//! One ruleset's pieces and moves joined to another's endings.

use super::{Ruleset, Spec, compile::compile, spec::Rules};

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
            goal_answerable: theirs.goal_answerable,
            ending_order: theirs.ending_order,
            claims: theirs.claims,
            ..own
        };
        let spec = Spec { name: other.endings_name(), rules, assumed: Vec::new(), ..self.spec.clone() };
        compile(spec, self.family.clone())
            .map_err(|error| format!("{} cannot end as {} does: {}", self.name(), other.name(), error.message))
    }
}
