//! Integers that are wider than the target's are computed in 32-bit words.
//!
//! No shader asks for an `i96` or an `i33`, but LLVM's optimiser makes them to move bits and to sum a
//! loop. It also makes an `i64` of any two words, and not every device has that type. So unless the
//! shader really computes with `i64`, `trunc (lshr (or (zext %a), (shl (zext %b), 32)), 32)` becomes `%b`.

use rustc_hash::FxHashMap;

use super::remove_dead_code;
use crate::ir::{Builder, Instruction, IntPredicate, LiveFunction, Module, Opcode, Type, Value};

const MAX_BITS: u32 = 1024;

/// The lowest first. The bits of the last one beyond the integer's width are zero.
type Words<'ir> = Vec<Value<'ir>>;

fn word_count(ty: Type<'_>) -> usize {
    ty.bits().unwrap_or(0).div_ceil(32) as usize
}

/// Removes the integers of over `widest` bits, unless they meet an operation that is not here.
pub(crate) fn split<'ir>(module: &Module<'ir>, function: LiveFunction<'ir>, widest: u32) {
    let long = Some(widest + 1)..=Some(MAX_BITS);
    let is_long = |ty: Type<'_>| ty.is_int() && long.contains(&ty.bits());
    let (mut known, mut phis) = (SplitValues::default(), Vec::new());
    for old in function.reachable_instructions() {
        let b = module.before(old);
        if is_long(old.ty()) && old.opcode() == Opcode::Phi {
            let words: Vec<_> = (0..word_count(old.ty()))
                .map(|_| b.phi(b.int(32)))
                .collect();
            known
                .0
                .insert(old.value(), words.iter().map(|it| it.value()).collect());
            phis.push((old, words));
        } else if is_long(old.ty()) {
            if let Some(words) = known.compute(&b, old) {
                known.0.insert(old.value(), fit(&b, words, old.ty()));
            }
        } else if old.operands().next().is_some_and(|it| is_long(it.ty()))
            && let Some(new) = known.narrow_result(&b, old)
        {
            old.replace_keeping_name(new);
        }
    }
    for (old, words) in phis {
        for (index, phi) in words.into_iter().enumerate() {
            phi.add_mapped_incoming(module, old, |b, value| known.words(b, value)[index]);
        }
    }
    if !known.0.is_empty() {
        remove_dead_code(*function);
    }
}

#[derive(Default)]
struct SplitValues<'ir>(FxHashMap<Value<'ir>, Words<'ir>>);

