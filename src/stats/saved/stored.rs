//! How a stored type is converted to its counter and back.

use std::collections::BTreeMap;

use indexmap::IndexMap;

use crate::stats::merge::{First, Histogram, Least, Named};

/// The form that the counter `C` has in a file.
pub(super) trait Stored<C> {
    fn store(counter: &C) -> Self;

    fn load(self) -> C;
}

/// A JSON object whose keys keep their order.
pub(super) type Map<S> = IndexMap<Box<str>, S, foldhash::fast::RandomState>;

/// Text that may be null.
pub(super) type Text = Option<Box<str>>;

/// How often each number came up.
pub(super) type Bins = BTreeMap<u32, u64>;

/// Declares stored structs, each `for` a counter with the same fields. `old_name as new_name: Type` declares a field
/// whose name in the file is not its name in the counter. A counter's field that is not listed fails to compile.
macro_rules! stored_structs {
    ($(
        $(#[$attribute:meta])*
        struct $name:ident for $counter:path { $($(#[$meta:meta])* $key:ident $(as $field:ident)?: $type:ty,)+ }
    )+) => {$(
        $(#[$attribute])*
        #[derive(serde::Serialize, serde::Deserialize)]
        pub(super) struct $name { $($(#[$meta])* $key: $type,)+ }

        stored_structs!(@convert $name, $counter, $($key [$($field)? $key])+);
    )+};
    // The first name in each pair of brackets is the counter's.
    (@convert $name:ident, $counter:path, $($key:ident [$field:ident $($unused:ident)?])+) => {
        impl Stored<$counter> for $name {
            fn store(counter: &$counter) -> $name {
                $name { $($key: Stored::store(&counter.$field),)+ }
            }

            fn load(self) -> $counter {
                type Counter = $counter;
                Counter { $($field: self.$key.load(),)+ }
            }
        }
    };
}
pub(super) use stored_structs;

/// Declares a stored enum `for` one with the same variants, and gives each variant its name in the file.
macro_rules! stored_enum {
    (enum $name:ident for $counter:ty { $($variant:ident = $key:literal,)+ }) => {
        #[derive(serde::Serialize, serde::Deserialize)]
        pub(super) enum $name { $(#[serde(rename = $key)] $variant,)+ }

        impl Stored<$counter> for $name {
            fn store(counter: &$counter) -> $name {
                match counter { $(<$counter>::$variant => $name::$variant,)+ }
            }

            fn load(self) -> $counter {
                match self { $($name::$variant => <$counter>::$variant,)+ }
            }
        }
    };
}
pub(super) use stored_enum;

macro_rules! stored_as_they_are {
    ($($type:ty),+) => {$(
        impl Stored<$type> for $type {
            fn store(counter: &$type) -> $type {
                Clone::clone(counter)
            }

            fn load(self) -> $type {
                self
            }
        }
    )+};
}
stored_as_they_are!((), bool, u8, u32, u64, String, Box<str>);

impl<C, S: Stored<C>> Stored<Option<C>> for Option<S> {
    fn store(counter: &Option<C>) -> Self {
        counter.as_ref().map(S::store)
    }

    fn load(self) -> Option<C> {
        self.map(S::load)
    }
}

impl<C, S: Stored<C>> Stored<Box<C>> for Box<S> {
    fn store(counter: &Box<C>) -> Self {
        Box::new(S::store(counter))
    }

    fn load(self) -> Box<C> {
        Box::new(S::load(*self))
    }
}

impl<C, S: Stored<C>> Stored<Vec<C>> for Vec<S> {
    fn store(counter: &Vec<C>) -> Self {
        counter.iter().map(S::store).collect()
    }

    fn load(self) -> Vec<C> {
        self.into_iter().map(S::load).collect()
    }
}

impl<C, S: Stored<C>> Stored<Named<C>> for Map<S> {
    fn store(counter: &Named<C>) -> Self {
        counter.0.iter().map(|(name, counts)| (name.clone(), S::store(counts))).collect()
    }

    fn load(self) -> Named<C> {
        Named(self.into_iter().map(|(name, counts)| (name, counts.load())).collect())
    }
}

impl Stored<First> for Text {
    fn store(counter: &First) -> Text {
        counter.0.clone()
    }

    fn load(self) -> First {
        First(self)
    }
}

impl Stored<Least> for Option<u32> {
    fn store(counter: &Least) -> Option<u32> {
        counter.0
    }

    fn load(self) -> Least {
        Least(self)
    }
}

impl<const STEP: u32> Stored<Histogram<STEP>> for Bins {
    fn store(counter: &Histogram<STEP>) -> Bins {
        counter.0.clone()
    }

    fn load(self) -> Histogram<STEP> {
        Histogram(self)
    }
}
