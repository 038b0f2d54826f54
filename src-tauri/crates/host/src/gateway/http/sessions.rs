//! The HTTP sessions of older apps. A session keeps a handshake and confers no access.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Instant;

use axum::http::{HeaderMap, StatusCode};
use parking_lot::Mutex;
use tokio_util::sync::{CancellationToken, DropGuard};

use super::response::Refusal;
use crate::gateway::app::App;
use crate::gateway::session::Session;
use crate::gateway::wire::{Fault, code};

/// The header that names a session.
pub const HEADER: &str = "mcp-session-id";

/// Apps seldom end their sessions, so past this many an app's longest unused one goes.
const MOST_PER_APP: usize = 256;

/// The sessions by id.
#[derive(Default)]
pub struct Sessions(Mutex<HashMap<String, Kept>>);

struct Kept {
    session: Arc<Session>,
    used: Instant,
    /// Ends the stream of notifications. A newer stream replaces it, so none is sent twice.
    stream: Option<DropGuard>,
}

impl Drop for Kept {
    fn drop(&mut self) {
        self.session.close();
    }
}

impl Sessions {
    /// Keeps `session` and gives its id.
    pub fn add(&self, session: Arc<Session>) -> String {
        let mut all = self.0.lock();
        let own: Vec<_> =
            all.iter().filter(|(_, kept)| Arc::ptr_eq(&kept.session.app, &session.app)).collect();
        // A session with a stream or a request open is held by that task too.
        let idlest = own.iter().min_by_key(|(_, kept)| (Arc::strong_count(&kept.session) > 1, kept.used));
        if let Some(id) = idlest.filter(|_| own.len() >= MOST_PER_APP).map(|(id, _)| (*id).clone()) {
            all.remove(&id);
        }
        let id = hex::encode(assent_store::random_bytes::<16>());
        all.insert(id.clone(), Kept { session, used: Instant::now(), stream: None });
        id
    }

    /// The app's session that the headers name. `stream` becomes its stream of notifications.
    pub fn find(
        &self,
        app: &Arc<App>,
        headers: &HeaderMap,
        stream: Option<CancellationToken>,
    ) -> Result<Arc<Session>, Refusal> {
        let mut all = self.0.lock();
        let Some(kept) = all.get_mut(id(headers)?).filter(|kept| Arc::ptr_eq(&kept.session.app, app)) else {
            let fault =
                Fault::new(code::INVALID_REQUEST, "This session has ended. Begin again with `initialize`.");
            return Err(Refusal::new(StatusCode::NOT_FOUND, fault));
        };
        kept.used = Instant::now();
        if let Some(stream) = stream {
            kept.stream = Some(stream.drop_guard());
        }
        Ok(kept.session.clone())
    }

    /// Ends the app's session that the headers name.
    pub fn end(&self, app: &Arc<App>, headers: &HeaderMap) -> Result<(), Refusal> {
        self.find(app, headers, None)?;
        self.0.lock().remove(id(headers)?);
        Ok(())
    }
}

fn id(headers: &HeaderMap) -> Result<&str, Fault> {
    let missing = "The request names neither a session nor a version in `_meta`. Begin with `initialize`.";
    headers
        .get(HEADER)
        .and_then(|id| id.to_str().ok())
        .ok_or_else(|| Fault::new(code::INVALID_PARAMS, missing))
}
