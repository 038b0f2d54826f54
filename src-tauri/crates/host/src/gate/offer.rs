//! The tools and prompts that a caller is offered, under their offered names.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use assent_consent::{Caller, Id, Level};
use assent_store::servers::Transport;
use serde_json::Value;
use url::Url;

use crate::api::{ItemKind, Standing};
use crate::core::World;
use crate::servers::{Item, Server};
use crate::{CallError, Host};

/// What one caller may use. Only pinned definitions are in it.
#[derive(Default)]
pub struct Offer {
    /// MCP tool definitions.
    pub tools: Vec<Value>,
    /// MCP prompt definitions.
    pub prompts: Vec<Value>,
    /// The servers' guidance for models, each under its name.
    pub instructions: Option<String>,
    /// Also for what is withheld, so that a call to it is told why.
    pub(super) routes: HashMap<ItemKind, HashMap<String, Route>>,
}

pub(super) struct Route {
    pub server: Arc<Server>,
    pub name: String,
    /// The server no longer lists it as it was pinned.
    pub is_withheld: bool,
}

impl Host {
    /// What `caller` may use. It comes from the stored catalogues, and waits for no server.
    pub async fn offer(&self, caller: &Caller) -> Result<Arc<Offer>, CallError> {
        let core = self.core().await?;
        let world = core.world();
        // A catalogue that was lost, or stored while its server listed nothing, is fetched once more.
        let is_lost = |server: &&Arc<Server>| {
            let has_pins = server.approved.as_ref().is_some_and(|approved| !approved.pins.is_empty());
            server.catalogue.era.is_none() || (has_pins && server.catalogue.items.is_empty())
        };
        for server in world.servers_of(caller)?.filter(is_lost) {
            if server.clients.as_ref().is_some_and(|clients| clients.instances().is_empty()) {
                let (core, id) = (core.clone(), server.id.clone());
                tokio::spawn(async move { core.start(&id).await.is_ok() });
            }
        }
        world.offer(caller)
    }
}

impl World {
    pub(crate) fn offer(&self, caller: &Caller) -> Result<Arc<Offer>, CallError> {
        let key = if let Caller::App { id } = caller { Some(id.clone()) } else { None };
        if let Some(offer) = self.offers.lock().get(&key) {
            return Ok(offer.clone());
        }
        let hidden = self.app(caller)?.map(|app| &app.hidden);
        let mut offer = Offer::default();
        for server in self.servers_of(caller)? {
            let is_hidden =
                |tool: &str| hidden.is_some_and(|hidden| hidden.contains(&(server.id.clone(), tool.into())));
            offer.add(server, is_hidden);
        }
        Ok(self.offers.lock().entry(key).or_insert(Arc::new(offer)).clone())
    }
}

impl Offer {
    pub(super) fn add(&mut self, server: &Arc<Server>, is_hidden: impl Fn(&str) -> bool) {
        let Some(approved) = &server.approved else { return };
        let listed: HashSet<_> = server.catalogue.items.iter().map(|item| &item.hash).collect();
        for (kind, pins) in &approved.pins {
            let pins = pins.iter().filter(|(name, _)| *kind != ItemKind::Tool || !is_hidden(name));
            self.routes.entry(*kind).or_default().extend(pins.map(|(name, pin)| {
                (
                    pin.offered.clone(),
                    Route {
                        server: server.clone(),
                        name: name.clone(),
                        is_withheld: !listed.contains(&pin.hash),
                    },
                )
            }));
        }
        if server.standing != Standing::Approved {
            return;
        }
        let tools = server
            .pinned(ItemKind::Tool)
            .filter(|(item, pin)| pin.level != Some(Level::Off) && !is_hidden(&item.name));
        self.tools.extend(tools.map(|(item, pin)| offered(server, item, &pin.offered)));
        self.prompts
            .extend(server.pinned(ItemKind::Prompt).map(|(item, pin)| offered(server, item, &pin.offered)));
        for (item, _) in server.pinned(ItemKind::Instructions) {
            let text = self.instructions.take().map(|text| text + "\n\n").unwrap_or_default();
            self.instructions = Some(format!("{text}# {}\n\n{}", server.entry.name, item.description()));
        }
    }

    /// The server behind an offered tool or prompt, and its own name for it.
    pub fn origin(&self, kind: ItemKind, offered: &str) -> Option<(&Id, &str)> {
        self.routes.get(&kind)?.get(offered).map(|route| (&route.server.id, route.name.as_str()))
    }
}

fn offered(server: &Server, item: &Item, name: &str) -> Value {
    let mut definition = item.definition.clone();
    definition["name"] = name.into();
    // Assent follows a task to its end, so a caller sees a plain call.
    definition.as_object_mut().and_then(|fields| fields.shift_remove("execution"));
    keep_safe_icons(server, &mut definition);
    definition
}

/// An app fetches what `icons` names, so only embedded bitmaps and the server's own HTTPS origin stay.
pub(super) fn keep_safe_icons(server: &Server, definition: &mut Value) {
    let Some(icons) = definition.get_mut("icons").and_then(Value::as_array_mut) else { return };
    let origin = match &server.entry.transport {
        Transport::Remote(remote) => Url::parse(&remote.url).ok().map(|url| url.origin()),
        Transport::Local(_) => None,
    };
    icons.retain(|icon| {
        let source = icon["src"].as_str().unwrap_or_default();
        ["png", "jpeg", "jpg", "webp"]
            .iter()
            .any(|format| source.starts_with(&format!("data:image/{format};base64,")))
            || Url::parse(source).is_ok_and(|url| url.scheme() == "https" && Some(url.origin()) == origin)
    });
}
