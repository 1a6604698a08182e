//! `dxil-op-lower`: turns calls to intrinsics into calls to DXIL's ops.
//!
//! An op is a function for a class of signatures, whose first operand is the opcode:
//! `@llvm.sin.f32(%x)` becomes `@dx.op.unary.f32(i32 13, %x)`. The op table says so for most
//! intrinsics, and [`IRREGULAR`] lists those that need code.
//!
//! Alone, it assumes as LLVM's pass does, and as LLVM's tests expect, that no non-uniform index
//! passes through a local variable. With `<strict>`, as `dxil` runs it, it does not.

mod buffers;
mod emit;
mod handles;
mod library_handles;
mod problem;
mod results;
mod stages;
mod textures;

use crate::dxil::model::ops::table::COUNT_BITS;
use crate::dxil::model::ops::{Op, Shape, class_test, intrinsic_name};
use crate::dxil::model::resources::{
    ATOMIC_COMPARE_EXCHANGE, FROM_BINDING, KEEP, LOAD_RAW, LOAD_TYPED, Resources, STORE_RAW,
    STORE_TEXEL, STORE_TYPED,
};
use crate::dxil::model::target::{Target, Version, validator_version};
use crate::ir::{Function, Module, Opcode};
use crate::pipeline::diagnostic::Report;
use crate::transform::intrinsic_calls::rewrite_calls;
use emit::{CAST_HANDLE, Emitter, Site};
use problem::CannotLower;

/// How the calls to one declaration are lowered.
#[derive(Clone, Copy)]
enum Rule {
    Plain(&'static Op),
    Irregular(Lower),
}

/// Replaces and erases the call at a site, or leaves it whole.
type Lower = for<'ir> fn(&Site<'_, 'ir>) -> Result<(), CannotLower>;

/// The intrinsics that take more than a row of the op table, each with what becomes of it.
#[rustfmt::skip]
pub(super) const IRREGULAR: &[(&str, Lower, &str)] = &[
    ("llvm.ctpop", count_bits, "CountBits, resized to the operand's type"),
    ("llvm.is.fpclass", test_class, "IsNaN, IsInf, IsFinite or IsNormal, by the mask"),
    ("llvm.lifetime.start", mark_lifetime, "Below shader model 6.6, a store of `undef`, or of zero for a validator before 1.6"),
    ("llvm.lifetime.end", mark_lifetime, "As `llvm.lifetime.start`"),
    (CAST_HANDLE, handles::cast, "The handle itself"),
    (KEEP, |site| { site.call.discard(); Ok(()) }, "Nothing; it only kept a resource that an export binds and does not access"),
    (ATOMIC_COMPARE_EXCHANGE, buffers::compare_exchange, "AtomicCompareExchange"),
    ("llvm.dx.resource.getdimensions.x", |site| textures::dimensions(site, &[0]), "The first field of GetDimensions"),
    ("llvm.dx.resource.getdimensions.xy", |site| textures::dimensions(site, &[0, 1]), "Its first two fields"),
    ("llvm.dx.resource.getdimensions.levels.xy", |site| textures::dimensions(site, &[0, 1, 3]), "Those two at a mip level, and the number of levels"),
    (STORE_TEXEL, textures::store, "TextureStore of four lanes; the first fills those missing"),
    (LOAD_TYPED, buffers::load_typed, "BufferLoad, and CheckAccessFullyMapped for the check bit"),
    (LOAD_RAW, buffers::load_raw, "Likewise, with RawBufferLoad from shader model 6.2"),
    (STORE_TYPED, buffers::store_typed, "BufferStore of four lanes; the first fills those missing"),
    (STORE_RAW, buffers::store_raw, "BufferStore with a lane mask, or RawBufferStore from shader model 6.2"),
];

pub(crate) fn run(module: &Module<'_>, report: &mut Report) {
    lower_all(module, false, report);
}

pub(crate) fn run_strict(module: &Module<'_>, report: &mut Report) {
    lower_all(module, true, report);
}

fn lower_all<'ir>(module: &Module<'ir>, is_strict: bool, report: &mut Report) {
    let target = match Target::with_stage(module) {
        Ok(target) => target,
        Err(problem) => return report.error(problem),
    };
    let resources = Resources::of(module, report);
    let emitter = Emitter::new(module, target);
    handles::create_all(&emitter, &resources, is_strict, report);
    rewrite_calls(module, report, rule_for, |rule, call| {
        let site = emitter.at(call);
        match rule {
            Rule::Plain(op) if !op.arguments.is_empty() => textures::read(&site, op),
            Rule::Plain(op) => lower_plain(&site, op),
            Rule::Irregular(lower) => lower(&site),
        }
    });
    handles::erase_all(module, report);
    module.erase_unused_declarations();
}

