//! Gives new check lines the variable names of the old ones, so that unchanged lines stay unchanged.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet, FxHasher};

use super::chain::{Pair, rising_pairs};
use super::names::{Name, Names};
use super::shapes::Shapes;

/// Each round may settle just two lines of a gap, so rounds alone are quadratic. After this many
/// lines have been looked at, plus a few times the input, gaps are paired from their ends instead.
const EFFORT: usize = 100_000;
/// More rival groups than this add time and hardly ever hold the winner.
const MOST_GROUPS: usize = 256;

/// The old and the new lines between two settled pairs.
type Gap = (Range<usize>, Range<usize>);

/// The name that each variable of `new` should go by. Those in `fixed` keep theirs.
pub(super) fn rename(
    old: &Shapes,
    new: &Shapes,
    fixed: FxHashSet<Name>,
    names: &mut Names,
) -> FxHashMap<Name, Name> {
    let mut settled = Renaming {
        to: fixed.iter().map(|&it| (it, it)).collect(),
        taken: fixed,
    };
    for &name in old
        .all_variables()
        .iter()
        .filter(|&&name| names.is_reserved(name))
    {
        settled.taken.insert(name);
    }
    let mut matcher = Matcher { old, new, settled };
    matcher.run();

    let Renaming { mut to, mut taken } = matcher.settled;
    let mut left_over = new.all_variables().to_vec();
    left_over.retain(|&name| !to.contains_key(&name) && to.insert(name, name).is_none());
    let mut given = left_over.clone();
    names.share_out(&mut given, &mut taken);
    to.extend(left_over.into_iter().zip(given));
    to
}

/// A one-to-one map from new names to old ones.
#[derive(Default)]
struct Renaming {
    to: FxHashMap<Name, Name>,
    taken: FxHashSet<Name>,
}

impl Renaming {
    fn allows(&self, &(new, old): &(Name, Name)) -> bool {
        self.to
            .get(&new)
            .map_or_else(|| !self.taken.contains(&old), |&given| given == old)
    }

    fn extend(&mut self, wishes: impl IntoIterator<Item = (Name, Name)>) {
        for (new, old) in wishes {
            self.to.insert(new, old);
            self.taken.insert(old);
        }
    }
}

/// Pairs of lines that can all be made equal at once.
#[derive(Default)]
struct Group {
    pairs: Vec<Pair>,
    renaming: Renaming,
}

struct Matcher<'a> {
    old: &'a Shapes,
    new: &'a Shapes,
    settled: Renaming,
}

impl Matcher<'_> {
    fn run(&mut self) {
        let mut effort = EFFORT + 4 * (self.old.len() + self.new.len());
        let mut gaps: Vec<Gap> = vec![(0..self.old.len(), 0..self.new.len())];
        while let Some((old, new)) = gaps.pop() {
            if old.is_empty() || new.is_empty() {
                continue;
            }
            let Some(left) = effort.checked_sub(old.len() + new.len()) else {
                self.pair_from_the_ends((old, new));
                continue;
            };
            effort = left;
            let Some(group) = self.largest_group((old.clone(), new.clone())) else {
                continue;
            };
            self.settled.extend(group.renaming.to);
            // Backwards, so that the first gap is on top of the stack.
            let mut end = (old.end, new.end);
            for &pair in group.pairs.iter().rev() {
                gaps.push((pair.0 + 1..end.0, pair.1 + 1..end.1));
                end = pair;
            }
            gaps.push((old.start..end.0, new.start..end.1));
        }
    }

    fn largest_group(&self, (old, new): Gap) -> Option<Group> {
        let old_name = |name| self.settled.taken.get(&name).copied();
        let new_name = |name| self.settled.to.get(&name).copied();
        let old_keys: Vec<_> = old
            .clone()
            .map(|line| key(self.old, line, old_name))
            .collect();
        let new_keys: Vec<_> = new
            .clone()
            .map(|line| key(self.new, line, new_name))
            .collect();

        let mut groups: Vec<Group> = Vec::new();
        for (in_old, in_new) in rising_pairs(&old_keys, &new_keys) {
            let pair = (old.start + in_old, new.start + in_new);
            let Some(wishes) = self.wishes(pair) else {
                continue;
            };
            let mut best: Option<usize> = None;
            for (index, group) in groups.iter().enumerate() {
                let larger = best.is_none_or(|best| group.pairs.len() > groups[best].pairs.len());
                if larger && wishes.iter().all(|wish| group.renaming.allows(wish)) {
                    best = Some(index);
                }
            }
            if best.is_none() && groups.len() < MOST_GROUPS {
                best = Some(groups.len());
                groups.push(Group::default());
            }
            if let Some(best) = best {
                groups[best].pairs.push(pair);
                groups[best].renaming.extend(wishes);
            }
        }
        groups
            .into_iter()
            .rev()
            .max_by_key(|group| group.pairs.len())
    }

    /// The renamings that would make two lines equal, unless they contradict each other or the
    /// settled ones.
    fn wishes(&self, (old, new): Pair) -> Option<Vec<(Name, Name)>> {
        let olds = self.old.variables(old).iter().copied();
        let mut own = Renaming::default();
        for wish in self.new.variables(new).iter().copied().zip(olds) {
            if !self.settled.allows(&wish) || !own.allows(&wish) {
                return None;
            }
            own.extend([wish]);
        }
        Some(own.to.into_iter().collect())
    }

    fn pair_from_the_ends(&mut self, (old, new): Gap) {
        let mut settle = |pair: Pair| {
            let alike = self.old.hash(pair.0) == self.new.hash(pair.1);
            let wishes = self.wishes(pair).filter(|_| alike);
            wishes.map(|wishes| self.settled.extend(wishes)).is_some()
        };
        let head = old
            .clone()
            .zip(new.clone())
            .take_while(|&pair| settle(pair))
            .count();
        let mut tail = old.skip(head).rev().zip(new.skip(head).rev());
        while tail.next().is_some_and(&mut settle) {}
    }
}

/// A line's text with the names that are settled so far.
fn key(shapes: &Shapes, line: usize, settled: impl Fn(Name) -> Option<Name>) -> u64 {
    let mut hasher = FxHasher::default();
    shapes.hash(line).hash(&mut hasher);
    shapes
        .variables(line)
        .iter()
        .for_each(|&name| settled(name).hash(&mut hasher));
    hasher.finish()
}
