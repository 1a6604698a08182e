//! Objects, and roundabout ways to a given byte of one.

use std::fmt::Write;

use crate::shader::Shaders;
use crate::types::{ALL_SCALARS, Kind, Type};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Home {
    Function = 0,
    Workgroup = 3,
    Private = 10,
    Buffer = 11,
}

pub(crate) struct Object {
    pub name: String,
    pub ty: Type,
    pub home: Home,
}

impl Object {
    /// The type of a pointer into it.
    pub(crate) fn ptr(&self) -> String {
        format!("ptr addrspace({})", self.home as u32)
    }
}

impl Shaders {
    pub(crate) fn object(&mut self, home: Home) -> Object {
        // Only these can be written in parts while other threads run.
        let scalars = match home {
            Home::Function | Home::Private => ALL_SCALARS,
            Home::Workgroup | Home::Buffer => &["i32", "i32", "i8"],
        };
        let mut ty = Type::random(&mut self.rng, scalars, 2);
        if self.rng.u32(..6) == 0 {
            ty = Type::random(&mut self.rng, scalars, 0).array(self.rng.u32(10..40));
        } else if home == Home::Buffer || ty.size < 8 || self.rng.bool() {
            ty = ty.array(self.rng.u32(2..5));
        }
        let mut name = self.fresh("object");
        match home {
            Home::Function => self.line(format!("%{name} = alloca {ty}, align 64")),
            Home::Buffer => self.bind(&name, &ty.members[0].1, name[6..].parse().unwrap()),
            _ => {
                let space = home as u32;
                writeln!(
                    self.declarations,
                    "@{name} = internal addrspace({space}) global {ty} undef, align 64"
                )
                .unwrap();
            }
        }
        if home != Home::Buffer {
            name.insert(0, if home == Home::Function { '%' } else { '@' });
        }
        Object { name, ty, home }
    }

    /// The legal pointer to a member.
    pub(crate) fn member(&mut self, object: &Object, path: &[impl ToString]) -> String {
        let mut path: Vec<_> = path.iter().map(ToString::to_string).collect();
        let (mut base, mut ty) = (object.name.clone(), &object.ty);
        if object.home == Home::Buffer {
            ty = &ty.members[0].1;
            let index = if path.is_empty() {
                "0".to_owned()
            } else {
                path.remove(0)
            };
            base = self.element(&object.name, ty, index);
        }
        if path.is_empty() {
            return base;
        }
        let indices = path.join(", i32 ");
        self.value(format!(
            "getelementptr inbounds {ty}, {} {base}, i32 0, i32 {indices}",
            object.ptr()
        ))
    }

    /// A pointer to byte `offset` of `object`. `decoy` is a place where the access would fit too.
    pub(crate) fn pointer(
        &mut self,
        object: &Object,
        offset: u32,
        decoy: (&Object, u32),
    ) -> String {
        let ptr = object.ptr();
        match self.rng.u32(..10) {
            0 | 1 => {
                let mut choices = [self.route(object, offset), self.route(decoy.0, decoy.1)];
                let is_first = self.rng.bool();
                choices.rotate_left((!is_first).into());
                let (condition, [first, second]) = (self.condition(is_first), choices);
                self.value(format!(
                    "select i1 {condition}, {ptr} {first}, {ptr} {second}"
                ))
            }
            2 => {
                let (labels, condition) = (
                    ["then", "else", "join"].map(|it| self.fresh(it)),
                    self.condition(false),
                );
                self.line(format!(
                    "br i1 {condition}, label %{}, label %{}",
                    labels[0], labels[1]
                ));
                let [first, second] =
                    [(decoy, &labels[0]), ((object, offset), &labels[1])].map(|(place, label)| {
                        self.label(label);
                        let pointer = self.route(place.0, place.1);
                        self.line(format!("br label %{}", labels[2]));
                        format!("[ {pointer}, %{label} ]")
                    });
                self.label(&labels[2]);
                self.value(format!("phi {ptr} {first}, {second}"))
            }
            3 => self.walk(object, offset),
            4 => {
                let (helper, start) = (self.fresh("@step"), self.rng.u32(..=offset));
                let body = format!(
                    "%q = getelementptr i8, {ptr} %p, i32 {}\nret {ptr} %q",
                    offset - start
                );
                writeln!(
                    self.declarations,
                    "define internal {ptr} {helper}({ptr} %p) {{\n{body}\n}}"
                )
                .unwrap();
                let argument = self.route(object, start);
                self.value(format!("call {ptr} {helper}({ptr} {argument})"))
            }
            _ => self.route(object, offset),
        }
    }

