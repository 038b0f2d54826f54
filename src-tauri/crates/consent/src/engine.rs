//! The engine's state, and the ways to set it.

use std::sync::Arc;

use assent_detect::quote::Memory;
use assent_detect::{Class, Scanner, ScannerError};
use parking_lot::{Mutex, RwLock};

use crate::grant::Grants;
use crate::keys::Keys;
use crate::reads::Reads;
use crate::stand_in::StandIns;
use crate::{
    Destination, Digest, Effect, Grant, Id, Launch, Lifetime, Need, Policy, PolicyError, Reason, Recipient,
    Request, Rules, SavedReads, Source,
};

/// Decides what may go. Share one between threads: no lock is held while a text is inspected.
pub struct Engine {
    pub(crate) keys: Keys,
    settings: RwLock<Arc<Settings>>,
    pub(crate) grants: RwLock<Grants>,
    pub(crate) reads: Mutex<Reads>,
    pub(crate) memory: Memory<Origin>,
    pub(crate) stand_ins: Mutex<StandIns>,
}

/// What a fingerprint was remembered as.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Origin {
    /// Text or a value that a source returned.
    Text(Source),
    /// A secret of this kind that a source returned.
    Secret(Source, &'static str),
    /// A link that a result held in its text.
    Link,
    /// A link that a server gave as the address of something, or a host that a permitted call opened.
    Familiar,
    /// A link that a web search gave as one of its hits.
    Hit,
    /// The id of something that a caller created, at this destination or else on the server itself.
    Created(Option<Destination>),
    /// A link that a caller made up and stored where nobody was asked about it.
    ComposedLink,
}

/// The rules and policies in force at one moment.
#[derive(Clone, Default)]
pub(crate) struct Settings {
    pub rules: Arc<Rules>,
    /// Replaced only when it would find something else, which tells a waiting request to be inspected again.
    pub scanner: Arc<Scanner>,
    pub managed: Option<Result<Arc<Policy>, PolicyError>>,
    pub unattended: Option<Arc<Policy>>,
}

impl Settings {
    /// The policies in force, unless the managed one is invalid.
    pub(crate) fn policies(&self) -> Result<impl Iterator<Item = &Policy>, Reason> {
        let managed = self.managed.as_ref().map(Result::as_ref).transpose();
        let managed = managed.map_err(|error| Reason::LockedDown { error: error.to_string() })?;
        Ok(managed.into_iter().chain(&self.unattended).map(Arc::as_ref))
    }

    pub(crate) fn longest_grant(&self) -> Option<i64> {
        self.policies().ok()?.filter_map(Policy::longest_grant).min()
    }
}

impl Engine {
    /// An engine that knows no recipient yet. `key` is secret, and the same each time that the same
    /// grants are used.
    pub fn new(key: [u8; 32]) -> Self {
        let keys = Keys::new(key);
        Self {
            memory: Memory::new(keys.fingerprints()),
            keys,
            settings: RwLock::default(),
            grants: RwLock::default(),
            reads: Mutex::default(),
            stand_ins: Mutex::default(),
        }
    }

    pub(crate) fn settings(&self) -> Arc<Settings> {
        self.settings.read().clone()
    }

    /// Replaces the rules. If a custom class is invalid, the old rules stay.
    pub fn set_rules(&self, mut rules: Rules) -> Result<(), ScannerError> {
        rules.held_secrets.sort();
        let old = self.settings();
        let same =
            old.rules.custom_classes == rules.custom_classes && old.rules.held_secrets == rules.held_secrets;
        let scanner = if same {
            old.scanner.clone()
        } else {
            Scanner::new(&rules.custom_classes, &rules.held_secrets)?.into()
        };
        let mut settings = self.settings.write();
        *settings = Arc::new(Settings { rules: Arc::new(rules), scanner, ..Settings::clone(&settings) });
        Ok(())
    }

    /// Sets the managed policy: none, a valid one, or the error that locks everything down.
    pub fn set_policy(&self, policy: Option<Result<Policy, PolicyError>>) {
        Arc::make_mut(&mut self.settings.write()).managed = policy.map(|policy| policy.map(Arc::new));
    }

