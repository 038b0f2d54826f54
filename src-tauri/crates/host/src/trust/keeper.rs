//! Writes changes of trust to the keychain, one commit at a time.

use std::sync::Arc;

use assent_consent::{Grant, Id};
use assent_store::activity::Checkpoint;
use assent_store::{Records, Vault};
use parking_lot::Mutex;
use tokio::sync::{Mutex as AsyncMutex, MutexGuard};

use super::records::{self, Trust};
use crate::Failure;
use crate::failure::blocking;

/// The only holder of the vault.
pub(crate) struct Keeper {
    turn: AsyncMutex<Saved>,
    /// Revocations and rules that hold in memory and have not reached the keychain. The next commit takes them along.
    narrowed: Mutex<Vec<(String, Option<String>)>>,
    checkpoint: Mutex<Option<Checkpoint>>,
}

/// What the keychain is known to hold.
pub(crate) struct Saved {
    vault: Arc<Vault>,
    records: Records,
}

/// The right to commit next.
pub(crate) struct Turn<'a> {
    saved: MutexGuard<'a, Saved>,
    keeper: &'a Keeper,
}

impl Keeper {
    pub fn new(vault: Vault, trust: &Trust, checkpoint: Option<Checkpoint>) -> Self {
        let saved = Saved { vault: Arc::new(vault), records: trust.records(checkpoint) };
        Self { turn: AsyncMutex::new(saved), narrowed: Mutex::default(), checkpoint: Mutex::new(checkpoint) }
    }

    pub fn revoke(&self, grants: &[Id]) {
        self.narrowed.lock().extend(grants.iter().map(|id| (records::grant_name(id), None)));
    }

    pub fn impose(&self, rule: &Grant) {
        self.narrowed.lock().push(records::grant(rule));
    }

    pub fn checkpoint(&self) -> Option<Checkpoint> {
        *self.checkpoint.lock()
    }

    /// Has the next commit store the end of the activity log's chain.
    pub fn set_checkpoint(&self, checkpoint: Checkpoint) {
        *self.checkpoint.lock() = Some(checkpoint);
    }

    pub async fn turn(&self) -> Turn<'_> {
        Turn { saved: self.turn.lock().await, keeper: self }
    }
}

impl Turn<'_> {
    /// Makes the keychain hold `trust`, the grants `added`, and all that has narrowed since the last commit.
    pub async fn commit(&mut self, trust: &Trust, added: &[Grant]) -> Result<(), Failure> {
        let (records, old) = (trust.records(self.keeper.checkpoint()), &mut self.saved.records);
        let changed = records.iter().filter(|(name, text)| old.get(*name) != Some(text));
        let mut changes: Vec<_> = (changed.map(|(name, text)| (name.clone(), Some(text.clone()))))
            .chain(old.keys().filter(|name| !records.contains_key(*name)).map(|name| (name.clone(), None)))
            .collect();
        // If this is cut short, the write may still land. The next commit then writes these records again.
        old.extend(changes.iter().map(|(name, _)| (name.clone(), String::new())));
        let narrowed = self.keeper.narrowed.lock().clone();
        let added: Vec<_> = added.iter().map(records::grant).collect();
        changes.extend(narrowed.iter().chain(&added).cloned());
        if !changes.is_empty() {
            let vault = self.saved.vault.clone();
            blocking(move || vault.commit(changes)).await?;
        }
        self.saved.records = records;
        // A grant's id follows from its content, so one that was just given again is no longer revoked.
        let mut pending = self.keeper.narrowed.lock();
        pending.drain(..narrowed.len());
        pending.retain(|(name, _)| added.iter().all(|(given, _)| given != name));
        Ok(())
    }
}
