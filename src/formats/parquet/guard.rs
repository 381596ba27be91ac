//! Turns the Parquet crate's panics, which some damaged files cause, into errors.

use std::{
    cell::Cell,
    io,
    panic::{self, AssertUnwindSafe},
    sync::Once,
};

use parquet::errors::{ParquetError, Result};

use crate::formats::read::raw_chunk::invalid;

thread_local! {
    static IS_GUARDED: Cell<bool> = const { Cell::new(false) };
}

pub(super) fn guarded<T>(read: impl FnOnce() -> Result<T>) -> io::Result<T> {
    hide_guarded_panics();
    let was_guarded = IS_GUARDED.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(read));
    IS_GUARDED.set(was_guarded);
    let why = match outcome {
        Ok(Ok(value)) => return Ok(value),
        Ok(Err(ParquetError::General(why))) => why,
        Ok(Err(error)) => error.to_string(),
        Err(_) => "its data makes no sense".into(),
    };
    Err(invalid(format!("this Parquet file cannot be read ({why})")))
}

/// Any other panic is reported as it was before.
fn hide_guarded_panics() {
    static INSTALL: Once = Once::new();
    INSTALL.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !IS_GUARDED.get() {
                report(panic);
            }
        }));
    });
}
