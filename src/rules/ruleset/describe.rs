//! A ruleset in plain words, for `rules show`, `rules diff` and the reasons behind faults.

use super::Ruleset;
use crate::{
    rules::{
        board::{Geometry, MovePattern, Passage, Purpose, SquareSet},
        engine::{Baring, ClaimRule, Ending, EndingRule, Kind, NoMen, Stalemate},
    },
    words::list,
};

/// One fact about a ruleset.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Row {
    pub section: Section,
    /// The same in every ruleset, so that two can be laid side by side.
    pub topic: String,
    pub text: String,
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
    pub(crate) fn provenance(&self, row: &Row) -> Option<&'static str> {
        let assumed = self.spec.assumed.contains(&row.topic).then_some("assumed");
        assumed.or(self.spec.source.as_ref().map(|_| "sourced"))
    }
}

/// Every rule. One that most games lack has a row only where it applies.
pub(crate) fn rows(ruleset: &Ruleset) -> Vec<Row> {
    let (laws, names, geometry) = (ruleset.laws(), &ruleset.names, ruleset.geometry());
    let mut rows = Vec::new();
    let mut section = Section::Board;
    let mut row = |section, topic: &str, text: &str| rows.push(Row { section, topic: topic.into(), text: text.into() });

    row(section, "board", &format!("{} files by {} ranks", geometry.files, geometry.ranks));
    row(section, "array", &list(ruleset.spec.start.iter().filter_map(|fen| fen.split_whitespace().next()), "or"));
    for kind in laws.kinds() {
        row(Section::Pieces, names.piece(kind), &movement(ruleset, kind));
    }

    section = Section::Moves;
    let choices = list(laws.promotion.iter().map(|&kind| names.piece(kind)), "or");
    let rank = geometry.rank(laws.promotion_zone.lowest()) + 1;
    let rank = if rank == geometry.ranks { "the last rank".into() } else { format!("rank {rank}") };
    row(section, "promotion", &if choices.is_empty() { "none".into() } else { format!("on {rank}, to {choices}") });
    row(
        section,
        "en passant",
        if laws.en_passant { "a pawn can be taken on the square that it has just passed" } else { "none" },
    );
    let castling = laws.castling.map_or("none".into(), |castling| {
        let [short, long] = castling.files.map(|file| char::from(b'a' + file));
        let from = if castling.free { "from any file " } else { "" };
        format!("with a {}: the king goes {from}to the {short} or {long} file", names.piece(castling.partner))
    });
    row(section, "castling", &castling);
    let check = match laws.king {
        None => "none: no piece is royal",
        Some(_) if !laws.king_safety => "a king may be left attacked",
        Some(_) if !laws.giving_check => "no move may leave either king attacked",
        Some(_) => "a king may not be left attacked",
    };
    row(section, "check", check);
    let mechanisms = [
        (!laws.facing_kings, "facing kings", "the kings may not face each other on an open file"),
        (laws.forced_capture, "forced capture", "a side that can capture must"),
        (laws.drops, "drops", "a captured piece changes sides, and may be put on an empty square as a move"),
        (
            laws.explosions,
            "explosions",
            "a capture also removes the captor and all but pawns beside it; a king cannot capture",
        ),
    ];
    for (_, topic, text) in mechanisms.into_iter().filter(|&(applies, ..)| applies) {
        row(section, topic, text);
    }

    section = Section::Endings;
    let usual = [EndingRule::Checkmate, EndingRule::Baring, EndingRule::Stalemate];
    for &rule in laws.ending_order.iter().filter(|&rule| laws.has(*rule) || usual.contains(rule)) {
        row(section, topic(rule), &ending(ruleset, rule));
    }
    let order: Vec<_> = laws.ending_order.iter().filter(|&&rule| laws.has(rule)).map(|&rule| topic(rule)).collect();
    row(section, "order", &order.join(", then "));
    let claims = laws.claims.iter().map(|claim| match claim {
        ClaimRule::Repetition => "threefold repetition",
        ClaimRule::PerpetualCheck => "perpetual check",
        ClaimRule::FiftyMoves => "fifty moves",
        ClaimRule::InsufficientMaterial => "insufficient material",
    });
    let claims = list(claims, "or");
    row(section, "claims", &if claims.is_empty() { "none".into() } else { format!("a draw, for {claims}") });
    rows
}

