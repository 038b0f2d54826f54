//! The diagnostic log: Assent's own messages, in two files of bounded size.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Mutex;

use assent_store::Profile;
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

const LARGEST_FILE: u64 = 2 << 20;

/// Starts logging. The app runs without a log if the file cannot be written.
pub fn start(profile: &Profile) {
    match Rotating::open(profile.log_dir().join("assent.log")) {
        Ok(file) => {
            // Libraries log the messages that they carry, so nothing can turn their targets on.
            let ours = Targets::new().with_target("assent", Level::INFO);
            let lines = tracing_subscriber::fmt::layer().with_ansi(false).with_writer(Mutex::new(file));
            tracing_subscriber::registry().with(lines).with(ours).init();
        }
        Err(error) => eprintln!("assent-desktop: cannot write in {}: {error}", profile.log_dir().display()),
    }
    let print = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        // The message of a panic can quote the text that caused it.
        tracing::error!(at = panic.location().map(ToString::to_string), "panicked");
        print(panic);
    }));
    tracing::info!(version = env!("CARGO_PKG_VERSION"), "started");
}

/// A file that replaces its `.old` twin when it is full.
struct Rotating {
    path: PathBuf,
    file: File,
}

impl Rotating {
    fn open(path: PathBuf) -> io::Result<Self> {
        Ok(Self { file: File::options().create(true).append(true).open(&path)?, path })
    }
}

impl Write for Rotating {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        if self.file.metadata()?.len() >= LARGEST_FILE {
            fs::rename(&self.path, self.path.with_extension("old"))?;
            *self = Self::open(self.path.clone())?;
        }
        self.file.write(line)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_log_stays_bounded_and_keeps_the_latest_lines() {
        let dir = tempfile::tempdir().unwrap();
        let mut log = Rotating::open(dir.path().join("assent.log")).unwrap();
        for _ in 0..100 {
            log.write_all(&[b'x'; 1 << 17]).unwrap();
        }
        log.write_all(b"last").unwrap();
        let size: u64 = fs::read_dir(&dir).unwrap().map(|file| file.unwrap().metadata().unwrap().len()).sum();
        assert!(size <= 2 * LARGEST_FILE + 4);
        assert!(fs::read(dir.path().join("assent.log")).unwrap().ends_with(b"last"));
    }
}
