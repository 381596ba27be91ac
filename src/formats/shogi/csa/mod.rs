//! CSA, the format of the Computer Shogi Association. `grammar/csa.ebnf` writes it down.

mod grammar;
pub(crate) mod read;
pub(crate) mod write;
