//! The types of piece that Fairy-Stockfish knows by name.

/// How many types a section may define for itself, as `customPiece1` and so on.
const CUSTOM_TYPES: usize = 25;

/// Each type's key, adli's name for it, and its moves. A section's keys take effect in this order.
const NAMED_TYPES: [(&str, &str, &str); 36] = [
    ("pawn", "pawn", "fmWfcFifmnD"),
    ("knight", "knight", "N"),
    ("bishop", "bishop", "B"),
    ("rook", "rook", "R"),
    ("queen", "queen", "Q"),
    ("fers", "ferz", "F"),
    ("alfil", "alfil", "A"),
    ("fersAlfil", "elephant", "FA"),
    ("silver", "silver", "FfW"),
    ("aiwok", "aiwok", "RNF"),
    ("bers", "dragon", "RF"),
    ("archbishop", "archbishop", "BN"),
    ("chancellor", "chancellor", "RN"),
    ("amazon", "amazon", "QN"),
    ("knibis", "knibis", "mNcB"),
    ("biskni", "biskni", "mBcN"),
    ("kniroo", "kniroo", "mNcR"),
    ("rookni", "rookni", "mRcN"),
    ("shogiPawn", "pawn", "fW"),
    ("lance", "lance", "fR"),
    ("shogiKnight", "knight", "fN"),
    ("gold", "gold", "WfF"),
    ("dragonHorse", "horse", "BW"),
    ("clobber", "stone", "cW"),
    ("breakthrough", "pawn", "fmWfF"),
    ("immobile", "stone", ""),
    ("cannon", "cannon", "mRcpR"),
    ("janggiCannon", "cannon", "pR"),
    ("soldier", "soldier", "fW"),
    ("horse", "horse", "nN"),
    ("elephant", "elephant", "nA"),
    ("janggiElephant", "elephant", "nZ"),
    ("banner", "banner", "RcpRnN"),
    ("wazir", "wazir", "W"),
    ("commoner", "man", "K"),
    ("centaur", "centaur", "KN"),
];

/// A type of piece, as a key names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Type {
    Named(usize),
    Custom(usize),
    King,
}

impl Type {
    pub const PAWN: Type = Type::Named(0);

    pub fn of_key(key: &str) -> Option<Type> {
        let custom =
            || key.strip_prefix("customPiece")?.parse().ok().filter(|number| (1..=CUSTOM_TYPES).contains(number));
        let named = NAMED_TYPES.iter().position(|&(known, ..)| known == key).map(Type::Named);
        named.or_else(|| custom().map(Type::Custom)).or((key == "king").then_some(Type::King))
    }

    /// The keys of the types that have names.
    pub fn keys() -> impl Iterator<Item = &'static str> {
        NAMED_TYPES.iter().map(|&(key, ..)| key).chain(["king", "customPiece1"])
    }

    /// Its key, or none for a custom type.
    pub fn key(self) -> &'static str {
        self.facts().0
    }

    /// What adli calls it, or none for a custom type.
    pub fn name(self) -> &'static str {
        self.facts().1
    }

    /// Its moves where the section gives none.
    pub fn moves(self) -> &'static str {
        self.facts().2
    }

    fn facts(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Type::Named(index) => NAMED_TYPES[index],
            Type::Custom(_) => ("", "", ""),
            Type::King => ("king", "king", "K"),
        }
    }
}
