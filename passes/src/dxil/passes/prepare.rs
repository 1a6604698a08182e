//! `dxil-prepare`: removes and adds what a writer of LLVM 3.7's bitcode needs.

use std::sync::LazyLock;

use crate::dxil::model::target::{Version, validator_version};
use crate::ir::{Attribute, AttributeKinds, Instruction, Linkage, Module, Opcode, Type, Value};
use crate::pipeline::diagnostic::Report;
use crate::transform::lanes::narrow_index;

/// The built-in attributes that LLVM 3.7 has, in today's spelling.
static OLD_ATTRIBUTES: LazyLock<AttributeKinds> = LazyLock::new(|| {
    AttributeKinds::named(
        "align alignstack alwaysinline builtin byval captures cold convergent dereferenceable \
         dereferenceable_or_null inalloca inlinehint inreg jumptable memory minsize naked nest \
         noalias nobuiltin noduplicate noimplicitfloat noinline nonlazybind nonnull noredzone \
         noreturn nounwind optnone optsize readnone readonly returned returns_twice safestack \
         sanitize_address sanitize_memory sanitize_thread signext sret ssp sspreq sspstrong \
         uwtable zeroext"
            .split(' '),
    )
});

/// Tells the attributes that DXIL has from those that it lacks.
#[derive(Clone, Copy)]
pub(crate) struct KnownAttributes {
    /// With validation switched off, attributes that start with `exp-` are allowed.
    experimental: bool,
}

impl KnownAttributes {
    pub(crate) fn of(module: &Module<'_>) -> Self {
        Self {
            experimental: validator_version(module) == Some(Version::new(0, 0)),
        }
    }

    pub(crate) fn contains(self, attribute: Attribute<'_>) -> bool {
        let Some((key, _)) = attribute.as_pair() else {
            return OLD_ATTRIBUTES.contains(attribute);
        };
        matches!(&*key, "fp32-denorm-mode" | "waveops-include-helper-lanes")
            || self.experimental && key.starts_with("exp-")
    }
}

pub(crate) fn run(module: &Module<'_>, _: &mut Report) {
    let known = KnownAttributes::of(module);
    for function in module.functions() {
        if function.is_declaration() && !function.is_used() {
            function.erase();
            continue;
        }
        function.retain_attributes(|attribute| known.contains(attribute));
        for instruction in function.instructions() {
            if let Some(call) = instruction.as_call() {
                call.retain_attributes(|attribute| known.contains(attribute));
            }
            match instruction.opcode() {
                // Op lowering builds the vectors that a library's functions return.
                Opcode::ExtractElement | Opcode::InsertElement => narrow_index(module, instruction),
                _ => mark_pointer_cast(module, instruction),
            }
        }
    }
    // The names of resources were used only by the calls that op lowering has replaced.
    for variable in module.variables() {
        let is_text = variable.initializer().and_then(Value::as_bytes).is_some();
        if is_text && variable.linkage() != Linkage::External && !variable.is_used() {
            variable.erase();
        }
    }
}

/// Pointers had types in LLVM 3.7. Where `instruction` sees another type behind a pointer than its
/// source does, a bitcast that changes nothing keeps a place for the real one.
fn mark_pointer_cast<'ir>(module: &Module<'ir>, instruction: Instruction<'ir>) {
    let (index, wanted) = match (instruction.pointer_index(), instruction.as_gep()) {
        (Some(index), _) => (index, instruction.accessed_type()),
        (_, Some(gep)) => (0, gep.source),
        _ => return,
    };
    let pointer = instruction.operand(index);
    let is_cast = pointer.as_op(Opcode::BitCast).is_some();
    if !is_cast && pointer.ty().is_pointer() && pointee(pointer) != Some(wanted) {
        instruction.set_operand(index, module.before(instruction).pointer_bitcast(pointer));
    }
}

fn pointee(pointer: Value<'_>) -> Option<Type<'_>> {
    if let Some(gep) = pointer.as_gep() {
        let mut steps = gep.indices.iter().skip(1);
        return steps.try_fold(gep.source, |ty, index| {
            ty.member(index.as_u64().unwrap_or(0))
        });
    }
    match pointer.as_op(Opcode::Alloca) {
        Some(alloca) => Some(alloca.allocated_type()),
        None => Some(pointer.as_variable()?.value_type()),
    }
}
