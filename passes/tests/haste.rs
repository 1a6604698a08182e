//! `Pipeline::run_hastily` gives the verdicts of `Pipeline::run`. It forks, so this file has one test.

use std::time::Duration;

use lowerdeck_passes::inkwell::{context::Context, module::Module};
use lowerdeck_passes::{Error, Observer, Pipeline, print_module, read_module};

/// Leaves a block without a terminator, as a faulty pass might.
struct Vandal;

impl Observer for Vandal {
    fn follows_each_pass(&self) -> bool {
        true
    }

    fn after(&mut self, _: &str, _: Duration, module: &Module<'_>) -> Result<(), Error> {
        let function = module.get_function("f").unwrap();
        module.get_context().append_basic_block(function, "open");
        Ok(())
    }
}

fn expanded(observer: &mut dyn Observer) -> Result<String, Error> {
    let text = "
        define float @f(float %x) {
          %r = call float @llvm.exp.f32(float %x)
          ret float %r
        }";
    let context = Context::create();
    let module = read_module(&context, text.as_bytes(), "exp.ll", None)?;
    let pipeline = Pipeline::parse("dxil-intrinsic-expansion")?;
    let text = pipeline.run_hastily(&module, observer, || print_module(&module))?;
    Ok(String::from_utf8(text).unwrap())
}

#[test]
fn returns_a_valid_result_and_refuses_a_broken_one() {
    assert!(expanded(&mut ()).unwrap().contains("@llvm.exp2.f32"));
    assert!(matches!(
        expanded(&mut Vandal),
        Err(Error::BrokenOutput { .. })
    ));
}
