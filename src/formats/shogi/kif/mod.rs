//! KIF, and KI2, which gives no origins. `grammar/kif.ebnf` writes both down.

mod grammar;
pub(crate) mod read;
mod start;
pub(crate) mod write;
