//! Where bytes go: standard output, or a file that appears whole or not at all. Knows no game.

mod compressor;
mod paths;
mod pending;
#[cfg(feature = "tools")]
mod process_group;
#[cfg(all(unix, feature = "cli"))]
mod signals;
mod stream;
mod writer;

pub(crate) use paths::{folder_of, is_same_place, named, refuse_input_as_stdout};
#[cfg(feature = "tools")]
pub(crate) use process_group::ProcessGroup;
#[cfg(all(unix, feature = "cli"))]
pub(crate) use signals::clean_up_on_signals;
pub(crate) use stream::is_pipe_closed;
pub(crate) use writer::Output;
