//! Text from bytes that may not be UTF-8.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, SHIFT_JIS};

/// Some bytes of a file, and their text.
pub(crate) struct Decoded<'a> {
    pub raw: &'a [u8],
    pub text: Cow<'a, str>,
    /// The encoding that was guessed, if the bytes are not UTF-8.
    pub guess: Option<&'static Encoding>,
    /// Whether the format prescribes that encoding, so that it is no news.
    pub is_prescribed: bool,
}

/// Where a format's files come from. It settles a guess that the bytes leave open.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Region {
    WesternEurope,
    China,
    Korea,
    Japan,
}

impl Region {
    /// The encoding besides UTF-8 that its formats prescribe, if they do.
    fn prescribed(self) -> Option<&'static Encoding> {
        matches!(self, Region::Japan).then_some(SHIFT_JIS)
    }

    /// The detector knows regions by their top-level domains.
    fn domain(self) -> &'static [u8] {
        match self {
            Region::WesternEurope => b"de",
            Region::China => b"cn",
            Region::Korea => b"kr",
            Region::Japan => b"jp",
        }
    }
}

impl<'a> Decoded<'a> {
    pub fn new(raw: &'a [u8]) -> Decoded<'a> {
        Decoded::from_region(raw, Region::WesternEurope)
    }

    pub fn from_region(raw: &'a [u8], region: Region) -> Decoded<'a> {
        let (text, guess) = decode_from(raw, region);
        Decoded { raw, text, guess, is_prescribed: guess == region.prescribed() }
    }

    /// The text of bytes that were taken from these.
    #[inline]
    pub fn part<'p>(&self, bytes: &'p [u8]) -> Cow<'p, str> {
        match self.guess {
            Some(encoding) => decode_as(bytes, encoding).into(),
            None => str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::from),
        }
    }
}

impl<'a> From<&'a str> for Decoded<'a> {
    fn from(text: &'a str) -> Decoded<'a> {
        Decoded { raw: text.as_bytes(), text: text.into(), guess: None, is_prescribed: false }
    }
}

/// The text, and the encoding that was guessed if it was not UTF-8.
pub(crate) fn decode(bytes: &[u8]) -> (Cow<'_, str>, Option<&'static Encoding>) {
    decode_from(bytes, Region::WesternEurope)
}

fn decode_from(bytes: &[u8], region: Region) -> (Cow<'_, str>, Option<&'static Encoding>) {
    if let Ok(text) = str::from_utf8(bytes) {
        return (text.into(), None);
    }
    // A few lines bear out an encoding that is expected, and the detector takes longer over a game than replaying it does.
    let enough = if region.prescribed().is_some() { 12 } else { usize::MAX };
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    for line in lines(bytes).filter_map(Result::err).take(enough) {
        detector.feed(line, false);
    }
    let encoding = detector.guess(Some(region.domain()), Utf8Detection::Deny);
    let text = match region {
        Region::WesternEurope => decode_as(bytes, encoding).into(),
        // Many of these characters' two bytes are also UTF-8, so a short line would pass for that.
        Region::China | Region::Korea | Region::Japan => encoding.decode_without_bom_handling(bytes).0,
    };
    (text, Some(encoding))
}

fn decode_as(bytes: &[u8], encoding: &'static Encoding) -> String {
    lines(bytes).map(|line| line.map_or_else(|line| encoding.decode_without_bom_handling(line).0, Cow::from)).collect()
}

/// Tags and comments often come from different hands, so a line that is UTF-8 stays so.
fn lines(bytes: &[u8]) -> impl Iterator<Item = Result<&str, &[u8]>> {
    bytes.split_inclusive(|&byte| byte == b'\n').map(|line| str::from_utf8(line).map_err(|_| line))
}
