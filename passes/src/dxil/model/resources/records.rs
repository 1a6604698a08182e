//! The resources of final DXIL: the records of `!dx.resources`, and the ops that create handles.

use rustc_hash::FxHashMap;

use super::{Binding, Class, ElementType, Kind, ResourceType, Resources};
use crate::dxil::model::metadata::{RESOURCES, as_tagged, resource_tag};
use crate::dxil::model::ops::table::{
    ANNOTATE_HANDLE, CREATE_HANDLE, CREATE_HANDLE_FOR_LIB, CREATE_HANDLE_FROM_BINDING,
    CREATE_HANDLE_FROM_HEAP,
};
use crate::dxil::model::ops::{Op, OpCall, Shape, op_calls};
use crate::dxil::model::shader_flags::Flags;
use crate::ir::{Global, Metadata, Module, Opcode, TypeKind, Value};
use crate::pipeline::diagnostic::{DiagnosticKind, Problem};

#[derive(Debug, thiserror::Error)]
pub(crate) enum BadRecord {
    #[error("!{RESOURCES} must be one node of four lists")]
    Lists,
    #[error("record {0} of the {1:?} list in !{RESOURCES} is malformed")]
    Malformed(u32, Class),
}

impl Problem for BadRecord {
    const KIND: DiagnosticKind = DiagnosticKind::Resource;
}

/// How an op says which resource it wants. Classes are given by number.
#[derive(PartialEq, Eq, Hash)]
enum Reference<'ir> {
    Variable(Global<'ir>),
    Id {
        class: u32,
        id: u32,
    },
    Registers {
        lower: u32,
        upper: u32,
        space: u32,
        class: u32,
    },
}

impl<'ir> Resources<'ir> {
    /// Reads `!dx.resources`. A handle that belongs to no record is left without a binding.
    pub(crate) fn from_records(module: &Module<'ir>) -> Result<Self, BadRecord> {
        let mut resources = Self::default();
        let lists = match module.named_metadata(RESOURCES)[..] {
            [] => Vec::new(),
            [node] if node.operands().len() == Class::ALL.len() => node.operands(),
            _ => return Err(BadRecord::Lists),
        };
        for (class, list) in Class::ALL.into_iter().zip(lists) {
            for (id, record) in (0..).zip(list.map(Metadata::operands).unwrap_or_default()) {
                let binding = record
                    .and_then(|it| read(class, it))
                    .filter(|it| it.id == id && !it.is_heap());
                resources
                    .bindings
                    .push(binding.ok_or(BadRecord::Malformed(id, class))?);
            }
        }
        resources.find_handles(module);
        Ok(resources)
    }

    fn find_handles(&mut self, module: &Module<'ir>) {
        let mut known = FxHashMap::default();
        for (index, binding) in self.bindings.iter().enumerate() {
            let Binding {
                id, lower, space, ..
            } = *binding;
            let (class, upper) = (binding.ty.class as u32, binding.upper());
            known.insert(Reference::Id { class, id }, index);
            known.extend(binding.variable.map(|it| (Reference::Variable(it), index)));
            known.insert(
                Reference::Registers {
                    lower,
                    upper,
                    space,
                    class,
                },
                index,
            );
        }
        let (mut annotations, mut atomics) = (Vec::new(), Vec::new());
        let matters = |op: &Op| {
            op.class.result == Shape::Handle || op.flags.contains(Flags::ATOMIC64_ON_TYPED)
        };
        for call in op_calls(module, matters) {
            if call.op.code == ANNOTATE_HANDLE.code {
                annotations.push(call);
            } else if call.op.flags.contains(Flags::ATOMIC64_ON_TYPED) && call.is_wide() {
                atomics.push(call);
            } else if let Some(&index) = reference(call).and_then(|it| known.get(&it)) {
                self.created.insert(*call, index);
            }
        }
        for call in annotations {
            let source = call.arg(0).as_call().and_then(OpCall::of);
            if source.is_some_and(|it| it.op.code == CREATE_HANDLE_FROM_HEAP.code)
                && let Some(binding) = annotated(module, call.arg(1))
            {
                self.created
                    .extend(source.map(|it| (*it, self.bindings.len())));
                self.bindings.push(Binding {
                    id: self.bindings.len() as u32,
                    ..binding
                });
            }
            if let Some(&index) = call.arg(0).as_call().and_then(|it| self.created.get(&it)) {
                self.created.insert(*call, index);
            }
        }
        for call in atomics {
            if let Some(&index) = call.arg(0).as_call().and_then(|it| self.created.get(&it)) {
                self.bindings[index].has_atomic64 = true;
            }
        }
    }
}

