//! Counts how often each balance of material is left at the end of a game, on all cores.
//!
//! `cargo run --example material -- fixtures/historic.pgn`

use std::{cmp::Reverse, collections::HashMap, env, error::Error};

use adli::{Color, Game, Scan};

type Counts = HashMap<String, u64>;

fn add(counts: &mut Counts, game: &Game<'_>) {
    let Some(mut cursor) = game.cursor() else { return };
    while cursor.forward() {}
    let position = cursor.position();
    let sides = [Color::White, Color::Black].map(|color| {
        let pieces = position.pieces().map(|(_, piece)| piece).filter(|piece| piece.color() == color);
        pieces.map(|piece| piece.letter().to_ascii_uppercase()).collect::<String>()
    });
    *counts.entry(sides.join("v")).or_default() += 1;
}

fn main() -> Result<(), Box<dyn Error>> {
    let merge = |total: &mut Counts, part: Counts| {
        for (material, games) in part {
            *total.entry(material).or_default() += games;
        }
    };
    let counts = Scan::new(env::args_os().skip(1)).filter("valid".parse()?).fold(Counts::new, add, merge)?;
    let mut commonest: Vec<_> = counts.into_iter().map(|(material, games)| (Reverse(games), material)).collect();
    commonest.sort();
    for (Reverse(games), material) in commonest.into_iter().take(10) {
        println!("{games:>8}  {material}");
    }
    Ok(())
}
