//! `adli completions` and `adli man`, both made from the definitions of the verbs.

use std::path::PathBuf;

use clap::{Args, Command};
use clap_complete::Shell;

use super::{
    options::print,
    status::{Failure, Status},
};

/// Print a script that completes adli's words in a shell
#[derive(Args)]
#[command(after_help = "\
Examples:
  adli completions bash > ~/.local/share/bash-completion/completions/adli
  adli completions fish > ~/.config/fish/completions/adli.fish")]
pub(super) struct Completions {
    /// The shell
    shell: Shell,
}

impl Completions {
    pub fn run(self, mut command: Command) -> Result<Status, Failure> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, "adli", &mut script);
        print(script)
    }
}

/// Print the man page, or write one for every verb
#[derive(Args)]
#[command(after_help = "Examples:\n  adli man | man -l -\n  adli man --into ~/.local/share/man/man1")]
pub(super) struct Man {
    /// The folder to write all the pages into
    #[arg(long, value_name = "FOLDER")]
    into: Option<PathBuf>,
}

impl Man {
    pub fn run(self, command: Command) -> Result<Status, Failure> {
        if let Some(folder) = &self.into {
            std::fs::create_dir_all(folder)
                .and_then(|()| clap_mangen::generate_to(command, folder))
                .map_err(|error| format!("{}: {error}", folder.display()))?;
            return Ok(Status::Done);
        }
        let mut page = Vec::new();
        clap_mangen::Man::new(command).render(&mut page)?;
        print(page)
    }
}
