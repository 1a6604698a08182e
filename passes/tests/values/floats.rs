//! Floating-point intrinsics, against Rust's own functions on doubles.

use crate::case::Want::{self, Anything, Exactly, Near, Roughly};
use crate::case::{Case, check};
use crate::number::Scalar::{self, Double, Float, Half, Int};

const ALL: &[Scalar] = &[Half, Float, Double];
const NARROW: &[Scalar] = &[Half, Float];

fn decoded(ty: Scalar, row: &[u64]) -> Vec<f64> {
    // Rust's `powf` and the like treat a signalling NaN apart; LLVM's do not.
    row.iter()
        .map(|&bits| ty.decode(bits))
        .map(|it| {
            if it.is_nan() {
                f64::NAN.copysign(it)
            } else {
                it
            }
        })
        .collect()
}

/// For each type, a call whose result has its arguments' type.
fn same_type<const N: usize>(
    flags: &str,
    name: &str,
    types: &[Scalar],
    reference: fn([f64; N]) -> Want,
) -> Vec<Case> {
    let of = |&ty| {
        Case::lanewise([flags, name, ""], &[ty; N], &[ty], move |row| {
            vec![reference(decoded(ty, row).try_into().unwrap())]
        })
    };
    types.iter().flat_map(of).collect()
}

/// The lesser, where -0 is less than +0 and a NaN gives way.
fn least(x: f64, y: f64) -> f64 {
    if x == y {
        std::cmp::min_by(x, y, f64::total_cmp)
    } else {
        x.min(y)
    }
}

fn least_or_nan(x: f64, y: f64) -> f64 {
    if x.is_nan() || y.is_nan() {
        f64::NAN
    } else {
        least(x, y)
    }
}

/// For `minnum` and `maxnum`, which may return either zero.
fn unless_zero(x: f64) -> Want {
    if x == 0.0 { Roughly(0.0) } else { Exactly(x) }
}

#[test]
fn rounding() {
    let cases = [
        same_type("", "floor", ALL, |[x]| Exactly(x.floor())),
        same_type("", "ceil", ALL, |[x]| Exactly(x.ceil())),
        same_type("", "trunc", ALL, |[x]| Exactly(x.trunc())),
        same_type("", "round", ALL, |[x]| Exactly(x.round())),
        same_type("", "roundeven", ALL, |[x]| Exactly(x.round_ties_even())),
        same_type("", "rint", ALL, |[x]| Exactly(x.round_ties_even())),
        same_type("", "nearbyint", ALL, |[x]| Exactly(x.round_ties_even())),
    ];
    check(6, cases.into_iter().flatten());
}

#[test]
fn exact_formulas() {
    let cases = [
        same_type("", "copysign", ALL, |[x, y]| Exactly(x.copysign(y))),
        same_type("", "fma", &[Double], |[x, y, z]| Exactly(x.mul_add(y, z))),
        same_type("", "minimum", ALL, |[x, y]| Exactly(least_or_nan(x, y))),
        same_type("", "maximum", ALL, |[x, y]| Exactly(-least_or_nan(-x, -y))),
        same_type("", "minimumnum", ALL, |[x, y]| Exactly(least(x, y))),
        same_type("", "maximumnum", ALL, |[x, y]| Exactly(-least(-x, -y))),
        same_type("", "dx.nclamp", ALL, |[x, low, high]| {
            unless_zero(x.max(low).min(high))
        }),
        same_type("", "dx.step", ALL, |[edge, x]| {
            Exactly(if x < edge { 0.0 } else { 1.0 })
        }),
        same_type("", "dx.normalize", ALL, |[x]| {
            Exactly(if x.is_finite() && x != 0.0 {
                x.signum()
            } else {
                f64::NAN
            })
        }),
    ];
    // A vector's `normalize` mixes its lanes.
    let is_lanewise = |case: &Case| !(case.code.contains("normalize") && case.args[0].lanes > 0);
    check(6, cases.into_iter().flatten().filter(is_lanewise));
}