fn rule_for(function: Function<'_>) -> Option<Rule> {
    let Some(name) = intrinsic_name(function) else {
        let is_unknown_intrinsic = function.name().starts_with("llvm.");
        return is_unknown_intrinsic.then_some(Rule::Irregular(refuse));
    };
    if name == FROM_BINDING {
        return None;
    }
    let irregular = || IRREGULAR.iter().find(|row| row.0 == name).map(|row| row.1);
    Some(Op::lowering(name).map_or_else(
        || Rule::Irregular(irregular().unwrap_or(refuse)),
        Rule::Plain,
    ))
}

fn refuse(site: &Site<'_, '_>) -> Result<(), CannotLower> {
    let callee = site.call.callee().map(|it| it.name());
    Err(CannotLower::Intrinsic(callee.unwrap_or_default()))
}

fn lower_plain<'ir>(site: &Site<'_, 'ir>, op: &'static Op) -> Result<(), CannotLower> {
    let shapes = op.class.operands;
    if site.call.arg_count() as usize + op.constants.len() != shapes.len() {
        return Err(CannotLower::Signature);
    }
    let mut operands = Vec::with_capacity(shapes.len());
    for (arg, &shape) in site.call.all_args().zip(shapes) {
        operands.push(if shape == Shape::Handle {
            site.handle(arg)?
        } else {
            buffers::without_poison(arg)
        });
    }
    for (&constant, shape) in op.constants.iter().zip(&shapes[operands.len()..]) {
        operands.push(shape.ty(site, None)?.const_int(constant.into()));
    }
    let result = site.call.ty();
    let overload = match shapes.iter().position(|&shape| shape == Shape::T) {
        Some(index) => operands[index].ty(),
        None if op.class.result == Shape::CBufRet => result.member(0).unwrap_or(result),
        None => result,
    };
    results::replace_call(site, site.emit(op, overload, &operands)?)
}

fn count_bits(site: &Site<'_, '_>) -> Result<(), CannotLower> {
    let x = site.call.operand(0);
    let count = site.emit(&COUNT_BITS, x.ty(), &[x])?;
    for cast in [Opcode::ZExt, Opcode::SExt, Opcode::Trunc]
        .map(|it| site.call.users_that(it))
        .concat()
    {
        if cast.ty() == count.ty() {
            cast.replace_and_erase(count);
        }
    }
    if site.call.is_used() {
        let resized = site.resize(count, x.ty(), false);
        let name = if resized == count { "" } else { "ctpop.cast" };
        site.call.replace_uses_with(site.named(name, resized));
    }
    site.call.erase();
    Ok(())
}

fn test_class(site: &Site<'_, '_>) -> Result<(), CannotLower> {
    let x = site.call.operand(0);
    let mask = site.call.operand(1).as_u32().unwrap_or(0);
    let op = class_test(mask).ok_or(CannotLower::ClassTest(mask))?;
    results::replace_call(site, site.emit(op, x.ty(), &[x])?)
}

/// DXIL has lifetime markers from shader model 6.6. Before it, a store says that the old contents
/// no longer matter.
fn mark_lifetime(site: &Site<'_, '_>) -> Result<(), CannotLower> {
    if site.target().at_least(6) {
        return Ok(());
    }
    // The verifier allows only an alloca or poison here.
    if let Some(alloca) = site.call.operand(0).as_op(Opcode::Alloca) {
        let ty = alloca.allocated_type();
        let accepts_undef = validator_version(site) >= Some(Version::new(1, 6));
        let filler = if accepts_undef || ty.holds_target_type() {
            ty.undef()
        } else {
            ty.zero()
        };
        let store = site.store(filler, alloca.value());
        store.set_alignment(store.alignment().min(alloca.alignment()));
    }
    site.call.erase();
    Ok(())
}
