//! The last lines that a server printed, with Assent's notes about it. Kept in memory only.

use std::collections::VecDeque;
use std::sync::LazyLock;

use assent_store::servers::MASK;
use parking_lot::Mutex;
use regex::Regex;

const MAX_LINES: usize = 200;
const MAX_LINE_CHARS: usize = 1000;
const NOTE: &str = "[Assent] ";

/// A bounded tail of lines, with the server's configured secrets masked.
pub(super) struct Log {
    secrets: Vec<String>,
    tail: Mutex<Tail>,
}

#[derive(Default)]
struct Tail {
    lines: VecDeque<String>,
    /// How many of the last lines come from the current process.
    current: usize,
}

impl Log {
    pub fn new(mut secrets: Vec<String>) -> Self {
        secrets.retain(|secret| !secret.is_empty());
        // Longest first, so that a secret inside another leaves nothing of the other behind.
        secrets.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
        Self { secrets, tail: Mutex::default() }
    }

    /// `text` without secrets or terminal colours, cut to a readable length.
    pub fn clean(&self, text: &str) -> String {
        static COLOUR: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"\x1b\[[0-9;?]*[A-Za-z]").expect("a valid pattern"));
        let plain = COLOUR.replace_all(text.trim_end(), "").into_owned();
        let masked = self.secrets.iter().fold(plain, |text, secret| text.replace(secret, MASK));
        masked.chars().take(MAX_LINE_CHARS).collect()
    }

    /// Marks where a new process begins, so that it is not blamed for an earlier one's words.
    pub fn begin(&self) {
        self.tail.lock().current = 0;
    }

    pub fn push(&self, line: &str) {
        let line = self.clean(line);
        let mut tail = self.tail.lock();
        if tail.lines.len() == MAX_LINES {
            tail.lines.pop_front();
        }
        tail.lines.push_back(line);
        tail.current += 1;
    }

    pub fn note(&self, text: &str) {
        self.push(&format!("{NOTE}{text}"));
    }

    pub fn lines(&self) -> Vec<String> {
        self.tail.lock().lines.iter().cloned().collect()
    }

    /// What the current process printed, newest first.
    pub fn recent(&self) -> Vec<String> {
        let tail = self.tail.lock();
        tail.lines.iter().rev().take(tail.current).filter(|line| !line.starts_with(NOTE)).cloned().collect()
    }

    /// The line most likely to say why the process failed. Runtimes follow an error with a stack,
    /// a version or the path of a log file, so the last line is seldom the one.
    pub fn telling_line(&self) -> Option<String> {
        static RANKS: LazyLock<[Regex; 3]> = LazyLock::new(|| {
            [
                r"^\S*(Error|Exception)( \[\w+\])?: |^(?i:error|fatal|panic)\b.*\w|^npm error 404 +Not Found",
                r"(?i-u)error|fatal|fail|cannot|can't|could not|denied|not found|no such|missing|required|must |invalid|usage",
                r"\w",
            ]
            .map(|pattern| Regex::new(pattern).expect("a valid pattern"))
        });
        static NOISE: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"^\s+(at |File |throw |raise )|^Node\.js v|complete log of this run|^note: ")
                .expect("a valid pattern")
        });
        let mut lines = self.recent();
        lines.retain(|line| !NOISE.is_match(line));
        lines.truncate(40);
        let line = RANKS.iter().find_map(|rank| lines.iter().find(|line| rank.is_match(line)))?;
        Some(line.trim().to_owned())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn telling(output: &str) -> Option<String> {
        let log = Log::new(Vec::new());
        output.lines().for_each(|line| log.push(line));
        log.telling_line()
    }

    #[test]
    fn the_telling_line_is_the_error_and_not_what_follows_it() {
        let node = "node:internal/modules/cjs/loader:1210\n  throw err;\n\nError: Cannot find module '/a.js'\n    \
                    at Module._load (node:internal/errors:1)\n  code: 'MODULE_NOT_FOUND',\n}\nNode.js v20.1.0";
        assert_eq!(telling(node).unwrap(), "Error: Cannot find module '/a.js'");
        let python = "Traceback (most recent call last):\n  File \"a.py\", line 1\nKeyError: 'TOKEN'";
        assert_eq!(telling(python).unwrap(), "KeyError: 'TOKEN'");
        assert_eq!(
            telling("starting\n\x1b[31mAPI_KEY is required\x1b[0m\nbye").unwrap(),
            "API_KEY is required"
        );
        assert_eq!(telling("one\ntwo\n\n").unwrap(), "two");
        assert_eq!(telling(""), None);
    }

    #[test]
    fn an_earlier_process_is_not_quoted() {
        let log = Log::new(Vec::new());
        log.push("Error: old");
        log.begin();
        assert_eq!(log.telling_line(), None);
    }
}
