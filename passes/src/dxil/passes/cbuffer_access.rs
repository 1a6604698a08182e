//! `dxil-cbuffer-access`: the globals for a cbuffer's members become pointers into its resource.
//!
//! Clang declares a global for each member, and lists them in `!hlsl.cbs` after the global that holds
//! the handle. For a member at byte 16, `load float, ptr addrspace(2) @scale` becomes
//!
//! ```llvm
//! %handle = load target("dx.CBuffer", ...), ptr @Params.cb
//! %scale = call ptr addrspace(2) @llvm.dx.resource.getpointer(%handle, i32 16)
//! load float, ptr addrspace(2) %scale
//! ```

use crate::dxil::model::resources::{GET_POINTER, Kind, ResourceType};
use crate::ir::Module;
use crate::pipeline::diagnostic::Report;
use crate::transform::cbuffers::CBuffers;

pub(crate) fn run(module: &Module<'_>, report: &mut Report) {
    let cbuffers = CBuffers {
        contents: |handle| {
            ResourceType::of(handle)
                .filter(|it| it.kind == Kind::CBuffer)?
                .contents
        },
        getpointer: GET_POINTER,
        position: |member| member.offset,
    };
    cbuffers.replace_members(module, report);
}
