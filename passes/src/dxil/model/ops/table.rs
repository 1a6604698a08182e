//! The table of ops.
//!
//! A row that `lowers` an intrinsic is all that a plain op needs: the call's arguments, and then
//! the row's constants, become the op's operands. For a texture, `from` gives the role of each
//! argument, and the class that of each operand. The rows that have names are those which code
//! in `lower` emits.

use super::Role::{
    self, Channel, Clamp, Coordinate, Ddx, Ddy, Detail, Level, Offset, Position, Reference,
    Sampler, Texture,
};
use super::Scalar::{self, F16, F32, F64, I1, I8, I16, I32, I64};
use super::Shape::{self, CBufRet, Fixed, Handle, ResRet, Struct, T, Void};
use super::barrier::{FENCE_DEVICE, FENCE_GROUP_SHARED, SYNC_GROUP};
use super::{Class, Memory, Op};
use crate::dxil::model::resources::LOAD_TEXEL;
use crate::dxil::model::shader_flags::Flags;
use crate::dxil::model::target::Stage::{self, Amplification, Compute, Library, Mesh, Pixel};

/// The class of an op on a texture: after the texture, the operands that have a role, then any others.
macro_rules! texture {
    ($name:literal, $result:expr, $($role:ident: $shape:expr),+ $(; $($other:expr),+)?) => {
        Class { name: $name, result: $result, operands: &[Handle, $($shape),+ $($(, $other)+)?], roles: &[Texture, $($role),+] }
    };
}

/// The class of a sample, by the roles of the floats that follow its offsets.
macro_rules! sample {
    ($name:literal, $($role:ident),+) => {
        texture!(
            $name, ResRet, Sampler: Handle, Coordinate: FLOAT, Coordinate: FLOAT, Coordinate: FLOAT,
            Coordinate: FLOAT, Offset: INT, Offset: INT, Offset: INT, $($role: FLOAT),+
        )
    };
}

