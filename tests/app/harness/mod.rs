//! A private desktop with Assent on it, and the user, apps and servers around it.
//!
//! ```ignore
//! let assent = Assent::start();
//! let server = assent.add_recorder("notes");
//! let app = assent.connect("Editor");
//! let call = app.call("notes_save", json!({"text": "hello"}));
//! assent.popup().answer(Key::Once, &call).expect_success();
//! assert_eq!(server.texts(), ["hello"]);
//! ```

mod app;
mod assent;
mod desktop;
mod driver;
mod popup;
mod process;
mod recorder;

use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::{Duration, Instant};

pub use self::app::App;
pub use self::assent::Assent;
pub use self::desktop::Desktop;
pub use self::popup::Key;
pub use self::process::Process;
pub use self::recorder::Recorder;

/// Long enough for a slow, busy machine. Only a failing test waits it out.
const PATIENCE: Duration = Duration::from_secs(120);

/// Polls until `check` gives a value.
#[track_caller]
pub fn wait_for<T>(what: &str, mut check: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = check() {
            return found;
        }
        assert!(start.elapsed() < PATIENCE, "gave up waiting for {what}");
        sleep(Duration::from_millis(50));
    }
}

/// Polls until `check` holds.
#[track_caller]
pub fn wait_until(what: &str, mut check: impl FnMut() -> bool) {
    wait_for(what, || check().then_some(()));
}

/// A file in `tests/peers`.
pub fn peer(path: &str) -> PathBuf {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/peers").join(path);
    path.canonicalize().unwrap_or_else(|_| panic!("{} is missing. Run scripts/setup test.", path.display()))
}

/// The Node.js that the peers were installed with.
pub fn node() -> PathBuf {
    peer("node_modules/.bin/node")
}

/// A card number that passes its checksum and is on no list of test numbers.
pub fn card_number() -> String {
    ["4539", "1488", "0343", "6467"].join(" ")
}
