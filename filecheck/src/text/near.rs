//! Searches for what is likely a few bytes away. There the `memchr` crate spends more on choosing
//! and setting up a searcher than on the search.

use std::ops::{ControlFlow, Range};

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

/// Looks for `needle`, which is not empty, at the front of `range`. Breaks with the answer, or
/// continues with the range that is left to search.
#[inline]
pub(crate) fn find_near(
    text: &[u8],
    needle: &[u8],
    range: Range<usize>,
) -> ControlFlow<Option<usize>, Range<usize>> {
    let tail = needle.len() - 1;
    let (first_byte, last_byte) = (u8x16::splat(needle[0]), u8x16::splat(needle[tail]));
    let mut start = range.start;
    while start + tail < range.end {
        let lanes = load(text, start)
            .zip(load(text, start + tail))
            .filter(|_| start < range.start + NEAR);
        let Some((firsts, lasts)) = lanes else {
            return ControlFlow::Continue(start..range.end);
        };
        let mut candidates = (firsts.simd_eq(first_byte) & lasts.simd_eq(last_byte)).to_bitmask();
        while candidates != 0 {
            let at = start + candidates.trailing_zeros() as usize;
            if text[at..].starts_with(needle) {
                return ControlFlow::Break((at + tail < range.end).then_some(at));
            }
            candidates &= candidates - 1;
        }
        start += LANES;
    }
    ControlFlow::Break(None)
}
