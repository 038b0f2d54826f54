//! An app that speaks on Assent's socket itself, with no bridge to check its lines or to start Assent again.

use std::io::{self, BufRead, BufReader, ErrorKind, Write};
use std::os::unix::net::UnixStream;
use std::time::{Duration, Instant};

use assent_store::Profile;
use serde_json::{Value, json};

const PATIENCE: Duration = Duration::from_secs(300);

/// One request at a time. An error means that Assent is gone.
pub struct Wire {
    stream: BufReader<UnixStream>,
    line: Vec<u8>,
    last_id: u64,
}

impl Wire {
    pub fn open(profile: &Profile, launcher: &Value) -> io::Result<Self> {
        let mut stream = BufReader::new(UnixStream::connect(profile.socket())?);
        let hello = json!({"mcp": {"token": launcher["env"]["ASSENT_TOKEN"], "resumed": false}});
        writeln!(stream.get_mut(), "{}", json!({"version": 1, "request": hello}))?;
        stream.read_line(&mut String::new())?;
        stream.get_ref().set_read_timeout(Some(Duration::from_millis(5)))?;

        let mut wire = Self { stream, line: Vec::new(), last_id: 0 };
        wire.send("initialize", [r#"{"protocolVersion": "2025-11-25", "capabilities": {}}"#])?;
        wire.response()?;
        Ok(wire)
    }

    /// Sends a request whose parameters are these pieces, end to end.
    pub fn send<'a>(&mut self, method: &str, params: impl IntoIterator<Item = &'a str>) -> io::Result<()> {
        self.last_id += 1;
        let stream = self.stream.get_mut();
        write!(stream, r#"{{"jsonrpc": "2.0", "method": "{method}", "params": "#)?;
        params.into_iter().try_for_each(|piece| stream.write_all(piece.as_bytes()))?;
        writeln!(stream, r#", "id": {}}}"#, self.last_id)
    }

    pub fn call(&mut self, tool: &str, arguments: Value) -> io::Result<()> {
        self.send("tools/call", [json!({"name": tool, "arguments": arguments}).to_string().as_str()])
    }

    /// The response to the last request, if it comes within a moment.
    pub fn poll(&mut self) -> io::Result<Option<Value>> {
        match self.stream.read_until(b'\n', &mut self.line) {
            Err(error) if error.kind() == ErrorKind::WouldBlock => Ok(None),
            Ok(_) if self.line.ends_with(b"\n") => {
                let message: Value = serde_json::from_slice(&std::mem::take(&mut self.line)).unwrap();
                Ok((message["id"] == self.last_id).then_some(message))
            }
            _ => Err(ErrorKind::UnexpectedEof.into()),
        }
    }

    pub fn response(&mut self) -> io::Result<Value> {
        patiently(|| self.poll())
    }
}

/// Repeats `step` until it gives a value or fails.
pub fn patiently<T>(mut step: impl FnMut() -> io::Result<Option<T>>) -> io::Result<T> {
    let start = Instant::now();
    loop {
        if let Some(done) = step()? {
            return Ok(done);
        }
        assert!(start.elapsed() < PATIENCE, "Assent hangs");
    }
}

/// The words of a response, whether it is a result or an error.
pub fn text(response: &Value) -> &str {
    response["result"]["content"][0]["text"].as_str().or(response["error"]["message"].as_str()).unwrap()
}