#[rustfmt::skip]
pub(crate) static OPS: &[Op] = &[
    op(6, "Abs", UNARY, ALL_FLOATS).lowers("llvm.fabs"),
    op(7, "Saturate", UNARY, ALL_FLOATS).lowers("llvm.dx.saturate"),
    IS_NAN,
    IS_INF,
    IS_FINITE,
    IS_NORMAL,
    op(12, "Cos", UNARY, FLOATS).lowers("llvm.cos"),
    op(13, "Sin", UNARY, FLOATS).lowers("llvm.sin"),
    op(14, "Tan", UNARY, FLOATS).lowers("llvm.tan"),
    op(15, "ACos", UNARY, FLOATS).refuses_infinity().lowers("llvm.acos"),
    op(16, "ASin", UNARY, FLOATS).refuses_infinity().lowers("llvm.asin"),
    op(17, "ATan", UNARY, FLOATS).lowers("llvm.atan"),
    op(18, "HCos", UNARY, FLOATS).lowers("llvm.cosh"),
    op(19, "HSin", UNARY, FLOATS).lowers("llvm.sinh"),
    op(20, "HTan", UNARY, FLOATS).lowers("llvm.tanh"),
    op(21, "Exp2", UNARY, FLOATS).lowers("llvm.exp2"),
    op(22, "Frac", UNARY, FLOATS).lowers("llvm.dx.frac"),
    op(23, "Log2", UNARY, FLOATS).refuses_infinity().lowers("llvm.log2"),
    op(24, "Sqrt", UNARY, FLOATS).lowers("llvm.sqrt"),
    op(25, "RSqrt", UNARY, FLOATS).lowers("llvm.dx.rsqrt"),
    ROUND.lowers("llvm.roundeven"),
    ROUND.lowers("llvm.rint"),
    ROUND.lowers("llvm.nearbyint"),
    op(27, "Floor", UNARY, FLOATS).lowers("llvm.floor"),
    op(28, "Ceil", UNARY, FLOATS).lowers("llvm.ceil"),
    op(29, "Trunc", UNARY, FLOATS).lowers("llvm.trunc"),
    op(30, "Rbits", UNARY, INTS).lowers("llvm.bitreverse"),
    COUNT_BITS,
    op(32, "FirstbitLo", UNARY_BITS, INTS).lowers("llvm.dx.firstbitlow"),
    op(33, "FirstbitHi", UNARY_BITS, INTS).lowers("llvm.dx.firstbituhigh"),
    op(34, "FirstbitSHi", UNARY_BITS, INTS).lowers("llvm.dx.firstbitshigh"),
    op(35, "FMax", BINARY, ALL_FLOATS).lowers("llvm.maxnum"),
    op(36, "FMin", BINARY, ALL_FLOATS).lowers("llvm.minnum"),
    op(37, "SMax", BINARY, INTS).lowers("llvm.smax"),
    op(38, "SMin", BINARY, INTS).lowers("llvm.smin"),
    op(39, "UMax", BINARY, INTS).lowers("llvm.umax"),
    op(40, "UMin", BINARY, INTS).lowers("llvm.umin"),
    op(41, "IMul", TWO_OUTS, &[I32]).lowers("llvm.dx.imul"),
    op(42, "UMul", TWO_OUTS, &[I32]).lowers("llvm.dx.umul"),
    op(44, "UAddc", WITH_CARRY, &[I32]).lowers("llvm.uadd.with.overflow"),
    op(46, "FMad", TERTIARY, ALL_FLOATS).lowers("llvm.fmuladd"),
    op(47, "Fma", TERTIARY, &[F64]).causes(Flags::DOUBLE_EXTENSIONS).lowers("llvm.fma"),
    op(48, "IMad", TERTIARY, INTS).lowers("llvm.dx.imad"),
    op(49, "UMad", TERTIARY, INTS).lowers("llvm.dx.umad"),
    op(54, "Dot2", &class("dot2", T, &[T; 4]), FLOATS).lowers("llvm.dx.dot2"),
    op(55, "Dot3", &class("dot3", T, &[T; 6]), FLOATS).lowers("llvm.dx.dot3"),
    op(56, "Dot4", &class("dot4", T, &[T; 8]), FLOATS).lowers("llvm.dx.dot4"),
    CREATE_HANDLE,
    CBUFFER_LOAD.lowers("llvm.dx.resource.load.cbufferrow.2"),
    CBUFFER_LOAD.lowers("llvm.dx.resource.load.cbufferrow.4"),
    CBUFFER_LOAD.lowers("llvm.dx.resource.load.cbufferrow.8"),
    SAMPLE.lowers("llvm.dx.resource.sample").from(&[Texture, Sampler, Coordinate, Offset]),
    SAMPLE.lowers("llvm.dx.resource.sample.clamp").from(&[Texture, Sampler, Coordinate, Offset, Clamp]),
    SAMPLE_BIAS.lowers("llvm.dx.resource.samplebias").from(&[Texture, Sampler, Coordinate, Detail, Offset]),
    SAMPLE_BIAS.lowers("llvm.dx.resource.samplebias.clamp").from(&[Texture, Sampler, Coordinate, Detail, Offset, Clamp]),
    op(62, "SampleLevel", &sample!("sampleLevel", Detail), FLOATS).memory(Memory::Read).lowers("llvm.dx.resource.samplelevel").from(&[Texture, Sampler, Coordinate, Detail, Offset]),
    SAMPLE_GRAD.lowers("llvm.dx.resource.samplegrad").from(&[Texture, Sampler, Coordinate, Ddx, Ddy, Offset]),
    SAMPLE_GRAD.lowers("llvm.dx.resource.samplegrad.clamp").from(&[Texture, Sampler, Coordinate, Ddx, Ddy, Offset, Clamp]),
    SAMPLE_CMP.lowers("llvm.dx.resource.samplecmp").from(&[Texture, Sampler, Coordinate, Reference, Offset]),
    SAMPLE_CMP.lowers("llvm.dx.resource.samplecmp.clamp").from(&[Texture, Sampler, Coordinate, Reference, Offset, Clamp]),
    op(65, "SampleCmpLevelZero", &sample!("sampleCmpLevelZero", Reference), FLOATS).memory(Memory::Read).lowers("llvm.dx.resource.samplecmplevelzero").from(&[Texture, Sampler, Coordinate, Reference, Offset]),
    TEXTURE_LOAD.lowers(LOAD_TEXEL).from(&[Texture, Coordinate, Level, Offset]),
    TEXTURE_LOAD.lowers("llvm.dx.resource.load.ms").from(&[Texture, Coordinate, Level, Offset]),
    TEXTURE_STORE,
    BUFFER_LOAD,
    BUFFER_STORE,
    UPDATE_COUNTER,
    CHECK_ACCESS,
    GET_DIMENSIONS,
    op(73, "TextureGather", &texture!("textureGather", ResRet, Sampler: Handle, Coordinate: FLOAT, Coordinate: FLOAT, Coordinate: FLOAT, Coordinate: FLOAT, Offset: INT, Offset: INT, Channel: INT), NARROW).memory(Memory::Read).lowers("llvm.dx.resource.gather").from(&[Texture, Sampler, Coordinate, Channel, Offset]),
    op(74, "TextureGatherCmp", &texture!("textureGatherCmp", ResRet, Sampler: Handle, Coordinate: FLOAT, Coordinate: FLOAT, Coordinate: FLOAT, Coordinate: FLOAT, Offset: INT, Offset: INT, Channel: INT, Reference: FLOAT), NARROW).memory(Memory::Read).lowers("llvm.dx.resource.gather.cmp").from(&[Texture, Sampler, Coordinate, Reference, Channel, Offset]),
    op(78, "AtomicBinOp", &class("atomicBinOp", T, &[Handle, INT, INT, INT, INT, T]), &[I32, I64]).has_effects().wide_since(6).causes(ATOMIC64).lowers("llvm.dx.resource.atomic.binop"),
    ATOMIC_COMPARE_EXCHANGE,
    BARRIER.lowers("llvm.dx.group.memory.barrier.with.group.sync").with(&[SYNC_GROUP | FENCE_GROUP_SHARED]),
    BARRIER.lowers("llvm.dx.group.memory.barrier").with(&[FENCE_GROUP_SHARED]),
    BARRIER.lowers("llvm.dx.device.memory.barrier.with.group.sync").with(&[SYNC_GROUP | FENCE_DEVICE]),
    BARRIER.lowers("llvm.dx.device.memory.barrier").with(&[FENCE_DEVICE]),
    BARRIER.lowers("llvm.dx.allmemory.barrier.with.group.sync").with(&[SYNC_GROUP | FENCE_DEVICE | FENCE_GROUP_SHARED]),
    BARRIER.lowers("llvm.dx.allmemory.barrier").with(&[FENCE_DEVICE | FENCE_GROUP_SHARED]),
    CALCULATE_LOD.lowers("llvm.dx.resource.calculate.lod").with(&[1]),
    CALCULATE_LOD.lowers("llvm.dx.resource.calculate.lod.unclamped").with(&[0]),
    op(82, "Discard", &class("discard", Void, &[BOOL]), &[]).has_effects().only(&[Pixel]).lowers("llvm.dx.discard"),
    op(83, "DerivCoarseX", UNARY, FLOATS).refuses_infinity().derives().lowers("llvm.dx.ddx.coarse"),
    op(84, "DerivCoarseY", UNARY, FLOATS).refuses_infinity().derives().lowers("llvm.dx.ddy.coarse"),
    op(85, "DerivFineX", UNARY, FLOATS).refuses_infinity().derives().lowers("llvm.dx.ddx.fine"),
    op(86, "DerivFineY", UNARY, FLOATS).refuses_infinity().derives().lowers("llvm.dx.ddy.fine"),
    op(93, "ThreadId", &class("threadId", T, &[INT]), &[I32]).only(WITH_GROUPS).lowers("llvm.dx.thread.id"),
    op(94, "GroupId", &class("groupId", T, &[INT]), &[I32]).only(WITH_GROUPS).lowers("llvm.dx.group.id"),
    op(95, "ThreadIdInGroup", &class("threadIdInGroup", T, &[INT]), &[I32]).only(WITH_GROUPS).lowers("llvm.dx.thread.id.in.group"),
    op(96, "FlattenedThreadIdInGroup", &class("flattenedThreadIdInGroup", T, &[]), &[I32]).only(WITH_GROUPS).lowers("llvm.dx.flattened.thread.id.in.group"),
    op(101, "MakeDouble", &class("makeDouble", T, &[INT, INT]), &[F64]).lowers("llvm.dx.asdouble"),
    op(102, "SplitDouble", &class("splitDouble", Struct("splitdouble", &[I32; 2]), &[T]), &[F64]).lowers("llvm.dx.splitdouble"),
    op(110, "WaveIsFirstLane", &class("waveIsFirstLane", BOOL, &[]), &[]).wave().lowers("llvm.dx.wave.is.first.lane"),
    op(111, "WaveGetLaneIndex", &class("waveGetLaneIndex", INT, &[]), &[]).wave().memory(Memory::Read).lowers("llvm.dx.wave.getlaneindex"),
    op(112, "WaveGetLaneCount", &class("waveGetLaneCount", INT, &[]), &[]).wave().memory(Memory::Read).lowers("llvm.dx.wave.get.lane.count"),
    op(113, "WaveActiveAnyTrue", &class("waveAnyTrue", BOOL, &[BOOL]), &[]).wave().lowers("llvm.dx.wave.any"),
    op(114, "WaveActiveAllTrue", &class("waveAllTrue", BOOL, &[BOOL]), &[]).wave().lowers("llvm.dx.wave.all"),
    op(115, "WaveActiveAllEqual", &class("waveActiveAllEqual", BOOL, &[T]), ALL_SCALARS).wave().lowers("llvm.dx.wave.all.equal"),
    op(116, "WaveActiveBallot", &class("waveActiveBallot", Struct("fouri32", &[I32; 4]), &[BOOL]), &[]).wave().lowers("llvm.dx.wave.ballot"),
    op(117, "WaveReadLaneAt", &class("waveReadLaneAt", T, &[T, INT]), ALL_SCALARS).wave().lowers("llvm.dx.wave.readlane"),
    WAVE_ACTIVE_OP.lowers("llvm.dx.wave.reduce.sum").with(&[SUM, SIGNED]),
    WAVE_ACTIVE_OP.lowers("llvm.dx.wave.reduce.usum").with(&[SUM, UNSIGNED]),
    WAVE_ACTIVE_OP.lowers("llvm.dx.wave.reduce.min").with(&[MIN, SIGNED]),
    WAVE_ACTIVE_OP.lowers("llvm.dx.wave.reduce.umin").with(&[MIN, UNSIGNED]),
    WAVE_ACTIVE_OP.lowers("llvm.dx.wave.reduce.max").with(&[MAX, SIGNED]),
    WAVE_ACTIVE_OP.lowers("llvm.dx.wave.reduce.umax").with(&[MAX, UNSIGNED]),
    WAVE_ACTIVE_OP.lowers("llvm.dx.wave.product").with(&[PRODUCT, SIGNED]),
    WAVE_ACTIVE_OP.lowers("llvm.dx.wave.uproduct").with(&[PRODUCT, UNSIGNED]),
    WAVE_ACTIVE_BIT.lowers("llvm.dx.wave.reduce.and").with(&[0]),
    WAVE_ACTIVE_BIT.lowers("llvm.dx.wave.reduce.or").with(&[1]),
    WAVE_ACTIVE_BIT.lowers("llvm.dx.wave.reduce.xor").with(&[2]),
    WAVE_PREFIX_OP.lowers("llvm.dx.wave.prefix.sum").with(&[SUM, SIGNED]),
    WAVE_PREFIX_OP.lowers("llvm.dx.wave.prefix.usum").with(&[SUM, UNSIGNED]),
    WAVE_PREFIX_OP.lowers("llvm.dx.wave.prefix.product").with(&[PRODUCT, SIGNED]),
    WAVE_PREFIX_OP.lowers("llvm.dx.wave.prefix.uproduct").with(&[PRODUCT, UNSIGNED]),
    QUAD_OP.lowers("llvm.dx.quad.read.across.x").with(&[0]),
    QUAD_OP.lowers("llvm.dx.quad.read.across.y").with(&[1]),
    QUAD_OP.lowers("llvm.dx.quad.read.across.diagonal").with(&[2]),
    op(130, "LegacyF32ToF16", &class("legacyF32ToF16", INT, &[Fixed(F32)]), &[]).lowers("llvm.dx.legacyf32tof16"),
    op(131, "LegacyF16ToF32", &class("legacyF16ToF32", Fixed(F32), &[INT]), &[]).lowers("llvm.dx.legacyf16tof32"),
    op(135, "WaveAllBitCount", &class("waveAllOp", INT, &[BOOL]), &[]).wave().lowers("llvm.dx.wave.active.countbits"),
    op(136, "WavePrefixBitCount", &class("wavePrefixOp", INT, &[BOOL]), &[]).wave().lowers("llvm.dx.wave.prefix.bit.count"),
    RAW_BUFFER_LOAD,
    RAW_BUFFER_STORE,
    CREATE_HANDLE_FOR_LIB,
    op(162, "Dot2AddHalf", &class("dot2AddHalf", T, &[T, HALF, HALF, HALF, HALF]), &[F32]).since(4).lowers("llvm.dx.dot2add"),
    op(163, "Dot4AddI8Packed", DOT4_ADD, &[I32]).since(4).lowers("llvm.dx.dot4add.i8packed"),
    op(164, "Dot4AddU8Packed", DOT4_ADD, &[I32]).since(4).lowers("llvm.dx.dot4add.u8packed"),
    ANNOTATE_HANDLE,
    CREATE_HANDLE_FROM_BINDING,
    CREATE_HANDLE_FROM_HEAP,
];

