//! The call that is being expanded, and the words that formulas are written in.

use std::iter;
use std::ops::Deref;

use crate::ir::{AttributePlace, Builder, Call, FastMath, Module, Type, Value};
use crate::pipeline::diagnostic::{DiagnosticKind, Problem};
use crate::transform::lanes::MAX_LANES;

/// LLVM's tests match the messages about `cross` and `fdot`.
#[derive(Debug, thiserror::Error)]
pub(crate) enum CannotExpand {
    #[error("the target has no type {0}")]
    Type(String),
    #[error("return vector must have exactly 3 elements")]
    CrossLanes,
    #[error("Invalid dot product input vector: length is outside 2-4")]
    DotLanes,
    #[error("a typed buffer's element has at most two 64-bit lanes")]
    TypedLanes,
    #[error("this call does not have the intrinsic's signature")]
    Signature(&'static str),
}

impl Problem for CannotExpand {
    const KIND: DiagnosticKind = DiagnosticKind::Operation;

    fn help(&self) -> Option<String> {
        Some(match self {
            Self::Type(_) => format!(
                "use half, float, double or an integer of up to 64 bits, or a vector of up to \
                 {MAX_LANES} of them"
            ),
            Self::CrossLanes => "a cross product takes two vectors of 3 lanes".into(),
            Self::DotLanes => "split the vectors into pieces of up to 4 lanes".into(),
            Self::TypedLanes => "use a structured buffer".into(),
            Self::Signature(wanted) => format!("it takes {wanted}"),
        })
    }
}

/// A call, and a builder that inserts before it.
pub(crate) struct Site<'m, 'ir> {
    builder: Builder<'m, 'ir>,
    pub call: Call<'ir>,
}

impl<'m, 'ir> Deref for Site<'m, 'ir> {
    type Target = Builder<'m, 'ir>;

    fn deref(&self) -> &Self::Target {
        &self.builder
    }
}

impl<'m, 'ir> Site<'m, 'ir> {
    pub(crate) fn new(module: &'m Module<'ir>, call: Call<'ir>, is_exact: bool) -> Self {
        // Only `fast` is copied. A lone flag, such as `ninf`, may be true of the call's operands and
        // result, and false of a value in between.
        let flags = Some(call.fast_math()).filter(|it| !is_exact && it.contains(FastMath::FAST));
        let builder = module
            .before(call.instruction())
            .with_fast_math(flags.unwrap_or_default());
        Self { builder, call }
    }

    /// Formulas may take for granted that they compute on types which pass this check.
    pub(crate) fn check_types(&self) -> Result<(), CannotExpand> {
        let call = self.call;
        let result = iter::once(call.ty()).filter(|ty| !ty.is_aggregate());
        call.all_args()
            .map(Value::ty)
            .chain(result)
            .try_for_each(check_type)
    }

    /// Calls an intrinsic that is overloaded on the type of its first argument.
    pub(crate) fn apply(&self, intrinsic: &'static str, args: &[Value<'ir>]) -> Value<'ir> {
        self.call_intrinsic(intrinsic, &[args[0].ty()], args)
    }

    /// As [`Site::apply`], for the call that takes over the tail mark and function attributes.
    pub(crate) fn apply_with_attributes(
        &self,
        intrinsic: &'static str,
        x: Value<'ir>,
    ) -> Value<'ir> {
        let new = self
            .builder
            .call(self.intrinsic(intrinsic, &[x.ty()]), &[x]);
        new.set_tail(self.call.is_tail());
        for attribute in self.call.attributes(AttributePlace::Function) {
            new.add_attribute(AttributePlace::Function, attribute);
        }
        new.value()
    }

    /// The bits of a float, as an integer.
    pub(crate) fn bits_of(&self, x: Value<'ir>) -> Value<'ir> {
        self.bitcast(x, x.ty().with_scalar(self.int(width(x))))
    }
}

pub(crate) fn check_type(ty: Type<'_>) -> Result<(), CannotExpand> {
    let fits = ty.scalar().bits().is_some_and(|bits| bits <= 64) && ty.lanes() <= Some(MAX_LANES);
    if fits {
        Ok(())
    } else {
        Err(CannotExpand::Type(ty.to_string()))
    }
}

/// The bits in each lane of `x`.
pub(crate) fn width(x: Value<'_>) -> u32 {
    x.ty().scalar().bits().unwrap_or(0)
}

/// An integer like `x` with only the top bit set.
pub(crate) fn top_bit(x: Value<'_>) -> Value<'_> {
    x.ty().const_int(1 << (width(x) - 1))
}

/// An integer like `x` with all but the top bit set.
pub(crate) fn all_but_top_bit(x: Value<'_>) -> Value<'_> {
    x.ty().const_int(!(1 << (width(x) - 1)))
}

/// The bits of a float like `x` that follow its exponent.
pub(crate) fn fraction_width(x: Value<'_>) -> u32 {
    match width(x) {
        16 => 10,
        32 => 23,
        _ => 52,
    }
}
