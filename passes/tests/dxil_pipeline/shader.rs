//! Random shaders that mistreat memory, handles and integer widths, and have defined results.

use std::fmt::Write;

use fastrand::Rng;

pub(crate) const CONSTANTS: &str = r#"target("dx.CBuffer", [4 x <4 x i32>])"#;
pub(crate) const BYTES: &str = r#"target("dx.RawBuffer", i8, 1, 0)"#;
pub(crate) const PIXELS: &str = r#"target("dx.TypedBuffer", <4 x i32>, 1, 0, 0)"#;
pub(crate) const ITEMS: &str = r#"target("dx.RawBuffer", { i32, [2 x i16], <2 x i32> }, 1, 0)"#;

/// Types of 64 bytes.
const OBJECTS: [&str; 11] = [
    "[8 x { i16, i32 }]",
    "[4 x { i8, i64 }]",
    "{ i32, [3 x { i64, i16 }], i8 }",
    "[32 x i16]",
    "[16 x i32]",
    "[64 x i8]",
    "[8 x i64]",
    "<16 x i32>",
    "[2 x [2 x <4 x i32>]]",
    "[4 x { i32, i16, i8, i8, <2 x i32> }]",
    "{ [4 x i32], <4 x i32>, [4 x [2 x i32]] }",
];

/// Types to load and store, with their bits.
const ACCESSES: [(&str, u32); 9] = [
    ("i8", 8),
    ("i16", 16),
    ("i32", 32),
    ("i64", 64),
    ("i96", 96),
    ("<8 x i1>", 8),
    ("<4 x i8>", 32),
    ("<2 x i32>", 64),
    ("<4 x i32>", 128),
];

pub(crate) fn random(seed: u64) -> String {
    let mut shader = Shader {
        rng: Rng::with_seed(seed),
        code: String::new(),
        count: 0,
        last: "%seed".to_owned(),
    };
    let [first, second, third] = [(); 3].map(|()| shader.pick(&OBJECTS));
    for output in 0..40 {
        shader.statement();
        let last = shader.last.clone();
        let to = shader.pointer(BYTES, "%bytes", &(96 + 4 * output).to_string());
        shader.line(&format!("store i32 {last}, ptr {to}"));
    }
    format!(
        r#"target triple = "dxil-pc-shadermodel6.6-compute"
        @global = internal global {first} zeroinitializer, align 16
        @shared = internal addrspace(3) global {third} undef, align 16
@handles = internal global [2 x {ITEMS}] poison
        define void @shader() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {{
          %local = alloca {second}, align 16
          %constants = call {CONSTANTS} @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
          %bytes = call {BYTES} @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
          %pixels = call {PIXELS} @llvm.dx.resource.handlefrombinding(i32 0, i32 2, i32 1, i32 0, ptr null)
          %items = call {ITEMS} @llvm.dx.resource.handlefrombinding(i32 0, i32 3, i32 1, i32 0, ptr null)
          store {ITEMS} %items, ptr @handles
          store {ITEMS} %items, ptr getelementptr (i8, ptr @handles, i32 4)
          %start = call ptr @llvm.dx.resource.getpointer({BYTES} %bytes, i32 0)
          %seed = load i32, ptr %start
          call void @llvm.memcpy(ptr align 4 %local, ptr align 4 %start, i32 64, i1 false)
%shared = addrspacecast ptr addrspace(3) @shared to ptr
call void @llvm.memcpy(ptr align 4 %shared, ptr align 4 %local, i32 64, i1 false)
{}
          ret void
        }}"#,
        shader.code
    )
}

struct Shader {
    rng: Rng,
    code: String,
    count: u32,
    /// An `i32` that depends on all that was computed so far.
    last: String,
}

/// A pointer, and the bytes that may be accessed through it.
struct Region {
    start: String,
    size: u32,
}

impl Shader {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    fn line(&mut self, text: &str) {
        writeln!(self.code, "{text}").unwrap();
    }

    fn value(&mut self, text: &str) -> String {
        self.count += 1;
        self.line(&format!("%v{} = {text}", self.count));
        format!("%v{}", self.count)
    }

    fn statement(&mut self) {
        match self.rng.u32(..14) {
            0..3 => self.arithmetic(),
            3..6 => self.access(false),
            6..8 => self.access(true),
            8 => self.fill(),
            9 => self.copy(),
            10 => self.aggregate(),
            11 => self.compare_pointers(),
            12 => self.long_arithmetic(),
            _ => {
                let (handle, index) = (self.items(), self.index(2));
                let slot = self.value(&format!("getelementptr {ITEMS}, ptr @handles, i32 {index}"));
                self.line(&format!("store {ITEMS} {handle}, ptr {slot}"));
            }
        }
    }

