//! Inputs for the passes.

use fastrand::Rng;

const BUFFER: &str = r#"target("dx.RawBuffer", { <4 x float>, [4 x i32] }, 1, 0)"#;
const ENTRY: &str = r#""hlsl.numthreads"="64,1,1" "hlsl.shader"="compute""#;

/// A compute shader as Clang writes one, with buffer, shared-memory and vector work.
pub(super) fn dxil_shader(rng: &mut Rng, statements: usize) -> String {
    let mut text = format!(
        r#"target triple = "dxilv1.6-unknown-shadermodel6.6-compute"
@name = private constant [2 x i8] c"B\00"
@tile = internal addrspace(3) global [8 x [8 x <4 x float>]] undef
define void @main() {ENTRY} {{
  %buffer = call {BUFFER} @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @name)
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %row = and i32 %id, 7
  %out = call ptr @llvm.dx.resource.getpointer({BUFFER} %buffer, i32 %id)
  %v0 = load <4 x float>, ptr %out, align 4
"#
    );
    for n in 1..=statements {
        let last = format!("<4 x float> %v{}", n - 1);
        text += &match rng.u32(..4) {
            0 => format!(
                "  %i{n} = add i32 %id, {n}
  %p{n} = call ptr @llvm.dx.resource.getpointer({BUFFER} %buffer, i32 %i{n})
  %x{n} = load <4 x float>, ptr %p{n}, align 4
  %v{n} = fmul {last}, %x{n}\n"
            ),
            1 => format!(
                "  %p{n} = getelementptr [8 x [8 x <4 x float>]], ptr addrspace(3) @tile, i32 0, i32 %row, i32 {}
  store {last}, ptr addrspace(3) %p{n}
  call void @llvm.dx.group.memory.barrier.with.group.sync()
  %v{n} = load <4 x float>, ptr addrspace(3) @tile\n",
                n % 8
            ),
            2 => format!("  %v{n} = call <4 x float> @llvm.dx.normalize({last})\n"),
            _ => format!("  %v{n} = call afn <4 x float> @llvm.pow({last}, <4 x float> %v0)\n"),
        };
    }
    text + &format!("  store <4 x float> %v{statements}, ptr %out, align 4\n  ret void\n}}\n")
}

/// A library of scalar intrinsic calls, some to lower and some to expand first.
pub(super) fn intrinsic_calls(rng: &mut Rng, calls: usize) -> String {
    const INTRINSICS: [(&str, usize); 8] = [
        ("sin", 1),
        ("exp", 1),
        ("log10", 1),
        ("dx.saturate", 1),
        ("maxnum", 2),
        ("dx.step", 2),
        ("dx.lerp", 3),
        ("fmuladd", 3),
    ];
    const PER_FUNCTION: usize = 250;

    let mut text = String::from("target triple = \"dxil-pc-shadermodel6.6-library\"\n");
    for (name, arity) in INTRINSICS {
        text += &format!(
            "declare float @llvm.{name}.f32({})\n",
            vec!["float"; arity].join(", ")
        );
    }
    for function in 0..calls.div_ceil(PER_FUNCTION) {
        text += &format!("define float @f{function}(float %v0, float %a) {{\n");
        for n in 1..=PER_FUNCTION {
            let (name, arity) = INTRINSICS[rng.usize(..INTRINSICS.len())];
            let rest = ", float %a".repeat(arity - 1);
            text += &format!(
                "  %v{n} = call float @llvm.{name}.f32(float %v{}{rest})\n",
                n - 1
            );
        }
        text += &format!("  ret float %v{PER_FUNCTION}\n}}\n");
    }
    text
}

/// A compute shader for Vulkan, with a handle in memory, a 3-vector in its buffer, byte offsets,
/// a helper and branches.
pub(super) fn vulkan_shader(rng: &mut Rng, statements: usize) -> String {
    const BUFFER: &str = r#"target("spirv.VulkanBuffer", [0 x <{ <3 x float>, i64 }>], 12, 1)"#;
    let mut text = format!(
        r#"target triple = "spirv1.6-unknown-vulkan1.3-compute"
@name = private constant [2 x i8] c"B\00"
@B = internal global {BUFFER} poison
define hidden ptr addrspace(11) @element(i32 %i) {{
  %b = load {BUFFER}, ptr @B
  %p = call ptr addrspace(11) @llvm.spv.resource.getpointer({BUFFER} %b, i32 %i)
  ret ptr addrspace(11) %p
}}
define void @main() {ENTRY} {{
  %b = call {BUFFER} @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @name)
  store {BUFFER} %b, ptr @B
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  %out = call ptr addrspace(11) @element(i32 %id)
  %v0 = load <3 x float>, ptr addrspace(11) %out
"#
    );
    for n in 1..=statements {
        let last = format!("<3 x float> %v{}", n - 1);
        text += &format!(
            "  %i{n} = add i32 %id, {n}\n  %p{n} = call ptr addrspace(11) @element(i32 %i{n})\n"
        );
        text += &match rng.u32(..3) {
            0 => format!(
                "  %x{n} = load <3 x float>, ptr addrspace(11) %p{n}\n  %v{n} = fmul {last}, %x{n}\n"
            ),
            1 => format!(
                "  %q{n} = getelementptr inbounds i8, ptr addrspace(11) %p{n}, i32 16
  %x{n} = load i64, ptr addrspace(11) %q{n}
  %c{n} = call i64 @llvm.ctpop(i64 %x{n})
  %f{n} = uitofp i64 %c{n} to float
  %v{n} = insertelement {last}, float %f{n}, i32 1\n"
            ),
            _ => format!(
                "  %c{n} = icmp ult i32 %id, {n}
  br i1 %c{n}, label %then{n}, label %end{n}
then{n}:
  store {last}, ptr addrspace(11) %p{n}
  br label %end{n}
end{n}:
  %v{n} = fadd {last}, %v0\n"
            ),
        };
    }
    text + &format!("  store <3 x float> %v{statements}, ptr addrspace(11) %out\n  ret void\n}}\n")
}

/// A Vulkan shader that reads and writes a matrix under other types.
pub(super) fn pointer_casts(rng: &mut Rng, accesses: usize) -> String {
    let mut text = format!(
        "target triple = \"spirv-unknown-vulkan\"
@matrix = internal addrspace(10) global [16 x <4 x float>] zeroinitializer
define void @main() {ENTRY} {{\n"
    );
    for n in 0..accesses.div_ceil(2) {
        let ty = ["i32", "<2 x float>", "<3 x i32>", "i64"][rng.usize(..4)];
        let [from, to] = [(); 2].map(|()| 4 * rng.u32(..60));
        text += &format!(
            "  %v{n} = load {ty}, ptr addrspace(10) getelementptr (i8, ptr addrspace(10) @matrix, i32 {from}), align 4
  store {ty} %v{n}, ptr addrspace(10) getelementptr (i8, ptr addrspace(10) @matrix, i32 {to}), align 4\n"
        );
    }
    text + "  ret void\n}\n"
}
