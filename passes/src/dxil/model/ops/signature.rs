//! The types of an op's operands and result.

use std::fmt;

use super::Role;
use crate::ir::{Module, Type, TypeKind};

/// A type that an op can be overloaded on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Scalar {
    I1,
    I8,
    I16,
    I32,
    I64,
    F16,
    F32,
    F64,
}

impl Scalar {
    pub(crate) fn of(ty: Type<'_>) -> Option<Self> {
        Some(match ty.kind() {
            TypeKind::Int { bits: 1 } => Self::I1,
            TypeKind::Int { bits: 8 } => Self::I8,
            TypeKind::Int { bits: 16 } => Self::I16,
            TypeKind::Int { bits: 32 } => Self::I32,
            TypeKind::Int { bits: 64 } => Self::I64,
            TypeKind::Half => Self::F16,
            TypeKind::Float => Self::F32,
            TypeKind::Double => Self::F64,
            _ => return None,
        })
    }

    pub(crate) fn bits(self) -> u32 {
        match self {
            Self::I1 => 1,
            Self::I8 => 8,
            Self::I16 | Self::F16 => 16,
            Self::I32 | Self::F32 => 32,
            Self::I64 | Self::F64 => 64,
        }
    }

    /// How the names of functions and structs spell it.
    pub(crate) fn suffix(self) -> String {
        let is_float = matches!(self, Self::F16 | Self::F32 | Self::F64);
        format!("{}{}", if is_float { 'f' } else { 'i' }, self.bits())
    }

    fn ty<'ir>(self, module: &Module<'ir>) -> Type<'ir> {
        match self {
            Self::F16 => module.half(),
            Self::F32 => module.float(),
            Self::F64 => module.double(),
            _ => module.int(self.bits()),
        }
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::F16 => f.write_str("half"),
            Self::F32 => f.write_str("float"),
            Self::F64 => f.write_str("double"),
            _ => f.write_str(&self.suffix()),
        }
    }
}

/// The type of an operand or a result, in terms of the overload.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Shape {
    Void,
    /// The overload.
    T,
    Fixed(Scalar),
    Handle,
    /// The struct that stands for a library's resource; see [`handle_for_lib`].
    Placeholder,
    /// Four of the overload, and a status.
    ResRet,
    /// Sixteen bytes of the overload.
    CBufRet,
    /// `%dx.types.NAME`, with these fields.
    Struct(&'static str, &'static [Scalar]),
}

impl Shape {
    /// Makes the type, unless the module has another struct of its name, which is the error.
    pub(crate) fn ty<'ir>(
        self,
        module: &Module<'ir>,
        overload: Option<Scalar>,
    ) -> Result<Type<'ir>, Type<'ir>> {
        let t = || overload.expect("the table gives overloads to an op that mentions T");
        let (name, fields) = match self {
            Self::Void => return Ok(module.void()),
            Self::T => return Ok(t().ty(module)),
            Self::Fixed(scalar) => return Ok(scalar.ty(module)),
            Self::Handle | Self::Placeholder => ("Handle".to_owned(), vec![module.pointer(0)]),
            Self::ResRet => (
                format!("ResRet.{}", t().suffix()),
                [t(), t(), t(), t(), Scalar::I32]
                    .map(|it| it.ty(module))
                    .into(),
            ),
            Self::CBufRet => {
                let count = 128 / t().bits() as usize;
                let mark = if count == 8 { ".8" } else { "" };
                (
                    format!("CBufRet.{}{mark}", t().suffix()),
                    vec![t().ty(module); count],
                )
            }
            Self::Struct(name, fields) => (
                name.to_owned(),
                fields.iter().map(|it| it.ty(module)).collect(),
            ),
        };
        let name = format!("dx.types.{name}");
        match module.find_struct(&name) {
            None => Ok(module.add_struct(&name, &fields, false)),
            Some(found) if found.subtypes() == fields && !found.is_packed() => Ok(found),
            Some(found) => Err(found),
        }
    }
}

/// A function that several ops may share. Its first operand, the opcode, is not listed.
#[derive(Debug)]
pub(crate) struct Class {
    /// After `dx.op.`.
    pub name: &'static str,
    pub result: Shape,
    pub operands: &'static [Shape],
    /// In an op on a texture, the meanings of the first operands.
    pub roles: &'static [Role],
}

impl Class {
    /// The function's type. The error is as for [`Shape::ty`].
    pub(crate) fn ty<'ir>(
        &self,
        module: &Module<'ir>,
        overload: Option<Scalar>,
    ) -> Result<Type<'ir>, Type<'ir>> {
        let mut parameters = vec![module.int(32)];
        for operand in self.operands {
            parameters.push(operand.ty(module, overload)?);
        }
        Ok(self.result.ty(module, overload)?.function(&parameters))
    }

    /// Whether it only computes on numbers, so that a vector can mean one call for each lane.
    pub(crate) fn is_lanewise(&self) -> bool {
        let is_number = |shape: &Shape| matches!(shape, Shape::T | Shape::Fixed(_));
        self.operands.iter().all(is_number)
            && (is_number(&self.result) || self.operands.contains(&Shape::T))
    }
}

/// The name and the type of the function for `CreateHandleForLib`, the one op that is overloaded
/// on a struct. The error is as for [`Shape::ty`].
pub(crate) fn handle_for_lib<'ir>(
    module: &Module<'ir>,
    resource: Type<'ir>,
) -> Result<(String, Type<'ir>), Type<'ir>> {
    let name = format!(
        "dx.op.createHandleForLib.{}",
        resource.struct_name().ok_or(resource)?
    );
    Ok((
        name,
        Shape::Handle
            .ty(module, None)?
            .function(&[module.int(32), resource]),
    ))
}
