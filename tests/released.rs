//! A program that names every released item of the library, with its type. It may be added to, and never changed.

#![expect(clippy::type_complexity, reason = "each type is spelled out, as that is what is pinned")]

use std::{
    borrow::Cow,
    error::Error,
    fmt::{Debug, Display},
    hash::Hash,
    io,
    num::NonZeroUsize,
    ops::ControlFlow,
    path::PathBuf,
    sync::{Arc, atomic::AtomicBool},
};

use adli::{
    Claim, Code, Color, Column, Cursor, Diagnostic, Ending, Exporter, Filter, FilterError, Format, Game, Move, Numbers,
    Outcome, OwnedGame, Piece, Position, PositionError, Reader, RulesError, Ruleset, Rulesets, Scan, Search, Severity,
    Square, Table, TableBatch, Tensor, TensorBatch, Tensors, Texts, Values,
};

/// Each variant's name in code, and the name that reports give it.
macro_rules! names {
    ($type:ident: $($variant:ident $name:literal),+) => {
        $(assert_eq!($type::$variant.as_str(), $name);)+
    };
}

#[test]
fn enums_keep_their_variants_and_names() {
    names!(Outcome: WhiteWins "1-0", BlackWins "0-1", Draw "1/2-1/2");
    names!(Severity: Warning "warning", Error "error");
    names!(Claim: Repetition "repetition", PerpetualCheck "perpetual-check", FiftyMoves "fifty-moves",
        InsufficientMaterial "insufficient-material");
    names!(Ending: Checkmate "checkmate", Stalemate "stalemate", BareKing "bare-king", CounterBare "counter-bare",
        KingCaptured "king-captured", KingExploded "king-exploded", GoalReached "goal-reached",
        CheckCount "check-count", NoMen "no-men");
    names!(Code:
        IllegalMove "illegal-move", AmbiguousMove "ambiguous-move",
        UnreadableMove "unreadable-move", MoveAfterEnd "move-after-end",
        WrongResult "wrong-result", ResultMismatch "result-mismatch",
        UnclosedComment "unclosed-comment", UnclosedVariation "unclosed-variation",
        MisplacedVariation "misplaced-variation", BadFen "bad-fen",
        ImpossibleFen "impossible-fen", UnknownVariant "unknown-variant",
        BadRules "bad-rules", BadRecord "bad-record",
        GameTooLong "game-too-long", VariationTooDeep "variation-too-deep",
        SloppyNotation "sloppy-notation", WrongCheckMark "wrong-check-mark",
        WrongCaptureMark "wrong-capture-mark", WrongMoveNumber "wrong-move-number",
        OpenResult "open-result", MissingMarker "missing-marker",
        NullMove "null-move", RunawayComment "runaway-comment",
        StrayText "stray-text", TextOutsideGame "text-outside-game",
        GuessedReading "guessed-reading", GuessedEncoding "guessed-encoding",
        MalformedTag "malformed-tag", IgnoredFenField "ignored-fen-field",
        BadDate "bad-date", BadRating "bad-rating",
        BadResultTag "bad-result-tag", WrongPlyCount "wrong-ply-count",
        TooManyFaults "too-many-faults");
    let formats = [Format::Pgn, Format::Json, Format::Jsonl, Format::Csv, Format::Parquet, Format::Epd];
    assert_eq!(format!("{formats:?}"), "[Pgn, Json, Jsonl, Csv, Parquet, Epd]");
}

