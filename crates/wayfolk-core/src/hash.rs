//! A hash that can be pinned in a test and compared across machines.

/// 64-bit FNV-1a. Numbers are fed in little-endian order, so the result is the same on every platform.
#[derive(Clone, Debug)]
pub struct StableHasher(u64);

impl Default for StableHasher {
    fn default() -> Self {
        Self(0xcbf2_9ce4_8422_2325)
    }
}

impl StableHasher {
    /// Feeds in bytes.
    pub fn bytes(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
        }
    }

    /// Feeds in a whole number.
    pub fn integer(&mut self, value: u64) {
        self.bytes(&value.to_le_bytes());
    }

    /// Feeds in the exact bits of a number.
    pub fn number(&mut self, value: f64) {
        self.integer(value.to_bits());
    }

    /// The hash of all that was fed in.
    pub fn finish(&self) -> u64 {
        self.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gives_the_published_fnv_value() {
        let mut hasher = StableHasher::default();
        hasher.bytes(b"foobar");
        assert_eq!(hasher.finish(), 0x8594_4171_f739_67e8);
    }
}
