//! A unified diff of one file, made as its revisions go by, so that the file is never held whole.

use std::{collections::VecDeque, io, io::Write, mem};

use imara_diff::{Algorithm, InternedInput};

use super::Revision;

/// How many unchanged lines stand on either side of a change.
const CONTEXT: usize = 3;
/// Matching lines takes quadratic time, so a game with more than this is shown as replaced whole.
const MOST_MATCHED: usize = 4000;

pub(crate) struct Diff {
    /// Written before the first hunk.
    header: String,
    /// The text since the last line break that both versions share.
    old: Vec<u8>,
    new: Vec<u8>,
    /// How many lines of each version have gone by.
    lines: [usize; 2],
    /// The last unchanged lines, which are in no hunk yet.
    context: VecDeque<Vec<u8>>,
    hunk: Option<Hunk>,
}

struct Hunk {
    /// How many lines of each version come before it.
    start: [usize; 2],
    text: Vec<u8>,
}

impl Diff {
    pub fn new(file: &str) -> Diff {
        let header = format!("--- {0}\n+++ {0}\n", header_name(file));
        Diff { header, old: Vec::new(), new: Vec::new(), lines: [0; 2], context: VecDeque::new(), hunk: None }
    }

    pub fn add(&mut self, revision: &Revision, out: &mut impl Write) -> io::Result<()> {
        for (old, new) in revision.pairs() {
            if old != new {
                self.old.extend_from_slice(old);
                self.new.extend_from_slice(new);
                continue;
            }
            for line in lines(old) {
                self.old.extend_from_slice(line);
                self.new.extend_from_slice(line);
                if line.ends_with(b"\n") {
                    self.compare(out)?;
                }
            }
        }
        Ok(())
    }

    pub fn finish(mut self, out: &mut impl Write) -> io::Result<()> {
        self.compare(out)?;
        self.close_hunk(out)
    }

    /// Compares the two versions of the text that is waiting, and adds their lines to the diff.
    fn compare(&mut self, out: &mut impl Write) -> io::Result<()> {
        let old = mem::take(&mut self.old);
        let new = mem::take(&mut self.new);
        if old == new {
            return self.unchanged(lines(&old), out);
        }
        let old: Vec<_> = lines(&old).collect();
        let new: Vec<_> = lines(&new).collect();
        if old.len().max(new.len()) > MOST_MATCHED {
            self.changed(&old, &new);
            return Ok(());
        }
        let mut input = InternedInput::default();
        input.update_before(old.iter().copied());
        input.update_after(new.iter().copied());
        let mut done = 0;
        for change in imara_diff::Diff::compute(Algorithm::MyersMinimal, &input).hunks() {
            let removed = change.before.start as usize..change.before.end as usize;
            let added = change.after.start as usize..change.after.end as usize;
            self.unchanged(old[done..removed.start].iter().copied(), out)?;
            done = removed.end;
            self.changed(&old[removed], &new[added]);
        }
        self.unchanged(old[done..].iter().copied(), out)
    }

    /// Takes lines that both versions have. More than twice the context ends the hunk.
    fn unchanged<'a>(&mut self, lines: impl Iterator<Item = &'a [u8]>, out: &mut impl Write) -> io::Result<()> {
        for line in lines {
            self.lines = self.lines.map(|count| count + 1);
            self.context.push_back(line.into());
            if self.context.len() > 2 * CONTEXT {
                self.close_hunk(out)?;
                self.context.pop_front();
            }
        }
        Ok(())
    }

    fn changed(&mut self, removed: &[&[u8]], added: &[&[u8]]) {
        let hunk = self.hunk.get_or_insert_with(|| {
            self.context.drain(..self.context.len().saturating_sub(CONTEXT));
            Hunk { start: self.lines.map(|count| count - self.context.len()), text: Vec::new() }
        });
        for line in self.context.drain(..) {
            hunk.push(b' ', &line);
        }
        for line in removed {
            hunk.push(b'-', line);
        }
        for line in added {
            hunk.push(b'+', line);
        }
        self.lines = [self.lines[0] + removed.len(), self.lines[1] + added.len()];
    }

    fn close_hunk(&mut self, out: &mut impl Write) -> io::Result<()> {
        let Some(mut hunk) = self.hunk.take() else { return Ok(()) };
        for line in self.context.drain(..self.context.len().min(CONTEXT)) {
            hunk.push(b' ', &line);
        }
        let [old, new] = [0, 1].map(|side| {
            let length = self.lines[side] - self.context.len() - hunk.start[side];
            format!("{},{length}", hunk.start[side] + 1)
        });
        writeln!(out, "{}@@ -{old} +{new} @@", mem::take(&mut self.header))?;
        out.write_all(&hunk.text)
    }
}

impl Hunk {
    fn push(&mut self, sign: u8, line: &[u8]) {
        self.text.push(sign);
        self.text.extend_from_slice(line);
        if !line.ends_with(b"\n") {
            self.text.extend_from_slice(b"\n\\ No newline at end of file\n");
        }
    }
}

/// A name as `patch` and `git apply` read it. One with a space ends at a tab, and an odder one is quoted as in C.
fn header_name(file: &str) -> String {
    let is_odd = |c: char| c.is_control() || c == '"';
    if !file.contains(is_odd) && file.trim() == file {
        return if file.contains(' ') { format!("{file}\t") } else { file.into() };
    }
    let escaped = |c: char| match c {
        _ if is_odd(c) || c == '\\' => c.to_string().bytes().map(|byte| format!("\\{byte:03o}")).collect(),
        _ => c.to_string(),
    };
    format!("\"{}\"", file.chars().map(escaped).collect::<String>())
}

/// The lines of a text, as `patch` counts them: only LF ends one.
fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split_inclusive(|&byte| byte == b'\n')
}
