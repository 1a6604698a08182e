//! The numbers of the module's values: its variables and functions, and then all constants.

use rustc_hash::FxHashMap;

use super::stream::{Stream, signed};
use super::types::Types;
use super::{Result, Unwritable};
use crate::ir::{Global, Opcode, TypeKind, Value};

const SET_TYPE: u32 = 1;
const NULL: u32 = 2;
const UNDEF: u32 = 3;
const INTEGER: u32 = 4;
const FLOAT: u32 = 6;
const AGGREGATE: u32 = 7;
const GEP: u32 = 12;
const INBOUNDS_GEP: u32 = 20;
const DATA: u32 = 22;

pub(super) struct Values<'a, 'ir> {
    pub types: Types<'a, 'ir>,
    /// Each constant comes after those that it is made of.
    pub constants: Stream,
    numbers: FxHashMap<Value<'ir>, u64>,
    current_type: Option<u64>,
}

/// Whether `value` is written as a constant. A GEP with constant operands is one, even where LLVM 22
/// needs an instruction to keep it from being folded away.
pub(super) fn is_constant(value: Value<'_>) -> bool {
    value.is_constant()
        || value.as_op(Opcode::Gep).is_some() && value.operands().all(Value::is_constant)
}

impl<'a, 'ir> Values<'a, 'ir> {
    pub(super) fn new(types: Types<'a, 'ir>, globals: &[Global<'ir>]) -> Self {
        Self {
            types,
            constants: Stream::default(),
            numbers: globals.iter().map(|it| it.value()).zip(0..).collect(),
            current_type: None,
        }
    }

    pub(super) fn count(&self) -> u64 {
        self.numbers.len() as u64
    }

    /// The number of a global or a constant, which is written if it is new.
    pub(super) fn constant(&mut self, value: Value<'ir>) -> Result<u64> {
        if let Some(&number) = self.numbers.get(&value) {
            return Ok(number);
        }
        let (code, operands) = self.record(value)?;
        let (ty, number) = (self.types.of_value(value)?, self.count());
        if self.current_type.replace(ty) != Some(ty) {
            self.constants.record(SET_TYPE, &[ty]);
        }
        self.constants.record(code, &operands);
        self.numbers.insert(value, number);
        Ok(number)
    }

    fn record(&mut self, value: Value<'ir>) -> Result<(u32, Vec<u64>)> {
        // A variable that gets here was left out of the file.
        if value.is_undefined() || value.as_variable().is_some() {
            return Ok((UNDEF, vec![]));
        }
        if value.is_zero() {
            return Ok((NULL, vec![]));
        }
        if let Some(integer) = value.as_i64() {
            return Ok((INTEGER, vec![signed(integer)]));
        }
        if let Some(bits) = value.as_bits() {
            return Ok((FLOAT, vec![bits]));
        }
        if let Some(gep) = value.as_gep() {
            let mut operands = vec![self.types.of(gep.source)?];
            for operand in value.operands() {
                operands.extend([self.types.of_value(operand)?, self.constant(operand)?]);
            }
            return Ok((if gep.inbounds { INBOUNDS_GEP } else { GEP }, operands));
        }
        let members = (0..value.ty().member_count()).map(|index| value.const_member(index));
        let members = members
            .collect::<Option<Vec<_>>>()
            .filter(|it| !it.is_empty());
        let members =
            members.ok_or_else(|| Unwritable::Inexpressible(format!("the constant {value}")))?;
        if let TypeKind::Array { element, .. } = value.ty().kind()
            && matches!(element.bits(), Some(32 | 64))
            && let Some(bits) = members.iter().map(|it| it.as_bits()).collect()
        {
            return Ok((DATA, bits));
        }
        let numbers = members.into_iter().map(|it| self.constant(it));
        Ok((AGGREGATE, numbers.collect::<Result<_>>()?))
    }
}