    /// Stops asking for good: from now on only what `policy` allows may go, and grants do not count.
    /// A managed policy still applies.
    pub fn set_unattended(&self, policy: Policy) {
        Arc::make_mut(&mut self.settings.write()).unattended = Some(Arc::new(policy));
    }

    /// Whether the policies let this server be started. `new` says that the user is adding it now.
    pub fn admits(&self, name: &str, launch: &Launch, new: bool) -> Result<(), Reason> {
        self.settings().policies()?.try_for_each(|policy| policy.admits(name, launch, new))
    }

    /// The policy's reason, if `class` may never go to `recipient`.
    pub fn forbidden_class(&self, recipient: &Recipient, class: &Class) -> Option<String> {
        let settings = self.settings();
        settings.policies().ok()?.find_map(|policy| policy.forbids_class(recipient, class, &settings.rules))
    }

    /// Makes a grant, for the host to store and then pass to [`Engine::add_grants`].
    pub fn grant(&self, need: Need, effect: Effect, lifetime: Lifetime, now: i64) -> Grant {
        let scope = match &lifetime {
            Lifetime::Always => "always",
            Lifetime::Until { .. } => "until",
            Lifetime::Chat { chat } => chat.as_str(),
        };
        let hash = self.keys.hash("grant", &[&need.to_string(), &format!("{effect:?}"), scope]);
        Grant { id: hex::encode(&hash[..8]).into(), need, effect, lifetime, created: now, kind: None }
    }

    /// Puts grants in force, replacing those with the same ids.
    pub fn add_grants(&self, grants: impl IntoIterator<Item = Grant>) {
        let mut held = self.grants.write();
        grants.into_iter().for_each(|grant| held.add(grant));
    }

    /// Takes grants out of force, and returns those that there were.
    pub fn revoke(&self, ids: &[Id]) -> Vec<Grant> {
        let mut held = self.grants.write();
        ids.iter().filter_map(|id| held.remove(id)).collect()
    }

    /// Every grant, the newest first, with when this engine last used it.
    pub fn grants(&self) -> Vec<(Grant, Option<i64>)> {
        let mut all: Vec<_> = self.grants.read().iter().map(|(grant, used)| (grant.clone(), used)).collect();
        all.sort_by(|(a, _), (b, _)| (b.created, &a.need).cmp(&(a.created, &b.need)));
        all
    }

    /// The grants to revoke when a server, app, model or chat is removed: those towards it, about its
    /// text, or for its conversation.
    pub fn grants_of(&self, id: &Id) -> Vec<Id> {
        self.grant_ids(|grant| {
            grant.need.recipient().id() == id
                || grant.need.source().is_some_and(|source| source.server == *id)
                || matches!(&grant.lifetime, Lifetime::Chat { chat } if chat == id)
        })
    }

    /// The grants whose time is up, which need not be stored any longer.
    pub fn expired_grants(&self, now: i64) -> Vec<Id> {
        let longest = self.settings().longest_grant();
        self.grants.read().expired(now, longest)
    }

    fn grant_ids(&self, wanted: impl Fn(&Grant) -> bool) -> Vec<Id> {
        self.grants
            .read()
            .iter()
            .filter(|(grant, _)| wanted(grant))
            .map(|(grant, _)| grant.id.clone())
            .collect()
    }

    /// A number that changes whenever [`Engine::save_reads`] would give something else.
    pub fn reads_revision(&self) -> u64 {
        self.reads.lock().revision
    }

    /// What each caller has read recently, to be loaded after a restart.
    pub fn save_reads(&self) -> SavedReads {
        self.reads.lock().save()
    }

    /// Adds saved reads to the current ones.
    pub fn load_reads(&self, saved: SavedReads) {
        self.reads.lock().load(saved);
    }

    /// Takes `caller` to have read any source, because what it really read is lost.
    pub fn assume_read(&self, caller: &crate::Caller, now: i64) {
        self.reads.lock().note_anything(caller, now);
    }

    /// Forgets what a deleted chat has read. [`Engine::grants_of`] lists its grants.
    pub fn forget_chat(&self, chat: &Id) {
        self.reads.lock().forget(chat);
    }

    /// The same for an identical retry by the same caller, whatever the order of its keys.
    pub fn digest(&self, request: &Request) -> Digest {
        self.keys.request(request)
    }
}
