//! From a pointer to the object that it points into.
//!
//! ```llvm
//! %row = getelementptr [8 x [4 x float]], ptr @table, i32 0, i32 %i
//! %p = getelementptr i8, ptr %row, i32 8
//! ```
//!
//! The [`Address`] of `%p` has the base `@table` and the offset `16 * %i + 8`. With the type of
//! `@table`, that is a [`Place`].

mod confine;
pub(super) mod known_bits;
pub(super) mod layout_of;
pub(super) mod offset;

use rustc_hash::FxHashMap;

use super::layout::{UNBOUNDED_SIZE, elements, extent, member, scalar_types};
use super::{MemoryError, Offset};
use crate::ir::{DataLayout, Gep, Module, Opcode, Type, TypeKind, Value};
use crate::transform::Replacements;
use crate::transform::variables::Variable;

/// Longer sums are added up, or a chain of GEPs would take quadratic time.
const MAX_TERMS: usize = 16;

/// A pointer, taken apart.
#[derive(Clone, Debug)]
pub(crate) struct Address<'ir> {
    /// The first value on the way back that is not a GEP, a cast between pointers or a `freeze`.
    pub base: Value<'ir>,
    pub offset: Offset<'ir>,
}

/// A position in an object of a known type.
#[derive(Clone, Debug)]
pub(crate) struct Place<'ir> {
    /// What the target knows the object by: a variable, or a resource's handle.
    pub object: Value<'ir>,
    /// An array of length 0 at its end stands for one of any length.
    pub ty: Type<'ir>,
    pub offset: Offset<'ir>,
}

impl<'ir> Address<'ir> {
    /// The place, if the base is a global variable or an alloca.
    pub(crate) fn in_variable(&self) -> Option<Place<'ir>> {
        let ty = Variable::at(self.base)?.ty;
        Some(Place::new(self.base, ty, self.offset.clone()))
    }
}

impl<'ir> Place<'ir> {
    pub(crate) fn new(object: Value<'ir>, ty: Type<'ir>, offset: Offset<'ir>) -> Self {
        Self { object, ty, offset }
    }

    pub(in crate::memory) fn object_size(
        &self,
        layout: DataLayout<'ir>,
    ) -> Result<u64, MemoryError> {
        if !self.ty.has_fixed_size() {
            return Err(MemoryError::Unsized(self.ty.to_string()));
        }
        let global = self.object.as_variable();
        let is_external = global.is_some_and(|it| it.is_declaration());
        Ok(match extent(layout, self.ty) {
            UNBOUNDED_SIZE if is_external || !self.object.is_variable() => UNBOUNDED_SIZE,
            _ => layout.alloc_size(self.ty).min(UNBOUNDED_SIZE),
        })
    }

    /// How many of `length` bytes from here can be inside the object. It is an error if none can.
    ///
    /// Clang takes a 3-vector to have the size of a 4-vector, and so loads and copies too much.
    pub(crate) fn clamp(&self, layout: DataLayout<'ir>, length: u64) -> Result<u64, MemoryError> {
        let size = self.object_size(layout)?;
        let (low, high) = self.offset.span(false);
        let inside = low.max(0)..(high + 1).min(size as i64);
        match self.offset.reachable(inside) {
            Some((first, _)) => Ok(length.min(size - first as u64)),
            None if length == 0 => Ok(0),
            None => Err(self.out_of_bounds(length, size)),
        }
    }

    /// Refuses `length` bytes from here if more are outside the object than the fourth lanes
    /// of 3-vectors can explain; see [`Place::clamp`].
    pub(crate) fn check(&self, layout: DataLayout<'ir>, length: u64) -> Result<(), MemoryError> {
        match self.clamp(layout, length)? >= length - length / 4 {
            true => Ok(()),
            false => Err(self.out_of_bounds(length, self.object_size(layout)?)),
        }
    }

    /// The types of the scalars that `length` bytes from here may fall on, each once.
    pub(crate) fn scalar_types(&self, layout: DataLayout<'ir>, length: u64) -> Vec<Type<'ir>> {
        let (low, high) = self.offset.span(true);
        let end = (high.max(0) as u64)
            .saturating_add(length)
            .min(UNBOUNDED_SIZE);
        scalar_types(layout, self.ty, low.max(0) as u64..end)
    }

    pub(in crate::memory) fn out_of_bounds(&self, length: u64, size: u64) -> MemoryError {
        let offset = match self.offset.as_constant() {
            Some(constant) => format!("offset {constant}"),
            None => "a variable offset".to_owned(),
        };
        MemoryError::OutOfBounds {
            offset,
            length,
            size,
        }
    }
}

/// Takes pointers apart, each GEP once.
///
/// It remembers values, and a loaded value may be an index. So whoever replaces accesses does it
/// through [`Resolver::rewrite`].
pub(crate) struct Resolver<'m, 'ir> {
    module: &'m Module<'ir>,
    known: FxHashMap<Value<'ir>, Address<'ir>>,
    sums: Vec<Value<'ir>>,
}

impl<'m, 'ir> Resolver<'m, 'ir> {
    pub(crate) fn new(module: &'m Module<'ir>) -> Self {
        Self {
            module,
            known: FxHashMap::default(),
            sums: Vec::new(),
        }
    }