fn reference(call: OpCall<'_>) -> Option<Reference<'_>> {
    if call.op.code == CREATE_HANDLE.code {
        let (class, id) = (call.arg(0).as_u32()?, call.arg(1).as_u32()?);
        Some(Reference::Id { class, id })
    } else if call.op.code == CREATE_HANDLE_FROM_BINDING.code {
        let field = |index| call.arg(0).const_member(index)?.as_u32();
        let (lower, upper, space, class) = (field(0)?, field(1)?, field(2)?, field(3)?);
        Some(Reference::Registers {
            lower,
            upper,
            space,
            class,
        })
    } else if call.op.code == CREATE_HANDLE_FOR_LIB.code {
        let pointer = call.arg(0).as_op(Opcode::Load)?.operand(0);
        let variable = pointer.as_gep().map_or(pointer, |gep| gep.base);
        variable.as_variable().map(Reference::Variable)
    } else {
        None
    }
}

/// A resource from a heap has no record. All that is known of it is in [`Binding::annotation`].
fn annotated<'ir>(module: &Module<'ir>, properties: Value<'ir>) -> Option<Binding<'ir>> {
    let [first, second] = [0, 1].map(|index| properties.const_member(index)?.as_u32());
    let (first, second) = (first?, second?);
    let bit = |index: u32| first >> index & 1;
    let mut ty = match first & 0xFF {
        kind if kind == Kind::CBuffer as u32 => ResourceType::plain(Class::CBuffer, Kind::CBuffer),
        kind if kind == Kind::Sampler as u32 => ResourceType {
            mode: bit(15),
            ..ResourceType::plain(Class::Sampler, Kind::Sampler)
        },
        kind => ResourceType::plain(
            [Class::Srv, Class::Uav][bit(12) as usize],
            Kind::with_number(kind)?,
        ),
    };
    let is_typed = ty.kind == Kind::TypedBuffer || ty.kind.dimensions() > 0;
    if is_typed {
        let element = ElementType::with_number(second & 0xFF)?;
        let is_float = matches!(element, ElementType::F16 | ElementType::F32);
        let scalar = if is_float {
            module.float()
        } else {
            module.int(32)
        };
        (ty.element_type, ty.contents) = (
            Some(element),
            Some(scalar.vector((second >> 8 & 0xFF).max(1))),
        );
    }
    Some(Binding {
        bytes: if is_typed { 0 } else { second.into() },
        has_counter: ty.class == Class::Uav && bit(15) == 1,
        ..Binding::heap(ty)
    })
}

fn read(class: Class, record: Metadata<'_>) -> Option<Binding<'_>> {
    let fields = record.operands();
    let (&tags, fields) = fields.split_last()?;
    let number = |index: usize| (*fields.get(index)?)?.as_u32();
    let (mut bytes, mut has_counter) = (0, false);
    let mut ty = match (class, fields.len()) {
        (Class::Srv, 8) => ResourceType {
            samples: number(7)?,
            ..ResourceType::plain(class, Kind::with_number(number(6)?)?)
        },
        (Class::Uav, 10) => {
            has_counter = number(8)? != 0;
            ResourceType {
                rasterizer_ordered: number(9)? != 0,
                ..ResourceType::plain(class, Kind::with_number(number(6)?)?)
            }
        }
        (Class::CBuffer, 7) => {
            bytes = number(6)?;
            ResourceType::plain(class, Kind::CBuffer)
        }
        (Class::Sampler, 7) => ResourceType {
            mode: number(6)?,
            ..ResourceType::plain(class, Kind::Sampler)
        },
        _ => return None,
    };
    for (tag, value) in as_tagged(tags)? {
        let value = value.as_u32()?;
        match tag {
            resource_tag::ELEMENT_TYPE => ty.element_type = Some(ElementType::with_number(value)?),
            resource_tag::STRIDE => bytes = value,
            resource_tag::FEEDBACK => ty.mode = value,
            _ => return None,
        }
    }
    // The placeholder is a struct around the element, or an array of such structs.
    let variable = fields[1]?.as_constant()?.as_variable()?;
    let one = variable.value_type().element_or_self();
    (one.kind() == TypeKind::Struct).then_some(())?;
    ty.contents = one.member(0);
    Some(Binding {
        id: number(0)?,
        name: fields[2]?.as_str()?.into_owned(),
        space: number(3)?,
        lower: number(4)?,
        size: number(5).filter(|&size| size > 0)?,
        bytes: bytes.into(),
        has_counter,
        variable: Some(variable),
        ..Binding::heap(ty)
    })
}
