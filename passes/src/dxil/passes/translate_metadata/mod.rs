//! `dxil-translate-metadata`: writes DXIL's metadata, and removes what DXIL does not know.

mod entry;
mod hints;
mod records;

use crate::dxil::model::resources::Resources;
use crate::dxil::model::shader_flags::Flags;
use crate::dxil::model::target::Target;
use crate::ir::{Metadata, Module};
use crate::pipeline::diagnostic::Report;
pub(crate) use entry::{FLAGS_TAG, STAGE_TAG, THREADS_TAG};
pub(crate) use hints::known_attachments;

const MODULE_FLAGS: &str = "llvm.module.flags";

/// The named metadata that comes from the front end and stays.
const KEPT: [&str; 4] = ["llvm.ident", "llvm.dbg.cu", MODULE_FLAGS, "dx.valver"];

/// The named metadata that this pass writes.
const WRITTEN: [&str; 4] = [
    "dx.shaderModel",
    "dx.version",
    "dx.resources",
    "dx.entryPoints",
];

/// Whether DXIL has named metadata called `name`.
pub(crate) fn is_known_name(name: &str) -> bool {
    KEPT.contains(&name) || WRITTEN.contains(&name)
}

pub(crate) fn run(module: &Module<'_>, report: &mut Report) {
    let target = match Target::of(module) {
        Ok(target) => target,
        Err(problem) => return report.error(problem),
    };
    let resources = Resources::of(module, report);
    let flags = Flags::of(module, target, &resources);
    for name in module.named_metadata_names() {
        if !KEPT.contains(&name.as_str()) {
            module.erase_named_metadata(&name);
        }
    }

    let (model, version) = (target.shader_model, target.dxil_version);
    let profile = Some(module.metadata_string(target.stage.profile()));
    let model = [
        profile,
        number(module, model.major),
        number(module, model.minor),
    ];
    module.add_named_metadata("dx.shaderModel", module.metadata_node(model));
    module.add_named_metadata(
        "dx.version",
        numbers(module, &[version.major, version.minor]),
    );
    let records = records::write(module, &resources, report);
    if let Some(records) = records {
        module.add_named_metadata("dx.resources", records);
    }
    entry::write(module, target, flags, records, report);
    weaken_module_flags(module);
    hints::translate(module, report);
}

fn number<'ir>(module: &Module<'ir>, value: u32) -> Option<Metadata<'ir>> {
    Some(Metadata::constant(module.i32(value)))
}

fn numbers<'ir>(module: &Module<'ir>, values: &[u32]) -> Metadata<'ir> {
    module.metadata_node(values.iter().map(|&value| number(module, value)))
}

/// The ways of merging a module flag that LLVM 3.7 lacks become a warning.
fn weaken_module_flags(module: &Module<'_>) {
    const WARNING: u32 = 2;
    const NEWEST_KNOWN: u32 = 6;
    let flags = module.named_metadata(MODULE_FLAGS);
    module.erase_named_metadata(MODULE_FLAGS);
    for flag in flags {
        let mut parts = flag.operands();
        if let Some(behavior) = parts.first_mut()
            && behavior.and_then(Metadata::as_u32) > Some(NEWEST_KNOWN)
        {
            *behavior = number(module, WARNING);
        }
        module.add_named_metadata(MODULE_FLAGS, module.metadata_node(parts));
    }
}
