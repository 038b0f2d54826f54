//! A mount namespace in which a test has a small disk and a policy folder of its own.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use super::this_test;

const FOLDER: &str = "ASSENT_TEST_MOUNTS";
const DISK_BYTES: usize = 32 << 20;

pub struct Mounts {
    /// An empty file system.
    pub disk: PathBuf,
    /// The file that is seen as `/etc/assent/policy.toml`. The real one is never touched.
    pub policy: PathBuf,
}

/// Runs the current test again inside the namespace, where this calls `test`.
pub fn with_private_mounts(test: impl FnOnce(Mounts)) {
    if let Some(folder) = env::var_os(FOLDER).map(PathBuf::from) {
        return test(Mounts { disk: folder.join("disk"), policy: folder.join("etc/policy.toml") });
    }
    let folder = tempfile::tempdir().unwrap();
    let [disk, etc] = ["disk", "etc"].map(|name| folder.path().join(name));
    fs::create_dir(&etc).unwrap();

    let mut bwrap = Command::new("bwrap");
    bwrap.args(["--die-with-parent", "--dev-bind", "/", "/", "--tmpfs", "/etc"]);
    for path in fs::read_dir("/etc").unwrap().map(|entry| entry.unwrap().path()) {
        match fs::read_link(&path) {
            _ if path.ends_with("assent") => continue,
            Ok(target) => bwrap.arg("--symlink").args([&target, &path]),
            Err(_) => bwrap.arg("--ro-bind").args([&path, &path]),
        };
    }
    bwrap.arg("--ro-bind").arg(etc).arg("/etc/assent");
    bwrap.args(["--size", &DISK_BYTES.to_string(), "--tmpfs"]).arg(disk);
    let run = bwrap.args(this_test()).env(FOLDER, folder.path()).output().unwrap();
    let said = String::from_utf8_lossy(&run.stdout) + String::from_utf8_lossy(&run.stderr);
    assert!(run.status.success() && said.contains(" 1 passed"), "{said}");
}
