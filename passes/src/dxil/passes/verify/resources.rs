//! The limits of resources.

use super::types::{Place, Types};
use crate::dxil::model::resources::{Binding, Class, ElementType, Kind};
use crate::dxil::model::shader_flags::Flags;
use crate::dxil::model::shader_info::ShaderInfo;
use crate::dxil::model::target::Stage;
use crate::ir::Module;
use crate::pipeline::diagnostic::{DiagnosticKind, Problem, Report};

const MAX_STRIDE: u64 = 2048;
const MAX_CBUFFER_BYTES: u64 = 65536;
const MAX_TEXEL_BYTES: u64 = 16;

#[derive(Debug, thiserror::Error)]
#[error("resource {0} {1}")]
struct BadResource(String, Fault);

#[derive(Debug, thiserror::Error)]
enum Fault {
    #[error(
        "has a stride of {0} bytes, and the limit is {MAX_STRIDE} [Meta.StructBufAlignmentOutOfBound]"
    )]
    LongStride(u64),
    #[error(
        "has a stride of {0} bytes, which must be a multiple of 4 unless 16-bit types are native \
         [Meta.StructBufAlignment]"
    )]
    OddStride(u64),
    #[error("takes {0} bytes, and the limit of a cbuffer is {MAX_CBUFFER_BYTES} [Sm.CBufferSize]")]
    LargeCBuffer(u64),
    #[error("must have elements of 16-, 32- or 64-bit numbers [Sm.InvalidResourceCompType]")]
    ElementType,
    #[error("has elements of over four lanes or {MAX_TEXEL_BYTES} bytes [Meta.TextureType]")]
    LargeElement,
    #[error("has a type that DXIL lacks [Types.Defined]")]
    Type,
    #[error("is rasterizer-ordered, which only a pixel shader's may be [Sm.ROVOnlyInPS]")]
    RasterizerOrdered,
    #[error("is a cube texture, which cannot be written [Sm.InvalidTextureKindOnUAV]")]
    WritableCube,
    #[error("is a writable multisampled texture, which is not supported")]
    WritableMultisampled,
    #[error("has a counter, but is no structured buffer [Sm.CounterOnlyOnStructBuf]")]
    Counter,
    #[error("has no known mode [Meta.ValidSamplerMode, Sm.InvalidSamplerFeedbackType]")]
    Mode,
    #[error("has a sample count, but is not multisampled [Sm.SampleCountOnlyOn2DMS]")]
    SampleCount,
}

impl Problem for BadResource {
    const KIND: DiagnosticKind = DiagnosticKind::Validation;

    fn help(&self) -> Option<String> {
        matches!(self.1, Fault::OddStride(_)).then(|| super::NATIVE_MODE.into())
    }
}

pub(super) fn check<'ir>(
    module: &Module<'ir>,
    info: &ShaderInfo<'ir>,
    types: &mut Types<'ir>,
    report: &mut Report,
) {
    for binding in info
        .resources
        .bindings()
        .iter()
        .chain(info.resources.in_heaps())
    {
        let is_legal = binding
            .variable
            .is_none_or(|it| types.in_memory(it.value_type(), Place::Interface).is_ok());
        let type_fault = (!is_legal).then_some(Fault::Type);
        if let Some(fault) = type_fault.or_else(|| fault(module, binding, info)) {
            report.error(BadResource(binding.label(), fault));
        }
    }
    info.resources.report_overlaps(report);
}

fn fault<'ir>(
    module: &Module<'ir>,
    binding: &Binding<'ir>,
    info: &ShaderInfo<'ir>,
) -> Option<Fault> {
    use Kind::*;
    let Binding { ty, bytes, .. } = *binding;
    let is_native = info.flags.contains(Flags::NATIVE_LOW_PRECISION);
    let is_large = |it| module.layout().store_size(it) > MAX_TEXEL_BYTES || ty.lanes() > 4;
    Some(match ty.kind {
        _ if ty.rasterizer_ordered
            && !matches!(info.target.stage, Stage::Pixel | Stage::Library) =>
        {
            Fault::RasterizerOrdered
        }
        _ if ty.samples > 0 && !ty.kind.is_multisampled() => Fault::SampleCount,
        _ if binding.has_counter && ty.kind != StructuredBuffer => Fault::Counter,
        StructuredBuffer if bytes > MAX_STRIDE => Fault::LongStride(bytes),
        StructuredBuffer if bytes % 4 != 0 && !is_native => Fault::OddStride(bytes),
        CBuffer if bytes > MAX_CBUFFER_BYTES => Fault::LargeCBuffer(bytes),
        Sampler if ty.mode > 2 => Fault::Mode,
        FeedbackTexture2D | FeedbackTexture2DArray if ty.mode > 1 => Fault::Mode,
        StructuredBuffer
        | RawBuffer
        | CBuffer
        | Sampler
        | FeedbackTexture2D
        | FeedbackTexture2DArray => return None,
        TextureCube | TextureCubeArray if ty.class == Class::Uav => Fault::WritableCube,
        Texture2DMS | Texture2DMSArray if ty.class == Class::Uav => Fault::WritableMultisampled,
        _ if matches!(ty.element_type, None | Some(ElementType::I1)) => Fault::ElementType,
        _ if ty.contents.is_none_or(is_large) => Fault::LargeElement,
        _ => return None,
    })
}
