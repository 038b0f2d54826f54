//! Tells an app of changes: on a `subscriptions/listen` request, or after an older app's handshake.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use assent_consent::Caller;
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::sync::broadcast::{self, error::RecvError};

use super::app::{MOST_WATCHED, Watch};
use super::era::{SUBSCRIPTION_KEY, Shape};
use super::exchange::Exchange;
use super::link::Link;
use super::method::Lists;
use super::session::Session;
use super::wire::{Fault, code};
use crate::{Event, Offer};

/// Subscriptions by their resource's URI.
pub type Watches = Mutex<HashMap<String, Watch>>;

struct Follower<'a> {
    session: &'a Session,
    link: &'a Link,
    lists: Lists,
    watches: &'a Watches,
    /// The parameters that every notification starts from.
    tag: Value,
    /// What the app was last offered, if that is known.
    offer: Option<Arc<Offer>>,
}

impl Exchange {
    /// Serves `subscriptions/listen` until it is cancelled or the app's input ends.
    pub async fn listen(&self, caller: &Caller, lists: Lists, uris: BTreeSet<String>) -> Result<(), Fault> {
        if uris.len() > MOST_WATCHED {
            return Err(Fault::new(
                code::LIMIT,
                format!("An app can watch at most {MOST_WATCHED} resources."),
            ));
        }
        let (session, app, context) = (&self.session, &self.session.app, &self.context());
        let events = app.host.events();
        let offer = Some(app.host.offer(caller).await?);
        // A resource that the gate or its server refuses is left out of the acknowledgement.
        let asked = uris.into_iter().map(|uri| async move {
            let (_, watch) = app.watch(caller, uri.clone(), context).await.ok()?;
            Some((uri, watch?))
        });
        let agreed: Vec<_> = futures::future::join_all(asked).await.into_iter().flatten().collect();

        let kinds = [
            ("toolsListChanged", lists.tools),
            ("promptsListChanged", lists.prompts),
            ("resourcesListChanged", lists.resources),
        ];
        let mut honoured: Value = kinds.into_iter().filter(|(_, wanted)| *wanted).collect();
        if !agreed.is_empty() {
            honoured["resourceSubscriptions"] = agreed.iter().map(|(uri, _)| uri.as_str()).collect();
        }
        let tag = json!({ "_meta": { SUBSCRIPTION_KEY: self.id } });
        let watches = &Mutex::new(agreed.into_iter().collect());
        let mut follower = Follower { session, link: &self.link, lists, watches, tag, offer };
        follower.notify("notifications/subscriptions/acknowledged", Some(("notifications", honoured))).await;
        follower.run(events).await;
        self.complete(follower.tag, Shape::Plain).await;
        Ok(())
    }
}

impl Session {
    /// Sends an older app its notifications on `link`, from its handshake on.
    pub async fn follow(self: Arc<Self>, link: Link) {
        tokio::select! {
            () = self.greeted.cancelled() => {}
            () = self.input_ended.cancelled() => return,
            () = link.closed.cancelled() => return,
        }
        let events = self.app.host.events();
        let lists = Lists { tools: true, prompts: true, resources: true };
        let mut follower = Follower {
            session: &self,
            link: &link,
            lists,
            watches: &self.watches,
            tag: json!({}),
            offer: None,
        };
        follower.offer = follower.current_offer().await;
        follower.run(events).await;
    }
}

impl Follower<'_> {
    async fn run(&mut self, mut events: broadcast::Receiver<Event>) {
        if self.session.resumed {
            self.offer = None;
            self.catch_up().await;
        }
        loop {
            let event = tokio::select! {
                event = events.recv() => event,
                () = self.link.closed.cancelled() => return,
                () = self.session.input_ended.cancelled() => return,
            };
            match event {
                Ok(Event::OffersChanged) => self.offer_changed().await,
                Ok(Event::ResourcesChanged) => self.resources_changed().await,
                Ok(Event::ResourceUpdated { uri, .. }) => self.updated(uri).await,
                Ok(_) => {}
                Err(RecvError::Lagged(_)) => self.catch_up().await,
                Err(RecvError::Closed) => return,
            }
        }
    }

    /// Announces all that may have changed while events were missed.
    async fn catch_up(&mut self) {
        self.offer_changed().await;
        self.resources_changed().await;
        let uris: Vec<_> = self.watches.lock().keys().cloned().collect();
        for uri in uris {
            self.updated(uri).await;
        }
    }

    async fn current_offer(&self) -> Option<Arc<Offer>> {
        let app = &self.session.app;
        app.host.offer(&app.caller().await.ok()?).await.ok()
    }

    /// The event does not say for whom, so only a real difference is passed on.
    async fn offer_changed(&mut self) {
        let now = self.current_offer().await;
        let before = std::mem::replace(&mut self.offer, now.clone());
        let (before, now) = (before.as_deref(), now.as_deref());
        if self.lists.tools && before.map(|offer| &offer.tools) != now.map(|offer| &offer.tools) {
            self.notify("notifications/tools/list_changed", None).await;
        }
        if self.lists.prompts && before.map(|offer| &offer.prompts) != now.map(|offer| &offer.prompts) {
            self.notify("notifications/prompts/list_changed", None).await;
        }
    }

    async fn resources_changed(&self) {
        if self.lists.resources && self.session.app.caller().await.is_ok() {
            self.notify("notifications/resources/list_changed", None).await;
        }
    }

    /// The URI is the one that the app itself gave, so nothing of the server's goes out.
    async fn updated(&self, uri: String) {
        let watched = self.watches.lock().contains_key(&uri);
        if watched && self.session.app.caller().await.is_ok() {
            self.notify("notifications/resources/updated", Some(("uri", uri.into()))).await;
        }
    }

    async fn notify(&self, method: &str, member: Option<(&str, Value)>) {
        let mut params = self.tag.clone();
        if let Some((key, value)) = member {
            params[key] = value;
        }
        self.link.notify(method, params).await;
    }
}
