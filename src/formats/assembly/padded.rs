//! A game's bytes, with whatever pads them, as one record of a batch.

use nom::Offset;

use super::Fault;
use crate::game::record::{Batch, Builder, Decoded, PassedOver, Region, trim_padding};

/// Decodes the game and has `build` fill its record. A fault makes that a `bad-record` of the `format` named.
pub(crate) fn add_padded(
    part: &[u8],
    format: &str,
    region: Region,
    batch: &mut Batch,
    build: impl FnOnce(&str, &mut Builder<'_>) -> Result<(), Fault>,
) {
    let game = trim_padding(part);
    let (before, rest) = part.split_at(part.offset(game));
    batch.pass_over(before, PassedOver::Padding);
    if !game.is_empty() {
        let written = Decoded::from_region(game, region);
        let mut record = batch.build(&written);
        if let Err(fault) = build(&written.text, record.own_letters()) {
            fault.refuse(format, &mut record);
        }
        record.finish();
    }
    batch.pass_over(&rest[game.len()..], PassedOver::Padding);
}
