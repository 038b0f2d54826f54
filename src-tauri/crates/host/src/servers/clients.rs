//! A server's client, or one for each app, and the check of its pins before a call.

use std::collections::{HashMap, HashSet};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Weak};
use std::time::Duration;

use assent_consent::{Caller, Id};
use parking_lot::Mutex;
use url::Url;

use crate::api::{Answer, Ask};
use crate::client::{Client, ClientError, Epoch, Hooks, Target};
use crate::core::Core;
use crate::launch::SandboxHint;
use crate::trust::{ApprovedServer, Trust};
use crate::{Event, Failure, Topic};

/// How long a server may stay silent about a request, unless its entry says otherwise.
const TIMEOUT_S: u32 = 300;
/// The least time between two listings that a server's change notices cause.
const NOTICE_REST: Duration = Duration::from_millis(100);

/// The clients of one approved server.
pub(crate) struct Clients {
    core: Weak<Core>,
    approved: Arc<ApprovedServer>,
    /// By app, where the server runs once per app.
    instances: Mutex<HashMap<Option<Id>, Arc<Instance>>>,
    /// The last failed call that the sandbox seems to have caused.
    pub hint: Mutex<Option<SandboxHint>>,
}

/// One client, and what it listed when it was last checked.
pub(crate) struct Instance {
    pub client: Client,
    listener: Arc<Listener>,
    checked: tokio::sync::Mutex<Option<(Epoch, HashSet<String>)>>,
    retired: AtomicBool,
}

impl Clients {
    pub fn new(core: &Arc<Core>, approved: Arc<ApprovedServer>) -> Arc<Self> {
        Arc::new(Self {
            core: Arc::downgrade(core),
            approved,
            instances: Mutex::default(),
            hint: Mutex::default(),
        })
    }

    /// Whether these clients would run the server as it is approved now.
    pub fn serves(&self, approved: &ApprovedServer) -> bool {
        let (old, new) = (&self.approved.entry, &approved.entry);
        (&old.transport, old.timeout_s, old.per_app) == (&new.transport, new.timeout_s, new.per_app)
            && self.approved.sandbox == approved.sandbox
    }

    /// The client that serves `caller`. This starts nothing.
    pub fn instance(&self, core: &Core, caller: &Caller) -> Arc<Instance> {
        let entry = &self.approved.entry;
        let app = match caller {
            // A sign-in has one refresh token, so one client must own it.
            Caller::App { id }
                if entry.per_app && !core.world().trust.sign_ins.contains_key(entry.id.as_str()) =>
            {
                Some(id.clone())
            }
            _ => None,
        };
        let make = || {
            let id = Id::from(entry.id.as_str());
            let target = Target {
                profile: core.profile.clone(),
                id: entry.id.clone(),
                transport: entry.transport.clone(),
                sandbox: self.approved.sandbox.clone(),
                timeout: Duration::from_secs(entry.timeout_s.unwrap_or(TIMEOUT_S).into()),
                era: core.world().server(&id).ok().and_then(|server| server.catalogue.era),
            };
            Arc::new_cyclic(|instance| {
                let (core, instance) = (self.core.clone(), instance.clone());
                let listener = Arc::new(Listener { core, instance, id, noticed: AtomicBool::new(false) });
                let client = Client::new(target, listener.clone());
                Instance {
                    client,
                    listener,
                    checked: tokio::sync::Mutex::default(),
                    retired: AtomicBool::new(false),
                }
            })
        };
        self.instances.lock().entry(app).or_insert_with(make).clone()
    }

    pub fn instances(&self) -> Vec<Arc<Instance>> {
        self.instances.lock().values().cloned().collect()
    }

    pub async fn stop(&self) {
        futures::future::join_all(self.instances().iter().map(|instance| instance.client.stop())).await;
    }

    /// Stops the processes of apps that are no longer connected.
    pub fn keep_only(&self, trust: &Trust) {
        let mut instances = self.instances.lock();
        let gone =
            instances.extract_if(|app, _| app.as_ref().is_some_and(|app| !trust.apps.contains_key(app)));
        gone.for_each(|(_, instance)| instance.retire());
    }

    /// Stops every process for good.
    pub fn retire(&self) {
        self.instances.lock().drain().for_each(|(_, instance)| instance.retire());
    }
}

