//! Making the new objects, and the accesses to them.

use super::{Object, SHARED};
use crate::ir::{Builder, Instruction, Module, Opcode, Type, Value};
use crate::memory::{
    Access, Cell, MemoryError, Pieces, Place, Replacements, Storage, member, merge_bits,
};
use crate::report::{Problem, Report};

#[derive(Debug, thiserror::Error)]
enum BadObject {
    #[error("an atomic operation must match one scalar of its variable")]
    Atomic,
    #[error("the store writes part of a groupshared scalar that other threads may write too")]
    PartOfShared,
    #[error("the initial value of {0} is not made of numbers")]
    Initializer(String),
    #[error(transparent)]
    Memory(#[from] MemoryError),
}

impl Problem for BadObject {
    fn help(&self) -> Option<String> {
        match self {
            Self::Memory(error) => error.help(),
            _ => None,
        }
    }
}

/// Changes to objects, which take effect in [`Rebuild::finish`].
pub(crate) struct Rebuild<'a, 'ir> {
    module: &'a Module<'ir>,
    report: &'a mut Report,
    /// Each access, with the object that it is to use.
    accesses: Vec<(Instruction<'ir>, Place<'ir>, Type<'ir>)>,
    replacements: Replacements<'ir>,
    /// Each old object, and the one with the same layout that takes over its remaining uses.
    retired: Vec<(Value<'ir>, Option<Value<'ir>>)>,
}

impl<'a, 'ir> Rebuild<'a, 'ir> {
    pub(crate) fn new(module: &'a Module<'ir>, report: &'a mut Report) -> Self {
        let (accesses, replacements, retired) = Default::default();
        Self {
            module,
            report,
            accesses,
            replacements,
            retired,
        }
    }

    /// Gives `object` a type with the same layout, and leaves its accesses as they are.
    pub(crate) fn relabel(&mut self, object: &Object<'ir>, ty: Type<'ir>, suffix: &str) {
        if let Some(new) = self.create(object, ty, ty, suffix) {
            self.retired.push((object.base, Some(new)));
        }
    }

    /// Gives `object` the type `stored`, and makes each access name its scalars.
    ///
    /// `view` has the layout that the accesses assume. `stored` has its elements and fields, but
    /// may have arrays for its vectors, and wider integers.
    pub(crate) fn reshape(
        &mut self,
        object: Object<'ir>,
        view: Type<'ir>,
        stored: Type<'ir>,
        suffix: &str,
    ) {
        if object.escapes {
            return;
        }
        let mut base = object.base;
        if stored != object.ty
            || base
                .as_instruction()
                .is_some_and(|it| !it.is_plain_alloca())
        {
            let Some(new) = self.create(&object, view, stored, suffix) else {
                return;
            };
            self.retired
                .push((base, Some(new).filter(|_| view == stored)));
            base = new;
        }
        for (at, offset) in object.accesses {
            self.accesses.push((
                at,
                Place {
                    object: base,
                    ty: view,
                    offset,
                },
                stored,
            ));
        }
        object
            .satellites
            .into_iter()
            .for_each(|it| self.replacements.erase(it));
    }

    /// Removes an object that does not escape and is only stored to.
    pub(crate) fn remove(&mut self, object: Object<'ir>) {
        let stores = object.accesses.into_iter().map(|(store, _)| store);
        stores
            .chain(object.satellites)
            .for_each(|it| self.replacements.erase(it));
        self.retired.push((object.base, None));
    }

    pub(crate) fn finish(mut self) {
        for (at, place, stored) in std::mem::take(&mut self.accesses) {
            if let Err(problem) = self.redirect(at, place, stored) {
                self.report.error_at(at, problem);
            }
        }
        if !self.report.diagnostics.is_empty() {
            return;
        }
        self.replacements.apply();
        for (old, heir) in self.retired {
            old.replace_uses_with(heir.unwrap_or(old.ty().poison()));
            match old.as_variable() {
                Some(global) => global.erase(),
                None => old.erase_if_dead(),
            }
        }
    }

    fn create(
        &mut self,
        object: &Object<'ir>,
        view: Type<'ir>,
        stored: Type<'ir>,
        suffix: &str,
    ) -> Option<Value<'ir>> {
        let (module, name) = (self.module, object.base.name());
        let name = if name.is_empty() { name } else { name + suffix };
        let natural = module.layout().abi_alignment(stored);
        let Some(old) = object.base.as_variable() else {
            let old = object.base.as_instruction()?;
            let b = match old.is_plain_alloca() {
                true => module.before(old),
                false => module.at_start(old.function()),
            };
            let new = b.alloca(stored);
            new.set_alignment(old.alignment().max(natural));
            new.set_name(&name);
            return Some(
                module
                    .before(old)
                    .cast(Opcode::AddrSpaceCast, new.value(), old.ty()),
            );
        };
        let new = module.add_variable(&name, stored, old.ty().address_space()?);
        new.copy_properties(old);
        if (1..natural).contains(&old.alignment()) {
            new.set_alignment(natural);
        }
        if let Some(initializer) = old.initializer() {
            match convert_constant(module, initializer, view, stored) {
                Ok(Some(converted)) => new.set_initializer(converted),
                Ok(None) => self.report.error(BadObject::Initializer(old.name())),
                Err(problem) => self.report.error(problem),
            }
        }
        Some(new.value())
    }

