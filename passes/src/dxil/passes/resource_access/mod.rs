//! `dxil-resource-access`: loads, stores and atomics through `getpointer` become resource intrinsics.
//!
//! ```llvm
//! %element = call ptr @llvm.dx.resource.getpointer(%buffer, i32 %i)
//! %field = getelementptr i8, ptr %element, i32 8
//! %x = load float, ptr %field
//! ```
//!
//! becomes `@llvm.dx.resource.load.rawbuffer(%buffer, i32 %i, i32 8)`.
//!
//! Alone, it makes the two assumptions that LLVM's pass makes, and that LLVM's tests expect: a variable
//! offset stays in its element, and the target has every type that is accessed. With `<strict>`, as
//! `dxil` runs it, it makes neither.

mod atomic;
mod cbuffer;
mod raw;
mod texture;
mod typed;

use crate::dxil::model::resources::{
    Class, Kind, ResourceType, as_getpointer, is_getpointer, is_handle,
};
use crate::dxil::model::types::{has_native_16_bit, is_storable};
use crate::dxil::rewrite::pointers::remove_pointer_choices;
use crate::ir::{Builder, Call, Instruction, Module, Opcode, Type, Value};
use crate::memory::{Access, MemoryError, Offset, Place, Resolver};
use crate::pipeline::diagnostic::{DiagnosticKind, Problem, Report, ensure};
use crate::transform::lanes::{MAX_LANES, overlong_vector};
use crate::transform::{Replacements, aggregates};

#[derive(Debug, thiserror::Error)]
enum BadAccess {
    #[error("this resource cannot be reached through such a pointer")]
    NotBuffer,
    #[error("the resource is read-only")]
    ReadOnly,
    #[error("DXIL has no such atomic operation on this resource")]
    Atomic,
    #[error("a pointer into a resource can only be loaded from and stored to")]
    Escapes,
    #[error("the vector has more than the limit of {MAX_LANES} lanes")]
    TooLong,
    #[error(transparent)]
    Memory(#[from] MemoryError),
}

impl Problem for BadAccess {
    const KIND: DiagnosticKind = DiagnosticKind::Resource;

    fn help(&self) -> Option<String> {
        match self {
            Self::Atomic => Some(
                "it has add, sub, and, or, xor, min, max, xchg and cmpxchg on aligned \
                 integers of 32 or 64 bits; in a typed buffer or a texture, that must be the element"
                    .into(),
            ),
            Self::Memory(error) => error.help(),
            _ => None,
        }
    }
}

pub(crate) fn run(module: &Module<'_>, report: &mut Report) {
    rewrite_all(module, false, report);
}

pub(crate) fn run_strict(module: &Module<'_>, report: &mut Report) {
    rewrite_all(module, true, report);
}

fn rewrite_all<'ir>(module: &Module<'ir>, is_strict: bool, report: &mut Report) {
    let mut declarations = module.functions();
    declarations.retain(|&it| is_getpointer(it));
    if !declarations.iter().any(|it| it.is_used()) {
        return;
    }
    aggregates::split(module, report, is_handle);
    for function in module.functions() {
        remove_pointer_choices(module, function, report);
    }
    let rules = Rules {
        is_strict,
        has_16_bit: !is_strict || has_native_16_bit(module),
    };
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
            for (index, operand) in at.indexed_operands() {
                let Some((pointer, offset)) = into_resource(operand) else {
                    continue;
                };
                let result = match at.pointer_index() == Some(index) {
                    true => Request::new(module, at, pointer, offset, rules)
                        .and_then(|request| request.rewrite(replacements)),
                    false => Err(BadAccess::Escapes),
                };
                result.unwrap_or_else(|problem| report.error_at(at, problem));
            }
        }
    });
    declarations.iter().for_each(|it| it.erase_if_unused());
}

/// A load, a store or an atomic in a resource.
struct Request<'m, 'ir> {
    module: &'m Module<'ir>,
    at: Instruction<'ir>,
    resource: ResourceType<'ir>,
    pointer: Call<'ir>,
    handle: Value<'ir>,
    /// The element, in a buffer that has elements.
    index: Value<'ir>,
    /// From the start of that element, or else of the whole resource.
    offset: Offset<'ir>,
    rules: Rules,
}

