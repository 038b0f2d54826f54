//! Hearing of changes to a server's lists and resources, in both eras.

use std::sync::Arc;
use std::time::{Duration, Instant};

use serde_json::{Map, Value, json};
use tokio::sync::{Notify, oneshot};
use tokio_util::task::AbortOnDropHandle;

use super::Era;
use super::connection::Connection;
use super::error::Fault;
use super::supervisor::back_off;
use super::wire::{Channel, Draft, Purpose, Wire};

type Confirmation = oneshot::Sender<Result<(), Fault>>;

impl Connection {
    /// Opens the stream on which the server announces changes to its lists.
    pub fn listen_for_lists(&self) {
        let task = match (self.era, &self.channel.wire) {
            (Era::Legacy, Wire::Stdio(_)) => return,
            (Era::Legacy, Wire::Http(http)) => tokio::spawn(http.clone().listen()),
            (Era::Modern, _) => {
                let introduction = self.introduction();
                let filter: Map<String, Value> = ["tools", "prompts", "resources"]
                    .into_iter()
                    .filter(|list| introduction.capabilities[list]["listChanged"] == true)
                    .map(|list| (format!("{list}ListChanged"), true.into()))
                    .collect();
                if filter.is_empty() {
                    return;
                }
                tokio::spawn(listen(self.channel.clone(), filter.into(), None))
            }
        };
        self.listeners.lock().insert(None, AbortOnDropHandle::new(task));
    }

    /// Subscribes to `uri`, and waits until the server agrees.
    pub async fn subscribe(&self, uri: &str) -> Result<(), Fault> {
        if self.introduction().capabilities["resources"]["subscribe"] != true {
            return Err(Fault::Refused("The server does not offer subscriptions to its resources.".into()));
        }
        if self.era == Era::Legacy {
            return self.upkeep(Draft::new("resources/subscribe").with("uri", uri), None).await.map(drop);
        }
        let (confirmation, confirmed) = oneshot::channel();
        let task = AbortOnDropHandle::new(tokio::spawn(listen(
            self.channel.clone(),
            filter(uri),
            Some(confirmation),
        )));
        let answer = tokio::time::timeout(self.server().target.timeout, confirmed).await;
        answer.ok().and_then(Result::ok).unwrap_or(Err(Fault::TimedOut))?;
        self.listeners.lock().insert(Some(uri.to_owned()), task);
        Ok(())
    }

    /// Renews, in the background, a subscription that was permitted on an earlier connection.
    pub fn subscribe_again(&self, uri: String) {
        let channel = self.channel.clone();
        let task = match self.era {
            Era::Modern => tokio::spawn(listen(channel, filter(&uri), None)),
            Era::Legacy => {
                let request =
                    self.outgoing(Draft::new("resources/subscribe").with("uri", &uri), None, Purpose::Upkeep);
                tokio::spawn(async move {
                    if let Err(fault) = channel.request(request).await {
                        channel.link.server.log.note(&format!("Lost a subscription. {}", fault.reason()));
                    }
                })
            }
        };
        self.listeners.lock().insert(Some(uri), AbortOnDropHandle::new(task));
    }

    pub async fn unsubscribe(&self, uri: &str) {
        self.listeners.lock().remove(&Some(uri.to_owned()));
        if self.era == Era::Legacy {
            // At worst the server goes on announcing changes that nobody waits for.
            let _ = self.upkeep(Draft::new("resources/unsubscribe").with("uri", uri), None).await;
        }
    }
}

fn filter(uri: &str) -> Value {
    json!({ "resourceSubscriptions": [uri] })
}

/// Counts how often in a row a stream ended early, and pauses accordingly.
#[derive(Default)]
pub(super) struct Reopening {
    failures: u32,
}

impl Reopening {
    pub async fn pause(&mut self, opened: Instant) {
        let early = opened.elapsed() < Duration::from_secs(10);
        self.failures = if early { self.failures.saturating_add(1) } else { 0 };
        tokio::time::sleep(back_off(self.failures)).await;
    }
}

/// Keeps a `subscriptions/listen` open for as long as the server is willing.
async fn listen(channel: Arc<Channel>, filter: Value, mut confirmation: Option<Confirmation>) {
    let mut reopening = Reopening::default();
    let mut interrupted = false;
    while channel.link.ending().is_none() {
        let opened = Instant::now();
        let acknowledged = Arc::new(Notify::new());
        let draft = Draft::new("subscriptions/listen").with("notifications", &filter);
        let purpose = Purpose::Listen { acknowledged: acknowledged.clone() };
        let mut stream = std::pin::pin!(channel.request(channel.outgoing(draft, Era::Modern, purpose)));
        let outcome = tokio::select! {
            biased;
            () = acknowledged.notified() => {
                if let Some(confirmation) = confirmation.take() {
                    let _ = confirmation.send(Ok(()));
                }
                if interrupted {
                    // A change may have been announced while nobody listened.
                    channel.link.server.doubt_lists();
                }
                stream.await
            }
            outcome = &mut stream => outcome,
        };
        if let Some(confirmation) = confirmation.take() {
            let unheard = Fault::Refused("The server did not accept the subscription.".into());
            let _ = confirmation.send(Err(outcome.err().unwrap_or(unheard)));
            return;
        }
        if let Err(fault @ Fault::Rpc { .. }) = outcome {
            return channel.link.server.log.note(&format!("Cannot listen for changes. {}", fault.reason()));
        }
        interrupted = true;
        reopening.pause(opened).await;
    }
}