    /// An integer with noise in all its bits.
    fn integer(&mut self, bits: u32) -> String {
        let wide = self.value(&format!("zext i32 {} to i256", self.last));
        let (factor, addend) = (self.rng.u128(..) | 1, self.rng.u32(..));
        let product = self.value(&format!("mul i256 {wide}, {factor}"));
        let sum = self.value(&format!("add i256 {product}, {addend}"));
        let shifted = self.value(&format!("lshr i256 {sum}, 13"));
        self.value(&format!("trunc i256 {shifted} to i{bits}"))
    }

    /// Makes `last` depend on all bits of `value`.
    fn absorb(&mut self, value: &str, bits: u32) {
        let extension = if bits < 64 {
            self.pick(&["zext", "sext"])
        } else {
            "zext"
        };
        let mut wide = value.to_owned();
        if bits < 64 {
            wide = self.value(&format!("{extension} i{bits} {wide} to i64"));
        }
        let wide = self.value(&format!("zext i{} {wide} to i160", bits.max(64)));
        for word in 0..bits.div_ceil(32) {
            let shifted = self.value(&format!("lshr i160 {wide}, {}", 32 * word));
            let word = self.value(&format!("trunc i160 {shifted} to i32"));
            let mixed = self.value(&format!("mul i32 {}, 31", self.last));
            self.last = self.value(&format!("add i32 {mixed}, {word}"));
        }
    }

    /// A number below `count`, which is a constant half of the time.
    fn index(&mut self, count: u32) -> String {
        if self.rng.bool() {
            return self.rng.u32(..count).to_string();
        }
        let shift = self.rng.u32(..20);
        let shifted = self.value(&format!("lshr i32 {}, {shift}", self.last));
        let index = self.value(&format!("urem i32 {shifted}, {count}"));
        if self.rng.u32(..4) > 0 {
            return index;
        }
        // The same number, by way of a sum that wraps.
        let there = self.rng.i32(1 << 30..);
        let far = self.value(&format!("add i32 {index}, {there}"));
        let half_way = self.value(&format!("add i32 {far}, {}", i32::MIN));
        self.value(&format!(
            "add i32 {half_way}, {}",
            i32::MIN.wrapping_sub(there)
        ))
    }

    fn choose(&mut self, ty: &str, first: &str, second: &str) -> String {
        let index = self.index(2);
        let condition = self.value(&format!("icmp eq i32 {index}, 0"));
        self.value(&format!(
            "select i1 {condition}, {ty} {first}, {ty} {second}"
        ))
    }

    fn arithmetic(&mut self) {
        let bits = self.pick(&[4, 8, 8, 16, 24, 33]);
        let (ty, left, right) = (format!("i{bits}"), self.integer(bits), self.integer(bits));
        let small = self.value(&format!("and {ty} {right}, 2"));
        let small = self.value(&format!("or {ty} {small}, 1"));
        let operation = match self.rng.u32(..4) {
            0 => format!(
                "{} {ty} {left}, {right}",
                self.pick(&["add", "sub", "mul", "xor"])
            ),
            1 => {
                let opcode = self.pick(&["shl", "lshr", "ashr", "udiv", "urem", "sdiv", "srem"]);
                format!("{opcode} {ty} {left}, {small}")
            }
            2 => format!(
                "call {ty} @llvm.{}({ty} {left}, {ty} {right})",
                self.pick(&["umin", "smax"])
            ),
            _ => {
                let predicate = self.pick(&["ult", "sgt", "ne"]);
                let condition = self.value(&format!("icmp {predicate} {ty} {left}, {right}"));
                format!("select i1 {condition}, {ty} {left}, {ty} {small}")
            }
        };
        let result = self.value(&operation);
        self.absorb(&result, bits);
    }

    /// What is computed in words.
    fn long_arithmetic(&mut self) {
        let bits = self.pick(&[33, 48, 64, 96]);
        let (ty, left, right) = (format!("i{bits}"), self.integer(bits), self.integer(bits));
        let operation = match self.rng.u32(..3) {
            0 if bits != 64 => {
                format!("{} {ty} {left}, {right}", self.pick(&["add", "sub", "mul"]))
            }
            1 => format!(
                "{} {ty} {left}, {}",
                self.pick(&["shl", "lshr", "ashr"]),
                self.rng.u32(..bits)
            ),
            _ => {
                // With equal high words, the low ones decide.
                let near = self.value(&format!("xor {ty} {left}, {}", 1u32 << 31));
                let (predicate, other) = (
                    self.pick(&["ult", "uge", "slt", "sgt", "eq"]),
                    self.pick(&[&near, &right]),
                );
                let condition = self.value(&format!("icmp {predicate} {ty} {left}, {other}"));
                format!("select i1 {condition}, {ty} {left}, {ty} {right}")
            }
        };
        let result = self.value(&operation);
        self.absorb(&result, bits);
    }

