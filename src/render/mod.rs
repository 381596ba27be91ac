//! Boards, diagnostics and tables for people to look at. Knows no file.

pub(crate) mod about;
pub(crate) mod board;
pub(crate) mod caption;
pub(crate) mod comparison;
pub(crate) mod diagnostic;
pub(crate) mod hits;
pub(crate) mod html;
pub(crate) mod puzzle;
pub(crate) mod report;
pub(crate) mod rules;
pub(crate) mod sheet;
mod shell;
pub(crate) mod solution;
pub(crate) mod summary;
pub(crate) mod svg;
pub(crate) mod text;
pub(crate) mod viewer;
