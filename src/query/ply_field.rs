//! The named, typed fields of a ply, for the moves table and for searches.

use super::Type;

macro_rules! ply_fields {
    (usual { $($usual:ident $usual_name:literal: $usual_type:ident,)+ } on_request { $($other:ident $name:literal: $type:ident,)+ }) => {
        /// Something that can be said of a ply.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum PlyField {
            $($usual,)+
            $($other,)+
        }

        const FIELDS: &[(PlyField, &str, Type)] =
            &[$((PlyField::$usual, $usual_name, Type::$usual_type),)+ $((PlyField::$other, $name, Type::$type),)+];

        impl PlyField {
            /// The columns of the moves table. It has the others only on request.
            pub const USUAL: &[PlyField] = &[$(PlyField::$usual),+];
        }
    };
}

ply_fields! {
    usual {
        Ply "ply": Integer,
        Color "color": Text,
        San "san": Text,
        Uci "uci": Text,
        Piece "piece": Text,
        Captured "captured": Text,
        Promotion "promotion": Text,
        Check "check": Boolean,
        Fen "fen": Text,
        Clock "clock_seconds": Real,
        Centipawns "eval_cp": Integer,
        Mate "eval_mate": Integer,
        Nags "nags": Text,
        Comment "comment": Text,
    }
    on_request {
        Elapsed "elapsed_seconds": Real,
        FenBefore "fen_before": Text,
        LegalMoves "legal_moves": List,
        SecondsSpent "seconds_spent": Real,
        EvalLoss "eval_loss_cp": Integer,
        Judgement "judgement": Text,
    }
}

impl PlyField {
    pub fn names() -> impl Iterator<Item = &'static str> {
        FIELDS.iter().map(|&(_, name, _)| name)
    }

    pub fn named(name: &str) -> Option<PlyField> {
        FIELDS.iter().find_map(|&(field, known, _)| known.eq_ignore_ascii_case(name).then_some(field))
    }

    pub fn name(self) -> &'static str {
        FIELDS[self as usize].1
    }

    pub fn needs_scores(self) -> bool {
        matches!(self, PlyField::Centipawns | PlyField::Mate | PlyField::EvalLoss | PlyField::Judgement)
    }

    /// Whether it comes from what is written beside the moves.
    pub fn is_of_notes(self) -> bool {
        use PlyField::{Clock, Comment, Elapsed, Nags, SecondsSpent};
        self.needs_scores() || matches!(self, Clock | Comment | Elapsed | Nags | SecondsSpent)
    }

    pub fn value_type(self) -> Type {
        FIELDS[self as usize].2
    }
}

/// What must be worked out as a game is walked, for some fields to be known.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Needs {
    pub(super) san: bool,
    /// The board before each move.
    pub(super) before: bool,
    /// What follows from the comments of several moves.
    pub(super) derived: bool,
}

impl Needs {
    pub fn with(self, field: PlyField) -> Needs {
        self.and(Needs {
            san: field == PlyField::San,
            before: matches!(field, PlyField::FenBefore | PlyField::LegalMoves),
            derived: matches!(field, PlyField::SecondsSpent | PlyField::EvalLoss | PlyField::Judgement),
        })
    }

    pub fn and(self, other: Needs) -> Needs {
        Needs {
            san: self.san || other.san,
            before: self.before || other.before,
            derived: self.derived || other.derived,
        }
    }
}
