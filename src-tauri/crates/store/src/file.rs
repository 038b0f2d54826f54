//! Whole files: a user's text, and Assent's own versioned JSON, plain or sealed.
//!
//! Assent's files are replaced atomically and only their owner can read them.

use std::fs::{self, File, Permissions};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use chacha20poly1305::aead::{Aead, Payload};
use chacha20poly1305::{KeyInit, XChaCha20Poly1305};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// The most that [`read_text`] takes, in bytes.
pub const LARGEST_TEXT: u64 = 64 << 20;

const SEALED_MAGIC: &[u8] = b"assent-sealed ";
const SEALED_HEADER: &[u8] = b"assent-sealed 1\n";

/// Why a file could not be read or written. The file itself is left as it was.
#[derive(Debug, thiserror::Error)]
pub enum FileError {
    /// The system would not read it.
    #[error("Cannot read {path}: {cause}")]
    Read { path: PathBuf, cause: io::Error },
    /// The system would not write it.
    #[error("Cannot write {path}: {cause}")]
    Write { path: PathBuf, cause: io::Error },
    /// It is past [`LARGEST_TEXT`].
    #[error("{path} is larger than {} MB, which is the most that Assent reads.", LARGEST_TEXT >> 20)]
    TooLarge { path: PathBuf },
    /// It is in another encoding, or no text at all.
    #[error("{path}, line {line}: this is not UTF-8 text. Save the file as UTF-8.")]
    NotText { path: PathBuf, line: usize },
    /// It does not hold what Assent wrote.
    #[error("{path} is damaged: {problem}. Mend it or move it away.")]
    Damaged { path: PathBuf, problem: String },
    /// A later release wrote it.
    #[error("{path} was written by a newer Assent. Update Assent to open it.")]
    Newer { path: PathBuf },
    /// It does not open under this key.
    #[error("{path} is damaged, or was sealed with a key that the keychain no longer holds.")]
    WrongKey { path: PathBuf },
}

impl FileError {
    /// Whether there is no such file.
    pub fn is_missing(&self) -> bool {
        matches!(self, Self::Read { cause, .. } if cause.kind() == io::ErrorKind::NotFound)
    }
}

#[derive(Serialize, Deserialize)]
struct Envelope<T> {
    version: u32,
    #[serde(default)]
    data: T,
}

/// Reads a user's text file, in UTF-8 or in UTF-16 with a byte order mark.
pub fn read_text(path: impl AsRef<Path>) -> Result<String, FileError> {
    let path = path.as_ref();
    decode(path, &read_limited(path)?)
}

/// Reads what [`write`] stored with this `version` or an earlier one. No file gives `None`.
pub fn read<T: DeserializeOwned>(path: &Path, version: u32) -> Result<Option<T>, FileError> {
    unless_missing(read_text(path))?.map(|text| unwrap(path, text.as_bytes(), version)).transpose()
}

/// Stores `data` as JSON that anyone with access to the disk can read. Use [`write_sealed`] for user content.
pub fn write<T: Serialize + ?Sized>(path: &Path, version: u32, data: &T) -> Result<(), FileError> {
    let json =
        serde_json::to_vec_pretty(&Envelope { version, data }).map_err(|error| unwritten(path, error))?;
    replace(path, &json, None)
}

/// Reads what [`write_sealed`] stored under this key and file name. No file gives `None`.
pub fn read_sealed<T: DeserializeOwned>(
    path: &Path,
    key: &[u8; 32],
    version: u32,
) -> Result<Option<T>, FileError> {
    let read = fs::read(path).map_err(|cause| FileError::Read { path: path.into(), cause });
    let Some(bytes) = unless_missing(read)? else { return Ok(None) };
    let wrong_key = || FileError::WrongKey { path: path.into() };
    let Some(body) = bytes.strip_prefix(SEALED_HEADER) else {
        let is_newer = matches!(bytes.strip_prefix(SEALED_MAGIC), Some([b'2'..=b'9', ..]));
        return Err(if is_newer { FileError::Newer { path: path.into() } } else { wrong_key() });
    };
    let (nonce, msg) = body.split_first_chunk::<24>().ok_or_else(wrong_key)?;
    let payload = Payload { msg, aad: file_name(path) };
    let json = XChaCha20Poly1305::new(key.into()).decrypt(nonce.into(), payload).map_err(|_| wrong_key())?;
    unwrap(path, &json, version).map(Some)
}

