//! Giving an intrinsic's users the result of its op, which is often a named struct.

use super::emit::Site;
use super::problem::CannotLower;
use crate::ir::{Builder, Instruction, Module, Opcode, Type, Value};
use crate::transform::lanes::misses_its_vector;

/// Replaces and erases the call. A struct or a vector that it returns is the op's struct.
pub(super) fn replace_call<'ir>(
    site: &Site<'_, 'ir>,
    result: Value<'ir>,
) -> Result<(), CannotLower> {
    let (call, ty) = (site.call, site.call.ty());
    if ty == result.ty() {
        call.replace_and_erase(result);
    } else if ty.is_vector() && result.ty().is_aggregate() {
        replace_vector(site, call.instruction(), result);
    } else if ty.is_aggregate() && ty.subtypes() == result.ty().subtypes() {
        replace_struct(site, call.instruction(), result);
    } else {
        let returned = match result.ty().subtypes().as_slice() {
            [] => result.ty().to_string(),
            fields => site.literal_struct(fields, false).to_string(),
        };
        return Err(CannotLower::Result { returned });
    }
    Ok(())
}

/// Replaces and erases `call`, which returns the fields of `record` as a literal struct.
/// `extractvalue` and `insertvalue` move over to the named struct; others get the literal again.
fn replace_struct<'ir>(module: &Module<'ir>, call: Instruction<'ir>, record: Value<'ir>) {
    let mut pending = vec![(call, record)];
    while let Some((old, record)) = pending.pop() {
        for extract in old.users_that(Opcode::ExtractValue) {
            extract.set_operand(0, record);
        }
        for insert in old.users_that(Opcode::InsertValue) {
            if insert.operand(0) == old.value() {
                let (field, index) = (insert.operand(1), insert.indices()[0]);
                let changed = module.before(insert).insert_value(record, field, index);
                pending.push((insert, changed));
                insert.set_operand(0, old.ty().poison());
            }
        }
        if old.is_used() {
            let b = module.before(old);
            let indices = 0..record.ty().member_count() as u32;
            let fields: Vec<_> = indices
                .map(|index| b.extract_value(record, index))
                .collect();
            old.replace_uses_with(b.aggregate(old.ty(), &fields));
        }
        old.erase();
    }
}

/// Replaces and erases `vector`, whose lanes are the first fields of `record`. Users that want
/// one lane get it directly, so that no vector is left in scalarised code.
pub(super) fn replace_vector<'ir>(
    module: &Module<'ir>,
    vector: Instruction<'ir>,
    record: Value<'ir>,
) {
    replace_lanes(module, vector, record, |lane| lane);
}

/// As [`replace_vector`], with the `field` for each lane.
pub(super) fn replace_lanes<'ir>(
    module: &Module<'ir>,
    vector: Instruction<'ir>,
    record: Value<'ir>,
    field: impl Fn(u32) -> u32,
) {
    let b = &module.before(vector);
    let ty = vector.ty();
    let mut lanes = vec![None; ty.member_count() as usize];
    let mut lane = |index: u32| {
        *lanes[index as usize].get_or_insert_with(|| b.extract_value(record, field(index)))
    };
    let count = ty.member_count() as u32;
    let mut variable = Vec::new();
    for extract in vector.users_that(Opcode::ExtractElement) {
        match extract.operand(1).as_u32() {
            Some(index) if index < count => extract.replace_and_erase(lane(index)),
            _ if misses_its_vector(extract) => extract.replace_and_erase(extract.ty().poison()),
            _ => variable.push(extract),
        }
    }
    if !variable.is_empty() {
        let array = ty.scalar().array(count.into());
        let spill = alloca(b, vector, array);
        let element = |b: &Builder<'_, 'ir>, index| b.gep(array, spill, &[b.i32(0), index], true);
        for index in 0..count {
            b.store(lane(index), element(b, b.i32(index)));
        }
        for extract in variable {
            let b = b.before(extract);
            let pointer = element(&b, b.resize(extract.operand(1), b.int(32), false));
            extract.replace_and_erase(b.load(ty.scalar(), pointer).value());
        }
    }
    if vector.is_used() {
        let all: Vec<_> = (0..count).map(lane).collect();
        vector.replace_uses_with(b.aggregate(ty, &all));
    }
    vector.erase();
}

/// An alloca in the entry block, so that a loop does not make a new one each time round.
fn alloca<'ir>(b: &Builder<'_, 'ir>, vector: Instruction<'ir>, ty: Type<'ir>) -> Value<'ir> {
    match vector.function().blocks().next() {
        Some(entry) if entry != vector.block() => b.before(entry.terminator()).alloca(ty),
        _ => b.alloca(ty),
    }
    .value()
}
