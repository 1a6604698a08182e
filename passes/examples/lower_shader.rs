//! Builds a compute shader with inkwell and compiles it to a DXIL container.
//!
//! The shader does `Values[id] = exp(Values[id])` on an `RWBuffer<float>`.
//!
//! ```text
//! cargo run --example lower_shader -- shader.dxil
//! ```

use std::{env, fs};

use anyhow::{Context as _, Result};
use lowerdeck_passes::inkwell::attributes::AttributeLoc;
use lowerdeck_passes::inkwell::builder::Builder;
use lowerdeck_passes::inkwell::context::Context;
use lowerdeck_passes::inkwell::module::Module;
use lowerdeck_passes::inkwell::values::{BasicValueEnum, FunctionValue};
use lowerdeck_passes::{compile_dxil, read_module};

/// inkwell cannot express the `target(...)` type of a resource handle, so the accessor of each
/// resource is given as text. The pipeline inlines it.
const PRELUDE: &str = r#"
target triple = "dxil-pc-shadermodel6.6-compute"

@name = private constant [7 x i8] c"Values\00"

define internal ptr @element(i32 %index) {
  %values = call target("dx.TypedBuffer", float, 1, 0, 0)
      @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @name)
  %element = call ptr
      @llvm.dx.resource.getpointer(target("dx.TypedBuffer", float, 1, 0, 0) %values, i32 %index)
  ret ptr %element
}
"#;

fn main() -> Result<()> {
    let path = env::args_os()
        .nth(1)
        .context("usage: lower_shader FILE.dxil")?;
    let context = Context::create();
    let module = read_module(&context, PRELUDE.as_bytes(), "exponentiate", None)?;
    add_entry_point(&context, &module)?;

    Ok(fs::write(path, compile_dxil(&module)?)?)
}

fn add_entry_point<'ctx>(context: &'ctx Context, module: &Module<'ctx>) -> Result<()> {
    let (int, float) = (context.i32_type(), context.f32_type());
    let thread_id =
        module.add_function("llvm.dx.thread.id", int.fn_type(&[int.into()], false), None);
    let exp = module.add_function("llvm.exp.f32", float.fn_type(&[float.into()], false), None);
    let element = module
        .get_function("element")
        .context("the prelude defines it")?;

    let main = module.add_function("main", context.void_type().fn_type(&[], false), None);
    for (key, value) in [("hlsl.shader", "compute"), ("hlsl.numthreads", "64,1,1")] {
        main.add_attribute(
            AttributeLoc::Function,
            context.create_string_attribute(key, value),
        );
    }

    let builder = context.create_builder();
    builder.position_at_end(context.append_basic_block(main, "entry"));
    let id = call(&builder, thread_id, int.const_zero().into(), "id")?;
    let slot = call(&builder, element, id, "slot")?.into_pointer_value();
    let value = builder.build_load(float, slot, "value")?;
    builder.build_store(slot, call(&builder, exp, value, "result")?)?;
    builder.build_return(None)?;
    Ok(())
}

fn call<'ctx>(
    builder: &Builder<'ctx>,
    function: FunctionValue<'ctx>,
    argument: BasicValueEnum<'ctx>,
    name: &str,
) -> Result<BasicValueEnum<'ctx>> {
    let call = builder.build_call(function, &[argument.into()], name)?;
    call.try_as_basic_value()
        .basic()
        .context("the function returns nothing")
}
