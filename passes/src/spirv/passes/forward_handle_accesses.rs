//! `spirv-forward-handle-accesses`: each use of a handle gets it straight from a call that creates it.
//!
//! `llc` crashes on `select i1 %c, %left, %right`, and runs out of memory on a handle that is loaded.
//! [`crate::transform::handles`] has the method. Cbuffers wait for `spirv-cbuffer-access`.

use crate::ir::{Module, Type};
use crate::pipeline::diagnostic::Report;
use crate::spirv::handles::forward;
use crate::spirv::model::{HANDLES, cbuffer_contents, is_handle};
use crate::transform::handles::Handles;

pub(crate) fn run(module: &Module<'_>, report: &mut Report) {
    let is_handle = |ty: Type<'_>| is_handle(ty) && cbuffer_contents(ty).is_none();
    forward(
        module,
        Handles {
            is_handle,
            ..HANDLES
        },
        report,
    );
}
