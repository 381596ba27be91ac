//! GIB, the Korean records of janggi. `grammar/gib.ebnf` writes it down. Cho is White, and Han is Black.

mod grammar;
mod header;
mod moves;
pub(crate) mod read;