impl<'ir> SplitValues<'ir> {
    /// The words of any integer.
    fn words(&self, b: &Builder<'_, 'ir>, value: Value<'ir>) -> Words<'ir> {
        let from_word = |index| b.shift(Opcode::LShr, value, 32 * index as u32);
        let word = |index| b.resize(from_word(index), b.int(32), false);
        let known = self.0.get(&value).cloned();
        known.unwrap_or_else(|| (0..word_count(value.ty())).map(word).collect())
    }

    /// `count` words of `value`, sign-extended.
    fn signed_words(&self, b: &Builder<'_, 'ir>, value: Value<'ir>, count: usize) -> Words<'ir> {
        let (mut words, spare) = (self.words(b, value), spare_bits(value.ty()));
        let last = words.len() - 1;
        words[last] = b.shift(
            Opcode::AShr,
            b.shift(Opcode::Shl, words[last], spare),
            spare,
        );
        words.resize(count, b.ashr(words[last], b.i32(31)));
        words
    }

    fn compute(&self, b: &Builder<'_, 'ir>, old: Instruction<'ir>) -> Option<Words<'ir>> {
        use Opcode::*;
        let (opcode, count) = (old.opcode(), word_count(old.ty()));
        let operand = |index| self.words(b, old.operand(index));
        let pairs = |first| operand(first).into_iter().zip(operand(first + 1));
        let constant = || Some(old.operand(1)).filter(|it| it.is_constant());
        let amount = || b.trunc(constant()?, b.int(32)).as_u32();
        Some(match opcode {
            ZExt | Trunc => operand(0),
            SExt => self.signed_words(b, old.operand(0), count),
            BitCast if old.operand(0).ty() == b.double() => {
                let pair = b.call_intrinsic("llvm.dx.splitdouble", &[b.int(32)], &[old.operand(0)]);
                vec![b.extract_value(pair, 0), b.extract_value(pair, 1)]
            }
            AShr => {
                let extended = self.signed_words(b, old.operand(0), 2 * count);
                window(b, &extended, amount()?.into(), count)
            }
            And | Xor => pairs(0).map(|(x, y)| b.binary(opcode, x, y)).collect(),
            Or => pairs(0).map(|(x, y)| either(b, x, y)).collect(),
            Select => pairs(1)
                .map(|(x, y)| b.select(old.operand(0), x, y))
                .collect(),
            Shl => window(b, &operand(0), -i64::from(amount()?), count),
            LShr => window(b, &operand(0), amount()?.into(), count),
            Add => add(b, &operand(0), &operand(1), b.i32(0)),
            Sub => {
                let inverted = operand(1).into_iter().map(|it| b.not(it));
                add(b, &operand(0), &Vec::from_iter(inverted), b.i32(1))
            }
            Mul => (0..)
                .zip(operand(1))
                .fold(vec![b.i32(0); count], |sum, (index, factor)| {
                    let words = window(b, &operand(0), -32 * index, count);
                    let (low, high): (Vec<_>, Vec<_>) =
                        words.into_iter().map(|it| multiply(b, it, factor)).unzip();
                    let sum = add(b, &sum, &low, b.i32(0));
                    add(b, &sum, &window(b, &high, -32, count), b.i32(0))
                }),
            _ => return None,
        })
    }

    /// The result of a truncation, a comparison or a cast to `double`.
    fn narrow_result(&self, b: &Builder<'_, 'ir>, old: Instruction<'ir>) -> Option<Value<'ir>> {
        let (words, ty) = (|| self.words(b, old.operand(0)), old.ty());
        Some(match old.opcode() {
            Opcode::BitCast if ty == b.double() => {
                b.call_intrinsic("llvm.dx.asdouble", &[b.int(32)], &words())
            }
            Opcode::Trunc => {
                let needed = (0..).zip(words()).take(word_count(ty));
                let placed = needed.map(|(index, word)| {
                    b.shift(Opcode::Shl, b.resize(word, ty, false), 32 * index)
                });
                placed.reduce(|low, high| either(b, low, high))?
            }
            Opcode::ICmp => self.compare(b, old),
            _ => return None,
        })
    }

    fn compare(&self, b: &Builder<'_, 'ir>, old: Instruction<'ir>) -> Value<'ir> {
        let (predicate, count) = (old.int_predicate(), word_count(old.operand(0).ty()));
        let [left, right] = [0, 1].map(|side| match predicate.is_signed() {
            true => self.signed_words(b, old.operand(side), count),
            false => self.words(b, old.operand(side)),
        });
        if matches!(predicate, IntPredicate::Eq | IntPredicate::Ne) {
            let differences = left.into_iter().zip(right).map(|(x, y)| b.xor(x, y));
            let any = differences.fold(b.i32(0), |x, y| either(b, x, y));
            return b.icmp(predicate, any, b.i32(0));
        }
        // The highest word that differs decides. Only the last one has a sign.
        let decide = |at: usize| match at + 1 == count {
            true => b.icmp(predicate, left[at], right[at]),
            false => b.icmp(predicate.unsigned(), left[at], right[at]),
        };
        (1..count).fold(decide(0), |lower, at| {
            let are_equal = b.icmp(IntPredicate::Eq, left[at], right[at]);
            b.select(are_equal, lower, decide(at))
        })
    }
}

/// How many bits of its last word an integer does not use.
fn spare_bits(ty: Type<'_>) -> u32 {
    ty.bits().unwrap_or(0).wrapping_neg() % 32
}

/// Cuts or fills `words` to the width of `ty`.
fn fit<'ir>(b: &Builder<'_, 'ir>, mut words: Words<'ir>, ty: Type<'ir>) -> Words<'ir> {
    words.resize(word_count(ty), b.i32(0));
    if let (Some(last), spare @ 1..) = (words.last_mut(), spare_bits(ty)) {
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
            b.shift(Opcode::LShr, at(index), bits),
            b.shift(Opcode::Shl, at(index + 1), 32 - bits),
        ),
    };
    (first..).take(count).map(word).collect()
}

/// `left + right + carry`, where the carry is 0 or 1.
fn add<'ir>(
    b: &Builder<'_, 'ir>,
    left: &[Value<'ir>],
    right: &[Value<'ir>],
    mut carry: Value<'ir>,
) -> Words<'ir> {
    let add_with_carry = |x: Value<'ir>, y: Value<'ir>| {
        if x.is_zero() || y.is_zero() {
            return (either(b, x, y), b.i32(0));
        }
        let sum = b.add(x, y);
        (sum, b.zext(b.icmp(IntPredicate::Ult, sum, x), b.int(32)))
    };
    let word = |(&x, &y)| {
        let (partial, first) = add_with_carry(x, y);
        let (sum, second) = add_with_carry(partial, carry);
        carry = either(b, first, second);
        sum
    };
    left.iter().zip(right).map(word).collect()
}

/// The low and the high word of a product, from the products of the halves.
fn multiply<'ir>(b: &Builder<'_, 'ir>, x: Value<'ir>, y: Value<'ir>) -> (Value<'ir>, Value<'ir>) {
    if x.is_zero() || y.is_zero() {
        return (b.i32(0), b.i32(0));
    }
    let (low, high) = (|it| b.and(it, b.i32(0xFFFF)), |it| b.lshr(it, b.i32(16)));
    let ([x0, y0], [x1, y1]) = ([x, y].map(low), [x, y].map(high));
    // Neither sum can pass 32 bits.
    let first = b.add(b.mul(x1, y0), high(b.mul(x0, y0)));
    let second = b.add(b.mul(x0, y1), low(first));
    let (product, upper) = (b.mul(x, y), b.add(b.mul(x1, y1), high(first)));
    (product, b.add(upper, high(second)))
}

fn either<'ir>(b: &Builder<'_, 'ir>, left: Value<'ir>, right: Value<'ir>) -> Value<'ir> {
    match (left.is_zero(), right.is_zero()) {
        (true, _) => right,
        (_, true) => left,
        _ => b.or(left, right),
    }
}
