//! `dxil-resource-access`: loads and stores through `getpointer` become resource intrinsics.

mod cbuffer;
mod raw;
mod typed;

use crate::dxil::model::resources::{Class, GET_POINTER, Kind, ResourceType, as_getpointer};
use crate::dxil::model::types::is_storable;
use crate::dxil::rewrite::aggregates;
use crate::dxil::rewrite::pointers::remove_pointer_choices;
use crate::ir::{Builder, Call, Instruction, Module, Opcode, Type, Value};
use crate::memory::{Access, MemoryError, Offset, Place, Resolver};
use crate::pipeline::diagnostic::{Problem, Report};
use crate::transform::lanes::{MAX_LANES, overlong_vector};

#[derive(Debug, thiserror::Error)]
enum BadAccess {
    #[error("only a buffer or a cbuffer can be reached through a pointer")]
    NotBuffer,
    #[error("the resource is read-only")]
    ReadOnly,
    #[error("LLVM 22 has no intrinsic for an atomic operation on a resource")]
    Atomic,
    #[error("a pointer into a resource can only be loaded from and stored to")]
    Escapes,
    #[error("the store writes part of a word that other threads may write too")]
    PartOfWord,
    #[error("the vector has more than the limit of {MAX_LANES} lanes")]
    TooLong,
    #[error(transparent)]
    Memory(#[from] MemoryError),
}

impl Problem for BadAccess {
    fn help(&self) -> Option<String> {
        match self {
            Self::PartOfWord => Some("store aligned values of 16, 32 or 64 bits".into()),
            Self::Memory(error) => error.help(),
            _ => None,
        }
    }
}

pub(crate) fn run<'ir>(module: &Module<'ir>, report: &mut Report) {
    if module.intrinsic_calls(GET_POINTER).is_empty() {
        return;
    }
    aggregates::split(module, report);
    for function in module.functions() {
        remove_pointer_choices(module, function, report);
    }
    Resolver::rewrite(module, |resolver, replacements| {
        for at in module.instructions() {
            let mut into_resource = |pointer: Value<'ir>| {
                let address = resolver.resolve_if_pointer(pointer)?;
                Some((as_getpointer(address.base)?, address.offset))
            };
            if into_resource(at.value()).is_some() {
                replacements.erase(at);
                continue;
            }
            for (index, operand) in (0..).zip(at.operands()) {
                let Some((pointer, offset)) = into_resource(operand) else {
                    continue;
                };
                let result = match at.pointer_index() == Some(index) {
                    true => rewrite(module, at, pointer, offset),
                    false => Err(BadAccess::Escapes),
                };
                match result {
                    Ok(loaded) => replacements.push(at, loaded),
                    Err(problem) => report.error_at(at, problem),
                }
            }
        }
    });
    module.erase_unused_intrinsic(GET_POINTER);
}

/// A load or a store in a resource.
struct Request<'m, 'ir> {
    module: &'m Module<'ir>,
    at: Instruction<'ir>,
    resource: ResourceType<'ir>,
    handle: Value<'ir>,
    /// The element, in a buffer that has elements.
    index: Value<'ir>,
    /// From the start of that element, or else of the whole resource.
    offset: Offset<'ir>,
}

/// Builds the intrinsics for `at`, and returns what a load gives.
fn rewrite<'ir>(
    module: &Module<'ir>,
    at: Instruction<'ir>,
    pointer: Call<'ir>,
    offset: Offset<'ir>,
) -> Result<Option<Value<'ir>>, BadAccess> {
    let (handle, index) = (pointer.operand(0), pointer.operand(1));
    let resource = ResourceType::of(handle.ty()).ok_or(BadAccess::NotBuffer)?;
    if overlong_vector(at).is_some() {
        return Err(BadAccess::TooLong);
    }
    if at.is_atomic() {
        return Err(BadAccess::Atomic);
    }
    if at.opcode() == Opcode::Store && resource.class != Class::Uav {
        return Err(BadAccess::ReadOnly);
    }
    let (index, offset) = match resource.kind {
        Kind::RawBuffer | Kind::CBuffer => (module.i32(0), Offset::scaled(index, 1) + offset),
        _ => step_elements(
            &module.before(at),
            index,
            offset,
            resource.size(module.layout()),
        ),
    };
    let request = Request {
        module,
        at,
        resource,
        handle,
        index,
        offset,
    };
    match resource.kind {
        Kind::RawBuffer | Kind::StructuredBuffer => raw::rewrite(&request),
        Kind::TypedBuffer => typed::rewrite(&request),
        Kind::CBuffer => cbuffer::rewrite(&request),
        _ => Err(BadAccess::NotBuffer),
    }
}

/// Moves whole elements from an offset to the index.
fn step_elements<'ir>(
    b: &Builder<'_, 'ir>,
    index: Value<'ir>,
    offset: Offset<'ir>,
    stride: u64,
) -> (Value<'ir>, Offset<'ir>) {
    let stride = i64::try_from(stride).unwrap_or(0);
    if stride == 0 || offset.step() % stride != 0 {
        return (index, offset);
    }
    let steps = offset.build(b, stride, b.int(32));
    let index = if steps.is_zero() {
        index
    } else {
        b.add(index, steps)
    };
    (index, Offset::bytes(offset.constant.rem_euclid(stride)))
}

impl<'m, 'ir> Request<'m, 'ir> {
    fn builder(&self) -> Builder<'m, 'ir> {
        self.module.before(self.at)
    }

    /// The value of a store.
    fn stored(&self) -> Option<Value<'ir>> {
        (self.at.opcode() == Opcode::Store).then(|| self.at.operand(0))
    }

    /// The accessed scalar, if the resource can be read as that. Where nothing in a resource has
    /// 16 bits, the module may not be in the mode in which `half` and `i16` take two bytes.
    fn native_scalar(&self) -> Option<Type<'ir>> {
        let scalar = self.at.accessed_type().scalar();
        let is_short = |ty: Type<'_>| ty.bits() == Some(16);
        let fits = !is_short(scalar)
            || self
                .resource
                .contents
                .is_none_or(|it| it.contains(is_short));
        (is_storable(scalar) && fits).then_some(scalar)
    }

    /// The access, in a resource that is seen as a `view`.
    fn access(&self, view: Type<'ir>) -> Access<'m, 'ir> {
        let place = Place {
            object: self.handle,
            ty: view,
            offset: self.offset.clone(),
        };
        Access::new(self.module, self.at, place)
    }
}
