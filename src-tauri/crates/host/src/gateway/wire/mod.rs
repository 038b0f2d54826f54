//! JSON-RPC as bytes: lines, ids and errors. The bridge uses this too, so it needs no runtime.

mod fault;
mod lines;
mod outline;

use std::fmt;

use serde::Serialize;
use serde_json::Value;

pub use self::fault::{Fault, code};
pub use self::lines::Lines;
pub use self::outline::{Head, Outline, heads};

/// The most bytes in one message.
pub const LONGEST_MESSAGE: usize = 64 << 20;

/// The line by which the bridge says that its app will send no more, but still reads.
pub const END_OF_INPUT: &[u8] = b"\x04";

const LONGEST_ID: usize = 256;

/// The id of a request: a number or a short string. It displays as JSON.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct RequestId(Value);

impl RequestId {
    /// The id in `value`, if that is a valid one.
    pub fn new(value: Value) -> Option<Self> {
        let length = match &value {
            Value::String(text) => text.len(),
            Value::Number(number) => number.as_str().len(),
            _ => return None,
        };
        (length <= LONGEST_ID).then_some(Self(value))
    }

    /// An id that no app and no earlier run of Assent has used.
    pub fn random() -> Self {
        Self(format!("assent-{}", assent_store::random_id()).into())
    }
}

impl fmt::Display for RequestId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// `message` without a byte-order mark or the white space around it.
pub fn trim(message: &[u8]) -> &[u8] {
    message.strip_prefix("\u{feff}".as_bytes()).unwrap_or(message).trim_ascii()
}

/// The trimmed lines of `text`, blank ones left out.
pub fn split(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut start = 0;
    memchr::memchr_iter(b'\n', text)
        .map(move |end| trim(&text[std::mem::replace(&mut start, end + 1)..end]))
        .filter(|line| !line.is_empty())
}

/// `message` as one line of JSON.
pub fn line(message: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(512);
    serde_json::to_writer(&mut bytes, message).expect("a message has only string keys");
    bytes.push(b'\n');
    bytes
}
