//! A program that names every released item of the library, with its type. It may be added to, and never changed.

use std::{
    borrow::Cow,
    error::Error,
    fmt::{Debug, Display},
    hash::Hash,
    io,
    path::PathBuf,
    sync::Arc,
};

use adli::{
    Claim, Code, Diagnostic, Ending, Exporter, Filter, FilterError, Format, Game, Outcome, Reader, RulesError, Ruleset,
    Rulesets, Severity,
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
