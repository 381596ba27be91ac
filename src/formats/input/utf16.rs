//! Decodes the stretches of a stream that are UTF-16, and passes on the rest as it is.
//!
//! Joining files mixes the two, and so does PowerShell's `>>`. A stretch has to be found before
//! games are separated, since its bytes do not lex.

use std::{
    io,
    io::{Cursor, Read},
    sync::{Arc, OnceLock},
};

use encoding_rs::{Decoder, Encoding, UTF_16BE, UTF_16LE};
use memchr::{memchr, memchr_iter};

use super::Bytes;

/// How far the start or the end of a stretch may need to look, ahead or back.
const MARGIN: usize = 64;
const BLOCK: usize = 1 << 16;

/// The first encoding that a stream has been decoded from, once there is one.
pub(super) type Met = Arc<OnceLock<&'static Encoding>>;

/// The UTF-16 that a stream starts in, by its byte order mark or by the zero bytes that ASCII has in it.
pub(super) fn of_head(head: &[u8]) -> Option<&'static Encoding> {
    let zeros = |first| head.iter().skip(first).step_by(2).filter(|&&byte| byte == 0).count();
    let (even, odd, pairs) = (zeros(0), zeros(1), head.len() / 2);
    match head {
        [0xFF, 0xFE, ..] => Some(UTF_16LE),
        [0xFE, 0xFF, ..] => Some(UTF_16BE),
        _ if odd > pairs / 2 && even <= pairs / 64 => Some(UTF_16LE),
        _ if even > pairs / 2 && odd <= pairs / 64 => Some(UTF_16BE),
        _ => None,
    }
}

pub(super) struct Mixed<'a> {
    bytes: Bytes<'a>,
    /// Read, but not yet known to be one or the other.
    pending: Vec<u8>,
    ready: Cursor<Vec<u8>>,
    /// Some within a stretch.
    decoder: Option<Decoder>,
    met: Met,
    /// An error that waits for the text before it to be taken.
    failure: Option<io::Error>,
}

impl<'a> Mixed<'a> {
    pub fn new(bytes: Bytes<'a>, first: Option<&'static Encoding>, met: Met) -> Mixed<'a> {
        let mut mixed =
            Mixed { bytes, pending: Vec::new(), ready: Cursor::default(), decoder: None, met, failure: None };
        first.into_iter().for_each(|encoding| mixed.enter(encoding));
        mixed
    }

    fn enter(&mut self, encoding: &'static Encoding) {
        self.met.get_or_init(|| encoding);
        self.decoder = Some(encoding.new_decoder_with_bom_removal());
    }

    /// Makes ready all that is pending, but for an end that more bytes could change.
    fn sort(&mut self, is_last: bool) {
        let (pending, mut ready) = (std::mem::take(&mut self.pending), Vec::new());
        let (mut at, sure) = (0, if is_last { pending.len() } else { pending.len().saturating_sub(MARGIN) });
        while at < sure {
            let rest = &pending[at..];
            at += if let Some(decoder) = &mut self.decoder {
                let end = stretch_end(rest, decoder.encoding()).filter(|&end| at + end < sure);
                let length = end.unwrap_or(if is_last { rest.len() } else { (sure - at).next_multiple_of(2) });
                let mut text = String::with_capacity(3 * length + MARGIN);
                let (_, length, _) = decoder.decode_to_string(&rest[..length], &mut text, is_last || end.is_some());
                ready.extend_from_slice(text.as_bytes());
                self.decoder.take_if(|_| end.is_some());
                length
            } else {
                let start = stretch_start(rest).filter(|&(start, _)| at + start < sure);
                // With nothing in doubt, the next read can go straight through again.
                let length =
                    start.map_or_else(|| if is_plain(rest) { rest.len() } else { sure - at }, |(start, _)| start);
                // A stretch whose first character has been passed on already leaves its zero.
                ready.extend_from_slice(if start.is_some() && rest[..length] == [0] { &[] } else { &rest[..length] });
                start.into_iter().for_each(|(_, encoding)| self.enter(encoding));
                length
            };
        }
        (self.pending, self.ready) = (pending[at..].into(), Cursor::new(ready));
    }
}

impl Read for Mixed<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.ready.position() == self.ready.get_ref().len() as u64 {
            self.failure.take().map_or(Ok(()), Err)?;
            let is_last = if self.decoder.is_none() && self.pending.is_empty() {
                let length = self.bytes.read(buffer)?;
                if is_plain(&buffer[..length]) {
                    return Ok(length);
                }
                self.pending.extend_from_slice(&buffer[..length]);
                false
            } else {
                let mut block = [0; BLOCK];
                let length = match self.bytes.read(&mut block) {
                    Err(error) if error.kind() != io::ErrorKind::Interrupted => {
                        self.failure = Some(error);
                        0
                    }
                    read => read?,
                };
                self.pending.extend_from_slice(&block[..length]);
                length == 0
            };
            self.sort(is_last);
            if is_last && self.failure.is_none() {
                break;
            }
        }
        self.ready.read(buffer)
    }
}

