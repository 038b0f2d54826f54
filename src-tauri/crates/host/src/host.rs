//! The handle that the windows, the gateway and the chat hold.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use assent_consent::Policy;
use assent_store::{Profile, Records, Vault, VaultError};
use tokio::sync::{Mutex, broadcast, watch};

use crate::api::{Keychain, Overview};
use crate::asks::Asks;
use crate::core::{Core, Mode};
use crate::failure::blocking;
use crate::runner::Runs;
use crate::{Event, Failure, PopUp, Topic, launch};

/// How long a request waits for a keychain that is locked or slow to open.
const KEYCHAIN_HOLD: Duration = Duration::from_secs(45);
/// A keychain that has not answered by now is showing its unlock dialog.
const SEEMS_LOCKED: Duration = Duration::from_secs(3);

/// Where approvals are kept.
#[derive(Clone, Copy, PartialEq)]
pub enum Keys {
    /// In the OS keychain or, where there is none, in memory.
    Keychain,
    /// In memory, until the host is dropped.
    Memory,
}

/// One profile's servers, grants and gate. It can propose, list and revoke; only its [`PopUp`] can answer.
#[derive(Clone)]
pub struct Host(pub(crate) Arc<Shell>);

/// What exists before the keychain has opened.
pub(crate) struct Shell {
    pub profile: Profile,
    pub events: broadcast::Sender<Event>,
    pub asks: Arc<Asks>,
    pub runs: Runs,
    pub core: OnceLock<Arc<Core>>,
    keychain: watch::Sender<Keychain>,
    opening: Mutex<()>,
}

impl Host {
    /// Opens a profile on the current tokio runtime. The keychain opens in the background.
    pub fn open(profile: Profile, keys: Keys) -> (Self, PopUp) {
        let host = Self::closed(profile, true);
        let opener = host.clone();
        tokio::spawn(async move { opener.open_keys(keys).await });
        (host.clone(), PopUp::new(host))
    }

    pub(crate) fn closed(profile: Profile, attended: bool) -> Self {
        let events = broadcast::Sender::new(1024);
        Self(Arc::new(Shell {
            profile,
            asks: Asks::new(events.clone(), attended),
            events,
            runs: Runs::default(),
            core: OnceLock::new(),
            keychain: watch::Sender::new(Keychain::Opening),
            opening: Mutex::new(()),
        }))
    }

    async fn open_keys(&self, keys: Keys) {
        let Ok(_opening) = self.0.opening.try_lock() else { return };
        if self.0.core.get().is_some() {
            return;
        }
        let opened = if keys == Keys::Memory { Err(VaultError::Absent) } else { self.open_vault().await };
        let state = match opened {
            Ok((vault, records)) => self.start(vault, records, Mode::Kept).await.map(|()| Keychain::Ready),
            Err(VaultError::Absent) => {
                self.start(Vault::memory(), Records::new(), Mode::UntilQuit).await.map(|()| Keychain::Absent)
            }
            Err(VaultError::Locked) => Ok(Keychain::Locked),
            Err(error) => Err(Failure::new(error)),
        };
        self.set_keychain(
            state.unwrap_or_else(|failure| Keychain::Unreadable { reason: failure.to_string() }),
        );
    }

    /// On a thread of its own, not the runtime's pool: an unlock dialog must not keep Assent from quitting.
    async fn open_vault(&self) -> Result<(Vault, Records), VaultError> {
        let (sender, mut receiver) = tokio::sync::oneshot::channel();
        let profile = self.0.profile.clone();
        std::thread::spawn(move || sender.send(Vault::open(&profile)).is_ok());
        let opened = match tokio::time::timeout(SEEMS_LOCKED, &mut receiver).await {
            Ok(opened) => opened,
            Err(_) => {
                self.set_keychain(Keychain::Locked);
                receiver.await
            }
        };
        opened.unwrap_or(Err(VaultError::Locked))
    }

    pub(crate) async fn start(&self, vault: Vault, records: Records, mode: Mode) -> Result<(), Failure> {
        let core = Core::open(&self.0, vault, records, mode).await?;
        self.0.core.get_or_init(|| core).announce(&Topic::ALL);
        Ok(())
    }

