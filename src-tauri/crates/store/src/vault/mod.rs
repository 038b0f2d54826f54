//! Records in the system's keychain: all that widens access, and all secrets.

mod keychain;
mod leaf;
mod root;
#[cfg(test)]
mod tests;
mod tree;

use std::collections::BTreeMap;

use parking_lot::Mutex;

use self::keychain::System;
use self::tree::Tree;
use crate::Profile;

/// The most bytes that Windows takes in one entry.
const LARGEST_ENTRY: usize = 2560;

/// All that a vault holds, by key.
pub type Records = BTreeMap<String, String>;

/// Why the keychain cannot be used. Nothing stored in it was overwritten.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum VaultError {
    /// There is no keychain service, or it has no collection.
    #[error("No keychain was found. Start one, such as GNOME Keyring or KDE Wallet.")]
    Absent,
    /// It is locked, and the user did not unlock it when the system asked.
    #[error("The keychain is locked. Unlock it and try again.")]
    Locked,
    /// Assent's entries are not as it wrote them. See [`Vault::set_aside`].
    #[error(
        "Assent's keychain entries are damaged: {0}. Restore the keychain, or set them aside to start afresh."
    )]
    Damaged(String),
    /// A later release wrote the entries.
    #[error("Assent's keychain entries were written by a newer Assent. Update Assent to open them.")]
    Newer,
    /// The entries were replaced or removed after the vault was opened.
    #[error("Another program changed Assent's keychain entries. Restart Assent to read them again.")]
    Changed,
    /// The records would need more pages than the root can reach.
    #[error("Assent's keychain entries are full. Revoke grants that you no longer need.")]
    Full,
    /// Any other failure of the keychain.
    #[error("The keychain failed: {0}")]
    Failed(String),
}

/// A map of text records that changes atomically. Every call may block on the system's unlock dialog.
///
/// Records are stored in the order of their keys, so those that change together should share a prefix.
pub struct Vault {
    tree: Option<Mutex<Tree>>,
}

impl Vault {
    /// Reads the profile's vault, making an empty one on first use. A failed call can be tried again.
    pub fn open(profile: &Profile) -> Result<(Self, Records), VaultError> {
        let (tree, records) = Tree::open(Box::new(System::new(profile.keychain_service())))?;
        Ok((Self { tree: Some(Mutex::new(tree)) }, records))
    }

    /// Like [`Vault::open`], but a damaged vault is kept under another name and an empty one takes its place.
    /// `is_damaged` judges records that are packed as they should be.
    pub fn set_aside(
        profile: &Profile,
        is_damaged: impl Fn(&Records) -> bool,
    ) -> Result<(Self, Records), VaultError> {
        match Self::open(profile) {
            Err(VaultError::Damaged(_)) => {}
            Ok((_, records)) if is_damaged(&records) => {}
            other => return other,
        }
        Tree::set_aside(&mut System::new(profile.keychain_service()))?;
        Self::open(profile)
    }

    /// A vault that stores nothing, for runs without a keychain.
    pub fn memory() -> Self {
        Self { tree: None }
    }

    /// Whether commits outlive this process.
    pub fn is_persistent(&self) -> bool {
        self.tree.is_some()
    }

    /// Sets (`Some`) and removes (`None`) records, all or none, even across a crash. After an error the vault
    /// goes on from the state before the call.
    pub fn commit(
        &self,
        changes: impl IntoIterator<Item = (String, Option<String>)>,
    ) -> Result<(), VaultError> {
        let mut latest = BTreeMap::new();
        latest.extend(changes);
        match &self.tree {
            Some(tree) if !latest.is_empty() => tree.lock().commit(latest),
            _ => Ok(()),
        }
    }
}
