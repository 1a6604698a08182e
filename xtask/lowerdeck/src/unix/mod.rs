//! Every call that only Unix has. A port to another system starts here.

pub(crate) mod files;
pub(crate) mod limits;
pub(crate) mod orphans;
pub(crate) mod signals;
pub(crate) mod socket;
