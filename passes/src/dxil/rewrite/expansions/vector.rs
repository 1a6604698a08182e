//! HLSL's functions of whole vectors.

use crate::dxil::model::ops::intrinsic_name;
use crate::ir::{FloatPredicate, IntPredicate, Opcode, Value};
use crate::transform::expansions::integer::has_ops;
use crate::transform::expansions::lanes::{reduce_by, splat_like};
use crate::transform::expansions::site::{CannotExpand, Site};

/// `any` or `all`.
pub(super) fn reduce_truth<'ir>(b: &Site<'_, 'ir>, opcode: Opcode, x: Value<'ir>) -> Value<'ir> {
    let truths = if x.ty().scalar().is_float() {
        b.fcmp(FloatPredicate::Une, x, x.ty().zero())
    } else {
        b.icmp(IntPredicate::Ne, x, x.ty().zero())
    };
    reduce_by(b, opcode, truths)
}

/// `sdot` or `udot`, which differ only in their multiply-add.
pub(super) fn integer_dot<'ir>(
    b: &Site<'_, 'ir>,
    mad: &'static str,
    x: Value<'ir>,
    y: Value<'ir>,
) -> Value<'ir> {
    let pairs = b.lanes(x).zip(b.lanes(y));
    let sum = pairs.fold(None, |sum, (x, y)| {
        Some(match sum {
            None => b.mul(x, y),
            Some(sum) if has_ops(x) => b.named("dx.mad", b.apply(mad, &[x, y, sum])),
            Some(sum) => b.add(b.mul(x, y), sum),
        })
    });
    sum.expect("a vector has a lane")
}

pub(super) fn fdot<'ir>(b: &Site<'_, 'ir>) -> Result<Value<'ir>, CannotExpand> {
    dot(b, b.call.operand(0), b.call.operand(1))
}

fn dot<'ir>(b: &Site<'_, 'ir>, x: Value<'ir>, y: Value<'ir>) -> Result<Value<'ir>, CannotExpand> {
    let count = x.ty().lanes().unwrap_or(0);
    let intrinsic = match count {
        1 => return Ok(b.fmul(b.lane(x, 0), b.lane(y, 0))),
        2 => "llvm.dx.dot2",
        3 => "llvm.dx.dot3",
        4 => "llvm.dx.dot4",
        _ => return Err(CannotExpand::DotLanes),
    };
    let lanes = |vector| (0..count).map(move |index| b.extract_element(vector, b.i32(index)));
    let args: Vec<_> = lanes(x).chain(lanes(y)).collect();
    Ok(b.named("dot", b.apply(intrinsic, &args)))
}

pub(super) fn cross<'ir>(b: &Site<'_, 'ir>) -> Result<Value<'ir>, CannotExpand> {
    let (call, name) = (b.call, b.call.name());
    if call.ty().lanes() != Some(3) {
        return Err(CannotExpand::CrossLanes);
    }
    let [x, y] = [(0, 'x'), (1, 'y')].map(|(arg, letter)| {
        [0, 1, 2].map(|index| {
            b.named(
                &format!("{letter}{index}"),
                b.lane(call.operand(arg), index),
            )
        })
    });
    let lanes = [(1, 2), (2, 0), (0, 1)]
        .map(|(i, j)| b.named(&name, b.fsub(b.fmul(x[i], y[j]), b.fmul(x[j], y[i]))));
    Ok(b.aggregate(call.ty(), &lanes))
}

pub(super) fn normalize<'ir>(b: &Site<'_, 'ir>) -> Result<Value<'ir>, CannotExpand> {
    let x = b.call.operand(0);
    if x.ty().lanes() <= Some(1) {
        let length = b.named(&(x.name() + ".abs"), b.apply("llvm.fabs", &[x]));
        return Ok(b.fdiv(x, length));
    }
    let scale = b.named("dx.rsqrt", b.apply("llvm.dx.rsqrt", &[dot(b, x, x)?]));
    Ok(b.fmul(x, splat_like(b, scale, x)))
}

pub(super) fn length<'ir>(b: &Site<'_, 'ir>, x: Value<'ir>) -> Value<'ir> {
    if x.ty().lanes() <= Some(1) {
        return b.apply("llvm.fabs", &[reduce_by(b, Opcode::FAdd, x)]);
    }
    let squares = b.lanes(x).map(|lane| b.fmul(lane, lane));
    let sum = squares.reduce(|sum, square| b.fadd(sum, square));
    b.named(
        "elt.sqrt",
        b.apply("llvm.sqrt", &[sum.expect("a vector has a lane")]),
    )
}

/// A read across a quad, whose op takes no `i1`.
pub(super) fn across_as_integer<'ir>(b: &Site<'_, 'ir>, x: Value<'ir>) -> Value<'ir> {
    let name = b
        .call
        .callee()
        .and_then(intrinsic_name)
        .unwrap_or("llvm.dx.quad.read.across");
    let ty = x.ty().with_scalar(b.int(32));
    let read = b.call_newer_intrinsic(name, &[ty], ty, &[b.zext(x, ty)]);
    b.icmp(IntPredicate::Ne, read, ty.zero())
}
