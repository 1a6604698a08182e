//! Calls to ops: their functions, shader models and stages, and their operands.

use rustc_hash::FxHashMap;

use super::textures::{self, BadOperand};
use super::types::is_op_struct;
use crate::dxil::model::ops::table::*;
use crate::dxil::model::ops::{Op, OpCall, Shape, Unavailable, barrier, handle_for_lib, is_op};
use crate::dxil::model::resources::{Binding, Class, Kind};
use crate::dxil::model::shader_flags::Flags;
use crate::dxil::model::shader_info::ShaderInfo;
use crate::dxil::model::target::Stage;
use crate::ir::{Call, Function, Module, Opcode, Value};
use crate::pipeline::diagnostic::{DiagnosticKind, Problem, ensure};

#[derive(Debug, thiserror::Error)]
pub(super) enum BadOp {
    #[error("the first operand is not the number of a known op [Instr.IllegalDXILOpCode]")]
    Unknown,
    #[error("the function's name or signature is not that of op {0} [Instr.IllegalDXILOpFunction]")]
    WrongFunction(&'static str),
    #[error("{0} [Sm.Opcode]")]
    Unavailable(#[from] Unavailable),
    #[error("this target creates its handles with {0} [Sm.OpcodeInInvalidFunction]")]
    WrongCreation(&'static str),
    #[error("operand {0} must be a constant [Instr.OpConst]")]
    NotConstant(u32),
    #[error("the operand is an infinite constant [Instr.NoIndefiniteLog, and the like]")]
    Infinite,
    #[error(
        "a barrier must have a fence, and only one for UAVs [Instr.BarrierModeNoMemory, Instr.BarrierModeUselessUGroup]"
    )]
    BarrierMode,
    #[error("the handle belongs to no record of !dx.resources [Instr.HandleNotFromCreateHandle]")]
    UnknownHandle,
    #[error("the index is beyond resource {0}, which has {1} elements [Instr.OpConstRange]")]
    Index(String, u32),
    #[error(
        "{0} cannot work on resource {1}, of class {2:?} and kind {3:?} [Instr.ResourceKind*, Instr.ResourceClass*]"
    )]
    Resource(&'static str, String, Class, Kind),
    #[error(
        "a structured buffer takes two coordinates, and another buffer one and undef \
         [Instr.CoordinateCountForStructBuf, Instr.CoordinateCountForRawTypedBuf]"
    )]
    Coordinates,
    #[error(
        "a store's mask must be 1, 3, 7 or 15, or 15 for a typed resource, and the lanes outside \
         it undefined [Instr.WriteMaskMatchValueForUAVStore]"
    )]
    Mask,
    #[error("an undefined value is stored to a UAV [Instr.UndefinedValueForUAVStore]")]
    UndefinedLane,
    #[error("the row is beyond cbuffer {0}, which has {1} bytes [Instr.CBufferOutOfBound]")]
    Row(String, u64),
    #[error(
        "a row of a cbuffer holds eight 16-bit values only if those are native [Instr.CallOload]"
    )]
    MinPrecisionRow,
    #[error("a counter may go up or down, but not both [Instr.OnlyOneAllocConsume]")]
    BothDirections,
    #[error(
        "the status of a load is for CheckAccessFullyMapped, which takes nothing else [Instr.Status]"
    )]
    Status,
    #[error(transparent)]
    Texture(#[from] BadOperand),
}

impl Problem for BadOp {
    const KIND: DiagnosticKind = DiagnosticKind::Validation;

    fn help(&self) -> Option<String> {
        match self {
            Self::Unavailable(problem) => problem.help(),
            Self::MinPrecisionRow => Some(super::NATIVE_MODE.into()),
            _ => None,
        }
    }
}

/// The field of a load's result that follows its four lanes.
const STATUS: u32 = 4;
const ROW_BYTES: u64 = 16;

pub(super) struct Ops<'a, 'ir> {
    module: &'a Module<'ir>,
    info: &'a ShaderInfo<'ir>,
    /// For each callee and opcode that was found to be in order, its op; `None` for other functions.
    known: FxHashMap<(Function<'ir>, Option<u32>), Option<&'static Op>>,
    stages: FxHashMap<Function<'ir>, Stage>,
    /// By the id of a UAV, whether its counter was seen to go up.
    counts_up: FxHashMap<u32, bool>,
}

impl<'a, 'ir> Ops<'a, 'ir> {
    pub(super) fn new(module: &'a Module<'ir>, info: &'a ShaderInfo<'ir>) -> Self {
        let stages = info
            .entry_points
            .iter()
            .map(|it| (it.function, it.stage))
            .collect();
        Self {
            module,
            info,
            stages,
            known: FxHashMap::default(),
            counts_up: FxHashMap::default(),
        }
    }