pub(crate) use named::*;

#[rustfmt::skip]
mod named {
    use super::*;

    pub(crate) const IS_NAN: Op = op(8, "IsNaN", IS_SPECIAL, FLOATS).lowers("llvm.dx.isnan");
    pub(crate) const IS_INF: Op = op(9, "IsInf", IS_SPECIAL, FLOATS).lowers("llvm.dx.isinf");
    pub(crate) const IS_FINITE: Op = op(10, "IsFinite", IS_SPECIAL, FLOATS);
    pub(crate) const IS_NORMAL: Op = op(11, "IsNormal", IS_SPECIAL, FLOATS);
    pub(super) const ROUND: Op = op(26, "Round", UNARY, FLOATS);
    pub(crate) const COUNT_BITS: Op = op(31, "CountBits", UNARY_BITS, INTS);
    pub(crate) const CREATE_HANDLE: Op = op(57, "CreateHandle", &class("createHandle", Handle, &[BYTE, INT, INT, BOOL]), &[]).memory(Memory::Read);
    pub(super) const CBUFFER_LOAD: Op = op(59, "CBufferLoadLegacy", &class("cbufferLoadLegacy", CBufRet, &[Handle, INT]), NUMBERS).memory(Memory::Read);
    pub(super) const SAMPLE: Op = op(60, "Sample", &sample!("sample", Clamp), FLOATS).clamps().derives();
    pub(super) const SAMPLE_BIAS: Op = op(61, "SampleBias", &sample!("sampleBias", Detail, Clamp), FLOATS).clamps().derives();
    pub(super) const SAMPLE_GRAD: Op = op(63, "SampleGrad", &sample!("sampleGrad", Ddx, Ddx, Ddx, Ddy, Ddy, Ddy, Clamp), FLOATS).clamps();
    pub(super) const SAMPLE_CMP: Op = op(64, "SampleCmp", &sample!("sampleCmp", Reference, Clamp), FLOATS).clamps().derives();
    pub(crate) const TEXTURE_LOAD: Op = op(66, "TextureLoad", &texture!("textureLoad", ResRet, Level: INT, Coordinate: INT, Coordinate: INT, Coordinate: INT, Offset: INT, Offset: INT, Offset: INT), NARROW).memory(Memory::Read).causes(Flags::TYPED_UAV_LOAD_FORMATS);
    pub(crate) const TEXTURE_STORE: Op = op(67, "TextureStore", &texture!("textureStore", Void, Coordinate: INT, Coordinate: INT, Coordinate: INT; T, T, T, T, BYTE), NARROW).has_effects();
    pub(crate) const BUFFER_LOAD: Op = op(68, "BufferLoad", &class("bufferLoad", ResRet, &[Handle, INT, INT]), NARROW).memory(Memory::Read).causes(Flags::TYPED_UAV_LOAD_FORMATS);
    pub(crate) const BUFFER_STORE: Op = op(69, "BufferStore", &class("bufferStore", Void, &[Handle, INT, INT, T, T, T, T, BYTE]), NARROW).has_effects();
    pub(crate) const UPDATE_COUNTER: Op = op(70, "UpdateCounter", &class("bufferUpdateCounter", INT, &[Handle, BYTE]), &[]).has_effects().lowers("llvm.dx.resource.updatecounter");
    pub(crate) const CHECK_ACCESS: Op = op(71, "CheckAccessFullyMapped", &class("checkAccessFullyMapped", BOOL, &[T]), &[I32]).memory(Memory::Read).causes(Flags::TILED_RESOURCES);
    pub(crate) const GET_DIMENSIONS: Op = op(72, "GetDimensions", &class("getDimensions", Struct("Dimensions", &[I32; 4]), &[Handle, INT]), &[]).memory(Memory::Read);
    pub(crate) const ATOMIC_COMPARE_EXCHANGE: Op = op(79, "AtomicCompareExchange", &class("atomicCompareExchange", T, &[Handle, INT, INT, INT, T, T]), &[I32, I64]).has_effects().wide_since(6).causes(ATOMIC64);
    pub(crate) const BARRIER: Op = op(80, "Barrier", &class("barrier", Void, &[INT]), &[]).memory(Memory::Barrier).causes(Flags::THREAD_GROUP);
    pub(crate) const CALCULATE_LOD: Op = op(81, "CalculateLOD", &texture!("calculateLOD", T, Sampler: Handle, Position: T, Position: T, Position: T; BOOL), &[F32]).memory(Memory::Read).derives().from(&[Texture, Sampler, Position]);
    pub(super) const WAVE_ACTIVE_OP: Op = op(119, "WaveActiveOp", &class("waveActiveOp", T, &[T, BYTE, BYTE]), ALL_SCALARS).wave();
    pub(super) const WAVE_ACTIVE_BIT: Op = op(120, "WaveActiveBit", &class("waveActiveBit", T, &[T, BYTE]), INTS).wave();
    pub(super) const WAVE_PREFIX_OP: Op = op(121, "WavePrefixOp", &class("wavePrefixOp", T, &[T, BYTE, BYTE]), NUMBERS).wave();
    pub(super) const QUAD_OP: Op = op(123, "QuadOp", &class("quadOp", T, &[T, BYTE]), NUMBERS).wave().only(WITH_QUADS);
    pub(crate) const RAW_BUFFER_LOAD: Op = op(139, "RawBufferLoad", &class("rawBufferLoad", ResRet, &[Handle, INT, INT, BYTE, INT]), NUMBERS).memory(Memory::Read).since(2).wide_since(3);
    pub(crate) const RAW_BUFFER_STORE: Op = op(140, "RawBufferStore", &class("rawBufferStore", Void, &[Handle, INT, INT, T, T, T, T, BYTE, INT]), NUMBERS).has_effects().since(2).wide_since(3);
    pub(crate) const CREATE_HANDLE_FOR_LIB: Op = op(160, "CreateHandleForLib", &class("createHandleForLib", Handle, &[Shape::Placeholder]), &[]).memory(Memory::Read).since(3);
    pub(crate) const ANNOTATE_HANDLE: Op = op(216, "AnnotateHandle", &class("annotateHandle", Handle, &[Handle, RESOURCE_PROPERTIES]), &[]).since(6);
    pub(crate) const CREATE_HANDLE_FROM_BINDING: Op = op(217, "CreateHandleFromBinding", &class("createHandleFromBinding", Handle, &[RES_BIND, INT, BOOL]), &[]).since(6);
    pub(crate) const CREATE_HANDLE_FROM_HEAP: Op = op(218, "CreateHandleFromHeap", &class("createHandleFromHeap", Handle, &[INT, BOOL, BOOL]), &[]).since(6).causes(Flags::RESOURCE_HEAP.union(Flags::SAMPLER_HEAP));
}

