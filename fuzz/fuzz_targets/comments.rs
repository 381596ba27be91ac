//! Clocks and scores: a time control on the first line, and a move's comment on each of the others.
#![no_main]

const FILTER: &str = "count(eval_loss_cp > 0) + count(seconds_spent < 0) > 9 or speed == 'blitz'";

libfuzzer_sys::fuzz_target!(|text: &str| {
    let text = text.replace(['{', '}'], "");
    let mut lines = text.lines();
    let control = lines.next().unwrap_or_default().replace(['"', '\\'], "");
    let moves = ["Nf3", "Nf6", "Ng1", "Ng8"].iter().cycle().zip(lines);
    let moves: String = moves.map(|(mv, comment)| format!("{mv} {{{comment}}} ")).collect();
    let pgn = format!("[TimeControl \"{control}\"]\n\n{moves}1-0");
    if let Ok(Some(game)) = adli::Reader::new(pgn.as_bytes()).next_game() {
        FILTER.parse::<adli::Filter>().unwrap().matches(&game);
    }
});
