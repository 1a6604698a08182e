//! Random types, laid out here so that the test shares no arithmetic with the pass.

use std::fmt;

use fastrand::Rng;

pub(crate) const ALL_SCALARS: &[&str] = &["i8", "i16", "half", "i32", "float", "i64", "double"];

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Scalar,
    Vector,
    Array,
    Struct,
}

#[derive(Clone)]
pub(crate) struct Type {
    text: String,
    pub kind: Kind,
    pub size: u32,
    align: u32,
    /// Each with its offset.
    pub members: Vec<(u32, Type)>,
}

/// A scalar inside a type.
pub(crate) struct Leaf {
    pub ty: Type,
    pub offset: u32,
    pub path: Vec<u32>,
}

impl Type {
    pub(crate) fn scalar(name: &str) -> Self {
        let size = match name {
            "i8" => 1,
            "i16" | "half" => 2,
            "i32" | "float" => 4,
            _ => 8,
        };
        let (text, members) = (name.to_owned(), Vec::new());
        Self {
            text,
            kind: Kind::Scalar,
            size,
            align: size,
            members,
        }
    }

    pub(crate) fn array(&self, length: u32) -> Self {
        Self {
            text: format!("[{length} x {self}]"),
            kind: Kind::Array,
            size: self.size * length,
            align: self.align,
            members: (0..length)
                .map(|index| (index * self.size, self.clone()))
                .collect(),
        }
    }

    fn vector(&self, lanes: u32) -> Self {
        let size = self.size * lanes.next_power_of_two();
        let text = format!("<{lanes} x {self}>");
        Self {
            text,
            kind: Kind::Vector,
            size,
            align: size,
            ..self.array(lanes)
        }
    }

    fn record(fields: Vec<Self>) -> Self {
        let names: Vec<_> = fields.iter().map(Self::to_string).collect();
        let align = fields.iter().map(|field| field.align).max().unwrap();
        let mut end = 0u32;
        let place = |field: Self| {
            let offset = end.next_multiple_of(field.align);
            end = offset + field.size;
            (offset, field)
        };
        let members = fields.into_iter().map(place).collect();
        let text = format!("{{ {} }}", names.join(", "));
        Self {
            text,
            kind: Kind::Struct,
            size: end.next_multiple_of(align),
            align,
            members,
        }
    }

    pub(crate) fn random(rng: &mut Rng, scalars: &[&str], depth: u32) -> Self {
        let scalar = Self::scalar(rng.choice(scalars).unwrap());
        match rng.u32(if depth == 0 { 0..3 } else { 1..8 }) {
            0 | 1 => scalar,
            2 => scalar.vector(rng.u32(2..=4)),
            3..6 => Self::random(rng, scalars, depth - 1).array(rng.u32(1..=4)),
            _ => Self::record(
                (0..rng.u32(1..=3))
                    .map(|_| Self::random(rng, scalars, depth - 1))
                    .collect(),
            ),
        }
    }

    pub(crate) fn leaves(&self) -> Vec<Leaf> {
        if self.kind == Kind::Scalar {
            return vec![Leaf {
                ty: self.clone(),
                offset: 0,
                path: Vec::new(),
            }];
        }
        let nested = (0..)
            .zip(&self.members)
            .flat_map(|(index, (start, member))| {
                member.leaves().into_iter().map(move |leaf| Leaf {
                    offset: start + leaf.offset,
                    path: [vec![index], leaf.path].concat(),
                    ..leaf
                })
            });
        nested.collect()
    }

    /// For each byte, whether it is not padding.
    pub(crate) fn data(&self) -> Vec<bool> {
        let mut data = vec![false; self.size as usize];
        for leaf in self.leaves() {
            data[leaf.offset as usize..][..leaf.ty.size as usize].fill(true);
        }
        data
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
