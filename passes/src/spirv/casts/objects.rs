//! What SPIR-V takes a pointer to point at, and the object that it really points into.

use rustc_hash::FxHashMap;

use super::Language;
use super::calls::ParameterTypes;
use crate::ir::{Gep, Module, Opcode, Type, TypeKind, Value};
use crate::memory::{Address, Comparer, MemoryError, Offset, Place, Resolver, member};
use crate::spirv::model::{as_getpointer, buffer_contents};

pub(super) struct Objects<'a, 'ir> {
    pub module: &'a Module<'ir>,
    pub comparer: Comparer<'ir>,
    pub language: Language,
    parameters: &'a ParameterTypes<'ir>,
    resolver: Resolver<'a, 'ir>,
    pointees: FxHashMap<Value<'ir>, Option<Type<'ir>>>,
    bases: Vec<Value<'ir>>,
}

impl<'a, 'ir> Objects<'a, 'ir> {
    pub(super) fn new(
        module: &'a Module<'ir>,
        parameters: &'a ParameterTypes<'ir>,
        language: Language,
    ) -> Self {
        Self {
            module,
            language,
            comparer: Comparer::default(),
            parameters,
            resolver: Resolver::new(module),
            pointees: FxHashMap::default(),
            bases: Vec::new(),
        }
    }

    /// The type behind `pointer`, if SPIR-V can compute the pointer as it stands.
    pub(super) fn pointee(&mut self, pointer: Value<'ir>) -> Option<Type<'ir>> {
        let mut chain = Vec::new();
        let mut base = pointer;
        let mut pointee = loop {
            if let Some(&known) = self.pointees.get(&base) {
                break known;
            }
            // `llc` folds a constant expression's zeros away, so only instructions count.
            let Some(gep) = base.as_op(Opcode::Gep).and_then(|it| it.as_gep()) else {
                break self
                    .parameters
                    .object_type(base)
                    .or_else(|| Element::of(base)?.ty());
            };
            self.pointees.insert(base, None);
            let link = std::mem::replace(&mut base, gep.base);
            chain.push((link, gep));
        };
        for (link, gep) in chain.into_iter().rev() {
            pointee = pointee
                .filter(|_| link.ty().is_pointer())
                .and_then(|it| indexed(it, &gep));
            self.pointees.insert(link, pointee);
        }
        pointee
    }

    /// Whether `value` is a GEP that SPIR-V cannot compute.
    pub(super) fn is_cast(&mut self, value: Value<'ir>) -> bool {
        value.operation() == Some(Opcode::Gep) && self.pointee(value).is_none()
    }

    pub(super) fn resolve(&mut self, pointer: Value<'ir>) -> Address<'ir> {
        let address = self.resolver.resolve(pointer);
        self.bases.push(address.base);
        address
    }

    pub(super) fn locate(&mut self, pointer: Value<'ir>) -> Result<Place<'ir>, MemoryError> {
        let address = self.resolve(pointer);
        self.place(address)
    }

    /// A buffer is one object, so an access may run on from the element that `getpointer` named.
    pub(super) fn place(&self, address: Address<'ir>) -> Result<Place<'ir>, MemoryError> {
        let Address { base, offset } = address;
        if let Some(ty) = self.parameters.object_type(base) {
            let ty = as_cbuffer_array(ty).unwrap_or(ty);
            return Ok(Place::new(base, ty, offset));
        }
        let element = Element::of(base).filter(|it| it.ty().is_some_and(Type::has_fixed_size));
        let Element {
            handle,
            contents,
            index,
        } = element.ok_or(MemoryError::NoObject)?;
        let layout = self.module.layout();
        let start = match (contents.kind(), index.as_u64()) {
            _ if !contents.has_fixed_size() => return Err(MemoryError::NoObject),
            (TypeKind::Array { element, .. }, None) => {
                Offset::index(index, layout.alloc_size(element))
            }
            (_, index) => Offset::bytes(member(layout, contents, index.unwrap_or(0)).offset as i64),
        };
        Ok(Place::new(handle, contents, start + offset))
    }

    /// The bases of the pointers that were resolved, which may have no uses left.
    pub(super) fn into_bases(self) -> Vec<Value<'ir>> {
        self.bases
    }
}

/// What a GEP on a pointer to `pointee` points at, if it is a plain access chain.
fn indexed<'ir>(pointee: Type<'ir>, gep: &Gep<'ir>) -> Option<Type<'ir>> {
    let (first, path) = gep.indices.split_first()?;
    if !first.is_zero()
        || path.is_empty()
        || gep.source != as_cbuffer_array(pointee).unwrap_or(pointee)
    {
        return None;
    }
    path.iter().try_fold(gep.source, |ty, index| {
        let (index, count) = (index.as_i64().unwrap_or(0), ty.member_count());
        let index = u64::try_from(index)
            .ok()
            .filter(|&it| it < count || count == 0)?;
        ty.member(index).filter(|_| as_cbuffer_array(ty).is_none())
    })
}

/// The array that `llc` makes of `<{ [N x <{ T, padding }>], T }>`, which is how Clang writes an
/// array in a constant buffer that has no padding after its last element.
pub(super) fn as_cbuffer_array(ty: Type<'_>) -> Option<Type<'_>> {
    let pair = |ty: Type<'_>| ty.kind() == TypeKind::Struct && ty.member_count() == 2;
    let TypeKind::Array { element, length } = ty.member(0).filter(|_| pair(ty))?.kind() else {
        return None;
    };
    let is_padded = pair(element) && element.member(1)?.target_name()? == "spirv.Padding";
    (is_padded && element.member(0) == ty.member(1))
        .then(|| element.array(length.saturating_add(1)))
}

/// An element or a field of a buffer, as `getpointer` names it.
struct Element<'ir> {
    handle: Value<'ir>,
    contents: Type<'ir>,
    index: Value<'ir>,
}

impl<'ir> Element<'ir> {
    fn of(pointer: Value<'ir>) -> Option<Self> {
        let [handle, index] = as_getpointer(pointer)?.args()?;
        let contents = buffer_contents(handle.ty()).filter(|it| it.is_aggregate())?;
        Some(Self {
            handle,
            contents,
            index,
        })
    }

    fn ty(&self) -> Option<Type<'ir>> {
        self.contents
            .member(self.index.as_u64().unwrap_or(u64::MAX))
    }
}
