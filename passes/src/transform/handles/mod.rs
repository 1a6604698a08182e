//! Giving each use of a handle its value straight from a call that creates it.
//!
//! No target can store a handle or choose between two. A handle that passes through memory, a phi or a
//! select nearly always has one source, which takes its place. Any other travels as an integer, its
//! *code*: the index in its binding, above the bits that number the binding. Its users branch on the
//! binding, and create the handle anew.
//!
//! ```llvm
//! %h = select i1 %c, %left, %right
//! call @store(%h, ...)
//! ```
//!
//! becomes, in outline,
//!
//! ```llvm
//! %code = select i1 %c, i32 0, i32 1
//! ; if %code & 1 == 0:  call @store(handlefrombinding(left), ...)
//! ; if %code & 1 == 1:  call @store(handlefrombinding(right), ...)
//! ```

pub(crate) mod non_uniform;
mod sources;

use rustc_hash::FxHashMap;

use super::types::holders_of;
use super::{Guard, aggregates};
use crate::ir::{Builder, Call, Instruction, Module, Opcode, Type, Value};
use crate::pipeline::diagnostic::Report;
use sources::{BadHandle, Flow};

/// Where the intrinsics of both targets take the size of an array of resources, an index and a name.
pub(crate) const RANGE_OPERAND: u32 = 2;
pub(crate) const INDEX_OPERAND: u32 = 3;
pub(crate) const NAME_OPERAND: u32 = 4;

pub(crate) fn resource_name(creator: Call<'_>) -> Option<String> {
    let variable = creator
        .all_args()
        .nth(NAME_OPERAND as usize)?
        .as_variable()?;
    let bytes = variable.initializer()?.as_bytes()?;
    let text = bytes.split(|&byte| byte == 0).next()?;
    Some(String::from_utf8_lossy(text).into_owned())
}

