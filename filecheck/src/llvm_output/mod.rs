//! Messages and the input dump, in LLVM's form down to the byte.

mod annotations;
mod dump;
mod messages;
pub(crate) mod near_miss;
mod notes;
mod printer;

pub(crate) use dump::{DumpFilter, DumpOptions, write_dump};
pub(crate) use messages::{write_events, write_hints, write_parse_errors};
pub(crate) use near_miss::near_misses;
pub(crate) use printer::Printer;
