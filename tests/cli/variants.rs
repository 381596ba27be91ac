//! The games that are far from chess, and Fairy-Stockfish's INI files.

use insta::assert_snapshot;

use crate::support::{Scratch, adli, piped};

const INI: &str = "fixtures/rules/variants.ini";

#[test]
fn each_foul_has_its_reason() {
    let verdicts = adli(&["check", "--format", "jsonl", "fixtures/variants/fouls.pgn"]).objects();
    let reason = |verdict: &serde_json::Value| {
        let fault =
            verdict["diagnostics"].as_array().unwrap().iter().find(|fault| fault["severity"] == "error").unwrap();
        format!("{}: {}\n", verdict["ruleset"].as_str().unwrap(), fault["message"].as_str().unwrap())
    };
    assert_snapshot!("fouls", verdicts.iter().map(reason).collect::<String>());
}

#[test]
fn each_mechanism_has_its_words() {
    for name in ["shogi", "janggimodern", "shouse", "sittuyin", "cambodian", "grand", "placement", "dobutsu"] {
        assert_snapshot!(format!("show-{name}"), adli(&["rules", "show", name]).ok());
    }
}

#[test]
fn special_moves_are_read_and_written_in_both_notations() {
    let cases = [
        ("shogi", "", "1. Pc4 Pg6 2. Bxh8=H Sxh8 3. B@e5", "1. c3c4 g7g6 2. b2h8+ g9h8 3. B@e5"),
        (
            "seirawan",
            "r3k2r/8/8/8/8/8/8/R3K2R[HEhe] w KQkq",
            "1. O-O/Eh1 O-O-O/He8 2. Rb1/H",
            "1. h1e1e e8c8h 2. a1b1h",
        ),
        ("janggi", "", "1. Ke2 Pab7", "1. e2e2 a7b7"),
        ("sittuyin", "7k/8/8/3P4/3p4/8/8/K7[] w", "1. d5c6=F d4=F", "1. d5c6f d4d4f"),
    ];
    for (variant, fen, san, uci) in cases {
        for (from, notation, to) in [(san, "uci", uci), (uci, "san", san)] {
            let start = if fen.is_empty() { String::new() } else { format!("[FEN \"{fen}\"]\n") };
            let game = format!("[Variant \"{variant}\"]\n{start}{from} *");
            let written = piped(&["convert", "--notation", notation], &game).ok();
            assert!(written.contains(&format!("{to} *")), "{written}");
            assert!(!piped(&["check"], &game).transcript().contains("wrong-"), "{game}");
        }
    }
}

#[test]
fn perft_divides_by_the_first_move() {
    assert_eq!(
        adli(&["rules", "perft", "dobutsu", "--depth", "2", "--divide"]).ok(),
        "b1a2: 4\nb1c2: 4\nb2b3: 5\nc1c2: 4\n\n17\n"
    );
}

#[test]
fn a_section_survives_as_toml_and_in_tags() {
    let scratch = Scratch::new();
    let listed = adli(&["rules", "list", "--format", "jsonl", "--rules-path", INI]);
    let sections =
        Vec::from_iter(listed.objects().into_iter().filter(|row| row["description"] == "A section of variants.ini"));
    assert_eq!(sections.len(), 10);
    for name in sections.iter().map(|row| row["name"].as_str().unwrap()) {
        scratch.write("copy.toml", adli(&["rules", "show", name, "--format", "toml", "--rules-path", INI]).ok());
        let perft = adli(&["rules", "perft", name, "--depth", "3", "--rules-path", INI]).ok();
        assert_eq!(scratch.adli(&["rules", "perft", "copy.toml", "--depth", "3"]).ok(), perft, "{name}");
        let embedded =
            piped(&["convert", "--rules", name, "--rules-path", INI, "--embed-rules"], "[Event \"?\"] *").ok();
        assert_eq!(piped(&["check", "--format", "jsonl"], &embedded).objects()[0]["valid"], true, "{embedded}");
    }
}

