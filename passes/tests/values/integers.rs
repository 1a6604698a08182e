//! Integer intrinsics, against arithmetic in 128 bits.

use crate::case::{Case, Want, check};
use crate::number::Scalar::{self, Double, Float, Half, Int};

const WIDTHS: [u32; 6] = [1, 8, 16, 24, 32, 64];

/// How a reference sees its arguments.
type Reading = fn(Scalar, u64) -> i128;
const SIGNED: Reading = Scalar::signed;
const UNSIGNED: Reading = |_, bits| bits.into();

fn read<const N: usize>(reading: Reading, ty: Scalar, row: &[u64]) -> [i128; N] {
    std::array::from_fn(|index| reading(ty, row[index]))
}

/// At every width, a call whose result has its arguments' type. `reference` also gets the width.
fn same_type<const N: usize>(
    name: &str,
    tail: &str,
    reading: Reading,
    reference: fn([i128; N], u32) -> i128,
) -> Vec<Case> {
    let at = |bits| {
        let ty = Int(bits);
        Case::lanewise(["", name, tail], &[ty; N], &[ty], move |row| {
            vec![Want::Int(reference(read(reading, ty, row), bits))]
        })
    };
    WIDTHS.into_iter().flat_map(at).collect()
}

fn clamp_signed(value: i128, bits: u32) -> i128 {
    value.clamp(-(1 << (bits - 1)), (1 << (bits - 1)) - 1)
}

#[test]
fn extremes_and_saturation() {
    let cases = [
        same_type("abs", ", i1 false", SIGNED, |[x], _| x.abs()),
        same_type("smax", "", SIGNED, |[x, y], _| x.max(y)),
        same_type("smin", "", SIGNED, |[x, y], _| x.min(y)),
        same_type("umax", "", UNSIGNED, |[x, y], _| x.max(y)),
        same_type("umin", "", UNSIGNED, |[x, y], _| x.min(y)),
        same_type("dx.sclamp", "", SIGNED, |[x, low, high], _| {
            x.max(low).min(high)
        }),
        same_type("dx.uclamp", "", UNSIGNED, |[x, low, high], _| {
            x.max(low).min(high)
        }),
        same_type("sadd.sat", "", SIGNED, |[x, y], bits| {
            clamp_signed(x + y, bits)
        }),
        same_type("ssub.sat", "", SIGNED, |[x, y], bits| {
            clamp_signed(x - y, bits)
        }),
        same_type("uadd.sat", "", UNSIGNED, |[x, y], bits| {
            (x + y).min((1 << bits) - 1)
        }),
        same_type("usub.sat", "", UNSIGNED, |[x, y], _| (x - y).max(0)),
    ];
    check(6, cases.into_iter().flatten());
}

#[test]
fn bit_counts_and_shifts() {
    let cases = [
        same_type("ctpop", "", UNSIGNED, |[x], _| x.count_ones().into()),
        same_type("ctlz", ", i1 false", UNSIGNED, |[x], bits| {
            (x.leading_zeros() + bits - 128).into()
        }),
        same_type("cttz", ", i1 false", UNSIGNED, |[x], bits| {
            x.trailing_zeros().min(bits).into()
        }),
        same_type("bitreverse", "", UNSIGNED, |[x], bits| {
            x.reverse_bits() >> (128 - bits)
        }),
        same_type("fshl", "", UNSIGNED, |[high, low, by], bits| {
            (high << bits | low) << (by % i128::from(bits)) >> bits
        }),
        same_type("fshr", "", UNSIGNED, |[high, low, by], bits| {
            (high << bits | low) >> (by % i128::from(bits))
        }),
    ];
    let swaps = [16, 32, 48, 64].map(|bits| {
        Case::lanewise(["", "bswap", ""], &[Int(bits)], &[Int(bits)], move |row| {
            vec![Want::Int((row[0].swap_bytes() >> (64 - bits)).into())]
        })
    });
    let of_nonzero = [
        ("ctlz", u32::leading_zeros as fn(u32) -> u32),
        ("cttz", u32::trailing_zeros),
    ]
    .map(|(name, count)| {
        Case::lanewise(
            ["", name, ", i1 true"],
            &[Int(32)],
            &[Int(32)],
            move |row| match row[0] {
                0 => vec![Want::Anything],
                x => vec![Want::Int(count(x as u32).into())],
            },
        )
    });
    check(
        6,
        cases
            .into_iter()
            .flatten()
            .chain(swaps.into_iter().chain(of_nonzero).flatten()),
    );
}

