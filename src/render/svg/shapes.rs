//! The pieces' outlines, as paths in a square of 100 units. They need no font.

use crate::rules::board::Shape;

#[derive(Clone, Copy)]
pub(super) struct Outline {
    /// Filled with its side's colour, from back to front.
    pub parts: &'static [&'static str],
    /// Lines inside the parts, in the other side's colour.
    pub engraving: &'static str,
}

pub(super) enum Drawing {
    One(Outline),
    /// For a piece that joins the moves of two.
    Two {
        back: Outline,
        front: Outline,
    },
    None,
}

pub(super) fn drawing(shape: Shape) -> Drawing {
    Drawing::One(match shape {
        Shape::King => KING,
        Shape::Queen => QUEEN,
        Shape::Rook => ROOK,
        Shape::Bishop => BISHOP,
        Shape::Knight => KNIGHT,
        Shape::Pawn => PAWN,
        Shape::Shah => SHAH,
        Shape::Firzan => FIRZAN,
        Shape::Elephant => ELEPHANT,
        Shape::Sage => SAGE,
        Shape::Jester => JESTER,
        Shape::Khon => KHON,
        Shape::Met => MET,
        Shape::Cannon => CANNON,
        Shape::Archbishop => return Drawing::Two { back: BISHOP, front: KNIGHT },
        Shape::Chancellor => return Drawing::Two { back: ROOK, front: KNIGHT },
        Shape::Amazon => return Drawing::Two { back: QUEEN, front: KNIGHT },
        Shape::Disc => return Drawing::None,
    })
}

const PLINTH: &str = "M24 88v-4q0-7 7-7h38q7 0 7 7v4z";
const NARROW_PLINTH: &str = "M29 88v-4q0-7 7-7h28q7 0 7 7v4z";
const CROWN: &str = "M31 78l2-12Q19 53 22 43q6-12 28-5 22-7 28 5 3 10-11 23l2 12z";

const KING: Outline =
    Outline { parts: &["M46 40V27h-7v-8h7v-8h8v8h7v8h-7v13z", CROWN, PLINTH], engraving: "M37 66h26M50 45v14" };

const QUEEN: Outline = Outline {
    parts: &[
        "M31 78l2-12-15-31 18 14-2-25 11 22 5-28 5 28 11-22-2 25 18-14-15 31 2 12z",
        "M13 33a4.5 4.5 0 1 0 0-.1zM29 22a4.5 4.5 0 1 0 0-.1zM45.5 16a4.5 4.5 0 1 0 0-.1z\
         M62 22a4.5 4.5 0 1 0 0-.1zM78 33a4.5 4.5 0 1 0 0-.1z",
        PLINTH,
    ],
    engraving: "M37 66h26",
};

const ROOK: Outline = Outline {
    parts: &["M31 78l4-36-7-7V17h10v8h7v-8h10v8h7v-8h10v18l-7 7 4 36z", PLINTH],
    engraving: "M39 42h22M45 71v-9a5 5 0 0 1 10 0v9",
};

const BISHOP: Outline = Outline {
    parts: &["M35 78q8-7 7-15-12-6-10-18 3-12 15-23a5.5 5.5 0 1 1 6 0q12 11 15 23 2 12-10 18-1 8 7 15z", PLINTH],
    engraving: "M45 63h10M56 36l-7 12",
};

const KNIGHT: Outline = Outline {
    parts: &["M31 78q1-14 15-23 4-4 2-9-6 5-13 6l-6 6q-7 1-11-6-1-4 2-7l15-19 3-13 8 8q27 1 29 35 0 12-5 22z", PLINTH],
    engraving: "M36 35l2-1M54 30q14 9 12 36",
};

const PAWN: Outline = Outline {
    parts: &["M35 78q9-9 9-22h-7q-1-6 7-9a12 12 0 1 1 12 0q8 3 7 9h-7q0 13 9 22z", NARROW_PLINTH],
    engraving: "",
};

/// The king's crown, under a plume of three feathers.
const SHAH: Outline = Outline {
    parts: &["M48 40Q30 36 26 19q20-2 24 19 4-21 24-19-4 17-22 21z", "M50 41Q34 22 50 8q16 14 0 33z", CROWN, PLINTH],
    engraving: "M37 66h26M50 45v14",
};

/// A low coronet, since the queen grew out of it, with the diagonals along which it steps.
const FIRZAN: Outline = Outline {
    parts: &[
        "M33 78l1-8-9-32 15 9 10-16 10 16 15-9-9 32 1 8z",
        "M19.5 35a4.5 4.5 0 1 0 0-.1zM45.5 27a4.5 4.5 0 1 0 0-.1zM71.5 35a4.5 4.5 0 1 0 0-.1z",
        PLINTH,
    ],
    engraving: "M50 52l7 8-7 8-7-8z",
};

const ELEPHANT: Outline = Outline {
    parts: &[
        "M20 45q-5 7-15 4 4 10 17 7z",
        "M36 87V62q-5-1-8-6-3 8-1 18 0 6-6 6-5 0-5-7-4-22 0-35 6-15 21-14 8-3 16 2 33-3 33 26 0 8-3 14v21H69V69q-10 3-19 0v18z",
    ],
    engraving: "M26 39l1-1M39 32q15-3 14 11-2 13-13 10",
};

/// A bearded head under a broad hat.
const SAGE: Outline = Outline {
    parts: &[
        "M29 78q1-15 13-20h16q12 5 13 20z",
        PLINTH,
        "M37 34q-5 24 13 39 18-15 13-39z",
        "M22 35q3-6 14-7 0-14 14-14t14 14q11 1 14 7-28 5-56 0z",
    ],
    engraving: "M44 44h.1M56 44h.1M43 55q4-1 7-4 3 3 7 4",
};

/// A cap with bells.
const JESTER: Outline = Outline {
    parts: &[
        "M32 78l2-13q0-20-17-17 9-20 25-4-1-20 17-26-6 12 0 26 15-16 24 4-17-3-17 17l2 13z",
        "M11.5 53a4.5 4.5 0 1 0 0-.1zM58.5 17a4.5 4.5 0 1 0 0-.1zM79.5 53a4.5 4.5 0 1 0 0-.1z",
        PLINTH,
    ],
    engraving: "M38 68l6-6 6 6 6-6 6 6",
};

/// Turned on a lathe, in tiers under a spire.
const KHON: Outline = Outline {
    parts: &[
        "M43 38q5-9 7-24 2 15 7 24z",
        "M37 49q-4-11 13-13 17 2 13 13z",
        "M38 78q-13-8-12-18 2-12 24-13 22 1 24 13 1 10-12 18z",
        PLINTH,
    ],
    engraving: "M34 61q16 5 32 0",
};

/// The khon's small kin, a seed.
const MET: Outline = Outline {
    parts: &["M41 78q-11-5-10-14 1-8 11-12 6-4 8-15 2 11 8 15 10 4 11 12 1 9-10 14z", NARROW_PLINTH],
    engraving: "M39 65q11 4 22 0",
};

const CANNON: Outline = Outline {
    parts: &[
        "M42 66l38 14v8H70L38 76z",
        "M14 27l9-13 5 5 44 22q13 9 6 20-9 10-21 1L19 30z",
        "M26 68a20 20 0 1 0 0-.1z",
    ],
    engraving: "M46 55v26M33 68h26M37 59l18 18M55 59L37 77",
};