#[test]
fn powers_logarithms_and_angles() {
    let cases = [
        same_type("", "exp", NARROW, |[x]| Near(x.exp())),
        same_type("", "exp10", NARROW, |[x]| Near(10f64.powf(x))),
        same_type("", "log", NARROW, |[x]| Near(x.ln())),
        same_type("", "log10", NARROW, |[x]| Near(x.log10())),
        same_type("", "pow", NARROW, |[x, y]| Near(x.powf(y))),
        same_type("afn", "pow", NARROW, |[x, y]| {
            if x > 0.0 && (x * y).is_finite() {
                Near(x.powf(y))
            } else {
                Anything
            }
        }),
        same_type("", "atan2", NARROW, |[y, x]| Near(y.atan2(x))),
        same_type("afn", "atan2", NARROW, |[y, x]| {
            if y != 0.0 && (x * y).is_finite() {
                Near(y.atan2(x))
            } else {
                Anything
            }
        }),
        same_type("", "dx.degrees", ALL, |[x]| Near(x.to_degrees())),
        same_type("", "dx.radians", NARROW, |[x]| Near(x.to_radians())),
    ];
    check(6, cases.into_iter().flatten());
}

#[test]
fn integer_exponents() {
    let mut cases = Vec::new();
    for (&ty, lanes) in NARROW.iter().flat_map(|ty| [(ty, 0), (ty, 2)]) {
        cases.push(Case::call(
            ["", "powi", ""],
            &[ty.by(lanes), Int(32).by(0)],
            &[ty.by(lanes)],
            move |row| {
                let (&n, bases) = row.split_last().unwrap();
                decoded(ty, bases)
                    .iter()
                    .map(|x| Near(x.powf(Int(32).decode(n))))
                    .collect()
            },
        ));
    }
    for &ty in ALL {
        cases.extend(Case::lanewise(
            ["", "ldexp", ""],
            &[ty, Int(32)],
            &[ty],
            move |row| {
                let (x, n) = (
                    ty.decode(row[0]),
                    Int(32).decode(row[1]).clamp(-2200.0, 2200.0),
                );
                // Doubling and halving are exact, until a double turns subnormal.
                let scaled = (0..n.abs() as u32).fold(x, |x, _| x * n.signum().exp2());
                vec![if scaled.abs() < f64::MIN_POSITIVE && n < -1.0 {
                    Roughly(0.0)
                } else {
                    Exactly(scaled)
                }]
            },
        ));
    }
    check(6, cases);
}

#[test]
fn conversions_to_integers() {
    let mut cases = Vec::new();
    for &ty in ALL {
        for bits in [8, 16, 32, 64] {
            for (name, least) in [("fptosi.sat", -1i128 << (bits - 1)), ("fptoui.sat", 0)] {
                cases.extend(Case::lanewise(
                    ["", name, ""],
                    &[ty],
                    &[Int(bits)],
                    move |row| {
                        vec![Want::Int(
                            (ty.decode(row[0]) as i128).clamp(least, least + (1 << bits) - 1),
                        )]
                    },
                ));
            }
        }
        cases.extend(Case::lanewise(
            ["", "dx.sign", ""],
            &[ty],
            &[Int(32)],
            move |row| {
                vec![Want::Int(
                    ty.decode(row[0])
                        .partial_cmp(&0.0)
                        .map_or(0, |order| order as i128),
                )]
            },
        ));
    }
    check(6, cases);
}

/// The bit of `llvm.is.fpclass`'s mask that these bits answer to.
fn class(ty: Scalar, bits: u64) -> u32 {
    let x = ty.decode(bits);
    let quiet = ty.encode(f64::NAN) & !ty.encode(f64::INFINITY) & !ty.encode(-0.0);
    let size = [0.0 < x.abs(), ty.least_normal() <= x.abs(), x.is_infinite()]
        .map(u32::from)
        .iter()
        .sum::<u32>();
    match x {
        _ if x.is_nan() => u32::from(bits & quiet != 0),
        _ if x.is_sign_negative() => 5 - size,
        _ => 6 + size,
    }
}