#[test]
fn overflow() {
    type Exact = fn(i128, i128) -> Option<i128>;
    let operations: [(&str, Exact); 3] = [
        ("add", i128::checked_add),
        ("sub", i128::checked_sub),
        ("mul", i128::checked_mul),
    ];
    let mut cases = Vec::new();
    for (name, exact) in operations {
        for ((letter, reading), ty) in [('s', SIGNED), ('u', UNSIGNED)]
            .into_iter()
            .flat_map(|it| WIDTHS.map(|bits| (it, Int(bits))))
        {
            let intrinsic = format!("{letter}{name}.with.overflow");
            cases.extend(Case::lanewise(
                ["", &intrinsic, ""],
                &[ty; 2],
                &[ty, Int(1)],
                move |row| {
                    let [x, y] = read(reading, ty, row);
                    let result = exact(x, y).unwrap_or(x.wrapping_mul(y));
                    vec![
                        Want::Int(result),
                        Want::Int((reading(ty, ty.wrap(result)) != result).into()),
                    ]
                },
            ));
        }
    }
    check(6, cases);
}

#[test]
fn comparisons() {
    let mut cases = Vec::new();
    for ty in WIDTHS.map(Int) {
        for (name, reading, result) in [
            ("scmp", SIGNED, Int(32)),
            ("scmp", SIGNED, Int(2)),
            ("ucmp", UNSIGNED, Int(16)),
        ] {
            cases.extend(Case::lanewise(
                ["", name, ""],
                &[ty; 2],
                &[result],
                move |row| {
                    let [x, y] = read(reading, ty, row);
                    vec![Want::Int(x.cmp(&y) as i128)]
                },
            ));
        }
        cases.extend(Case::lanewise(
            ["", "dx.sign", ""],
            &[ty],
            &[Int(32)],
            move |row| vec![Want::Int(ty.signed(row[0]).signum())],
        ));
    }
    check(6, cases);
}

#[test]
fn reductions() {
    type Combine = fn(i128, i128) -> i128;
    let family: [(&str, Reading, Combine); 9] = [
        ("add", UNSIGNED, i128::wrapping_add),
        ("mul", UNSIGNED, i128::wrapping_mul),
        ("and", UNSIGNED, |x, y| x & y),
        ("or", UNSIGNED, |x, y| x | y),
        ("xor", UNSIGNED, |x, y| x ^ y),
        ("smax", SIGNED, i128::max),
        ("smin", SIGNED, i128::min),
        ("umax", UNSIGNED, i128::max),
        ("umin", UNSIGNED, i128::min),
    ];
    let mut cases = Vec::new();
    for (ty, lanes) in [
        (Int(1), 4),
        (Int(8), 3),
        (Int(16), 2),
        (Int(32), 1),
        (Int(32), 4),
        (Int(64), 3),
    ] {
        for (name, reading, combine) in family {
            let name = format!("vector.reduce.{name}");
            cases.push(Case::call(
                ["", &name, ""],
                &[ty.by(lanes)],
                &[ty.by(0)],
                move |row| {
                    vec![Want::Int(
                        row.iter()
                            .map(|&it| reading(ty, it))
                            .reduce(combine)
                            .unwrap(),
                    )]
                },
            ));
        }
        for name in ["dx.sdot", "dx.udot"] {
            cases.push(Case::call(
                ["", name, ""],
                &[ty.by(lanes); 2],
                &[ty.by(0)],
                move |row| {
                    let products = (0..lanes).map(|lane| row[lane].wrapping_mul(row[lanes + lane]));
                    vec![Want::Int(products.fold(0, u64::wrapping_add).into())]
                },
            ));
        }
    }
    check(6, cases);
}

#[test]
fn any_and_all() {
    let mut cases = Vec::new();
    for ty in [Int(1), Int(16), Int(32), Int(64), Half, Float, Double] {
        for (lanes, name) in [(0, "dx.any"), (2, "dx.any"), (0, "dx.all"), (2, "dx.all")] {
            cases.push(Case::call(
                ["", name, ""],
                &[ty.by(lanes)],
                &[Int(1).by(0)],
                move |row| {
                    let set = row.iter().filter(|&&bits| ty.decode(bits) != 0.0).count();
                    vec![Want::Int(
                        (set >= if name == "dx.any" { 1 } else { row.len() }).into(),
                    )]
                },
            ));
        }
    }
    check(6, cases);
}

#[test]
fn bitcasts_that_change_the_number_of_lanes() {
    let pairs = [
        (Int(64).by(0), Int(32).by(2)),
        (Double.by(2), Half.by(8)),
        (Int(4).by(0), Int(1).by(4)),
        (Float.by(3), Int(24).by(4)),
        (Float.by(0), Int(32).by(1)),
    ];
    let cases = pairs
        .into_iter()
        .flat_map(|(a, b)| [(a, b), (b, a)])
        .map(|(from, to)| {
            Case::new(
                format!("%r0 = bitcast {from} %a0 to {to}"),
                &[from],
                &[to],
                move |row| {
                    let all = row
                        .iter()
                        .rfold(0, |all, &lane| all << from.scalar.bits() | i128::from(lane));
                    (0..)
                        .zip(to.scalars())
                        .map(|(lane, it)| Want::Int(all >> (lane * it.bits())))
                        .collect()
                },
            )
        });
    check(6, cases);
}