const UNARY: &Class = &class("unary", T, &[T]);
const UNARY_BITS: &Class = &class("unaryBits", INT, &[T]);
const IS_SPECIAL: &Class = &class("isSpecialFloat", BOOL, &[T]);
const BINARY: &Class = &class("binary", T, &[T; 2]);
const WITH_CARRY: &Class = &class(
    "binaryWithCarryOrBorrow",
    Struct("i32c", &[I32, I1]),
    &[T; 2],
);
const TWO_OUTS: &Class = &class("binaryWithTwoOuts", Struct("twoi32", &[I32; 2]), &[T; 2]);
const TERTIARY: &Class = &class("tertiary", T, &[T; 3]);
const DOT4_ADD: &Class = &class("dot4AddPacked", T, &[T, INT, INT]);

const BOOL: Shape = Fixed(I1);
pub(crate) const BYTE: Shape = Fixed(I8);
const INT: Shape = Fixed(I32);
const FLOAT: Shape = Fixed(F32);
const HALF: Shape = Fixed(F16);
/// The first and last register, the space and the class.
pub(crate) const RES_BIND: Shape = Struct("ResBind", &[I32, I32, I32, I8]);
pub(crate) const RESOURCE_PROPERTIES: Shape = Struct("ResourceProperties", &[I32; 2]);

