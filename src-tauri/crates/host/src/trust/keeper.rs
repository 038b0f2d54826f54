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
    /// Revocations that hold in memory and have not reached the keychain. The next commit takes them along.
    revoked: Mutex<Vec<Id>>,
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
        Self { turn: AsyncMutex::new(saved), revoked: Mutex::default(), checkpoint: Mutex::new(checkpoint) }
    }

    pub fn revoke(&self, grants: &[Id]) {
        self.revoked.lock().extend_from_slice(grants);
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
    /// Makes the keychain hold `trust`, with the grants `added` and without the revoked ones.
    pub async fn commit(&mut self, trust: &Trust, added: &[Grant]) -> Result<(), Failure> {
        let (records, old) = (trust.records(self.keeper.checkpoint()), &self.saved.records);
        let revoked = self.keeper.revoked.lock().clone();
        let changed = records.iter().filter(|(name, text)| old.get(*name) != Some(text));
        let changes: Vec<_> = (changed.map(|(name, text)| (name.clone(), Some(text.clone()))))
            .chain(old.keys().filter(|name| !records.contains_key(*name)).map(|name| (name.clone(), None)))
            .chain(revoked.iter().map(|id| (records::grant_name(id), None)))
            .chain(added.iter().map(|grant| (records::grant_name(&grant.id), Some(records::encode(grant)))))
            .collect();
        if !changes.is_empty() {
            let vault = self.saved.vault.clone();
            blocking(move || vault.commit(changes)).await?;
        }
        self.saved.records = records;
        // A grant's id follows from its content, so one that was just given again is no longer revoked.
        let mut pending = self.keeper.revoked.lock();
        pending.drain(..revoked.len());
        pending.retain(|id| added.iter().all(|grant| grant.id != *id));
        Ok(())
    }
}
