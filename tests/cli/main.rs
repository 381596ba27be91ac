//! The command line, run as a user runs it. One binary, so that it is linked once.

mod archive;
mod books;
mod check;
mod chessbase;
mod collection;
mod compare;
mod convert;
mod find;
mod fix;
mod input;
mod laws;
mod manual;
mod output;
mod parquet;
mod rules;
mod show;
mod slips;
mod solve;
mod stats;
mod stored;
mod support;
mod variants;
mod viewer;
