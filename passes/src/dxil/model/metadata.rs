//! The metadata of final DXIL: its names, its tags, and how its lists are read.

use crate::ir::{Metadata, Module};

pub(crate) const SHADER_MODEL: &str = "dx.shaderModel";
pub(crate) const VERSION: &str = "dx.version";
pub(crate) const RESOURCES: &str = "dx.resources";
pub(crate) const ENTRY_POINTS: &str = "dx.entryPoints";
pub(crate) const ROOT_SIGNATURE: &str = "dx.rootSignature";
pub(crate) const VALIDATOR_VERSION: &str = "dx.valver";
pub(crate) const IDENT: &str = "llvm.ident";
pub(crate) const MODULE_FLAGS: &str = "llvm.module.flags";

/// The named metadata that comes from the front end and stays.
pub(crate) const KEPT: &[&str] = &[IDENT, "llvm.dbg.cu", MODULE_FLAGS, VALIDATOR_VERSION];

/// The named metadata that `dxil-translate-metadata` writes.
pub(crate) const WRITTEN: &[&str] = &[
    SHADER_MODEL,
    VERSION,
    RESOURCES,
    ENTRY_POINTS,
    ROOT_SIGNATURE,
];

pub(crate) const BRANCH_HINT: &str = "dx.controlflow.hints";
pub(crate) const LOOP_HINT: &str = "llvm.loop";
pub(crate) const NON_UNIFORM: &str = "dx.nonuniform";
pub(crate) const PRECISE: &str = "dx.precise";

/// The tags of an entry point's properties.
pub(crate) mod entry_tag {
    pub(crate) const FLAGS: u32 = 0;
    pub(crate) const THREADS: u32 = 4;
    pub(crate) const STAGE: u32 = 8;
    pub(crate) const WAVE_SIZE: u32 = 11;
    pub(crate) const ROOT_SIGNATURE: u32 = 12;
    pub(crate) const WAVE_RANGE: u32 = 23;
}

/// The tags at the end of a resource's record.
pub(crate) mod resource_tag {
    pub(crate) const ELEMENT_TYPE: u32 = 0;
    pub(crate) const STRIDE: u32 = 1;
    pub(crate) const FEEDBACK: u32 = 2;
}

/// The kinds of metadata that an instruction may have in DXIL, besides `!dbg`.
pub(crate) fn known_attachments(module: &Module<'_>) -> [u32; 7] {
    [
        BRANCH_HINT,
        LOOP_HINT,
        NON_UNIFORM,
        PRECISE,
        "range",
        "alias.scope",
        "noalias",
    ]
    .map(|name| module.metadata_kind(name))
}

/// An operand that is an `i32`.
pub(crate) fn number<'ir>(module: &Module<'ir>, value: u32) -> Option<Metadata<'ir>> {
    Some(Metadata::constant(module.i32(value)))
}

/// A node of `i32`s.
pub(crate) fn numbers<'ir>(module: &Module<'ir>, values: &[u32]) -> Metadata<'ir> {
    module.metadata_node(values.iter().map(|&value| number(module, value)))
}

/// Reads a node of exactly `N` integers.
pub(crate) fn as_numbers<const N: usize>(node: Metadata<'_>) -> Option<[u32; N]> {
    let values = node.operands().into_iter().map(|it| it?.as_u32());
    values.collect::<Option<Vec<_>>>()?.try_into().ok()
}

/// A node in which tags and values alternate, or `null` if there are none.
pub(crate) fn tagged<'ir>(
    module: &Module<'ir>,
    pairs: &[(u32, Metadata<'ir>)],
) -> Option<Metadata<'ir>> {
    let operands = pairs
        .iter()
        .flat_map(|&(tag, value)| [number(module, tag), Some(value)]);
    (!pairs.is_empty()).then(|| module.metadata_node(operands))
}

/// Reads what [`tagged`] writes.
pub(crate) fn as_tagged(node: Option<Metadata<'_>>) -> Option<Vec<(u32, Metadata<'_>)>> {
    let operands = node.map(Metadata::operands).unwrap_or_default();
    let pairs = operands.chunks(2);
    pairs
        .map(|pair| Some((pair[0]?.as_u32()?, (*pair.get(1)?)?)))
        .collect()
}

/// Whether the module has the flag `name`, with a value other than zero.
pub(crate) fn has_module_flag(module: &Module<'_>, name: &str) -> bool {
    module.named_metadata(MODULE_FLAGS).iter().any(|flag| {
        matches!(flag.operands()[..], [_, Some(key), Some(value)]
            if key.as_str().is_some_and(|key| key == name)
                && value.as_constant().is_some_and(|value| !value.is_zero()))
    })
}
