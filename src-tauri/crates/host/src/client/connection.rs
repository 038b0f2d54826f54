//! An open connection: a channel whose era is settled.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Instant;

use parking_lot::Mutex;
use serde_json::Value;
use tokio_util::task::AbortOnDropHandle;

use super::Era;
use super::error::Fault;
use super::handshake::Introduction;
use super::http::headers::{self, Mirror};
use super::server::Server;
use super::wire::{Channel, Draft, Outgoing, Purpose, Wire};

/// What a tool's definition demands of a call.
#[derive(Default)]
pub(super) struct Demands {
    /// The arguments that are repeated in headers.
    pub mirrors: Vec<Mirror>,
    /// A legacy tool that runs only as a task.
    pub task: bool,
}

pub(super) struct Connection {
    pub channel: Arc<Channel>,
    pub era: Era,
    pub opened: Instant,
    /// What the server said of itself, and when.
    pub introduction: Mutex<(Arc<Introduction>, Instant)>,
    /// By tool, for the few that demand anything.
    pub demands: Mutex<HashMap<String, Demands>>,
    /// The tasks that keep notification streams open, by resource URI; `None` is for the lists.
    pub listeners: Mutex<HashMap<Option<String>, AbortOnDropHandle<()>>>,
}

impl Connection {
    pub fn new(channel: Channel, era: Era, introduction: Introduction) -> Self {
        Self {
            channel: Arc::new(channel),
            era,
            opened: Instant::now(),
            introduction: Mutex::new((Arc::new(introduction), Instant::now())),
            demands: Mutex::default(),
            listeners: Mutex::default(),
        }
    }

    pub fn server(&self) -> &Arc<Server> {
        &self.channel.link.server
    }

    pub fn introduction(&self) -> Arc<Introduction> {
        self.introduction.lock().0.clone()
    }

    /// Whether requests repeat their name and some arguments in headers.
    pub fn mirrors_headers(&self) -> bool {
        self.era == Era::Modern && matches!(self.channel.wire, Wire::Http(_))
    }

    /// A request about the tool, prompt, resource or task called `name`.
    pub fn outgoing(&self, draft: Draft, name: Option<&str>, purpose: Purpose) -> Outgoing {
        let headers = name.filter(|_| self.mirrors_headers()).map(headers::named);
        Outgoing { headers, ..self.channel.outgoing(draft, self.era, purpose) }
    }

    /// Makes a request that carries nothing of a caller's.
    pub async fn upkeep(&self, draft: Draft, name: Option<&str>) -> Result<Value, Fault> {
        self.channel.request(self.outgoing(draft, name, Purpose::Upkeep)).await
    }
}