    /// Tells whether `callee` is an op's function.
    pub(super) fn check(&mut self, call: Call<'ir>, callee: Function<'ir>) -> Result<bool, BadOp> {
        let code = call.all_args().next().and_then(Value::as_u32);
        let op = match self.known.get(&(callee, code)) {
            Some(&op) => op,
            None => {
                let op = is_op(callee)
                    .then(|| self.declaration(callee, code))
                    .transpose()?;
                *self.known.entry((callee, code)).or_insert(op)
            }
        };
        let Some(op) = op else {
            return Ok(false);
        };
        if op.stages.is_some() {
            let stage = self
                .stages
                .get(&call.function())
                .unwrap_or(&self.info.target.stage);
            op.check_stage(*stage)
                .map_err(|cause| Unavailable { op, cause })?;
        }
        self.operands(OpCall::with_op(call, op))?;
        Ok(true)
    }

    fn declaration(&self, callee: Function<'ir>, code: Option<u32>) -> Result<&'static Op, BadOp> {
        let op = code.and_then(Op::with_code).ok_or(BadOp::Unknown)?;
        let found = (callee.name(), callee.value_type());
        let overload = if op.code == CREATE_HANDLE_FOR_LIB.code {
            let wanted = callee
                .parameters()
                .last()
                .and_then(|it| handle_for_lib(self.module, it.ty()).ok());
            (wanted == Some(found)).then_some(None)
        } else {
            let mut overloads = op
                .overloads
                .iter()
                .copied()
                .map(Some)
                .chain(op.overloads.is_empty().then_some(None));
            overloads.find(|&it| {
                op.function_name(it) == found.0 && op.class.ty(self.module, it) == Ok(found.1)
            })
        };
        let overload = overload.ok_or(BadOp::WrongFunction(op.name))?;
        op.check_model(self.info.target, overload)
            .map_err(|cause| Unavailable { op, cause })?;
        Ok(op)
    }

    fn operands(&mut self, call: OpCall<'ir>) -> Result<(), BadOp> {
        let op = call.op;
        // DXIL has no `i8` values, so an operand of that type is a constant.
        let mut shapes = (0..).zip(op.class.operands);
        if let Some((index, _)) =
            shapes.find(|&(index, &it)| it == BYTE && call.constant(index).is_none())
        {
            return Err(BadOp::NotConstant(index + 1));
        }
        if op.refuses_infinity && call.arg(0).as_f64().is_some_and(f64::is_infinite) {
            return Err(BadOp::Infinite);
        }
        if op.code == BARRIER.code {
            return check_barrier(call);
        }
        if op.code == CHECK_ACCESS.code && !is_status(call.arg(0)) {
            return Err(BadOp::Status);
        }
        if op.class.result == Shape::Handle {
            return self.creation(call);
        }
        let Some(handle) = call.handle() else {
            return Ok(());
        };
        let binding = self.info.resources.of_handle(handle);
        let binding = binding.ok_or(BadOp::UnknownHandle)?;
        if self.info.target.at_least(6) && !ANNOTATE_HANDLE.gives(handle) {
            return Err(BadOp::WrongCreation(ANNOTATE_HANDLE.name));
        }
        self.access(call, binding)
    }

    fn creation(&self, call: OpCall<'ir>) -> Result<(), BadOp> {
        if call.op.code == CREATE_HANDLE_FROM_HEAP.code {
            let variable = [1, 2]
                .into_iter()
                .find(|&flag| call.constant(flag).is_none());
            return variable.map_or(Ok(()), |flag| Err(BadOp::NotConstant(flag + 1)));
        }
        let (wanted, register) = match self.info.target {
            _ if self.info.is_library() => (&CREATE_HANDLE_FOR_LIB, None),
            target if target.at_least(6) => (&CREATE_HANDLE_FROM_BINDING, Some(1)),
            _ => (&CREATE_HANDLE, Some(2)),
        };
        if ![wanted.code, ANNOTATE_HANDLE.code].contains(&call.op.code) {
            return Err(BadOp::WrongCreation(wanted.name));
        }
        let binding = self.info.resources.created_by(*call);
        let binding = binding.ok_or(BadOp::UnknownHandle)?;
        let Some(register) = register.filter(|_| call.op.code == wanted.code) else {
            return Ok(());
        };
        let non_uniform = register + 1;
        call.constant(non_uniform)
            .ok_or(BadOp::NotConstant(non_uniform + 1))?;
        match call.constant(register) {
            Some(it) if !(binding.lower..=binding.upper()).contains(&it) => {
                Err(BadOp::Index(binding.label(), binding.size))
            }
            _ => Ok(()),
        }
    }

    fn access(&mut self, call: OpCall<'ir>, binding: &Binding<'ir>) -> Result<(), BadOp> {
        let (op, ty) = (call.op, binding.ty);
        let is = |other: Op| op.code == other.code;
        let is_raw = is(RAW_BUFFER_LOAD) || is(RAW_BUFFER_STORE);
        let fits = match ty.kind {
            Kind::CBuffer => op.class.result == Shape::CBufRet,
            Kind::Sampler => false,
            _ if op.class.result == Shape::CBufRet || op.writes() && ty.class != Class::Uav => {
                false
            }
            _ if is(UPDATE_COUNTER) => binding.has_counter,
            _ if !op.class.roles.is_empty() => textures::suits(call, ty),
            // These are the atomics.
            _ if op.class.result == Shape::T
                && ty
                    .contents
                    .is_some_and(|it| ty.element_type.is_some() && it.scalar().is_float()) =>
            {
                false
            }
            Kind::RawBuffer | Kind::StructuredBuffer => true,
            Kind::TypedBuffer => !is_raw,
            kind => is(GET_DIMENSIONS) || op.class.result == Shape::T && !kind.is_multisampled(),
        };
        if !fits {
            return Err(BadOp::Resource(op.name, binding.label(), ty.class, ty.kind));
        }
        let takes_offset = is_raw || is(BUFFER_LOAD) || is(BUFFER_STORE);
        if takes_offset && call.arg(2).is_undefined() == (ty.kind == Kind::StructuredBuffer) {
            return Err(BadOp::Coordinates);
        }
        textures::check(call, ty, &self.info.resources)?;
        match op.class.result {
            Shape::Void => check_store(call, ty.element_type.is_some()),
            Shape::ResRet => check_status(call),
            Shape::CBufRet => self.row(call, binding),
            _ if is(UPDATE_COUNTER) => {
                let is_up = call.arg(1).as_i64() > Some(0);
                let was_up = *self.counts_up.entry(binding.id).or_insert(is_up);
                ensure(was_up == is_up, BadOp::BothDirections)
            }
            _ => Ok(()),
        }
    }

    fn row(&self, load: OpCall<'ir>, cbuffer: &Binding<'ir>) -> Result<(), BadOp> {
        let is_outside =
            |row: u32| cbuffer.bytes > 0 && u64::from(row) * ROW_BYTES >= cbuffer.bytes;
        if load.constant(1).is_some_and(is_outside) {
            return Err(BadOp::Row(cbuffer.label(), cbuffer.bytes));
        }
        let is_native = self.info.flags.contains(Flags::NATIVE_LOW_PRECISION);
        let is_legal = is_native || load.ty().member_count() < 8;
        ensure(is_legal, BadOp::MinPrecisionRow)
    }
}

fn check_barrier(call: OpCall<'_>) -> Result<(), BadOp> {
    use barrier::*;
    let mode = call.constant(0).ok_or(BadOp::NotConstant(1))?;
    let fences = u8::try_from(mode).unwrap_or(0) & !SYNC_GROUP;
    let for_uavs = fences & !FENCE_GROUP_SHARED;
    let is_legal = fences != 0 && [0, FENCE_DEVICE, FENCE_GROUP].contains(&for_uavs);
    ensure(is_legal, BadOp::BarrierMode)
}

/// A store's four lanes stand right before its mask.
fn check_store(store: OpCall<'_>, is_typed: bool) -> Result<(), BadOp> {
    let place = store.op.class.operands.iter().position(|&it| it == BYTE);
    let place = place.ok_or(BadOp::Mask)? as u32;
    let mask = store
        .constant(place)
        .filter(|&it| it == 15 || !is_typed && matches!(it, 1 | 3 | 7));
    let (first, count) = (place - 4, mask.ok_or(BadOp::Mask)?.count_ones());
    let is_undefined = |lane| store.arg(lane).is_undefined();
    ensure(
        !(first..first + count).any(is_undefined),
        BadOp::UndefinedLane,
    )?;
    ensure((first + count..place).all(is_undefined), BadOp::Mask)
}

fn check_status(load: OpCall<'_>) -> Result<(), BadOp> {
    let statuses = load.users().into_iter().filter(|&it| is_status(it));
    let mut users = statuses.flat_map(Value::users);
    ensure(users.all(|it| CHECK_ACCESS.gives(it)), BadOp::Status)
}

fn is_status(value: Value<'_>) -> bool {
    value
        .as_op(Opcode::ExtractValue)
        .is_some_and(|it| it.indices() == [STATUS] && is_op_struct(it.operand(0).ty()))
}
