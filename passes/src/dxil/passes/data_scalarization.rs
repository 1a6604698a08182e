//! `dxil-data-scalarization`: variables hold arrays in place of vectors, and a lane that a variable
//! selects goes through an array.
//!
//! DXIL has no vectors. `@v = global [2 x <4 x float>]` becomes `[2 x [4 x float]]`, and
//! `extractelement <4 x float> %v, i32 %i` becomes four stores to an `alloca [4 x float]` and a load
//! of element `%i`. That leaves only what `scalarizer` can split.

use rustc_hash::FxHashMap;

use crate::dxil::model::resources::is_handle;
use crate::dxil::model::types::{is_storable, same_layout};
use crate::dxil::rewrite::variables::{self, Rebuild, fitted};
use crate::ir::{Instruction, IntPredicate, Module, Opcode, Type, TypeKind, Value};
use crate::pipeline::diagnostic::Report;
use crate::transform::aggregates;
use crate::transform::lanes::overlong_vector;
use crate::transform::types::{check_complexity, holders_of, map_type};
use crate::transform::variables::convert;

const SUFFIX: &str = ".scalarized";

pub(crate) fn run(module: &Module<'_>, report: &mut Report) {
    aggregates::split(module, report, is_handle);
    let objects = variables::collect(module, report, |ty| ty.contains(Type::is_vector));
    let mut rebuild = Rebuild::new(module, report);
    for object in objects.into_iter().filter(|it| !it.base.is_argument()) {
        if let Some(new) = relabelled(module, object.ty) {
            rebuild.relabel(&object, new, SUFFIX);
        } else if !object.escapes {
            let view = fitted(module, &object, object.ty);
            rebuild.reshape(object, view, without_vectors(module, view), SUFFIX);
        }
    }
    rebuild.finish();
    variables::retype_parameters(module, |ty| relabelled(module, ty).unwrap_or(ty));

    let mut has_vectors = holders_of(Type::is_vector);
    for function in module.functions() {
        let mut arrays = FxHashMap::default();
        for instruction in function.instructions() {
            match instruction.opcode() {
                Opcode::Gep => retype_gep(module, instruction, &mut has_vectors),
                Opcode::ExtractElement | Opcode::InsertElement => {
                    spill_for_variable_lane(module, instruction, &mut arrays);
                }
                _ => {}
            }
        }
    }
}

fn without_vectors<'ir>(module: &Module<'ir>, ty: Type<'ir>) -> Type<'ir> {
    map_type(module, ty, &|it| match it.kind() {
        // Lanes that share bytes have no addresses.
        TypeKind::Vector { element, lanes } => match element.bits().filter(|bits| bits % 8 != 0) {
            Some(bits) => bits
                .checked_mul(lanes)
                .filter(|&all| all <= 64)
                .map_or(it, |all| module.int(all)),
            None => element.array(lanes.into()),
        },
        _ => it,
    })
}

fn retype_gep<'ir>(
    module: &Module<'ir>,
    old: Instruction<'ir>,
    mut has_vectors: impl FnMut(Type<'ir>) -> bool,
) {
    if let Some(gep) = old.as_gep().filter(|gep| has_vectors(gep.source))
        && let Some(source) = relabelled(module, gep.source)
    {
        let b = module.before(old);
        let new = b.gep_instruction(source, gep.base, &gep.indices, gep.inbounds);
        old.replace_keeping_name(new.value());
    }
}

/// `ty` without vectors, if that moves none of its members.
fn relabelled<'ir>(module: &Module<'ir>, ty: Type<'ir>) -> Option<Type<'ir>> {
    check_complexity(ty).ok().filter(|()| ty.has_fixed_size())?;
    Some(without_vectors(module, ty)).filter(|&new| same_layout(module.layout(), ty, new))
}

/// An array that a function's vectors of one type pass through, and the vector that it holds.
type Arrays<'ir> = FxHashMap<Type<'ir>, Spill<'ir>>;

struct Spill<'ir> {
    array: Instruction<'ir>,
    /// What was put there last, and for which instruction.
    holds: Option<(Value<'ir>, Instruction<'ir>)>,
}

fn spill_for_variable_lane<'ir>(
    module: &Module<'ir>,
    instruction: Instruction<'ir>,
    arrays: &mut Arrays<'ir>,
) {
    let (vector, lane) = (instruction.operand(0), instruction.last_operand());
    let TypeKind::Vector { element, lanes } = vector.ty().kind() else {
        return;
    };
    if lane.as_u64().is_some() || element.bits().is_none() || overlong_vector(instruction).is_some()
    {
        return;
    }
    let cell = if is_storable(element) || element.bits() > Some(32) {
        element
    } else {
        module.int(32)
    };
    let (b, ty) = (module.before(instruction), cell.array(lanes.into()));
    let spill = arrays.entry(vector.ty()).or_insert_with(|| Spill {
        array: module.at_start(instruction.function()).alloca(ty),
        holds: None,
    });
    let array = spill.array.value();
    let slot = |lane| b.gep(ty, array, &[b.i32(0), lane], true);
    let load = |lane| convert(&b, b.load(cell, slot(lane)).value(), element);
    let store = |value, lane| b.store(convert(&b, value, cell), slot(lane));

    if !spill
        .holds
        .is_some_and(|(held, at)| held == vector && at.block() == instruction.block())
    {
        for lane in (0..lanes).map(|lane| b.i32(lane)) {
            let first = store(b.extract_element(vector, lane), lane);
            spill.holds = Some((vector, first));
        }
    }
    let lane = b.resize(lane, b.int(32), false);
    let result = if instruction.opcode() == Opcode::ExtractElement {
        load(lane)
    } else {
        spill.holds = None;
        // Inserting at a lane that does not exist only gives poison, so it must not store out of bounds.
        let exists = b.icmp(IntPredicate::Ult, lane, b.i32(lanes));
        store(instruction.operand(1), b.select(exists, lane, b.i32(0)));
        (0..lanes).fold(vector.ty().poison(), |result, lane| {
            b.insert_element(result, load(b.i32(lane)), b.i32(lane))
        })
    };
    instruction.replace_keeping_name(result);
}
