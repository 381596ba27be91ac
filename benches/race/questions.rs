//! The race of a games table against the PGN that it was made from: the same questions, with the same answers.

use crate::{
    input::{ADLI, Input},
    measure::{Result, Runner, in_turns, output, report},
};

/// The file's name would differ between the two.
const FIND: &str = "find -j 1 --format csv --columns game,ply,white,black,san,fen";
const UPSETS: &str = r#"white_elo >= 2700 and black_elo < 2500 and result == "1/2-1/2""#;
const LOSSES: &str = r#"white_elo > 2800 and result == "0-1""#;

const NAJDORF: &str = r#"reaches("rnbqkb1r/1p2pppp/p2p1n2/8/3NP3/2N5/PPP2PPP/R1BQKB1R")"#;

/// A name, the words of a job, and its expression.
const QUESTIONS: [(&str, &str, &str); 11] = [
    ("Rare ratings and result, as PGN", "convert -j 1 --where", UPSETS),
    ("Common ratings and result, as three tags", "convert -j 1 --to csv --columns white,black,date --where", LOSSES),
    ("The same, as PGN", "convert -j 1 --where", LOSSES),
    ("A player's summary", "stats -j 1 --format json --player", "Giri,A"),
    ("The French Advance", FIND, r#"reaches("rnbqkbnr/ppp2ppp/4p3/3pP3/3P4/8/PPP2PPP/RNBQKBNR")"#),
    ("The Berlin", FIND, r#"reaches("r1bqkb1r/pppp1ppp/2n2n2/1B2p3/4P3/5N2/PPPP1PPP/RNBQ1RK1")"#),
    ("The Najdorf", FIND, NAJDORF),
    ("The same, as PGN", "convert -j 1 --where", NAJDORF),
    ("Rook and pawn against rook", FIND, r#"material("KRPvKR")"#),
    ("Rooks, and four pawns against three", FIND, r#"either(material("KRPPPPvKRPPP"))"#),
    ("Two rooks on the seventh", FIND, r#"either(pieces("R", "7") >= 2)"#),
];

/// `writers` write the table: an earlier build first, if there is one.
pub fn race(pgn: &Input, writers: &[Runner], rounds: usize) -> Result<()> {
    report("Writing the table, CPU time", writers, rounds, |cost| cost.cpu)?;
    for writer in writers {
        println!("{}: {:.2} MB", writer.name, writer.output()?.len() as f64 / 1e6);
    }
    let table = Input { path: format!("{}.parquet", pgn.path), ..*pgn };
    output(&[ADLI, "convert", &pgn.path, "-o", &table.path])?;
    println!("\n| Question, CPU time | lines | PGN, ms | table, ms | speed | peak MB |\n|---|--:|--:|--:|--:|--:|");
    for (name, job, expression) in QUESTIONS {
        let runners = [pgn, &table].map(|input| input.adli(&format!("{job} '{expression}")));
        let answer = runners[0].output()?;
        if answer != runners[1].output()? {
            return Err(format!("{name}: the table gives another answer").into());
        }
        let costs = in_turns(&runners, rounds)?;
        let (slow, fast) = (1e3 * costs[0].cpu, 1e3 * costs[1].cpu);
        let lines = memchr::memchr_iter(b'\n', &answer).count();
        println!("| {name} | {lines} | {slow:.0} | {fast:.0} | {:.1} | {:.0} |", slow / fast, costs[1].memory);
    }
    Ok(())
}
