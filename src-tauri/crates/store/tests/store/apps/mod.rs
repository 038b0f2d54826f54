mod import;
mod switch;

use std::fs;
use std::path::{Path, PathBuf};

use assent_store::apps::Machine;
use tempfile::TempDir;

fn machine() -> (TempDir, Machine) {
    let dir = tempfile::tempdir().unwrap();
    let variables = [("SHOP_TOKEN", "tulip-Harbour-91"), ("REGION", "eu")]
        .map(|(name, value)| (name.into(), value.into()));
    let machine =
        Machine { home: dir.path().into(), config: dir.path().join(".config"), variables: variables.into() };
    (dir, machine)
}

fn write(path: impl AsRef<Path>, content: impl AsRef<[u8]>) -> PathBuf {
    fs::create_dir_all(path.as_ref().parent().unwrap()).unwrap();
    fs::write(&path, content).unwrap();
    path.as_ref().into()
}
