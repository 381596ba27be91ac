//! Fairy-Stockfish's INI files. Each section becomes a spec, or is refused by the key that adli cannot honour.

mod betza;
mod compile;
mod keys;
mod section;
mod settings;
mod syntax;
mod translate;
mod types;
mod value;

pub(super) use section::{Section, sections};
