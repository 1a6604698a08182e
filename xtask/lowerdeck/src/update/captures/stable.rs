//! Gives new check lines the variable names of the old ones, so that unchanged lines stay so.
//!
//! Unnamed values are captured by their number, so one new instruction would rename all below it:
//!
//! ```text
//! old checks                  natural names                 stable names
//!                             [[TMP1:%.*]] = freeze ...     [[TMP3:%.*]] = freeze ...
//! [[TMP1:%.*]] = load ...     [[TMP2:%.*]] = load ...       [[TMP1:%.*]] = load ...
//! [[TMP2:%.*]] = neg [[TMP1]] [[TMP3:%.*]] = neg [[TMP2]]   [[TMP2:%.*]] = neg [[TMP1]]
//! ```
//!
//! With their variables blanked out, old and new lines are paired as in a diff. A pair asks for
//! the renamings that would make its lines equal, here `TMP2` to `TMP1`. Pairs whose requests fit
//! together form a group, and the largest group's names are settled. That tells more lines apart,
//! so the search is repeated in each gap between its pairs. Variables that are left keep their
//! natural name, or count its number up until it is free. The steps are those of LLVM's script,
//! since both must choose the same names.

use std::cmp::Reverse;
use std::hash::{Hash, Hasher};
use std::iter::zip;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet, FxHasher};

use super::names::{Name, Names};
use super::pairing::{Pair, rising_pairs};
use super::shapes::Shapes;

/// Each round may settle just two lines of a gap, so rounds alone are quadratic. After this many
/// lines have been looked at, on top of one round, gaps are paired from their ends instead.
const MAX_EFFORT: usize = 100_000;
/// Further groups would cost time, and hardly ever be the largest.
const MAX_GROUPS: usize = 256;

/// The old and the new lines between two settled pairs.
type Gap = (Range<usize>, Range<usize>);

/// The name that each variable of `new` should go by. Those in `fixed` keep theirs. Lines written
/// with these names get the same names again.
pub(crate) fn rename(old: &Shapes, new: &Shapes, fixed: &[Name], names: &mut Names) -> NameMap {
    let mut start = Renaming::default();
    start.extend(fixed.iter().map(|&name| (name, name)));
    let old_names = old.all_variables().iter();
    start
        .taken
        .extend(old_names.filter(|&&it| names.is_reserved(it)));
    let mut matcher = Matcher {
        old,
        new,
        settled: start.clone(),
    };
    if matcher.pair_in_step() {
        return matcher.settled.completed(new, names);
    }
    matcher.settled = start.clone();
    matcher.pair_gap_by_gap();
    let renamed = matcher.settled.completed(new, names);
    // The next update will pair all lines in step, and name afresh the variables that appear only
    // in unpairable lines. Do the same now, so that it changes nothing.
    let paired = new.pairable().flat_map(|line| new.variables(line));
    start.extend(paired.map(|name| (*name, renamed[name])));
    start.completed(new, names)
}

type NameMap = FxHashMap<Name, Name>;

/// A one-to-one map from new names to old ones.
#[derive(Clone, Default)]
struct Renaming {
    to: NameMap,
    taken: FxHashSet<Name>,
}

impl Renaming {
    fn allows(&self, &(new, old): &(Name, Name)) -> bool {
        self.to
            .get(&new)
            .map_or_else(|| !self.taken.contains(&old), |&given| given == old)
    }

    fn extend(&mut self, requests: impl IntoIterator<Item = (Name, Name)>) {
        for (new, old) in requests {
            if self.to.insert(new, old).is_none() {
                self.taken.insert(old);
            }
        }
    }

