//! Finds the server that a call is for, and puts the call in that server's own terms.

use std::sync::Arc;

use assent_consent::{Action, Caller};
use serde_json::{Value, json};

use super::offer::Route;
use crate::api::{ItemKind, Standing};
use crate::core::Core;
use crate::servers::Server;
use crate::{Call, CallError, Resume};

/// Where a call goes.
pub(super) struct Target {
    pub server: Arc<Server>,
    /// The pin of the tool or prompt that the caller was offered.
    pub hash: Option<String>,
}

/// A call whose server is known.
pub(crate) struct Routed {
    pub(super) target: Target,
    pub(super) action: Action,
    pub(super) body: Value,
    pub(super) resume: Resume,
}

impl Routed {
    pub fn new(server: Arc<Server>, hash: Option<String>, action: Action, body: Value) -> Self {
        Self { target: Target { server, hash }, action, body, resume: Resume::default() }
    }

    /// A call to a tool or a prompt by the server's own name for it.
    pub fn item(
        server: Arc<Server>,
        kind: ItemKind,
        name: String,
        arguments: Value,
    ) -> Result<Self, CallError> {
        let hash = server
            .approved
            .as_ref()
            .and_then(|approved| approved.pin(kind, &name))
            .map(|pin| pin.hash.clone());
        let hash = hash.ok_or_else(|| unknown(kind))?;
        let action = if kind == ItemKind::Tool { Action::Tool { name } } else { Action::Prompt { name } };
        Ok(Self::new(server, Some(hash), action, arguments))
    }
}

fn unknown(kind: ItemKind) -> CallError {
    let kind = if kind == ItemKind::Tool { "tool" } else { "prompt" };
    CallError::Invalid(format!("Assent offers no {kind} of that name. List them again."))
}

impl Core {
    pub(super) async fn route(self: &Arc<Self>, caller: &Caller, call: Call) -> Result<Routed, CallError> {
        let named = async |kind, offered: &str, arguments| {
            let (server, name) = self.named(caller, kind, offered).await?;
            Routed::item(server, kind, name, arguments)
        };
        let located = async |action, uri: &str| {
            let (server, uri) = Box::pin(self.locate(caller, uri)).await?;
            Ok::<_, CallError>(Routed::new(server, None, action, uri.into()))
        };
        Ok(match call {
            Call::Tool { name, arguments, resume } => {
                Routed { resume, ..named(ItemKind::Tool, &name, arguments).await? }
            }
            Call::Prompt { name, arguments, resume } => {
                Routed { resume, ..named(ItemKind::Prompt, &name, arguments).await? }
            }
            Call::Read { uri, resume } => Routed { resume, ..located(Action::Read, &uri).await? },
            Call::Subscribe { uri } => located(Action::Subscribe, &uri).await?,
            Call::Complete { reference, argument, context } => {
                let (server, reference) = match (reference["name"].as_str(), reference["uri"].as_str()) {
                    (Some(name), _) if reference["type"] == "ref/prompt" => {
                        let (server, name) = self.named(caller, ItemKind::Prompt, name).await?;
                        (server, json!({ "type": "ref/prompt", "name": name }))
                    }
                    (_, Some(uri)) => {
                        let (server, uri) = Box::pin(self.locate(caller, uri)).await?;
                        (server, json!({ "type": "ref/resource", "uri": uri }))
                    }
                    _ => {
                        return Err(CallError::Invalid("The completion names no prompt or resource.".into()));
                    }
                };
                let body = json!({ "ref": reference, "argument": argument, "context": context });
                Routed::new(server, None, Action::Complete, body)
            }
        })
    }

    async fn named(
        self: &Arc<Self>,
        caller: &Caller,
        kind: ItemKind,
        offered: &str,
    ) -> Result<(Arc<Server>, String), CallError> {
        let offer = self.world().offer(caller)?;
        let Route { server, name, is_withheld } =
            offer.routes.get(&kind).and_then(|routes| routes.get(offered)).ok_or_else(|| unknown(kind))?;
        if server.standing == Standing::Changed {
            self.propose_in_background(vec![server.entry.clone()]);
        }
        server.clients()?;
        if *is_withheld {
            Box::pin(self.look_again(server, kind, name)).await?;
        }
        Ok((server.clone(), name.clone()))
    }

    /// The stored list may be from a bad moment of the server's, so it is asked again before a call is refused.
    async fn look_again(
        self: &Arc<Self>,
        server: &Server,
        kind: ItemKind,
        name: &str,
    ) -> Result<(), CallError> {
        self.start(&server.id).await.map_err(|_| {
            CallError::Failed(format!("{} did not start. The user can see why in Assent.", server.entry.name))
        })?;
        let world = self.world();
        let server = world.server(&server.id)?;
        if server.pinned(kind).any(|(item, _)| item.name == name) {
            return Ok(());
        }
        self.offer_review(&server.id);
        let what = match server.catalogue.item(kind, name) {
            Some(_) => format!("has changed {name}, and the user must review that in Assent first"),
            None => format!("no longer offers {name}"),
        };
        Err(CallError::Denied(format!("Assent sent nothing. {} {what}.", server.entry.name)))
    }
}
