//! Finding a module's ops, before and after `dxil-op-lower`.

use std::ops::Deref;

use super::table::{self, BUFFER_LOAD, CHECK_ACCESS, RAW_BUFFER_LOAD};
use super::{Op, Role, Shape, intrinsic_name, is_overload_of};
use crate::dxil::model::resources::{ATOMIC_COMPARE_EXCHANGE, LOAD_RAW, LOAD_TYPED};
use crate::ir::{Call, Function, Module, Value};
use crate::transform::intrinsic_calls::is_field_used;

/// The intrinsics that return a value and a check bit, with the op that loads the value.
const CHECKED_LOADS: [(&str, &Op); 2] = [(LOAD_TYPED, &BUFFER_LOAD), (LOAD_RAW, &RAW_BUFFER_LOAD)];

/// A call to an op, or to an intrinsic that will become that op.
#[derive(Clone, Copy)]
pub(crate) struct OpCall<'ir> {
    pub op: &'static Op,
    call: Call<'ir>,
    /// 1 if the opcode comes before the op's operands, and 0 for an intrinsic.
    first: u32,
}

impl<'ir> Deref for OpCall<'ir> {
    type Target = Call<'ir>;

    fn deref(&self) -> &Self::Target {
        &self.call
    }
}

impl<'ir> OpCall<'ir> {
    /// Reads a call to a `dx.op.*` function, unless its opcode or its number of operands is wrong.
    pub(crate) fn of(call: Call<'ir>) -> Option<Self> {
        let op = Op::with_code(call.all_args().next()?.as_u32()?)?;
        let is_complete = call.arg_count() as usize == 1 + op.class.operands.len();
        is_complete.then_some(Self::with_op(call, op))
    }

    /// A call to a function that is known to be `op`'s.
    pub(crate) fn with_op(call: Call<'ir>, op: &'static Op) -> Self {
        Self { op, call, first: 1 }
    }

    /// The operand that has this place in the op's row of the table.
    pub(crate) fn arg(self, index: u32) -> Value<'ir> {
        self.operand(self.first + index)
    }

    /// That operand, if it is a constant or one that the row adds to an intrinsic's.
    pub(crate) fn constant(self, index: u32) -> Option<u32> {
        match (self.first + index).checked_sub(self.arg_count()) {
            Some(added) => self.op.constants.get(added as usize).map(|&it| it.into()),
            None => self.arg(index).as_u32(),
        }
    }

    /// Whether the op is one that takes 64 bits only in later shader models, and gets them here.
    pub(crate) fn is_wide(self) -> bool {
        let result = self.ty().member(0).unwrap_or(self.ty());
        let mut types = self.all_args().map(Value::ty).chain([result]);
        self.op.wide_since > 0 && types.any(|ty| ty.scalar().bits() == Some(64))
    }

    /// Whether it gives a least level of detail other than 0, which is for tiled resources.
    pub(crate) fn has_clamp(self) -> bool {
        match self.op.place_of(Role::Clamp) {
            Some(place) if self.first == 1 => {
                !(self.arg(place).is_undefined() || self.arg(place).is_zero())
            }
            _ => self.op.arguments.contains(&Role::Clamp),
        }
    }

    /// The resource that the op works on, if it takes one.
    pub(crate) fn handle(self) -> Option<Value<'ir>> {
        (self.op.class.operands.first() == Some(&Shape::Handle)).then(|| self.arg(0))
    }
}

impl Op {
    /// Whether `value` is a call to this op.
    pub(crate) fn gives(&self, value: Value<'_>) -> bool {
        let call = value.as_call().and_then(OpCall::of);
        call.is_some_and(|it| it.op.code == self.code)
    }
}

pub(crate) fn is_op(function: Function<'_>) -> bool {
    function.name().starts_with("dx.op.")
}

/// The module's calls to the ops that are `wanted`, by callee.
pub(crate) fn op_calls<'ir>(
    module: &Module<'ir>,
    wanted: impl Fn(&Op) -> bool,
) -> Vec<OpCall<'ir>> {
    // Most calls go to functions that stand for no such op, and need not be looked at.
    let classes: Vec<_> = table::OPS
        .iter()
        .filter(|op| wanted(op))
        .map(|op| op.class.name)
        .collect();
    let mut calls = Vec::new();
    for callee in module.functions() {
        if let Some(name) = callee.name().strip_prefix("dx.op.") {
            if classes.iter().any(|class| is_overload_of(name, class)) {
                calls.extend(callee.calls().into_iter().filter_map(OpCall::of));
            }
        } else if let Some(intrinsic) = intrinsic_name(callee) {
            calls.extend(intrinsic_calls(callee, intrinsic, &wanted));
        }
    }
    calls.retain(|call| wanted(call.op));
    calls
}

fn intrinsic_calls<'ir>(
    callee: Function<'ir>,
    intrinsic: &str,
    wanted: impl Fn(&Op) -> bool,
) -> Vec<OpCall<'ir>> {
    let load = CHECKED_LOADS.iter().find(|row| row.0 == intrinsic);
    let exchange =
        (intrinsic == ATOMIC_COMPARE_EXCHANGE).then_some(&table::ATOMIC_COMPARE_EXCHANGE);
    let op = load
        .map(|row| row.1)
        .or(exchange)
        .or_else(|| Op::lowering(intrinsic));
    // A newer intrinsic may be declared with any signature, which op lowering reports.
    let op = op.filter(
        |op| match (op.arguments.len(), callee.parameters().count()) {
            _ if callee.intrinsic_name().is_some() => true,
            (0, count) => {
                count + op.constants.len().max(exchange.is_some().into()) >= op.class.operands.len()
            }
            (roles, count) => count == roles,
        },
    );
    if load.is_none() && !op.is_some_and(wanted) {
        return Vec::new();
    }
    let ops = callee.calls().into_iter().flat_map(|call| {
        let check = (load.is_some() && is_field_used(call, 1)).then_some(&CHECK_ACCESS);
        op.into_iter()
            .chain(check)
            .map(move |op| OpCall { op, call, first: 0 })
    });
    ops.collect()
}
