//! What a page is told of the run that made it.

use clap::Args;

use super::{output::OutputFormat, status::Failure, terminal::Terminal};
use crate::{Scan, render::about::About, sort::ColdSort, stats::Provenance, words::file_name};

#[derive(Args)]
pub(super) struct PageOptions {
    /// The title of an HTML page
    #[arg(long, value_name = "TEXT", help_heading = "Output")]
    pub title: Option<String>,
}

impl PageOptions {
    pub fn refuse_unless_page(&self, output_format: OutputFormat) -> Result<(), Failure> {
        if self.title.is_some() && output_format != OutputFormat::Html {
            return Err("--title is for a page; add `--format html`".into());
        }
        Ok(())
    }

    /// With the warnings so far. A page may be passed on, so they name files without their folders.
    pub fn about(&self, scan: &Scan, terminal: Terminal) -> About {
        let files = scan.files_read([]);
        let without_folders = |warning: String| {
            let paths = files.iter().map(|file| &*file.name).chain(scan.files_left_out());
            let mut named: Vec<_> = paths.filter(|path| warning.contains(path)).collect();
            named.cold_sort_by_key(|path| std::cmp::Reverse(path.len()));
            named.into_iter().fold(warning.clone(), |text, path| text.replace(path, file_name(path)))
        };
        About {
            title: self.title.clone(),
            source: Provenance::new(scan.inputs().iter().map(|input| &*input.name), String::new()).description(),
            warnings: terminal.kept_warnings().into_iter().map(without_folders).collect(),
        }
    }
}
