//! Global and local variables, and giving them other types.

use super::control_flow::blocks_in_loops;
use crate::ir::{Builder, Function, Module, Opcode, Type, Value};
use crate::memory::{MemoryError, Pieces, member};

/// A global variable, or an alloca of a constant number of values.
#[derive(Clone, Copy)]
pub(crate) struct Variable<'ir> {
    pub base: Value<'ir>,
    pub ty: Type<'ir>,
}

impl<'ir> Variable<'ir> {
    /// The globals, and then the allocas. LLVM's own lists, such as `llvm.used`, are left out.
    pub(crate) fn all(module: &Module<'ir>) -> Vec<Self> {
        let globals = module
            .variables()
            .into_iter()
            .filter(|it| !it.name().starts_with("llvm."));
        let locals = module.walk().filter(|it| it.opcode() == Opcode::Alloca);
        let bases = globals
            .map(|it| it.value())
            .chain(locals.map(|it| it.value()));
        bases.filter_map(Self::at).collect()
    }

    /// The variable whose address `base` is.
    pub(crate) fn at(base: Value<'ir>) -> Option<Self> {
        let ty = match base.as_op(Opcode::Alloca) {
            None => base.as_variable()?.value_type(),
            Some(alloca) => match alloca.operand(0).as_u32()? {
                1 => alloca.allocated_type(),
                count => alloca.allocated_type().array(count.into()),
            },
        };
        Some(Self { base, ty })
    }

    /// Makes an unnamed variable like this one, of type `stored`. Its initial value is this one's
    /// bytes, read as a `view`, of which `stored` has all the members, though perhaps wider.
    pub(crate) fn redeclare(
        self,
        module: &Module<'ir>,
        view: Type<'ir>,
        stored: Type<'ir>,
    ) -> Result<Value<'ir>, MemoryError> {
        let natural = module.layout().abi_alignment(stored);
        if let Some(old) = self.base.as_instruction() {
            let b = match old.is_plain_alloca() {
                true => module.before(old),
                false => module.at_start(old.function()),
            };
            let new = b.alloca(stored);
            new.set_alignment(old.alignment().max(natural));
            return Ok(module
                .before(old)
                .cast(Opcode::AddrSpaceCast, new.value(), old.ty()));
        }
        let old = self.base.as_variable().ok_or(MemoryError::NoObject)?;
        let initializer = old.initializer().map(|constant| {
            convert_constant(module, constant, view, stored)?
                .ok_or_else(|| MemoryError::Initializer(old.name()))
        });
        let initializer = initializer.transpose()?;
        let new = module.add_variable("", stored, old.ty().address_space().unwrap_or(0));
        new.copy_properties(old);
        if (1..natural).contains(&old.alignment()) {
            new.set_alignment(natural);
        }
        initializer
            .into_iter()
            .for_each(|it| new.set_initializer(it));
        Ok(new.value())
    }

    pub(crate) fn replace_and_erase(self, new: Value<'ir>) {
        match self.base.as_variable() {
            Some(global) => global.replace_and_erase(new),
            None => self
                .base
                .as_instruction()
                .into_iter()
                .for_each(|it| it.replace_and_erase(new)),
        }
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
pub(crate) fn convert<'ir>(b: &Builder<'_, 'ir>, value: Value<'ir>, to: Type<'ir>) -> Value<'ir> {
    match value.ty().is_int() && to.is_int() {
        true => b.resize(value, to, false),
        false => b.bitcast(value, to),
    }
}

/// Moves allocas to the entry block, where any phi can name them. One in a loop stays, since it
/// makes a new object each time.
pub(crate) fn hoist_allocas<'ir>(module: &Module<'ir>, function: Function<'ir>) {
    let in_loops = blocks_in_loops(function);
    for block in Vec::from_iter(function.blocks().skip(1))
        .into_iter()
        .rev()
        .filter(|it| !in_loops.contains(it))
    {
        for old in block.instructions().into_iter().rev() {
            if old.opcode() == Opcode::Alloca && old.operand(0).is_constant() {
                let new = module.at_start(function).copy(old);
                old.replace_keeping_name(new.value());
            }
        }
    }
}
