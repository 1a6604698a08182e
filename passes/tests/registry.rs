//! What a crate with a pass of its own relies on.

use lowerdeck_passes::inkwell::context::Context;
use lowerdeck_passes::ir::{FastMath, Module, Opcode};
use lowerdeck_passes::{DiagnosticKind, Error, Pass, Pipeline, Registry, Report, read_module};

const CLAMP: Pass = Pass::new("clamp", "Keep results below 10", clamp);

fn clamp(module: &Module<'_>, _: &mut Report) {
    let int = module.int(32);
    let umin = module.declare("llvm.umin.i32", int, &[int, int]);
    for ret in module
        .instructions()
        .filter(|it| it.opcode() == Opcode::Ret)
    {
        let call = module
            .before(ret)
            .call(umin, &[ret.operand(0), module.i32(9)]);
        ret.set_operand(0, call.value());
    }
}

fn run(registry: &Registry, passes: &str, text: &str) -> Result<String, Error> {
    let context = Context::create();
    let module = read_module(&context, text.as_bytes(), "test.ll", None)?;
    Pipeline::parse_with(registry, passes)?.run(&module)?;
    Ok(module.to_string())
}

#[test]
fn a_registered_pass_runs_among_llvms() {
    let mut registry = Registry::default();
    registry.register(CLAMP).unwrap();
    let result = run(
        &registry,
        "clamp,instsimplify",
        "define i32 @f() { ret i32 12 }",
    );
    assert!(result.unwrap().contains("ret i32 9"));
}

#[test]
fn a_pass_goes_before_or_after_any_step() {
    let mut registry = Registry::default();
    registry.register(CLAMP).unwrap();
    registry.insert_before("dxil", "dse", "clamp").unwrap();
    registry
        .insert_after("spirv", "spirv-inline", "instcombine")
        .unwrap();
    let steps =
        |name| Vec::from_iter(Pipeline::parse_with(&registry, name).unwrap().names()).join(",");
    assert!(steps("dxil").contains(",clamp,required(dse),"));
    assert!(steps("spirv").starts_with("spirv-inline,instcombine,spirv-canonicalize,"));
}

#[test]
fn mistakes_in_registering_are_errors() {
    let mut registry = Registry::default();
    let results = [
        (
            registry.register(Pass::new("dxil-inline", "", clamp)),
            "already",
        ),
        (
            registry.register(Pass::new("a,b", "", clamp)),
            "cannot name a pass",
        ),
        (
            registry.insert_after("dxil-inline", "dse", "dce"),
            "has no steps",
        ),
        (
            registry.insert_after("dxil", "licm", "dce"),
            "is no step of dxil",
        ),
        (
            registry.insert_after("dxil", "dse", "module(dxil)"),
            "cannot be a step",
        ),
    ];
    for (result, wanted) in results {
        assert!(result.unwrap_err().to_string().contains(wanted), "{wanted}");
    }
}

#[test]
fn a_module_that_a_pass_broke_reaches_no_other() {
    let mut registry = Registry::default();
    let wreck = Pass::new("wreck", "", |module, _| {
        module.instructions().for_each(|it| it.erase())
    });
    registry.register(wreck).unwrap();
    let result = run(
        &registry,
        "wreck,instcombine",
        "define void @f() { ret void }",
    );
    assert!(matches!(result, Err(Error::BrokenOutput { after, .. }) if after == "wreck"));
}

#[test]
fn a_diagnostic_has_a_kind() {
    let recursion = "define void @f() { call void @f()\n ret void }";
    let Err(Error::Refused(found)) = run(&Registry::default(), "spirv", recursion) else {
        panic!("recursion should be refused");
    };
    assert_eq!(found[0].kind(), DiagnosticKind::Call);
}

#[test]
fn a_pass_reads_splats_attributes_and_flags() {
    let halve = Pass::new("halve", "", |module, _| {
        for product in module
            .instructions()
            .filter(|it| it.opcode() == Opcode::FMul)
        {
            let is_entry = product.function().string_attribute("hlsl.shader").is_some();
            let factor = product.operand(1).as_splat().and_then(|it| it.as_f64());
            if is_entry && factor == Some(0.5) && product.fast_math().contains(FastMath::ARCP) {
                let two = product.ty().const_float(2.0);
                product.replace_and_erase(module.before(product).binary(
                    Opcode::FDiv,
                    product.operand(0),
                    two,
                ));
            }
        }
    });
    let mut registry = Registry::default();
    registry.register(halve).unwrap();
    for (ty, factor, is_half) in [
        ("float", "0.5", true),
        ("float", "%x", false),
        ("<2 x float>", "splat (float 0.5)", true),
        ("<2 x float>", "<float 0.5, float 1.0>", false),
        ("<2 x float>", "%x", false),
    ] {
        let text = format!(
            "define {ty} @f({ty} %x) \"hlsl.shader\"=\"compute\" {{ %r = fmul arcp {ty} %x, {factor} ret {ty} %r }}"
        );
        let result = run(&registry, "halve", &text).unwrap();
        assert_eq!(result.contains("fdiv"), is_half, "{result}");
    }
}
