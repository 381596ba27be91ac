//! Seeded properties of reading as a whole.

use proptest::{
    prelude::*,
    test_runner::{Config, RngSeed},
};
use serde_json::{Value, json};

use crate::{
    Exporter, Format, Reader,
    formats::read::{DecodeOptions, raw_chunk::ReaderSettings},
};

/// Pieces from which texts come out close enough to PGN to reach every branch of the lexer.
const PIECES: &[&[u8]] = &[
    b"[Event \"A\"]\n",
    b"\n[Event \"B\"]\n",
    b"[White \"W\"]\n",
    b"[Result \"1-0\"]\n",
    b"[Result \"0-0\"]",
    b"[Site \"a\\\"]\n",
    b"[Date \"",
    b"[Black x",
    b"[Variant \"shatranj\"]\n",
    b"[Variant \"xiangqi\"]\n",
    b"[VariantMen \"N:NN\"]",
    b"[FEN \"4k3/P7/8/8/8/8/8/R3K2R w KQ - 0 1\"]\n",
    b"1. e4 e5 2. Nf3 Nc6 ",
    b"1. ",
    b"1... ",
    b"2.",
    b"7 ",
    b"e4 ",
    b"e5",
    b"d3 ",
    b"Sf3 ",
    b"O-O ",
    b"0-0",
    b"a8=Q+ ",
    b"-- ",
    b"g1f3 ",
    b"N@e4",
    b"$1",
    b"!?",
    b"+-",
    b" 1-0\n\n",
    b" 0-1\n",
    b"1/2-1/2",
    b" *\n\n",
    b"{",
    b"}",
    b"{note} ",
    b"(",
    b")",
    b"(1. d4) ",
    b"; rest",
    b"\n% escape",
    b"\n%{ the game above breaks off here\n",
    b"[",
    b"]",
    b"\"",
    b"\\",
    b"\n",
    b"\n\n",
    b"\r\n",
    b"\r",
    b" ",
    b"Title",
    b"\xEF\xBB\xBF",
    b"\xC2\xA0",
    b"\xE9",
    b"\xBD-\xBD",
    b"\xC2\xBD",
    b"\xE2\x99\x98f3",
    b"\x1B",
];

/// Bytes that a failure prints as text.
#[derive(Clone)]
struct Bytes(Vec<u8>);

impl std::fmt::Debug for Bytes {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "b\"{}\"", self.0.escape_ascii())
    }
}

fn near_pgn() -> impl Strategy<Value = Bytes> {
    // Shrinking replaces pieces with the first, so that one is empty.
    let piece = (0..=PIECES.len()).prop_map(|index| index.checked_sub(1).map_or(&b""[..], |index| PIECES[index]));
    prop::collection::vec(piece, 0..60).prop_map(|pieces| Bytes(pieces.concat()))
}

/// Bytes of any value, but with too few control characters to be refused as binary.
fn any_text() -> impl Strategy<Value = Bytes> {
    let byte = prop_oneof![4 => b' '..=u8::MAX, 1 => prop::sample::select(&b"\n\r\t\",{}[]()"[..])];
    (prop::collection::vec(byte, 0..200), any::<(prop::sample::Index, u8)>()).prop_map(|(mut bytes, (at, control))| {
        bytes.insert(at.index(bytes.len() + 1), control % b' ');
        Bytes(bytes)
    })
}

/// The start of a record in each format of text.
const STARTS: &[&str] = &[
    "[Event \"",
    "1. e4 e5 ",
    "{\"moves\":",
    "{\"white\":\"A\",\"movetext\":\"",
    "white,black,movetext\nA,B,",
    "FORMAT WXF\nSTART{",
    "[DhtmlXQ][DhtmlXQ_movelist]",
    "[초차림 \"마상마상\"]\n[한차림 \"마상마상\"]\n1. ",
    "手合割：平手\n1 ",
    "V2.2\nPI\n+\n",
    "position startpos moves ",
];

/// A sound file in each format of xiangqi, janggi and shogi.
const NATIVE_RECORDS: &[&[u8]] = &[
    include_bytes!("../fixtures/xiangqi/plain.xqf"),
    include_bytes!("../fixtures/xiangqi/scrambled.xqf"),
    include_bytes!("../fixtures/xiangqi/study.ubb"),
    include_bytes!("../fixtures/janggi/club.gib"),
    include_bytes!("../fixtures/shogi/club.kif"),
    include_bytes!("../fixtures/shogi/handicap.ki2"),
    include_bytes!("../fixtures/shogi/engines.csa"),
    include_bytes!("../fixtures/shogi/lines.usi"),
    include_bytes!("../fixtures/shogi/tsume.kif"),
];

/// The formats that are read back, apart from PGN. Parquet is slow to set up, and so is picked less often.
fn export_format() -> impl Strategy<Value = Format> {
    let parquet = if cfg!(feature = "parquet") { Format::Parquet } else { Format::Csv };
    prop_oneof![9 => prop::sample::select(&[Format::Json, Format::Jsonl, Format::Csv][..]), 1 => Just(parquet)]
}

