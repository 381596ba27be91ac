//! `adli explain`.

use clap::Args;

use super::{
    options,
    options::print,
    status::{Failure, Status},
    terminal::Terminal,
};
use crate::{
    game::diagnostic::Code,
    render::text::{BOLD, indented, table},
};

/// Say what a diagnostic code means, with an example
#[derive(Args)]
#[command(after_help = "Examples:\n  adli explain\n  adli explain wrong-result")]
pub(super) struct Explain {
    /// The code [default: list them all]
    #[arg(value_parser = options::code)]
    code: Option<Code>,
}

impl Explain {
    pub fn run(self, terminal: Terminal) -> Result<Status, Failure> {
        let Some(code) = self.code else {
            let rows = Code::ALL.iter().map(|code| [code.as_str(), code.severity().as_str(), code.summary()]);
            return print(table(&[], rows));
        };
        let title = terminal.coloring_for(None).paint(BOLD, format!("{}[{code}]", code.severity().as_str()));
        print(format!(
            "{title}: {}\n\nFor example:\n\n{}",
            code.page().collect::<Vec<_>>().join("\n"),
            indented(code.example())
        ))
    }
}