impl Instance {
    /// Starts the server if need be and makes sure that its definitions were compared with their pins
    /// in the current epoch. Gives that epoch, and whether this very process lists the definition `hash`.
    pub async fn check(&self, core: &Arc<Core>, hash: Option<&str>) -> Result<(Epoch, bool), ClientError> {
        if self.retired.load(Ordering::SeqCst) {
            let reason = "It was changed or turned off in Assent just now.".into();
            return Err(ClientError::Failed { reason, may_have_run: false });
        }
        let epoch = self.client.ready().await?;
        let mut checked = self.checked.lock().await;
        let (epoch, listed) = match checked.take() {
            Some(current) if current.0 >= epoch => checked.insert(current),
            _ => {
                let listed = Box::pin(self.client.list()).await?;
                checked.insert((listed.epoch, Box::pin(core.take_listing(&self.listener.id, listed)).await))
            }
        };
        Ok((*epoch, hash.is_none_or(|hash| listed.contains(hash))))
    }

    fn retire(self: Arc<Self>) {
        self.retired.store(true, Ordering::SeqCst);
        tokio::spawn(async move { self.client.stop().await });
    }
}

/// Carries what a client reports to the rest of the host.
struct Listener {
    core: Weak<Core>,
    instance: Weak<Instance>,
    id: Id,
    /// A listing is due, so further notices add nothing.
    noticed: AtomicBool,
}

impl Listener {
    fn core(&self) -> Result<Arc<Core>, String> {
        self.core.upgrade().ok_or_else(|| "Assent is quitting.".into())
    }
}

#[async_trait::async_trait]
impl Hooks for Listener {
    fn status_changed(&self) {
        self.core.upgrade().inspect(|core| core.announce(&[Topic::Servers]));
    }

    fn lists_changed(&self) {
        let (Some(core), Some(instance)) = (self.core.upgrade(), self.instance.upgrade()) else { return };
        if self.noticed.swap(true, Ordering::SeqCst) {
            return;
        }
        tokio::spawn(async move {
            tokio::time::sleep(NOTICE_REST).await;
            instance.listener.noticed.store(false, Ordering::SeqCst);
            core.emit(Event::ResourcesChanged);
            // The next call checks again, and reports a failure.
            let _ = instance.check(&core, None).await;
        });
    }

    fn resource_updated(&self, uri: &str) {
        self.core.upgrade().inspect(|core| core.resource_updated(&self.id, uri));
    }

    fn credentials(&self) -> Option<String> {
        self.core.upgrade()?.world().trust.sign_ins.get(&self.id).cloned()
    }

    async fn save_credentials(&self, credentials: Option<String>) -> Result<(), String> {
        // Tokens that arrive for a server that has since changed or gone belong to nobody.
        let current =
            self.instance.upgrade().is_some_and(|instance| !instance.retired.load(Ordering::SeqCst));
        let change = |trust: &mut Trust| match credentials {
            Some(credentials) if current => _ = trust.sign_ins.insert(self.id.clone(), credentials),
            None if current => _ = trust.sign_ins.remove(&self.id),
            _ => {}
        };
        self.core()?.amend(change).await.map_err(|failure| failure.to_string())
    }

    async fn authorize(&self, url: &Url, issuer: &str) -> Result<(), String> {
        authorize(&self.core()?, &self.id, url, issuer).await.map_err(|failure| failure.to_string())
    }
}

/// The issuer is part of a server's identity, so the user confirms a new one before any token comes from it.
async fn authorize(core: &Arc<Core>, id: &Id, url: &Url, issuer: &str) -> Result<(), Failure> {
    let world = core.world();
    let message = match world.trust.servers.get(id).and_then(|server| server.issuer.as_deref()) {
        Some(known) if known != issuer => format!(
            "It now wants you to sign in at {issuer}. Before, it was {known}. \
             If you go on, your grants for this server will hold for the new account."
        ),
        _ => format!("It wants you to sign in at {issuer}."),
    };
    let host = url.host_str().unwrap_or_default().into();
    let ask = Ask::Link { server: world.party(id), message, url: url.to_string(), host, sign_in: true };
    let (Answer::Confirm, approval) = core.asks.put(ask).await? else { return Err(Failure::Declined) };
    core.widen(&approval, |trust| trust.edit_server(id, |server| server.issuer = Some(issuer.into())))
        .await?;
    core.emit(Event::OpenUrl(url.to_string()));
    Ok(())
}