/// The export of whatever can be read.
fn export(input: &[u8], chunk_size: usize, format: Format) -> Vec<u8> {
    export_counted(input, chunk_size, format).0
}

/// The same, and how many records were read.
fn export_counted(input: &[u8], chunk_size: usize, format: Format) -> (Vec<u8>, usize) {
    let mut reader = Reader::with_options(
        input,
        DecodeOptions {
            settings: ReaderSettings { chunk_size, ..ReaderSettings::default() },
            ..DecodeOptions::default()
        },
    );
    let (mut exporter, mut records) = (Exporter::new(format, Vec::new()).unwrap(), 0);
    while let Ok(Some(game)) = reader.next_game() {
        assert_eq!(exporter.write(&game).is_err(), game.record.fatal_error().is_some());
        records += 1;
    }
    (exporter.finish().unwrap(), records)
}

fn records(input: &[u8]) -> Vec<Value> {
    serde_json::from_slice(&export(input, WHOLE, Format::Json)).unwrap()
}

/// What each valid game holds, without where it stands.
fn contents(input: &[u8]) -> Vec<Value> {
    let valid = records(input).into_iter().filter(|record| record["valid"] == true);
    valid
        .map(|record| ["moves", "comments", "nags", "result", "final_fen"].map(|field| record[field].clone()).into())
        .collect()
}

const WHOLE: usize = 1 << 16;

fn text(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap()
}

proptest! {
    #![proptest_config(Config { cases: 400, max_shrink_iters: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_bytes_give_a_record_in_utf8_and_no_panic(Bytes(input) in any_text(), start in prop::sample::select(STARTS)) {
        let exported = export_counted(&[start.as_bytes(), &input].concat(), WHOLE, Format::Jsonl);
        prop_assert!(exported.1 > 0, "nothing was read");
        prop_assert!(String::from_utf8(exported.0).is_ok());
    }

    #[test]
    fn a_damaged_export_gives_no_panic(Bytes(input) in near_pgn(), format in export_format(), damage in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..4)) {
        let mut exported = export(&input, WHOLE, format);
        for (at, byte) in damage.into_iter().take(exported.len()) {
            *at.get_mut(&mut exported) = byte;
        }
        prop_assert!(String::from_utf8(export(&exported, WHOLE, Format::Jsonl)).is_ok());
    }

    #[test]
    fn a_damaged_game_of_xiangqi_janggi_or_shogi_costs_no_other(sound in prop::sample::select(NATIVE_RECORDS), damage in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..4), chunk_size in 1..3000usize) {
        let mut damaged = sound.to_vec();
        // The first bytes are what tells a game from the end of the one before it.
        let body = &mut damaged[12..];
        for (at, byte) in damage {
            *at.get_mut(body) = byte;
        }
        let separator: &[u8] = if sound.starts_with(b"XQ") { b"" } else { b"\n" };
        let input = [sound, &damaged, sound].join(separator);
        prop_assert_eq!(text(export(&input, chunk_size, Format::Jsonl)), text(export(&input, WHOLE, Format::Jsonl)));
        let (all, expected) = (contents(&input), contents(sound));
        prop_assert!(!expected.is_empty() && all.starts_with(&expected) && all.ends_with(&expected));
    }

    #[test]
    fn chunks_never_change_a_verdict(Bytes(input) in near_pgn(), chunk_size in 1..80usize) {
        prop_assert_eq!(text(export(&input, chunk_size, Format::Jsonl)), text(export(&input, WHOLE, Format::Jsonl)));
    }

    #[test]
    fn nor_do_they_in_games_without_tags(lines in prop::collection::vec(prop::sample::select(&["1. e4 e5 *\n", "1. d4 1-0\n\n", "1. e4 e5\n", "1. Title *\n", "2. Nf3 0-1\n"][..]), 0..30), chunk_size in 1..120usize) {
        let input = lines.concat().into_bytes();
        prop_assert_eq!(text(export(&input, chunk_size, Format::Pgn)), text(export(&input, WHOLE, Format::Pgn)));
    }

    #[test]
    fn valid_games_survive_every_format(Bytes(input) in near_pgn(), chunk_size in 1..400usize, format in export_format()) {
        let exported = export(&input, WHOLE, format);
        prop_assert_eq!(text(export(&exported, chunk_size, Format::Jsonl)), text(export(&exported, WHOLE, Format::Jsonl)));
        prop_assert_eq!(contents(&exported), contents(&input));
        prop_assert_eq!(contents(&export(&input, WHOLE, Format::Pgn)), contents(&input));
    }

    #[test]
    fn an_invalid_game_changes_only_where_its_tags_were_edited(Bytes(input) in near_pgn()) {
        if let Some(mut record) = records(&input).into_iter().find(|record| record["valid"] == false) {
            let source = |record: &Value| record["source"].as_str().map(|source| source.trim_end().to_owned());
            prop_assert_eq!(source(&records(record.to_string().as_bytes())[0]), source(&record));
            record["tags"]["Site"] = json!("Basra");
            prop_assert_eq!(&records(record.to_string().as_bytes())[0]["tags"], &record["tags"]);
        }
    }
}