#[derive(Clone, Copy)]
struct Rules {
    is_strict: bool,
    /// Whether `half` and `i16` take two bytes.
    has_16_bit: bool,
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

/// Makes a constant the first operand of an `add`, where LLVM's tests expect it there.
fn put_constant_first(sum: Value<'_>, user: Instruction<'_>) {
    let is_new = |add: &Instruction<'_>| !add.is_used() && add.block() == user.block();
    if let Some(add) = sum.as_op(Opcode::Add).filter(is_new)
        && add.operand(1).is_constant()
    {
        add.swap_operands();
    }
}

impl<'m, 'ir> Request<'m, 'ir> {
    fn new(
        module: &'m Module<'ir>,
        at: Instruction<'ir>,
        pointer: Call<'ir>,
        offset: Offset<'ir>,
        rules: Rules,
    ) -> Result<Self, BadAccess> {
        let (handle, index) = (pointer.operand(0), pointer.operand(1));
        let resource = ResourceType::of(handle.ty()).ok_or(BadAccess::NotBuffer)?;
        ensure(overlong_vector(at).is_none(), BadAccess::TooLong)?;
        let is_allowed = at.opcode() == Opcode::Load || resource.class == Class::Uav;
        ensure(is_allowed, BadAccess::ReadOnly)?;
        let is_texture = resource.kind.dimensions() > 0;
        let coordinates = if is_texture {
            resource.kind.coordinates()
        } else {
            1
        };
        if pointer.arg_count() != 1 + coordinates || resource.kind.is_cube() {
            return Err(BadAccess::NotBuffer);
        }
        let b = module.before(at);
        let (index, offset) = match resource.kind {
            _ if is_texture => (index, offset),
            Kind::RawBuffer | Kind::CBuffer => (module.i32(0), Offset::scaled(index, 1) + offset),
            _ => step_elements(&b, index, offset, resource.size(b.layout())),
        };
        Ok(Self {
            module,
            at,
            resource,
            pointer,
            handle,
            index,
            offset,
            rules,
        })
    }

    fn rewrite(&self, replacements: &mut Replacements<'ir>) -> Result<(), BadAccess> {
        // Nothing changes a read-only resource, so any load from it is atomic.
        if self.at.is_atomic() && self.resource.class == Class::Uav {
            return atomic::rewrite(self, replacements);
        }
        let loaded = match self.resource.kind {
            Kind::RawBuffer | Kind::StructuredBuffer => raw::rewrite(self),
            Kind::TypedBuffer => typed::rewrite(self),
            Kind::CBuffer => cbuffer::rewrite(self),
            kind if kind.dimensions() > 0 => typed::rewrite(self),
            _ => Err(BadAccess::NotBuffer),
        };
        match loaded {
            // Unrolling leaves such accesses on paths that are never taken.
            Err(BadAccess::Memory(MemoryError::OutOfBounds { .. }))
                if !self.at.ty().holds_target_type() =>
            {
                replacements.push(self.at, self.at.is_used().then(|| self.at.ty().zero()));
            }
            loaded => replacements.push(self.at, loaded?),
        }
        Ok(())
    }

    fn builder(&self) -> Builder<'m, 'ir> {
        self.module.before(self.at)
    }

    /// Those of an element of a typed buffer or a texture.
    fn coordinates(&self) -> Vec<Value<'ir>> {
        [self.index]
            .into_iter()
            .chain(self.pointer.all_args().skip(2))
            .collect()
    }

    /// The value of a store.
    fn stored(&self) -> Option<Value<'ir>> {
        (self.at.opcode() == Opcode::Store).then(|| self.at.operand(0))
    }

    /// The accessed scalar, if the resource can be read as that.
    ///
    /// The optimiser moves any two bytes as an `i16`, and any eight as an `i64`. Only the resource's
    /// own type shows that the shader was written for a device that has those.
    fn native_scalar(&self) -> Option<Type<'ir>> {
        let scalar = self.at.accessed_type().scalar();
        let holds = |test: &dyn Fn(Type<'ir>) -> bool| {
            self.resource.contents.is_none_or(|it| it.contains(test))
        };
        let is_native = match scalar.bits()? {
            16 => self.rules.has_16_bit && holds(&|it| it.bits() == Some(16)),
            64 if scalar.is_int() => !self.rules.is_strict || holds(&|it| it == scalar),
            _ => is_storable(scalar),
        };
        is_native.then_some(scalar)
    }

    /// The access, at `offset` in a resource that is seen as a `view`.
    fn access(&self, view: Type<'ir>, offset: Offset<'ir>) -> Access<'m, 'ir> {
        Access::new(self.module, self.at, Place::new(self.handle, view, offset))
    }
}
