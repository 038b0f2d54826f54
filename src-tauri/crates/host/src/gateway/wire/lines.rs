//! Cuts a byte stream into lines, in bounded memory.

use super::{Head, Outline};

/// The least room for one read.
const READ: usize = 64 << 10;
/// What a buffer keeps between long lines. At this size the allocator maps it by itself, so it
/// grows without copying and gives its pages back when it shrinks.
const RESTING: usize = 256 << 10;

/// A buffer to read into. After each read: [`advance`](Self::advance), use [`whole`](Self::whole),
/// then [`consume`](Self::consume).
pub struct Lines {
    buffer: Vec<u8>,
    filled: usize,
    whole: usize,
    limit: usize,
    /// Present while the rest of a line past the limit is being dropped.
    skipping: Option<Outline>,
}

impl Lines {
    /// A buffer that drops a line once it has grown past `limit`.
    pub fn new(limit: usize) -> Self {
        Self { buffer: Vec::with_capacity(RESTING), filled: 0, whole: 0, limit, skipping: None }
    }

    /// Where the next read goes.
    pub fn space(&mut self) -> &mut [u8] {
        let wanted = self.filled + self.filled.clamp(READ, RESTING);
        if self.buffer.len() < wanted {
            self.buffer.resize(wanted, 0);
        }
        &mut self.buffer[self.filled..]
    }

    /// Takes in `count` bytes that were read. If they end a dropped line, says what it held.
    pub fn advance(&mut self, count: usize) -> Option<Vec<Head>> {
        let mut fresh = self.filled;
        self.filled += count;
        let mut dropped = None;
        if let Some(outline) = &mut self.skipping {
            let end = memchr::memchr(b'\n', &self.buffer[..self.filled]);
            self.whole = end.map_or(self.filled, |end| end + 1);
            outline.feed(&self.buffer[..self.whole]);
            self.consume();
            fresh = 0;
            dropped = end.and_then(|_| self.skipping.take()).map(Outline::finish);
        }
        if let Some(end) = memchr::memrchr(b'\n', &self.buffer[fresh..self.filled]) {
            self.whole = fresh + end + 1;
        } else if self.filled > self.limit {
            self.skipping.insert(Outline::default()).feed(&self.buffer[..self.filled]);
            self.whole = self.filled;
            self.consume();
        }
        dropped
    }

    /// Ends the last line, as the input has ended. Answers like [`advance`](Self::advance).
    pub fn finish(&mut self) -> Option<Vec<Head>> {
        self.space()[0] = b'\n';
        self.advance(1)
    }

    /// The complete lines, each with its line feed.
    pub fn whole(&self) -> &[u8] {
        &self.buffer[..self.whole]
    }

    /// Forgets the complete lines.
    pub fn consume(&mut self) {
        if self.whole == 0 {
            return;
        }
        self.buffer.copy_within(self.whole..self.filled, 0);
        self.filled -= std::mem::take(&mut self.whole);
        if self.buffer.capacity() > RESTING && self.filled <= RESTING {
            self.buffer.truncate(RESTING);
            self.buffer.shrink_to(RESTING);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::gateway::wire::split;

    fn read(text: &[u8], step: usize, limit: usize) -> Vec<String> {
        let (mut lines, mut seen) = (Lines::new(limit), Vec::new());
        for piece in text.chunks(step).map(Some).chain([None]) {
            let dropped = match piece {
                Some(piece) => {
                    lines.space()[..piece.len()].copy_from_slice(piece);
                    lines.advance(piece.len())
                }
                None => lines.finish(),
            };
            seen.extend(dropped.into_iter().flatten().map(|head| format!("dropped {}", head.id.unwrap())));
            seen.extend(split(lines.whole()).map(|line| String::from_utf8(line.into()).unwrap()));
            lines.consume();
        }
        seen
    }

    #[test]
    fn a_line_past_the_limit_is_dropped_and_its_id_found() {
        let text = format!("one\n{{\"params\":\"{}\",\"id\":7}}\ntwo", "x".repeat(500));
        assert_eq!(read(text.as_bytes(), 16, 100), ["one", "dropped 7", "two"]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn lines_are_the_same_however_they_arrive(lines in prop::collection::vec("[a-zé{}\"]{1,40}", 0..20), step in 1..64usize) {
            prop_assert_eq!(read(lines.join("\r\n").as_bytes(), step, 1000), lines);
        }
    }
}
