//! What exists once the keychain has opened, and the three ways to change it.

mod rules;
mod upkeep;
mod world;

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

use assent_consent::{Effect, Engine, Grant, Id, Policy, PolicyError};
use assent_store::servers::Entry;
use assent_store::{Profile, Records, Vault};
use parking_lot::{Mutex, RwLock};
use sha2::{Digest, Sha256};
use tokio::sync::broadcast;

pub(crate) use self::world::World;
use crate::activity::Activity;
use crate::asks::{Approval, Asks};
use crate::failure::blocking;
use crate::gate::Gate;
use crate::host::Shell;
use crate::launch::{self, Support};
use crate::servers::{Catalogue, Reviews};
use crate::trust::{self, Keeper, Stored, Trust};
use crate::{Event, Failure, Topic, now};

/// How long approvals last.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Mode {
    /// In the keychain.
    Kept,
    /// There is no keychain. Nothing that needs a key is written.
    UntilQuit,
    /// Nothing of the profile is read or written.
    Unattended,
}

/// The engine, the user's trust and the servers.
pub(crate) struct Core {
    pub profile: Profile,
    pub mode: Mode,
    pub support: Support,
    pub asks: Arc<Asks>,
    pub engine: Engine,
    pub activity: Activity,
    pub gate: Gate,
    pub reviews: Reviews,
    /// Held while the server list and the approvals change together, so that neither is read in between.
    pub listing: tokio::sync::Mutex<()>,
    key: [u8; 32],
    events: broadcast::Sender<Event>,
    pub keeper: Keeper,
    state: Mutex<State>,
    world: RwLock<Arc<World>>,
    /// When access last narrowed.
    narrowed: AtomicI64,
    problems: Mutex<BTreeMap<&'static str, String>>,
    upkeep: upkeep::Upkeep,
}

/// What a [`World`] is built from.
#[derive(Default)]
pub(crate) struct State {
    pub trust: Arc<Trust>,
    /// The entries as the server list has them.
    pub list: Vec<Entry>,
    pub catalogues: HashMap<Id, Arc<Catalogue>>,
    pub policy: Option<Result<Policy, PolicyError>>,
}

impl Core {
    pub async fn open(
        shell: &Shell,
        vault: Vault,
        records: Records,
        mode: Mode,
    ) -> Result<Arc<Self>, Failure> {
        let (profile, asks, events) = (shell.profile.clone(), shell.asks.clone(), shell.events.clone());
        let core = blocking(move || {
            let Stored { key, trust, grants, checkpoint } = trust::decode(&records).map_err(Failure::new)?;
            let is_new = key.is_none();
            let key = key.unwrap_or_else(assent_store::random_bytes);
            if is_new {
                vault.commit(trust::first_records(&key)).map_err(Failure::new)?;
            }
            let engine = Engine::new(derive(&key, "engine"));
            engine.add_grants(grants);
            Ok::<_, Failure>(Arc::new(Self {
                activity: Activity::new(derive(&key, "activity")),
                keeper: Keeper::new(vault, &trust, checkpoint),
                state: Mutex::new(State { trust: Arc::new(trust), ..State::default() }),
                support: launch::support(),
                profile,
                mode,
                asks,
                engine,
                key,
                events,
                gate: Gate::default(),
                reviews: Reviews::default(),
                listing: tokio::sync::Mutex::default(),
                world: RwLock::default(),
                narrowed: AtomicI64::new(0),
                problems: Mutex::default(),
                upkeep: upkeep::Upkeep::default(),
            }))
        })
        .await?;
        // The login shell is asked for its PATH once, and the first call should not wait for that.
        tokio::spawn(launch::find("sh"));
        core.load().await?;
        Ok(core)
    }

    /// The servers, apps and settings of this moment.
    pub fn world(&self) -> Arc<World> {
        self.world.read().clone()
    }

    /// The key for sealed files, unless it would be lost at quit.
    pub fn sealing_key(&self) -> Option<[u8; 32]> {
        (self.mode == Mode::Kept).then(|| derive(&self.key, "files"))
    }

    /// Changes what is in memory, and brings everything that follows from it up to date.
    pub fn change(self: &Arc<Self>, change: impl FnOnce(&mut State)) {
        let mut state = self.state.lock();
        change(&mut state);
        self.engine.set_policy(state.policy.clone());
        let world = Arc::new(World::build(self, &state, &self.world()));
        let rules = self.engine.set_rules(rules::of(&world, &self.support));
        self.report("classes", rules.err());
        let old = std::mem::replace(&mut *self.world.write(), world.clone());
        drop(state);

        old.retire(&world);
        self.asks.reconsider(&self.engine);
        self.announce(&[Topic::Overview, Topic::Servers, Topic::Apps, Topic::Models, Topic::Grants]);
        self.emit(Event::OffersChanged);
    }

