//! What all the connections of one app share: its identity, its limit and its subscriptions.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use assent_consent::Caller;
use parking_lot::Mutex;
use serde_json::Value;
use serde_json::value::RawValue;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::aside;
use super::era::{Era, Shape};
use super::wire::{Fault, code};
use crate::{Call, CallError, Context, Host, Offer, Reply};

/// The most requests of one app in flight.
pub const MOST_IN_FLIGHT: usize = 1024;
/// A request counts once more for each of these that it fills, which bounds the memory of all.
const BYTES_PER_SLOT: usize = 256 << 10;
/// How long an app is held back at its limit. Then its input is read again, for its cancellations.
const BACK_PRESSURE: Duration = Duration::from_secs(2);
/// The most resources that one app watches.
pub const MOST_WATCHED: usize = 1000;

/// The apps that have reached the gateway, by token.
#[derive(Clone)]
pub struct Apps {
    pub(crate) host: Host,
    known: Arc<Mutex<HashMap<String, Arc<App>>>>,
}

impl Apps {
    /// No apps yet.
    pub fn new(host: Host) -> Self {
        Self { host, known: Arc::default() }
    }

    /// Whoever holds `token`. The token is checked at each request, not here.
    pub(crate) fn get(&self, token: &str) -> Arc<App> {
        let mut known = self.known.lock();
        if let Some(app) = known.get(token) {
            return app.clone();
        }
        known.retain(|_, app| Arc::strong_count(app) > 1 || app.tools.lock().is_some());
        let app = App::new(self.host.clone(), Identity::Token(token.into()));
        known.insert(token.into(), app.clone());
        app
    }
}

/// How an app is known.
pub enum Identity {
    Token(String),
    /// The one caller of an unattended run.
    Given(Caller),
}

/// One app.
pub struct App {
    pub host: Host,
    identity: Identity,
    slots: Arc<Semaphore>,
    /// No slot came free in time, so further requests are refused without waiting.
    stalled: AtomicBool,
    tools: Mutex<Option<ToolList>>,
    /// How many subscriptions each resource has.
    watched: Mutex<HashMap<String, usize>>,
}

struct ToolList {
    offer: Arc<Offer>,
    era: Era,
    result: Arc<RawValue>,
}

/// One subscription to a resource. The server's own ends with the app's last.
pub struct Watch {
    app: Arc<App>,
    caller: Caller,
    uri: String,
}

impl App {
    pub fn new(host: Host, identity: Identity) -> Arc<Self> {
        let slots = Arc::new(Semaphore::new(MOST_IN_FLIGHT));
        Arc::new(Self {
            host,
            identity,
            slots,
            stalled: false.into(),
            tools: None.into(),
            watched: Mutex::default(),
        })
    }

    /// Who the app is now. It fails from the moment that the user disconnects it.
    pub async fn caller(&self) -> Result<Caller, Fault> {
        match &self.identity {
            Identity::Given(caller) => Ok(caller.clone()),
            Identity::Token(token) => {
                // A locked keychain says nothing about the token, so it is a fault of another kind.
                self.host.core().await.map_err(CallError::from)?;
                self.host
                    .caller_for(token)
                    .await
                    .map_err(|failure| Fault::new(code::NOT_CONNECTED, failure.to_string()))
            }
        }
    }

    /// Room for a request of `size` bytes. At the limit this waits, as long as other requests end.
    pub async fn slot(&self, size: usize) -> Result<OwnedSemaphorePermit, Fault> {
        let count = u32::try_from(1 + size / BYTES_PER_SLOT).unwrap_or(u32::MAX);
        let mut slot = self.slots.clone().try_acquire_many_owned(count).ok();
        if slot.is_none() && !self.stalled.load(Relaxed) {
            let waited =
                tokio::time::timeout(BACK_PRESSURE, self.slots.clone().acquire_many_owned(count)).await;
            slot = waited.ok().and_then(Result::ok);
        }
        self.stalled.store(slot.is_none(), Relaxed);
        slot.ok_or_else(|| {
            let message = format!(
                "This app is at its limit of {MOST_IN_FLIGHT} requests in flight, so this one was not sent. \
                 Wait for some to end, or cancel them."
            );
            Fault::new(code::LIMIT, message)
        })
    }

    /// Notes that a request was withdrawn. Its slot is about to come free, and is worth waiting for.
    pub fn expect_slot(&self) {
        self.stalled.store(false, Relaxed);
    }

    /// The result of `tools/list`, written out once for each offer.
    pub async fn tool_list(&self, offer: Arc<Offer>, era: Era) -> Arc<RawValue> {
        if let Some(list) =
            self.tools.lock().as_ref().filter(|list| list.era == era && Arc::ptr_eq(&list.offer, &offer))
        {
            return list.result.clone();
        }
        let list = aside(offer.tools.len() > 100, move || {
            let tools: Value = offer.tools.iter().map(|tool| era.fit_tool(tool)).collect();
            let mut result = Value::from_iter([("tools", tools)]);
            era.fit_result(&mut result, Shape::Cacheable);
            let result = serde_json::value::to_raw_value(&result).expect("a value is valid JSON").into();
            ToolList { offer, era, result }
        });
        let list = list.await;
        self.tools.lock().insert(list).result.clone()
    }

    /// Subscribes to a resource through the gate. There is a watch only if its server agreed.
    pub async fn watch(
        self: &Arc<Self>,
        caller: &Caller,
        uri: String,
        context: &Context,
    ) -> Result<(Reply, Option<Watch>), CallError> {
        {
            let mut watched = self.watched.lock();
            if watched.len() >= MOST_WATCHED && !watched.contains_key(&uri) {
                return Err(CallError::Failed(format!("An app can watch at most {MOST_WATCHED} resources.")));
            }
            *watched.entry(uri.clone()).or_default() += 1;
        }
        let watch = Watch { app: self.clone(), caller: caller.clone(), uri: uri.clone() };
        let reply = self.host.request(caller, Call::Subscribe { uri }, context).await?;
        let agreed = matches!(reply, Reply::Result { .. });
        Ok((reply, agreed.then_some(watch)))
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        let mut watched = self.app.watched.lock();
        let Some(count) = watched.get_mut(&self.uri) else { return };
        *count -= 1;
        if *count > 0 {
            return;
        }
        watched.remove(&self.uri);
        let (app, caller, uri) = (self.app.clone(), self.caller.clone(), std::mem::take(&mut self.uri));
        if let Ok(runtime) = tokio::runtime::Handle::try_current() {
            runtime.spawn(async move {
                if !app.watched.lock().contains_key(&uri) {
                    app.host.unsubscribe(&caller, &uri).await;
                }
            });
        }
    }
}
