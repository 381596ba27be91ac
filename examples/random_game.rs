//! Plays a random game under any ruleset, and prints it as PGN.
//!
//! `cargo run --example random_game -- xiangqi`

use std::{env, error::Error};

use adli::{Color, Position, Rulesets};

const MOST_MOVES: u32 = 100;

fn main() -> Result<(), Box<dyn Error>> {
    let name = env::args().nth(1).unwrap_or_else(|| "shatranj".into());
    let mut position = Position::new(Rulesets::new().get(&name)?);
    println!("[Variant \"{}\"]\n", position.ruleset().name());
    while position.outcome().is_none()
        && position.move_number() <= MOST_MOVES
        && let Some(mv) = fastrand::choice(position.legal_moves())
    {
        if position.turn() == Color::White {
            print!("{}. ", position.move_number());
        }
        print!("{} ", position.san(mv)?);
        position.play(mv)?;
    }
    println!("{}", position.outcome().map_or("*", |outcome| outcome.as_str()));
    Ok(())
}
