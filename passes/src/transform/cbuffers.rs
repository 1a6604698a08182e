//! The globals that Clang declares for a cbuffer's members, and lists in `!hlsl.cbs`.

use indexmap::IndexMap;

use super::expand_constant_expressions;
use crate::ir::{Global, Metadata, Module, Type, TypeKind, Value};
use crate::memory::{Part, is_padding, member};
use crate::pipeline::diagnostic::{DiagnosticKind, OrReport, Problem, Report};

const CBUFFERS: &str = "hlsl.cbs";

#[derive(Debug, thiserror::Error)]
enum BadCBuffer {
    #[error("an entry of !hlsl.cbs does not start with a global that holds a cbuffer's handle")]
    NoHandle,
    #[error("the cbuffer in {0} is not laid out as a struct")]
    Layout(String),
    #[error("!hlsl.cbs does not list one global for each member of the cbuffer in {0}")]
    Members(String),
    #[error("the address of the cbuffer member {0} is part of a constant")]
    InConstant(String),
}

impl Problem for BadCBuffer {
    const KIND: DiagnosticKind = DiagnosticKind::Resource;

    fn help(&self) -> Option<String> {
        matches!(self, Self::Layout(_)).then(|| {
            r#"LLVM 22 uses a packed struct with target("dx.Padding", N) fields, not dx.Layout"#
                .into()
        })
    }
}

/// How a target spells its cbuffers.
#[derive(Clone, Copy)]
pub(crate) struct CBuffers {
    /// What a handle's type holds, if it is that of a cbuffer.
    pub contents: fn(Type<'_>) -> Option<Type<'_>>,
    pub getpointer: &'static str,
    /// What `getpointer` knows a member by.
    pub position: fn(Part<'_>) -> u64,
}

/// Where a member is: in the resource whose handle is in `holder`.
#[derive(Clone, Copy)]
struct Location<'ir> {
    holder: Global<'ir>,
    position: u64,
}

impl CBuffers {
    /// Makes each use of a member load the handle, and call `getpointer`.
    pub(crate) fn replace_members<'ir>(self, module: &Module<'ir>, report: &mut Report) {
        let mut members = IndexMap::new();
        for entry in module.named_metadata(CBUFFERS) {
            members.extend(
                self.read_entry(module, entry)
                    .or_report(report)
                    .into_iter()
                    .flatten(),
            );
        }
        module.erase_named_metadata(CBUFFERS);
        if members.is_empty() {
            return;
        }
        let names_member = |mut constant: Value<'ir>| {
            while constant.is_expression() {
                constant = constant.operand(0);
            }
            constant
                .as_variable()
                .is_some_and(|it| members.contains_key(&it))
        };
        for instruction in module.instructions() {
            if instruction.operands().any(names_member) {
                expand_constant_expressions(module, instruction);
            }
        }
        for user in module
            .instructions()
            .filter(|it| it.operands().any(names_member))
        {
            user.map_operands(module, |b, operand| {
                let Some(&Location { holder, position }) =
                    operand.as_variable().and_then(|it| members.get(&it))
                else {
                    return operand;
                };
                let handle = b.load(holder.value_type(), holder.value()).value();
                let args = [handle, b.i32(position.cast_signed())];
                b.call_intrinsic(self.getpointer, &[operand.ty(), handle.ty()], &args)
            });
        }
        for (member, _) in members {
            match member.is_dead() {
                true => member.erase(),
                false => report.error(BadCBuffer::InConstant(member.name())),
            }
        }
    }

    fn read_entry<'ir>(
        self,
        module: &Module<'ir>,
        entry: Metadata<'ir>,
    ) -> Result<Vec<(Global<'ir>, Location<'ir>)>, BadCBuffer> {
        // The optimiser leaves null for the globals that it has removed.
        let operands = entry.operands();
        let Some((&Some(holder), listed)) = operands.split_first() else {
            return Ok(Vec::new());
        };
        let as_variable = |operand: Metadata<'ir>| operand.as_constant()?.as_variable();
        let holder = as_variable(holder).ok_or(BadCBuffer::NoHandle)?;
        let contents = (self.contents)(holder.value_type()).ok_or(BadCBuffer::NoHandle)?;
        if contents.kind() != TypeKind::Struct {
            return Err(BadCBuffer::Layout(holder.name()));
        }
        let mut fields = (0..contents.member_count())
            .map(|index| member(module.layout(), contents, index))
            .filter(|field| !is_padding(field.ty));
        let members = listed.iter().filter_map(|listed| {
            let (field, listed) = (fields.next(), (*listed)?);
            let member = as_variable(listed).filter(|&member| member != holder);
            let location = field.map(|field| Location {
                holder,
                position: (self.position)(field),
            });
            let pair = member.zip(location);
            Some(pair.ok_or_else(|| BadCBuffer::Members(holder.name())))
        });
        members.collect()
    }
}
