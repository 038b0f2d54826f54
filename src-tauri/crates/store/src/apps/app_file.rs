//! An app's file: read once, edited in memory, and replaced only if it is still the same.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::AppsError;
use super::document::{Edit, Format};
use crate::file::{self, FileError};

/// One of an app's files, as it was when it was read.
pub(super) struct AppFile {
    pub path: PathBuf,
    /// None if there is no such file.
    pub bytes: Option<Vec<u8>>,
    pub root: Value,
    text: String,
    pub format: Format,
}

impl AppFile {
    pub fn open(path: &Path) -> Result<Self, AppsError> {
        let bytes = file::unless_missing(file::read_limited(path))?;
        let text = file::decode(path, bytes.as_deref().unwrap_or_default())?;
        let format = Format::of(Some(path), &text);
        let root = format
            .parse(&text)
            .map_err(|error| AppsError::Syntax { name: path.display().to_string(), error })?;
        Ok(Self { path: path.into(), bytes, root, text, format })
    }

    /// The file after `edits`, in the encoding that it has now.
    pub fn edited(&self, edits: &[Edit]) -> Result<Vec<u8>, AppsError> {
        let text = self
            .format
            .edit(&self.text, edits)
            .ok_or_else(|| AppsError::CannotEdit { path: self.path.clone() })?;
        let marked = format!("\u{feff}{text}");
        Ok(match self.bytes.as_deref() {
            Some([0xff, 0xfe, ..]) => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Some([0xfe, 0xff, ..]) => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            Some([0xef, 0xbb, 0xbf, ..]) => marked.into_bytes(),
            _ => text.into_bytes(),
        })
    }

    /// Replaces the file if it is still as it was read, keeping its permissions.
    pub fn write(&self, bytes: &[u8]) -> Result<(), AppsError> {
        self.check_unchanged()?;
        let permissions = fs::metadata(&self.path).ok().map(|metadata| metadata.permissions());
        if permissions.as_ref().is_some_and(|permissions| permissions.readonly()) {
            let cause = std::io::Error::new(std::io::ErrorKind::PermissionDenied, "it is marked read-only");
            return Err(FileError::Write { path: self.path.clone(), cause }.into());
        }
        Ok(file::replace(&self.path, bytes, permissions)?)
    }

    pub fn check_unchanged(&self) -> Result<(), AppsError> {
        let is_same = file::unless_missing(file::read_limited(&self.path))? == self.bytes;
        if is_same { Ok(()) } else { Err(AppsError::Changed { path: self.path.clone() }) }
    }
}
