//! A ruleset in plain words, for `rules show`, `rules diff` and the reasons behind faults.

mod movement;

pub(crate) use self::movement::movement;
use self::movement::zone;
use super::Ruleset;
use crate::{
    rules::{
        board::SquareSet,
        engine::{Baring, ClaimRule, Ending, EndingRule, Kind, NoMen, Stalemate},
    },
    words::list,
};

/// One fact about a ruleset.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct DescribedRule {
    pub topic: Topic,
    pub text: String,
}

/// What a row tells of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Topic {
    Board,
    Start,
    OtherStarts,
    Piece(Kind),
    Promotion,
    EnPassant,
    Castling,
    Check,
    FacingKings,
    ForcedCapture,
    Drops,
    Explosions,
    Ending(EndingRule),
    Order,
    Claims,
}

impl Topic {
    /// What `rules diff` and the key `assumed` call it. These names never change.
    pub fn name(self, ruleset: &Ruleset) -> &str {
        match self {
            Topic::Board => "board",
            Topic::Start => "array",
            Topic::OtherStarts => "other arrays",
            Topic::Piece(kind) => ruleset.names.piece(kind),
            Topic::Promotion => "promotion",
            Topic::EnPassant => "en passant",
            Topic::Castling => "castling",
            Topic::Check => "check",
            Topic::FacingKings => "facing kings",
            Topic::ForcedCapture => "forced capture",
            Topic::Drops => "drops",
            Topic::Explosions => "explosions",
            Topic::Ending(rule) => topic(rule),
            Topic::Order => "order",
            Topic::Claims => "claims",
        }
    }

