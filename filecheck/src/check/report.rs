//! One finished check: what was asked, of which input, and what came of it.

use std::sync::Arc;

use crate::check::Record;
use crate::parse::tables::Checks;
use crate::text::Text;
use crate::text::sources::Place;

pub(crate) struct Report {
    pub(crate) checks: Arc<Checks>,
    pub(crate) input_name: String,
    pub(crate) input: Text,
    pub(crate) record: Record,
}

impl Report {
    pub(crate) fn input_place(&self, offset: usize) -> Place<'_> {
        Place {
            name: &self.input_name,
            section: self.input.bytes(),
            offset,
            position: self.input.position(offset),
        }
    }
}
