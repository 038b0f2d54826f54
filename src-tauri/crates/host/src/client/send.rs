//! The one function through which a caller's data reaches a server.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use assent_consent::{Action, Permit, Request};
use serde_json::{Value, json};

use super::connection::Connection;
use super::error::{Fault, code};
use super::http::headers;
use super::wire::{Draft, Outgoing, Purpose, ask, deprecated_feature, is_large, off_thread};
use super::{Attribution, Call, Client, ClientError, Era, tasks};

const MAX_SUBSCRIPTIONS: usize = 256;
/// How often in a row a refusal leads to a fresh look at the server and another try.
const MAX_RENEWALS: u32 = 2;

impl Client {
    /// Sends what `permit` allows, at most once, and returns the server's result unaltered.
    ///
    /// This is one round: an `input_required` result is returned as it is. A task is followed to its end.
    pub async fn send(&self, permit: Permit, call: Call) -> Result<Value, ClientError> {
        let server = &self.supervisor.server;
        if !server.is_recipient(&permit) {
            return Err(Fault::Refused("The request was allowed for another recipient.".into()).into());
        }
        let Some(connection) = self.supervisor.running().filter(|_| server.epoch() == call.epoch) else {
            return Err(ClientError::Stale(Box::new(permit)));
        };
        tokio::select! {
            biased;
            () = call.cancel.cancelled() => Err(ClientError::Cancelled),
            outcome = self.carry_out(&connection, permit, &call) => outcome,
        }
    }

    async fn carry_out(
        &self,
        connection: &Arc<Connection>,
        permit: Permit,
        call: &Call,
    ) -> Result<Value, ClientError> {
        let (answer, permit) = if permit.request().action == Action::Subscribe {
            (Box::pin(subscribe(connection, permit.request())).await, permit)
        } else {
            let (outgoing, permit) = prepare(connection, permit, purpose(call)).await;
            if connection.server().epoch() != call.epoch {
                return Err(ClientError::Stale(Box::new(permit)));
            }
            (connection.channel.request(outgoing?).await, permit)
        };
        let result = match answer {
            Ok(result) => result,
            Err(fault) => return Err(Box::pin(self.refused(connection, fault, permit, call)).await),
        };
        self.renewals.store(0, Ordering::Relaxed);
        self.supervisor.succeeded();
        let legacy_task = connection.era == Era::Legacy && result["task"]["taskId"].is_string();
        Ok(match result.get("resultType").map(Value::as_str) {
            None if legacy_task && runs_as_task(connection, permit.request()) => {
                Box::pin(tasks::await_legacy(connection, &result["task"], call)).await
            }
            None | Some(Some("complete")) => Ok(result),
            Some(Some("input_required")) => refuse_deprecated(&result["inputRequests"]).map(|()| result),
            Some(Some("task")) => Box::pin(tasks::follow(connection, result, call)).await,
            Some(_) => {
                Err(Fault::Broken("The server's result is of a type that Assent does not know.".into()))
            }
        }?)
    }

    /// Acts on a failed request. The permit goes back only if the server certainly ran nothing.
    async fn refused(
        &self,
        connection: &Arc<Connection>,
        fault: Fault,
        permit: Permit,
        call: &Call,
    ) -> ClientError {
        let server = connection.server();
        let mismatch = connection.mirrors_headers() && fault.has_code(code::HEADER_MISMATCH);
        if mismatch || fault.outdates_connection() {
            // Of many calls that are refused together, only the first counts.
            let first = server.end_epoch(call.epoch);
            if !mismatch {
                self.supervisor.replace(connection);
            }
            if !first || self.renewals.fetch_add(1, Ordering::Relaxed) < MAX_RENEWALS {
                return ClientError::Stale(Box::new(permit));
            }
            self.renewals.store(0, Ordering::Relaxed);
            let advice = if mismatch { " A proxy on the way may be changing Assent's headers." } else { "" };
            return Fault::Refused(format!("{}{advice}", fault.reason())).into();
        }
        match &fault {
            Fault::Rpc { code: code::INVALID_PARAMS | code::METHOD_NOT_FOUND, .. } => server.doubt_lists(),
            // The user visits the page, and the error then tells the caller to call again.
            Fault::Rpc { code: code::URL_ELICITATION_REQUIRED, data: Some(data), .. } => {
                for page in data["elicitations"].as_array().into_iter().flatten() {
                    if ask(server, call.input.as_ref(), page.clone(), Attribution::Certain).await["action"]
                        != "accept"
                    {
                        break;
                    }
                }
            }
            _ => {}
        }
        fault.into()
    }
}

