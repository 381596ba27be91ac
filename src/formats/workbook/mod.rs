//! The workbooks of Excel and LibreOffice, as input.

mod read;
#[cfg(feature = "workbooks")]
mod sheets;

pub(crate) use read::{open, recognises};
