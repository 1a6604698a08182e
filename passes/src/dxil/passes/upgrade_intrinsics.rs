//! `dxil-upgrade-intrinsics`: restates what front ends newer than LLVM 22 write, in the forms that
//! the other passes know.
//!
//! `@llvm.dx.interlocked.add(%p, %x)` is `atomicrmw add %p, %x`, and `getbasepointer(%cbuffer)` is
//! `getpointer(%cbuffer, 0)`. Convergence tokens go, since DXIL has none.

use crate::dxil::model::ops::is_overload_of;
use crate::dxil::model::resources::{
    FROM_BINDING, GET_POINTER, GET_TEXEL_POINTER, HEAP_SPACE, UNBOUNDED,
};
use crate::ir::{AttributePlace, Builder, Call, Function, Module, RmwOperation, Value};
use crate::pipeline::diagnostic::{DiagnosticKind, Problem, Report};
use crate::transform::convergence;
use crate::transform::intrinsic_calls::rewrite_calls;

#[derive(Debug, thiserror::Error)]
#[error("this call does not have the intrinsic's signature")]
struct Signature;

impl Problem for Signature {
    const KIND: DiagnosticKind = DiagnosticKind::Operation;
}

/// Builds what replaces a call, unless its signature is wrong.
type Upgrade = for<'ir> fn(&Builder<'_, 'ir>, Call<'ir>) -> Option<Value<'ir>>;

#[rustfmt::skip]
pub(super) const UPGRADES: &[(&str, Upgrade, &str)] = &[
    ("llvm.dx.interlocked.add", |b, call| atomic(b, call, RmwOperation::Add), "`atomicrmw add`"),
    ("llvm.dx.interlocked.or", |b, call| atomic(b, call, RmwOperation::Or), "`atomicrmw or`"),
    ("llvm.dx.resource.getbasepointer", base_pointer, "`getpointer` at byte 0"),
    (GET_TEXEL_POINTER, texel_pointer, "The same, with an operand for each coordinate"),
    ("llvm.dx.resource.handlefromheap", heap_handle, "`handlefrombinding` in space -1, which becomes CreateHandleFromHeap"),
];

pub(crate) fn run(module: &Module<'_>, report: &mut Report) {
    convergence::remove_tokens(module);
    rewrite_calls(module, report, upgrade_for, |upgrade, call| {
        let new = upgrade(&module.before(*call), call).ok_or(Signature)?;
        if new != call.value() {
            call.replace_keeping_name(new);
        }
        Ok::<_, Signature>(())
    });
}

fn upgrade_for(function: Function<'_>) -> Option<Upgrade> {
    let name = function
        .intrinsic_name()
        .is_none()
        .then(|| function.name())?;
    UPGRADES
        .iter()
        .find(|row| is_overload_of(&name, row.0))
        .map(|row| row.1)
}

fn atomic<'ir>(
    b: &Builder<'_, 'ir>,
    call: Call<'ir>,
    operation: RmwOperation,
) -> Option<Value<'ir>> {
    let [pointer, operand] = call.args()?;
    let ty = operand.ty();
    let fits = pointer.ty().is_pointer() && ty == call.ty() && [b.int(32), b.int(64)].contains(&ty);
    fits.then(|| b.atomic_rmw(operation, pointer, operand, "").value())
}

fn base_pointer<'ir>(b: &Builder<'_, 'ir>, call: Call<'ir>) -> Option<Value<'ir>> {
    let [handle] = call.args().filter(|_| call.ty().is_pointer())?;
    Some(b.call_intrinsic(GET_POINTER, &[call.ty(), handle.ty()], &[handle, b.i32(0)]))
}

/// Where pointers merge, only integers can be carried through the phi.
fn texel_pointer<'ir>(b: &Builder<'_, 'ir>, call: Call<'ir>) -> Option<Value<'ir>> {
    let Some([handle, index]) = call.args().filter(|[_, index]| index.ty().is_vector()) else {
        return Some(call.value());
    };
    let lanes = index.ty().lanes().filter(|&count| count <= 3)?;
    let coordinates = (0..lanes).map(|lane| b.lane(index, lane));
    let args: Vec<_> = [handle].into_iter().chain(coordinates).collect();
    let overloads = [call.ty(), handle.ty()];
    let new = b.call_newer_intrinsic(GET_TEXEL_POINTER, &overloads, call.ty(), &args);
    let new = new.as_call()?;
    for attribute in [
        b.memory_attribute(false),
        b.attribute("nounwind", 0),
        b.attribute("willreturn", 0),
    ] {
        new.callee()?
            .add_attribute(AttributePlace::Function, attribute);
    }
    for attribute in call.attributes(AttributePlace::Return) {
        new.add_attribute(AttributePlace::Return, attribute);
    }
    Some(new.value())
}

/// A heap is to the other passes an unbounded array, in a space that no shader may name.
fn heap_handle<'ir>(b: &Builder<'_, 'ir>, call: Call<'ir>) -> Option<Value<'ir>> {
    let [index] = call
        .args()
        .filter(|[index]| index.ty() == b.int(32) && call.ty().target_name().is_some())?;
    let args = [
        b.i32(HEAP_SPACE),
        b.i32(0),
        b.i32(UNBOUNDED),
        index,
        b.pointer(0).zero(),
    ];
    Some(b.call_intrinsic(FROM_BINDING, &[call.ty()], &args))
}