    /// Makes the replacements that `rewrite` asks for, once it has done with the resolver.
    pub(crate) fn rewrite(
        module: &'m Module<'ir>,
        rewrite: impl FnOnce(&mut Self, &mut Replacements<'ir>),
    ) {
        let mut replacements = Replacements::default();
        rewrite(&mut Self::new(module), &mut replacements);
        replacements.apply();
    }

    /// The address, if `value` is a pointer.
    pub(crate) fn resolve_if_pointer(&mut self, value: Value<'ir>) -> Option<Address<'ir>> {
        value.ty().is_pointer().then(|| self.resolve(value))
    }

    pub(crate) fn resolve(&mut self, pointer: Value<'ir>) -> Address<'ir> {
        let mut chain = Vec::new();
        let mut base = pointer;
        let mut address = loop {
            if let Some(known) = self.known.get(&base) {
                assert!(
                    !known.offset.uses_erased_value(),
                    "an index was replaced under a resolver"
                );
                break known.clone();
            }
            let offset = Offset::default();
            let Some(step) = self.step(base) else {
                break Address { base, offset };
            };
            // In unreachable code a GEP may be its own base; this entry ends the walk.
            self.known.insert(base, Address { base, offset });
            chain.push((base, step));
            base = base.operand(0);
        };
        for (link, step) in chain.into_iter().rev() {
            // A pointer that steps back may have started one past the end of its array.
            if step.span(true).0 < 0 {
                for term in &mut address.offset.terms {
                    term.length = None;
                }
            }
            address.offset = self.shortened(address.offset + step, link);
            if self.module.layout().store_size(link.ty()) == 4 {
                address.offset = address.offset.wrapped();
            }
            self.known.insert(link, address.clone());
        }
        address
    }

    /// Ends the work, for a caller that builds its offsets later.
    pub(crate) fn keep_sums(mut self) {
        self.sums.clear();
    }

    /// How far `pointer` is from its first operand, if it derives from that.
    fn step(&self, pointer: Value<'ir>) -> Option<Offset<'ir>> {
        match pointer.operation().filter(|_| pointer.ty().is_pointer())? {
            Opcode::Gep => gep_offset(self.module.layout(), &pointer.as_gep()?),
            Opcode::BitCast | Opcode::AddrSpaceCast | Opcode::Freeze => {
                pointer.operand(0).ty().is_pointer().then(Offset::default)
            }
            _ => None,
        }
    }

    fn shortened(&mut self, offset: Offset<'ir>, link: Value<'ir>) -> Offset<'ir> {
        let is_long = offset.terms.len() > MAX_TERMS;
        let Some(at) = link.as_instruction().filter(|_| is_long) else {
            return offset;
        };
        let (b, step) = (self.module.before(at), offset.step());
        let sum = offset.build(&b, step, b.int(32));
        self.sums.push(sum);
        Offset::opaque(sum, step) + offset.constant.rem_euclid(step)
    }
}

impl Drop for Resolver<'_, '_> {
    fn drop(&mut self) {
        self.sums.drain(..).rev().for_each(Value::erase_if_dead);
    }
}

fn gep_offset<'ir>(layout: DataLayout<'ir>, gep: &Gep<'ir>) -> Option<Offset<'ir>> {
    let Some((&first, inner)) = gep.indices.split_first() else {
        return Some(Offset::default());
    };
    let mut ty = Some(gep.source).filter(|it| it.has_fixed_size())?;
    let mut offset = Offset::scaled(first, layout.alloc_size(ty) as i64);
    if gep.no_unsigned_wrap {
        offset.assume_not_negative();
    }
    // Bytes are not elements: a byte offset may be meant for any field.
    if gep.inbounds && ty.bits() != Some(8) {
        offset.mark_origin();
    }
    for &index in inner {
        if ty.kind() == TypeKind::Struct {
            let field = member(layout, ty, index.as_u64()?);
            (ty, offset) = (field.ty, offset + field.offset as i64);
        } else {
            let (element, stride) = elements(layout, ty)?;
            let mut step = Offset::element(index, stride as i64, ty.member_count());
            if gep.inbounds {
                step.mark_origin();
            }
            (ty, offset) = (element, offset + step);
        }
    }
    Some(offset)
}
