//! What DXIL's ops do, as IR for the host. Written from DXIL's definition, not from our table.

use std::fmt::Write;

/// By class and opcode, code that computes `%r` from `%a`, `%b` and so on, of the overload `T`.
#[rustfmt::skip]
const MEANINGS: &[(&str, u32, &str)] = &[
    ("unary", 6, "%r = call T @llvm.fabs(T %a)"),
    ("unary", 17, "%x = WIDEN T %a to double; %y = call double @llvm.atan(double %x); %r = NARROW double %y to T"),
    ("unary", 21, "%r = call T @llvm.exp2(T %a)"),
    ("unary", 22, "%x = call T @llvm.floor(T %a); %r = fsub T %a, %x"),
    ("unary", 23, "%r = call T @llvm.log2(T %a)"),
    ("unary", 24, "%r = call T @llvm.sqrt(T %a)"),
    ("unary", 25, "%x = call T @llvm.sqrt(T %a); %r = fdiv T 1.0, %x"),
    ("unary", 26, "%r = call T @llvm.rint(T %a)"),
    ("unary", 27, "%r = call T @llvm.floor(T %a)"),
    ("unary", 28, "%r = call T @llvm.ceil(T %a)"),
    ("unary", 29, "%r = call T @llvm.trunc(T %a)"),
    ("unary", 30, "%r = call T @llvm.bitreverse(T %a)"),
    ("unaryBits", 31, "%x = call T @llvm.ctpop(T %a); %r = TO32 T %x to i32"),
    ("unaryBits", 32, "%x = call T @llvm.cttz(T %a, i1 0); %y = TO32 T %x to i32; %z = icmp eq T %a, 0; %r = select i1 %z, i32 -1, i32 %y"),
    ("unaryBits", 33, "%x = call T @llvm.ctlz(T %a, i1 0); %y = TO32 T %x to i32; %z = icmp eq T %a, 0; %r = select i1 %z, i32 -1, i32 %y"),
    ("isSpecialFloat", 8, "%r = call i1 @llvm.is.fpclass(T %a, i32 3)"),
    ("isSpecialFloat", 9, "%r = call i1 @llvm.is.fpclass(T %a, i32 516)"),
    ("isSpecialFloat", 10, "%r = call i1 @llvm.is.fpclass(T %a, i32 504)"),
    ("isSpecialFloat", 11, "%r = call i1 @llvm.is.fpclass(T %a, i32 264)"),
    // Of two zeros, these may return either.
    ("binary", 35, "%x = fcmp ogt T %b, %a; %y = fcmp uno T %a, %a; %z = or i1 %x, %y; %r = select i1 %z, T %b, T %a"),
    ("binary", 36, "%x = fcmp olt T %b, %a; %y = fcmp uno T %a, %a; %z = or i1 %x, %y; %r = select i1 %z, T %b, T %a"),
    ("binary", 37, "%r = call T @llvm.smax(T %a, T %b)"),
    ("binary", 38, "%r = call T @llvm.smin(T %a, T %b)"),
    ("binary", 39, "%r = call T @llvm.umax(T %a, T %b)"),
    ("binary", 40, "%r = call T @llvm.umin(T %a, T %b)"),
    ("binaryWithCarryOrBorrow", 44, "%x = add T %a, %b; %y = icmp ult T %x, %b; %z = insertvalue R poison, T %x, 0; %r = insertvalue R %z, i1 %y, 1"),
    ("tertiary", 47, "%r = call T @llvm.fma(T %a, T %b, T %c)"),
    ("tertiary", 48, "%x = mul T %a, %b; %r = add T %x, %c"),
    ("tertiary", 49, "%x = mul T %a, %b; %r = add T %x, %c"),
    ("dot2", 54, "%x = fmul T %a, %c; %r = call T @llvm.fmuladd(T %b, T %d, T %x)"),
    ("dot3", 55, "%x = fmul T %a, %d; %y = call T @llvm.fmuladd(T %b, T %e, T %x); %r = call T @llvm.fmuladd(T %c, T %f, T %y)"),
    ("dot4", 56, "%x = fmul T %a, %e; %y = call T @llvm.fmuladd(T %b, T %f, T %x); %z = call T @llvm.fmuladd(T %c, T %g, T %y); %r = call T @llvm.fmuladd(T %d, T %h, T %z)"),
    ("makeDouble", 101, "%x = insertelement <2 x i32> poison, i32 %a, i32 0; %y = insertelement <2 x i32> %x, i32 %b, i32 1; %r = bitcast <2 x i32> %y to T"),
    ("splitDouble", 102, "%x = alloca T; store T %a, ptr %x; %r = load R, ptr %x"),
    ("createHandle", 57, "%x = inttoptr i32 %c to ptr; %r = insertvalue R poison, ptr %x, 0"),
    ("checkAccessFullyMapped", 71, "%r = icmp eq i32 %a, 7"),
    ("bufferLoad", 68, "%x = alloca R; %w = extractvalue %dx.types.Handle %a, 0; call void @load(ptr %w, i32 %b, i32 %c, i8 15, ptr %x); %r = load R, ptr %x"),
    ("rawBufferLoad", 139, "%x = alloca R; %w = extractvalue %dx.types.Handle %a, 0; call void @load(ptr %w, i32 %b, i32 %c, i8 %d, ptr %x); %r = load R, ptr %x"),
    ("bufferStore", 69, "%w = extractvalue %dx.types.Handle %a, 0; call void @store(ptr %w, i32 %b, i32 %c, i32 %d, i32 %e, i32 %f, i32 %g, i8 %h)"),
    ("rawBufferStore", 140, "%w = extractvalue %dx.types.Handle %a, 0; call void @store(ptr %w, i32 %b, i32 %c, i32 %d, i32 %e, i32 %f, i32 %g, i8 %h)"),
];

