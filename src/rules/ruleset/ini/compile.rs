//! From a section to a ruleset, with each fault put back on the key that caused it.

use super::{
    section::{Refusal, Section},
    settings::Settings,
    translate::translate,
};
use crate::rules::ruleset::{
    RulesError, Ruleset, Spec,
    compile::{compile, doubts},
    error::Fault,
};

/// The key of a section from which each of a spec's comes, where that can be at fault.
const SOURCES: [(&str, &str); 19] = [
    ("start", "startFen"),
    ("promotion", "promotionPieceTypes"),
    ("promotion-as-move", "sittuyinPromotion"),
    ("castling", "castling"),
    ("castling-with", "castlingRookPieces"),
    ("castling-files", "castlingKingsideFile"),
    ("castling-rank", "castlingRank"),
    ("castling-dropped-king", "castlingDroppedPiece"),
    ("drops", "capturesToHand"),
    ("demotion", "dropLoop"),
    ("forced-drop", "mustDrop"),
    ("gating", "seirawanGating"),
    ("giving-check", "checking"),
    ("check-limit", "checkCounting"),
    ("checked-king", "makpongRule"),
    ("facing-kings", "flyingGeneral"),
    ("bikjang", "bikjangRule"),
    ("goal-answerable", "flagMove"),
    ("repetition-count", "nFoldRule"),
];

impl Section {
    pub(in crate::rules::ruleset) fn compile(&self) -> Result<Ruleset, RulesError> {
        let settings = Settings::of(self).map_err(|refusal| self.locate(refusal))?;
        let spec = translate(self, &settings).map_err(|refusal| self.locate(refusal))?;
        let locate = |fault| self.locate(traced(fault, &spec, &settings));
        let mut ruleset = compile(spec.clone(), None).map_err(locate)?;
        ruleset.warnings = doubts(&ruleset).into_iter().map(|doubt| locate(doubt).to_string()).collect();
        Ok(ruleset)
    }
}

fn traced<'s>(Fault { key, message }: Fault, spec: &Spec, settings: &Settings<'s>) -> Refusal<'s> {
    let entry = match &key[..] {
        [table, name, ..] if table == "pieces" => {
            let letter = spec.pieces.get(name).map_or("", |piece| &piece.letter);
            settings.pieces.values().find(|defined| letter.ends_with(defined.letter)).map(|defined| defined.entry)
        }
        [.., last] => SOURCES.iter().find(|(own, _)| own == last).and_then(|&(_, source)| settings.entry(source)),
        [] => None,
    };
    Refusal { entry, message }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::ruleset::{Rulesets, diff::differences};

    /// The two are written apart, so each checks the other.
    #[test]
    fn a_parent_plays_as_the_builtin_of_its_name() {
        let mut report = String::new();
        for parent in Section::built_in() {
            let line = match (parent.compile(), Rulesets::new().get(&parent.name)) {
                (Err(error), _) => error.to_string().split_once(": ").unwrap().1.to_owned(),
                (Ok(ruleset), Ok(builtin)) => {
                    let topics: Vec<_> =
                        differences(&ruleset, &builtin).into_iter().map(|difference| difference.topic).collect();
                    format!("{} differs in [{}]", parent.name, topics.join(", "))
                }
                (Ok(ruleset), Err(_)) => format!("{} loads, with {:?}", parent.name, ruleset.warnings()),
            };
            report += &(line + "\n");
        }
        insta::assert_snapshot!(report);
    }
}
