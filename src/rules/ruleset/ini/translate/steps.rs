//! The steps from settings to a spec.

use super::draft::Draft;
use crate::rules::ruleset::{
    Spec,
    ini::{
        section::{Refusal, Section},
        settings::Settings,
    },
};

pub(in crate::rules::ruleset::ini) fn translate<'s>(
    section: &'s Section,
    settings: &Settings<'s>,
) -> Result<Spec, Refusal<'s>> {
    let mut draft = Draft::new(settings)?;
    draft.royalty()?;
    draft.movement()?;
    draft.promotion()?;
    draft.en_passant()?;
    draft.castling()?;
    draft.hands()?;
    draft.constraints()?;
    draft.endings()?;
    draft.claims()?;
    Ok(draft.dressed(section))
}
