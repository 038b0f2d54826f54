//! A server that records what reaches it. Its tools are `save`, which asks, and `get_time` and `get_crash`.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use super::{Desktop, node, peer};

pub struct Recorder {
    folder: PathBuf,
}

impl Recorder {
    pub fn new(desktop: &Desktop, name: &str) -> Self {
        let folder = desktop.path("home").join(name);
        fs::create_dir(&folder).unwrap();
        // A copy, so that the sandbox needs nothing of the checkout but Node.js.
        fs::copy(peer("recorder.mjs"), folder.join("recorder.mjs")).unwrap();
        Self { folder }
    }

    /// Its entry in a server list. `tests/peers/recorder.mjs` lists the options.
    pub fn entry(&self, options: &[&str]) -> Value {
        let mut args = vec![json!(self.folder.join("recorder.mjs")), json!(self.folder)];
        args.extend(options.iter().map(|option| json!(option)));
        json!({"command": node(), "args": args})
    }

    /// The `text` argument of each call so far that had one.
    pub fn texts(&self) -> Vec<String> {
        let lines = fs::read_to_string(self.folder.join("calls.jsonl")).unwrap_or_default();
        let calls = lines.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        calls.filter_map(|call| Some(call["arguments"]["text"].as_str()?.into())).collect()
    }
}
