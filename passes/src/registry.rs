//! The table of our passes.

use crate::dxil;
use crate::ir::Module;
use crate::report::Report;

/// One of this crate's passes.
#[derive(Debug)]
pub struct Pass {
    /// Its name in a pipeline, which is upstream's where upstream has such a pass.
    pub name: &'static str,
    /// What it does, in a line.
    pub summary: &'static str,
    pub(crate) action: Action,
}

pub(crate) type Rewrite = for<'ir> fn(&Module<'ir>, &mut Report);

#[derive(Debug)]
#[allow(dead_code)] // TODO: remove once the passes have landed
pub(crate) enum Action {
    Rewrite(Rewrite),
    /// Rewrites that run in turn, each with handles of its own.
    Stages(&'static [Rewrite]),
    /// A rewrite, and then LLVM's pass of the same name, which gets the parameters.
    Extend(Rewrite),
    /// Other passes, ours or LLVM's.
    Sequence(&'static [&'static str]),
}

/// Every pass of this crate. A name that is not here goes to LLVM.
pub const PASSES: &[Pass] = &[
    Pass {
        name: "dxil-intrinsic-expansion",
        summary: "Write intrinsics that have no DXIL op in terms of those that have one",
        action: Action::Rewrite(dxil::expand::run),
    },
    Pass {
        name: "scalarizer",
        summary: "LLVM's, which here also splits llvm.dx.* calls and bitcasts of vectors",
        action: Action::Extend(dxil::scalarize::run),
    },
    Pass {
        name: "dxil-op-lower",
        summary: "Turn intrinsics into DXIL ops",
        action: Action::Rewrite(dxil::lower::run),
    },
    Pass {
        name: "spirv-legalize-pointer-cast",
        summary: "Access each object by its own type, as logical SPIR-V demands",
        action: Action::Stages(crate::spirv::STAGES),
    },
];
