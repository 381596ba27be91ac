//! Where games begin and end, their encoding, and the grammar: bytes to [`Record`]s.
//! Knows no rule. `grammar/pgn.ebnf` writes the grammar down.

mod account;
mod anchor;
mod batch;
mod builder;
mod comment;
mod encoding;
mod entry;
mod game_lexer;
mod gaps;
mod grammar;
mod lexer;
mod limits;
mod memo;
mod place;
pub(crate) mod simd;
mod source;
mod space;
pub(crate) mod split;
mod starts;
mod strip;
mod tag;
mod tag_editor;
mod token;
mod transcode;
mod tree;
mod view;

pub(crate) use account::{PassedOver, Unread, holds_moves, trim_padding};
pub(crate) use batch::{Batch, Item};
pub(crate) use builder::Builder;
pub(crate) use comment::fits_in_braces;
pub(crate) use encoding::{Decoded, Region, decode};
pub(crate) use gaps::Gap;
pub(crate) use lexer::leading_tags;
pub(crate) use limits::{DEEPEST_VARIATION, GAME_BREAK, LONGEST_GAME, MOST_FAULTS, REPAIR_NOTE};
pub(crate) use place::{Place, newline_of};
pub(crate) use simd::{has_any, trim};
pub(crate) use source::Origin;
pub(crate) use starts::{starts_json, starts_moves, starts_with_tag};
pub(crate) use strip::{Strip, command_ranges, stripped};
pub(crate) use tag::{Known, Tag, is_tag_name, push_tag};
pub(crate) use tag_editor::TagEditor;
pub(crate) use token::{SyntaxError, Token, TokenKind};
pub(crate) use tree::{Line, Notes};
pub(crate) use view::{OwnedRecord, Record};