#[test]
fn a_bad_section_is_refused_by_its_key_and_line() {
    let cases = [
        "[mine:chess]\nmustCaptur = true",
        "[mine:chess]\nmustCapture = yes",
        "[mine:chess]\n\nmust capture",
        "[mine:ches]",
        "[mine:chess]\ncastlingRookKingsideFile = g",
        "[mine:chess]\nmobilityRegionWhitePawn = *2 *4",
        "[mine:chess]\n[mine:shogi]",
        "[base:chess]\nconnectN = 4\n[mine:base]",
        "[mine:duck]",
        "[mine:chess]\npromotionPieceTypes = qx",
        "[mine:chess]\npromotionPieceTypesBlack = q",
        "[mine:chess]\nflagRegion = d4-e5",
        "[mine:chess]\nmaxFile = j",
        "[mine:chess]\ncustomPiece1 = n",
        "[mine:chess]\ncustomPiece1 = n:mafW",
        "[mine:chess]\nstartFen = rnbq1bnr/8/8/8/8/8/8/RNBKKBNR w",
        "[mine:3check]\nchecking = false",
        "mustCapture = true",
        "",
    ];
    let scratch = Scratch::new();
    let refusal = |text| {
        scratch.write("mine.ini", text);
        scratch.adli(&["rules", "perft", "mine", "--depth", "1", "--rules-path", "mine.ini"]).transcript()
    };
    assert_snapshot!("bad-sections", cases.map(refusal).concat());
}

#[test]
fn a_broken_ruleset_stops_only_the_games_that_need_it() {
    let scratch = Scratch::new();
    scratch.write("atomic.toml", "extends = 'chess'\nrules.drops = 'yes'");
    scratch.write(
        "own.ini",
        "[rows:chess]\nconnectN = 4\n\n[greedy:chess]  ; as it says\r\n  mustCapture=true # always\r\n",
    );
    scratch.write(
        "games.pgn",
        ["atomic", "rows", "greedy", "chess"].map(|name| format!("[Variant \"{name}\"]\n1. e4 *\n\n")).concat(),
    );
    let errors =
        scratch.adli(&["convert", "games.pgn", "--rules-path", ".", "--to", "csv", "--columns", "ruleset,error"]);
    assert_eq!(errors.stdout, "ruleset,error\n,bad-rules\n,bad-rules\ngreedy,\nchess,\n");
}

#[test]
fn a_ruleset_that_cannot_mean_what_it_says_is_warned_of() {
    let cases = [
        "rules.goal = 'a8-h8'",
        "start = ['rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w - - 0 1']",
        "start = ['rnbqkbnr/8/pppppppp/8/8/PPPPPPPP/8/RNBQKBNR w KQkq - 0 1']",
    ];
    let scratch = Scratch::new();
    scratch.write("game.pgn", "*");
    let warning = |keys| {
        scratch.write("mine.toml", format!("extends = 'chess'\n{keys}"));
        let warned = scratch.adli(&["rules", "perft", "mine.toml", "--depth", "0"]).stderr;
        assert!(scratch.adli(&["check", "--rules", "mine.toml", "game.pgn"]).stderr.contains(&warned));
        warned
    };
    assert_snapshot!("doubts", cases.map(warning).concat());
}

#[test]
fn wedges_point_at_the_enemy_and_promoted_forms_have_their_sign() {
    let show = |options: &[&str]| {
        adli(&[&["show", "--rules", "shogi", "--moves", "1. Pc4 Pg6 2. Bxh8=H"], options].concat()).ok()
    };
    assert!(show(&[]).contains(" 8  .  r  .  .  .  .  .[+B] .\n"), "{}", show(&[]));
    let turned =
        |svg: &str, side: &str| svg.lines().filter(|line| line.contains(side)).all(|line| line.contains("rotate(180"));
    assert!(turned(&show(&["--format", "svg"]), "<title>Gote rook"));
    assert!(!turned(&show(&["--format", "svg", "--flip"]), "<title>Gote rook"));
}

