//! The first sheet: may this command run, or this address be reached?

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use assent_consent::Id;
use assent_store::servers::{Difference, Entry, Transport};

use super::{Proposal, launch_of};
use crate::Failure;
use crate::api::{Answer, Ask, ServerProposal, Standing};
use crate::core::{Core, World};
use crate::launch::{self, Sandbox};
use crate::trust::{ApprovedServer, Trust};

impl Core {
    /// Whether `entry` is valid and the policy lets it be proposed.
    pub(crate) fn admit(&self, world: &World, entry: &Entry, sandboxed: bool) -> Result<(), Failure> {
        entry.validate().map_err(Failure::new)?;
        let is_new = !world.trust.servers.contains_key(entry.id.as_str());
        let launch = launch_of(&entry.transport, sandboxed && self.support.available);
        self.engine.admits(&entry.name, &launch, is_new).map_err(Failure::new)
    }

    /// Asks about new or changed entries, starts those that the user approves, and asks about their
    /// tools. Gives the approved ones, each with whether it is now ready for use.
    pub(crate) async fn approve(
        self: &Arc<Self>,
        proposals: Vec<Proposal>,
    ) -> Result<HashMap<Id, Result<(), Failure>>, Failure> {
        let world = self.world();
        proposals.iter().try_for_each(|proposal| self.admit(&world, &proposal.entry, true))?;
        self.check_list().await?;
        let policy = world.policy.as_ref().and_then(|policy| policy.as_ref().ok());
        let ask = Ask::Servers {
            servers: proposals.iter().map(|proposal| self.sheet(&world, proposal)).collect(),
            no_sandbox: (!self.support.available).then(|| self.support.description.clone()),
            sandbox_required: policy.is_some_and(|policy| policy.requires_sandbox()),
        };
        let (Answer::Servers { approved: mut chosen }, approval) = self.asks.put(ask).await? else {
            return Err(Failure::Declined);
        };

        let mut approved = Vec::new();
        for Proposal { entry, .. } in proposals {
            let Some(sandbox) = chosen.remove(&entry.id) else { continue };
            let sandbox = sandbox.filter(|_| matches!(entry.transport, Transport::Local(_)));
            self.admit(&self.world(), &entry, sandbox.is_some())?;
            approved.push((entry, sandbox));
        }
        if approved.is_empty() {
            return Err(Failure::Declined);
        }
        let ids: Vec<Id> = approved.iter().map(|(entry, _)| entry.id.as_str().into()).collect();
        let claim = self.reviews.claim(&ids);
        let listing = self.listing.lock().await;
        self.widen(&approval, |trust| {
            approved.iter().for_each(|(entry, sandbox)| trust.approve(entry, sandbox.as_ref()))
        })
        .await?;
        // A yes that no call has used yet was about the old identity.
        if ids.iter().any(|id| world.trust.servers.contains_key(id)) {
            self.note_narrowing();
        }
        self.put_entries(approved.into_iter().map(|(entry, _)| entry).collect()).await?;
        drop(listing);
        let ready = self.start_and_review(&ids, claim).await;
        Ok(ids.into_iter().zip(ready).collect())
    }

    fn sheet(&self, world: &World, Proposal { entry, notes, .. }: &Proposal) -> ServerProposal {
        let before = world.trust.servers.get(entry.id.as_str());
        let local = match &entry.transport {
            Transport::Local(local) => Some(local),
            Transport::Remote(_) => None,
        };
        let sandbox = local.filter(|_| self.support.available).map(|local| {
            // What the user granted before stays, and the new arguments may ask for more.
            let kept = before.and_then(|before| before.sandbox.clone());
            let paths = |old: Vec<String>, new: Vec<String>| {
                old.into_iter().chain(new).collect::<BTreeSet<_>>().into_iter().collect()
            };
            match (kept, launch::propose(local)) {
                (Some(old), new) => Sandbox {
                    folders: paths(old.folders, new.folders),
                    files: paths(old.files, new.files),
                    ..old
                },
                (None, new) => new,
            }
        });
        let differences =
            before.into_iter().flat_map(|before| before.entry.transport.differences(&entry.transport));
        ServerProposal {
            id: entry.id.as_str().into(),
            name: entry.name.clone(),
            transport: entry.transport.masked(),
            revealed: entry.transport.clone(),
            differences: differences.map(describe).collect(),
            warnings: [warnings(&entry.transport), notes.clone()].concat(),
            sandbox,
        }
    }

    /// Asks about the entries that an edit of the file has added or changed since `before`.
    pub fn propose_edits(self: &Arc<Self>, before: &World) {
        let world = self.world();
        let edited = world.servers.iter().filter(|server| {
            matches!(server.standing, Standing::Unapproved | Standing::Changed)
                && !before.server(&server.id).is_ok_and(|old| old.entry.transport == server.entry.transport)
                && self.admit(&world, &server.entry, true).is_ok()
        });
        self.propose_in_background(edited.map(|server| server.entry.clone()).collect());
    }

    /// Asks about `entries` while nobody waits for the answer, unless that sheet is open already.
    pub fn propose_in_background(self: &Arc<Self>, mut entries: Vec<Entry>) {
        entries.retain(|entry| self.reviews.first_proposal(entry));
        if !entries.is_empty() {
            let core = self.clone();
            tokio::spawn(async move {
                core.approve(entries.into_iter().map(Proposal::from).collect()).await.is_ok()
            });
        }
    }
}

impl Trust {
    pub(crate) fn approve(&mut self, entry: &Entry, sandbox: Option<&Sandbox>) {
        let id = Id::from(entry.id.as_str());
        self.relabel(&id, entry);
        let old = self.servers.remove(&id).map(Arc::unwrap_or_clone);
        let address = |entry: &Entry| match entry.transport.canonical() {
            Transport::Remote(remote) => Some((remote.url, remote.oauth)),
            Transport::Local(_) => None,
        };
        // Tokens go only to the address that they were issued for.
        let moved = old.as_ref().is_none_or(|old| address(&old.entry) != address(entry));
        if moved {
            self.sign_ins.remove(&id);
        }
        let is_same = |old: &ApprovedServer| old.entry.transport.canonical() == entry.transport.canonical();
        let server = ApprovedServer {
            entry: entry.clone(),
            sandbox: sandbox.cloned(),
            // The user's word was about the server as it ran then.
            contained: old.as_ref().is_some_and(|old| old.contained && is_same(old)),
            issuer: old.as_ref().and_then(|old| old.issuer.clone()).filter(|_| !moved),
            pins: old.map_or_else(BTreeMap::new, |old| old.pins),
        };
        self.servers.insert(id, Arc::new(server));
    }
}

fn describe(Difference { field, before, after }: Difference) -> String {
    match (before, after) {
        (Some(before), Some(after)) if before == after => format!("{field}: the secret was replaced"),
        (Some(before), Some(after)) => format!("{field}: was {before}, now {after}"),
        (None, Some(after)) => format!("{field}: added, {after}"),
        (before, None) => format!("{field}: removed, was {}", before.unwrap_or_default()),
    }
}

pub(super) fn warnings(transport: &Transport) -> Vec<String> {
    let Transport::Local(local) = transport else { return Vec::new() };
    let unpinned = launch::unpinned_package(local).map(|package| {
        format!("It fetches the newest {package} at each start, so its code can change unseen. Name a version to pin it.")
    });
    unpinned.into_iter().collect()
}
