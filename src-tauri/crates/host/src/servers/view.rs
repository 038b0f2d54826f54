//! Servers as the main window shows them.

use assent_consent::Id;
use assent_store::servers::Transport;

use super::{Server, approve};
use crate::api::{ItemKind, SandboxFix, ServerDetail, ServerView, ToolView};
use crate::client::Status;
use crate::core::{Core, World};
use crate::launch::{self, SandboxHint};
use crate::{Failure, Host};

impl Host {
    /// Every server in the list.
    pub async fn servers(&self) -> Result<Vec<ServerView>, Failure> {
        let core = self.core().await?;
        let world = core.world();
        Ok(world.servers.iter().map(|server| server.view(core, &world)).collect())
    }

    /// One server with its tools and log.
    pub async fn server(&self, id: Id) -> Result<ServerDetail, Failure> {
        let core = self.core().await?;
        let world = core.world();
        let server = world.server(&id)?;
        let tools = server.pinned(ItemKind::Tool).filter_map(|(item, pin)| {
            Some(ToolView {
                name: item.name.clone(),
                offered_name: pin.offered.clone(),
                description: item.description().into(),
                input_schema: item.definition["inputSchema"].clone(),
                level: pin.level?,
                destination: pin.destination.clone(),
            })
        });
        Ok(ServerDetail {
            server: server.view(core, &world),
            tools: tools.collect(),
            prompts: server.pinned(ItemKind::Prompt).map(|(item, _)| item.definition.clone()).collect(),
            log: server.log(),
        })
    }
}

impl Server {
    fn view(&self, core: &Core, world: &World) -> ServerView {
        let status = self.status();
        let hint = match &status {
            Status::Failed { reason } => self.blame_sandbox(&format!("{reason}\n{}", self.log().join("\n"))),
            _ => self.clients.as_ref().and_then(|clients| clients.hint.lock().clone()),
        };
        ServerView {
            id: self.id.clone(),
            name: self.entry.name.clone(),
            transport: self.entry.transport.masked(),
            identity: self.identity(),
            timeout_s: self.entry.timeout_s,
            per_app: self.entry.per_app,
            standing: self.standing.clone(),
            status,
            sandbox: self.approved.as_ref().and_then(|approved| approved.sandbox.clone()),
            contained: self.is_contained(&core.support),
            marked_contained: self.approved.as_ref().is_some_and(|approved| approved.contained),
            signed_in: world.trust.sign_ins.contains_key(&self.id),
            tools: self.pinned(ItemKind::Tool).count(),
            withheld: self.withheld().count(),
            warnings: approve::warnings(&self.entry.transport),
            fix: hint.map(|SandboxHint { reason, fix }| SandboxFix { reason, sandbox: fix }),
        }
    }

    /// Of several processes, the one that most needs the user.
    fn status(&self) -> Status {
        let urgency = |status: &Status| match status {
            Status::Stopped => 0,
            Status::Running => 1,
            Status::Starting => 2,
            Status::NeedsSignIn => 3,
            Status::Failed { .. } => 4,
        };
        let instances = self.clients.iter().flat_map(|clients| clients.instances());
        instances.map(|instance| instance.client.status()).max_by_key(urgency).unwrap_or(Status::Stopped)
    }

    fn log(&self) -> Vec<String> {
        let instances = self.clients.iter().flat_map(|clients| clients.instances());
        instances.flat_map(|instance| instance.client.stderr()).collect()
    }

    /// Whether its sandbox is the likely cause of `failure`.
    pub fn blame_sandbox(&self, failure: &str) -> Option<SandboxHint> {
        let Transport::Local(local) = &self.entry.transport else { return None };
        launch::blame_sandbox(self.approved.as_ref()?.sandbox.as_ref()?, local, failure)
    }
}
