//! Text as people write it.

/// The line, counted from one, that the byte at `offset` is on.
pub(crate) fn line_at(text: &str, offset: usize) -> usize {
    text.bytes().take(offset).filter(|byte| *byte == b'\n').count() + 1
}