#[test]
fn a_search_names_promoted_forms_as_a_fen_does() {
    let game = "[Variant \"shogi\"] [FEN \"4k4/9/9/+P8/9/9/9/9/4K4[] w\"] Ke2 *";
    let hits = |search| piped(&["find", "--format", "jsonl", search], game).objects().len();
    assert_eq!(["pieces('+P', 'a6')", "material('K+PvK')", "pieces('GP')"].map(hits), [1, 1, 0]);
}

#[test]
fn an_sfen_is_the_position_that_it_means() {
    let verdict = |fen| {
        piped(&["check", "--format", "jsonl"], format!("[Variant \"shogi\"] [FEN \"{fen}\"] *")).objects().remove(0)
    };
    assert_eq!(verdict("4k4/9/9/9/9/9/9/9/4K4 b 2Pr 3")["final_fen"], "4k4/9/9/9/9/9/9/9/4K4[PPr] w - - 0 2");
}

#[test]
fn embedded_rules_inherit_nothing_that_the_ruleset_dropped() {
    let scratch = Scratch::new();
    let foot = "[pieces.foot]\nletter = 'P'\nmoves = 'fW'\nrole = 'pawn'";
    scratch.write("mine.toml", format!("extends = 'minishogi'\nwithout = ['pawn']\n{foot}"));
    scratch.write("game.pgn", "[FEN \"4k/5/5/P4/K4[P] w\"] P@a3 *");
    let embedded = scratch.adli(&["convert", "--rules", "mine.toml", "--embed-rules", "game.pgn"]).ok();
    assert_eq!(piped(&["check", "--format", "jsonl"], &embedded).objects()[0]["valid"], true, "{embedded}");
}

#[test]
fn a_position_repeats_though_a_pawn_has_gone_round() {
    let tags = "[VariantMen \"P:fmWfcFbmF\"] [FEN \"4k1n1/8/8/8/8/4P3/8/4K3 w\"]";
    let game = format!("{tags} {}*", "e4 Nf6 e4d3 Ng8 d4 Nf6 d4e3 Ng8 ".repeat(2));
    assert_eq!(piped(&["check", "--format", "jsonl"], &game).objects()[0]["claims"][0], "repetition");
}

#[test]
fn gating_does_not_make_a_descriptive_game_algebraic() {
    let written = piped(&["convert", "--notation", "descriptive"], "[Variant \"seirawan\"] Nf3/H e5 *").ok();
    assert_eq!(piped(&["check", "--format", "jsonl"], &written).objects()[0]["valid"], true, "{written}");
}

#[test]
fn records_of_other_programs_are_not_misread() {
    let verdict = |game: &str| piped(&["check", "--format", "jsonl"], game).objects().remove(0);
    let embassy = verdict("[Variant \"Capablanca\"] [FEN \"r3k4r/10/10/10/10/10/10/R3K4R b KQkq - 0 1\"] O-O *");
    assert_eq!(embassy["final_fen"], "r5rk2/10/10/10/10/10/10/R3K4R w KQ - 1 2");
    assert_eq!(verdict("[Variant \"shogi\"] Pc4 Pg6 Bxh8+ *")["diagnostics"][0]["code"], "ambiguous-move");
    let exploded = verdict("[Variant \"atomic\"] [FEN \"8/8/8/8/8/8/8/4K3 b\"] 1-0");
    assert_eq!(exploded["ending"], "king-exploded");
    assert_eq!(verdict("[Variant \"shogi\"] [FEN \"4k4/9/4P4/9/9/9/9/9/9[G] w\"] G@e8# 1-0")["ending"], "checkmate");
}

#[test]
fn a_taken_king_stays_in_hand() {
    let verdict =
        piped(&["check", "--format", "jsonl"], "1G1/g2/2L/E2[LEcc] b - - variant dobutsu;").objects().remove(0);
    assert_eq!(verdict["final_fen"], "1G1/g2/2L/E2[LEcc] b - - 0 1");
}
