//! `!dx.resources`: a record for each binding, and the placeholder global that it names.

use crate::dxil::model::metadata::{number, numbers, resource_tag};
use crate::dxil::model::resources::{
    Binding, Class, ElementType, Kind, ResourceType, Resources, UNBOUNDED,
};
use crate::ir::{Metadata, Module, Type, TypeKind, Value};
use crate::memory::is_padding;
use crate::pipeline::diagnostic::{DiagnosticKind, OrReport, Problem, Report};

#[derive(Debug, thiserror::Error)]
#[error("the elements of resource {0} take 4 GiB or more")]
struct TooLarge(String);

impl Problem for TooLarge {
    const KIND: DiagnosticKind = DiagnosticKind::Limit;
}

/// The four lists of records; `None` if there are no resources.
pub(super) fn write<'ir>(
    module: &Module<'ir>,
    resources: &Resources<'ir>,
    report: &mut Report,
) -> Option<Metadata<'ir>> {
    let lists = Class::ALL.map(|class| {
        let records = resources
            .of_class(class)
            .map(|binding| record(module, binding).or_report(report));
        let records: Vec<_> = records.collect();
        (!records.is_empty()).then(|| module.metadata_node(records))
    });
    (!resources.bindings().is_empty()).then(|| module.metadata_node(lists))
}

fn record<'ir>(module: &Module<'ir>, binding: &Binding<'ir>) -> Result<Metadata<'ir>, TooLarge> {
    let ty = binding.ty;
    let size = u32::try_from(binding.bytes).map_err(|_| TooLarge(binding.name.clone()))?;
    let number = |value| number(module, value);
    let flag = |on: bool| Some(Metadata::constant(module.bool(on)));
    let mut fields = vec![
        number(binding.id),
        Some(Metadata::constant(placeholder(module, binding))),
        Some(module.metadata_string(&binding.name)),
        number(binding.space),
        number(binding.lower),
        number(binding.size),
    ];
    match ty.class {
        Class::Srv => fields.extend([number(ty.kind as u32), number(ty.samples)]),
        Class::Uav => {
            let globally_coherent = false;
            let flags = [
                globally_coherent,
                binding.has_counter,
                ty.rasterizer_ordered,
            ];
            fields.push(number(ty.kind as u32));
            fields.extend(flags.map(flag));
        }
        Class::CBuffer => fields.push(number(size)),
        Class::Sampler => fields.push(number(ty.mode)),
    }
    let tag = match (ty.stored_element_type(), ty.kind) {
        (Some(element), _) => Some([resource_tag::ELEMENT_TYPE, element as u32]),
        (_, Kind::StructuredBuffer) => Some([resource_tag::STRIDE, size]),
        (_, Kind::FeedbackTexture2D | Kind::FeedbackTexture2DArray) => {
            Some([resource_tag::FEEDBACK, ty.mode])
        }
        _ => None,
    };
    fields.push(tag.map(|tag| numbers(module, &tag)));
    Ok(module.metadata_node(fields))
}

/// A global whose type tells tools what the resource was in HLSL. Only a library uses it.
fn placeholder<'ir>(module: &Module<'ir>, binding: &Binding<'ir>) -> Value<'ir> {
    let contents = binding.ty.contents.unwrap_or(module.int(32));
    let contents = without_padding(module, contents);
    let fields = match (binding.ty.kind, contents.kind()) {
        (Kind::CBuffer, TypeKind::Struct) => contents.subtypes(),
        _ => vec![contents],
    };
    let name = type_name(binding);
    let known = module
        .find_struct(&name)
        .filter(|it| it.subtypes() == fields);
    let one = known.unwrap_or_else(|| module.add_struct(&name, &fields, false));
    let ty = match binding.size {
        1 => one,
        UNBOUNDED => one.array(0),
        size => one.array(size.into()),
    };
    let global = module.add_variable(&binding.name, ty, 0);
    global.set_read_only(true);
    global.value()
}

/// A type as it was declared, before it was laid out for a cbuffer.
fn without_padding<'ir>(module: &Module<'ir>, ty: Type<'ir>) -> Type<'ir> {
    match ty.kind() {
        TypeKind::Array { element, length } => without_padding(module, element).array(length),
        TypeKind::Struct => {
            let all = ty.subtypes();
            let fields = all.iter().filter(|&&field| !is_padding(field));
            let fields: Vec<_> = fields
                .map(|&field| without_padding(module, field))
                .collect();
            match (ty.struct_name(), &fields[..]) {
                _ if fields == all => ty,
                (None, &[padded]) => padded,
                // An array whose last element has no padding.
                (None, &[most, last]) if most == last.array(most.member_count()) => {
                    last.array(most.member_count().saturating_add(1))
                }
                _ => module.literal_struct(&fields, false),
            }
        }
        // A `target("dx.Layout")` wraps the declared type.
        _ => ty
            .target_type(0)
            .map_or(ty, |declared| without_padding(module, declared)),
    }
}

fn type_name(binding: &Binding<'_>) -> String {
    let ty = binding.ty;
    let access = match ty.class {
        Class::Uav if ty.rasterizer_ordered => "RasterizerOrdered",
        Class::Uav => "RW",
        _ => "",
    };
    let element = element_name(ty)
        .map(|name| format!("<{name}>"))
        .unwrap_or_default();
    match ty.kind {
        Kind::CBuffer if binding.name.is_empty() => "CBuffer".into(),
        Kind::CBuffer => format!("CBuffer.{}", binding.name),
        Kind::Sampler => format!("SamplerState<{}>", ty.mode),
        Kind::FeedbackTexture2D | Kind::FeedbackTexture2DArray => {
            format!("{:?}<{}>", ty.kind, ty.mode)
        }
        Kind::RawBuffer => format!("{access}ByteAddressBuffer"),
        Kind::TypedBuffer => format!("{access}Buffer{element}"),
        kind => format!("{access}{kind:?}{element}"),
    }
}

fn element_name(resource: ResourceType<'_>) -> Option<String> {
    let (mut element, mut lengths) = (resource.contents?, String::new());
    while let TypeKind::Array {
        element: inner,
        length,
    } = element.kind()
    {
        lengths += &format!("[{length}]");
        element = inner;
    }
    let scalar = match resource
        .element_type
        .or(ElementType::of(element.scalar(), true))
    {
        None => return Some(format!("{}{lengths}", element.struct_name()?)),
        Some(ElementType::I1) => "bool",
        Some(ElementType::I16) => "int16_t",
        Some(ElementType::U16) => "uint16_t",
        Some(ElementType::I32) => "int32_t",
        Some(ElementType::U32) => "uint32_t",
        Some(ElementType::I64) => "int64_t",
        Some(ElementType::U64) => "uint64_t",
        Some(ElementType::F16) => "half",
        Some(ElementType::F32) => "float",
        Some(ElementType::F64) => "double",
    };
    let lanes = element.lanes().map(|it| it.to_string()).unwrap_or_default();
    Some(format!("{scalar}{lanes}{lengths}"))
}
