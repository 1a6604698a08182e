//! The text of a module under construction, and the values that go into and out of it.

use std::fmt::{Display, Write};

use fastrand::Rng;

use crate::types::{Kind, Type};

/// A module of shaders. They read `inputs` from the buffer `words`, and write after them.
pub(crate) struct Shaders {
    pub rng: Rng,
    /// Globals and helper functions.
    pub declarations: String,
    pub code: String,
    /// The label of the block that `code` ends in.
    pub block: String,
    pub inputs: Vec<u32>,
    pub outputs: u32,
    names: u32,
}

/// Where the outputs start in `words`.
pub(crate) const FIRST_OUTPUT: u32 = 1 << 16;

impl Shaders {
    pub(crate) fn new(seed: u64) -> Self {
        Self {
            rng: Rng::with_seed(seed),
            declarations: String::new(),
            code: String::new(),
            block: String::new(),
            inputs: Vec::new(),
            outputs: 0,
            names: 0,
        }
    }

    pub(crate) fn fresh(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}{}", self.names)
    }

    pub(crate) fn line(&mut self, line: impl Display) {
        writeln!(self.code, "{line}").unwrap();
    }

    pub(crate) fn value(&mut self, instruction: impl Display) -> String {
        let name = self.fresh("%v");
        self.line(format!("{name} = {instruction}"));
        name
    }

    pub(crate) fn label(&mut self, label: &str) {
        self.line(format!("{label}:"));
        label.clone_into(&mut self.block);
    }

    pub(crate) fn bind(&mut self, name: &str, element: &Type, binding: u32) {
        let text = format!(
            "@{name}.name = private constant [{} x i8] c\"{name}\\00\"\n",
            name.len() + 1
        );
        if !self.declarations.contains(&text) {
            self.declarations += &text;
        }
        let (handle, arguments) = (
            handle(element),
            format!("i32 0, i32 {binding}, i32 1, i32 0, ptr @{name}.name"),
        );
        self.line(format!(
            "%{name} = call {handle} @llvm.spv.resource.handlefrombinding({arguments})"
        ));
    }

    pub(crate) fn element(&mut self, buffer: &str, element: &Type, index: impl Display) -> String {
        let arguments = format!("{} %{buffer}, i32 {index}", handle(element));
        self.value(format!(
            "call ptr addrspace(11) @llvm.spv.resource.getpointer({arguments})"
        ))
    }

    /// An `i32` that the pass cannot know to be `value`.
    pub(crate) fn input(&mut self, value: i64) -> String {
        self.inputs.push(value as u32);
        let word = self.element("words", &Type::scalar("i32"), self.inputs.len() - 1);
        self.value(format!("load i32, ptr addrspace(11) {word}"))
    }

    /// No byte of it can make a NaN, whose bits a copy need not keep.
    pub(crate) fn byte(&mut self) -> u8 {
        self.rng.u8(1..0x70) | self.rng.u8(..) & 0x80
    }

    /// A constant scalar, in the form that its type needs.
    pub(crate) fn constant(&mut self, ty: &Type) -> String {
        let bits = (0..ty.size).fold(0u64, |bits, _| bits << 8 | u64::from(self.byte()));
        match &*ty.to_string() {
            "half" => format!("0xH{bits:04X}"),
            "float" => format!(
                "0x{:016X}",
                f64::from(f32::from_bits(bits as u32)).to_bits()
            ),
            "double" => format!("0x{bits:016X}"),
            _ => ((bits << (64 - 8 * ty.size)) as i64 >> (64 - 8 * ty.size)).to_string(),
        }
    }

    /// A value built up one member at a time.
    pub(crate) fn build(&mut self, ty: &Type) -> String {
        if ty.kind == Kind::Scalar {
            let (constant, chosen) = (self.constant(ty), self.condition(true));
            return self.value(format!(
                "select i1 {chosen}, {ty} {constant}, {ty} zeroinitializer"
            ));
        }
        (0..)
            .zip(&ty.members)
            .fold("poison".to_owned(), |whole, (index, (_, member))| {
                let part = self.build(member);
                self.value(match ty.kind {
                    Kind::Vector => {
                        format!("insertelement {ty} {whole}, {member} {part}, i32 {index}")
                    }
                    _ => format!("insertvalue {ty} {whole}, {member} {part}, {index}"),
                })
            })
    }

    pub(crate) fn condition(&mut self, holds: bool) -> String {
        let word = self.input(holds.into());
        self.value(format!("icmp ne i32 {word}, 0"))
    }

    /// Writes every bit of `value` to the next outputs.
    pub(crate) fn output(&mut self, ty: &Type, value: &str) {
        for (index, (_, member)) in ty.members.iter().enumerate() {
            let part = self.value(match ty.kind {
                Kind::Vector => format!("extractelement {ty} {value}, i32 {index}"),
                _ => format!("extractvalue {ty} {value}, {index}"),
            });
            self.output(member, &part);
        }
        let bits = format!("i{}", 8 * ty.size);
        for shift in (0..8 * ty.size)
            .step_by(32)
            .filter(|_| ty.kind == Kind::Scalar)
        {
            let mut word = self.value(format!("bitcast {ty} {value} to {bits}"));
            if ty.size == 8 {
                word = self.value(format!("lshr i64 {word}, {shift}"));
                word = self.value(format!("trunc i64 {word} to i32"));
            } else if ty.size < 4 {
                word = self.value(format!("zext {bits} {word} to i32"));
            }
            let slot = self.element("words", &Type::scalar("i32"), FIRST_OUTPUT + self.outputs);
            self.line(format!("store i32 {word}, ptr addrspace(11) {slot}"));
            self.outputs += 1;
        }
    }
}

fn handle(element: &Type) -> String {
    format!("target(\"spirv.VulkanBuffer\", [0 x {element}], 12, 1)")
}
