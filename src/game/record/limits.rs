//! How large a record may be, and the marks that adli itself leaves in records.

/// The most bytes in one game.
pub(crate) const LONGEST_GAME: usize = 16 << 20;
/// How far variations may nest.
pub(crate) const DEEPEST_VARIATION: usize = 100;
/// The most faults listed for one game.
pub(crate) const MOST_FAULTS: usize = 1000;

/// A line that ends a game which nothing else would end, even inside a comment. Other programs skip it,
/// and its `{` stops the search for a comment's `}` at no cost to closed comments.
pub(crate) const GAME_BREAK: &str = "%{ the game above breaks off here";
/// How the comment that a repair leaves begins.
pub(crate) const REPAIR_NOTE: &str = "adli fix:";
