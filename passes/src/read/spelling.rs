//! Today's spelling of the resource intrinsics that older LLVMs spelled otherwise.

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
