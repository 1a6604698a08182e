//! The operands of the ops that read and write textures.

use crate::dxil::model::ops::table::{CALCULATE_LOD, TEXTURE_LOAD, TEXTURE_STORE};
use crate::dxil::model::ops::{OpCall, Role};
use crate::dxil::model::resources::{
    COMPARISON, Class, ElementType, Kind, ResourceType, Resources,
};
use crate::pipeline::diagnostic::ensure;

#[derive(Debug, thiserror::Error)]
pub(super) enum BadOperand {
    #[error("the second handle must be that of a sampler [Instr.SamplerModeForSample]")]
    NoSampler,
    #[error(
        "sampler {0} must serve only comparisons, or none [Instr.SamplerModeForSample, Instr.SamplerModeForSampleC]"
    )]
    SamplerMode(String),
    #[error(
        "a {kind:?} takes {count} defined operands as its {role:?}, and undef for the rest \
         [Instr.ResourceCoordinateMiss, Instr.ResourceCoordinateTooMany, and the like]"
    )]
    Count { kind: Kind, role: Role, count: u32 },
    #[error("an offset must be a constant from -8 to 7, except in a gather [Instr.TextureOffset]")]
    Offset,
    #[error("the channel must be a constant from 0 to 3 [Instr.OpConst]")]
    Channel,
}

/// Whether an op whose operands have roles can work on `texture`.
pub(super) fn suits(call: OpCall<'_>, texture: ResourceType<'_>) -> bool {
    let (op, kind) = (call.op, texture.kind);
    let is_sampled = texture.class == Class::Srv && !kind.is_multisampled();
    let holds_floats = matches!(
        texture.element_type,
        Some(ElementType::F16 | ElementType::F32)
    );
    match op.code {
        _ if kind.dimensions() == 0 => false,
        code if code == TEXTURE_LOAD.code || code == TEXTURE_STORE.code => !kind.is_cube(),
        code if code == CALCULATE_LOD.code => is_sampled,
        _ if op.place_of(Role::Channel).is_some() => {
            is_sampled && (kind.dimensions() == 2 || kind.is_cube())
        }
        _ => is_sampled && holds_floats && !(op.compares() && kind == Kind::Texture3D),
    }
}

pub(super) fn check<'ir>(
    call: OpCall<'ir>,
    texture: ResourceType<'ir>,
    resources: &Resources<'ir>,
) -> Result<(), BadOperand> {
    let (op, kind) = (call.op, texture.kind);
    let is_gather = op.place_of(Role::Channel).is_some();
    for (index, (role, lane)) in (0..).zip(op.operand_roles()) {
        let (operand, count) = (call.arg(index), role.count(texture));
        let is_optional = matches!(role, Role::Clamp | Role::Offset);
        if operand.is_undefined() && (lane >= count || is_optional) {
            continue;
        }
        let is_wanted = !operand.is_undefined() && lane < count;
        ensure(is_wanted, BadOperand::Count { kind, role, count })?;
        let is_in =
            |range: std::ops::Range<i64>| operand.as_i64().is_some_and(|it| range.contains(&it));
        match role {
            Role::Offset if !is_gather && !is_in(-8..8) => return Err(BadOperand::Offset),
            Role::Channel if !is_in(0..4) => return Err(BadOperand::Channel),
            Role::Sampler => {
                let sampler = resources
                    .of_handle(operand)
                    .filter(|it| it.ty.kind == Kind::Sampler);
                let sampler = sampler.ok_or(BadOperand::NoSampler)?;
                if (sampler.ty.mode == COMPARISON) != op.compares() {
                    return Err(BadOperand::SamplerMode(sampler.label()));
                }
            }
            _ => {}
        }
    }
    Ok(())
}