/// A topic on which two rulesets part.
#[derive(Debug, serde::Serialize)]
pub(crate) struct Difference {
    pub topic: String,
    pub texts: [String; 2],
}

pub(crate) fn differences(one: &Ruleset, other: &Ruleset) -> Vec<Difference> {
    let [mut ours, mut theirs] = [one, other].map(rows);
    let mut pairs = Vec::new();
    // A knight that is called a horse is the same piece.
    let is_renamed = |ours: &Row, theirs: &Row| {
        ours.section == Section::Pieces && (theirs.section, &theirs.text) == (Section::Pieces, &ours.text)
    };
    let same_topic = |ours: &Row, theirs: &Row| (ours.section, &ours.topic) == (theirs.section, &theirs.topic);
    for is_match in [&same_topic as &dyn Fn(&Row, &Row) -> bool, &is_renamed] {
        ours.retain(|row| {
            let partner = theirs.iter().position(|other| is_match(row, other)).map(|index| theirs.remove(index));
            partner.map(|partner| pairs.push([Some(row.clone()), Some(partner)])).is_none()
        });
    }
    pairs.extend(ours.into_iter().map(|row| [Some(row), None]).chain(theirs.into_iter().map(|row| [None, Some(row)])));
    let mut differences: Vec<_> = (pairs.into_iter())
        .filter_map(|pair| {
            let Row { section, topic, .. } = pair.iter().flatten().next()?.clone();
            let missing = if section == Section::Pieces { "no such piece" } else { "no such rule" };
            let texts = pair.map(|row| row.map_or(missing.into(), |row| row.text));
            (texts[0] != texts[1]).then_some((section, Difference { topic, texts }))
        })
        .collect();
    differences.sort_by_key(|&(section, _)| section);
    differences.into_iter().map(|(_, difference)| difference).collect()
}

/// The topic of the row that tells of a rule.
pub(crate) fn topic(rule: EndingRule) -> &'static str {
    match rule {
        EndingRule::KingLost => "king lost",
        EndingRule::NoMen => "no pieces",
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
        },
    };
    text.into()
}

/// How a piece moves, as a predicate: "leaps two squares diagonally".
pub(crate) fn movement(ruleset: &Ruleset, kind: Kind) -> String {
    let (piece, geometry) = (ruleset.laws().piece(kind), ruleset.geometry());
    let everywhere: u128 = geometry.select(|_| true);
    // Ways that differ only in direction make one phrase.
    let mut groups: Vec<(MovePattern, u128, Vec<_>)> = Vec::new();
    for &(way, from) in &piece.patterns {
        let (short, long) = (way.files.abs().min(way.ranks.abs()), way.files.abs().max(way.ranks.abs()));
        let shape = MovePattern { files: if short == long { 0 } else { short }, ranks: long, ..way };
        match groups.iter_mut().find(|(other, other_from, _)| (*other, *other_from) == (shape, from)) {
            Some((.., steps)) => steps.push((way.files, way.ranks)),
            None => groups.push((shape, from, vec![(way.files, way.ranks)])),
        }
    }
    let phrases = groups.iter().map(|&(shape, from, ref steps)| {
        let place = match from {
            _ if shape.first_move && (from == everywhere || from == geometry.on_rank(1)) => " on its first move".into(),
            _ if from == everywhere => String::new(),
            _ => format!(" from {}", zone(geometry, from)),
        };
        phrase(shape, steps) + &place
    });
    let mut text = phrases.collect::<Vec<_>>().join(", or ");
    if text.is_empty() {
        text.push_str("never moves");
    }
    if piece.confined_to != everywhere {
        text.push_str(&format!(", and stays within {}", zone(geometry, piece.confined_to)));
    }
    text
}

