//! Every call that only Unix has. A port to another system starts here.

pub(crate) mod child;
pub(crate) mod files;
pub(crate) mod keyboard;
pub(crate) mod limits;
pub(crate) mod orphans;
pub(crate) mod poll;
pub(crate) mod signals;
pub(crate) mod socket;
pub(crate) mod temp_dir;
