//! The steps from a spec to a ruleset.

use super::{alphabets::alphabets, compiler::Compiler, contradictions::refuse_contradictions};
use crate::{
    rules::{
        board::SquareSet,
        engine::{Kind, Laws, Tables},
        ruleset::{Engine, Names, Ruleset, Spec, at_any_width, describe, error::Fault, fen, fen_writer::fen_of},
    },
    words::suggestion,
};

/// `ancestor` is the built-in ruleset that the spec descends from.
pub(in crate::rules::ruleset) fn compile(spec: Spec, ancestor: Option<String>) -> Result<Ruleset, Fault> {
    let compiler = Compiler::new(&spec)?;
    let alphabets = alphabets(&spec)?;
    let laws = compiler.laws()?;
    refuse_contradictions(&spec, &laws)?;
    refuse_odd_sides(&spec)?;
    if spec.notation.sfen && laws.geometry.files.max(laws.geometry.ranks) > 9 {
        return Err(Fault::new(&["notation", "sfen"], "USI names at most nine files and ranks; set `sfen = false`"));
    }
    let names = Names::new(&spec, alphabets, &laws);
    refuse_like_promotions(&laws, &names)?;
    let engine = if laws.geometry.area() <= 64 {
        Engine::Narrow(tables(&spec, &names, laws)?)
    } else {
        Engine::Wide(tables(&spec, &names, laws)?)
    };
    let start_fens = at_any_width!(Engine, &engine, tables => {
        (0..tables.start_count()).map(|start| fen_of(&tables.start(start), &names)).collect()
    });
    let ruleset = Ruleset {
        spec,
        ancestor,
        from_headers: false,
        engine,
        names,
        start_fens,
        warnings: Vec::new(),
        digest: Default::default(),
    };
    if !ruleset.spec.assumed.is_empty() {
        let rows = describe::rows(&ruleset);
        let topics = || rows.iter().map(|row| row.topic.name(&ruleset));
        if let Some(stray) = ruleset.spec.assumed.iter().find(|&assumed| topics().all(|topic| topic != assumed)) {
            return Err(Fault::new(
                &["assumed"],
                format!("`rules show` has no row `{stray}`{}", suggestion(stray, topics())),
            ));
        }
    }
    Ok(ruleset)
}

fn refuse_odd_sides(spec: &Spec) -> Result<(), Fault> {
    let is_word = |name: &String| !name.is_empty() && name.chars().all(char::is_alphabetic);
    match &spec.sides {
        Some([white, black]) if white == black || !is_word(white) || !is_word(black) => {
            Err(Fault::new(&["sides"], "the sides' names must be two different words, of letters only"))
        }
        _ => Ok(()),
    }
}

/// A move names its promotion by a letter, so no two of a piece's may share one.
fn refuse_like_promotions(laws: &Laws, names: &Names) -> Result<(), Fault> {
    for kind in laws.kinds() {
        let choices = laws.choices(kind);
        let is_shared =
            |&&one: &&Kind| choices.iter().any(|&other| other != one && names.namesakes[one.slot()].has(other));
        if let Some(&choice) = choices.iter().find(is_shared) {
            let message = format!(
                "the {} is promoted to the {} and to a piece of the same letter",
                names.piece(kind),
                names.piece(choice)
            );
            return Err(Fault::new(&["pieces", names.piece(kind), "promotion"], message));
        }
    }
    Ok(())
}

/// Builds the engine's tables, and adds each starting position to them.
fn tables<B: SquareSet>(spec: &Spec, names: &Names, laws: Laws) -> Result<Box<Tables<B>>, Fault> {
    let mut tables = Box::new(Tables::new(laws));
    for text in &spec.start {
        // Rights that the rules lack are dropped, so that an heir can keep its parent's starting position.
        let added = tables.add_start(|tables| match fen::read(tables, names, text, true) {
            Ok(read) if read.lost_pieces => Err("has pieces in hand that these rules cannot drop".into()),
            read => read.map(|read| read.position).map_err(|why| why.to_string()),
        });
        added.map_err(|why| Fault::new(&["start"], format!("the starting position {why}")))?;
    }
    Ok(tables)
}
