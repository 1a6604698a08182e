//! One finished check: what was asked, of which input, and what came of it.

use std::sync::Arc;

use crate::checker::{self, Record};
use crate::checks::Checks;
use crate::event::Verbosity;
use crate::sources::Place;
use crate::text::Text;

pub(crate) struct Report {
    pub(crate) checks: Arc<Checks>,
    pub(crate) input_name: String,
    pub(crate) input: Text,
    pub(crate) record: Record,
}

impl Report {
    pub(crate) fn new(
        checks: Arc<Checks>,
        input_name: String,
        input: Text,
        verbosity: Verbosity,
    ) -> Self {
        let record = checker::check(&checks, &input, verbosity);
        Self {
            checks,
            input_name,
            input,
            record,
        }
    }

    pub(crate) fn input_place(&self, offset: usize) -> Place<'_> {
        Place {
            name: &self.input_name,
            section: self.input.bytes(),
            offset,
            position: self.input.position(offset),
        }
    }
}
