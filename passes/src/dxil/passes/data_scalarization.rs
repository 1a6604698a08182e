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
use crate::ir::{Builder, Instruction, IntPredicate, Module, Opcode, Type, TypeKind, Value};
use crate::pipeline::diagnostic::Report;
use crate::transform::aggregates;
use crate::transform::lanes::overlong_vector;
use crate::transform::types::{check_complexity, holders_of, map_type};

const SUFFIX: &str = ".scalarized";

pub(crate) fn run(module: &Module<'_>, report: &mut Report) {
    aggregates::split(module, report, is_handle);
    let objects = variables::collect(module, report, |ty| ty.contains(Type::is_vector));
    let mut rebuild = Rebuild::new(module, report);
    for object in objects.into_iter().filter(|it| !it.base.is_argument()) {
        let (old, new) = (object.ty, without_vectors(module, object.ty));
        if same_layout(module.layout(), old, new) {
            rebuild.relabel(&object, new, SUFFIX);
        } else if !object.escapes {
            let view = fitted(module, &object, old);
            rebuild.reshape(object, view, without_vectors(module, view), SUFFIX);
        }
    }
    rebuild.finish();
    variables::retype_parameters(module, |old| {
        Some(without_vectors(module, old))
            .filter(|&new| same_layout(module.layout(), old, new))
            .unwrap_or(old)
    });

    let mut has_vectors = holders_of(Type::is_vector);
    for function in module.functions() {
        let mut arrays = FxHashMap::default();
        for instruction in function.instructions() {
            match instruction.opcode() {
                Opcode::Gep
                    if instruction
                        .as_gep()
                        .is_some_and(|it| has_vectors(it.source)) =>
                {
                    retype_gep(module, instruction)
                }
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

fn retype_gep<'ir>(module: &Module<'ir>, instruction: Instruction<'ir>) {
    let Some(gep) = instruction
        .as_gep()
        .filter(|gep| gep.source.has_fixed_size() && check_complexity(gep.source).is_ok())
    else {
        return;
    };
    let source = without_vectors(module, gep.source);
    if same_layout(module.layout(), gep.source, source) {
        let new = module.before(instruction).gep_instruction(
            source,
            gep.base,
            &gep.indices,
            gep.inbounds,
        );
        instruction.replace_keeping_name(new.value());
    }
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
    let (vector, lane) = (
        instruction.operand(0),
        instruction.operand(instruction.operand_count() - 1),
    );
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
    let fit = |value: Value<'ir>, to| {
        if cell == element {
            value
        } else {
            b.resize(value, to, false)
        }
    };
    let load = |lane| fit(b.load(cell, slot(lane)).value(), element);
    let store = |value, lane| b.store(fit(value, cell), slot(lane));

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
        store(instruction.operand(1), inside(&b, lane, lanes));
        (0..lanes).fold(vector.ty().poison(), |result, lane| {
            b.insert_element(result, load(b.i32(lane)), b.i32(lane))
        })
    };
    instruction.replace_keeping_name(result);
}

/// Inserting at a lane that does not exist only gives poison, so it must not store out of bounds.
fn inside<'ir>(b: &Builder<'_, 'ir>, lane: Value<'ir>, lanes: u32) -> Value<'ir> {
    b.select(
        b.icmp(IntPredicate::Ult, lane, b.i32(lanes)),
        lane,
        b.i32(0),
    )
}
