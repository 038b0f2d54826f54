//! What is known of one server across its connections.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use assent_consent::{Permit, Recipient};
use assent_store::servers::Transport;
use parking_lot::Mutex;

use super::log::Log;
use super::oauth::OAuth;
use super::{Epoch, Hooks, Target};

/// Lists count as fresh for at least this long, or a `ttlMs` of 0 would double every call.
const SHORTEST_TTL: Duration = Duration::from_secs(5);
const LONGEST_TTL: Duration = Duration::from_secs(24 * 3600);

pub(super) struct Server {
    pub target: Target,
    pub hooks: Arc<dyn Hooks>,
    pub log: Log,
    /// Present for a remote server whose configuration has no `Authorization` header.
    pub oauth: Option<Arc<OAuth>>,
    /// The resources whose subscription was permitted. Each new connection subscribes to them again.
    pub subscriptions: Mutex<BTreeSet<String>>,
    freshness: Mutex<Freshness>,
}

#[derive(Default)]
struct Freshness {
    epoch: u64,
    /// When this epoch's lists were fetched, and how long they last.
    listed: Option<(Instant, Duration)>,
}

impl Freshness {
    fn advance(&mut self) {
        *self = Self { epoch: self.epoch + 1, listed: None };
    }
}

impl Server {
    pub fn new(target: Target, hooks: Arc<dyn Hooks>) -> Self {
        let oauth = match &target.transport {
            Transport::Remote(remote) => OAuth::new(remote, hooks.clone()).map(Arc::new),
            Transport::Local(_) => None,
        };
        let log = Log::new(target.transport.secrets());
        Self { target, hooks, log, oauth, subscriptions: Mutex::default(), freshness: Mutex::default() }
    }

    /// Whether `permit` was given for this server.
    pub fn is_recipient(&self, permit: &Permit) -> bool {
        matches!(&permit.request().recipient, Recipient::Server { id } if id.as_str() == self.target.id)
    }

    pub fn epoch(&self) -> Epoch {
        Epoch(self.freshness.lock().epoch)
    }

    /// The epoch, which is a new one if the lists have expired.
    pub fn fresh_epoch(&self) -> Epoch {
        let mut freshness = self.freshness.lock();
        if freshness.listed.is_some_and(|(at, ttl)| at.elapsed() >= ttl) {
            freshness.advance();
        }
        Epoch(freshness.epoch)
    }

    pub fn new_epoch(&self) {
        self.freshness.lock().advance();
    }

    /// Ends `epoch`, and says whether it was still the current one.
    pub fn end_epoch(&self, epoch: Epoch) -> bool {
        let mut freshness = self.freshness.lock();
        let current = freshness.epoch == epoch.0;
        if current {
            freshness.advance();
        }
        current
    }

    /// Starts the clock on the lists of `epoch`, and says whether it is still the current one.
    pub fn listed(&self, epoch: Epoch, ttl: Duration) -> bool {
        let mut freshness = self.freshness.lock();
        let current = freshness.epoch == epoch.0;
        if current {
            freshness.listed = Some((Instant::now(), ttl.clamp(SHORTEST_TTL, LONGEST_TTL)));
        }
        current
    }

    /// Lets the lists expire early, after a hint that they are out of date.
    pub fn doubt_lists(&self) {
        if let Some((_, ttl)) = &mut self.freshness.lock().listed {
            *ttl = SHORTEST_TTL;
        }
    }
}
