//! Scalar types, and the values worth trying for each. Any value travels as the bits in a `u64`.

use std::fmt;

use fastrand::Rng;
use half::f16;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Scalar {
    Int(u32),
    Half,
    Float,
    Double,
}

impl Scalar {
    pub(crate) fn bits(self) -> u32 {
        match self {
            Self::Int(bits) => bits,
            Self::Half => 16,
            Self::Float => 32,
            Self::Double => 64,
        }
    }

    pub(crate) fn wrap(self, value: i128) -> u64 {
        value as u64 & u64::MAX >> (64 - self.bits())
    }

    pub(crate) fn signed(self, bits: u64) -> i128 {
        let unused = 128 - self.bits();
        i128::from(bits) << unused >> unused
    }

    /// The number that `bits` stand for; an integer is signed.
    pub(crate) fn decode(self, bits: u64) -> f64 {
        match self {
            Self::Int(_) => self.signed(bits) as f64,
            Self::Half => f16::from_bits(bits as u16).to_f64(),
            Self::Float => f32::from_bits(bits as u32).into(),
            Self::Double => f64::from_bits(bits),
        }
    }

    pub(crate) fn encode(self, value: f64) -> u64 {
        match self {
            Self::Int(_) => self.wrap(value as i128),
            Self::Half => f16::from_f64(value).to_bits().into(),
            Self::Float => (value as f32).to_bits().into(),
            Self::Double => value.to_bits(),
        }
    }

    pub(crate) fn least_normal(self) -> f64 {
        match self {
            Self::Half => f16::MIN_POSITIVE.to_f64(),
            Self::Float => f32::MIN_POSITIVE.into(),
            _ => f64::MIN_POSITIVE,
        }
    }

    pub(crate) fn edges(self) -> Vec<u64> {
        let (bits, top) = (i128::from(self.bits()), 1i128 << (self.bits() - 1));
        if let Self::Int(_) = self {
            let root = 1 << (bits / 2);
            let edges = [
                0,
                1,
                2,
                3,
                bits - 1,
                bits,
                bits + 1,
                root - 1,
                root,
                130,
                top - 1,
                top,
            ];
            return edges
                .into_iter()
                .flat_map(|it| [it, -it])
                .map(|it| self.wrap(it))
                .collect();
        }
        let big = [2f64.powi(31), 2f64.powi(32), 2f64.powi(52)];
        let plain = [
            0.0,
            self.least_normal(),
            0.5,
            1.0,
            1.5,
            2.0,
            2.5,
            3.0,
            f64::INFINITY,
        ];
        let centres = plain
            .into_iter()
            .chain(big)
            .map(|it| i128::from(self.encode(it)));
        let neighbours = centres.flat_map(|it| [it - 1, it, it + 1]);
        neighbours
            .flat_map(|it| [it, it ^ top])
            .map(|it| self.wrap(it))
            .collect()
    }

    /// Any bits at all, or as often a number of ordinary size.
    pub(crate) fn random(self, rng: &mut Rng) -> u64 {
        match self {
            _ if rng.bool() => self.wrap(rng.u64(..).into()),
            Self::Int(bits) => self.wrap((rng.i64(..) >> rng.u32(64 - bits..64)).into()),
            _ => self.moderate(rng),
        }
    }

    /// Between -4 and 4, and not near 0.
    pub(crate) fn moderate(self, rng: &mut Rng) -> u64 {
        self.encode((0.25 + 3.75 * rng.f64()) * if rng.bool() { 1.0 } else { -1.0 })
    }

    /// This type in `lanes` lanes; with 0, the scalar.
    pub(crate) fn by(self, lanes: usize) -> Type {
        Type {
            scalar: self,
            lanes,
        }
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(bits) => write!(f, "i{bits}"),
            Self::Half => f.write_str("half"),
            Self::Float => f.write_str("float"),
            Self::Double => f.write_str("double"),
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Type {
    pub scalar: Scalar,
    pub lanes: usize,
}

impl Type {
    pub(crate) fn scalars(self) -> impl Iterator<Item = Scalar> {
        std::iter::repeat_n(self.scalar, self.lanes.max(1))
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.lanes {
            0 => self.scalar.fmt(f),
            lanes => write!(f, "<{lanes} x {}>", self.scalar),
        }
    }
}
