//! A piece of code, the inputs to try, and what must come out.

use fastrand::Rng;

use crate::host;
use crate::number::{Scalar, Type};

const RANDOM_ROWS: usize = 400;

/// What one lane of a result must be.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Want {
    /// This integer, wrapped to the type.
    Int(i128),
    /// This number, rounded to the type. Any NaN equals any other, and -0 differs from +0.
    Exactly(f64),
    /// Within the type's tolerance, relative to this number. Zeros and infinities are exact.
    Near(f64),
    /// Within the type's tolerance, relative to the size of moderate inputs.
    Roughly(f64),
    /// The input is outside the intrinsic's definition.
    Anything,
}

impl Want {
    fn accepts(self, ty: Scalar, bits: u64) -> bool {
        let (got, tolerance) = (
            ty.decode(bits),
            if ty == Scalar::Half { 2e-2 } else { 3e-5 },
        );
        match self {
            Self::Int(wanted) => bits == ty.wrap(wanted),
            Self::Exactly(wanted) => bits == ty.encode(wanted) || (got.is_nan() && wanted.is_nan()),
            Self::Near(wanted) if wanted.is_normal() => {
                let (size, slack) = (wanted.abs(), tolerance * wanted.abs() + ty.least_normal());
                let [low, high] = [size - slack, size + slack].map(|it| ty.decode(ty.encode(it)));
                got.signum() == wanted.signum() && (low..=high).contains(&got.abs())
            }
            Self::Near(wanted) => Self::Exactly(wanted).accepts(ty, bits),
            Self::Roughly(wanted) => (got - wanted).abs() <= 4.0 * tolerance,
            Self::Anything => true,
        }
    }
}

type Reference = Box<dyn Fn(&[u64]) -> Vec<Want>>;

pub(crate) struct Case {
    /// Instructions that compute `%r0`, `%r1` and so on from `%a0`, `%a1` and so on.
    pub code: String,
    /// What the code needs declared.
    pub declaration: String,
    pub args: Vec<Type>,
    pub results: Vec<Type>,
    /// From all lanes of all arguments to all lanes of all results.
    pub reference: Reference,
    /// Leaves out edge values, for a formula that promises nothing there.
    pub moderate: bool,
}

impl Case {
    pub(crate) fn new(
        code: String,
        args: &[Type],
        results: &[Type],
        reference: impl Fn(&[u64]) -> Vec<Want> + 'static,
    ) -> Self {
        Self {
            code,
            declaration: String::new(),
            args: args.to_vec(),
            results: results.to_vec(),
            reference: Box::new(reference),
            moderate: false,
        }
    }

    /// A call to `llvm.NAME`. `flags` go before it, and `tail` after its arguments.
    pub(crate) fn call(
        [flags, name, tail]: [&str; 3],
        args: &[Type],
        results: &[Type],
        reference: impl Fn(&[u64]) -> Vec<Want> + 'static,
    ) -> Self {
        let list: Vec<_> = args
            .iter()
            .enumerate()
            .map(|(i, ty)| format!("{ty} %a{i}"))
            .collect();
        let call = format!("@llvm.{name}({}{tail})", list.join(", "));
        let code = match results {
            [first, second] => {
                let pair = format!("{{{first}, {second}}}");
                format!(
                    "%pair = call {pair} {call}
                     %r0 = extractvalue {pair} %pair, 0
                     %r1 = extractvalue {pair} %pair, 1"
                )
            }
            _ => format!("%r0 = call {flags} {} {call}", results[0]),
        };
        Self::new(code, args, results, reference)
    }

    /// The scalar and a vector form of a call that treats each lane alone.
    pub(crate) fn lanewise(
        call: [&str; 3],
        args: &[Scalar],
        results: &[Scalar],
        reference: impl Fn(&[u64]) -> Vec<Want> + Clone + 'static,
    ) -> [Self; 2] {
        [0, 2].map(|lanes| {
            let types =
                |scalars: &[Scalar]| scalars.iter().map(|it| it.by(lanes)).collect::<Vec<_>>();
            let (reference, count, fields) = (reference.clone(), lanes.max(1), results.len());
            Self::call(call, &types(args), &types(results), move |row| {
                let of_lane = |lane| {
                    reference(
                        &row[lane..]
                            .iter()
                            .step_by(count)
                            .copied()
                            .collect::<Vec<_>>(),
                    )
                };
                let lanes: Vec<_> = (0..count).map(of_lane).collect();
                (0..fields)
                    .flat_map(|field| lanes.iter().map(move |it| it[field]))
                    .collect()
            })
        })
    }

    pub(crate) fn declaring(self, declaration: String) -> Self {
        Self {
            declaration,
            ..self
        }
    }

    pub(crate) fn moderate(self) -> Self {
        Self {
            moderate: true,
            ..self
        }
    }

    /// Every pair of edge values in the first two lanes, and random rows.
    fn rows(&self, rng: &mut Rng) -> Vec<Vec<u64>> {
        let scalars: Vec<_> = self.args.iter().flat_map(|it| it.scalars()).collect();
        let draw = if self.moderate {
            Scalar::moderate
        } else {
            Scalar::random
        };
        let mut random_row = || scalars.iter().map(|&it| draw(it, rng)).collect::<Vec<_>>();
        let mut rows: Vec<_> = (0..RANDOM_ROWS).map(|_| random_row()).collect();
        if !self.moderate {
            let edges: Vec<_> = scalars.iter().map(|it| it.edges()).collect();
            let second = edges.get(1).map_or(1, Vec::len);
            for index in 0..edges[0].len() * second {
                let places = [index / second, index % second].into_iter();
                let places = places.chain(std::iter::repeat_with(|| rng.usize(..)));
                rows.push(
                    edges
                        .iter()
                        .zip(places)
                        .map(|(it, at)| it[at % it.len()])
                        .collect(),
                );
            }
        }
        rows
    }
}

/// Runs the cases for shader model 6.`minor`, and fails with the first wrong row of each.
pub(crate) fn check(minor: u32, cases: impl IntoIterator<Item = Case>) {
    let mut rng = Rng::with_seed(6);
    let runs: Vec<_> = cases
        .into_iter()
        .map(|case| (case.rows(&mut rng), case))
        .collect();
    assert!(!runs.is_empty());
    let mut outputs = host::run(minor, &runs).into_iter();
    let mut failures = Vec::new();
    for (rows, case) in &runs {
        let types: Vec<_> = case.results.iter().flat_map(|it| it.scalars()).collect();
        let mut failure = None;
        for row in rows {
            let (got, wanted): (Vec<_>, _) = (
                outputs.by_ref().take(types.len()).collect(),
                (case.reference)(row),
            );
            assert_eq!((got.len(), wanted.len()), (types.len(), types.len()));
            if !(0..types.len()).all(|lane| wanted[lane].accepts(types[lane], got[lane])) {
                failure.get_or_insert_with(|| {
                    format!(
                        "{}\n  on {row:x?} gives {got:x?}, not {wanted:?}",
                        case.code
                    )
                });
            }
        }
        failures.extend(failure);
    }
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}
