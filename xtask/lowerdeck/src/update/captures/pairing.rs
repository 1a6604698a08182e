//! Pairs the unchanged lines of two texts.
//!
//! This is the longest increasing subsequence of the pairs of equal lines. For `a b c` and `b a c`,
//! the pairs are (0, 1), (1, 0) and (2, 2), and either of the first two can go with the third.
//! A diff library would pair other lines than LLVM's script does, and so give other names.

use std::cmp::Reverse;

use itertools::iproduct;
use rustc_hash::FxHashMap;

/// The indices of an old line and a new one.
pub(crate) type Pair = (usize, usize);

/// A long series of pairs of equal lines that rises on both sides.
pub(crate) fn rising_pairs(old: &[u64], new: &[u64]) -> Vec<Pair> {
    let mut pairs = candidates(old, new);
    pairs.sort_unstable_by_key(|&(old, new)| (old, Reverse(new)));
    // Patience sorting: `piles[n]` is the pair that ends the best series of length n + 1.
    let mut piles: Vec<usize> = Vec::new();
    let mut previous = Vec::with_capacity(pairs.len());
    for (index, &(_, new)) in pairs.iter().enumerate() {
        let pile = piles.partition_point(|&top| pairs[top].1 < new);
        previous.push(pile.checked_sub(1).map(|left| piles[left]));
        match piles.get_mut(pile) {
            Some(top) => *top = index,
            None => piles.push(index),
        }
    }
    let backwards = std::iter::successors(piles.last().copied(), |&index| previous[index]);
    let mut series: Vec<_> = backwards.map(|index| pairs[index]).collect();
    series.reverse();
    series
}

/// Pairs of equal lines, the rarest first, up to twice as many as there are lines.
fn candidates(old: &[u64], new: &[u64]) -> Vec<Pair> {
    // For each text, where it stands among the old lines and among the new ones.
    let mut places = FxHashMap::<u64, (Vec<usize>, Vec<usize>)>::default();
    for (index, &line) in old.iter().enumerate() {
        places.entry(line).or_default().0.push(index);
    }
    for (index, &line) in new.iter().enumerate() {
        places.entry(line).and_modify(|it| it.1.push(index));
    }
    let mut places = Vec::from_iter(places.into_values());
    places.sort_unstable_by_key(|(old, new)| (old.len() * new.len(), old[0]));

    let room = 2 * (old.len() + new.len());
    let mut pairs = Vec::new();
    for (old, new) in places {
        if pairs.len() + old.len() * new.len() > room {
            break;
        }
        pairs.extend(iproduct!(old, new.iter().copied()));
    }
    pairs
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each letter stands for a line.
    fn pairs(old: &str, new: &str) -> Vec<Pair> {
        let [old, new] = [old, new].map(|text| Vec::from_iter(text.bytes().map(u64::from)));
        rising_pairs(&old, &new)
    }

    #[test]
    fn the_longest_series_wins_and_takes_each_line_once() {
        assert_eq!(pairs("abcd", "dabc"), [(0, 1), (1, 2), (2, 3)]);
        assert_eq!(pairs("abc", "bac"), [(1, 0), (2, 2)]);
        assert_eq!(pairs("aa", "a"), [(1, 0)]);
    }

    #[test]
    fn the_most_repeated_lines_are_left_out_beyond_two_candidates_a_line() {
        assert_eq!(pairs("aaaa", "aaaa"), [(0, 0), (1, 1), (2, 2), (3, 3)]);
        assert_eq!(pairs("aaaaa", "aaaaa"), []);
        // There is room for 58 candidates: `a` has 14, and `b` 49.
        assert_eq!(pairs("abbbbbbb", "aaaaaaaaaaaaaabbbbbbb"), [(0, 0)]);
    }
}
