//! Runs a verb's scan, and says on standard error what the scan meets apart from games.

use std::{
    io::{self, IsTerminal},
    path::PathBuf,
    sync::Arc,
};

use super::{
    notices::{Notices, tell},
    options::{InputOptions, Terminal},
    status::{Failure, ScanSummary},
};
use crate::{
    collection::names::{SimilarNames, Sought},
    formats::{
        input::Input,
        output::{is_pipe_closed, refuse_input_as_stdout},
        read::{self, piece::Settings},
    },
    game::replay::RulesetResolver,
    query::{Filter, Openings, Player},
    scan::{
        Aliases, Delivery, Games, Product, Sample, Scan,
        notices::{Findings, Notice},
    },
    words::count,
};

pub(super) struct Session {
    pub scan: Scan,
    pub terminal: Terminal,
    /// What options have had read beside games and rulesets.
    pub other_files: Vec<PathBuf>,
    /// Whether to warn of text outside any game.
    pub warns_of_strays: bool,
    /// Whether to warn of a guessed encoding, which the verb does not report itself.
    pub warns_of_guesses: bool,
    /// The name after `--player`.
    sought: Option<Sought>,
}

impl Session {
    pub fn new(options: &InputOptions, terminal: Terminal) -> Result<Session, Failure> {
        let filter: Option<Filter> =
            options.filter.as_deref().map(str::parse).transpose().map_err(|error| format!("--where: {error}"))?;
        let (resolver, mut scan) = (options.rules.resolver()?, Scan::new(&options.files));
        refuse_input_as_stdout(&scan.inputs)?;
        Notice::left_in_folders(&scan.left_out).iter().for_each(|notice| tell(terminal, notice));
        for unknown in filter.iter().flat_map(|filter| filter.unknown_names(&resolver.rulesets)) {
            terminal.warn(format!("--where: {unknown}"));
        }
        let settings = Settings { columns: options.from_columns.clone().unwrap_or_default(), ..Settings::default() };
        scan.options = read::Options { format: options.from, encoding: options.encoding, settings };
        scan.threads = options.threads;
        let selection = &mut scan.selection;
        (selection.resolver, selection.filter, selection.limit) = (resolver, filter, options.limit);
        selection.sample = options.sample.map(|fraction| Sample { fraction, seed: options.seed.unwrap_or_default() });
        selection.aliases = options.aliases.as_deref().map(Aliases::load).transpose()?;
        selection.player = options.player.as_deref().map(Player::named);
        Ok(Session {
            scan,
            terminal,
            other_files: options.aliases.iter().cloned().collect(),
            warns_of_strays: true,
            warns_of_guesses: true,
            sought: options.player.as_deref().filter(|_| !terminal.quiet).map(Sought::named),
        })
    }

    pub fn resolver(&self) -> &Arc<RulesetResolver> {
        &self.scan.selection.resolver
    }

    /// Has every valid game named from these tables of openings, for the filter and for the verb.
    pub fn name_openings(&mut self, tables: &[PathBuf]) -> io::Result<Option<Arc<Openings>>> {
        if !tables.is_empty() {
            self.scan.selection.openings = Some(Arc::new(Openings::load(tables, self.resolver())?));
        }
        Ok(self.scan.selection.openings.clone())
    }

    /// What no output may replace: the inputs, the ruleset files, and any others that the verb reads.
    pub fn files_read(&self, others: impl IntoIterator<Item = PathBuf>) -> Vec<Input> {
        let files = self.resolver().rulesets.files().iter().chain(&self.other_files).cloned().chain(others);
        self.scan.inputs.iter().cloned().chain(files.map(Input::file)).collect()
    }

    /// Gives each chunk's games to a worker, and each product to the sink in order.
    /// Each thread makes one worker. A closed pipe ends the scan as if the inputs ended there.
    pub fn run<T: Product, W: FnMut(Games<'_>) -> T>(
        &self,
        make_worker: impl Fn() -> W + Sync,
        mut sink: impl FnMut(T) -> Result<(), Failure> + Send,
    ) -> Result<ScanSummary, Failure> {
        let inputs = &self.scan.inputs;
        if inputs.is_empty() {
            self.terminal.warn("no game file was found");
        } else if inputs.iter().any(|input| input.path.is_none()) && io::stdin().is_terminal() {
            self.terminal.note("reading games from the terminal; end them with Ctrl-D");
        }
        let mut notices = Notices::new(
            self.terminal,
            inputs,
            self.scan.progress.clone(),
            self.warns_of_strays,
            self.warns_of_guesses,
        );
        let make_worker = || {
            let mut worker = make_worker();
            move |games: Games<'_>| {
                let (batch, aliases) = (games.chunk.batch, self.scan.selection.aliases.as_ref());
                let similar = self.sought.as_ref().map(|sought| sought.missed(batch.records(), aliases));
                (Findings::of(batch, games.chunk.storage), (similar.unwrap_or_default(), worker(games)))
            }
        };
        let ending = self.scan.run(
            make_worker,
            |Delivery { product: (findings, (similar, product)), file, failure, left_out, .. }| {
                notices.left_in_archive(&left_out);
                notices.findings(&file, findings, similar);
                notices.around(product.size() > 0, || sink(product)).map_err(Some)?;
                failure.into_iter().for_each(|(error, reached)| notices.failure(&file, &error, reached));
                if is_pipe_closed() { Err(None) } else { Ok(()) }
            },
        );
        let summary = notices.finish();
        for unused in
            self.scan.selection.filter.iter().flat_map(|filter| filter.unused_names(&self.resolver().rulesets))
        {
            self.terminal.warn(unused);
        }
        if let Ok(unreadable @ 1..) = ending {
            let records = count(unreadable, "unreadable record");
            let option = if self.scan.selection.filter.is_some() { "--where" } else { "--player" };
            self.terminal.warn(format!("{option} left out {records}; `adli check` without it says why"));
        }
        ending.err().flatten().map_or(Ok(summary), Err)
    }
}

impl<T: Product> Product for (SimilarNames, T) {
    fn size(&self) -> usize {
        self.1.size()
    }
}
