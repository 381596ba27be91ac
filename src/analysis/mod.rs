//! Has a UCI engine score the moves of games. Knows no file, and not how a game is written.

mod advice;
mod analyst;
mod engine;
mod process;
mod request;
mod settings;
mod uci;

pub(crate) use analyst::{Analysis, Analyst};
pub(crate) use settings::{EngineOption, EngineSettings, SearchLimit};
