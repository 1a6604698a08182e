//! The arithmetic of the memory model, case by case.

mod known_bits;
mod layout;
mod offsets;
mod places;

use inkwell::context::Context;

use crate::ir::{Module, Session, Value};
use crate::read_module;

/// What each case may use.
const PARAMETERS: &str = "i32 %i, i32 %j, i8 %byte, i64 %long, i1 %flag, ptr %start";

/// Hands `check` the last value of `code`, which is the body of a function. Pointers have 32 bits.
fn with_value(globals: &str, code: &str, check: impl for<'ir> FnOnce(&Module<'ir>, Value<'ir>)) {
    let text = format!(
        "target datalayout = \"e-p:32:32-i64:64\"
        {globals}
        define void @case({PARAMETERS}) {{
        entry:
          {}
          ret void
        }}",
        code.replace("; ", "\n")
    );
    let context = Context::create();
    let module = read_module(&context, text.as_bytes(), "case.ll", None).unwrap();
    module.verify().unwrap();
    Session::new(&module).edit(|module| {
        let last = module.walk().last().unwrap().previous().unwrap();
        check(module, last.value());
    });
}
