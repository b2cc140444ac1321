//! CRC-32, as zlib has it.

use std::sync::LazyLock;

pub(crate) fn checksum(bytes: &[u8]) -> u32 {
    // The library's tables are 16 KB of a download, and it has no vector code for WebAssembly.
    if cfg!(target_arch = "wasm32") { by_computed_tables(bytes) } else { crc32fast::hash(bytes) }
}

/// Table `n` holds what a byte adds when `n` more follow it.
static TABLES: LazyLock<Vec<[u32; 256]>> = LazyLock::new(|| {
    const POLYNOMIAL: u32 = 0xedb8_8320;
    let mut tables = vec![[0; 256]; 8];
    for byte in 0..256 {
        let mut sum = byte as u32;
        for table in &mut tables {
            sum = (0..8).fold(sum, |sum, _| (sum >> 1) ^ ((sum & 1) * POLYNOMIAL));
            table[byte] = sum;
        }
    }
    tables
});

fn by_computed_tables(bytes: &[u8]) -> u32 {
    let tables = &TABLES[..8];
    let (words, rest) = bytes.as_chunks();
    let mut sum = u32::MAX;
    for &word in words {
        let word = u64::from_le_bytes(word) ^ u64::from(sum);
        sum = (0..8).fold(0, |sum, i| sum ^ tables[7 - i][usize::from((word >> (i * 8)) as u8)]);
    }
    !rest.iter().fold(sum, |sum, &byte| (sum >> 8) ^ tables[0][usize::from(sum as u8 ^ byte)])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn computed_tables_give_the_librarys_sum_at_any_length() {
        let bytes: Vec<_> = (0..600_u32).map(|index| (index * index / 7) as u8).collect();
        for length in 0..=bytes.len() {
            assert_eq!(by_computed_tables(&bytes[..length]), crc32fast::hash(&bytes[..length]));
        }
    }
}
