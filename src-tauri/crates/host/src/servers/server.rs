//! One entry of the server list, held against what the user approved.

use std::sync::Arc;

use assent_consent::{Id, Launch};
use assent_store::servers::{Entry, Transport};

use super::clients::Clients;
use super::{Catalogue, Item};
use crate::CallError;
use crate::api::{ItemKind, Standing};
use crate::core::{Core, State, World};
use crate::launch::Support;
use crate::trust::{ApprovedServer, Pin};

/// A server as it stands.
pub(crate) struct Server {
    pub id: Id,
    /// As the list has it, with the secrets that the keychain holds for it.
    pub entry: Entry,
    pub approved: Option<Arc<ApprovedServer>>,
    pub standing: Standing,
    pub catalogue: Arc<Catalogue>,
    /// There exactly when the standing is `Approved`, so nothing else can ever start.
    pub clients: Option<Arc<Clients>>,
}

impl Server {
    pub fn new(core: &Arc<Core>, state: &State, listed: &Entry, old: &World) -> Self {
        let id = Id::from(listed.id.as_str());
        let approved = state.trust.servers.get(&id).cloned();
        let unmasked =
            approved.as_ref().and_then(|approved| listed.transport.unmask(&approved.entry.transport).ok());
        let mut entry =
            Entry { transport: unmasked.unwrap_or_else(|| listed.transport.clone()), ..listed.clone() };
        entry.per_app |= approved.as_ref().is_some_and(|approved| approved.entry.per_app);
        let standing =
            approved.as_ref().map_or(Standing::Unapproved, |approved| standing(core, &entry, approved));

        let running = old.server(&id).ok().and_then(|old| old.clients.clone());
        let clients = approved.as_ref().filter(|_| standing == Standing::Approved).map(|approved| {
            running
                .filter(|running| running.serves(approved))
                .unwrap_or_else(|| Clients::new(core, approved.clone()))
        });
        let catalogue = state.catalogues.get(&id).cloned().unwrap_or_default();
        Self { id, entry, approved, standing, catalogue, clients }
    }

    /// Its clients, or why it may not run, in words for a caller.
    pub fn clients(&self) -> Result<&Arc<Clients>, CallError> {
        self.clients.as_ref().ok_or_else(|| {
            let name = &self.entry.name;
            CallError::Denied(match &self.standing {
                Standing::Blocked { reason } => reason.clone(),
                Standing::Disabled => format!("{name} is turned off in Assent."),
                Standing::Changed => {
                    format!("{name} has changed, and is suspended until the user confirms that.")
                }
                Standing::Unapproved | Standing::Approved => format!("The user has not approved {name} yet."),
            })
        })
    }

    /// The items that are exactly as the user approved them.
    pub fn pinned(&self, kind: ItemKind) -> impl Iterator<Item = (&Item, &Pin)> {
        let items = self.catalogue.items.iter().filter(move |item| item.kind == kind);
        items.filter_map(|item| Some((item, item.pin(self.approved.as_ref()?)?)))
    }

    /// The items that are new or changed.
    pub fn withheld(&self) -> impl Iterator<Item = &Item> {
        self.catalogue
            .items
            .iter()
            .filter(|item| self.approved.as_ref().is_some_and(|a| item.pin(a).is_none()))
    }

    pub fn is_contained(&self, support: &Support) -> bool {
        self.approved.as_ref().is_some_and(|approved| {
            approved.contained
                || (support.cuts_network && approved.sandbox.as_ref().is_some_and(|s| !s.network))
        })
    }

    /// The command or URL on one line, with secrets masked.
    pub fn identity(&self) -> String {
        match launch_of(&self.entry.transport.masked(), false) {
            Launch::Command { words, .. } => shell_words::join(words),
            Launch::Url(url) => url,
        }
    }
}

fn standing(core: &Core, entry: &Entry, approved: &ApprovedServer) -> Standing {
    let launch = launch_of(&approved.entry.transport, approved.sandbox.is_some());
    if entry.transport.canonical() != approved.entry.transport.canonical() {
        Standing::Changed
    } else if let Err(reason) = core.engine.admits(&approved.entry.name, &launch, false) {
        Standing::Blocked { reason: reason.to_string() }
    } else if entry.enabled && approved.entry.enabled {
        Standing::Approved
    } else {
        Standing::Disabled
    }
}

/// A server as a policy knows it.
pub(crate) fn launch_of(transport: &Transport, sandboxed: bool) -> Launch {
    match transport {
        Transport::Local(local) => Launch::Command {
            words: [&local.command].into_iter().chain(&local.args).cloned().collect(),
            sandboxed,
        },
        Transport::Remote(remote) => Launch::Url(remote.url.clone()),
    }
}
