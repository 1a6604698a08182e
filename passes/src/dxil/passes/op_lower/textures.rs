//! Samples, gathers, loads and stores in textures, and their sizes.

use super::buffers::{LANES, lanes, mask};
use super::emit::Site;
use super::problem::CannotLower;
use super::results::{replace_call, replace_lanes};
use crate::dxil::model::ops::table::{GET_DIMENSIONS, TEXTURE_STORE};
use crate::dxil::model::ops::{Op, Role, Shape};
use crate::dxil::model::resources::ResourceType;
use crate::ir::Value;

/// Lowers a call whose row gives the roles of its arguments.
pub(super) fn read<'ir>(site: &Site<'_, 'ir>, op: &'static Op) -> Result<(), CannotLower> {
    let (call, ty) = (site.call, site.call.ty());
    if call.arg_count() as usize != op.arguments.len() || ty.lanes() > Some(LANES) {
        return Err(CannotLower::Signature);
    }
    let args: Vec<_> = call.all_args().collect();
    let mut operands = spread(site, op, op.arguments, &args)?;
    operands.extend(op.constants.iter().map(|&it| site.bool(it != 0)));
    let result = site.emit(op, ty.scalar(), &operands)?;
    if result.ty().is_aggregate() && !ty.is_vector() {
        call.replace_and_erase(site.extract_value(result, 0));
    } else {
        replace_call(site, result)?;
    }
    args.into_iter().for_each(Value::erase_if_dead);
    Ok(())
}

pub(super) fn store(site: &Site<'_, '_>) -> Result<(), CannotLower> {
    let [handle, position, data] = site.call.args().ok_or(CannotLower::Signature)?;
    let roles = [Role::Texture, Role::Coordinate];
    let mut operands = spread(site, &TEXTURE_STORE, &roles, &[handle, position])?;
    let mut texel = lanes(site, data)?;
    // The validator wants every lane written.
    texel.resize(LANES as usize, texel[0]);
    operands.extend(texel.into_iter().chain([mask(site, LANES)]));
    site.emit(&TEXTURE_STORE, data.ty().scalar(), &operands)?;
    site.call.discard_with_operands();
    Ok(())
}

/// The operands of `op` that have a role, from `args`, which have `roles`.
fn spread<'ir>(
    site: &Site<'_, 'ir>,
    op: &Op,
    roles: &[Role],
    args: &[Value<'ir>],
) -> Result<Vec<Value<'ir>>, CannotLower> {
    let texture = ResourceType::of(args[0].ty()).filter(|it| it.kind.dimensions() > 0);
    let texture = texture.ok_or(CannotLower::Signature)?;
    let (kind, mut given) = (texture.kind, Vec::new());
    for (&role, &arg) in roles.iter().zip(args) {
        let values = match (role, role.count(texture)) {
            (Role::Texture | Role::Sampler, _) => vec![site.handle(arg)?],
            (_, 0) if arg.is_zero() || arg.is_undefined() => continue,
            (_, count) if count == arg.ty().lanes().unwrap_or(1) => lanes(site, arg)?,
            (_, count) => return Err(CannotLower::Texture { kind, role, count }),
        };
        given.push((role, values));
    }
    let operand = |((role, lane), shape): ((Role, u32), &Shape)| {
        let values = given.iter().find(|it| it.0 == role);
        match values.and_then(|it| it.1.get(lane as usize)) {
            Some(&value) => Ok(value),
            None => Ok(shape.ty(site, op.overloads.first().copied())?.undef()),
        }
    };
    let operands = op.operand_roles().zip(op.class.operands);
    operands.map(operand).collect()
}

/// Returns these `fields` of `GetDimensions`: width, height, depth and the number of mip levels.
pub(super) fn dimensions(site: &Site<'_, '_>, fields: &[u32]) -> Result<(), CannotLower> {
    let (call, int) = (site.call, site.int(32));
    let wanted = if fields.len() == 1 {
        int
    } else {
        int.vector(fields.len() as u32)
    };
    let handle = call
        .all_args()
        .next()
        .filter(|_| call.ty() == wanted)
        .ok_or(CannotLower::Signature)?;
    let has_levels = ResourceType::of(handle.ty())
        .is_some_and(|it| it.kind.dimensions() > 0 && !it.kind.is_multisampled());
    let level = match has_levels {
        true => call.all_args().nth(1).unwrap_or(int.zero()),
        false => int.undef(),
    };
    let all = site.emit(&GET_DIMENSIONS, site.void(), &[site.handle(handle)?, level])?;
    match fields {
        &[only] => call.replace_and_erase(site.extract_value(all, only)),
        _ => replace_lanes(site, call.instruction(), all, |lane| fields[lane as usize]),
    }
    Ok(())
}
