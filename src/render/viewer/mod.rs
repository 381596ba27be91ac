//! Games as one page that needs no other file and no network.
//!
//! The page knows no rule: it is given each position, and the drawings to show it with. Users' text
//! goes in as JSON, and the scripts make only text nodes of it.

mod artwork;
mod gallery;
mod game;
mod index;
mod notes;
mod page;

pub(super) use gallery::Gallery;
pub(crate) use page::Viewer;
