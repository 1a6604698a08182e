//! The digest in a container's header: MD5, but with the length at both ends of the last block.

use md5::block_api::compress;

const INITIAL_STATE: [u32; 4] = [0x6745_2301, 0xEFCD_AB89, 0x98BA_DCFE, 0x1032_5476];

/// The digest that Microsoft's validator gives a container that it accepts. No key is involved.
pub(super) fn retail(data: &[u8]) -> [u8; 16] {
    let (blocks, rest) = data.as_chunks::<64>();
    let mut state = INITIAL_STATE;
    compress(&mut state, blocks);

    let mut padded = [0; 64];
    padded[..rest.len()].copy_from_slice(rest);
    padded[rest.len()] = 0x80;
    let mut last = [0; 64];
    if rest.len() < 56 {
        last[4..60].copy_from_slice(&padded[..56]);
    } else {
        compress(&mut state, &[padded]);
    }
    let length = data.len() as u32;
    last[..4].copy_from_slice(&(length << 3).to_le_bytes());
    last[60..].copy_from_slice(&(length << 1 | 1).to_le_bytes());
    compress(&mut state, &[last]);

    std::array::from_fn(|index| state[index / 4].to_le_bytes()[index % 4])
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The lengths lie on both sides of the one from which the padding needs a block of its own.
    #[test]
    fn matches_known_digests() {
        for (length, expected) in [
            (52, 0xb428fa059ee0172d5ba401322e5b07b5),
            (56, 0x00f9cc964ff2ec81959d4a3f092ce63f),
            (64, 0xf42eb06ca921c878e435e3b8d4f92b13),
            (188, 0x07cab0e4427b2f20f602e5e9b3632fd2),
        ] {
            let data: Vec<u8> = (0..length).collect();
            assert_eq!(
                u128::from_be_bytes(retail(&data)),
                expected,
                "{length} bytes"
            );
        }
    }
}