fn phrase(shape: MovePattern, steps: &[(i8, i8)]) -> String {
    let oblique = shape.files != 0;
    let length = match (oblique, shape.files, shape.ranks) {
        (true, 1, 2) => "two squares one way and one the other".into(),
        (true, short, long) => format!("{} squares one way and {} the other", number(long), number(short)),
        (false, _, 1) => "one square".into(),
        (false, _, long) => format!("{} squares", number(long)),
    };
    let unit = shape.ranks == 1;
    let verb = match shape.purpose {
        Purpose::CaptureOnly => "captures",
        _ if shape.range == 1 && unit => "steps",
        _ if shape.range == 1 && shape.passage == Passage::Open => "leaps",
        _ => "moves",
    };
    let distance = match shape.range {
        1 => length,
        MovePattern::UNLIMITED if unit => "any distance".into(),
        range if unit => format!("up to {range} squares"),
        MovePattern::UNLIMITED => format!("by any number of leaps of {length}"),
        range => format!("by up to {range} leaps of {length}"),
    };
    let passage = match shape.passage {
        Passage::Lame if !unit => " if no piece is in the way",
        Passage::Screened => " over exactly one piece",
        Passage::Hop => " over one piece, to the square just behind it",
        Passage::Open | Passage::Lame => "",
    };
    let quiet = if shape.purpose == Purpose::MoveOnly { " without capturing" } else { "" };
    let direction = if oblique { oblique_direction(steps) } else { format!(" {}", straight_direction(steps)) };
    format!("{verb} {distance}{direction}{quiet}{passage}")
}

fn number(count: i8) -> &'static str {
    ["no", "one", "two", "three"].get(usize::from(count.unsigned_abs())).unwrap_or(&"several")
}

fn straight_direction(steps: &[(i8, i8)]) -> String {
    /// Wider names first; each is used if it covers directions that no earlier one has.
    const NAMES: &[(&str, &[(i8, i8)])] = &[
        ("in any direction", &[(0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (-1, 1), (1, -1), (-1, -1)]),
        ("along rank or file", &[(0, 1), (0, -1), (1, 0), (-1, 0)]),
        ("diagonally", &[(1, 1), (-1, 1), (1, -1), (-1, -1)]),
        ("forward", &[(0, 1)]),
        ("backward", &[(0, -1)]),
        ("sideways", &[(1, 0), (-1, 0)]),
        ("diagonally forward", &[(1, 1), (-1, 1)]),
        ("diagonally backward", &[(1, -1), (-1, -1)]),
        ("to the left", &[(-1, 0)]),
        ("to the right", &[(1, 0)]),
        ("forward and left", &[(-1, 1)]),
        ("forward and right", &[(1, 1)]),
        ("backward and left", &[(-1, -1)]),
        ("backward and right", &[(1, -1)]),
    ];
    let mut left: Vec<_> = steps.iter().map(|(files, ranks)| (files.signum(), ranks.signum())).collect();
    let names = NAMES.iter().filter(|(_, directions)| {
        let covers = directions.iter().all(|direction| left.contains(direction));
        left.retain(|direction| !covers || !directions.contains(direction));
        covers
    });
    list(names.map(|(name, _)| name), "or")
}

fn oblique_direction(steps: &[(i8, i8)]) -> String {
    if steps.len() == 8 {
        return String::new();
    }
    let side = |distance: i8, plus, minus| format!("{} {}", distance.abs(), if distance > 0 { plus } else { minus });
    let steps = steps
        .iter()
        .map(|&(files, ranks)| format!("{} and {}", side(ranks, "forward", "back"), side(files, "right", "left")));
    format!(" (only {})", list(steps, "or"))
}

/// A rectangle by its corners; any other zone square by square.
fn zone(geometry: Geometry, squares: u128) -> String {
    let (Some(first), Some(last)) = (squares.squares().next(), squares.squares().last()) else {
        return "no square".into();
    };
    let files = geometry.file(first)..=geometry.file(last);
    let rectangle: u128 =
        geometry.select(|square| files.contains(&geometry.file(square)) && (first..=last).contains(&square));
    if first != last && rectangle == squares {
        format!("{}-{}", geometry.name(first), geometry.name(last))
    } else {
        list(squares.squares().map(|square| geometry.name(square)), "or")
    }
}
