//! Takes an app's messages from any transport, and starts a task for each request.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;

use super::app::App;
use super::era::Era;
use super::exchange::Exchange;
use super::follow::Watches;
use super::link::Link;
use super::message::{Incoming, Message, Request};
use super::method::{Handshake, Method, Terms};
use super::relay::Questions;
use super::wire::{Fault, Head, RequestId, code};

/// The revisions up to this one have batches.
const LAST_WITH_BATCHES: &str = "2025-03-26";

/// One byte stream, one HTTP session, or one stateless HTTP request.
pub struct Session {
    pub app: Arc<App>,
    /// The app was connected to an earlier run of Assent, and may have missed changes.
    pub resumed: bool,
    handshake: Mutex<Option<Handshake>>,
    /// The requests in flight, each with what withdraws it.
    open: Mutex<HashMap<RequestId, CancellationToken>>,
    pub questions: Questions,
    /// An older app's subscriptions.
    pub watches: Watches,
    /// Set once `initialize` has been answered.
    pub greeted: CancellationToken,
    /// Set once the app will send no more. Requests in flight are still answered.
    pub input_ended: CancellationToken,
}

impl Session {
    pub fn new(app: Arc<App>, resumed: bool) -> Arc<Self> {
        Arc::new(Self {
            app,
            resumed,
            handshake: Mutex::default(),
            open: Mutex::default(),
            questions: Questions::default(),
            watches: Watches::default(),
            greeted: CancellationToken::new(),
            input_ended: CancellationToken::new(),
        })
    }

    /// Takes one line or body. It waits only where the app has to be held back.
    pub async fn accept(self: &Arc<Self>, incoming: Incoming, link: &Link) {
        match incoming {
            Incoming::One(message) => self.take(message, link).await,
            Incoming::Batch(messages) if self.has_batches() => {
                let (parts, frames) = Link::new(link.closed.clone());
                let whole = link.clone();
                tokio::spawn(async move { whole.gather(frames).await });
                for message in messages {
                    self.take(message, &parts).await;
                }
            }
            Incoming::Batch(messages) => {
                let fault = Fault::new(
                    code::INVALID_REQUEST,
                    "This protocol version has no batches. Send each message by itself.",
                );
                let ids = messages.iter().filter_map(|message| match message {
                    Message::Request(Request { id, .. }) | Message::Invalid(Some(id), _) => Some(id),
                    _ => None,
                });
                reject_all(ids.collect(), &fault, link).await;
            }
            Incoming::Broken(heads, fault) => {
                for id in heads.iter().filter(|head| head.is_response()).filter_map(|head| head.id.as_ref()) {
                    self.questions.settle(id, None);
                }
                reject_all(heads.iter().filter_map(Head::awaits).collect(), &fault, link).await;
            }
        }
    }

    /// Withdraws every request in flight and ends the session's subscriptions.
    pub fn close(&self) {
        self.open.lock().values().for_each(CancellationToken::cancel);
        self.input_ended.cancel();
    }

    fn has_batches(&self) -> bool {
        self.handshake.lock().as_ref().is_some_and(|handshake| handshake.revision <= LAST_WITH_BATCHES)
    }

    async fn take(self: &Arc<Self>, message: Message, link: &Link) {
        match message {
            Message::Request(request) => {
                let id = request.id.clone();
                if let Err(fault) = self.start(request, link).await {
                    link.reject(Some(&id), &fault).await;
                }
            }
            Message::Cancel(id) => {
                if let Some(request) = self.open.lock().get(&id) {
                    request.cancel();
                    self.app.expect_slot();
                }
            }
            Message::Response { id, result } => self.questions.settle(&id, result),
            Message::Invalid(id, fault) => link.reject(id.as_ref(), &fault).await,
            Message::Ignored => {}
        }
    }

    async fn start(self: &Arc<Self>, request: Request, link: &Link) -> Result<(), Fault> {
        let Request { id, method, params, size } = request;
        let terms = Terms::of(&method, &params, self.handshake.lock().as_ref())?;
        // A busy app must still be able to tell that Assent is alive, so this takes no slot.
        if method == "ping" && terms.era == Era::Legacy {
            link.answer(&id, serde_json::Map::new()).await;
            return Ok(());
        }
        let method = Method::of(&method, params, terms.era)?;
        let slot = self.app.slot(size).await?;
        // It holds from here on, since the next request may come without waiting for the answer.
        if let Method::Initialize(handshake) = &method {
            *self.handshake.lock() = Some(handshake.clone());
        }
        let own = link.child();
        {
            let mut open = self.open.lock();
            if open.get(&id).is_some_and(|earlier| !earlier.is_cancelled()) {
                let message = "A request with this id is still in flight, so this one was not sent.";
                return Err(Fault::new(code::INVALID_REQUEST, message));
            }
            open.insert(id.clone(), own.closed.clone());
        }
        let exchange = Exchange { session: self.clone(), id, terms, link: own, outer: link.clone() };
        tokio::spawn(async move {
            exchange.answer(method).await;
            let mut open = exchange.session.open.lock();
            // The id may already belong to a request that came after this one was withdrawn.
            if open.get(&exchange.id) == Some(&exchange.link.closed) {
                open.remove(&exchange.id);
            }
            drop(slot);
        });
        Ok(())
    }
}

/// Tells each request that it was refused, or the app at large if no id is known.
async fn reject_all(ids: Vec<&RequestId>, fault: &Fault, link: &Link) {
    if ids.is_empty() {
        link.reject(None, fault).await;
    }
    for id in ids {
        link.reject(Some(id), fault).await;
    }
}
