//! Sorts servers from another list into those that Assent has and those to ask about.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use assent_consent::Id;
use assent_store::apps;
use assent_store::servers::Entry;
use serde::{Deserialize, Serialize};

use crate::Failure;
use crate::api::Standing;
use crate::core::Core;

/// A server that somebody wants added.
#[derive(Clone, Serialize, Deserialize)]
pub struct Proposal {
    /// Its id is ignored: grants hang on ids, so no proposer chooses one.
    pub entry: Entry,
    /// Sentences to show with it.
    pub notes: Vec<String>,
    /// Placeholders in `entry` that only the user can fill, each with its label.
    pub missing: BTreeMap<String, String>,
}

/// What became of a proposal.
pub(crate) enum Fate {
    Added(Id),
    Known(Id),
    Declined,
    Skipped(Failure),
    /// Added, and not ready for use.
    Unready(Failure),
}

impl From<Entry> for Proposal {
    fn from(entry: Entry) -> Self {
        Self { entry, notes: Vec::new(), missing: BTreeMap::new() }
    }
}

impl From<&apps::Imported> for Proposal {
    fn from(server: &apps::Imported) -> Self {
        let missing =
            server.missing.iter().map(|missing| (missing.placeholder.clone(), missing.label.clone()));
        Self { entry: server.entry.clone(), notes: server.notes.clone(), missing: missing.collect() }
    }
}

impl Proposal {
    /// A server that still lacks a value is added turned off.
    pub(crate) fn fill(&mut self, answers: &BTreeMap<String, String>) {
        self.entry.transport.fill(answers);
        self.missing.retain(|placeholder, _| !answers.contains_key(placeholder));
        self.entry.enabled &= self.missing.is_empty();
    }
}

impl Core {
    /// Asks about all new servers in one sheet, and then about their tools in another.
    pub(crate) async fn propose(self: &Arc<Self>, proposals: Vec<Proposal>) -> Result<Vec<Fate>, Failure> {
        let world = self.world();
        let mut unmatched: Vec<_> = world.servers.iter().collect();
        let mut names: HashSet<_> = world.servers.iter().map(|server| server.entry.name.clone()).collect();
        let (mut fates, mut asked, mut positions) = (Vec::new(), Vec::new(), Vec::new());
        for mut proposal in proposals {
            // Each listed server matches once, so two accounts that run the same command stay two.
            let transport = proposal.entry.transport.canonical();
            let listed = unmatched.iter().position(|server| server.entry.transport.canonical() == transport);
            let entry = &mut proposal.entry;
            match listed.map(|position| unmatched.remove(position)) {
                Some(server) if matches!(server.standing, Standing::Approved | Standing::Disabled) => {
                    // One whose tools were never confirmed is put to the user again.
                    let is_ready = server.clients.is_none()
                        || server.approved.as_ref().is_some_and(|a| !a.pins.is_empty());
                    let ids = [server.id.clone()];
                    let ready = if is_ready {
                        None
                    } else {
                        self.start_and_review(&ids, self.reviews.claim(&ids)).await.pop()
                    };
                    fates.push(
                        ready.and_then(Result::err).map_or(Fate::Known(server.id.clone()), Fate::Unready),
                    );
                    continue;
                }
                Some(server) => (entry.id, entry.name) = (server.entry.id.clone(), server.entry.name.clone()),
                None => (entry.id, entry.name) = (assent_store::random_id(), unique(&mut names, &entry.name)),
            }
            match self.admit(&world, entry, true) {
                Ok(()) => {
                    positions.push(fates.len());
                    asked.push(proposal);
                    fates.push(Fate::Declined);
                }
                Err(failure) => fates.push(Fate::Skipped(failure)),
            }
        }
        if asked.is_empty() {
            return Ok(fates);
        }

        let mut approved = match self.approve(asked.clone()).await {
            Err(Failure::Declined) => return Ok(fates),
            approved => approved?,
        };
        for (position, proposal) in positions.into_iter().zip(asked) {
            fates[position] = match approved.remove(proposal.entry.id.as_str()) {
                None => Fate::Declined,
                Some(Err(failure)) => Fate::Unready(failure),
                Some(Ok(())) if proposal.missing.is_empty() => Fate::Added(proposal.entry.id.into()),
                Some(Ok(())) => {
                    Fate::Unready(Failure::new("It is turned off until you fill in its missing values."))
                }
            };
        }
        Ok(fates)
    }
}

fn unique(names: &mut HashSet<String>, wanted: &str) -> String {
    let numbered = (2..).map(|number| format!("{wanted} {number}"));
    [wanted.to_owned()]
        .into_iter()
        .chain(numbered)
        .find(|name| names.insert(name.clone()))
        .unwrap_or_default()
}