#[test]
fn class_tests() {
    let mut rng = fastrand::Rng::with_seed(1);
    let singles = (0..10).map(|bit| 1 << bit);
    let masks: Vec<u32> = singles
        .chain([0, 3, 264, 504, 516, 1023])
        .chain((0..12).map(|_| rng.u32(..1024)))
        .collect();
    let mut cases = Vec::new();
    for &ty in ALL {
        let mut test = |name: &str, tail: &str, mask: u32| {
            cases.extend(Case::lanewise(
                ["", name, tail],
                &[ty],
                &[Int(1)],
                move |row| vec![Want::Int((mask >> class(ty, row[0]) & 1).into())],
            ));
        };
        for &mask in &masks {
            test("is.fpclass", &format!(", i32 {mask}"), mask);
        }
        if ty != Double {
            test("dx.isnan", "", 3);
            test("dx.isinf", "", 516);
        }
    }
    check(6, cases);
}

#[test]
fn reductions() {
    type Combine = fn(f64, f64) -> f64;
    type Judge = fn(f64) -> Want;
    let extremes: [(&str, Combine, Judge); 4] = [
        ("fmin", f64::min, unless_zero),
        ("fmax", f64::max, unless_zero),
        ("fminimum", least_or_nan, Exactly),
        ("fmaximum", |x, y| -least_or_nan(-x, -y), Exactly),
    ];
    let ordered: [(&str, Combine); 2] = [("fadd", |x, y| x + y), ("fmul", |x, y| x * y)];
    let mut cases = Vec::new();
    for &ty in ALL {
        for (name, combine, want) in extremes {
            let name = format!("vector.reduce.{name}");
            cases.push(Case::call(
                ["", &name, ""],
                &[ty.by(3)],
                &[ty.by(0)],
                move |row| vec![want(decoded(ty, row).into_iter().reduce(combine).unwrap())],
            ));
        }
        for (name, combine) in ordered {
            let name = format!("vector.reduce.{name}");
            cases.push(Case::call(
                ["", &name, ""],
                &[ty.by(0), ty.by(3)],
                &[ty.by(0)],
                move |row| {
                    let rounded = |x, y| ty.decode(ty.encode(combine(x, y)));
                    vec![Exactly(
                        decoded(ty, row).into_iter().reduce(rounded).unwrap(),
                    )]
                },
            ));
        }
    }
    check(6, cases);
}

#[test]
fn geometry() {
    let dot = |x: &[f64], y: &[f64]| x.iter().zip(y).map(|(x, y)| x * y).sum::<f64>();
    let mut cases = same_type("", "dx.lerp", ALL, |[from, to, t]| {
        Roughly(from * (1.0 - t) + to * t)
    });
    for (&ty, lanes) in NARROW
        .iter()
        .flat_map(|ty| (1..=4).map(move |lanes| (ty, lanes)))
    {
        let (vector, scalar) = (ty.by(lanes), ty.by(0));
        cases.push(Case::call(
            ["", "dx.fdot", ""],
            &[vector; 2],
            &[scalar],
            move |row| {
                vec![Roughly(dot(
                    &decoded(ty, &row[..lanes]),
                    &decoded(ty, &row[lanes..]),
                ))]
            },
        ));
        cases.push(Case::call(
            ["", "dx.normalize", ""],
            &[vector],
            &[vector],
            move |row| {
                let x = decoded(ty, row);
                x.iter()
                    .map(|lane| Near(lane / dot(&x, &x).sqrt()))
                    .collect()
            },
        ));
        let name = format!("dx.length.v{lanes}f{}", ty.bits());
        let length = Case::call(["", &name, ""], &[vector], &[scalar], move |row| {
            vec![Near(decoded(ty, row).into_iter().fold(0.0, f64::hypot))]
        });
        cases.push(length.declaring(format!("declare {scalar} @llvm.{name}({vector})")));
    }
    for &ty in ALL {
        cases.push(Case::call(
            ["", "dx.cross", ""],
            &[ty.by(3); 2],
            &[ty.by(3)],
            move |row| {
                let [ax, ay, az, bx, by, bz] = decoded(ty, row).try_into().unwrap();
                [ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx]
                    .map(Roughly)
                    .into()
            },
        ));
    }
    check(6, cases.into_iter().map(Case::moderate));
}