/// Stores `data` encrypted. The seal covers the file's name, so one file cannot pass for another.
pub fn write_sealed<T: Serialize + ?Sized>(
    path: &Path,
    key: &[u8; 32],
    version: u32,
    data: &T,
) -> Result<(), FileError> {
    let json = serde_json::to_vec(&Envelope { version, data }).map_err(|error| unwritten(path, error))?;
    let nonce = crate::random_bytes::<24>();
    let sealed = XChaCha20Poly1305::new(key.into())
        .encrypt((&nonce).into(), Payload { msg: &json, aad: file_name(path) })
        .map_err(|_| unwritten(path, io::ErrorKind::FileTooLarge))?;
    replace(path, &[SEALED_HEADER, &nonce, &sealed].concat(), None)
}

/// Removes a file if it is there.
pub fn remove(path: &Path) -> Result<(), FileError> {
    match fs::remove_file(path) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(unwritten(path, error)),
        _ => Ok(()),
    }
}

/// Puts `bytes` in place of the file in one step, writing through a symbolic link and making missing folders.
/// Without `permissions`, only the owner can read it.
pub fn replace(path: &Path, bytes: &[u8], permissions: Option<Permissions>) -> Result<(), FileError> {
    let attempt = || -> io::Result<()> {
        let target = if path.is_symlink() { path.canonicalize()? } else { std::path::absolute(path)? };
        let dir = target.parent().ok_or(io::ErrorKind::InvalidInput)?;
        if !dir.exists() {
            crate::profile::create_private_dir(dir)?;
        }
        let mut draft = tempfile::Builder::new().prefix(".assent-").tempfile_in(dir)?;
        draft.as_file_mut().write_all(bytes)?;
        if let Some(permissions) = permissions {
            draft.as_file().set_permissions(permissions)?;
        }
        draft.as_file().sync_all()?;
        draft.persist(&target)?;
        // The file is in place either way, and some file systems cannot sync a folder.
        let _ = File::open(dir).and_then(|dir| dir.sync_all());
        Ok(())
    };
    attempt().map_err(|error| unwritten(path, error))
}

pub(crate) fn read_limited(path: &Path) -> Result<Vec<u8>, FileError> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(LARGEST_TEXT + 1).read_to_end(&mut bytes))
        .map_err(|cause| FileError::Read { path: path.into(), cause })?;
    if bytes.len() as u64 > LARGEST_TEXT { Err(FileError::TooLarge { path: path.into() }) } else { Ok(bytes) }
}

pub(crate) fn decode(path: &Path, bytes: &[u8]) -> Result<String, FileError> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    // UTF-16 without its mark is valid UTF-8 that is full of zeros.
    let flaw = if malformed { text.find(char::REPLACEMENT_CHARACTER) } else { text.find('\0') };
    match flaw {
        Some(at) => Err(FileError::NotText { path: path.into(), line: crate::syntax::line_at(&text, at) }),
        None => Ok(text.into_owned()),
    }
}

pub(crate) fn unless_missing<T>(read: Result<T, FileError>) -> Result<Option<T>, FileError> {
    match read {
        Err(error) if error.is_missing() => Ok(None),
        other => other.map(Some),
    }
}

fn unwrap<T: DeserializeOwned>(path: &Path, json: &[u8], version: u32) -> Result<T, FileError> {
    // serde's own messages quote the values they trip over.
    let damaged = |problem: String| FileError::Damaged { path: path.into(), problem };
    let envelope: Envelope<Value> = serde_json::from_slice(json)
        .map_err(|error| damaged(format!("line {} is not what Assent wrote", error.line())))?;
    if envelope.version > version {
        return Err(FileError::Newer { path: path.into() });
    }
    serde_json::from_value(envelope.data)
        .map_err(|_| damaged("a field is missing or of the wrong kind".into()))
}

fn file_name(path: &Path) -> &[u8] {
    path.file_name().unwrap_or_default().as_encoded_bytes()
}

fn unwritten(path: &Path, cause: impl Into<io::Error>) -> FileError {
    FileError::Write { path: path.into(), cause: cause.into() }
}