    fn redirect(
        &mut self,
        at: Instruction<'ir>,
        place: Place<'ir>,
        stored: Type<'ir>,
    ) -> Result<(), BadObject> {
        let mut variable = Variable {
            base: place.object,
            stored,
            like: at,
            probed: None,
        };
        let access = Access {
            module: self.module,
            at,
            place,
            alignment: at.alignment(),
        };
        match at.opcode() {
            _ if at.is_atomic() => {
                variable.probed = Some(Vec::new());
                access.load(&mut variable, at.accessed_type())?;
                let (Some(&[(pointer, ty)]), Some(index)) =
                    (variable.probed.as_deref(), at.pointer_index())
                else {
                    return Err(BadObject::Atomic);
                };
                let in_branch = pointer
                    .as_instruction()
                    .is_some_and(|it| it.block() != at.block());
                if ty != at.accessed_type() || in_branch {
                    return Err(BadObject::Atomic);
                }
                at.set_operand(index, pointer);
            }
            Opcode::Store => {
                access.store(&mut variable, at.operand(0))?;
                self.replacements.erase(at);
            }
            _ => self
                .replacements
                .replace(at, access.load(&mut variable, at.ty())?),
        }
        Ok(())
    }
}

/// `constant`, seen as a `view` and stored as a `stored`; `None` if that does not fold.
fn convert_constant<'ir>(
    module: &Module<'ir>,
    constant: Value<'ir>,
    view: Type<'ir>,
    stored: Type<'ir>,
) -> Result<Option<Value<'ir>>, MemoryError> {
    fn part<'ir>(
        b: &Builder<'_, 'ir>,
        bytes: &Pieces<'ir>,
        (position, view): (u64, Type<'ir>),
        stored: Type<'ir>,
    ) -> Result<Option<Value<'ir>>, MemoryError> {
        if stored.member_count() == 0 && !stored.is_aggregate() {
            let value = convert(b, bytes.value(b, position, view)?, stored);
            return Ok(value.is_constant().then_some(value));
        }
        let members = (0..stored.member_count()).map(|index| {
            let (from, to) = (
                member(b.layout(), view, index),
                member(b.layout(), stored, index),
            );
            part(b, bytes, (position + from.offset, from.ty), to.ty)
        });
        let members: Option<Vec<_>> = members.collect::<Result<_, _>>()?;
        Ok(members.map(|members| stored.const_aggregate(&members)))
    }

    Ok(Some(match constant {
        _ if constant.is_undefined() => stored.undef(),
        _ if constant.is_zero() => stored.zero(),
        _ => {
            return part(
                &module.folder(),
                &Pieces::of(module.layout(), constant)?,
                (0, view),
                stored,
            );
        }
    }))
}

/// Between a scalar of a view and the one that stores it.
fn convert<'ir>(b: &Builder<'_, 'ir>, value: Value<'ir>, to: Type<'ir>) -> Value<'ir> {
    match value.ty().is_int() && to.is_int() {
        true => b.resize(value, to, false),
        false => b.bitcast(value, to),
    }
}

struct Variable<'ir> {
    base: Value<'ir>,
    stored: Type<'ir>,
    /// The access that is being replaced.
    like: Instruction<'ir>,
    /// For an atomic, nothing is read: the pointers and their types are only noted here.
    probed: Option<Vec<(Value<'ir>, Type<'ir>)>>,
}

struct Slot<'ir> {
    pointer: Value<'ir>,
    seen: Type<'ir>,
    stored: Type<'ir>,
}

impl<'ir> Storage<'ir> for Variable<'ir> {
    type Slot = Slot<'ir>;
    type Error = BadObject;

    fn locate(&mut self, b: &Builder<'_, 'ir>, cell: Cell<'_, 'ir>) -> Slot<'ir> {
        let step = |ty: Type<'ir>, index: &Value<'ir>| ty.member(index.as_u64().unwrap_or(0));
        let stored = cell
            .path
            .iter()
            .try_fold(self.stored, step)
            .unwrap_or(cell.ty);
        let indices = [&[b.i32(0)], cell.path].concat();
        let pointer = match cell.path {
            [] => self.base,
            // Folded, this would be the variable itself, which points to another type.
            path if path.iter().all(|index| index.is_zero()) => b
                .gep_instruction(self.stored, self.base, &indices, true)
                .value(),
            _ => b.gep(self.stored, self.base, &indices, true),
        };
        Slot {
            pointer,
            seen: cell.ty,
            stored,
        }
    }

    fn read(&mut self, b: &Builder<'_, 'ir>, slot: &Slot<'ir>) -> Result<Value<'ir>, BadObject> {
        if let Some(probed) = &mut self.probed {
            probed.push((slot.pointer, slot.stored));
            return Ok(slot.seen.poison());
        }
        let load = b.load(slot.stored, slot.pointer);
        load.set_volatile(self.like.is_volatile());
        Ok(convert(b, load.value(), slot.seen))
    }

    fn write(
        &mut self,
        b: &Builder<'_, 'ir>,
        slot: &Slot<'ir>,
        value: Value<'ir>,
    ) -> Result<(), BadObject> {
        let store = b.store(convert(b, value, slot.stored), slot.pointer);
        store.set_volatile(self.like.is_volatile());
        Ok(())
    }

    fn write_part(
        &mut self,
        b: &Builder<'_, 'ir>,
        slot: &Slot<'ir>,
        keep: Value<'ir>,
        bits: Value<'ir>,
    ) -> Result<(), BadObject> {
        if self.base.ty().address_space() == Some(SHARED) {
            return Err(BadObject::PartOfShared);
        }
        let old = self.read(b, slot)?;
        self.write(b, slot, merge_bits(b, old, keep, bits)?)
    }
}