    /// Makes a change that widens access. It takes effect only once the keychain has it.
    pub async fn widen(self: &Arc<Self>, _: &Approval, change: impl Fn(&mut Trust)) -> Result<(), Failure> {
        let mut turn = self.keeper.turn().await;
        let mut next = Trust::clone(&self.world().trust);
        change(&mut next);
        turn.commit(&next, &[]).await?;
        // Applied afresh, so that what was narrowed while the keychain was busy stays so.
        self.change(|state| change(Arc::make_mut(&mut state.trust)));
        Ok(())
    }

    /// Makes a change that widens nothing. It holds at once, even if the keychain then fails.
    pub async fn amend(self: &Arc<Self>, change: impl FnOnce(&mut Trust)) -> Result<(), Failure> {
        self.change(|state| change(Arc::make_mut(&mut state.trust)));
        self.save().await
    }

    /// Like [`Core::amend`], and revokes `grants`. An earlier yes that no call has used yet is asked again.
    pub async fn narrow(
        self: &Arc<Self>,
        grants: &[Id],
        change: impl FnOnce(&mut Trust),
    ) -> Result<(), Failure> {
        self.drop_grants(grants);
        self.note_narrowing();
        self.amend(change).await
    }

    /// Makes a change that widens access if there is an approval for it, and narrows it otherwise.
    pub async fn adjust(
        self: &Arc<Self>,
        approval: Option<Approval>,
        change: impl Fn(&mut Trust),
    ) -> Result<(), Failure> {
        match approval {
            // One change can do both.
            Some(approval) => self.widen(&approval, change).await.inspect(|()| self.note_narrowing()),
            None => self.narrow(&[], change).await,
        }
    }

    /// Stores grants and puts them in force. The caller then has the waiting questions reconsidered.
    pub async fn store_grants(&self, _: &Approval, grants: Vec<Grant>) -> Result<(), Failure> {
        self.keeper.turn().await.commit(&self.world().trust, &grants).await?;
        self.put_in_force(grants);
        Ok(())
    }

    /// Removes "never" and "hide" rules.
    pub async fn lift(self: &Arc<Self>, _: &Approval, rules: &[Id]) -> Result<(), Failure> {
        self.narrow(rules, |_| {}).await
    }

    /// Puts a "never" or "hide" rule in force at once, which needs no approval. The next change stores it.
    pub fn impose(&self, rule: Grant) {
        if rule.effect != Effect::Allow {
            self.keeper.impose(&rule);
            self.put_in_force(vec![rule]);
        }
    }

    fn put_in_force(&self, grants: Vec<Grant>) {
        let narrows = grants.iter().any(|grant| grant.effect != Effect::Allow);
        self.engine.add_grants(grants);
        if narrows {
            self.note_narrowing();
        }
        self.announce(&[Topic::Grants]);
    }

    fn drop_grants(&self, grants: &[Id]) {
        self.engine.revoke(grants);
        self.keeper.revoke(grants);
    }

    /// Brings the keychain up to date with memory.
    async fn save(&self) -> Result<(), Failure> {
        let saved = self.keeper.turn().await.commit(&self.world().trust, &[]).await;
        let saved = saved
            .map_err(|failure| Failure::new(format!("A change holds only until Assent quits. {failure}")));
        self.report("keychain", saved.as_ref().err());
        saved
    }

    pub fn note_narrowing(&self) {
        let _ =
            self.narrowed.fetch_update(Ordering::SeqCst, Ordering::SeqCst, |last| Some(now().max(last + 1)));
    }

    /// When access last narrowed. It grows each time.
    pub fn narrowed(&self) -> i64 {
        self.narrowed.load(Ordering::SeqCst)
    }

    /// Shows or clears the standing problem of one `subject`.
    pub fn report(&self, subject: &'static str, problem: Option<impl ToString>) {
        let problem = problem.map(|problem| problem.to_string());
        let before = match problem.clone() {
            Some(text) => self.problems.lock().insert(subject, text),
            None => self.problems.lock().remove(subject),
        };
        if before != problem {
            tracing::warn!(subject, mended = problem.is_none(), "problem");
            self.announce(&[Topic::Overview]);
        }
    }

    pub fn problems(&self) -> Vec<String> {
        self.problems.lock().values().cloned().collect()
    }

    pub fn announce(&self, topics: &[Topic]) {
        topics.iter().for_each(|topic| self.emit(Event::Changed(*topic)));
    }

    pub fn emit(&self, event: Event) {
        let _ = self.events.send(event);
    }
}

/// One key for each purpose, so that none can stand in for another.
fn derive(key: &[u8; 32], purpose: &str) -> [u8; 32] {
    Sha256::new().chain_update(purpose).chain_update(key).finalize().into()
}
