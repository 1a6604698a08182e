//! Turns CRLF into LF and each run of blanks into one space.

use wide::u8x16;

const BLOCK: usize = 64;

/// How far [`copy`] may read past its input and write past its output.
pub(super) const SLACK: usize = 2 * BLOCK;

/// Copies the canonical form of `from[..len]` to `to`, and returns its length.
///
/// Whether a byte is dropped depends on the next byte alone, so `from[len]` must hold that one.
pub(super) fn copy(from: &mut [u8], len: usize, to: &mut [u8], strict: bool) -> usize {
    if !strict && memchr::memchr(b'\t', &from[..=len]).is_some() {
        for byte in &mut from[..=len] {
            *byte = if *byte == b'\t' { b' ' } else { *byte };
        }
    }
    let has_cr = memchr::memchr(b'\r', &from[..len]).is_some();
    let mut written = 0;
    for start in (0..len).step_by(BLOCK) {
        let window = from[start..].first_chunk().expect("the input has slack");
        let mut dropped = if strict { 0 } else { pairs(window, b' ', b' ') };
        if has_cr {
            dropped |= pairs(window, b'\r', b'\n');
        }
        if len - start < BLOCK {
            dropped |= u64::MAX << (len - start);
        }
        let out = to[written..]
            .first_chunk_mut()
            .expect("the output has slack");
        written += compact(window, dropped, out);
    }
    written
}

/// A bit for each place in the block where `first` stands before `second`.
fn pairs(window: &[u8; SLACK], first: u8, second: u8) -> u64 {
    let equal = |at: usize, byte| {
        u8x16::from_array(*window[at..].first_chunk().expect("within the window"))
            .simd_eq(u8x16::splat(byte))
    };
    (0..BLOCK).step_by(16).fold(0, |bits, at| {
        bits | u64::from((equal(at, first) & equal(at + 1, second)).to_bitmask()) << at
    })
}

/// Copies the block without its dropped bytes. Copies of a fixed size that overwrite each other
/// are much faster than exact ones.
fn compact(window: &[u8; SLACK], dropped: u64, out: &mut [u8; SLACK]) -> usize {
    let mut kept = !dropped;
    let mut written = 0;
    while kept != 0 {
        let start = kept.trailing_zeros() as usize;
        let after_run = kept.wrapping_add(1 << start);
        let at = written % BLOCK;
        out[at..at + BLOCK].copy_from_slice(&window[start..start + BLOCK]);
        written += after_run.trailing_zeros() as usize - start;
        kept &= after_run;
    }
    written
}
