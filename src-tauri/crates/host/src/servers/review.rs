//! The second sheet: are these definitions and their levels right?

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use assent_consent::{Caller, Id, Level, propose};
use assent_detect::level::Nature;
use assent_store::servers::{Entry, Transport};
use parking_lot::Mutex;

use super::warnings::{self, OtherTools};
use super::{Item, Server, names};
use crate::Failure;
use crate::api::{Answer, Ask, ItemKind, ReviewItem, ToolsReview};
use crate::core::{Core, Mode, World};
use crate::trust::{Pin, Trust};

/// What the user is being asked or was asked about, so that nothing is asked twice unbidden.
#[derive(Default)]
pub(crate) struct Reviews {
    /// How many reviews are under way for each server.
    open: Arc<Mutex<HashMap<Id, usize>>>,
    /// The hashes of the definitions that each server's last review showed.
    shown: Mutex<HashMap<Id, HashSet<String>>>,
    proposed: Mutex<HashMap<String, Transport>>,
}

/// While it lives, no review of these servers starts unbidden.
pub(crate) struct Claim(Arc<Mutex<HashMap<Id, usize>>>, Vec<Id>);

impl Reviews {
    pub(crate) fn claim(&self, ids: &[Id]) -> Claim {
        ids.iter().for_each(|id| *self.open.lock().entry(id.clone()).or_default() += 1);
        Claim(self.open.clone(), ids.to_vec())
    }

    /// Notes that `entry` is proposed unbidden, and says whether that is news.
    pub(super) fn first_proposal(&self, entry: &Entry) -> bool {
        self.proposed.lock().insert(entry.id.clone(), entry.transport.clone()).as_ref()
            != Some(&entry.transport)
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        let mut open = self.0.lock();
        self.1.iter().for_each(|id| _ = open.entry(id.clone()).and_modify(|count| *count -= 1));
        open.retain(|_, count| *count > 0);
    }
}

impl Core {
    /// Starts the servers together and asks about all their new definitions at once.
    pub(crate) async fn start_and_review(
        self: &Arc<Self>,
        ids: &[Id],
        claim: Claim,
    ) -> Vec<Result<(), Failure>> {
        let started = futures::future::join_all(ids.iter().map(|id| self.start(id))).await;
        let reviewed = self.review(ids, claim).await;
        started.into_iter().map(|started| started.and(reviewed.clone())).collect()
    }

    /// Starts a server, if it may run, and takes in its lists.
    pub(crate) async fn start(self: &Arc<Self>, id: &Id) -> Result<(), Failure> {
        let Some(clients) = self.world().server(id)?.clients.clone() else { return Ok(()) };
        clients.instance(self, &Caller::Person).check(self, None).await.map(drop).map_err(Failure::new)
    }

    /// Asks in the background if the server has definitions that the user was not shown yet.
    pub(crate) fn offer_review(self: &Arc<Self>, id: &Id) {
        let is_unseen =
            |item: &Item| self.reviews.shown.lock().get(id).is_none_or(|shown| !shown.contains(&item.hash));
        let has_news = self.world().server(id).is_ok_and(|server| server.withheld().any(is_unseen));
        if has_news && self.mode != Mode::Unattended && !self.reviews.open.lock().contains_key(id) {
            let (core, ids) = (self.clone(), [id.clone()]);
            let claim = self.reviews.claim(&ids);
            tokio::spawn(async move { core.review(&ids, claim).await.is_ok() });
        }
    }

    async fn review(self: &Arc<Self>, ids: &[Id], claim: Claim) -> Result<(), Failure> {
        let world = self.world();
        let servers = ids.iter().filter_map(|id| world.server(id).ok());
        let servers: Vec<_> = servers.filter(|server| server.withheld().next().is_some()).collect();
        if servers.is_empty() {
            return Ok(());
        }
        for server in &servers {
            let shown = server.withheld().map(|item| item.hash.clone()).collect();
            self.reviews.shown.lock().insert(server.id.clone(), shown);
        }
        let ask = Ask::Tools { servers: servers.iter().map(|server| sheet(&world, server)).collect() };
        let answer = self.asks.put(ask).await;
        let unshown = |_: &Failure| ids.iter().for_each(|id| _ = self.reviews.shown.lock().remove(id));
        let replaces = servers.iter().any(|server| !server.catalogue.replaced.is_empty());
        let reviewed = match answer.inspect_err(unshown)? {
            // What is pinned is what was shown, whatever the servers have listed since.
            (Answer::Tools { levels }, approval) => {
                let pin =
                    |trust: &mut Trust| servers.iter().for_each(|s| trust.pin(s, levels.get(s.id.as_str())));
                // A yes that no call has used yet was about the old definition.
                if replaces {
                    self.adjust(Some(approval), pin).await
                } else {
                    self.widen(&approval, pin).await
                }
            }
            _ => Err(Failure::Declined),
        };
        drop(claim);
        ids.iter().for_each(|id| self.offer_review(id));
        reviewed
    }
}

