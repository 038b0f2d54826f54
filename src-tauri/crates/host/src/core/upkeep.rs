//! Loads the profile's files, follows edits to them, and does what falls due.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, SystemTime};

use assent_consent::{Caller, Policy, PolicyError};
use assent_store::file;
use parking_lot::Mutex;
use tokio::time::MissedTickBehavior;

use super::{Core, Mode};
use crate::failure::blocking;
use crate::{Failure, Topic, now};

const READS_FORMAT: u32 = 1;
/// How soon an edit to the policy or the server list takes effect.
const LOOK_EVERY: Duration = Duration::from_millis(500);
const TIDY_EVERY: Duration = Duration::from_secs(30);
/// A failed write may have shown an unlock dialog, which should not come straight back.
const REST_AFTER_FAILURE: Duration = Duration::from_secs(15 * 60);

/// Enough of a file's metadata to see that it changed.
type Stamp = Option<(Option<SystemTime>, u64)>;

#[derive(Default)]
pub(super) struct Upkeep {
    /// Of the policy and of the server list, when they were last read.
    stamps: Mutex<[Stamp; 2]>,
    saved_reads: AtomicU64,
    saving_reads: Mutex<()>,
}

fn stamp(path: &Path) -> Stamp {
    path.metadata().ok().map(|metadata| (metadata.modified().ok(), metadata.len()))
}

impl Core {
    pub(super) async fn load(self: &Arc<Self>) -> Result<(), Failure> {
        *self.upkeep.stamps.lock() = self.stamps();
        self.load_policy().await?;
        if self.mode != Mode::Unattended {
            let core = self.clone();
            blocking(move || {
                core.profile.create_dirs()?;
                core.open_log();
                core.load_reads();
                std::io::Result::Ok(())
            })
            .await?;
            self.load_catalogues().await?;
            self.load_list().await?;
        }
        self.every(LOOK_EVERY, |core| async move { core.follow_files().await });
        self.every(TIDY_EVERY, |core| async move { core.tidy().await });
        Ok(())
    }

    /// Runs `job` now and then for as long as the core lives.
    fn every<Done>(self: &Arc<Self>, period: Duration, job: impl Fn(Arc<Self>) -> Done + Send + 'static)
    where
        Done: Future<Output = Result<(), Failure>> + Send,
    {
        let core = Arc::downgrade(self);
        tokio::spawn(async move {
            let mut ticks = tokio::time::interval_at(tokio::time::Instant::now() + period, period);
            ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
            loop {
                ticks.tick().await;
                let Some(core) = core.upgrade() else { return };
                if job(core).await.is_err() && period == TIDY_EVERY {
                    ticks.reset_after(REST_AFTER_FAILURE);
                }
            }
        });
    }

    fn stamps(&self) -> [Stamp; 2] {
        [stamp(&self.profile.policy_file()), stamp(&self.profile.servers_file())]
    }

    async fn follow_files(self: &Arc<Self>) -> Result<(), Failure> {
        let [policy, list] = self.stamps();
        let [old_policy, old_list] = std::mem::replace(&mut *self.upkeep.stamps.lock(), [policy, list]);
        if policy != old_policy {
            self.load_policy().await?;
        }
        if list != old_list && self.mode != Mode::Unattended {
            let before = self.world();
            self.load_list().await?;
            self.propose_edits(&before);
        }
        Ok(())
    }

    async fn load_policy(self: &Arc<Self>) -> Result<(), Failure> {
        let path = self.profile.policy_file();
        let policy = blocking(move || Ok::<_, Failure>(read_policy(&path))).await?;
        let fault = policy.as_ref().and_then(|policy| policy.as_ref().err());
        let path = self.profile.policy_file();
        self.report(
            "policy",
            fault.map(|fault| format!("Assent is locked down until {} is mended. {fault}", path.display())),
        );
        self.note_narrowing();
        self.change(|state| state.policy = policy);
        Ok(())
    }

    async fn tidy(self: &Arc<Self>) -> Result<(), Failure> {
        self.gate.sweep();
        let expired = self.engine.expired_grants(now());
        if !expired.is_empty() {
            self.drop_grants(&expired);
            self.announce(&[Topic::Grants]);
        }
        self.report("log upkeep", self.tend_log().await.err());
        self.save().await
    }

    fn reads_file(&self) -> PathBuf {
        self.profile.data_dir().join("reads.sealed")
    }

    fn load_reads(&self) {
        let Some(key) = self.sealing_key() else { return };
        match file::read_sealed(&self.reads_file(), &key, READS_FORMAT) {
            Ok(reads) => reads.into_iter().for_each(|reads| self.engine.load_reads(reads)),
            Err(error) => {
                tracing::warn!(%error, "what callers read before the restart is not known");
                let apps: Vec<_> = self.state.lock().trust.apps.keys().cloned().collect();
                let callers = apps.into_iter().map(|id| Caller::App { id }).chain([Caller::Person]);
                return callers.for_each(|caller| self.engine.assume_read(&caller, now()));
            }
        }
        self.upkeep.saved_reads.store(self.engine.reads_revision(), Ordering::SeqCst);
    }

    /// Stores what callers have read. A result waits for this, so that no restart can forget it.
    pub async fn save_reads(self: &Arc<Self>) -> Result<(), Failure> {
        if self.upkeep.saved_reads.load(Ordering::SeqCst) == self.engine.reads_revision() {
            return Ok(());
        }
        let (core, Some(key)) = (self.clone(), self.sealing_key()) else { return Ok(()) };
        blocking(move || {
            let _saving = core.upkeep.saving_reads.lock();
            let revision = core.engine.reads_revision();
            if core.upkeep.saved_reads.load(Ordering::SeqCst) != revision {
                file::write_sealed(&core.reads_file(), &key, READS_FORMAT, &core.engine.save_reads())?;
                core.upkeep.saved_reads.store(revision, Ordering::SeqCst);
            }
            Ok::<_, file::FileError>(())
        })
        .await
    }

    /// Stops the servers and saves what is still in memory.
    pub async fn shut_down(self: &Arc<Self>) {
        let world = self.world();
        let stops =
            world.servers.iter().filter_map(|server| server.clients.as_ref()).map(|clients| clients.stop());
        let saves = tokio::time::timeout(Duration::from_secs(3), self.tidy());
        let _ = tokio::join!(futures::future::join_all(stops), saves);
    }
}

/// A policy that is there and cannot be read locks down like an invalid one.
fn read_policy(path: &Path) -> Option<Result<Policy, PolicyError>> {
    match file::read_text(path) {
        Ok(text) => Some(Policy::parse(&text)),
        Err(error) if error.is_missing() => None,
        Err(error) => Some(Err(PolicyError { line: None, message: error.to_string() })),
    }
}
