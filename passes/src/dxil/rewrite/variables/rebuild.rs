//! Making the new objects, and the accesses to them.

use super::Object;
use super::scalars::{BadObject, redirect};
use crate::ir::{Instruction, Module, Type, Value};
use crate::memory::{Access, MemoryError, Place};
use crate::pipeline::diagnostic::{OrReport, Report};
use crate::transform::Replacements;
use crate::transform::variables::Variable;

/// Changes to objects, which take effect in [`Rebuild::finish`].
pub(crate) struct Rebuild<'a, 'ir> {
    module: &'a Module<'ir>,
    report: &'a mut Report,
    /// Each access, with the object that it is to use.
    accesses: Vec<(Instruction<'ir>, Place<'ir>, Type<'ir>)>,
    replacements: Replacements<'ir>,
    /// Each old object, and the one with the same layout that takes over its remaining uses.
    retired: Vec<(Variable<'ir>, Option<Value<'ir>>)>,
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
            self.retired.push((object.variable(), Some(new)));
        }
    }

    /// Gives `object` the type `stored`, and makes each access name its scalars.
    ///
    /// `view` has the layout that the accesses assume. `stored` has its elements and fields, but
    /// may have arrays for its vectors, and wider integers. An object that escapes is left as it is,
    /// unless the two are the same.
    pub(crate) fn reshape(
        &mut self,
        object: Object<'ir>,
        view: Type<'ir>,
        stored: Type<'ir>,
        suffix: &str,
    ) {
        if object.escapes && view != stored {
            return;
        }
        let mut base = object.base;
        let alloca = base.as_instruction();
        if stored != object.ty && !base.is_argument()
            || alloca.is_some_and(|it| !it.is_plain_alloca())
        {
            let Some(new) = self.create(&object, view, stored, suffix) else {
                return;
            };
            self.retired
                .push((object.variable(), Some(new).filter(|_| view == stored)));
            base = new;
        }
        for (at, offset) in object.accesses {
            self.accesses
                .push((at, Place::new(base, view, offset), stored));
        }
        if !object.escapes {
            self.replacements.erase_all(object.derived);
        }
    }

    /// Removes an object that does not escape and is only stored to.
    pub(crate) fn remove(&mut self, object: Object<'ir>) {
        self.retired.push((object.variable(), None));
        let stores = object.accesses.into_iter().map(|(store, _)| store);
        self.replacements.erase_all(stores.chain(object.derived));
    }

    pub(crate) fn finish(mut self) {
        for (at, place, stored) in std::mem::take(&mut self.accesses) {
            let access = Access::new(self.module, at, place);
            match redirect(&access, stored, &mut self.replacements) {
                Ok(()) => {}
                // Unrolling leaves such accesses on paths that are never taken.
                Err(BadObject::Memory(MemoryError::OutOfBounds { .. })) => {
                    let has_zero = at.is_used() && !at.ty().holds_target_type();
                    self.replacements.push(at, has_zero.then(|| at.ty().zero()));
                }
                Err(problem) => self.report.error_at(at, problem),
            }
        }
        if !self.report.diagnostics.is_empty() {
            return;
        }
        self.replacements.apply();
        for (old, new) in self.retired {
            if !old.base.is_erased() {
                old.replace_and_erase(new.unwrap_or(old.base.ty().poison()));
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
        let new = object.variable().redeclare(self.module, view, stored);
        let new = new.or_report(self.report)?;
        let name = object.base.name();
        if !name.is_empty() {
            new.set_name(&(name + suffix));
        }
        Some(new)
    }
}
