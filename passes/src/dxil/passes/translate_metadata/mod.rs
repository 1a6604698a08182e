//! `dxil-translate-metadata`: writes DXIL's metadata, and removes what DXIL does not know.
//!
//! A front end describes a shader in its triple, in attributes and in the calls that create
//! handles. The runtime reads all that from metadata:
//!
//! ```text
//! define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,8,1"
//! =>
//! !dx.entryPoints = !{!0}
//! !0 = !{ptr @main, !"main", null, null, !{i32 4, !{i32 8, i32 8, i32 1}}}
//! ```

mod entry_points;
mod hints;
mod records;

use crate::dxil::model::metadata::{
    KEPT, MODULE_FLAGS, RESOURCES, SHADER_MODEL, VERSION, number, numbers,
};
use crate::dxil::model::shader_info::ShaderInfo;
use crate::ir::{Metadata, Module};
use crate::pipeline::diagnostic::Report;

pub(crate) fn run(module: &Module<'_>, report: &mut Report) {
    let Some(info) = ShaderInfo::from_front_end(module, report) else {
        return;
    };
    entry_points::refuse_signatures(module, report);
    for name in module.named_metadata_names() {
        if !KEPT.contains(&name.as_str()) {
            module.erase_named_metadata(&name);
        }
    }

    let target = info.target;
    let (model, version) = (target.shader_model, target.dxil_version);
    let profile = Some(module.metadata_string(target.stage.profile()));
    let model = [
        profile,
        number(module, model.major),
        number(module, model.minor),
    ];
    module.add_named_metadata(SHADER_MODEL, module.metadata_node(model));
    module.add_named_metadata(VERSION, numbers(module, &[version.major, version.minor]));
    let records = records::write(module, &info.resources, report);
    if let Some(records) = records {
        module.add_named_metadata(RESOURCES, records);
    }
    entry_points::write(module, &info, records, report);
    weaken_module_flags(module);
    hints::translate(module, report);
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
