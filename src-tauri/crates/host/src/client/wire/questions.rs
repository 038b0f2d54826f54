//! Answering what a server asks of its client.

use std::sync::Arc;

use assent_consent::Action;
use futures::future::join_all;
use rmcp::model::{
    ClientConfig, ClientResult, CustomResult, ErrorCode, ErrorData, ServerNotification, ServerRequest,
};
use rmcp::service::{NotificationContext, RequestContext, RoleClient, Service};
use serde_json::{Value, json};
use tokio::sync::OwnedSemaphorePermit;

use super::{Flight, Purpose};
use crate::client::error::Fault;
use crate::client::server::Server;
use crate::client::{Attribution, Input, Reply};

/// The deprecated feature that `method` belongs to, if it does.
pub fn deprecated_feature(method: &str) -> Option<&'static str> {
    match method {
        "sampling/createMessage" => Some("sampling"),
        "roots/list" => Some("roots"),
        _ => None,
    }
}

/// Puts a question to the user, and returns the elicitation result that may be sent.
pub async fn ask(server: &Server, input: &dyn Input, params: Value, attribution: Attribution) -> Value {
    match input.elicit(params, attribution).await {
        Reply::Accept(permit)
            if server.is_recipient(&permit) && permit.request().action == Action::Answer =>
        {
            let mut answer = permit.into_request().body;
            if let Some(fields) = answer.as_object_mut() {
                fields.retain(|key, _| key == "action" || key == "content");
            }
            answer
        }
        Reply::Decline => json!({ "action": "decline" }),
        Reply::Accept(_) | Reply::Cancel => json!({ "action": "cancel" }),
    }
}

/// The calls that a legacy server's request may belong to. On stdio nothing says which.
#[derive(Clone)]
pub struct Occasion {
    calls: Vec<Arc<Flight>>,
    _slot: Arc<OwnedSemaphorePermit>,
}

impl Occasion {
    pub fn new(calls: Vec<Arc<Flight>>, slot: OwnedSemaphorePermit) -> Self {
        Self { calls, _slot: Arc::new(slot) }
    }
}

/// The service that rmcp hands a legacy server's own requests to.
pub struct Questions(pub Arc<Server>);

impl Questions {
    async fn elicit(&self, params: Value, context: &RequestContext<RoleClient>) -> Value {
        let unanswered = json!({ "action": "cancel" });
        let calls = context.extensions.get::<Occasion>().map_or(&[][..], |occasion| &occasion.calls);
        // A server that nobody called may not raise a pop-up.
        let Some(Purpose::Call { input, .. }) = calls.last().map(|flight| &flight.purpose) else {
            return unanswered;
        };
        let attribution = if calls.len() == 1 { Attribution::Certain } else { Attribution::Guessed };
        let _pauses: Vec<_> = calls.iter().map(Flight::pause).collect();
        tokio::select! {
            biased;
            () = context.ct.cancelled() => unanswered,
            _ = join_all(calls.iter().map(|flight| flight.done.cancelled())) => unanswered,
            answer = ask(&self.0, input.as_ref(), params, attribution) => answer,
        }
    }
}

impl Service<RoleClient> for Questions {
    async fn handle_request(
        &self,
        request: ServerRequest,
        context: RequestContext<RoleClient>,
    ) -> Result<ClientResult, ErrorData> {
        let unknown = |message: String| ErrorData::new(ErrorCode::METHOD_NOT_FOUND, message, None);
        let result = match request {
            ServerRequest::CustomRequest(request) if request.method == "ping" => json!({}),
            ServerRequest::CustomRequest(request) if request.method == "elicitation/create" => {
                self.elicit(request.params.unwrap_or_default(), &context).await
            }
            _ if let Some(feature) = deprecated_feature(request.method()) => {
                let reason = Fault::needs(feature);
                self.0.log.note(&reason);
                return Err(unknown(reason));
            }
            _ => return Err(unknown("Method not found".into())),
        };
        Ok(ClientResult::CustomResult(CustomResult(result)))
    }

    async fn handle_notification(
        &self,
        _: ServerNotification,
        _: NotificationContext<RoleClient>,
    ) -> Result<(), ErrorData> {
        Ok(())
    }

    fn get_info(&self) -> ClientConfig {
        // Never sent: the handshake is Assent's own.
        ClientConfig::default()
    }
}