/// A definition for the op function with this declaration. An opcode with no meaning here traps.
pub(crate) fn define(declaration: &str) -> String {
    let (result, rest) = declaration
        .split_once(" @dx.op.")
        .expect("only ops are declared");
    let (name, rest) = rest.split_once('(').unwrap();
    let (class, suffix) = name.split_once('.').unwrap_or((name, ""));
    let types = rest.split(')').next().unwrap().split(", ").skip(1);
    let parameters: String = types
        .zip('a'..)
        .map(|(ty, name)| format!(", {ty} %{name}"))
        .collect();
    let (mut cases, mut blocks) = (String::new(), String::new());
    for (_, opcode, code) in MEANINGS
        .iter()
        .filter(|row| row.0 == class && suits(row.1, suffix))
    {
        let value = if result == "void" { "" } else { "%r" };
        let mut code = specialised(&format!("{code}; ret R {value}"), suffix, result);
        for local in ["%w", "%x", "%y", "%z", "%r"] {
            code = code.replace(local, &format!("{local}{opcode}"));
        }
        let _ = write!(cases, " i32 {opcode}, label %op{opcode}");
        let _ = writeln!(blocks, "op{opcode}:\n{}", code.replace("; ", "\n"));
    }
    format!(
        "define {result} @dx.op.{name}(i32 %opcode{parameters}) {{
           switch i32 %opcode, label %unknown [{cases} ]
         {blocks}unknown:
           call void @llvm.trap()
           unreachable
         }}"
    )
}

/// Integer and floating-point ops share some classes.
fn suits(opcode: u32, suffix: &str) -> bool {
    match opcode {
        ..30 | 35 | 36 | 47 => suffix.starts_with('f'),
        30..=49 => suffix.starts_with('i'),
        _ => true,
    }
}

fn specialised(code: &str, suffix: &str, result: &str) -> String {
    let word = |word| match (word, suffix) {
        ("T", "f16") => "half",
        ("T", "f32") => "float",
        ("T", "f64") => "double",
        ("T", _) => suffix,
        ("R", _) => result,
        ("WIDEN" | "NARROW", "f64") | ("TO32", "i32") => "bitcast",
        ("WIDEN", _) => "fpext",
        ("NARROW", _) => "fptrunc",
        ("TO32", "i16") => "zext",
        ("TO32", _) => "trunc",
        _ => word,
    };
    let pieces = code.split_inclusive([' ', '(', ',', ';']).map(|piece| {
        let (text, mark) = piece.split_at(piece.trim_end_matches([' ', '(', ',', ';']).len());
        [word(text), mark].concat()
    });
    pieces.collect()
}

/// One buffer, at `@memory`, of 32-bit lanes. A handle's register is its stride, and with a stride
/// of 1 the offset is ignored. Register 16 is for typed buffers, which ignore it too. Accesses
/// that start before byte 32 are mapped, and have the status 7.
pub(crate) const BUFFERS: &str = "
    define i32 @start(ptr %register, i32 %index, i32 %offset) {
      %stride = ptrtoint ptr %register to i32
      %has.offset = icmp ugt i32 %stride, 16
      %within = select i1 %has.offset, i32 %offset, i32 0
      %element = mul i32 %index, %stride
      %start = add i32 %element, %within
      ret i32 %start
    }

    define void @load(ptr %register, i32 %index, i32 %offset, i8 %mask, ptr %result) {
      %start = call i32 @start(ptr %register, i32 %index, i32 %offset)
      %from = getelementptr i8, ptr @memory, i32 %start
      %size = call i32 @size(i8 %mask)
      store [4 x i32] zeroinitializer, ptr %result
      call void @llvm.memcpy(ptr %result, ptr %from, i32 %size, i1 false)
      %mapped = icmp ult i32 %start, 32
      %status = select i1 %mapped, i32 7, i32 1
      %last = getelementptr i32, ptr %result, i32 4
      store i32 %status, ptr %last
      ret void
    }

    define void @store(ptr %register, i32 %index, i32 %offset, i32 %x, i32 %y, i32 %z, i32 %w, i8 %mask) {
      %start = call i32 @start(ptr %register, i32 %index, i32 %offset)
      %to = getelementptr i8, ptr @memory, i32 %start
      %size = call i32 @size(i8 %mask)
      %with.x = insertvalue [4 x i32] poison, i32 %x, 0
      %with.y = insertvalue [4 x i32] %with.x, i32 %y, 1
      %with.z = insertvalue [4 x i32] %with.y, i32 %z, 2
      %with.w = insertvalue [4 x i32] %with.z, i32 %w, 3
      %lanes = alloca [4 x i32]
      store [4 x i32] %with.w, ptr %lanes
      call void @llvm.memcpy(ptr %to, ptr %lanes, i32 %size, i1 false)
      ret void
    }

    define i32 @size(i8 %mask) {
      %wide = zext i8 %mask to i32
      %lanes = call i32 @llvm.ctpop(i32 %wide)
      %size = mul i32 %lanes, 4
      ret i32 %size
    }
";
