//! XQF files that are damaged, or too large.

use insta::assert_snapshot;

use crate::support::{fixture, piped};

const HEADER: usize = 1024;

fn read(name: &str) -> Vec<u8> {
    std::fs::read(fixture(&format!("xiangqi/{name}.xqf"))).unwrap()
}

fn check(input: Vec<u8>) -> String {
    piped(&["check", "--format", "short"], input).transcript()
}

fn with_byte(name: &str, at: usize, byte: u8) -> Vec<u8> {
    let mut bytes = read(name);
    bytes[at] = byte;
    bytes
}

#[test]
fn damage_is_located_and_costs_one_game() {
    let first_move = HEADER + 8;
    let games = [
        with_byte("scrambled", 2, 19),
        with_byte("scrambled", 13, 0),
        with_byte("plain", 16, 0),
        with_byte("plain", 51, 9),
        with_byte("plain", 0x130, 16),
        with_byte("plain", first_move, 0),
        with_byte("plain", first_move + 1, 32),
        with_byte("plain", first_move + 2, 0),
        with_byte("plain", first_move + 7, 0xFF),
        with_byte("plain", 0x131, 0xFF),
        read("plain")[..500].into(),
        read("plain")[..first_move + 3].into(),
        read("scrambled"),
    ];
    assert_snapshot!(check(games.concat()));
}

#[test]
fn a_game_has_limits() {
    // Version 10 stores the points with 24 and 32 added.
    let node = |flags: u8| [24, 33, flags, 0, 0, 0, 0, 0];
    let game = |nodes: Vec<u8>| [&read("plain")[..HEADER], &node(0xF0), &nodes].concat();
    let games = [game(node(0xFF).repeat(1_000_001)), game(vec![0; 17 << 20]), read("plain")];
    let report = check(games.concat());
    for part in ["more than 1,000,000 moves", "longer than 16 MiB", "3 games, 3 plies: 1 valid, 2 invalid"] {
        assert!(report.contains(part), "{report}");
    }
}