    /// Lets each variable that has no name yet keep its own, or the next free one.
    fn completed(mut self, new: &Shapes, names: &mut Names) -> NameMap {
        let mut left_over = new.all_variables().to_vec();
        left_over
            .retain(|&name| !self.to.contains_key(&name) && self.to.insert(name, name).is_none());
        let mut given = left_over.clone();
        names.make_distinct(given.iter_mut().collect(), &mut self.taken);
        self.to.extend(left_over.into_iter().zip(given));
        self.to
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

impl<'a> Matcher<'a> {
    /// The renamings, from new to old, that would make two lines equal.
    fn requests(&self, (old, new): Pair) -> impl Iterator<Item = (Name, Name)> + use<'a> {
        zip(self.new.variables(new), self.old.variables(old)).map(|(new, old)| (*new, *old))
    }

    /// Settles the usual case in linear time, and says whether this is it: only names differ.
    fn pair_in_step(&mut self) -> bool {
        let (old, new) = (self.old, self.new);
        old.written().count() == new.written().count()
            && zip(old.written(), new.written())
                .all(|pair| new.is_unpairable(pair.1) || self.settle(pair))
    }

    /// Makes two lines equal, as far as the settled names allow, and says whether they are.
    fn settle(&mut self, pair: Pair) -> bool {
        self.old.hash(pair.0) == self.new.hash(pair.1)
            && self.requests(pair).all(|request| {
                let allowed = self.settled.allows(&request);
                self.settled.extend(allowed.then_some(request));
                allowed
            })
    }

    fn pair_gap_by_gap(&mut self) {
        let mut effort = MAX_EFFORT + self.old.len() + self.new.len();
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
        let old_keys = Vec::from_iter(old.clone().map(|line| key(self.old, line, old_name)));
        let new_keys = Vec::from_iter(new.clone().map(|line| key(self.new, line, new_name)));

        let mut groups: Vec<Group> = Vec::new();
        let mut wanted = Vec::new();
        for (in_old, in_new) in rising_pairs(&old_keys, &new_keys) {
            let pair = (old.start + in_old, new.start + in_new);
            // The keys are equal, so the settled names in the two lines are.
            wanted.clear();
            wanted.extend(self.requests(pair).filter(|it| new_name(it.0).is_none()));
            if !is_one_to_one(&mut wanted) {
                continue;
            }
            let mut best: Option<usize> = None;
            for (index, group) in groups.iter().enumerate() {
                let larger = best.is_none_or(|best| group.pairs.len() > groups[best].pairs.len());
                if larger && wanted.iter().all(|request| group.renaming.allows(request)) {
                    best = Some(index);
                }
            }
            if best.is_none() && groups.len() < MAX_GROUPS {
                best = Some(groups.len());
                groups.push(Group::default());
            }
            if let Some(best) = best {
                groups[best].pairs.push(pair);
                groups[best].renaming.extend(wanted.iter().copied());
            }
        }
        // Of several largest groups, this is the first.
        groups.into_iter().min_by_key(|it| Reverse(it.pairs.len()))
    }

    fn pair_from_the_ends(&mut self, (old, new): Gap) {
        let from_start = zip(old.clone(), new.clone());
        let head = from_start.take_while(|&pair| self.settle(pair)).count();
        let mut tail = old.skip(head).rev().zip(new.skip(head).rev());
        while tail.next().is_some_and(|pair| self.settle(pair)) {}
    }
}

fn is_one_to_one(requests: &mut Vec<(Name, Name)>) -> bool {
    requests.sort_unstable();
    requests.dedup();
    let one_each = requests.array_windows().all(|[one, next]| one.0 != next.0);
    requests.sort_unstable_by_key(|&(_, old)| old);
    one_each && requests.array_windows().all(|[one, next]| one.1 != next.1)
}

/// A line's text with the names that are settled so far.
fn key(shapes: &Shapes, line: usize, settled: impl Fn(Name) -> Option<Name>) -> u64 {
    let mut hasher = FxHasher::default();
    shapes.hash(line).hash(&mut hasher);
    for &name in shapes.variables(line) {
        settled(name).hash(&mut hasher);
    }
    hasher.finish()
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    fn is_variable(word: &&str) -> bool {
        word.starts_with(char::is_uppercase)
    }

    /// `; ` parts the lines, a word in capitals is a variable, and `!` makes a line unpairable.
    fn shapes(text: &str, names: &mut Names) -> Shapes {
        let mut shapes = Shapes::default();
        for line in text.split("; ") {
            let (variables, words): (Vec<_>, Vec<_>) = line.split(' ').partition(is_variable);
            let variables = variables.into_iter().map(|name| names.intern(name));
            shapes.push((!line.contains('!')).then_some(&words.concat()), variables);
        }
        shapes
    }

    #[track_caller]
    fn check(old: &str, new: &str, expected: &str) {
        let names = &mut Names::default();
        let renamed = rename(&shapes(old, names), &shapes(new, names), &[], names);
        let mut word = |word| match is_variable(&word) {
            true => {
                let name = renamed[&names.intern(word)];
                names.text(name).to_owned()
            }
            false => word.to_owned(),
        };
        let mut lines = new
            .split("; ")
            .map(|it| it.split(' ').map(&mut word).join(" "));
        assert_eq!(lines.join("; "), expected);
    }

    #[test]
    fn equal_lines_keep_their_names_and_new_ones_count_up() {
        check("A x; B y", "P y; Q z", "B y; Q z");
        check("A x; B y A", "A z; B x; C y B", "A1 z; A x; B y A");
        check("T1 x; T2 y", "T1 z; T2 x; T3 y", "T3 z; T1 x; T2 y");
    }

    #[test]
    fn lines_in_step_keep_their_names_however_alike_they_are() {
        let old = "A x; B x; C x; D x; E x; F y";
        check(old, "P x; Q x; R x; S x; T x; U y", old);
        let new = "P x; Q x; R x; S x; T x; U !";
        check(old, new, "A x; B x; C x; D x; E x; U !");
    }

    #[test]
    fn a_pair_that_contradicts_itself_names_nothing() {
        check("add A A", "add P Q", "add P Q");
        check("add A B", "add P P", "add P P");
    }

    #[test]
    fn the_largest_group_of_pairs_wins_and_the_first_on_a_tie() {
        check("a A; b B; c B", "a P; b P; c P", "a B; b B; c B");
        check("a A; b A; c A", "a P; b Q; c Q", "a P; b A; c A");
        check("a A; b B", "a P; b P", "a A; b A");
    }

    #[test]
    fn a_pair_that_fits_several_groups_joins_the_largest() {
        let (old, new) = ("a A; b B; c B; d D; e A", "a P; b P; c P; d Q; e P");
        check(old, new, "a B; b B; c B; d D; e B");
        check("a A; b B; d D", "a P; b P; d Q", "a A; b A; d D");
    }

    #[test]
    fn settled_names_tell_the_lines_of_a_gap_apart() {
        let old = "A x; B y A; C y B; D y C; E y D; F y E";
        let new = "z; P x; Q y P; R y Q; S y R; T y S; U y T";
        check(old, new, &format!("z; {old}"));
    }
}
