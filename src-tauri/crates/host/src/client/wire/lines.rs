//! Splitting a stream into lines without ever holding more than a limit.

use std::io;

use tokio::io::{AsyncBufRead, AsyncBufReadExt};

/// How much of each end of an over-long line is kept: enough to find a message's id.
const ENDS: usize = 512;

/// One line, without its ending.
#[derive(Debug, PartialEq)]
pub struct Line {
    pub bytes: Vec<u8>,
    /// It was too long, and `bytes` holds only its two ends.
    pub cut: bool,
}

pub struct Lines<R> {
    reader: R,
    limit: usize,
    give_up_at: usize,
}

impl<R: AsyncBufRead + Unpin> Lines<R> {
    /// Lines longer than `limit` are cut. One longer than `give_up_at` is a `FileTooLarge` error.
    pub fn new(reader: R, limit: usize, give_up_at: usize) -> Self {
        Self { reader, limit, give_up_at }
    }

    /// The next line, or `None` at the end of the stream. Not safe to cancel.
    pub async fn next(&mut self) -> io::Result<Option<Line>> {
        let mut bytes = Vec::new();
        let mut length = 0_usize;
        loop {
            let chunk = self.reader.fill_buf().await?;
            if chunk.is_empty() && length == 0 {
                return Ok(None);
            }
            let end = memchr::memchr(b'\n', chunk);
            let part = &chunk[..end.unwrap_or(chunk.len())];
            let finished = end.is_some() || chunk.is_empty();
            let used = part.len() + usize::from(end.is_some());
            length = length.saturating_add(part.len());
            bytes.extend_from_slice(part);
            self.reader.consume(used);
            if length > self.give_up_at {
                return Err(io::ErrorKind::FileTooLarge.into());
            }
            let cut = length > self.limit;
            if cut && bytes.len() > 2 * ENDS {
                bytes = [&bytes[..ENDS], &bytes[bytes.len() - ENDS..]].concat();
            }
            if finished {
                bytes.pop_if(|last| *last == b'\r');
                return Ok(Some(Line { bytes, cut }));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use tokio::io::BufReader;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn lines_do_not_depend_on_how_the_stream_is_chunked(
            lengths in prop::collection::vec(0..4000_usize, 0..6),
            chunk in 1..3000_usize,
            ending in prop::sample::select(vec!["\n", "\r\n"]),
        ) {
            let texts: Vec<String> = lengths.iter().map(|&length| format!("<{}>", "x".repeat(length))).collect();
            let stream = texts.join(ending);
            let mut lines = Lines::new(BufReader::with_capacity(chunk, stream.as_bytes()), 2000, usize::MAX);
            for text in &texts {
                let line = futures::executor::block_on(lines.next()).unwrap().unwrap();
                if line.cut {
                    prop_assert!(text.len() >= 2000 && line.bytes.len() <= 2 * ENDS);
                    prop_assert!(line.bytes.starts_with(b"<") && line.bytes.ends_with(b">"));
                } else {
                    prop_assert_eq!(line.bytes, text.as_bytes());
                }
            }
            prop_assert_eq!(futures::executor::block_on(lines.next()).unwrap(), None);
        }
    }
}