/// Compiling is the test.
#[expect(dead_code)]
fn signatures<'a>(game: Game<'a>, diagnostic: Diagnostic) {
    type Rules = Result<Arc<Ruleset>, RulesError>;
    let _: fn(&'a [u8]) -> Reader<'a> = Reader::new;
    let _: fn(Reader<'a>, Rulesets) -> Reader<'a> = Reader::rulesets;
    let _: [fn(Reader<'a>, Arc<Ruleset>) -> Reader<'a>; 2] = [Reader::rules, Reader::default_rules];
    let _: for<'r> fn(&'r mut Reader<'a>) -> io::Result<Option<Game<'r>>> = Reader::next_game;
    let _: fn(Format, Vec<u8>) -> io::Result<Exporter<Vec<u8>>> = Exporter::new;
    let _: fn(&mut Exporter<Vec<u8>>, &Game<'_>) -> io::Result<()> = Exporter::write;
    let _: fn(Exporter<Vec<u8>>) -> io::Result<Vec<u8>> = Exporter::finish;
    let _: fn(&str) -> Result<Filter, FilterError> = str::parse;
    let _: fn(&Filter, &Game<'_>) -> bool = Filter::matches;
    let _: fn() -> Rulesets = Rulesets::new;
    let _: fn(&Rulesets, &str) -> Rules = Rulesets::get;
    let _: fn(&mut Rulesets, PathBuf) -> Rules = Rulesets::load;
    let _: fn(&mut Rulesets, &str) -> Rules = Rulesets::load_text;
    let _: fn(&Ruleset) -> &str = Ruleset::name;
    let _: fn(Code) -> Severity = Code::severity;
    let _: fn(&Diagnostic) -> bool = Diagnostic::is_error;

    let _: (u64, u64, u32, bool) = (game.number(), game.line(), game.plies(), game.is_valid());
    let _: (Option<Cow<'a, str>>, Option<(&'a str, Cow<'a, str>)>) = (game.tag(""), game.tags().next());
    let _: (Option<&'a Ruleset>, &'a [Diagnostic]) = (game.ruleset(), game.diagnostics());
    let _: ([Option<Outcome>; 2], Option<Ending>) = ([game.result(), game.outcome()], game.ending());
    let _: (Vec<String>, Vec<Claim>, Option<String>) = (game.moves(), game.claims(), game.final_fen());
    let Diagnostic { code, line, column, ply, message, help, .. } = diagnostic;
    let _: (Code, u64, u64, Option<u32>, String, Option<String>) = (code, line, column, ply, message, help);

    fn value<T: Copy + Debug + Eq + Send + Sync>() {}
    fn key<T: Hash + Display>() {}
    fn ordered<T: Ord + Hash>() {}
    fn error<T: Error + Send + Sync + 'static>() {}
    fn shared<T: Debug + Send + Sync>() {}
    fn data<T: Clone + Debug + Eq + Send + Sync>() {}
    fn catalog<T: Clone + Default + Send + Sync>() {}
    fn sent<T: Send>() {}
    let _ = [value::<Code>, value::<Severity>, value::<Outcome>, value::<Ending>, value::<Claim>, value::<Format>];
    let _ = [
        key::<Code>,
        key::<Outcome>,
        key::<Ending>,
        key::<Claim>,
        ordered::<Code>,
        ordered::<Severity>,
        ordered::<Claim>,
    ];
    let _ = [error::<FilterError>, error::<RulesError>, shared::<Filter>, shared::<Ruleset>, data::<Diagnostic>];
    let _ = [catalog::<Rulesets>, sent::<Reader<'a>>, sent::<Exporter<Vec<u8>>>];
}

#[expect(dead_code)]
fn positions(position: Position, ruleset: &Ruleset, error: PositionError) {
    type Tried<T> = Result<T, PositionError>;
    let _: fn(Arc<Ruleset>) -> Position = Position::new;
    let _: fn(Arc<Ruleset>, &str) -> Tried<Position> = Position::from_fen;
    let _: fn(&Position, &str) -> Tried<Move> = Position::parse_move;
    let _: fn(&Position, &str) -> Tried<Position> = Position::after;
    let _: [fn(&Position, Move) -> Tried<String>; 2] = [Position::san, Position::uci];
    let _: fn(&mut Position, Move) -> Tried<()> = Position::play;
    let _: fn(&Position, Square) -> Option<Piece> = Position::piece_at;
    let _: (&Arc<Ruleset>, Color, bool) = (position.ruleset(), position.turn(), position.is_check());
    let _: ([u32; 2], String) = ([position.move_number(), position.halfmoves()], position.fen());
    let _: (Option<Outcome>, Option<Ending>) = (position.outcome(), position.ending());
    let _: (Option<(Square, Piece)>, Option<(Piece, u8)>) = (position.pieces().next(), position.pockets().next());
    let _: Vec<Move> = position.legal_moves();
    let _: (Option<&str>, [u8; 2]) = (ruleset.piece_names().next(), [ruleset.files(), ruleset.ranks()]);
    let _: bool = matches!(error, PositionError::IllegalMove(_));

    let _: [fn(Move) -> Option<Square>; 2] = [Move::from, Move::to];
    let _: [fn(Move) -> Option<Piece>; 3] = [Move::piece, Move::captured, Move::promotion];
    let _: [fn(Move) -> bool; 2] = [Move::is_castling, Move::is_en_passant];
    let _: fn(Piece) -> (Color, char, usize) = |piece| (piece.color(), piece.letter(), piece.kind());
    let _: fn(&str) -> Option<Square> = Square::named;
    let Square { file, rank, .. } = const { Square::new(0, 0) };
    let _: ([u8; 2], [Color; 2]) = ([file, rank], [Color::White, !Color::Black]);

    fn value<T: Copy + Debug + Eq + Hash + Send + Sync>() {}
    fn owned<T: Clone + Debug + Default + Display + Eq + Hash + Send + Sync + 'static>() {}
    fn error_type<T: Error + Send + Sync + 'static>() {}
    let _ = [
        value::<Move>,
        value::<Piece>,
        value::<Square>,
        value::<Color>,
        owned::<Position>,
        error_type::<PositionError>,
    ];
}

#[expect(dead_code)]
fn cursors<'a>(game: &'a Game<'a>, mut cursor: Cursor<'a>, search: Search) {
    let _: (&'a str, Option<Cursor<'a>>, OwnedGame) = (game.file(), game.cursor(), game.into());
    let _: fn(Game<'a>) -> OwnedGame = Game::into_owned;
    let _: fn(&OwnedGame) -> Game<'_> = OwnedGame::game;
    let _: (bool, u32, Position) = (cursor.forward(), cursor.ply(), cursor.position());
    let _: (Option<Move>, Option<String>) = (cursor.next_move(), cursor.next_san());
    let _: (Option<&'a str>, Option<u8>) = (cursor.comments().next(), cursor.nags().next());
    let _: [Option<Cursor<'a>>; 3] = [cursor.variations().next(), search.first(game), search.all(game).next()];
    let _: fn(&str) -> Result<Search, FilterError> = str::parse;

    fn owned<T: Clone + Debug + Send + Sync + 'static>() {}
    let _ = (owned::<OwnedGame>, cursor.clone());
}

#[expect(dead_code)]
fn scans(scan: Scan, table: Table, batch: TableBatch, column: Column) {
    let _: fn([PathBuf; 1]) -> Scan = Scan::new;
    let _: fn(Scan, Filter) -> Scan = Scan::filter;
    let _: fn(Scan, f64, u64) -> Scan = Scan::sample;
    let _: fn(Scan, u64) -> Scan = Scan::limit;
    let _: fn(Scan, usize) -> Scan = Scan::threads;
    let _: fn(Scan, Rulesets) -> Scan = Scan::rulesets;
    let _: fn(Scan, fn(&str)) -> Scan = Scan::on_warning;
    let _: fn(Scan, Arc<AtomicBool>) -> Scan = Scan::until;
    let _: [fn(Scan, Arc<Ruleset>) -> Scan; 2] = [Scan::rules, Scan::default_rules];
    let _: io::Result<u8> = scan.fold(|| 0, |_: &mut u8, _: &Game<'_>| {}, |_: &mut u8, _: u8| {});
    let _: io::Result<()> = scan.for_each_run(|| 0, |_: &mut u8, _: &Game<'_>| {}, |_: u8| ControlFlow::Break(()));
    let _: io::Result<()> = scan.for_each_batch(&table, |_: TableBatch| ControlFlow::Break(()));

    let _: [fn() -> Table; 2] = [Table::games, Table::moves];
    let _: fn(Search) -> Table = Table::hits;
    let _: [fn(Table, bool) -> Table; 2] = [Table::all_hits, Table::variations];
    let _: fn(Table, Vec<String>) -> Result<Table, FilterError> = Table::columns;
    let _: fn(&Table) -> TableBatch = Table::empty_batch;
    let _: (usize, Vec<Column>, [u64; 2]) =
        (batch.rows, batch.columns, [batch.invalid_games, batch.unreadable_records]);
    let _: (String, Vec<bool>) = (column.name, column.is_present);
    let texts = |texts: Texts| drop::<(usize, String, Vec<usize>)>((texts.iter().count(), texts.joined, texts.offsets));
    match column.values {
        Values::Boolean(values) => drop::<Vec<bool>>(values),
        Values::Integer(values) => drop::<Vec<i64>>(values),
        Values::Real(values) => drop::<Vec<f64>>(values),
        Values::Text(values) => texts(values),
        Values::List { items, offsets, .. } => drop::<(Texts, Vec<usize>)>((items, offsets)),
        _ => {}
    }
}

#[expect(dead_code)]
fn tensors(scan: Scan, tensors: Tensors, batch: TensorBatch, tensor: Tensor) {
    let _: fn(NonZeroUsize) -> Tensors = Tensors::new;
    let _: fn(Tensors, bool) -> Tensors = Tensors::legal_moves;
    let _: io::Result<()> = scan.for_each_tensor_batch(&tensors, |_: TensorBatch| ControlFlow::Break(()));
    let _: fn(&Position) -> TensorBatch = TensorBatch::of;
    let _: (usize, Option<Tensor>) = (batch.rows(), batch.into_tensors().next());
    let _: (&'static str, Vec<usize>) = (tensor.name, tensor.shape);
    match tensor.numbers {
        Numbers::Bool(numbers) => drop::<Vec<bool>>(numbers),
        Numbers::U8(numbers) => drop::<Vec<u8>>(numbers),
        Numbers::I16(numbers) => drop::<Vec<i16>>(numbers),
        Numbers::I64(numbers) => drop::<Vec<i64>>(numbers),
        Numbers::F32(numbers) => drop::<Vec<f32>>(numbers),
        _ => {}
    }
}

#[expect(dead_code)]
fn options(read: adli::ReadOptions, error: adli::Error) {
    type Text = Option<String>;
    let _: Result<Scan, adli::Error> = Scan::with_options([""], &adli::ReadOptions::default());
    let _: [Text; 3] = [read.filter, read.rules, read.default_rules];
    let _: [Text; 5] = [read.from_format, read.from_columns, read.from_letters, read.from_notation, read.encoding];
    let _: (Option<u64>, Option<f64>, u64, Option<NonZeroUsize>) = (read.limit, read.sample, read.seed, read.threads);
    let _: (Option<PathBuf>, [Vec<PathBuf>; 3]) = (read.aliases, [read.openings, read.repertoire, read.rules_path]);
    let _: Vec<String> = read.player;
    match error {
        adli::Error::Option { name, message, .. } => drop::<(&'static str, String)>((name, message)),
        adli::Error::Request(message) => drop::<String>(message),
        adli::Error::Rules(error) => drop::<RulesError>(error),
        adli::Error::Io(error) => drop::<io::Error>(error),
        _ => {}
    }
}

#[cfg(feature = "tools")]
#[expect(dead_code)]
mod tools {
    use adli::{
        AnalyseOptions, Drawing, Duplicate, DuplicateOptions, Error, FixOptions, Remark, RepairCounts, SolveOptions,
        Solved, Stats, StatsOptions,
    };

    use super::{Arc, AtomicBool, ControlFlow, Game, PathBuf, Position, Scan, io};

    type Text = Option<String>;

    fn fix(remark: Remark, counts: RepairCounts) {
        let _: fn(Scan, &FixOptions, Vec<u8>, fn(Remark)) -> Result<RepairCounts, Error> = Scan::fix;
        let _: fn(Scan, &FixOptions, PathBuf, fn(Remark)) -> Result<RepairCounts, Error> = Scan::fix_to_file;
        let _: [bool; 2] = [FixOptions::default().guess, remark.is_change];
        let _: ([String; 2], [u64; 2]) = ([remark.file, remark.message], [remark.line, remark.column]);
        let _: [u64; 5] = [counts.games, counts.repaired, counts.changes, counts.guesses, counts.invalid];
    }

    fn analyse() {
        let AnalyseOptions { engine, nodes, depth, movetime, engine_options, .. } = AnalyseOptions::default();
        let _: (PathBuf, Vec<String>) = (engine, engine_options);
        let _: (Option<u64>, Option<u32>, Option<std::time::Duration>) = (nodes, depth, movetime);
        let _: fn(&Scan, &AnalyseOptions, fn(adli::OwnedGame) -> ControlFlow<()>) -> Result<(), Error> = Scan::analyse;
    }

    fn stats() {
        let options = StatsOptions::default();
        let _: fn(&Scan, &StatsOptions) -> Result<Stats, Error> = Scan::stats;
        let _: [Text; 6] = [options.report, options.by, options.root, options.sprt, options.sort, options.points];
        let _: ([Vec<String>; 2], Option<u8>) = ([options.tiebreaks, options.anchors], options.depth);
        let _: ([u64; 2], Option<usize>, bool) = ([options.min_games, options.max_rows], options.top, options.pictures);
        let _: fn(&Stats) -> u64 = Stats::games;
        let _: [fn(&Stats) -> Result<String, Error>; 3] = [Stats::json, Stats::csv, Stats::html];
    }

    fn solve(solved: Solved) {
        let SolveOptions { moves, mate, max_nodes, max_memory, stop, .. } = SolveOptions::default();
        let _: (Option<u32>, bool, u64, usize, Arc<AtomicBool>) = (moves, mate, max_nodes, max_memory, stop);
        let _: fn(&Position, &SolveOptions) -> Result<Solved, Error> = Position::solve;
        let _: fn(&Scan, &SolveOptions, fn(Solved) -> ControlFlow<()>) -> Result<(), Error> = Scan::solve;
        let _: [Text; 5] = [solved.id, solved.ruleset, solved.fen, solved.stipulation, solved.reason];
        let _: (String, u64, Option<u32>) = (solved.file, solved.game, solved.moves);
        let _: ([Option<&str>; 2], [Vec<String>; 2]) = ([solved.result, solved.verdict], [solved.keys, solved.line]);
    }

    fn duplicates(duplicate: Duplicate) {
        let _: fn(&Scan, &DuplicateOptions) -> io::Result<Vec<Duplicate>> = Scan::duplicates;
        let _: bool = DuplicateOptions::default().fuzzy;
        let _: ([(String, u64); 2], String) = ([duplicate.copy, duplicate.kept], duplicate.message);
    }

    fn drawing() {
        let _: fn(&Position) -> Drawing = Drawing::of;
        let _: fn(&Game<'_>, u32) -> Option<Drawing> = Drawing::of_game;
        let _: fn(Drawing, bool) -> Drawing = Drawing::flipped;
        let _: fn(Drawing) -> Drawing = Drawing::without_caption;
        let _: [fn(&Drawing) -> String; 2] = [Drawing::svg, Drawing::text];
    }
}