const FLOATS: &[Scalar] = &[F16, F32];
const ALL_FLOATS: &[Scalar] = &[F16, F32, F64];
const INTS: &[Scalar] = &[I16, I32, I64];
const NARROW: &[Scalar] = &[F16, F32, I16, I32];
const NUMBERS: &[Scalar] = &[F16, F32, F64, I16, I32, I64];
const ALL_SCALARS: &[Scalar] = &[F16, F32, F64, I1, I8, I16, I32, I64];

const ATOMIC64: Flags = Flags::ATOMIC64_ON_TYPED.union(Flags::ATOMIC64_ON_HEAP);

const WITH_GROUPS: &[Stage] = &[Compute, Mesh, Amplification];
const WITH_QUADS: &[Stage] = &[Pixel, Compute, Mesh, Amplification, Library];

// The two constants of WaveActiveOp and WavePrefixOp.
const SUM: u8 = 0;
const PRODUCT: u8 = 1;
const MIN: u8 = 2;
const MAX: u8 = 3;
const SIGNED: u8 = 0;
const UNSIGNED: u8 = 1;

const fn class(name: &'static str, result: Shape, operands: &'static [Shape]) -> Class {
    Class {
        name,
        result,
        operands,
        roles: &[],
    }
}

/// An op that touches no memory, in every shader model and stage.
const fn op(
    code: u32,
    name: &'static str,
    class: &'static Class,
    overloads: &'static [Scalar],
) -> Op {
    Op {
        code,
        name,
        class,
        overloads,
        memory: Memory::None,
        since: 0,
        wide_since: 0,
        stages: None,
        flags: Flags::empty(),
        refuses_infinity: false,
        intrinsic: None,
        arguments: &[],
        constants: &[],
    }
}

