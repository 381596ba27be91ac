//! Which repairs to make.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RepairLevel {
    /// None: only the tags that the user has edited change.
    Nothing,
    Certain,
    /// Also those that the replay makes likely.
    Guessing,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct RepairOptions {
    pub level: RepairLevel,
    /// Whether the result takes the original's place, so that a wrong guess at an encoding could not be undone.
    pub is_in_place: bool,
}