/// Whether no stretch can start in these bytes, unless with the very last, which is then ASCII either way.
#[inline]
fn is_plain(bytes: &[u8]) -> bool {
    memchr(0, bytes).is_none() && bytes.iter().rev().take(3).all(|&byte| byte < 0xFE)
}

/// Where four ASCII characters first stand two bytes apart, with any byte order mark before them.
fn stretch_start(bytes: &[u8]) -> Option<(usize, &'static Encoding)> {
    let zero = memchr_iter(0, bytes)
        .find(|&zero| matches!(bytes[zero..], [0, a, 0, b, 0, c, 0, d, ..] if [a, b, c, d].into_iter().all(is_text)))?;
    Some(match bytes[..zero] {
        [.., 0xFE, 0xFF] => (zero - 2, UTF_16BE),
        [.., 0xFF, 0xFE, _] => (zero - 3, UTF_16LE),
        // PowerShell writes no mark when it appends, and is little-endian.
        [.., _] => (zero - 1, UTF_16LE),
        [] => (1, UTF_16LE),
    })
}

/// Where a stretch gives way to the other byte order, or to text in single bytes.
fn stretch_end(bytes: &[u8], encoding: &'static Encoding) -> Option<usize> {
    let other_mark = if encoding == UTF_16LE { b"\xFE\xFF" } else { b"\xFF\xFE" };
    (0..bytes.len().saturating_sub(1))
        .step_by(2)
        .find(|&at| bytes[at..].starts_with(other_mark) || is_narrow(&bytes[at..]))
}

/// Whether bytes start as a game does, or as a run of ASCII words. A few Chinese characters can spell
/// anything, so the sign must be a long one.
fn is_narrow(bytes: &[u8]) -> bool {
    const RUN: usize = 32;
    if bytes.iter().take(RUN / 2).any(|&byte| byte == 0) {
        return false;
    }
    let bytes = bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(bytes);
    let head = &bytes[..bytes.len().min(RUN)];
    let text = head.trim_ascii_start();
    let name = text.iter().skip(1).take_while(|byte| byte.is_ascii_alphabetic()).count();
    let gaps = || head.iter().filter(|byte| b" \",\n".contains(byte)).count();
    text.starts_with(b"1.")
        || (text.starts_with(b"[") && name > 1 && text[1 + name..].starts_with(b" \""))
        || (head.len() == RUN && head.iter().copied().all(is_text) && gaps() >= 3)
}

fn is_text(byte: u8) -> bool {
    byte.is_ascii_graphic() || b" \t\r\n".contains(&byte)
}

#[cfg(test)]
mod tests {
    use super::{super::stream::Broken, *};

    /// Gives its bytes a few at a time.
    struct Trickle(Cursor<Vec<u8>>, fastrand::Rng);

    impl Read for Trickle {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            let length = buffer.len().min(self.1.usize(1..200));
            self.0.read(&mut buffer[..length])
        }
    }

    #[test]
    fn any_mixture_comes_out_as_its_text_however_it_is_read() {
        const GAMES: [&str; 6] = [
            "1.e4 e5 2.Nf3 Nc6 1-0\n",
            r#"{"format":1,"tags":{},"moves":[]}"#,
            "[White \"孙杨•北京\"]\n",
            "[Event \"Réti 上手 𝄞\"]\r\n\r\n1. e4 *\r\n",
            "1. d4 {Таль} d5 1-0\n\n",
            "[White \"?\"] 1. c4 *",
        ];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let (mut bytes, mut expected, mut is_big) = (Vec::new(), String::new(), false);
            for _ in 0..random.usize(1..8) {
                let game = *random.choice(&GAMES).unwrap();
                let marked = format!("\u{FEFF}{game}");
                let form = random.u8(..4);
                match form {
                    0 => bytes.extend(marked.encode_utf16().flat_map(u16::to_be_bytes)),
                    1 => bytes.extend(marked.encode_utf16().flat_map(u16::to_le_bytes)),
                    2 if !is_big => bytes.extend(game.encode_utf16().flat_map(u16::to_le_bytes)),
                    _ => bytes.extend(game.bytes()),
                }
                is_big = form == 0;
                expected += game;
            }
            let (first, mut text) = (of_head(&bytes), String::new());
            let trickle = Trickle(Cursor::new(bytes), random.fork());
            Mixed::new(Box::new(trickle), first, Met::default()).read_to_string(&mut text).unwrap();
            assert_eq!(text.replace('\u{FEFF}', ""), expected);
        }
    }

    #[test]
    fn all_text_before_an_error_comes_first() {
        let broken = Broken(Some(io::ErrorKind::UnexpectedEof.into()));
        let bytes: Vec<u8> = "Турнир\n1. e4 e5 2. d4 d5 *".encode_utf16().flat_map(u16::to_le_bytes).collect();
        let (first, mut text) = (of_head(&bytes), Vec::new());
        let read = Mixed::new(Box::new(Cursor::new(bytes).chain(broken)), first, Met::default()).read_to_end(&mut text);
        assert_eq!((read.is_err(), str::from_utf8(&text)), (true, Ok("Турнир\n1. e4 e5 2. d4 d5 *")));
    }
}
