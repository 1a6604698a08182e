//! Writing intrinsics that a target lacks in terms of those that it has.
//!
//! A formula builds a value and returns it, so one can call another: `usub.sat(x, y)` is
//! `select (x < y), 0, x - y`, from the two results of `usub.with.overflow`. Only
//! [`Expansion::expand`] replaces and erases.

pub(crate) mod float;
pub(crate) mod integer;
pub(crate) mod lanes;
pub(crate) mod power;
mod shifts;
pub(crate) mod site;
mod table;

use super::intrinsic_calls::replace_fields;
use crate::ir::{Call, Module, Value};
pub(crate) use site::{CannotExpand, Site};
pub(crate) use table::COMMON;

/// What builds an intrinsic's replacement, by what it takes and returns.
#[derive(Clone, Copy)]
pub(crate) enum Formula {
    Unary(for<'ir> fn(&Site<'_, 'ir>, Value<'ir>) -> Value<'ir>),
    Binary(for<'ir> fn(&Site<'_, 'ir>, Value<'ir>, Value<'ir>) -> Value<'ir>),
    Ternary(for<'ir> fn(&Site<'_, 'ir>, Value<'ir>, Value<'ir>, Value<'ir>) -> Value<'ir>),
    /// Returns the two fields of a struct.
    Overflowing(for<'ir> fn(&Site<'_, 'ir>, Value<'ir>, Value<'ir>) -> [Value<'ir>; 2]),
    /// Reads the call itself, and may refuse it.
    Checked(for<'ir> fn(&Site<'_, 'ir>) -> Result<Value<'ir>, CannotExpand>),
    /// Likewise, for a call that returns a struct of two fields.
    Pair(for<'ir> fn(&Site<'_, 'ir>) -> Result<[Value<'ir>; 2], CannotExpand>),
    /// Likewise, for a call that returns nothing.
    Effect(fn(&Site<'_, '_>) -> Result<(), CannotExpand>),
}

pub(crate) struct Expansion {
    /// Without overload suffixes.
    pub intrinsic: &'static str,
    pub(crate) formula: Formula,
    /// Other calls are left as they are.
    pub condition: Condition,
    /// LLVM 22 does not have it, any more or yet, so it is known only by the module's declaration.
    pub(crate) is_declared: bool,
    /// The formula depends on how each step rounds, so a fast call does not make the steps fast.
    pub(crate) is_exact: bool,
    signature: Option<Signature>,
}

/// Which calls an expansion is for, in words and as a test.
pub(crate) type Condition = (&'static str, fn(&Site<'_, '_>) -> bool);

/// What a formula needs of a call's types and the verifier does not check, in words and as a test.
pub(crate) type Signature = (&'static str, fn(Call<'_>) -> bool);

pub(crate) const fn row(intrinsic: &'static str, formula: Formula) -> Expansion {
    Expansion {
        intrinsic,
        formula,
        condition: ("Always", |_| true),
        is_declared: false,
        is_exact: false,
        signature: None,
    }
}

impl Expansion {
    pub(crate) fn applies<'ir>(&self, module: &Module<'ir>, call: Call<'ir>) -> bool {
        self.condition.1(&Site::new(module, call, self.is_exact))
    }

    /// Replaces `call`, if it meets the condition.
    pub(crate) fn expand<'ir>(
        &self,
        module: &Module<'ir>,
        call: Call<'ir>,
    ) -> Result<(), CannotExpand> {
        let (site, formula) = (&Site::new(module, call, self.is_exact), self.formula);
        if !self.condition.1(site) {
            return Ok(());
        }
        self.check_signature(call)?;
        let arg = |index| call.operand(index);
        // The others take handles or metadata, and check their own data.
        if !matches!(formula, Formula::Pair(_) | Formula::Effect(_)) {
            site.check_types()?;
        }
        match formula {
            Formula::Unary(build) => call.replace_and_erase(build(site, arg(0))),
            Formula::Binary(build) => call.replace_and_erase(build(site, arg(0), arg(1))),
            Formula::Ternary(build) => call.replace_and_erase(build(site, arg(0), arg(1), arg(2))),
            Formula::Checked(build) => call.replace_and_erase(build(site)?),
            Formula::Overflowing(build) => replace_fields(site, call, &build(site, arg(0), arg(1))),
            Formula::Pair(build) => replace_fields(site, call, &build(site)?),
            Formula::Effect(build) => build(site)?,
        }
        call.erase();
        Ok(())
    }

    pub(crate) fn check_signature(&self, call: Call<'_>) -> Result<(), CannotExpand> {
        match self.signature {
            Some((wanted, fits)) if !fits(call) => Err(CannotExpand::Signature(wanted)),
            _ => Ok(()),
        }
    }

    pub(crate) const fn when(mut self, condition: Condition) -> Self {
        self.condition = condition;
        self
    }

    pub(crate) const fn takes(mut self, signature: Signature) -> Self {
        self.signature = Some(signature);
        self
    }

    pub(crate) const fn exact(mut self) -> Self {
        self.is_exact = true;
        self
    }

    pub(crate) const fn declared(mut self) -> Self {
        self.is_declared = true;
        self
    }
}
