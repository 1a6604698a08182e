//! Rematerialising a base pointer in a place that its definition may not dominate.
//!
//! `getpointer(%handle, %i)` in one arm of a branch and `getpointer(%handle, %j)` in the other are the
//! same expression, `getpointer(%handle, input 0)`. Only the input has to pass through a phi.

use crate::ir::{Builder, Call, Function, TypeKind, Value};

/// Resource intrinsics nest no deeper: a pointer, a counter's handle, a handle, an index.
const DEPTH: u32 = 4;

/// Equal expressions differ only in their inputs, so they can share one copy of the code.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum BaseExpr<'ir> {
    /// A value that is there wherever it is needed.
    Fixed(Value<'ir>),
    /// An integer that has to be carried along, by its number.
    Input(usize),
    /// A call to an intrinsic that names a resource or points into one.
    Call(Function<'ir>, Vec<Self>),
}

impl<'ir> BaseExpr<'ir> {
    /// The expression for `base`, and the values of its inputs.
    pub(super) fn of(base: Value<'ir>) -> Option<(Self, Vec<Value<'ir>>)> {
        let mut inputs = Vec::new();
        Some((Self::find(base, &mut inputs, DEPTH)?, inputs))
    }

    fn find(value: Value<'ir>, inputs: &mut Vec<Value<'ir>>, depth: u32) -> Option<Self> {
        let call = value.as_call().filter(|_| depth > 0);
        let is_pointer = call.and_then(resource_operation) == Some("getpointer");
        if !is_pointer && dominates_all(value) {
            return Some(Self::Fixed(value));
        }
        let Some(call) = call.filter(|&call| is_pointer || names_resource(call)) else {
            return Self::input(value, inputs);
        };
        // A binding has to stay constant, and so does the number of a field. An index does not.
        let takes_index = is_pointer && !names_field(call);
        let args = call
            .all_args()
            .map(|arg| match takes_index && arg.ty().is_int() {
                true => Self::input(arg, inputs),
                false => Self::find(arg, inputs, depth - 1),
            });
        Some(Self::Call(call.callee()?, args.collect::<Option<_>>()?))
    }

    fn input(value: Value<'ir>, inputs: &mut Vec<Value<'ir>>) -> Option<Self> {
        (value.ty().is_int() && value.ty().bits() <= Some(32)).then(|| {
            inputs.push(value);
            Self::Input(inputs.len() - 1)
        })
    }

    /// `inputs` are all `i32`.
    pub(super) fn build(&self, b: &Builder<'_, 'ir>, inputs: &[Value<'ir>]) -> Value<'ir> {
        match self {
            Self::Fixed(value) => *value,
            Self::Input(number) => inputs[*number],
            Self::Call(callee, args) => {
                let args = args
                    .iter()
                    .zip(callee.parameters())
                    .map(|(arg, parameter)| b.trunc(arg.build(b, inputs), parameter.ty()));
                b.call(*callee, &args.collect::<Vec<_>>()).value()
            }
        }
    }
}

/// Whether the second operand numbers a field of the resource, and is no index or offset.
fn names_field(getpointer: Call<'_>) -> bool {
    let handle = getpointer.operand(0).ty();
    handle
        .target_name()
        .is_some_and(|it| it == "spirv.VulkanBuffer")
        && handle
            .target_type(0)
            .is_some_and(|it| it.kind() == TypeKind::Struct)
}

/// Whether `value` dominates all that it can flow into, and is the same each time.
fn dominates_all(value: Value<'_>) -> bool {
    value
        .as_instruction()
        .is_none_or(|it| it.is_in_entry_block())
}

/// `getpointer`, for a call to `llvm.dx.resource.getpointer` or `llvm.spv.resource.getpointer`.
fn resource_operation(call: Call<'_>) -> Option<&'static str> {
    let callee = call.callee()?;
    match callee.intrinsic_name() {
        Some(name) => Some(name.split_once(".resource.")?.1),
        None => callee
            .name()
            .starts_with("llvm.dx.resource.gettexelpointer")
            .then_some("getpointer"),
    }
}

fn names_resource(call: Call<'_>) -> bool {
    resource_operation(call).is_some_and(|it| it.contains("handlefrom") || it == "nonuniformindex")
}

/// Erases `value` if it is an unused `getpointer`, and then the index that only it used.
pub(crate) fn erase_unused_getpointer(value: Value<'_>) {
    let is_pure = |&call: &Call<'_>| resource_operation(call) == Some("getpointer");
    if let Some(call) = value
        .as_call()
        .filter(|it| !it.is_erased() && !it.is_used())
        .filter(is_pure)
    {
        call.discard_with_operands();
    }
}
