//! `spirv-pack-buffers`: puts the members of buffers where HLSL does.
//!
//! In `struct { float3 position; float mass; }`, HLSL has `mass` at byte 12. The data layout, and so
//! `llc`, has it at byte 16. So this pass moves bytes on purpose, in three steps:
//!
//! 1. The cast pass turns byte offsets, which follow the data layout, into indices.
//! 2. Each `<3 x T>` in a buffer's type and in the GEPs into it becomes a `[3 x T]`, and a struct
//!    with a misaligned scalar gets its padding.
//! 3. The cast pass makes the accesses fit the new types.
//!
//! A cbuffer may hold no such array, nor one whose last element lacks the padding of the others. It
//! becomes an array of rows, `[N x <4 x i32>]`, and its members become offsets into that.

use rustc_hash::FxHashMap;

use crate::ir::{Call, Module, Session, Type};
use crate::memory::{Offset, member};
use crate::pipeline::diagnostic::{DiagnosticKind, Problem, Report};
use crate::spirv::casts::{self, Language};
use crate::spirv::layout::{
    is_in_buffer, laid_out, mislaid_buffers, mislaid_push_constants, push_constants, space_of,
    with_fillers,
};
use crate::spirv::model::space::{PUSH_CONSTANT, STORAGE_BUFFER};
use crate::spirv::model::{cbuffer_contents, retype_handle};
use crate::transform::types::check_complexity;
use crate::transform::variables::Variable;

const ROW_SIZE: u64 = 16;

#[derive(Debug, thiserror::Error)]
#[error("a member of a cbuffer must be named by a constant that is in range")]
struct NoMember;

impl Problem for NoMember {
    const KIND: DiagnosticKind = DiagnosticKind::Resource;
}

pub(crate) fn run(session: &mut Session<'_, '_>, report: &mut Report) {
    if session.edit(|module| {
        mislaid_buffers(module).is_empty()
            && mislaid_push_constants(module).is_empty()
            && !push_constants(module).any(|it| is_in_buffer(module, it.ty))
    }) {
        return;
    }
    casts::remove(session, Language::Hlsl, report);
    if report.diagnostics.is_empty() {
        session.edit(|module| pack(module, report));
        session.edit(|module| wrap_push_constants(module, report));
    }
    if report.diagnostics.is_empty() {
        casts::remove(session, Language::Hlsl, report);
    }
}

fn pack<'ir>(module: &Module<'ir>, report: &mut Report) {
    let (buffers, constants) = (mislaid_buffers(module), mislaid_push_constants(module));
    let mut known = FxHashMap::default();
    for old in module.instructions() {
        // What has moved is aligned only as its scalars are.
        if let Some(pointer) = old.pointer()
            && matches!(
                pointer.ty().address_space(),
                Some(STORAGE_BUFFER..=PUSH_CONSTANT)
            )
        {
            old.set_alignment(
                old.alignment()
                    .min(module.layout().abi_alignment(old.accessed_type().scalar())),
            );
        }
        let (Some(gep), Some(space @ STORAGE_BUFFER..=PUSH_CONSTANT)) =
            (old.as_gep(), old.ty().address_space())
        else {
            continue;
        };
        let source = *known.entry((gep.source, space)).or_insert_with(|| {
            check_complexity(gep.source)
                .map_or(gep.source, |()| laid_out(module, gep.source, space))
        });
        if source != gep.source {
            let new = module
                .before(old)
                .gep_instruction(source, gep.base, &gep.indices, true);
            old.replace_keeping_name(new.value());
        }
    }
    for old in constants {
        let ty = with_fillers(module, laid_out(module, old.ty, PUSH_CONSTANT));
        retype(module, old, ty, report);
    }
    for (creator, contents) in buffers {
        let contents = laid_out(module, contents, space_of(creator.ty()));
        match cbuffer_contents(creator.ty()) {
            Some(_) => as_rows(module, creator, contents, report),
            None => {
                _ = retype_handle(
                    module,
                    creator,
                    creator
                        .ty()
                        .with_target_type(with_fillers(module, contents)),
                )
            }
        }
    }
}

/// `llc` marks the type of push constants as a `Block`, and Vulkan allows none inside a buffer. So a
/// struct that is used for both gets another around it.
fn wrap_push_constants(module: &Module<'_>, report: &mut Report) {
    for old in push_constants(module) {
        let mut ty = old.ty;
        while is_in_buffer(module, ty) {
            ty = module.literal_struct(&[ty], true);
        }
        if ty != old.ty {
            retype(module, old, ty, report);
        }
    }
}

fn retype<'ir>(module: &Module<'ir>, old: Variable<'ir>, ty: Type<'ir>, report: &mut Report) {
    match old.redeclare(module, ty, ty) {
        Ok(new) => {
            new.take_name(old.base);
            old.replace_and_erase(new);
        }
        Err(problem) => report.error(problem),
    }
}

fn as_rows<'ir>(
    module: &Module<'ir>,
    creator: Call<'ir>,
    contents: Type<'ir>,
    report: &mut Report,
) {
    let layout = module.layout();
    let rows = module
        .int(32)
        .vector(4)
        .array(layout.store_size(contents).div_ceil(ROW_SIZE));
    let handle = creator
        .ty()
        .with_target_type(module.literal_struct(&[rows], true));
    for pointer in retype_handle(module, creator, handle) {
        let Some(field) = pointer
            .operand(1)
            .as_u64()
            .filter(|&it| it < contents.member_count())
        else {
            report.error_at(*pointer, NoMember);
            continue;
        };
        let b = module.before(*pointer);
        let start = b.copy(*pointer);
        start.set_operand(1, b.i32(0));
        let offset = Offset::bytes(member(layout, contents, field).offset.cast_signed());
        pointer.replace_keeping_name(offset.apply(&b, start.value()));
    }
}