impl Op {
    const fn lowers(mut self, intrinsic: &'static str) -> Self {
        self.intrinsic = Some(intrinsic);
        self
    }

    const fn from(mut self, arguments: &'static [Role]) -> Self {
        self.arguments = arguments;
        self
    }

    const fn derives(self) -> Self {
        self.causes(Flags::DERIVATIVES).only(WITH_QUADS)
    }

    const fn clamps(self) -> Self {
        self.memory(Memory::Read).causes(Flags::TILED_RESOURCES)
    }

    const fn with(mut self, constants: &'static [u8]) -> Self {
        self.constants = constants;
        self
    }

    const fn memory(mut self, memory: Memory) -> Self {
        self.memory = memory;
        self
    }

    const fn has_effects(self) -> Self {
        self.memory(Memory::Any)
    }

    const fn causes(mut self, flags: Flags) -> Self {
        self.flags = self.flags.union(flags);
        self
    }

    const fn refuses_infinity(mut self) -> Self {
        self.refuses_infinity = true;
        self
    }

    const fn wave(self) -> Self {
        self.causes(Flags::WAVE_OPS).has_effects()
    }

    const fn since(mut self, minor: u32) -> Self {
        self.since = minor;
        self
    }

    const fn wide_since(mut self, minor: u32) -> Self {
        self.wide_since = minor;
        self
    }

    const fn only(mut self, stages: &'static [Stage]) -> Self {
        self.stages = Some(stages);
        self
    }
}