    /// A struct that holds a matrix, chosen between one that is built and a constant.
    fn aggregate(&mut self) {
        const STRUCT: &str = "{ i32, <6 x i32> }";
        let (last, lane) = (self.last.clone(), self.index(6));
        let matrix = self.value(&format!(
            "insertelement <6 x i32> splat (i32 7), i32 {last}, i32 {lane}"
        ));
        let built = self.value(&format!(
            "insertvalue {STRUCT} zeroinitializer, <6 x i32> {matrix}, 1"
        ));
        let constant = "{ i32 5, <6 x i32> <i32 1, i32 2, i32 3, i32 4, i32 5, i32 6> }";
        let chosen = match self.rng.bool() {
            true => self.choose(STRUCT, &built, constant),
            false => constant.to_owned(),
        };
        let (matrix, lane) = (
            self.value(&format!("extractvalue {STRUCT} {chosen}, 1")),
            self.index(6),
        );
        let element = self.value(&format!("extractelement <6 x i32> {matrix}, i32 {lane}"));
        self.absorb(&element, 32);
    }

    fn compare_pointers(&mut self) {
        let region = self.region(false);
        let [left, right] = [(); 2].map(|()| self.somewhere(&region, 4, 4));
        let predicate = self.pick(&["ult", "uge", "eq", "ne"]);
        let result = self.value(&format!("icmp {predicate} ptr {left}, {right}"));
        self.absorb(&result, 1);
    }

    fn copy(&mut self) {
        let (to, from) = (self.region(true), self.region(false));
        let alignment = self.pick(&[1, 4, 4]);
        let size = alignment * self.rng.u32(1..=to.size.min(from.size) / alignment);
        let [to, from] = [to, from].map(|region| self.somewhere(&region, size, alignment));
        self.line(&format!("call void @llvm.memmove(ptr align {alignment} {to}, ptr align {alignment} {from}, i32 {size}, i1 false)"));
    }

    fn items(&mut self) -> String {
        let index = self.index(2);
        match self.rng.u32(..4) {
            0 => "%items".to_owned(),
            1 => self.value(&format!(
                "call {ITEMS} @llvm.dx.resource.handlefrombinding(i32 0, i32 4, i32 2, i32 {index}, ptr null)"
            )),
            2 => {
                let slot = self.value(&format!("getelementptr {ITEMS}, ptr @handles, i32 {index}"));
                self.value(&format!("load {ITEMS}, ptr {slot}"))
            }
            _ => {
                let (first, second) = (self.items(), self.items());
                self.choose(ITEMS, &first, &second)
            }
        }
    }

    fn pointer(&mut self, ty: &str, handle: &str, index: &str) -> String {
        self.value(&format!(
            "call ptr @llvm.dx.resource.getpointer({ty} {handle}, i32 {index})"
        ))
    }

    fn region(&mut self, writable: bool) -> Region {
        let index = self.index(3);
        let (start, size) = match self.rng.u32(u32::from(writable)..8) {
            0 => (self.pointer(CONSTANTS, "%constants", "0"), 64),
            1 => (self.pointer(BYTES, "%bytes", "16"), 64),
            2 => (self.pointer(PIXELS, "%pixels", &index), 16),
            3 => {
                // Up to three elements.
                let handle = self.items();
                (self.pointer(ITEMS, &handle, &index), self.pick(&[16, 48]))
            }
            4 => ("%local".to_owned(), 64),
            5 => ("@global".to_owned(), 64),
            6 => ("%shared".to_owned(), 64),
            _ => {
                let (first, second) = (self.region(writable), self.region(writable));
                (
                    self.choose("ptr", &first.start, &second.start),
                    first.size.min(second.size),
                )
            }
        };
        Region { start, size }
    }

    /// A pointer to `size` bytes somewhere in `region`.
    fn somewhere(&mut self, region: &Region, size: u32, alignment: u32) -> String {
        let index = self.index((region.size - size) / alignment + 1);
        self.value(&format!(
            "getelementptr [{alignment} x i8], ptr {}, i32 {index}",
            region.start
        ))
    }

    fn access(&mut self, stores: bool) {
        let region = self.region(stores);
        let ((ty, bits), alignment) = (self.pick(&ACCESSES), self.pick(&[1, 2, 4, 4]));
        let pointer = self.somewhere(&region, bits / 8, alignment);
        if stores {
            let integer = self.integer(bits);
            let value = self.value(&format!("bitcast i{bits} {integer} to {ty}"));
            self.line(&format!(
                "store {ty} {value}, ptr {pointer}, align {alignment}"
            ));
        } else {
            let value = self.value(&format!("load {ty}, ptr {pointer}, align {alignment}"));
            let integer = self.value(&format!("bitcast {ty} {value} to i{bits}"));
            self.absorb(&integer, bits);
        }
    }

    fn fill(&mut self) {
        let region = self.region(true);
        let alignment = self.pick(&[1, 4]);
        let size = alignment * self.rng.u32(1..=region.size / alignment);
        let (to, byte) = (self.somewhere(&region, size, alignment), self.integer(8));
        self.line(&format!(
            "call void @llvm.memset(ptr align {alignment} {to}, i8 {byte}, i32 {size}, i1 false)"
        ));
    }
}
