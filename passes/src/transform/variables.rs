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
    /// The shader's globals, and then the allocas.
    pub(crate) fn all(module: &Module<'ir>) -> Vec<Self> {
        let globals = module.shader_variables().map(|it| it.value());
        let locals = module
            .instructions_with(Opcode::Alloca)
            .map(|it| it.value());
        globals.chain(locals).filter_map(Self::at).collect()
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

    /// As [`Variable::at`], or what a parameter points at. Without `sret` or `byval` nothing says
    /// what that is, and it is taken for any number of `filler`.
    pub(crate) fn behind(base: Value<'ir>, filler: Type<'ir>) -> Option<Self> {
        let is_parameter = base.is_argument() && base.ty().is_pointer();
        let ty = is_parameter.then(|| base.stated_pointee().unwrap_or(filler.array(0)));
        ty.map(|ty| Self { base, ty }).or_else(|| Self::at(base))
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
        if let Some(global) = self.base.as_variable() {
            global.replace_and_erase(new);
        } else if let Some(alloca) = self.base.as_instruction() {
            alloca.replace_and_erase(new);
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
            let [from, to] = [view, stored].map(|ty| member(b.layout(), ty, index));
            part(b, bytes, (position + from.offset, from.ty), to.ty)
        });
        let members: Option<Vec<_>> = members.collect::<Result<_, _>>()?;
        Ok(members.map(|members| stored.const_aggregate(&members)))
    }

    if constant.is_undefined() {
        return Ok(Some(stored.undef()));
    } else if constant.is_zero() {
        return Ok(Some(stored.zero()));
    }
    let bytes = Pieces::of(module.layout(), constant)?;
    part(&module.folder(), &bytes, (0, view), stored)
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
    let blocks = function.blocks().skip(1);
    let run_once: Vec<_> = blocks.filter(|it| !in_loops.contains(it)).collect();
    for block in run_once.into_iter().rev() {
        for old in block.instructions().into_iter().rev() {
            if old.opcode() == Opcode::Alloca && old.operand(0).is_constant() {
                let new = module.at_start(function).copy(old);
                old.replace_keeping_name(new.value());
            }
        }
    }
}
