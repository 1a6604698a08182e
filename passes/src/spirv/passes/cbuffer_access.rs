//! `spirv-cbuffer-access`: the globals for a cbuffer's members become pointers into its resource.
//!
//! For its third field, `load float, ptr addrspace(12) @scale` becomes a load from
//! `getpointer(%handle, 2)`. `llc` would do the same, but too late for `spirv-pack-buffers`.

use crate::ir::Module;
use crate::pipeline::diagnostic::Report;
use crate::spirv::handles::forward;
use crate::spirv::model::{GET_POINTER, HANDLES, cbuffer_contents};
use crate::transform::cbuffers::CBuffers;

pub(crate) fn run(module: &Module<'_>, report: &mut Report) {
    let cbuffers = CBuffers {
        contents: cbuffer_contents,
        getpointer: GET_POINTER,
        position: |member| member.index,
    };
    cbuffers.replace_members(module, report);
    if report.diagnostics.is_empty() {
        forward(module, HANDLES, report);
    }
}
