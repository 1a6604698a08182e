//! Proves what the expansions mean. Each one is lowered to DXIL's ops, run on the host by `lli` on
//! edge values and seeded random ones, and compared with a reference in Rust.

mod buffers;
mod case;
mod floats;
mod host;
mod integers;
mod number;
mod ops;
