//! Proof that a request may go.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Action, Id, Inspected, Need, Record, Request, wording};

/// Why a request may go.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Basis {
    /// It needed nothing.
    NothingNew,
    /// Grants covered it.
    Grants,
    /// The user said yes to it.
    Answer,
    /// The unattended policy allows it.
    Policy,
}

/// Leave to send one request. Only the engine makes one, and it owns exactly what was judged.
#[derive(Debug)]
pub struct Permit {
    inspected: Arc<Inspected>,
    basis: Basis,
    grants: Vec<Id>,
}

/// What [`crate::Engine::observe`] must know of a request. It is cheap to clone, and no sender takes it.
#[derive(Clone, Debug)]
pub struct Sent(pub(crate) Arc<Inspected>);

impl Sent {
    /// The request that was permitted.
    pub fn request(&self) -> &Request {
        &self.0.request
    }
}

impl Permit {
    pub(crate) fn new(inspected: Inspected, basis: Basis, grants: Vec<Id>) -> Self {
        Self { inspected: Arc::new(inspected), basis, grants }
    }

    /// What may be sent.
    pub fn request(&self) -> &Request {
        &self.inspected.request
    }

    /// Spends the permit. The request is copied if a [`Sent`] still shares it.
    pub fn into_request(self) -> Request {
        Arc::try_unwrap(self.inspected)
            .map_or_else(|shared| shared.request.clone(), |inspected| inspected.request)
    }

    /// Take this before sending, to observe the result with.
    pub fn sent(&self) -> Sent {
        Sent(self.inspected.clone())
    }

    /// The same call, continued with the server's own `state` and with answers that were permitted for
    /// that server. Answers for anyone else give nothing.
    pub fn continued(mut self, answers: Option<Self>, state: Option<String>) -> Option<Self> {
        let fits = |answers: &Self| {
            answers.request().action == Action::Answer
                && answers.request().recipient == self.request().recipient
        };
        if !answers.as_ref().is_none_or(fits) {
            return None;
        }
        let request = &mut Arc::make_mut(&mut self.inspected).request;
        request.input_responses = answers.map(|answers| answers.into_request().body);
        request.request_state = state;
        Some(self)
    }

    /// Why it may go.
    pub fn basis(&self) -> Basis {
        self.basis
    }

    /// The needs that the user allowed for this one request, without making a grant of them.
    pub fn allowed_once(&self) -> &[Need] {
        self.inspected.past.answered.as_deref().unwrap_or_default()
    }

    /// What to log.
    pub fn record(&self) -> Record {
        Record::of(&self.inspected, self.grants.clone())
    }

    /// A note for the caller, if parts were left out or swapped for stand-ins. It holds no value.
    pub fn left_out(&self) -> Option<String> {
        wording::left_out(&self.inspected.past.left_out, self.inspected.is_delivery())
    }
}
