//! Loads from buffers, and stores to them.

use super::emit::Site;
use super::problem::CannotLower;
use super::results::{replace_call, replace_vector};
use crate::dxil::model::ops::Op;
use crate::dxil::model::ops::table::{
    ATOMIC_COMPARE_EXCHANGE, BUFFER_LOAD, BUFFER_STORE, CHECK_ACCESS, RAW_BUFFER_LOAD,
    RAW_BUFFER_STORE,
};
use crate::dxil::model::resources::ResourceType;
use crate::ir::{Type, Value};
use crate::memory::Offset;
use crate::transform::intrinsic_calls::{is_field_used, replace_fields};
use crate::transform::lanes::inserted;

/// The lanes that one access moves. A load's status follows them.
pub(super) const LANES: u32 = 4;

pub(super) fn load_typed(site: &Site<'_, '_>) -> Result<(), CannotLower> {
    load(site, &BUFFER_LOAD, &address(site, false)?)
}

pub(super) fn load_raw(site: &Site<'_, '_>) -> Result<(), CannotLower> {
    let address = address(site, true)?;
    if !site.target().at_least(RAW_BUFFER_LOAD.since) {
        return load(site, &BUFFER_LOAD, &address);
    }
    let ty = site.call.ty().subtypes()[0];
    let layout = [mask(site, lane_count(ty, "load")?), alignment(site, ty)];
    load(site, &RAW_BUFFER_LOAD, &[&address[..], &layout].concat())
}

pub(super) fn store_typed(site: &Site<'_, '_>) -> Result<(), CannotLower> {
    let (address, data) = (address(site, false)?, site.call.operand(2));
    let mut lanes = lanes(site, data)?;
    // The validator wants every lane of a typed buffer written.
    lanes.resize(LANES as usize, lanes[0]);
    let operands = [&address[..], &lanes, &[mask(site, LANES)]].concat();
    store(site, &BUFFER_STORE, data, &operands)
}

pub(super) fn store_raw(site: &Site<'_, '_>) -> Result<(), CannotLower> {
    let (address, data) = (address(site, true)?, site.call.operand(3));
    let mut lanes = lanes(site, data)?;
    let mask = mask(site, lanes.len() as u32);
    lanes.resize(LANES as usize, data.ty().scalar().undef());
    let mut operands = [&address[..], &lanes, &[mask]].concat();
    if !site.target().at_least(RAW_BUFFER_STORE.since) {
        return store(site, &BUFFER_STORE, data, &operands);
    }
    operands.push(alignment(site, data.ty()));
    store(site, &RAW_BUFFER_STORE, data, &operands)
}

/// The intrinsic has two coordinates, or three for a texture that needs them.
pub(super) fn compare_exchange(site: &Site<'_, '_>) -> Result<(), CannotLower> {
    let mut operands: Vec<_> = site.call.all_args().map(without_poison).collect();
    match operands.len() {
        5 => operands.insert(3, site.int(32).undef()),
        6 => {}
        _ => return Err(CannotLower::Signature),
    }
    operands[0] = site.handle(operands[0])?;
    let old = site.emit(&ATOMIC_COMPARE_EXCHANGE, operands[5].ty(), &operands)?;
    replace_call(site, old)
}

/// The handle, the index and the offset within the element.
fn address<'ir>(site: &Site<'_, 'ir>, has_offset: bool) -> Result<[Value<'ir>; 3], CannotLower> {
    let call = site.call;
    let offset = if has_offset {
        without_poison(call.operand(2))
    } else {
        site.int(32).undef()
    };
    Ok([site.handle(call.operand(0))?, call.operand(1), offset])
}

/// DXIL is older than `poison`.
pub(super) fn without_poison(value: Value<'_>) -> Value<'_> {
    if value.is_poison() {
        value.ty().undef()
    } else {
        value
    }
}

fn lane_count(ty: Type<'_>, access: &'static str) -> Result<u32, CannotLower> {
    Some(ty.lanes().unwrap_or(1))
        .filter(|&count| count <= LANES)
        .ok_or(CannotLower::Lanes { access })
}

pub(super) fn mask<'ir>(site: &Site<'_, 'ir>, lanes: u32) -> Value<'ir> {
    site.int(8).const_int((1 << lanes) - 1)
}

/// A scalar's size, except that 64 bits are known to be aligned only by their place in an element.
fn alignment<'ir>(site: &Site<'_, 'ir>, ty: Type<'ir>) -> Value<'ir> {
    let size = ty.scalar().bits().unwrap_or(0) / 8;
    if size <= 4 {
        return site.i32(size);
    }
    let stride = ResourceType::of(site.call.operand(0).ty()).map_or(0, |it| it.size(site.layout()));
    let is_aligned = stride > 0
        && stride.is_multiple_of(8)
        && Offset::scaled(site.call.operand(2), 1).alignment(8) == 8;
    site.i32(if is_aligned { 8 } else { 4 })
}

fn load<'ir>(
    site: &Site<'_, 'ir>,
    op: &'static Op,
    operands: &[Value<'ir>],
) -> Result<(), CannotLower> {
    let (call, ty) = (site.call, site.call.ty().subtypes()[0]);
    lane_count(ty, "load")?;
    let record = site.emit(op, ty.scalar(), operands)?;
    let mut fields = [ty.poison(), site.int(1).poison()];
    if is_field_used(call, 1) {
        let status = site.extract_value(record, LANES);
        fields[1] = site.emit_suffixed("_check", &CHECK_ACCESS, status.ty(), &[status])?;
    }
    // The fields of the result may be extracted in many places. This gathers the vector's users.
    let stand_in = ty.is_vector().then(|| site.freeze(ty.poison()));
    if let Some(vector) = stand_in {
        fields[0] = vector.value();
    } else if is_field_used(call, 0) {
        fields[0] = site.extract_value(record, 0);
    }
    replace_fields(site, call, &fields);
    call.erase();
    if let Some(vector) = stand_in {
        replace_vector(site, vector, record);
    }
    Ok(())
}

fn store<'ir>(
    site: &Site<'_, 'ir>,
    op: &'static Op,
    data: Value<'ir>,
    operands: &[Value<'ir>],
) -> Result<(), CannotLower> {
    site.emit(op, data.ty().scalar(), operands)?;
    site.call.erase();
    data.erase_if_dead();
    Ok(())
}

/// The lanes of `data`, straight from the `insertelement` chain that built it, if one did.
pub(super) fn lanes<'ir>(
    site: &Site<'_, 'ir>,
    data: Value<'ir>,
) -> Result<Vec<Value<'ir>>, CannotLower> {
    if !data.ty().is_vector() {
        return Ok(vec![data]);
    }
    let lanes = (0..lane_count(data.ty(), "store")?).map(|lane| {
        inserted(data, lane.into()).unwrap_or_else(|vector| site.extract_member(vector, lane))
    });
    Ok(lanes.map(without_poison).collect())
}
