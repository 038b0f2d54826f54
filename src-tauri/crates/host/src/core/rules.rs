//! Tells the engine what the user has confirmed.

use assent_consent::{Destination, DestinationKind, ReaderFacts, Rules, ServerFacts, Source, ToolFacts};
use assent_detect::Class;

use super::World;
use crate::api::{ItemKind, PublicSource};
use crate::client;
use crate::launch::Support;
use crate::servers::{Server, launch_of};

/// A server that may not run is left out, so the engine refuses all that is addressed to it.
pub(super) fn of(world: &World, support: &Support) -> Rules {
    let trust = &*world.trust;
    let settings = &trust.preferences.settings;
    let reader =
        |classes: &[Class], contained| ReaderFacts { classes: classes.iter().cloned().collect(), contained };
    let apps = trust.apps.iter().map(|(id, app)| (id.clone(), reader(&app.access.classes, false)));
    let models =
        trust.models.iter().map(|(id, m)| (id.clone(), reader(&m.access.classes, m.access.contained)));
    Rules {
        custom_classes: settings.classes.clone(),
        held_secrets: (trust.servers.values().flat_map(|server| server.entry.transport.secrets()))
            .chain(trust.sign_ins.values().flat_map(|sign_in| client::secrets_in(sign_in)))
            .chain(trust.models.values().flat_map(|model| model.endpoint.secrets()))
            .collect(),
        harmless: settings.harmless.iter().map(|harmless| harmless.key.clone()).collect(),
        strict: settings.strict,
        public: settings.public_sources.iter().flat_map(sources).collect(),
        servers: (world.servers.iter())
            .filter_map(|server| Some((server.id.clone(), facts(server, support)?)))
            .collect(),
        readers: apps.chain(models).collect(),
    }
}

fn facts(server: &Server, support: &Support) -> Option<ServerFacts> {
    let approved = server.approved.as_ref().filter(|_| server.clients.is_some())?;
    let tools = server.pinned(ItemKind::Tool).filter_map(|(item, pin)| {
        let facts =
            ToolFacts::new(&item.definition, pin.level?, pin.hash.clone(), pin.destination.as_deref());
        Some((item.name.clone(), facts))
    });
    Some(ServerFacts {
        name: approved.entry.name.clone(),
        launch: launch_of(&approved.entry.transport, approved.sandbox.is_some()),
        contained: server.is_contained(support),
        tools: tools.collect(),
    })
}

/// The user names a place without saying what sort it is.
fn sources(public: &PublicSource) -> Vec<Source> {
    use DestinationKind::{Channel, Folder, Host, Item, Repository, Space};
    let source = |scope| Source { server: public.server.clone(), scope };
    let Some(place) = &public.place else { return vec![source(None)] };
    let (path, name) =
        (place.trim().trim_end_matches('/'), place.trim().trim_start_matches('#').to_lowercase());
    let scopes = [Repository, Channel, Space, Item, Host].map(|kind| Destination::new(kind, &name));
    scopes.into_iter().chain([Destination::new(Folder, path)]).map(|scope| source(Some(scope))).collect()
}
