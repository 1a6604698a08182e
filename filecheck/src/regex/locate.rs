//! Finds fixed text in the input, in the way that suits the distance.

use std::ops::{ControlFlow, Range};

use memchr::memmem;

use crate::text::find_near;

/// Indexing costs about as much as scanning the input this many times.
const SCANS_PER_INDEX: usize = 48;
/// A scan that finds nothing counts this many times less. Those come from `CHECK-NOT` lines, which
/// are rarely so many that an index repays its time and its memory, five times that of the input.
const MISS_DISCOUNT: usize = 8;
const GRAM: usize = 4;

/// Searches one input. Once it has scanned the input many times over, as a large group of
/// `CHECK-DAG` lines makes it do, it builds an index, so that the total stays linear.
#[derive(Default)]
pub(super) struct Locator {
    scanned: usize,
    index: Option<Index>,
}

impl Locator {
    /// Where `needle`, which is not empty, first stands within `range` of `input`.
    #[inline]
    pub(super) fn find(
        &mut self,
        input: &[u8],
        needle: &[u8],
        range: Range<usize>,
    ) -> Option<usize> {
        match find_near(input, needle, range) {
            ControlFlow::Break(found) => found,
            ControlFlow::Continue(rest) => self.find_far(input, needle, rest),
        }
    }

    #[inline(never)]
    fn find_far(&mut self, input: &[u8], needle: &[u8], range: Range<usize>) -> Option<usize> {
        if needle.len() >= GRAM && self.scanned > SCANS_PER_INDEX * input.len() {
            let index = self.index.get_or_insert_with(|| Index::new(input));
            if let Some(mut candidates) = index.candidates(needle, range.clone()) {
                return candidates.find(|&at| input[at..range.end].starts_with(needle));
            }
        }
        let found = memmem::find(&input[range.clone()], needle);
        self.scanned += found.unwrap_or(range.len() / MISS_DISCOUNT);
        Some(range.start + found?)
    }
}

/// The positions of the input, sorted by a hash of the four bytes that stand there.
struct Index {
    /// Where each bucket starts in `positions`, and where the last one ends.
    bounds: Vec<u32>,
    positions: Vec<u32>,
    shift: u32,
}

impl Index {
    fn new(input: &[u8]) -> Self {
        let buckets = (input.len() / 4).next_power_of_two().max(2);
        let (bounds, positions) = (vec![0; buckets + 1], vec![0; input.windows(GRAM).len()]);
        let mut index = Self {
            bounds,
            positions,
            shift: u32::BITS - buckets.ilog2(),
        };
        for gram in input.array_windows() {
            let bucket = index.bucket(gram);
            index.bounds[bucket] += 1;
        }
        for bucket in 1..=buckets {
            index.bounds[bucket] += index.bounds[bucket - 1];
        }
        for (at, gram) in input.array_windows().enumerate().rev() {
            let bucket = index.bucket(gram);
            index.bounds[bucket] -= 1;
            index.positions[index.bounds[bucket] as usize] = at as u32;
        }
        index
    }

    fn bucket(&self, gram: &[u8; GRAM]) -> usize {
        (u32::from_le_bytes(*gram).wrapping_mul(0x9E37_79B1) >> self.shift) as usize
    }

    /// The starts in `range` that have the needle's rarest four bytes in place, unless those are so
    /// common that scanning is faster.
    fn candidates(
        &self,
        needle: &[u8],
        range: Range<usize>,
    ) -> Option<impl Iterator<Item = usize>> {
        let places = |gram| {
            let bucket = self.bucket(gram);
            &self.positions[self.bounds[bucket] as usize..self.bounds[bucket + 1] as usize]
        };
        let (offset, places) = needle
            .array_windows()
            .map(places)
            .enumerate()
            .min_by_key(|(_, places)| places.len())?;
        let before =
            |position: usize| places.partition_point(|&at| (at as usize) < position + offset);
        let places = &places[before(range.start)..before(range.end)];
        (places.len() * 32 < range.len())
            .then(|| places.iter().map(move |&at| at as usize - offset))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scanning_and_the_index_agree_with_a_plain_search() {
        let mut rng = fastrand::Rng::with_seed(2);
        let input: Vec<u8> = (0..5000).map(|_| rng.u8(b'a'..b'f')).collect();
        let mut locator = Locator::default();
        for round in 0..5000 {
            if round == 2500 {
                locator.scanned += SCANS_PER_INDEX * input.len();
            }
            let needle: Vec<u8> = (0..rng.usize(1..7)).map(|_| rng.u8(b'a'..b'f')).collect();
            let start = rng.usize(..=input.len());
            let range = start..rng.usize(start..=input.len());
            let expected = memmem::find(&input[range.clone()], &needle).map(|at| start + at);
            assert_eq!(locator.find(&input, &needle, range), expected);
        }
        assert!(locator.index.is_some());
    }

    #[test]
    fn only_very_many_absent_texts_get_an_index() {
        let input = b"line\n".repeat(10_000);
        for (searches, indexed) in [(200, false), (1000, true)] {
            let mut locator = Locator::default();
            for _ in 0..searches {
                assert_eq!(locator.find(&input, b"absent", 0..input.len()), None);
            }
            assert_eq!(locator.index.is_some(), indexed);
        }
    }
}
