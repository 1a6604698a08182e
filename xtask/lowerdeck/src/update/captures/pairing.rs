//! Pairs the unchanged lines of two texts.
//!
//! A diff library would pair other lines than LLVM's script does, and so give other names.

use std::cmp::Reverse;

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
    #[derive(Default)]
    struct Count {
        first: usize,
        old: usize,
        new: usize,
    }
    let mut counts = FxHashMap::<u64, Count>::default();
    for (first, &line) in old.iter().enumerate() {
        counts
            .entry(line)
            .or_insert(Count {
                first,
                ..Count::default()
            })
            .old += 1;
    }
    for line in new {
        if let Some(count) = counts.get_mut(line) {
            count.new += 1;
        }
    }
    let mut by_rarity: Vec<_> = counts
        .values()
        .map(|it| (it.old * it.new, it.first))
        .collect();
    by_rarity.sort_unstable();

    let mut room = 2 * (old.len() + new.len());
    let mut places = FxHashMap::<u64, Vec<usize>>::default();
    for (pairs, first) in by_rarity.into_iter().filter(|&(pairs, _)| pairs > 0) {
        let Some(left) = room.checked_sub(pairs) else {
            break;
        };
        room = left;
        places.insert(old[first], Vec::new());
    }
    for (index, line) in new.iter().enumerate() {
        if let Some(places) = places.get_mut(line) {
            places.push(index);
        }
    }
    let partners = |(index, line)| {
        places
            .get(line)
            .into_iter()
            .flatten()
            .map(move |&it| (index, it))
    };
    old.iter().enumerate().flat_map(partners).collect()
}
