//! The pop-up, driven by real key presses.

use std::time::{Duration, Instant};

use super::app::{Call, Outcome};
use super::{Desktop, wait_until};

/// Just over the half second in which allowing is inert.
const BETWEEN_PRESSES: Duration = Duration::from_millis(700);

/// An answer's shortcut.
#[derive(Clone, Copy)]
pub enum Key {
    Deny,
    Once,
    Always,
    Without,
}

pub struct Popup<'a>(pub(super) &'a Desktop);

impl Popup<'_> {
    pub fn is_shown(&self) -> bool {
        self.0.window("^Assent asks").is_some()
    }

    #[track_caller]
    pub fn wait_shown(&self) {
        wait_until("the pop-up", || self.is_shown());
    }

    #[track_caller]
    pub fn wait_hidden(&self) {
        wait_until("the pop-up to go", || !self.is_shown());
    }

    /// Expects the call to be held for a question.
    #[track_caller]
    pub fn expect_question(&self, call: &Call) {
        wait_until("the pop-up", || {
            assert!(!call.is_done(), "the call ended with no question: {}", call.outcome().text());
            self.is_shown()
        });
    }

    /// Expects the call to be held for a question, and answers it.
    #[track_caller]
    pub fn answer(&self, key: Key, call: &Call) -> Outcome {
        self.expect_question(call);
        self.press_until(key, || call.is_done());
        call.outcome()
    }

    /// Presses the key on whatever the pop-up shows until `done`, and waits for the pop-up to go.
    ///
    /// A busy machine can stretch the input guard, so one press may not be enough.
    #[track_caller]
    pub fn press_until(&self, key: Key, mut done: impl FnMut() -> bool) {
        let key = match key {
            Key::Deny => "Escape",
            Key::Once => "alt+o",
            Key::Always => "alt+a",
            Key::Without => "alt+w",
        };
        let mut since = Instant::now();
        wait_until("the answer to take effect", || {
            if done() {
                return true;
            }
            if !self.is_shown() {
                since = Instant::now();
            } else if since.elapsed() > BETWEEN_PRESSES {
                self.0.press(key);
                since = Instant::now();
            }
            false
        });
        self.wait_hidden();
    }

    /// Answers the question that is on screen, or about to be, when no call waits for it.
    #[track_caller]
    pub fn dismiss(&self, key: Key) {
        self.wait_shown();
        self.press_until(key, || !self.is_shown());
    }
}
