//! Builds the interface and Tauri's permissions, so that Cargo alone makes a whole app.

use std::fs::{self, File};
use std::process::{Command, Stdio};
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use tauri_build::{AppManifest, Attributes};

/// Entries of `ui/` that the built pages do not depend on.
const NOT_SOURCES: [&str; 4] = ["dist", "node_modules", "test-results", "tests"];
const BUILT_PAGE: &str = "ui/dist/index.html";

fn main() -> Result<()> {
    build_interface()?;
    for path in ["icons", "src-tauri/capabilities", "src-tauri/permissions"] {
        println!("cargo::rerun-if-changed={path}");
    }
    tauri_build::try_build(
        Attributes::new()
            .capabilities_path_pattern("src-tauri/capabilities/*")
            .app_manifest(AppManifest::new().permissions_path_pattern("src-tauri/permissions/*")),
    )
}

fn build_interface() -> Result<()> {
    for entry in fs::read_dir("ui")? {
        let entry = entry?;
        if !NOT_SOURCES.iter().any(|name| entry.file_name() == *name) {
            println!("cargo::rerun-if-changed={}", entry.path().display());
        }
    }
    if !packages_are_installed() {
        npm(&["ci", "--omit=dev", "--no-audit", "--no-fund"])?;
    }
    npm(&["run", "build"])?;
    // Dated back, the page brings this script to run again only when it has been deleted.
    File::options().append(true).open(BUILT_PAGE)?.set_modified(SystemTime::UNIX_EPOCH)?;
    println!("cargo::rerun-if-changed={BUILT_PAGE}");
    Ok(())
}

fn packages_are_installed() -> bool {
    // A linked folder belongs to another checkout, and `npm ci` would empty it.
    std::path::Path::new("ui/node_modules").is_symlink() || npm(&["ls", "--omit=dev"]).is_ok()
}

fn npm(args: &[&str]) -> Result<()> {
    let output = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" })
        .args(args)
        .current_dir("ui")
        .stdin(Stdio::null())
        .output()
        .context("Building Assent needs Node.js and npm on the PATH. Install them, or run scripts/setup.")?;
    ensure!(
        output.status.success(),
        "`npm {}` failed in ui/:\n{}{}",
        args.join(" "),
        String::from_utf8_lossy(&output.stdout),
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(())
}
