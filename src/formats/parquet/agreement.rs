//! Holds the hits in a games table to those in its PGN, for seeded random searches under every ruleset: in the table as
//! adli wrote it, and in one whose summaries another program has left beside other moves.

use std::{fs, ops::ControlFlow, path::Path, sync::Arc};

use fastrand::Rng;
use parquet::{
    column::writer::ColumnCloseResult,
    file::{
        properties::WriterProperties,
        reader::{FileReader, SerializedFileReader},
        writer::SerializedFileWriter,
    },
};

use crate::{
    Exporter, Format, Reader, Rulesets, Scan, Table, TableBatch,
    query::{
        Field, Finder, HitScope, Prefilter, Search,
        author::{Author, random_game},
        summary::{self, Summary},
    },
};

const GAMES: usize = 5;
const SEARCHES: usize = 12;

fn table_of(pgn: &str) -> Vec<u8> {
    let mut exporter = Exporter::new(Format::Parquet, Vec::new()).unwrap();
    let mut reader = Reader::new(pgn.as_bytes());
    while let Some(game) = reader.next_game().unwrap() {
        exporter.write(&game).unwrap();
    }
    exporter.finish().unwrap()
}

/// The first table with the summaries of the second, and with all that the first's footer says.
fn with_summaries_of(table: Vec<u8>, other: Vec<u8>) -> Vec<u8> {
    let files = [table, other].map(bytes::Bytes::from);
    let footers = files.clone().map(|file| SerializedFileReader::new(file).unwrap().metadata().clone());
    let about = footers[0].file_metadata();
    let properties = WriterProperties::builder().set_key_value_metadata(about.key_value_metadata().cloned()).build();
    let mut writer =
        SerializedFileWriter::new(Vec::new(), about.schema_descr().root_schema_ptr(), Arc::new(properties)).unwrap();
    let mut group = writer.next_row_group().unwrap();
    for (at, column) in about.schema_descr().columns().iter().enumerate() {
        let source = usize::from(column.name() == Field::Summary.name());
        let metadata = footers[source].row_group(0).column(at).clone();
        let closed = ColumnCloseResult {
            bytes_written: metadata.compressed_size().cast_unsigned(),
            rows_written: GAMES as u64,
            metadata,
            bloom_filter: None,
            column_index: None,
            offset_index: None,
        };
        group.append_column(&files[source], closed).unwrap();
    }
    group.close().unwrap();
    writer.into_inner().unwrap()
}

fn hits(path: &Path, search: &str) -> String {
    let table =
        Table::hits(search.parse().unwrap()).all_hits(true).columns(["game", "white", "ply", "san", "fen"]).unwrap();
    let mut cells = String::new();
    let take = |batch: TableBatch| {
        if batch.rows > 0 {
            cells += &format!("{:?}", batch.columns);
        }
        ControlFlow::Continue(())
    };
    Scan::new([path]).threads(1.try_into().unwrap()).for_each_batch(&table, take).unwrap();
    cells
}

/// How many of the games a search's requirement rules out.
fn ruled_out(pgn: &str, search: &str) -> usize {
    let mut prefilter = Prefilter::new(Arc::default());
    Finder { search: search.parse::<Search>().unwrap(), scope: HitScope::default() }.add_to(&mut prefilter);
    let mut reader = Reader::new(pgn.as_bytes());
    let mut count = 0;
    while let Some(game) = reader.next_game().unwrap() {
        let text = Field::Summary.of(&game).to_string();
        let Some(heading) = summary::heading_of(text.as_bytes()) else { continue };
        let requirement = prefilter.requirement(heading).unwrap();
        count += usize::from(!requirement.is_met_by(&Summary::of(&text.as_bytes()[heading.len()..])));
    }
    count
}

#[test]
fn a_table_has_the_hits_of_its_games() {
    let folder = tempfile::tempdir().unwrap();
    let paths = ["games.pgn", "own.parquet", "edited.parquet"].map(|name| folder.path().join(name));
    let mut random = Rng::with_seed(1);
    let (mut found, mut spared) = (0, 0);
    for ruleset in Rulesets::new().all() {
        let fen_at = |number| [None, None, Some(3), None, Some(30)][number % 5];
        let games: Vec<_> = (0..GAMES).map(|number| random_game(&ruleset, fen_at(number), &mut random)).collect();
        let texts = games.iter().enumerate().map(|(number, (text, _))| format!("[White \"{number}\"] {text}\n\n"));
        let pgn: String = texts.clone().collect();
        let edited = with_summaries_of(table_of(&pgn), table_of(&texts.rev().collect::<String>()));
        for (path, bytes) in paths.iter().zip([pgn.clone().into_bytes(), table_of(&pgn), edited]) {
            fs::write(path, bytes).unwrap();
        }
        for number in 0..SEARCHES {
            let positions = &games[number % GAMES].1;
            let within = if random.bool() { positions.len().min(13) } else { positions.len() };
            let mut author = Author { position: positions[random.usize(..within)].clone(), random: random.fork() };
            let search = author.test_of_pieces(number as u32 % 3);
            let [expected, own, edited] = paths.each_ref().map(|path| hits(path, &search));
            assert_eq!([&own, &edited], [&expected; 2], "{search}\n{pgn}");
            found += usize::from(!expected.is_empty());
            spared += ruled_out(&pgn, &search);
        }
    }
    assert!(found > 400 && spared > 900, "only {found} searches had hits, and {spared} games were ruled out");
}
