//! The frames of a `pzstd` file, decoded side by side.
//!
//! `pzstd`, which packs Lichess's dumps, puts each frame's size in a skippable frame before it.
//! From the first frame that is otherwise, or too large, or damaged, the rest is decoded in turn. So
//! the text and the errors do not depend on the number of threads.

use std::{
    collections::VecDeque,
    io::{self, BufRead, BufReader, Cursor, Read},
    mem,
    sync::Arc,
};

use super::bytes::{Bytes, read_ahead};
use crate::formats::jobs::{Job, Jobs, Permit};

/// The most that a frame may hold, packed or not. `pzstd -19` makes them half as large.
const LARGEST_FRAME: usize = 64 << 20;
/// A skippable frame of four bytes.
const MARK: [u8; 8] = [0x50, 0x2A, 0x4D, 0x18, 4, 0, 0, 0];

/// Decodes any zstd stream, on the thread that reads it.
pub(super) fn in_turn(bytes: Bytes<'_>) -> io::Result<Bytes<'_>> {
    let mut decoder = zstd::Decoder::with_buffer(BufReader::with_capacity(1 << 17, bytes))?;
    decoder.window_log_max(if usize::BITS < 64 { 30 } else { 31 })?;
    Ok(Box::new(decoder))
}

pub(super) struct Frames<'a> {
    /// What follows the last frame that was cut off; or with `is_in_turn`, all the text that is left.
    rest: Bytes<'a>,
    is_in_turn: bool,
    ahead: VecDeque<Frame>,
    text: Cursor<Vec<u8>>,
    jobs: Jobs,
}

struct Frame {
    /// With its mark.
    packed: Arc<[u8]>,
    /// None if it is no whole frame of `pzstd`'s. No frame is cut off after such a one.
    text: Option<Job<Option<Vec<u8>>>>,
    _permit: Option<Permit>,
}

impl<'a> Frames<'a> {
    pub fn new(bytes: Bytes<'a>, jobs: Jobs) -> Frames<'a> {
        Frames { rest: bytes, is_in_turn: false, ahead: VecDeque::new(), text: Cursor::default(), jobs }
    }

    /// Reads the next frame, and has it decoded into `buffer`.
    fn cut_off(&mut self, mut buffer: Vec<u8>, permit: Option<Permit>) {
        let mut packed = Vec::new();
        read_ahead(&mut self.rest, MARK.len() + 4, &mut packed);
        let size = packed.strip_prefix(&MARK).and_then(<[u8]>::as_array).map(|size| u32::from_le_bytes(*size) as usize);
        let is_whole = size.is_some_and(|size| size <= LARGEST_FRAME && read_ahead(&mut self.rest, size, &mut packed));
        let packed: Arc<[u8]> = packed.into();
        let text = is_whole.then(|| packed.clone()).map(|packed| {
            self.jobs.add(move || {
                // Frames seldom say how much they hold. Pages that are never written cost nothing.
                buffer.clear();
                buffer.reserve_exact(LARGEST_FRAME);
                let mut decoder = zstd::bulk::Decompressor::new().ok()?;
                decoder.decompress_to_buffer(&packed, &mut buffer).is_ok().then_some(buffer)
            })
        });
        self.ahead.push_back(Frame { packed, text, _permit: permit });
    }

    /// Takes the next frame's text, and queues as many more frames as there are permits. At a frame that is not
    /// `pzstd`'s, it hands the rest of the stream to a plain decoder.
    fn next_frame(&mut self) -> io::Result<()> {
        let mut spent = mem::take(&mut self.text).into_inner();
        if self.ahead.is_empty() {
            self.cut_off(mem::take(&mut spent), None);
        }
        let Some((packed, text)) = self.ahead.pop_front().map(|due| (due.packed, due.text)) else { return Ok(()) };
        while text.is_some()
            && self.ahead.back().is_none_or(|last| last.text.is_some())
            && let Some(permit) = self.jobs.permit()
        {
            self.cut_off(mem::take(&mut spent), Some(permit));
        }
        if let Some(text) = text.and_then(|text| text.wait(&self.jobs)) {
            self.text = Cursor::new(text);
            return Ok(());
        }
        let unread: Vec<_> = [packed].into_iter().chain(self.ahead.drain(..).map(|frame| frame.packed)).collect();
        let unread = unread.concat();
        let rest = mem::replace(&mut self.rest, Box::new(io::empty()));
        // To a decoder, no bytes at all are a frame cut short.
        self.rest = if unread.is_empty() { rest } else { in_turn(Box::new(Cursor::new(unread).chain(rest)))? };
        self.is_in_turn = true;
        Ok(())
    }
}

impl Read for Frames<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while !self.is_in_turn && self.text.fill_buf()?.is_empty() {
            self.next_frame()?;
        }
        if self.is_in_turn { self.rest.read(buffer) } else { self.text.read(buffer) }
    }
}

#[cfg(test)]
mod tests {
    use std::{
        sync::atomic::{AtomicBool, Ordering},
        thread,
    };

    use super::*;

    fn marked(text: &[u8]) -> Vec<u8> {
        let frame = zstd::encode_all(text, 1).unwrap();
        [&MARK[..], &(frame.len() as u32).to_le_bytes(), &frame].concat()
    }

    fn outcome(mut bytes: impl Read) -> (Vec<u8>, Option<io::ErrorKind>) {
        let mut text = Vec::new();
        let error = bytes.read_to_end(&mut text).err().map(|error| error.kind());
        (text, error)
    }

    fn side_by_side(file: &[u8]) -> (Vec<u8>, Option<io::ErrorKind>) {
        let jobs = Jobs::default();
        let is_over = AtomicBool::new(false);
        jobs.set_helpers(1);
        thread::scope(|scope| {
            scope.spawn(|| {
                while !is_over.load(Ordering::Relaxed) {
                    jobs.help();
                    thread::yield_now();
                }
            });
            let outcome = outcome(Frames::new(Box::new(file), jobs.clone()));
            is_over.store(true, Ordering::Relaxed);
            outcome
        })
    }

    #[test]
    fn whole_cut_and_damaged_files_read_as_they_do_in_turn() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let mut file = Vec::new();
            for _ in 0..random.usize(1..8) {
                let text: Vec<u8> = (0..random.usize(..300)).map(|_| random.u8(b'a'..b'e')).collect();
                file.extend(&marked(&text)[if random.u8(..8) == 0 { MARK.len() + 4 } else { 0 }..]);
            }
            let at = random.usize(1..file.len());
            match random.u8(..3) {
                0 => file.truncate(at),
                1 => file[at] ^= 1 << random.u8(..8),
                _ => {}
            }
            assert_eq!(side_by_side(&file), outcome(in_turn(Box::new(&file[..])).unwrap()));
        }
    }

    #[test]
    fn the_frames_ahead_are_left_to_other_threads_and_are_few() {
        let jobs = Jobs::default();
        let file = marked(b"1. e4 ").repeat(9);
        jobs.set_helpers(2);
        let mut frames = Frames::new(Box::new(&file[..]), jobs.clone());
        frames.read_exact(&mut [0]).unwrap();
        jobs.help();
        let done: Vec<_> = frames.ahead.iter().map(|frame| frame.text.as_ref().is_some_and(Job::is_done)).collect();
        assert_eq!(done, [true; 3]);
    }

    #[test]
    fn a_frame_past_the_limit_is_decoded_in_turn() {
        let text = [b"a", &vec![b' '; LARGEST_FRAME + 1][..], b"z"];
        assert!(side_by_side(&text.map(marked).concat()) == (text.concat(), None));
    }
}
