//! DhtmlXQ, the UBB tags in which web pages and forums hold games of xiangqi. `grammar/dhtmlxq.ebnf` writes it down.

mod game;
mod grammar;
mod lines;
pub(crate) mod read;
