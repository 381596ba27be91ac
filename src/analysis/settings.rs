//! Which engine to run, and how long it is to think.

use std::{fmt, path::PathBuf, str::FromStr, time::Duration};

pub(super) const VARIANT: &str = "UCI_Variant";
pub(super) const FREE_CASTLING: &str = "UCI_Chess960";

pub(crate) struct EngineSettings {
    pub program: PathBuf,
    pub options: Vec<EngineOption>,
    pub limit: SearchLimit,
}

/// How much of a search each position gets.
#[derive(Clone, Copy)]
pub(crate) enum SearchLimit {
    Nodes(u64),
    Depth(u32),
    Time(Duration),
}

/// As the command `go` takes it.
impl fmt::Display for SearchLimit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            SearchLimit::Nodes(nodes) => write!(f, "nodes {nodes}"),
            SearchLimit::Depth(plies) => write!(f, "depth {plies}"),
            SearchLimit::Time(time) => write!(f, "movetime {}", time.as_millis()),
        }
    }
}

/// `NAME=VALUE`, on one line.
#[derive(Clone)]
pub(crate) struct EngineOption {
    pub(super) name: String,
    pub(super) value: String,
}

impl FromStr for EngineOption {
    type Err = String;

    fn from_str(text: &str) -> Result<EngineOption, String> {
        if text.contains(char::is_control) {
            return Err("an engine's option can have no line break or other control character".into());
        }
        let (name, value) = text.split_once('=').ok_or("write NAME=VALUE, as in Hash=256")?;
        let name = name.trim();
        if let Some(own) = [VARIANT, FREE_CASTLING].iter().find(|own| own.eq_ignore_ascii_case(name)) {
            return Err(format!("{own} is set for each game, by its ruleset"));
        }
        Ok(EngineOption { name: name.into(), value: value.trim().into() })
    }
}
