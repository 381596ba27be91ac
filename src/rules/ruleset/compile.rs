//! Checks a spec, and makes of it a ruleset that cannot be wrong.

use super::{
    Alphabet, Engine, PieceNames, Ruleset, at_any_width, describe,
    error::Fault,
    fen,
    fen_writer::fen_of,
    spec::{Piece, Role, Spec},
};
use crate::{
    rules::{
        board::{Geometry, MAX_SIDE, MAX_SQUARES, SquareSet},
        engine::{Baring, Castling, CastlingStyle, EndingRule, Goal, Kind, Laws, MAX_KINDS, PieceLaws, Tables},
        notation,
        notation::betza,
    },
    words::suggestion,
};

pub(super) fn compile(spec: Spec, family: Option<String>) -> Result<Ruleset, Fault> {
    let geometry = geometry(&spec)?;
    let alphabets = alphabets(&spec)?;
    let laws = Compiler { spec: &spec, geometry }.laws()?;
    refuse_contradictions(&spec, &laws)?;
    let names = PieceNames::new(&spec, alphabets, &laws);
    let engine = if geometry.area() <= 64 {
        Engine::Narrow(tables(&spec, &names, laws)?)
    } else {
        Engine::Wide(tables(&spec, &names, laws)?)
    };
    let start_fens = at_any_width!(Engine, &engine, tables => {
    (0..tables.start_count()).map(|start| fen_of(&tables.start(start), &names)).collect()
    });
    let ruleset = Ruleset { spec, family, from_headers: false, engine, names, start_fens };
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

/// The size of the board, as the first starting position shows it.
pub(super) fn geometry(spec: &Spec) -> Result<Geometry, Fault> {
    let fault = |message: String| Fault::new(&["start"], message);
    let first = spec
        .start
        .first()
        .ok_or_else(|| fault("`start` must give a starting position as FEN, unless `extends` does".into()))?;
    let fen =
        notation::fen::parse(first).map_err(|why| fault(format!("the starting position cannot be read: {why}")))?;
    let (files, ranks) = fen.size();
    let sides = 1..=usize::from(MAX_SIDE);
    if !sides.contains(&files) || !sides.contains(&ranks) || files * ranks > MAX_SQUARES {
        let limit = format!("{MAX_SQUARES} squares, and from 1 to {MAX_SIDE} files and ranks");
        return Err(fault(format!("the board is {files} by {ranks}; it may have at most {limit}")));
    }
    Ok(Geometry { files: files as u8, ranks: ranks as u8 })
}

/// The ruleset's own letters, and then each other alphabet. No letter may mean two pieces.
fn alphabets(spec: &Spec) -> Result<Vec<Alphabet>, Fault> {
    if !(1..=MAX_KINDS).contains(&spec.pieces.len()) {
        return Err(Fault::new(
            &["pieces"],
            format!("a ruleset needs from 1 to {MAX_KINDS} kinds of piece under `pieces`"),
        ));
    }
    let mut owners: [Option<&str>; 128] = [None; 128];
    let mut claim = |key: &[&str], name, text: &str| {
        let &[letter @ b'A'..=b'Z'] = text.as_bytes() else {
            let hint = if text.is_empty() {
                suggestion(name, spec.pieces.keys().map(String::as_str).filter(|&other| other != name))
            } else {
                String::new()
            };
            return Err(Fault::new(key, format!("the {name} needs one capital letter, from A to Z{hint}")));
        };
        match owners[usize::from(letter)].replace(name).filter(|&owner| owner != name) {
            Some(owner) => {
                Err(Fault::new(key, format!("the letter {text} is used twice: for the {owner} and for the {name}")))
            }
            None => Ok(letter),
        }
    };
    let own = spec.pieces.iter().map(|(name, piece)| claim(&["pieces", name, "letter"], name, &piece.letter));
    let own = Alphabet {
        name: spec.notation.alphabet.clone().unwrap_or_else(|| "standard".into()),
        letters: own.collect::<Result<_, _>>()?,
    };
    let mut alphabets = vec![own];
    for (title, changes) in &spec.alphabets {
        let mut letters = alphabets[0].letters.clone();
        for (name, letter) in changes {
            let key = ["alphabets", title, name];
            let name = spec.piece_named(name).ok_or_else(|| no_such_piece(spec, &key, name))?;
            let ordinal = spec.pieces.get_index_of(name).unwrap_or_default();
            letters[ordinal] = claim(&key, name, letter)?;
        }
        alphabets.push(Alphabet { name: title.clone(), letters });
    }
    Ok(alphabets)
}

fn no_such_piece(spec: &Spec, key: &[&str], name: &str) -> Fault {
    Fault::new(key, format!("no piece is called `{name}`{}", suggestion(name, spec.pieces.keys().map(String::as_str))))
}

struct Compiler<'a> {
    spec: &'a Spec,
    geometry: Geometry,
}

