//! `dxil-fix-irreducible`: gives each loop one entry, as DXIL demands.
//!
//! HLSL has no `goto`, but jump threading can make `entry -> a <-> b <- entry` of a plain loop.
//! LLVM's `fix-irreducible` sends all those edges through one new header, which remembers the target.

use crate::ir::Session;
use crate::pipeline::diagnostic::Report;

pub(crate) fn run(session: &mut Session<'_, '_>, _: &mut Report) {
    if session.edit(|module| module.definitions().any(|it| it.is_irreducible())) {
        // LLVM's pass cannot redirect the edges of a switch.
        session.require("lower-switch,fix-irreducible");
    }
}
