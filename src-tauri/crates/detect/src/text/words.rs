//! Splits a text into words, 64 bytes at a time. Every scan runs this loop, so it sets the speed.

use std::ops::Range;

/// The runs of [`is_word_char`](super::is_word_char) characters in a text.
pub(crate) struct Words<'t> {
    bytes: &'t [u8],
    /// Where the current block starts.
    base: usize,
    /// One bit for each word start or end in the block that is yet to be handed out.
    edges: u64,
    /// Whether the block ended inside a word.
    inside: bool,
    /// The bytes of a letter that began in this block and ends in the next.
    spill: u64,
}

impl<'t> Words<'t> {
    /// The words from `start` on, which must be a character boundary.
    pub fn starting_at(text: &'t str, start: usize) -> Self {
        let mut words = Words { bytes: text.as_bytes(), base: start, edges: 0, inside: false, spill: 0 };
        words.load();
        words
    }

    fn load(&mut self) {
        let block = block_at(self.bytes, self.base);
        let mut letters = bits(&block, |b| (b | 0x20).wrapping_sub(b'a') < 26 || b.wrapping_sub(b'0') < 10);
        letters |= std::mem::take(&mut self.spill);
        if !block.is_ascii() {
            let two = u128::from(bits(&block, |b| (0xC3..=0xDF).contains(&b)));
            let three = u128::from(bits(&block, |b| b == 0xE1));
            let wide = two | two << 1 | three | three << 1 | three << 2;
            letters |= wide as u64;
            self.spill = (wide >> 64) as u64;
        }
        self.edges = letters ^ (letters << 1 | u64::from(self.inside));
        self.inside = letters >> 63 == 1;
    }

    #[inline(always)]
    fn next_edge(&mut self) -> Option<usize> {
        while self.edges == 0 {
            if self.base + 64 > self.bytes.len() {
                return None;
            }
            self.base += 64;
            self.load();
        }
        let edge = self.base + self.edges.trailing_zeros() as usize;
        self.edges &= self.edges - 1;
        Some(edge)
    }
}

impl Iterator for Words<'_> {
    type Item = Range<usize>;

    #[inline(always)]
    fn next(&mut self) -> Option<Range<usize>> {
        Some(self.next_edge()?..self.next_edge()?)
    }
}

/// The `N` bytes from `start` on, padded with zeros past the end.
#[inline(always)]
pub(crate) fn block_at<const N: usize>(bytes: &[u8], start: usize) -> [u8; N] {
    let rest = &bytes[start..];
    rest.first_chunk().copied().unwrap_or_else(|| {
        let mut padded = [0; N];
        padded[..rest.len()].copy_from_slice(rest);
        padded
    })
}

/// One bit for each byte that passes `test`. Shaped so that the compiler vectorises it.
#[inline(always)]
pub(crate) fn bits(block: &[u8; 64], test: impl Fn(u8) -> bool) -> u64 {
    let mut flags = [0; 64];
    for (flag, &byte) in flags.iter_mut().zip(block) {
        *flag = u8::from(test(byte));
    }
    // The product gathers the low bit of each of eight bytes into the top byte.
    let gather = |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    flags.as_chunks().0.iter().rev().fold(0, |mask, eight| mask << 8 | gather(eight))
}