impl Compiler<'_> {
    fn laws(&self) -> Result<Laws, Fault> {
        let rules = &self.spec.rules;
        let geometry = self.geometry;
        let king = self.only(Role::King, "king")?;
        let promotion = rules.promotion.iter().map(|name| self.kind(&["rules", "promotion"], name));
        let promotion_rank = rules.promotion_rank.unwrap_or(geometry.ranks);
        if !(1..=geometry.ranks).contains(&promotion_rank) {
            return Err(Fault::new(&["rules", "promotion-rank"], format!("the board has no rank {promotion_rank}")));
        }
        let goal = self.zone(&["rules", "goal"], &rules.goal)?;
        Ok(Laws {
            geometry,
            pieces: self.spec.pieces.iter().map(|(name, piece)| self.piece(name, piece)).collect::<Result<_, _>>()?,
            king,
            pawn: self.only(Role::Pawn, "pawn")?,
            promotion: distinct(promotion.collect::<Result<Vec<_>, _>>()?),
            promotion_zone: geometry.select(|square| geometry.rank(square) + 1 >= promotion_rank),
            en_passant: rules.en_passant,
            castling: self.castling(king)?,
            drops: rules.drops,
            explosions: rules.explosions,
            check_limit: (rules.check_limit > 0).then_some(rules.check_limit),
            king_safety: rules.king_safety && king.is_some(),
            facing_kings: rules.facing_kings,
            giving_check: rules.giving_check,
            forced_capture: rules.forced_capture,
            stalemate: rules.stalemate,
            baring: rules.baring,
            no_men: rules.no_men,
            goal: goal.any().then_some(Goal { squares: goal, answerable: rules.goal_answerable }),
            ending_order: distinct(rules.ending_order.iter().copied().chain(EndingRule::USUAL_ORDER)),
            claims: distinct(rules.claims.iter().copied()),
        })
    }

    fn piece(&self, name: &str, piece: &Piece) -> Result<PieceLaws, Fault> {
        let everywhere: u128 = self.geometry.select(|_| true);
        let zone =
            |key, text: &Option<String>| text.as_ref().map(|text| self.zone(&["pieces", name, key], text)).transpose();
        let parse = |key, text: &str| {
            betza::parse(text).map_err(|why| Fault::new(&["pieces", name, key], format!("the {name}'s moves: {why}")))
        };
        let moves =
            piece.moves.as_deref().ok_or_else(|| Fault::new(&["pieces", name], format!("the {name} needs `moves`")))?;
        let home = if piece.role(name) == Role::Pawn { self.geometry.on_rank(1) } else { everywhere };
        let home = zone("first-moves-from", &piece.first_moves_from)?.unwrap_or(home);
        let mut sets = vec![(parse("moves", moves)?, everywhere)];
        match (&piece.extra_moves, zone("extra-moves-from", &piece.extra_moves_from)?) {
            (Some(extra), Some(from)) => sets.push((parse("extra-moves", extra)?, from)),
            (None, None) => {}
            _ => return Err(Fault::new(&["pieces", name], "`extra-moves` and `extra-moves-from` need each other")),
        }
        let patterns = sets.into_iter().flat_map(|(patterns, from)| {
            patterns.into_iter().map(move |pattern| (pattern, if pattern.first_move { from & home } else { from }))
        });
        Ok(PieceLaws {
            patterns: patterns.collect(),
            confined_to: zone("confined-to", &piece.confined_to)?.unwrap_or(everywhere),
            minor: piece.minor,
        })
    }

    fn castling(&self, royal: Option<Kind>) -> Result<Option<Castling>, Fault> {
        let rules = &self.spec.rules;
        if rules.castling == CastlingStyle::None {
            return Ok(None);
        }
        let king = royal.or_else(|| self.kind(&[], "K").ok()).ok_or_else(|| {
            Fault::new(&["rules", "castling"], "castling needs a piece with the role of king, or with the letter K")
        })?;
        let partner = match &rules.castling_with {
            Some(name) => self.kind(&["rules", "castling-with"], name)?,
            None => self.kind(&[], "R").map_err(|_| {
                Fault::new(
                    &["rules", "castling"],
                    "castling needs a piece with the letter R, or `castling-with`; `castling = \"none\"` turns it off",
                )
            })?,
        };
        let last = u32::from(self.geometry.files) - 1;
        let named = |files: [char; 2]| files.map(|file| u32::from(file).wrapping_sub('a'.into()));
        let [short, long] = rules.castling_files.map_or([last.saturating_sub(1), 2], named);
        // The partner lands beside the king, on the inner side.
        if !(1..=last).contains(&short) || long >= last {
            return Err(Fault::new(
                &["rules", "castling-files"],
                "`castling-files` must leave room on the board for king and partner",
            ));
        }
        let free = rules.castling == CastlingStyle::Free;
        let mirrored = rules.castling == CastlingStyle::Mirrored;
        Ok(Some(Castling { free, mirrored, king, partner, files: [short as u8, long as u8] }))
    }

    fn kind(&self, key: &[&str], name: &str) -> Result<Kind, Fault> {
        let ordinal = self.spec.piece(name).and_then(|name| self.spec.pieces.get_index_of(name));
        ordinal.map(Kind::nth).ok_or_else(|| no_such_piece(self.spec, key, name))
    }

    /// The one kind that has a role.
    fn only(&self, role: Role, title: &str) -> Result<Option<Kind>, Fault> {
        let mut holders = self.spec.pieces.iter().enumerate().filter(|(_, (name, piece))| piece.role(name) == role);
        match (holders.next(), holders.next()) {
            (Some((_, (first, _))), Some((_, (second, _)))) => Err(Fault::new(
                &["pieces", second, "role"],
                format!("the {first} and the {second} cannot both have the role of {title}"),
            )),
            (only, _) => Ok(only.map(|(ordinal, _)| Kind::nth(ordinal))),
        }
    }

    /// Squares and rectangles, such as `d1-f3 a4`.
    fn zone(&self, key: &[&str], text: &str) -> Result<u128, Fault> {
        let geometry = self.geometry;
        let corner = |name: &str| {
            let (file, rank) = notation::whole(notation::fen::square, name)?;
            let rank = rank.checked_sub(1)?;
            geometry.square(file, rank).is_some().then_some((file, rank))
        };
        let mut zone = 0;
        for part in text.split([' ', ',']).filter(|part| !part.is_empty()) {
            let (first, last) = part.split_once('-').unwrap_or((part, part));
            let Some((first, last)) = corner(first).zip(corner(last)) else {
                return Err(Fault::new(
                    key,
                    format!("`{part}` is neither a square of this board nor a rectangle such as d1-f3"),
                ));
            };
            let within = |line, a: u8, b: u8| (a.min(b)..=a.max(b)).contains(&line);
            let inside = |square| {
                within(geometry.file(square), first.0, last.0) && within(geometry.rank(square), first.1, last.1)
            };
            zone |= geometry.select::<u128>(inside);
        }
        Ok(zone)
    }
}

fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut kept = Vec::new();
    for item in items {
        if !kept.contains(&item) {
            kept.push(item);
        }
    }
    kept
}

fn refuse_contradictions(spec: &Spec, laws: &Laws) -> Result<(), Fault> {
    let no_king = laws.king.is_none();
    let unchecked = !laws.king_safety;
    let partner = laws.castling.map(|castling| castling.partner);
    let moves_first = |kind| laws.piece(kind).patterns.iter().any(|(pattern, _)| pattern.first_move);
    let contradictions = [
        (
            "castling",
            no_king && laws.castling.is_some_and(|castling| moves_first(castling.king)),
            "a king that is not royal cannot both castle and have first moves",
        ),
        (
            "castling-with",
            laws.castling.is_some_and(|castling| castling.partner == castling.king || partner == laws.pawn),
            "the king cannot castle with a king or a pawn",
        ),
        (
            "castling",
            partner.is_some_and(moves_first),
            "the king cannot castle with a piece that has first moves: FEN could not tell the two rights apart",
        ),
        ("baring", no_king && laws.baring != Baring::None, "baring needs a piece with the role of king"),
        ("goal", no_king && laws.goal.is_some(), "a goal needs a piece with the role of king"),
        ("goal-answerable", spec.rules.goal_answerable && laws.goal.is_none(), "`goal-answerable` needs a `goal`"),
        (
            "check-limit",
            laws.check_limit.is_some() && unchecked,
            "checks cannot be counted without a king and `king-safety`",
        ),
        (
            "check-limit",
            laws.check_limit.is_some() && !laws.giving_check,
            "checks cannot be counted where `giving-check` forbids them",
        ),
        ("giving-check", !laws.giving_check && unchecked, "check cannot be forbidden without a king and `king-safety`"),
        ("facing-kings", !laws.facing_kings && unchecked, "kings cannot be kept from facing without `king-safety`"),
        (
            "facing-kings",
            !laws.facing_kings && laws.explosions,
            "kings cannot be kept from facing where `explosions` stop a king from capturing",
        ),
        (
            "promotion",
            laws.king.is_some_and(|king| laws.promotion.contains(&king)),
            "a pawn cannot become a piece with the role of king",
        ),
        (
            "promotion",
            laws.pawn.is_some_and(|pawn| laws.promotion.contains(&pawn)),
            "a pawn cannot be promoted to a pawn",
        ),
        (
            "drops",
            laws.drops && laws.explosions,
            "`drops` and `explosions` cannot be combined: an exploded piece cannot also go to a pocket",
        ),
    ];
    match contradictions.into_iter().find(|&(_, holds, _)| holds) {
        Some((key, _, message)) => Err(Fault::new(&["rules", key], message)),
        None => Ok(()),
    }
}

/// Builds the engine's tables, and adds each starting position to them.
fn tables<B: SquareSet>(spec: &Spec, names: &PieceNames, laws: Laws) -> Result<Box<Tables<B>>, Fault> {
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
