//! The one way through: inspect, decide, ask, record, send, and the same for the result.
//!
//! `route` finds the server that a call is for, from `offer` or `resources`. `passage` then takes it
//! through, with `hold` for the pop-up and `questions` for what the server asks back.

mod chats;
mod hold;
mod offer;
mod passage;
mod questions;
mod resources;
mod route;

use std::sync::Arc;
use std::time::Instant;

use assent_consent::{Caller, Id, Permit, Recipient, Request};
use serde_json::Value;

pub use self::chats::{Account, Answered, Delivery};
pub use self::offer::Offer;
use self::passage::Passage;
pub(crate) use self::route::Routed;
use crate::core::Core;
use crate::{Call, CallError, Context, Failure, Host, Reply, Resume};

/// What the gate remembers from one call to the next.
#[derive(Default)]
pub(crate) struct Gate {
    held: hold::Held,
    continuations: questions::Continuations,
    resources: resources::Directory,
}

impl Gate {
    /// Lets go of what has expired.
    pub fn sweep(&self) {
        self.held.sweep();
        self.continuations.sweep();
    }
}

impl Host {
    /// Takes a caller's call through the gate, to its server and back.
    pub async fn request(&self, caller: &Caller, call: Call, context: &Context) -> Result<Reply, CallError> {
        let arrived = Instant::now();
        let core = self.core().await?;
        let followed = if let Call::Subscribe { uri } = &call { Some(uri.clone()) } else { None };
        let routed = core.route(caller, call).await?;
        let followed =
            followed.map(|offered| (routed.target.server.id.clone(), routed.body.clone(), offered));
        let reply = core.pass(caller, routed, context, arrived).await?;
        if let (Some((server, Value::String(uri), offered)), Reply::Result { .. }) = (followed, &reply) {
            core.follow(caller, server, uri, offered);
        }
        Ok(reply)
    }

    /// A number that grows at each revocation, pause or change of policy. A permit from before is out of date.
    pub fn narrowings(&self) -> i64 {
        self.0.core.get().map_or(0, |core| core.narrowed())
    }

    /// Forgets what a deleted chat has read, and the grants that were given for it.
    pub async fn forget_chat(&self, chat: &Id) -> Result<(), Failure> {
        let core = self.core().await?;
        core.engine.forget_chat(chat);
        core.save_reads().await?;
        core.narrow(&core.engine.grants_of(chat), |_| {}).await
    }
}

impl Core {
    /// Takes a call whose server is known through the gate.
    pub(crate) async fn pass(
        self: &Arc<Self>,
        caller: &Caller,
        Routed { target, action, body, resume }: Routed,
        context: &Context,
        arrived: Instant,
    ) -> Result<Reply, CallError> {
        let recipient = Recipient::Server { id: target.server.id.clone() };
        let Resume { input_responses, request_state } = resume;
        let request =
            Request { caller: caller.clone(), recipient, action, body, input_responses, request_state };
        Passage::new(self, caller, context, arrived)?.call(target, request).await
    }

    /// Judges text on its way to an app or a model that is no result of a call.
    async fn deliver(
        self: &Arc<Self>,
        caller: &Caller,
        from: Option<Id>,
        body: Value,
        context: &Context,
    ) -> Result<Permit, CallError> {
        Passage::new(self, caller, context, Instant::now())?.deliver(from, body).await
    }
}
