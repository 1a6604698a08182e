//! Integers of more than 64 bits are computed in 32-bit words.
//!
//! No shader asks for them, but LLVM's optimiser makes them to move bits, and to sum a loop.

use rustc_hash::FxHashMap;

use crate::ir::{Builder, Instruction, IntPredicate, LiveFunction, Module, Opcode, Type, Value};

const MAX_BITS: u32 = 1024;

/// The lowest first. The bits of the last one beyond the integer's width are zero.
type Words<'ir> = Vec<Value<'ir>>;

fn is_long(ty: Type<'_>) -> bool {
    ty.bits()
        .is_some_and(|bits| (65..=MAX_BITS).contains(&bits))
}

fn word_count(ty: Type<'_>) -> usize {
    ty.bits().unwrap_or(0).div_ceil(32) as usize
}

/// Makes the long integers of `function` dead, unless they meet an operation that is not here.
pub(super) fn split<'ir>(module: &Module<'ir>, function: LiveFunction<'ir>) {
    let (mut known, mut phis) = (Known::default(), Vec::new());
    for old in function
        .reachable_blocks()
        .into_iter()
        .flat_map(|it| it.instructions())
    {
        if is_long(old.ty()) && old.opcode() == Opcode::Phi {
            let b = module.before(old);
            let words: Vec<_> = (0..word_count(old.ty()))
                .map(|_| b.phi(b.int(32)))
                .collect();
            known
                .0
                .insert(old.value(), words.iter().map(|it| it.value()).collect());
            phis.push((old, words));
        } else if is_long(old.ty()) {
            let b = module.before(old);
            if let Some(words) = known.compute(&b, old) {
                known.0.insert(old.value(), fit(&b, words, old.ty()));
            }
        } else if matches!(old.opcode(), Opcode::Trunc | Opcode::ICmp)
            && is_long(old.operand(0).ty())
            && let Some(new) = known.leave(&module.before(old), old)
        {
            old.replace_keeping_name(new);
        }
    }
    for (old, words) in phis {
        for (index, phi) in words.into_iter().enumerate() {
            phi.add_mapped_incoming(module, old, |b, value| known.words(b, value)[index]);
        }
    }
}

#[derive(Default)]
struct Known<'ir>(FxHashMap<Value<'ir>, Words<'ir>>);

impl<'ir> Known<'ir> {
    /// The words of any integer.
    fn words(&self, b: &Builder<'_, 'ir>, value: Value<'ir>) -> Words<'ir> {
        let word = |index| {
            b.resize(
                shifted(b, Opcode::LShr, value, 32 * index as u32),
                b.int(32),
                false,
            )
        };
        let known = self.0.get(&value).cloned();
        known.unwrap_or_else(|| (0..word_count(value.ty())).map(word).collect())
    }

    fn compute(&self, b: &Builder<'_, 'ir>, old: Instruction<'ir>) -> Option<Words<'ir>> {
        use Opcode::*;
        let (opcode, count) = (old.opcode(), word_count(old.ty()));
        let operand = |index| self.words(b, old.operand(index));
        let pairs = |first| operand(first).into_iter().zip(operand(first + 1));
        let amount = || {
            b.trunc(
                Some(old.operand(1)).filter(|it| it.is_constant())?,
                b.int(32),
            )
            .as_u32()
        };
        Some(match opcode {
            ZExt | Trunc => operand(0),
            And | Xor => pairs(0).map(|(x, y)| b.binary(opcode, x, y)).collect(),
            Or => pairs(0).map(|(x, y)| either(b, x, y)).collect(),
            Select => pairs(1)
                .map(|(x, y)| b.select(old.operand(0), x, y))
                .collect(),
            Shl => window(b, &operand(0), -i64::from(amount()?), count),
            LShr => window(b, &operand(0), amount()?.into(), count),
            Add => multiply_add(b, &operand(0), b.i32(1), operand(1)),
            Mul => (0..)
                .zip(operand(1))
                .fold(vec![b.i32(0); count], |sum, (index, factor)| {
                    multiply_add(b, &window(b, &operand(0), -32 * index, count), factor, sum)
                }),
            _ => return None,
        })
    }

    /// A truncation or a test for equality.
    fn leave(&self, b: &Builder<'_, 'ir>, old: Instruction<'ir>) -> Option<Value<'ir>> {
        let (words, ty) = (self.words(b, old.operand(0)), old.ty());
        if old.opcode() == Opcode::Trunc {
            let low = b.resize(words[0], ty, false);
            return Some(match word_count(ty) {
                1 => low,
                _ => either(
                    b,
                    low,
                    shifted(b, Opcode::Shl, b.resize(words[1], ty, false), 32),
                ),
            });
        }
        let predicate = Some(old.int_predicate())
            .filter(|it| matches!(it, IntPredicate::Eq | IntPredicate::Ne))?;
        let differences = words
            .into_iter()
            .zip(self.words(b, old.operand(1)))
            .map(|(x, y)| b.xor(x, y));
        Some(b.icmp(
            predicate,
            differences.reduce(|x, y| either(b, x, y))?,
            b.i32(0),
        ))
    }
}

/// Cuts or fills `words` to the width of `ty`.
fn fit<'ir>(b: &Builder<'_, 'ir>, mut words: Words<'ir>, ty: Type<'ir>) -> Words<'ir> {
    words.resize(word_count(ty), b.i32(0));
    if let (Some(last), spare @ 1..) =
        (words.last_mut(), ty.bits().unwrap_or(0).wrapping_neg() % 32)
    {
        *last = b.and(*last, b.i32(u32::MAX >> spare));
    }
    words
}

/// `count` words from bit `start` on, with zeros outside `words`.
fn window<'ir>(b: &Builder<'_, 'ir>, words: &[Value<'ir>], start: i64, count: usize) -> Words<'ir> {
    let (first, bits) = (start.div_euclid(32), start.rem_euclid(32) as u32);
    let at = |index: i64| {
        usize::try_from(index)
            .ok()
            .and_then(|it| words.get(it).copied())
            .unwrap_or(b.i32(0))
    };
    let word = |index| match bits {
        0 => at(index),
        _ => either(
            b,
            shifted(b, Opcode::LShr, at(index), bits),
            shifted(b, Opcode::Shl, at(index + 1), 32 - bits),
        ),
    };
    (first..).take(count).map(word).collect()
}

/// `words * factor + sum`
fn multiply_add<'ir>(
    b: &Builder<'_, 'ir>,
    words: &[Value<'ir>],
    factor: Value<'ir>,
    sum: Words<'ir>,
) -> Words<'ir> {
    let wide = |word| b.zext(word, b.int(64));
    let mut carry = b.int(64).zero();
    let word = |(&word, earlier)| {
        let total = b.add(b.add(b.mul(wide(word), wide(factor)), wide(earlier)), carry);
        carry = shifted(b, Opcode::LShr, total, 32);
        b.trunc(total, b.int(32))
    };
    words.iter().zip(sum).map(word).collect()
}

fn shifted<'ir>(b: &Builder<'_, 'ir>, opcode: Opcode, value: Value<'ir>, bits: u32) -> Value<'ir> {
    match bits {
        0 => value,
        _ => b.binary(opcode, value, value.ty().const_int(bits.into())),
    }
}

fn either<'ir>(b: &Builder<'_, 'ir>, left: Value<'ir>, right: Value<'ir>) -> Value<'ir> {
    match (left.is_zero(), right.is_zero()) {
        (true, _) => right,
        (_, true) => left,
        _ => b.or(left, right),
    }
}
