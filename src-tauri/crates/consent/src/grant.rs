//! Needs that the user has answered for longer than one request.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, AtomicI64, Ordering::Relaxed};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Caller, Id, Need};

/// What a grant does. Where several apply, the last of these wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Effect {
    /// Lets it go.
    Allow,
    /// Swaps the values for stand-ins, without asking.
    Hide,
    /// Refuses it, without asking.
    Never,
}

/// How long a grant holds.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Lifetime {
    /// Until it is revoked.
    Always,
    /// Until this time.
    Until { time: i64 },
    /// In one conversation.
    Chat { chat: Id },
}

/// One stored answer. It holds no sensitive value other than a destination.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Grant {
    /// The same for the same answer to the same need, so that answering again replaces the grant.
    pub id: Id,
    /// What it is about.
    pub need: Need,
    /// What it does.
    pub effect: Effect,
    /// How long it holds.
    pub lifetime: Lifetime,
    /// When it was given.
    pub created: i64,
    /// For a secret, what sort it is, such as "GitHub token".
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub kind: Option<String>,
}

impl Grant {
    /// Whether its time is up. `longest` is the managed policy's limit on what is allowed.
    fn has_expired(&self, now: i64, longest: Option<i64>) -> bool {
        let timed = matches!(self.lifetime, Lifetime::Until { .. });
        let longest = longest.filter(|_| self.effect == Effect::Allow);
        // A clock that was set back must not stretch a grant.
        let early = (timed || longest.is_some()) && now < self.created.saturating_sub(CLOCK_SLACK);
        early
            || matches!(self.lifetime, Lifetime::Until { time } if now >= time)
            || longest.is_some_and(|longest| now >= self.created.saturating_add(longest))
    }
}

const CLOCK_SLACK: i64 = 5 * 60 * 1000;

struct Held {
    grant: Grant,
    /// Zero until it is first used.
    last_used: AtomicI64,
    /// Its own time was once seen to be up, so no later reading of the clock brings it back.
    ended: AtomicBool,
}

impl Held {
    fn has_ended(&self, now: i64) -> bool {
        if self.grant.has_expired(now, None) {
            self.ended.store(true, Relaxed);
        }
        self.ended.load(Relaxed)
    }
}

/// All grants, indexed by their need.
#[derive(Default)]
pub(crate) struct Grants {
    by_need: HashMap<Need, Vec<Held>>,
    needs: HashMap<Id, Need>,
}

impl Grants {
    pub(crate) fn add(&mut self, grant: Grant) {
        self.remove(&grant.id);
        self.needs.insert(grant.id.clone(), grant.need.clone());
        let same_need = self.by_need.entry(grant.need.clone()).or_default();
        same_need.push(Held { grant, last_used: AtomicI64::new(0), ended: AtomicBool::new(false) });
    }

    pub(crate) fn remove(&mut self, id: &Id) -> Option<Grant> {
        let need = self.needs.remove(id)?;
        let held = self.by_need.get_mut(&need)?;
        let removed = held.swap_remove(held.iter().position(|held| held.grant.id == *id)?);
        if held.is_empty() {
            self.by_need.remove(&need);
        }
        Some(removed.grant)
    }

    /// Every grant, with when it was last used.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (&Grant, Option<i64>)> {
        let all = self.by_need.values().flatten();
        all.map(|held| (&held.grant, Some(held.last_used.load(Relaxed)).filter(|time| *time != 0)))
    }

    /// The grants that are over for good. One that only the policy limits outlasts a clock that is behind.
    pub(crate) fn expired(&self, now: i64, longest: Option<i64>) -> Vec<Id> {
        let over = self.by_need.values().flatten().filter(|held| {
            held.has_ended(now) || now >= held.grant.created && held.grant.has_expired(now, longest)
        });
        over.map(|held| held.grant.id.clone()).collect()
    }

    /// The strictest grant in force that covers `need`.
    pub(crate) fn find(
        &self,
        need: &Need,
        caller: &Caller,
        now: i64,
        longest: Option<i64>,
    ) -> Option<&Grant> {
        let wider = need.wider();
        let covering = wider.iter().chain([need]).filter_map(|need| self.by_need.get(need)).flatten();
        let in_force = covering.filter(|held| !held.has_ended(now)).map(|held| &held.grant).filter(|grant| {
            let in_scope = match (&grant.lifetime, caller) {
                (Lifetime::Chat { chat }, Caller::Chat { chat: current, .. }) => chat == current,
                (Lifetime::Chat { .. }, _) => false,
                _ => true,
            };
            in_scope
                && !grant.has_expired(now, longest)
                && (grant.effect != Effect::Allow || grant.need.can_be_allowed())
        });
        in_force.max_by_key(|grant| grant.effect)
    }

    pub(crate) fn touch(&self, ids: &[Id], now: i64) {
        for id in ids {
            let held = self.needs.get(id).and_then(|need| self.by_need.get(need)).into_iter().flatten();
            held.filter(|held| held.grant.id == *id).for_each(|held| held.last_used.store(now, Relaxed));
        }
    }
}
