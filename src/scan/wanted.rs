//! What a job wants of its inputs, so that a reader can spare itself the rest.

use super::selection::Selection;
use crate::query::{Field, Finder, NameTest, Prefilter};

#[derive(Clone, Copy)]
pub(crate) enum Wanted<'a> {
    /// Even those that the selection leaves out.
    EveryRecord,
    /// The games that the selection takes.
    Games,
    /// Those, and word of any damage to the files, even where no game suffers from it.
    #[cfg_attr(not(feature = "cli"), allow(dead_code))]
    GamesAndDamage,
    /// The games that have a hit. With a list, only those fields of them, and the hits' moves and positions.
    Hits(&'a Finder, Option<&'a [Field]>),
    /// Only these fields of those games.
    Fields(&'a [Field]),
}

impl Wanted<'_> {
    /// `is_of_interest` tells the names, beside the player's own, whose games the observer wants to see.
    pub(super) fn prefilter(self, selection: &Selection, is_of_interest: Option<NameTest>) -> Option<Prefilter> {
        let Selection { resolver, aliases, filter, tag_edits, sample, player, theory, limit: _ } = selection;
        let mut prefilter = Prefilter::new(resolver.clone());
        if let Some(filter) = filter {
            filter.add_to(&mut prefilter);
        }
        if aliases.is_some() {
            prefilter.changed.extend([Field::White, Field::Black, Field::Event, Field::Site]);
        } else if let Some(player) = player.clone() {
            let is_of_interest = move |name: &str| is_of_interest.as_ref().is_some_and(|test| test(name));
            prefilter.concerns_player = Some(Box::new(move |name| player.matches(name) || is_of_interest(name)));
        }
        if theory.openings.is_some() {
            prefilter.changed.extend([Field::Eco, Field::Opening]);
        }
        let (finder, fields) = match self {
            Wanted::EveryRecord => return None,
            // A search and the fields come after the edits to the tags.
            _ if tag_edits.is_some() => (None, None),
            Wanted::Games | Wanted::GamesAndDamage => (None, None),
            Wanted::Hits(finder, fields) => (Some(finder), fields),
            Wanted::Fields(fields) => (None, Some(fields)),
        };
        if let Some(finder) = finder {
            finder.add_to(&mut prefilter);
        }
        // A sample is drawn by the whole text, and an alias may hold only for some dates.
        let fields = fields.filter(|_| sample.is_none() && aliases.is_none());
        // The result shows that a row is a game.
        prefilter.output = fields.map(|fields| [fields, &[Field::Result]].concat());
        Some(prefilter)
    }
}