async fn subscribe(connection: &Connection, request: &Request) -> Result<Value, Fault> {
    let uri = uri(request)?;
    let subscriptions = &connection.server().subscriptions;
    if !subscriptions.lock().contains(uri) {
        if subscriptions.lock().len() >= MAX_SUBSCRIPTIONS {
            return Err(Fault::Refused(format!(
                "Assent keeps at most {MAX_SUBSCRIPTIONS} subscriptions to one server. End another first."
            )));
        }
        connection.subscribe(uri).await?;
        subscriptions.lock().insert(uri.to_owned());
    }
    Ok(json!({}))
}

pub(super) fn purpose(call: &Call) -> Purpose {
    Purpose::Call { progress: call.progress.clone(), input: call.input.clone() }
}

/// Fails if any of a server's `inputRequests` is for sampling or roots.
pub(super) fn refuse_deprecated(requests: &Value) -> Result<(), Fault> {
    let mut requests = requests.as_object().into_iter().flat_map(|requests| requests.values());
    match requests.find_map(|request| deprecated_feature(request["method"].as_str()?)) {
        Some(feature) => Err(Fault::Broken(Fault::needs(feature))),
        None => Ok(()),
    }
}

async fn prepare(
    connection: &Arc<Connection>,
    permit: Permit,
    purpose: Purpose,
) -> (Result<Outgoing, Fault>, Permit) {
    let request = permit.request();
    if is_large(&request.body) || request.input_responses.as_ref().is_some_and(is_large) {
        let connection = connection.clone();
        Box::pin(off_thread(move || (rebuild(&connection, permit.request(), purpose), permit))).await
    } else {
        (rebuild(connection, request, purpose), permit)
    }
}

/// Writes the request from the fields that were judged, and from nothing else.
fn rebuild(connection: &Connection, request: &Request, purpose: Purpose) -> Result<Outgoing, Fault> {
    let body = &request.body;
    let arguments = Some(body).filter(|body| !body.is_null());
    let (draft, name) = match &request.action {
        Action::Tool { name } => {
            let task = runs_as_task(connection, request).then(|| json!({}));
            let draft = Draft::new("tools/call").with("name", name).with_some("arguments", arguments);
            (draft.with_some("task", task.as_ref()), Some(name.as_str()))
        }
        Action::Prompt { name } => (
            Draft::new("prompts/get").with("name", name).with_some("arguments", arguments),
            Some(name.as_str()),
        ),
        Action::Read => (Draft::new("resources/read").with("uri", body), Some(uri(request)?)),
        Action::Complete => {
            let field = |key| body.get(key).filter(|value| !value.is_null());
            let fields = ["ref", "argument", "context"].into_iter();
            (
                fields.fold(Draft::new("completion/complete"), |draft, key| draft.with_some(key, field(key))),
                None,
            )
        }
        Action::Subscribe | Action::Answer | Action::Deliver { .. } => {
            return Err(Fault::Refused("That is not a request that a server can be sent.".into()));
        }
    };
    let draft = draft
        .with_some("inputResponses", request.input_responses.as_ref())
        .with_some("requestState", request.request_state.as_ref());
    let mut outgoing = connection.outgoing(draft, name, purpose);
    if let (Some(sent), Action::Tool { name }) = (&mut outgoing.headers, &request.action)
        && let Some(demands) = connection.demands.lock().get(name)
    {
        headers::mirror(&demands.mirrors, body, sent);
    }
    Ok(outgoing)
}

fn runs_as_task(connection: &Connection, request: &Request) -> bool {
    matches!(&request.action, Action::Tool { name } if connection.demands.lock().get(name).is_some_and(|tool| tool.task))
}

fn uri(request: &Request) -> Result<&str, Fault> {
    request.body.as_str().ok_or_else(|| Fault::Refused("A resource's URI must be text.".into()))
}
