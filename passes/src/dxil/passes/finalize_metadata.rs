//! `dxil-finalize-metadata`: brings the metadata up to date with the final code.
//!
//! The shader flags are written before the ops are lowered, and the validator demands exactly those
//! that the lowered code needs. The two can differ. An export that only passes a `<2 x double>` on
//! needs no flag for doubles, for one, since no scalar of that type is left in it.
//!
//! A module that lacks `!dx.valver` or `!llvm.ident` gets it here.

use crate::dxil::model::metadata::{
    ENTRY_POINTS, IDENT, VALIDATOR_VERSION, as_tagged, entry_tag, numbers, tagged,
};
use crate::dxil::model::resources::Kind;
use crate::dxil::model::shader_flags::Flags;
use crate::dxil::model::shader_info::ShaderInfo;
use crate::dxil::model::target::Stage;
use crate::ir::Module;
use crate::pipeline::diagnostic::Report;

pub(crate) fn run(module: &Module<'_>, report: &mut Report) {
    let mut info = ShaderInfo::from_dxil(module, report);
    if let Some(known) = &info
        && module.named_metadata(VALIDATOR_VERSION).is_empty()
    {
        let version = numbers(module, &[1, oldest_validator(known)]);
        module.add_named_metadata(VALIDATOR_VERSION, version);
        info = ShaderInfo::from_dxil(module, report);
    }
    let Some(info) = info else {
        return;
    };
    let mut flags = info.needed_flags | info.flags & Flags::OPTIONS;
    // Only native mode allows a stride that is no multiple of 4, as that of a struct of bit-fields
    // may be. To code without 16-bit types, the mode makes no other difference.
    let bindings = info.resources.bindings().iter();
    let mut structured = bindings.filter(|it| it.ty.kind == Kind::StructuredBuffer);
    if structured.any(|it| it.bytes % 4 != 0) && !flags.contains(Flags::LOW_PRECISION) {
        flags |= Flags::NATIVE_LOW_PRECISION;
    }
    if flags != info.flags {
        replace_flags(module, flags);
    }
    // Some drivers read this without checking that it is there.
    if module.named_metadata(IDENT).is_empty() {
        let name = module.metadata_string("Lowerdeck");
        module.add_named_metadata(IDENT, module.metadata_node([Some(name)]));
    }
}

/// The minor version of the first validator that knows all that the shader uses. The parts of the
/// container take their form from it, and an older form would have no room for some of that.
fn oldest_validator(info: &ShaderInfo<'_>) -> u32 {
    let needs = info.entry_points.iter().map(|entry| {
        let takes_derivatives = info.function_flags[&entry.function].contains(Flags::DERIVATIVES);
        match entry.stage {
            Stage::Compute if takes_derivatives => 8,
            _ if info.is_library() && entry.root_signature.is_some() => 7,
            _ => 0,
        }
    });
    needs.fold(info.target.shader_model.minor, u32::max)
}

/// The flags are among the properties of the first entry, which are its last operand.
fn replace_flags(module: &Module<'_>, flags: Flags) {
    let mut entries = module.named_metadata(ENTRY_POINTS);
    let mut first = entries[0].operands();
    let mut properties = as_tagged(first.pop().flatten()).unwrap_or_default();
    properties.retain(|&(tag, _)| tag != entry_tag::FLAGS);
    properties.splice(..0, flags.as_property(module));
    first.push(tagged(module, &properties));
    entries[0] = module.metadata_node(first);
    module.erase_named_metadata(ENTRY_POINTS);
    entries
        .into_iter()
        .for_each(|entry| module.add_named_metadata(ENTRY_POINTS, entry));
}
