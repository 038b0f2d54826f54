//! A snapshot of the servers, apps and settings. A request holds one and takes no lock.

use std::collections::HashMap;
use std::sync::Arc;

use assent_consent::{Caller, Id, Policy, PolicyError};
use parking_lot::Mutex;

use super::{Core, State};
use crate::api::{Party, PartyKind};
use crate::servers::Server;
use crate::trust::{App, Trust};
use crate::{CallError, Failure, Offer};

/// Everything that follows from the user's trust, the server list and the policy.
#[derive(Default)]
pub(crate) struct World {
    pub trust: Arc<Trust>,
    pub servers: Vec<Arc<Server>>,
    pub policy: Option<Result<Policy, PolicyError>>,
    /// By app. Every other caller shares one.
    pub offers: Mutex<HashMap<Option<Id>, Arc<Offer>>>,
}

impl World {
    pub(super) fn build(core: &Arc<Core>, state: &State, old: &Self) -> Self {
        let server = |entry| Arc::new(Server::new(core, state, entry, old));
        Self {
            trust: state.trust.clone(),
            servers: state.list.iter().map(server).collect(),
            policy: state.policy.clone(),
            offers: Mutex::default(),
        }
    }

    /// Stops the processes that `next` has no use for, whoever still holds this snapshot.
    pub(super) fn retire(&self, next: &Self) {
        for server in &self.servers {
            let Some(clients) = &server.clients else { continue };
            match next.server(&server.id).ok().and_then(|next| next.clients.as_ref()) {
                Some(kept) if Arc::ptr_eq(kept, clients) => kept.keep_only(&next.trust),
                _ => clients.retire(),
            }
        }
    }

    pub fn server(&self, id: &Id) -> Result<&Arc<Server>, Failure> {
        let server = self.servers.iter().find(|server| server.id == *id);
        server.ok_or_else(|| Failure::new("That server is no longer in Assent's list."))
    }

    /// The caller's record if it is an app, or a refusal if it is no longer connected.
    pub fn app(&self, caller: &Caller) -> Result<Option<&App>, CallError> {
        let Caller::App { id } = caller else { return Ok(None) };
        let gone = || {
            CallError::Denied("This app was disconnected from Assent. The user can connect it again.".into())
        };
        self.trust.apps.get(id).map(Some).ok_or_else(gone)
    }

    /// Whether anything may go for this caller just now.
    pub fn admit(&self, caller: &Caller) -> Result<(), CallError> {
        self.app(caller)?;
        if self.trust.preferences.paused {
            return Err(CallError::Denied(
                "The user has paused Assent. Nothing passes until they resume it.".into(),
            ));
        }
        Ok(())
    }

    /// The servers that the caller was given, whatever their standing.
    pub fn servers_of(&self, caller: &Caller) -> Result<impl Iterator<Item = &Arc<Server>>, CallError> {
        let chosen = self.app(caller)?.and_then(|app| app.access.servers.as_ref());
        Ok(self.servers.iter().filter(move |server| chosen.is_none_or(|chosen| chosen.contains(&server.id))))
    }

    /// The user's name for a server, an app or a model endpoint.
    pub fn name(&self, id: &Id) -> String {
        let Trust { servers, apps, models, .. } = &*self.trust;
        let name = servers.get(id).map(|server| &server.entry.name);
        let name = name.or(apps.get(id).map(|app| &app.name)).or(models.get(id).map(|model| &model.name));
        name.map_or("something since removed", String::as_str).to_owned()
    }

    pub fn party(&self, id: &Id) -> Party {
        let (kind, identity) = match (self.server(id), self.trust.models.get(id)) {
            (Ok(server), _) => (PartyKind::Server, Some(server.identity())),
            (_, Some(model)) => (PartyKind::Model, Some(model.endpoint.masked().url)),
            _ => (PartyKind::App, None),
        };
        Party { kind, name: self.name(id), identity }
    }

    pub fn caller_party(&self, caller: &Caller) -> Party {
        let (kind, name) = match caller {
            Caller::App { id } => (PartyKind::App, self.name(id)),
            Caller::Chat { .. } => (PartyKind::Chat, "Chat".into()),
            Caller::Person => (PartyKind::Person, "You".into()),
        };
        Party { kind, name, identity: None }
    }
}
