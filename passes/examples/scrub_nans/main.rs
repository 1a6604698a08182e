//! A `shader-opt` with one more pass, which keeps NaNs out of buffers.
//!
//! `Out[i] = x` becomes `Out[i] = isnan(x) ? 0 : x`, unless the buffer's name starts with `Debug`.

use std::process::ExitCode;

use lowerdeck_passes::ir::{FloatPredicate, Module, TypeKind};
use lowerdeck_passes::resources::Resources;
use lowerdeck_passes::{Error, Pass, Problem, Registry, Report, driver};

fn main() -> Result<ExitCode, Error> {
    let mut registry = Registry::default();
    registry.register(Pass::new(
        "scrub-nans",
        "Store 0 in place of NaN",
        scrub_nans,
    ))?;
    registry.insert_after("dxil", "dxil-resource-access", "scrub-nans")?;
    Ok(driver::main(&registry))
}

#[derive(Debug, thiserror::Error)]
#[error("this always stores NaN to {0}")]
struct AlwaysNan(String);

impl Problem for AlwaysNan {}

fn scrub_nans(module: &Module<'_>, report: &mut Report) {
    let resources = Resources::of(module, report);
    for store in module.intrinsic_calls("llvm.dx.resource.store.rawbuffer") {
        let Some([handle, _index, _offset, value]) = store.args() else {
            continue;
        };
        let name = resources.of_handle(handle).map_or("", |it| &it.name);
        if value.ty().scalar().kind() != TypeKind::Float || name.starts_with("Debug") {
            continue;
        }
        if value.as_f64().is_some_and(f64::is_nan) {
            report.error_at(store.instruction(), AlwaysNan(name.to_owned()));
        }
        let b = module.before(store.instruction());
        let is_nan = b.fcmp(FloatPredicate::Uno, value, value);
        store.set_operand(3, b.select(is_nan, value.ty().const_float(0.0), value));
    }
}
