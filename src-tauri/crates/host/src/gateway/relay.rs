//! Puts a server's question to an older app, which answers while its call is open.

use std::collections::HashMap;
use std::sync::Arc;

use assent_consent::Permit;
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::sync::oneshot;

use super::link::{Link, Wrapping};
use super::session::Session;
use super::wire::RequestId;
use crate::Relay;

/// The questions that an app has yet to answer.
#[derive(Default)]
pub struct Questions(Mutex<HashMap<RequestId, oneshot::Sender<Option<Value>>>>);

impl Questions {
    /// Hands the app's result to whoever asked. A response to no open question is dropped.
    pub fn settle(&self, id: &RequestId, result: Option<Value>) {
        if let Some(asker) = self.0.lock().remove(id) {
            let _ = asker.send(result);
        }
    }
}

/// The app of one call.
pub struct Relayed {
    pub session: Arc<Session>,
    pub link: Link,
}

/// Withdraws a question that is still open when its call stops waiting.
struct Asked<'a> {
    app: &'a Relayed,
    id: RequestId,
}

#[async_trait::async_trait]
impl Relay for Relayed {
    async fn elicit(&self, question: Permit) -> Option<Value> {
        let asked = Asked { app: self, id: RequestId::random() };
        let (asker, answer) = oneshot::channel();
        self.session.questions.0.lock().insert(asked.id.clone(), asker);
        self.link.deliver(question, Wrapping::Question(asked.id.clone())).await;
        tokio::select! {
            biased;
            answer = answer => answer.ok()?,
            () = self.session.input_ended.cancelled() => None,
            () = self.link.closed.cancelled() => None,
        }
    }
}

impl Drop for Asked<'_> {
    fn drop(&mut self) {
        if self.app.session.questions.0.lock().remove(&self.id).is_some()
            && let Ok(runtime) = tokio::runtime::Handle::try_current()
        {
            let (link, params) = (self.app.link.clone(), json!({ "requestId": self.id }));
            runtime.spawn(async move { link.notify("notifications/cancelled", params).await });
        }
    }
}
