//! `dxil-mem-intrinsics`: `memcpy`, `memmove` and `memset` become loads and stores.
//!
//! `memset(@flags, 0, 8)` of a `[2 x i32]` becomes two stores of `i32 0`. Of a `[200 x i32]`, it
//! becomes a loop.

use crate::dxil::rewrite::memcpy::{expand, transfers};
use crate::dxil::rewrite::pointers::remove_pointer_choices;
use crate::ir::{Module, Opcode, Value};
use crate::memory::Resolver;
use crate::pipeline::diagnostic::Report;

pub(crate) fn run(module: &Module<'_>, report: &mut Report) {
    let mut resolver = Resolver::new(module);
    let mut is_merged = |pointer| {
        let base = resolver.resolve_if_pointer(pointer).map(|it| it.base);
        matches!(
            base.and_then(Value::operation),
            Some(Opcode::Phi | Opcode::Select)
        )
    };
    let merged = transfers(module).filter(|it| is_merged(it.destination) || is_merged(it.source));
    let mut functions: Vec<_> = merged.map(|transfer| transfer.at.function()).collect();
    functions.dedup();
    for function in functions {
        remove_pointer_choices(module, function, report);
    }
    expand(module, report, |_| true);
}
