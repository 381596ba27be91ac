//! Repairs the games of files.

use std::{
    io::{self, Write},
    mem,
    path::Path,
    sync::atomic::Ordering,
};

use crate::{
    formats::{
        input::{Input, extensions},
        output::Output,
        pgn::RejectsWriter,
    },
    game::diagnostic::Code,
    repair::{Remark, RepairCounts, RepairLevel, RepairOptions, RepairedChunk, Repairer, Target},
    scan::{Error, Games, Scan, ScanSummary, Wanted, notices::Notice},
    words::option,
};

/// Which repairs [`Scan::fix`] makes.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct FixOptions {
    /// Also restores mistyped, swapped and missing moves, a wrong result and an electronic board's last king move, where
    /// the replay shows how.
    pub guess: bool,
}

impl Scan {
    /// Writes all games as PGN, with what can be repaired repaired and all else byte for byte. A game that the filter
    /// leaves out is copied. `remark` hears of each change, and of each game that stays invalid.
    ///
    /// ```
    /// let (mut pgn, mut remarks) = (Vec::new(), Vec::new());
    /// let scan = adli::Scan::new(["fixtures/diagnostics/wrong-check-mark.txt"]);
    /// let counts = scan.fix(&adli::FixOptions::default(), &mut pgn, |remark| remarks.push(remark))?;
    /// assert_eq!((counts.repaired, counts.invalid), (1, 0));
    /// assert!(remarks.iter().any(|remark| remark.is_change && remark.message.contains("`Qh5` is now `Qh5+`")));
    /// # Ok::<(), adli::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the scan has a limit, which would cut the text short; at the first input that cannot be read to its end; at a
    /// record of another format that holds no game, and so has no PGN; or if the writer fails.
    pub fn fix(
        mut self,
        options: &FixOptions,
        writer: impl Write + Send,
        mut remark: impl FnMut(Remark) + Send,
    ) -> Result<RepairCounts, Error> {
        let level = if options.guess { RepairLevel::Guessing } else { RepairLevel::Certain };
        let run = RepairRun::new(&mut self, RepairOptions { level, is_in_place: false })?;
        let mut target = Target::joined(writer);
        let (_, counts) = run.repair(run.scan.inputs(), &mut target, &mut RejectsWriter::default(), &mut remark)?;
        target.finish()?.flush()?;
        Ok(counts)
    }

    /// The same into a file, which is compressed as its extension says. It appears whole or not at all.
    ///
    /// # Errors
    /// As for [`fix`](Self::fix), and if the file is `-` or one of the inputs, or has an extension other than `.pgn` or `.txt`.
    pub fn fix_to_file(
        self,
        options: &FixOptions,
        path: impl AsRef<Path>,
        remark: impl FnMut(Remark) + Send,
    ) -> Result<RepairCounts, Error> {
        let name = path.as_ref().to_string_lossy();
        if name == "-" {
            return Err(Error::Request("`-` names no file to write a repair to".into()));
        }
        if let Some(extension) = extensions(&name).0.filter(|extension| !["pgn", "txt"].contains(&extension.as_str())) {
            return Err(Error::Request(format!("{name}: a repair is written as PGN, and not as .{extension}")));
        }
        let mut output = Output::open(Some(path.as_ref()), &self.files_read([]))?;
        let stop = self.stop_flag();
        let counts = self.fix(options, &mut output, remark)?;
        if stop.load(Ordering::Relaxed) {
            return Err(io::Error::from(io::ErrorKind::Interrupted).into());
        }
        output.finish()?;
        Ok(counts)
    }
}

/// A scan whose games are to be repaired.
pub(crate) struct RepairRun<'s> {
    pub scan: &'s Scan,
    options: RepairOptions,
}

impl RepairRun<'_> {
    pub fn new(scan: &mut Scan, options: RepairOptions) -> Result<RepairRun<'_>, Error> {
        if scan.selection().limit.is_some() {
            let [limit, filter] = ["limit", "where"].map(option);
            let message = format!("{limit} would cut the file short; choose the games to repair with {filter}");
            return Err(Error::Request(message));
        }
        // Such text is copied, so nothing is lost that would call for a warning.
        scan.mute(Code::TextOutsideGame);
        scan.introduce()?;
        Ok(RepairRun { scan, options })
    }

    /// Repairs some of the scan's inputs.
    pub fn repair(
        &self,
        inputs: &[Input],
        target: &mut Target<impl Write + Send>,
        rejects: &mut RejectsWriter,
        remark: &mut (dyn FnMut(Remark) + Send),
    ) -> io::Result<(ScanSummary, RepairCounts)> {
        let worker = || {
            let mut repairer = Repairer::new(self.scan.resolver(), self.options);
            move |games: Games<'_>| RepairedChunk::of(games, &mut repairer)
        };
        let mut counts = RepairCounts::default();
        let mut has_told_of_encoding = false;
        let summary = self.scan.run_on(inputs, Wanted::EveryRecord, worker, |chunk| -> io::Result<()> {
            target.add(&chunk)?;
            for notice in Notice::of_rejects(rejects, &chunk.revision.rejects)? {
                self.scan.tell(notice)?;
            }
            has_told_of_encoding &= !chunk.starts_file;
            if let Some(encoding) = chunk.recoded_from()
                && !mem::replace(&mut has_told_of_encoding, true)
            {
                remark(Remark::recoded(&chunk.file, encoding));
                counts.changes += 1;
            }
            counts += chunk.revision.counts;
            for each in chunk.revision.remarks {
                remark(each);
            }
            Ok(())
        })?;
        Ok((summary, counts))
    }
}
