//! Makes a flashcard of every move marked `!` or `!!`, in variations too: the position, the move and its comment.
//!
//! `cargo run --example flashcards < fixtures/record.pgn`

use std::io;

use adli::{Cursor, Reader};

fn print_cards(mut cursor: Cursor<'_>) {
    while let Some(san) = cursor.next_san() {
        cursor.variations().for_each(print_cards);
        let question = cursor.position();
        cursor.forward();
        if cursor.nags().any(|nag| nag == 1 || nag == 3) {
            let words: Vec<_> = cursor.comments().flat_map(str::split_whitespace).collect();
            println!("{question}\t{san}\t{}", words.join(" "));
        }
    }
}

fn main() -> io::Result<()> {
    let mut reader = Reader::new(io::stdin());
    while let Some(game) = reader.next_game()? {
        game.cursor().into_iter().for_each(print_cards);
    }
    Ok(())
}
