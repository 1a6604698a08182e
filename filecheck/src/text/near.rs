//! SIMD searches for a match that is usually a few bytes away. At that distance the `memchr` crate
//! spends more on choosing and setting up a searcher than on the search.

use std::ops::Range;

use memchr::memmem;
use wide::u8x16;

const LANES: usize = 16;
const NEAR: usize = 1024;

#[inline]
fn load(text: &[u8], at: usize) -> Option<u8x16> {
    Some(u8x16::from_array(*text.get(at..)?.first_chunk()?))
}

/// The first place in `range` that holds one of two bytes.
#[inline]
pub(crate) fn find_either(text: &[u8], range: Range<usize>, [a, b]: [u8; 2]) -> Option<usize> {
    let mut start = range.start;
    while start < range.end {
        let Some(bytes) = load(text, start) else {
            return (start..range.end).find(|&at| text[at] == a || text[at] == b);
        };
        let hits = (bytes.simd_eq(u8x16::splat(a)) | bytes.simd_eq(u8x16::splat(b))).to_bitmask();
        if hits != 0 {
            return Some(start + hits.trailing_zeros() as usize).filter(|&at| at < range.end);
        }
        start += LANES;
    }
    None
}

/// Where `needle`, which is not empty, first stands within `range`.
#[inline]
pub(crate) fn find_text(text: &[u8], needle: &[u8], range: Range<usize>) -> Option<usize> {
    let tail = needle.len() - 1;
    let (first_byte, last_byte) = (u8x16::splat(needle[0]), u8x16::splat(needle[tail]));
    let mut start = range.start;
    while start + tail < range.end {
        let lanes = load(text, start)
            .zip(load(text, start + tail))
            .filter(|_| start < range.start + NEAR);
        let Some((firsts, lasts)) = lanes else {
            return memmem::find(&text[start..range.end], needle).map(|at| start + at);
        };
        let mut candidates = (firsts.simd_eq(first_byte) & lasts.simd_eq(last_byte)).to_bitmask();
        while candidates != 0 {
            let at = start + candidates.trailing_zeros() as usize;
            if text[at..].starts_with(needle) {
                return (at + tail < range.end).then_some(at);
            }
            candidates &= candidates - 1;
        }
        start += LANES;
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn near_and_far_texts_are_found_as_by_a_plain_search() {
        let mut rng = fastrand::Rng::with_seed(2);
        let input: Vec<u8> = (0..5000).map(|_| rng.u8(b'a'..b'f')).collect();
        for _ in 0..5000 {
            let needle: Vec<u8> = (0..rng.usize(1..7)).map(|_| rng.u8(b'a'..b'f')).collect();
            let start = rng.usize(..=input.len());
            let range = start..rng.usize(start..=input.len());
            let expected = memmem::find(&input[range.clone()], &needle).map(|at| start + at);
            assert_eq!(find_text(&input, &needle, range), expected);
        }
    }
}