    pub fn section(self) -> Section {
        match self {
            Topic::Board | Topic::Start | Topic::OtherStarts => Section::Board,
            Topic::Piece(_) => Section::Pieces,
            Topic::Ending(_) | Topic::Order | Topic::Claims => Section::Endings,
            _ => Section::Moves,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Section {
    Board,
    Pieces,
    Moves,
    Endings,
}

impl Ruleset {
    /// "sourced" or "assumed", if the ruleset names a source.
    pub(crate) fn provenance(&self, row: &DescribedRule) -> Option<&'static str> {
        let is_assumed = |topic: Topic| self.spec.assumed.iter().any(|assumed| assumed == topic.name(self));
        let assumed = is_assumed(row.topic) || (row.topic == Topic::OtherStarts && is_assumed(Topic::Start));
        if assumed { Some("assumed") } else { self.spec.source.is_some().then_some("sourced") }
    }
}

/// Every rule. One that most games lack has a row only where it applies.
pub(crate) fn rows(ruleset: &Ruleset) -> Vec<DescribedRule> {
    let laws = ruleset.laws();
    let names = &ruleset.names;
    let geometry = ruleset.geometry();
    let mut rows = Vec::new();
    let mut row = |topic, text: &str| rows.push(DescribedRule { topic, text: text.into() });

    row(Topic::Board, &format!("{} files by {} ranks", geometry.files, geometry.ranks));
    row(Topic::Start, &start(ruleset, 0));
    if ruleset.start_count() > 1 {
        row(Topic::OtherStarts, &list((1..ruleset.start_count()).map(|index| start(ruleset, index)), "or"));
    }
    for kind in laws.kinds() {
        row(Topic::Piece(kind), &piece(ruleset, kind));
    }

    let choices = list(laws.promotion.iter().map(|&kind| names.piece(kind)), "or");
    let rank = geometry.rank(laws.promotion_zone.lowest()) + 1;
    let rank = if rank == geometry.ranks { "the last rank".into() } else { format!("rank {rank}") };
    row(Topic::Promotion, &if choices.is_empty() { "none".into() } else { format!("on {rank}, to {choices}") });
    row(
        Topic::EnPassant,
        if laws.en_passant { "a pawn can be taken on the square that it has just passed" } else { "none" },
    );
    let castling = laws.castling.map_or("none".into(), |castling| {
        let [short, long] = castling.files.map(|file| char::from(b'a' + file));
        let from = if castling.free { "from any file " } else { "" };
        let mirror = if castling.mirrored { ", or from the left half as in a mirror" } else { "" };
        format!("with a {}: the king goes {from}to the {short} or {long} file{mirror}", names.piece(castling.partner))
    });
    row(Topic::Castling, &castling);
    let check = match laws.king {
        None => "none: no piece is royal",
        Some(_) if !laws.king_safety => "a king may be left attacked",
        Some(_) if !laws.giving_check => "no move may leave either king attacked",
        Some(_) => "a king may not be left attacked",
    };
    row(Topic::Check, check);
    let mechanisms = [
        (!laws.facing_kings, Topic::FacingKings, "the kings may not face each other on an open file"),
        (laws.forced_capture, Topic::ForcedCapture, "a side that can capture must"),
        (laws.drops, Topic::Drops, "a captured piece changes sides, and may be put on an empty square as a move"),
        (
            laws.explosions,
            Topic::Explosions,
            "a capture also removes the captor and all but pawns beside it; a king cannot capture",
        ),
    ];
    for (_, topic, text) in mechanisms.into_iter().filter(|&(applies, ..)| applies) {
        row(topic, text);
    }

    let usual = [EndingRule::Checkmate, EndingRule::Baring, EndingRule::Stalemate];
    for &rule in laws.ending_order.iter().filter(|&rule| laws.has(*rule) || usual.contains(rule)) {
        row(Topic::Ending(rule), &ending(ruleset, rule));
    }
    let order: Vec<_> = laws.ending_order.iter().filter(|&&rule| laws.has(rule)).map(|&rule| topic(rule)).collect();
    row(Topic::Order, &order.join(", then "));
    let claims = laws.claims.iter().map(|claim| match claim {
        ClaimRule::Repetition => "threefold repetition",
        ClaimRule::PerpetualCheck => "perpetual check",
        ClaimRule::FiftyMoves => "fifty moves",
        ClaimRule::InsufficientMaterial => "insufficient material",
    });
    let claims = list(claims, "or");
    row(Topic::Claims, &if claims.is_empty() { "none".into() } else { format!("a draw, for {claims}") });
    rows
}

/// A starting position as FEN: only its board, if the rest is what one would expect.
fn start(ruleset: &Ruleset, index: usize) -> String {
    let text = &ruleset.start_fens[index];
    let usual = if ruleset.laws().castling.is_some() { " w KQkq - 0 1" } else { " w - - 0 1" };
    text.strip_suffix(usual).unwrap_or(text).into()
}

/// A piece's moves, and what the rules make of it where its name does not say so.
pub(super) fn piece(ruleset: &Ruleset, kind: Kind) -> String {
    let laws = ruleset.laws();
    let name = ruleset.names.piece(kind);
    let is_king = laws.king == Some(kind);
    let is_pawn = laws.pawn == Some(kind);
    let remarks = [
        (is_king != (name == "king"), if is_king { "; royal" } else { "; not royal" }),
        (is_pawn != (name == "pawn"), if is_pawn { "; counts as a pawn" } else { "; does not count as a pawn" }),
        (laws.piece(kind).minor, "; a minor piece"),
    ];
    let mut text = movement(ruleset, kind);
    for (applies, remark) in remarks {
        if applies {
            text += remark;
        }
    }
    text
}

/// The topic of the row that tells of a rule.
pub(crate) fn topic(rule: EndingRule) -> &'static str {
    match rule {
        EndingRule::KingLost => "king lost",
        EndingRule::NoMen => "no men",
        EndingRule::Goal => "goal",
        EndingRule::CheckLimit => "check limit",
        EndingRule::Checkmate => "checkmate",
        EndingRule::Baring => "baring",
        EndingRule::Stalemate => "stalemate",
    }
}

/// The rule that brings an ending about.
pub(crate) fn rule_behind(ending: Ending) -> EndingRule {
    match ending {
        Ending::Checkmate => EndingRule::Checkmate,
        Ending::Stalemate => EndingRule::Stalemate,
        Ending::BareKing | Ending::CounterBare => EndingRule::Baring,
        Ending::KingCaptured | Ending::KingExploded => EndingRule::KingLost,
        Ending::GoalReached => EndingRule::Goal,
        Ending::CheckCount => EndingRule::CheckLimit,
        Ending::NoMen => EndingRule::NoMen,
    }
}

/// What a ruleset makes of a rule.
pub(crate) fn ending(ruleset: &Ruleset, rule: EndingRule) -> String {
    let laws = ruleset.laws();
    let text = match rule {
        _ if !laws.has(rule) => "no such rule",
        EndingRule::KingLost if laws.explosions => "blowing up the other king wins",
        EndingRule::KingLost => "taking the king wins",
        EndingRule::NoMen if laws.no_men == NoMen::Wins => "the side with no pieces left wins",
        EndingRule::NoMen => "the side with no pieces left loses",
        EndingRule::Goal => {
            let (squares, answerable) = laws.goal.map_or((0, false), |goal| (goal.squares, goal.answerable));
            let answer = if answerable { "; Black draws by arriving straight after White" } else { "" };
            return format!("a king that reaches {} wins{answer}", zone(laws.geometry, squares));
        }
        EndingRule::CheckLimit => return format!("giving check {} times wins", laws.check_limit.unwrap_or_default()),
        EndingRule::Checkmate => "wins",
        EndingRule::Baring if laws.baring == Baring::Wins => "baring the king wins at once",
        EndingRule::Baring => "baring the king wins, unless it bares back on the very next move: a draw",
        EndingRule::Stalemate => match laws.stalemate {
            Stalemate::Draw => "a draw",
            Stalemate::StalematedLoses => "the stalemated side loses",
            Stalemate::StalematedWins => "the side that inflicts it loses",
            Stalemate::FewerPiecesWin => "the side with fewer pieces wins, and equal numbers draw",
        },
    };
    text.into()
}
