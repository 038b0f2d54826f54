//! The gate as a chat uses it: each passage comes with an account, and history can be judged again.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Instant;

use assent_consent::{Action, Basis, Caller, Id, Need, Permit, Record, Request, Verdict};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use super::Offer;
use super::hold::Stage;
use super::passage::Passage;
use super::route::Routed;
use crate::{Call, CallError, Context, Host, Reply, now};

/// What went to one recipient, and why it was allowed. It holds no sensitive value but destinations.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Account {
    /// The recipient's name.
    pub to: String,
    pub classes: Vec<String>,
    pub sources: Vec<String>,
    pub destinations: Vec<String>,
    pub basis: Basis,
    /// The sentences of the grants that applied.
    pub grants: Vec<String>,
    /// Parts were left out, or swapped for stand-ins.
    pub reduced: bool,
}

/// Something that a model may be shown.
pub struct Delivery {
    pub permit: Permit,
    /// What the user allowed for this body alone. [`Host::deliver`] takes it back.
    pub once: Vec<Need>,
}

impl From<Permit> for Delivery {
    fn from(permit: Permit) -> Self {
        Self { once: permit.allowed_once().to_vec(), permit }
    }
}

/// A server's answer to a chat.
pub struct Answered {
    pub delivery: Delivery,
    /// What the model is given.
    pub account: Account,
    /// Assent's own words to the model.
    pub notes: Vec<String>,
    /// The body is a JSON-RPC error object.
    pub is_error: bool,
}

/// What an [`Account`] is made from. It outlives the permit.
pub(super) struct Stub {
    to: Id,
    carried: Record,
    basis: Basis,
    reduced: bool,
}

impl Stub {
    fn of(permit: &Permit) -> Self {
        Self {
            to: permit.request().recipient.id().clone(),
            carried: permit.record(),
            basis: permit.basis(),
            reduced: permit.left_out().is_some(),
        }
    }
}

impl Host {
    /// The part of a chat's offer that comes from these servers.
    pub async fn offer_of(&self, caller: &Caller, servers: &[Id]) -> Result<Offer, CallError> {
        let (world, mut offer) = (self.core().await?.world(), Offer::default());
        let chosen = world.servers_of(caller)?.filter(|server| servers.contains(&server.id));
        chosen.for_each(|server| offer.add(server, |_| false));
        Ok(offer)
    }

    /// [`Host::request`] for a chat. The account is of the request, if that was permitted.
    pub async fn request_for_chat(
        &self,
        caller: &Caller,
        call: Call,
        context: &Context,
    ) -> (Option<Account>, Result<Answered, CallError>) {
        let passage = match self.passage(caller, context).await {
            Ok(passage) => passage,
            Err(error) => return (None, Err(error)),
        };
        let answered = passage.answer(call).await;
        let sent = passage.asked.lock().sent.take();
        let Some(sent) = sent else { return (None, answered) };
        (passage.account(sent).await.ok(), answered)
    }

    /// Judges what a chat is about to show its model: typed text, tool definitions or earlier messages.
    ///
    /// `once` is what the user has already allowed for this same text and endpoint. That is not asked
    /// about again, though a rule or policy that came since still hides or refuses it.
    pub async fn deliver(
        &self,
        caller: &Caller,
        body: Value,
        once: &HashSet<Need>,
        context: &Context,
    ) -> Result<Delivery, CallError> {
        let passage = self.passage(caller, context).await?;
        let Caller::Chat { model, .. } = caller else {
            return Err(CallError::Invalid("Only a chat has a model.".into()));
        };
        let recipient = assent_consent::Recipient::Model { id: model.clone() };
        let request = Request::new(caller.clone(), recipient, Action::Deliver { from: None }, body);
        let verdict = match passage.judge(request).await? {
            Verdict::Ask(question) if question.missing().iter().all(|need| once.contains(need)) => {
                passage.weigh(true, |engine| engine.allow(question, now())).await?
            }
            verdict => verdict,
        };
        let permit = passage.settle(verdict, &Stage::Aside).await?;
        passage.core.record_delivery(&permit, None)?;
        Ok(permit.into())
    }

    async fn passage(&self, caller: &Caller, context: &Context) -> Result<Arc<Passage>, CallError> {
        Passage::new(self.core().await?, caller, context, Instant::now())
    }
}

impl Passage {
    /// Keeps what a chat's card will say of its request.
    pub(super) fn note_sent(&self, permit: &Permit) {
        if matches!(self.caller, Caller::Chat { .. }) {
            self.asked.lock().sent = Some(Stub::of(permit));
        }
    }

    async fn answer(self: &Arc<Self>, call: Call) -> Result<Answered, CallError> {
        let Routed { target, action, body, .. } = self.core.route(&self.caller, call).await?;
        let recipient = assent_consent::Recipient::Server { id: target.server.id.clone() };
        let request = Request::new(self.caller.clone(), recipient, action, body);
        let (permit, notes, is_error) = match self.call(target, request).await? {
            Reply::Result { permit, notes } => (permit, notes, false),
            Reply::Error(permit) => (permit, Vec::new(), true),
        };
        let account = self.account(Stub::of(&permit)).await?;
        Ok(Answered { delivery: permit.into(), account, notes, is_error })
    }

    async fn account(&self, stub: Stub) -> Result<Account, CallError> {
        let Stub { to, carried, basis, reduced } = stub;
        let (world, ids) = (self.core.world(), carried.grants);
        let grants: Vec<_> = if ids.is_empty() {
            Vec::new()
        } else {
            let all = move |engine: &assent_consent::Engine| {
                let grants = engine.grants().into_iter().map(|(grant, _)| grant);
                grants.filter(|grant| ids.contains(&grant.id)).collect()
            };
            self.weigh(true, all).await?
        };
        let names = |id: &Id| world.name(id);
        Ok(Account {
            to: world.name(&to),
            classes: carried.classes.iter().map(ToString::to_string).collect(),
            sources: carried.sources.iter().map(|source| source.name(&names)).collect(),
            destinations: carried.destinations.iter().map(ToString::to_string).collect(),
            basis,
            grants: grants.iter().map(|grant| grant.sentence(&names)).collect(),
            reduced,
        })
    }
}