    /// A loop that steps a pointer on until it equals another.
    fn walk(&mut self, object: &Object, offset: u32) -> String {
        let (ptr, stride) = (
            object.ptr(),
            self.rng.choice([1, 2, 4, 4, 8, 12, 16]).unwrap(),
        );
        let start = offset - stride * self.rng.u32(..=offset / stride);
        let (first, last) = (self.route(object, start), self.route(object, offset));
        let [body, exit, next] = ["walk", "exit", "%next"].map(|it| self.fresh(it));
        let from = self.block.clone();
        self.line(format!("br label %{body}"));
        self.label(&body);
        let pointer = self.value(format!(
            "phi {ptr} [ {first}, %{from} ], [ {next}, %{body} ]"
        ));
        self.line(format!(
            "{next} = getelementptr i8, {ptr} {pointer}, i32 {stride}"
        ));
        let done = self.value(format!("icmp eq {ptr} {pointer}, {last}"));
        self.line(format!("br i1 {done}, label %{exit}, label %{body}"));
        self.label(&exit);
        pointer
    }

    /// A typed GEP towards the byte, and then steps of other types.
    fn route(&mut self, object: &Object, offset: u32) -> String {
        let (mut ty, mut left, mut path) = (&object.ty, i64::from(offset), Vec::new());
        while self.rng.u32(..3) > 0 {
            let mut members = (0..).zip(&ty.members);
            let holds = |(_, (start, member)): &(i64, &(u32, Type))| {
                (0..member.size.into()).contains(&(left - i64::from(*start)))
            };
            let Some((index, (start, member))) = members.find(holds) else {
                break;
            };
            let is_variable = ty.kind != Kind::Struct && self.rng.bool();
            path.push(if is_variable {
                self.index(index)
            } else {
                index.to_string()
            });
            (ty, left) = (member, left - i64::from(*start));
            // A typed index must not be what decides which field is reached.
            if is_variable && ty.kind == Kind::Scalar {
                break;
            }
        }
        let (mut pointer, ptr) = (self.member(object, &path), object.ptr());
        while left != 0 || self.rng.u32(..4) == 0 {
            let unit = Type::random(&mut self.rng, ALL_SCALARS, 0);
            let size = i64::from(unit.size);
            let count = left / size + if self.rng.u32(..8) == 0 { 1 } else { 0 };
            let index = if self.rng.u32(..3) == 0 {
                self.index(count)
            } else {
                count.to_string()
            };
            pointer = self.value(format!(
                "getelementptr {unit}, {ptr} {pointer}, i32 {index}"
            ));
            left -= count * size;
        }
        pointer
    }

    /// An `i32` that comes to `value` by arithmetic that the pass may look into.
    pub(crate) fn index(&mut self, value: i64) -> String {
        let factor = self.rng.choice([2, 3, 4, 12]).unwrap();
        let (operation, operand, constant) = match self.rng.u32(..6) {
            0 if value >= 0 => (
                "and",
                value | 0x4000_0000,
                (value as u64 + 1).next_power_of_two() as i64 - 1,
            ),
            1 if value % factor == 0 => ("mul nsw", value / factor, factor),
            // Only by wrapping round.
            2 if value % 4 == 0 => ("shl", (value / 4) ^ 0x4000_0000, 2),
            3 => ("add", value - factor, factor),
            _ => return self.input(value),
        };
        let operand = self.input(operand);
        self.value(format!("{operation} i32 {operand}, {constant}"))
    }
}
