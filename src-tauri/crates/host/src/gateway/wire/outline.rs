//! Finds a message's id and method without parsing or keeping the rest.
//!
//! It works on a message that is too long, too deep or broken, so that a refusal can be addressed.

use super::RequestId;

/// The most bytes kept of one key, id or method.
const LONGEST_TOKEN: usize = 2048;

/// The top level of one JSON-RPC message.
#[derive(Debug, Default, PartialEq)]
pub struct Head {
    /// Its id, if it has a valid one.
    pub id: Option<RequestId>,
    /// Its method, if it has one.
    pub method: Option<String>,
    /// It has a `result`.
    pub result: bool,
    /// It has an `error`.
    pub error: bool,
}

impl Head {
    /// Whether it answers a request.
    pub fn is_response(&self) -> bool {
        self.method.is_none() && (self.result || self.error)
    }

    /// The id under which its sender waits for an answer.
    pub fn awaits(&self) -> Option<&RequestId> {
        self.id.as_ref().filter(|_| !self.is_response())
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Reading {
    #[default]
    Key,
    Id,
    Method,
    Other,
}

/// A scan of one line, fed in pieces.
#[derive(Default)]
pub struct Outline {
    /// The deepest nesting so far.
    pub deepest: usize,
    /// About how many values there were.
    pub values: usize,
    depth: usize,
    batch: bool,
    in_string: bool,
    escaped: bool,
    reading: Reading,
    token: Vec<u8>,
    head: Head,
    heads: Vec<Head>,
}

/// The messages in one line: one, or several in a batch, or none in junk.
pub fn heads(line: &[u8]) -> Vec<Head> {
    let mut outline = Outline::default();
    for piece in line.chunks(256) {
        outline.feed(piece);
        let head = &outline.head;
        if !outline.batch && head.id.is_some() && (head.method.is_some() || head.is_response()) {
            break;
        }
    }
    outline.finish()
}

impl Outline {
    /// The most messages in a batch.
    pub const LONGEST_BATCH: usize = 1024;

    /// Scans the next piece.
    pub fn feed(&mut self, mut bytes: &[u8]) {
        while let Some(&byte) = bytes.first() {
            let mut length = 1;
            if !self.in_string {
                self.structure(byte);
            } else {
                if !std::mem::take(&mut self.escaped) {
                    length = memchr::memchr2(b'"', b'\\', bytes).map_or(bytes.len(), |at| at + 1);
                    self.in_string = bytes[length - 1] != b'"';
                    self.escaped = bytes[length - 1] == b'\\';
                }
                self.keep(&bytes[..length]);
            }
            bytes = &bytes[length..];
        }
    }

    /// The messages that were seen, an unfinished one too.
    pub fn finish(mut self) -> Vec<Head> {
        self.end_message();
        self.heads
    }

    fn at_top(&self) -> bool {
        self.depth == 1 + usize::from(self.batch)
    }

    fn structure(&mut self, byte: u8) {
        match byte {
            b'{' | b'[' => {
                self.batch |= self.deepest == 0 && byte == b'[';
                self.depth += 1;
                self.values += 1;
                self.deepest = self.deepest.max(self.depth);
            }
            b'}' | b']' => {
                if self.at_top() {
                    self.end_member();
                    self.end_message();
                }
                self.depth = self.depth.saturating_sub(1);
            }
            b',' => {
                self.values += 1;
                if self.at_top() {
                    self.end_member();
                }
            }
            b':' if self.at_top() => self.end_key(),
            _ => {
                self.in_string = byte == b'"';
                self.keep(&[byte]);
            }
        }
    }

    fn keep(&mut self, bytes: &[u8]) {
        if self.reading != Reading::Other && self.at_top() {
            self.token.extend_from_slice(&bytes[..bytes.len().min(LONGEST_TOKEN - self.token.len())]);
        }
    }

    fn end_key(&mut self) {
        let key = self.token.trim_ascii();
        self.head.result |= key == b"\"result\"";
        self.head.error |= key == b"\"error\"";
        self.reading = match key {
            b"\"id\"" => Reading::Id,
            b"\"method\"" => Reading::Method,
            _ => Reading::Other,
        };
        self.token.clear();
    }

    fn end_member(&mut self) {
        match std::mem::take(&mut self.reading) {
            Reading::Id => self.head.id = serde_json::from_slice(&self.token).ok().and_then(RequestId::new),
            Reading::Method => self.head.method = serde_json::from_slice(&self.token).ok(),
            Reading::Key | Reading::Other => {}
        }
        self.token.clear();
    }

    fn end_message(&mut self) {
        let head = std::mem::take(&mut self.head);
        if head != Head::default() && self.heads.len() <= Self::LONGEST_BATCH {
            self.heads.push(head);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde_json::json;

    use super::*;

    fn awaited(line: &str) -> Vec<String> {
        heads(line.as_bytes()).iter().filter_map(Head::awaits).map(RequestId::to_string).collect()
    }

    #[test]
    fn only_requests_await_an_answer() {
        assert_eq!(
            awaited(r#"{"params":{"id":1,"method":"x"},"method":"m", "id" : "a\u0062" }"#),
            ["\"ab\""]
        );
        assert_eq!(
            awaited(r#"[{"id":1,"method":"m"},{"method":"n"},7,{"id":2,"result":{}},{"id":3}]"#),
            ["1", "3"]
        );
        assert_eq!(awaited(r#"{"id":4,"method":"m","params":{"cut"#), ["4"]);
        assert!(awaited(r#"{"id":{"id":1},"method":"m"}"#).is_empty());
        assert!(awaited("not json }]").is_empty());
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn the_id_is_found_behind_any_text(text in r#"[\\"{}\[\],:idé\n]{0,60}"#, id in r#"[\\"a,}]{0,9}"#, step in 1..9usize) {
            let line = json!({ "method": "m", "params": { &text: [&text, { "id": 0 }] }, "x": text, "id": id }).to_string();
            let mut outline = Outline::default();
            line.as_bytes().chunks(step).for_each(|piece| outline.feed(piece));
            let head = Head { id: RequestId::new(id.into()), method: Some("m".into()), ..Head::default() };
            prop_assert_eq!(outline.finish(), [head]);
        }

        #[test]
        fn junk_never_panics(junk in r#"([\\"{}\[\],:1 ]|"id"|"method"){0,80}"#) {
            prop_assert!(heads(junk.as_bytes()).len() <= junk.len());
        }
    }
}
