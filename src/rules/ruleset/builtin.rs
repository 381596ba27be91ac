//! The ruleset files that ship with adli. Each is parsed and compiled only when it is asked for.

use std::{
    path::Path,
    sync::{Arc, OnceLock},
};

use super::{
    Ruleset,
    compile::compile,
    file::RulesFile,
    spec::{Spec, same_name},
};

pub(super) struct Builtin {
    name: &'static str,
    text: &'static str,
    spec: OnceLock<Spec>,
    ruleset: OnceLock<Arc<Ruleset>>,
}

macro_rules! builtins {
    ($($name:literal),+) => {
        pub(super) static BUILTINS: [Builtin; [$($name),+].len()] = [$(Builtin {
            name: $name,
            text: include_str!(concat!("../builtin/", $name, ".toml")),
            spec: OnceLock::new(),
            ruleset: OnceLock::new(),
        }),+];
    };
}

// Where several rulesets fit a game, they are named in this order.
builtins!(
    "chess",
    "shatranj",
    "shatranj-medina",
    "indian-9c",
    "chaturanga-early",
    "chess960",
    "crazyhouse",
    "atomic",
    "antichess",
    "horde",
    "kingofthehill",
    "racingkings",
    "threecheck",
    "makruk",
    "capablanca",
    "courier",
    "xiangqi",
    "giveaway",
    "suicide",
    "wildcastle",
    "5check",
    "amazon",
    "hoppelpoppel",
    "knightmate",
    "torpedo",
    "pocketknight",
    "dragon",
    "placement",
    "seirawan",
    "seirawan960",
    "shouse",
    "losalamos",
    "gardner",
    "caparandom",
    "capahouse",
    "gothic",
    "embassy",
    "embassyhouse",
    "janus",
    "grand",
    "shako",
    "makpong",
    "cambodian",
    "asean",
    "sittuyin",
    "minixiangqi",
    "manchu",
    "janggi",
    "janggimodern",
    "janggitraditional",
    "janggicasual",
    "shogi",
    "minishogi",
    "judkins",
    "gorogoro",
    "euroshogi",
    "torishogi",
    "dobutsu",
    "checkshogi"
);

impl Builtin {
    pub fn find(name: &str) -> Option<&'static Builtin> {
        let by_name = BUILTINS.iter().find(|builtin| same_name(builtin.name, name));
        by_name.or_else(|| BUILTINS.iter().find(|builtin| builtin.spec().answers_to(name)))
    }

    pub fn spec(&self) -> &Spec {
        self.spec.get_or_init(|| {
            let file = RulesFile::parse(Path::new(self.name), self.text).expect("tests load every built-in");
            let parent = file.own.extends.as_deref().and_then(Builtin::find);
            file.resolve(parent.map_or(&Spec::default(), |parent| parent.spec())).expect("tests load every built-in")
        })
    }

    pub fn ruleset(&self) -> Arc<Ruleset> {
        let compiled = || compile(self.spec().clone(), Some(self.name.into())).expect("tests load every built-in");
        self.ruleset.get_or_init(|| Arc::new(compiled())).clone()
    }
}