/// How a target spells its handles.
#[derive(Clone, Copy)]
pub(crate) struct Handles {
    pub is_handle: fn(Type<'_>) -> bool,
    pub is_writable: fn(Type<'_>) -> bool,
    pub as_creator: fn(Value<'_>) -> Option<Call<'_>>,
    /// The intrinsic that says that an index may differ within a wave.
    pub non_uniform_index: &'static str,
}

impl Handles {
    /// Whether any handle passes through memory, an aggregate, a phi or a select.
    pub(crate) fn are_carried(self, module: &Module<'_>) -> bool {
        let mut holds_handle = holders_of(self.is_handle);
        module.walk().any(|it| match it.opcode() {
            Opcode::Load | Opcode::Store => holds_handle(it.accessed_type()),
            Opcode::Phi | Opcode::Select | Opcode::Freeze | Opcode::InsertValue => {
                holds_handle(it.ty())
            }
            _ => false,
        })
    }

    /// Leaves only codes in memory. The variables that hold them keep their types.
    pub(crate) fn forward(self, module: &Module<'_>, report: &mut Report) {
        // In a dead block, a handle can come from itself and from no creator.
        module.empty_dead_blocks();
        aggregates::split(module, report, |_| false);
        Forwarder {
            module,
            handles: self,
            flow: Flow::of(module, self),
            codes: FxHashMap::default(),
        }
        .run(report);
    }

    /// Says that the index of `creator` may differ within a wave. One that was merged from several
    /// may, even if each of those is uniform.
    pub(crate) fn mark_non_uniform<'ir>(self, module: &Module<'ir>, creator: Instruction<'ir>) {
        let index = creator.operand(INDEX_OPERAND);
        if !index.is_constant() {
            let b = module.before(creator);
            let marked = b.call_intrinsic(self.non_uniform_index, &[], &[index]);
            creator.set_operand(INDEX_OPERAND, marked);
        }
    }

    /// The index of `creator` in its array, without any mark that it is non-uniform.
    pub(crate) fn index(self, creator: Call<'_>) -> Value<'_> {
        let index = self.indexed(creator).operand(INDEX_OPERAND);
        let mark = index
            .as_call()
            .filter(|it| it.is_intrinsic(self.non_uniform_index));
        mark.map_or(index, |it| it.operand(0))
    }

    /// The creator that has the index of `creator`. A counter has that of its buffer.
    fn indexed(self, creator: Call<'_>) -> Call<'_> {
        (self.as_creator)(creator.operand(0)).unwrap_or(creator)
    }

    /// What the creators for one binding have in common: the callee, and all but the index.
    pub(crate) fn binding(self, creator: Call<'_>) -> Vec<Value<'_>> {
        let indexed = self.indexed(creator);
        let mut operands: Vec<_> = indexed.operands().collect();
        operands.remove(INDEX_OPERAND as usize);
        if indexed != creator {
            operands.extend(creator.operands().skip(1));
        }
        operands
    }
}

struct Forwarder<'m, 'ir> {
    module: &'m Module<'ir>,
    handles: Handles,
    flow: Flow<'ir>,
    /// The code of each handle that has several sources.
    codes: FxHashMap<Value<'ir>, Instruction<'ir>>,
}

impl<'ir> Forwarder<'_, 'ir> {
    fn run(mut self, report: &mut Report) {
        let (module, int) = (self.module, self.module.int(32));
        for &store in &self.flow.escaping {
            report.error_at(store, BadHandle::Escapes);
        }
        let mut carriers = Vec::new();
        for carrier in self.flow.carriers.clone() {
            let b = module.before(carrier);
            if let Some(only) = self.flow.substitute(module, carrier) {
                carrier.replace_and_erase(only);
                continue;
            }
            let code = match carrier.opcode() {
                Opcode::Load => b.load(int, carrier.operand(0)),
                Opcode::Phi => b.phi(int),
                Opcode::Select => b.select_instruction(carrier.operand(0), int.zero(), int.zero()),
                _ => b.freeze(int.zero()),
            };
            self.codes.insert(carrier.value(), code);
            carriers.push(carrier);
        }
        for &carrier in &carriers {
            self.connect(carrier);
        }
        for user in module
            .instructions()
            .filter(|it| !self.codes.contains_key(&it.value()))
        {
            if user.opcode() == Opcode::Store && (self.handles.is_handle)(user.accessed_type()) {
                user.set_operand(0, self.code(&module.before(user), user.operand(0)));
            } else if let Err(problem) = self.decode_operands(user) {
                report.error_at(user, problem);
            }
        }
        if report.diagnostics.is_empty() {
            carriers.iter().for_each(|carrier| carrier.erase());
            self.codes.values().for_each(|code| code.erase_if_dead());
        }
    }

    /// Gives the code of a phi, a select or a freeze the codes of its operands.
    fn connect(&self, carrier: Instruction<'ir>) {
        let code = self.codes[&carrier.value()];
        if carrier.opcode() == Opcode::Phi {
            return code
                .add_mapped_incoming(self.module, carrier, |b, handle| self.code(b, handle));
        }
        for (index, handle) in carrier
            .indexed_operands()
            .filter(|it| (self.handles.is_handle)(it.1.ty()))
        {
            code.set_operand(index, self.code(&self.module.before(code), handle));
        }
    }

    fn code(&self, b: &Builder<'_, 'ir>, handle: Value<'ir>) -> Value<'ir> {
        let Some(creator) = (self.handles.as_creator)(handle) else {
            return self
                .codes
                .get(&handle)
                .map_or(b.i32(0), |code| code.value());
        };
        let index = self.handles.index(creator);
        let binding = self.flow.binding_number(creator);
        match self.flow.binding_bits() {
            0 => index,
            bits => b.or(b.shl(index, b.i32(bits)), b.i32(binding)),
        }
    }

    /// Replaces the first handle of `user` that has a code, in one copy of `user` for each binding
    /// that it may belong to, and then the others.
    fn decode_operands(&self, user: Instruction<'ir>) -> Result<(), BadHandle> {
        let mut operands = user.indexed_operands();
        let Some((index, handle)) = operands.find(|it| self.codes.contains_key(&it.1)) else {
            return Ok(());
        };
        let (module, code) = (self.module, self.codes[&handle].value());
        let bindings = self.flow.bindings(handle)?;
        let decode = |user: Instruction<'ir>, binding| {
            user.set_operand(index, self.handle(&module.before(user), binding, code));
            self.decode_operands(user)
        };
        if let (Some(&only), 1) = (bindings.first(), bindings.len()) {
            return decode(user, only);
        }
        user.as_call().ok_or(BadHandle::Escapes)?;
        let b = module.before(user);
        let which = b.and(code, b.i32((1 << self.flow.binding_bits()) - 1));
        let mut result = (!user.ty().is_void()).then(|| user.ty().poison());
        for &binding in bindings {
            let guard = Guard::new(module, user, b.equals(which, binding));
            let copy = module.before(guard.inside).copy(user);
            result = result.map(|otherwise| guard.join(module, copy.value(), otherwise));
            decode(copy, binding)?;
        }
        match result {
            Some(result) => user.replace_and_erase(result),
            None => user.erase(),
        }
        Ok(())
    }

    /// Creates the handle in `binding` that `code` stands for.
    fn handle(&self, b: &Builder<'_, 'ir>, binding: u32, code: Value<'ir>) -> Value<'ir> {
        let model = self.flow.creator(binding);
        let indexed = self.handles.indexed(model);
        let index = match indexed.operand(RANGE_OPERAND).as_u32() {
            Some(1) => b.i32(0),
            _ => b.shift(Opcode::LShr, code, self.flow.binding_bits()),
        };
        let creator = b.copy(*indexed);
        creator.set_operand(INDEX_OPERAND, index);
        self.handles.mark_non_uniform(b, creator);
        if indexed == model {
            return creator.value();
        }
        let counter = b.copy(*model);
        counter.set_operand(0, creator.value());
        counter.value()
    }
}