fn sheet(world: &World, server: &Server) -> ToolsReview {
    let mut others = OtherTools::new();
    for other in world.servers.iter().filter(|other| other.id != server.id) {
        let names =
            other.pinned(ItemKind::Tool).flat_map(|(item, pin)| [item.name.as_str(), pin.offered.as_str()]);
        others.extend(names.map(|name| (name, other.entry.name.as_str())));
    }
    server.catalogue.items.iter().for_each(|own| _ = others.remove(own.name.as_str()));

    let text = |item: &Item| {
        item.definition.as_str().map_or_else(|| format!("{:#}", item.definition), str::to_owned)
    };
    let items = server.withheld().map(|item| ReviewItem {
        kind: item.kind,
        name: item.name.clone(),
        description: item.description().into(),
        definition: text(item),
        before: server
            .approved
            .as_ref()
            .and_then(|approved| server.catalogue.before(item, approved))
            .map(text),
        level: proposed_level(server, item),
        leniency: Nature::of(&item.definition)
            .leniency()
            .filter(|_| item.kind == ItemKind::Tool)
            .map(Into::into),
        warnings: warnings::about(&item.definition, &others),
    });
    let items: Vec<_> = items.collect();
    let unchanged = server.catalogue.items.len() - items.len();
    ToolsReview { id: server.id.clone(), server: world.party(&server.id), items, unchanged }
}

/// A changed definition never proposes a laxer level than the user confirmed before.
fn proposed_level(server: &Server, item: &Item) -> Option<Level> {
    let confirmed = server.approved.as_ref().and_then(|approved| approved.pin(item.kind, &item.name)?.level);
    (item.kind == ItemKind::Tool).then(|| propose(&item.definition).max(confirmed.unwrap_or(Level::Read)))
}

impl Trust {
    /// Pins the items that `server` withholds.
    pub(crate) fn pin(&mut self, server: &Server, levels: Option<&BTreeMap<String, Level>>) {
        let mut taken = self.offered_names(None);
        self.edit_server(&server.id, |approved| {
            for item in server.withheld() {
                let old = approved.pin(item.kind, &item.name);
                let chosen = levels.and_then(|levels| levels.get(&item.name).copied());
                let claim =
                    || names::claim(taken.entry(item.kind).or_default(), &approved.entry.name, &item.name);
                let pin = Pin {
                    hash: item.hash.clone(),
                    offered: old.map_or_else(claim, |old| old.offered.clone()),
                    level: proposed_level(server, item).map(|proposed| chosen.unwrap_or(proposed)),
                    destination: old.and_then(|old| old.destination.clone()),
                };
                approved.pins.entry(item.kind).or_default().insert(item.name.clone(), pin);
            }
        });
    }

    /// Takes over what is no part of a server's identity. This never turns a server on, or lets apps share it.
    pub(super) fn relabel(&mut self, id: &Id, entry: &Entry) {
        let mut taken = self.offered_names(Some(id));
        self.edit_server(id, |approved| {
            if approved.entry.name != entry.name {
                for (kind, pins) in &mut approved.pins {
                    let taken = taken.entry(*kind).or_default();
                    pins.iter_mut()
                        .for_each(|(name, pin)| pin.offered = names::claim(taken, &entry.name, name));
                }
            }
            let (enabled, transport) =
                (approved.entry.enabled && entry.enabled, approved.entry.transport.clone());
            let per_app = approved.entry.per_app || entry.per_app;
            approved.entry = Entry { enabled, transport, per_app, ..entry.clone() };
        });
    }

    fn offered_names(&self, except: Option<&Id>) -> HashMap<ItemKind, HashSet<String>> {
        let mut taken = HashMap::<_, HashSet<_>>::new();
        for (_, server) in self.servers.iter().filter(|(id, _)| Some(*id) != except) {
            for (kind, pins) in &server.pins {
                taken.entry(*kind).or_default().extend(pins.values().map(|pin| pin.offered.clone()));
            }
        }
        taken
    }
}
