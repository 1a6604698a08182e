//! The intrinsics that older or newer LLVMs spell otherwise than LLVM 22.

use inkwell::module::Module;

/// LLVM 22 takes two newer intrinsics for its own, with wrong signatures: `all.memory.barrier` for
/// `all`, and `getpointer` with a vector of coordinates. Its verifier lets other names pass.
pub(super) fn rename_newer_intrinsics(module: &Module<'_>) {
    for function in module.get_functions() {
        let name = function.get_name().to_string_lossy();
        let takes_vector = || {
            function
                .get_nth_param(1)
                .is_some_and(|it| it.is_vector_value())
        };
        let renamed = if let Some(rest) = name.strip_prefix("llvm.dx.all.memory.barrier") {
            format!("llvm.dx.allmemory.barrier{rest}")
        } else if let Some(rest) = name
            .strip_prefix("llvm.dx.resource.getpointer")
            .filter(|_| takes_vector())
        {
            format!("llvm.dx.resource.gettexelpointer{rest}")
        } else {
            continue;
        };
        function.as_global_value().set_name(&renamed);
    }
}

struct Intrinsic {
    /// After `llvm.dx.` or `llvm.spv.`.
    name: &'static str,
    /// Names that it had before. The name itself stands here if its signature changed.
    old_names: &'static [&'static str],
    signature: &'static str,
}

const RESPELLED: &[Intrinsic] = &[
    Intrinsic {
        name: "resource.handlefrombinding",
        old_names: &["handle.fromBinding", "resource.handlefrombinding"],
        signature: "(i32 space, i32 lower bound, i32 range size, i32 index, ptr name); a \
                    non-uniform index goes through resource.nonuniformindex, not an i1",
    },
    Intrinsic {
        name: "resource.handlefromimplicitbinding",
        old_names: &["resource.handlefromimplicitbinding"],
        signature: "(i32 order, i32 space, i32 range size, i32 index, ptr name); a non-uniform \
                    index goes through resource.nonuniformindex, not an i1",
    },
    Intrinsic {
        name: "resource.load.typedbuffer",
        old_names: &[
            "typedBufferLoad",
            "resource.loadchecked.typedbuffer",
            "resource.load.typedbuffer",
        ],
        signature: "(handle, i32 index), which for DXIL returns {value, i1 check bit}",
    },
    Intrinsic {
        name: "resource.store.typedbuffer",
        old_names: &["typedBufferStore"],
        signature: "(handle, i32 index, value)",
    },
    Intrinsic {
        name: "resource.updatecounter",
        old_names: &["bufferUpdateCounter", "updateCounter"],
        signature: "(handle, i8 step)",
    },
    Intrinsic {
        name: "resource.casthandle",
        old_names: &["cast.handle"],
        signature: "(handle)",
    },
];

/// Advice on the first such intrinsic that `text`, which LLVM or a pass refused, mentions.
pub(crate) fn advice(text: &str) -> Option<String> {
    text.split("llvm.").skip(1).find_map(|mention| {
        let (target, rest) = mention
            .split_once('.')
            .filter(|(target, _)| ["dx", "spv"].contains(target))?;
        let Intrinsic {
            name, signature, ..
        } = RESPELLED
            .iter()
            .find(|it| it.old_names.iter().any(|old| rest.starts_with(old)))?;
        Some(format!(
            "LLVM 22 spells this llvm.{target}.{name}{signature}"
        ))
    })
}