    fn set_keychain(&self, state: Keychain) {
        tracing::info!(?state, "keychain");
        self.0.keychain.send_replace(state);
        let _ = self.0.events.send(Event::Changed(Topic::Overview));
    }

    /// Everything that needs the keychain. While that is locked, this asks to unlock it and waits.
    pub(crate) async fn core(&self) -> Result<&Arc<Core>, Failure> {
        if let Some(core) = self.0.core.get() {
            return Ok(core);
        }
        let mut keychain = self.0.keychain.subscribe();
        if *keychain.borrow() == Keychain::Locked {
            let host = self.clone();
            tokio::spawn(async move { host.open_keys(Keys::Keychain).await });
        }
        let settled = keychain.wait_for(|state| !matches!(state, Keychain::Opening | Keychain::Locked));
        let _ = tokio::time::timeout(KEYCHAIN_HOLD, settled).await;
        self.0.core.get().ok_or_else(|| match &*keychain.borrow() {
            Keychain::Unreadable { reason } => {
                Failure::new(format!("Assent sends nothing for now. {reason}"))
            }
            _ => Failure::new("The keychain is locked, so Assent sent nothing. Unlock it and try again."),
        })
    }

    /// The state of the app as a whole.
    pub async fn overview(&self) -> Result<Overview, Failure> {
        let support = blocking(|| Ok::<_, Failure>(launch::support())).await?;
        let core = self.0.core.get();
        let world = core.map(|core| core.world());
        let preferences = world.as_ref().map(|world| &world.trust.preferences);
        let policy = world.as_ref().and_then(|world| world.policy.as_ref());
        Ok(Overview {
            version: env!("CARGO_PKG_VERSION").into(),
            keychain: self.0.keychain.borrow().clone(),
            paused: preferences.is_some_and(|preferences| preferences.paused),
            waiting: self.waiting(),
            policy: policy.map(|_| self.0.profile.policy_file().display().to_string()),
            policy_rules: policy.into_iter().flatten().flat_map(Policy::describe).collect(),
            may_add_servers: policy
                .is_none_or(|policy| policy.as_ref().is_ok_and(Policy::users_may_add_servers)),
            no_sandbox: (!support.available).then_some(support.description),
            problems: core.map(|core| core.problems()).unwrap_or_default(),
            tour: preferences.is_some_and(|preferences| !preferences.tour_ended),
        })
    }

    /// Tries a locked or unreadable keychain again.
    pub async fn retry_keychain(&self) -> Result<(), Failure> {
        self.open_keys(Keys::Keychain).await;
        Ok(())
    }

    /// Sets damaged keychain records aside and starts with none.
    pub async fn reset_keychain(&self) -> Result<(), Failure> {
        if !matches!(*self.0.keychain.borrow(), Keychain::Unreadable { .. }) {
            return Err(Failure::new("Assent's keychain records are not damaged."));
        }
        let details = vec![
            "Every server and app must be approved again, and every grant and \"never\" rule is forgotten."
                .into(),
            "The damaged records stay in the keychain, unused.".into(),
        ];
        self.0.asks.confirm("Start again with no approvals?".into(), details, "Start again").await?;
        let profile = self.0.profile.clone();
        blocking(move || Vault::set_aside(&profile, crate::trust::is_damaged)).await?;
        self.retry_keychain().await
    }

    /// Follows what changes.
    pub fn events(&self) -> broadcast::Receiver<Event> {
        self.0.events.subscribe()
    }

    /// The profile that this host serves.
    pub fn profile(&self) -> &Profile {
        &self.0.profile
    }

    /// How many questions wait in the pop-up.
    pub fn waiting(&self) -> usize {
        self.0.asks.len()
    }

    /// Asks the desktop shell for the main window.
    pub fn show_window(&self) {
        let _ = self.0.events.send(Event::ShowWindow);
    }

    /// Stops the servers and saves what is still in memory.
    pub async fn shut_down(&self) {
        if let Some(core) = self.0.core.get() {
            core.shut_down().await;
        }
    }
}
