//! Which server a resource's URI belongs to, and who follows it.
//!
//! URIs reach callers as their servers wrote them. Only where two servers list the same one does the
//! later server's become `assent://<server id>/<its URI>`.

use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use assent_consent::{Caller, Id, Permit};
use parking_lot::Mutex;
use serde_json::{Value, json};

use super::offer::keep_safe_icons;
use crate::api::ResourceLists;
use crate::core::Core;
use crate::servers::Server;
use crate::{CallError, Context, Event, Failure, Host};

const QUALIFIED: &str = "assent://";
/// A server that takes longer is left out of one list, so that it delays no other.
const LIST_WITHIN: Duration = Duration::from_secs(10);
const MOST_LINKS: usize = 1_000;

/// The URIs that servers have named.
#[derive(Default)]
pub(super) struct Directory {
    servers: Mutex<HashMap<Id, Named>>,
    followers: Mutex<HashSet<Follower>>,
}

#[derive(Default)]
struct Named {
    listed: HashSet<String>,
    /// What each template has before its first variable.
    prefixes: Vec<String>,
    /// From the latest results.
    links: VecDeque<String>,
}

#[derive(PartialEq, Eq, Hash)]
struct Follower {
    caller: Caller,
    server: Id,
    uri: String,
    offered: String,
}

impl Named {
    /// How well `uri` fits: by the length of what is known of it.
    fn fit(&self, uri: &str) -> Option<usize> {
        if self.listed.contains(uri) || self.links.iter().any(|link| link == uri) {
            return Some(usize::MAX);
        }
        self.prefixes
            .iter()
            .filter(|prefix| !prefix.is_empty() && uri.starts_with(*prefix))
            .map(String::len)
            .max()
    }
}

impl Host {
    /// The `resources` or the `resourceTemplates` of all the caller's servers, under that `member`.
    pub async fn resources(
        &self,
        caller: &Caller,
        member: &str,
        context: &Context,
    ) -> Result<Permit, CallError> {
        let core = self.core().await?;
        core.world().admit(caller)?;
        let (mut all, mut seen, mut from) = (Vec::new(), HashSet::new(), Vec::new());
        for (server, lists) in core.list_all(caller).await? {
            let (items, key) = if member == "resources" {
                (lists.resources, "uri")
            } else {
                (lists.templates, "uriTemplate")
            };
            from.extend(items.first().map(|_| server.id.clone()));
            all.extend(items.into_iter().filter_map(|mut item| {
                let uri = item.get(key)?.as_str()?.to_owned();
                if uri.starts_with(QUALIFIED) || !seen.insert(uri.clone()) {
                    item[key] = Self::qualified_uri(&server.id, &uri).into();
                }
                keep_safe_icons(&server, &mut item);
                Some(item)
            }));
        }
        let only = from.pop().filter(|_| from.is_empty());
        core.deliver(caller, only, json!({ member: all }), context).await
    }

    /// One server's resources and templates.
    pub async fn server_resources(&self, id: Id) -> Result<ResourceLists, Failure> {
        let (core, server) = self.find(&id).await?;
        if server.catalogue.has_resources {
            core.list(&Caller::Person, &server).await
        } else {
            Ok(ResourceLists::default())
        }
    }

    /// The form of a server's URI that leads to that server, whoever else lists it.
    pub fn qualified_uri(server: &Id, uri: &str) -> String {
        format!("{QUALIFIED}{server}/{uri}")
    }

    /// Ends a caller's subscription, and the server's with the last one.
    pub async fn unsubscribe(&self, caller: &Caller, uri: &str) {
        let Some(core) = self.0.core.get() else { return };
        let ended: Vec<_> = {
            let mut followers = core.gate.resources.followers.lock();
            let mut ended: Vec<_> =
                followers.extract_if(|f| f.caller == *caller && f.offered == uri).collect();
            ended.retain(|gone| !followers.iter().any(|f| (&f.server, &f.uri) == (&gone.server, &gone.uri)));
            ended
        };
        for Follower { server, uri, .. } in ended {
            let clients = core.world().server(&server).ok().and_then(|server| server.clients.clone());
            for instance in clients.iter().flat_map(|clients| clients.instances()) {
                instance.client.unsubscribe(&uri).await;
            }
        }
    }
}

impl Core {
    /// Finds the server for a URI, and that server's own form of it. A URI is never tried on one server
    /// after another, as that would show it to each.
    pub(super) async fn locate(
        self: &Arc<Self>,
        caller: &Caller,
        uri: &str,
    ) -> Result<(Arc<Server>, String), CallError> {
        let servers = self.resource_servers(caller)?;
        let best = || {
            let named = self.gate.resources.servers.lock();
            // Of equal fits the first server wins, as it does in the list.
            let fits =
                servers.iter().rev().filter_map(|server| Some((named.get(&server.id)?.fit(uri)?, server)));
            fits.max_by_key(|(fit, _)| *fit).map(|(_, server)| (server, uri))
        };
        let found = match (uri.strip_prefix(QUALIFIED).and_then(|rest| rest.split_once('/')), &servers[..]) {
            (Some((id, own)), _) => {
                servers.iter().find(|server| server.id.as_str() == id).map(|server| (server, own))
            }
            (None, [only]) => Some((only, uri)),
            (None, _) => {
                let is_known =
                    |server: &Arc<Server>| self.gate.resources.servers.lock().contains_key(&server.id);
                if best().is_none() || !servers.iter().all(is_known) {
                    self.list_all(caller).await?;
                }
                best()
            }
        };
        let (server, uri) =
            found.ok_or_else(|| CallError::Invalid("No server in Assent has that resource.".into()))?;
        Ok((server.clone(), uri.into()))
    }

    fn resource_servers(&self, caller: &Caller) -> Result<Vec<Arc<Server>>, CallError> {
        let world = self.world();
        let servers = world
            .servers_of(caller)?
            .filter(|server| server.clients.is_some() && server.catalogue.has_resources);
        Ok(servers.cloned().collect())
    }

    async fn list_all(
        self: &Arc<Self>,
        caller: &Caller,
    ) -> Result<Vec<(Arc<Server>, ResourceLists)>, CallError> {
        let lists = self.resource_servers(caller)?.into_iter().map(|server| async move {
            let lists = tokio::time::timeout(LIST_WITHIN, self.list(caller, &server)).await.ok()?.ok()?;
            Some((server, lists))
        });
        Ok(futures::future::join_all(lists).await.into_iter().flatten().collect())
    }

    async fn list(self: &Arc<Self>, caller: &Caller, server: &Server) -> Result<ResourceLists, Failure> {
        let listed =
            server.clients()?.instance(self, caller).client.resources().await.map_err(Failure::new)?;
        let texts = |items: &[Value], key| {
            items.iter().filter_map(|item| item[key].as_str()).map(str::to_owned).collect()
        };
        let templates: Vec<String> = texts(&listed.templates, "uriTemplate");
        let mut servers = self.gate.resources.servers.lock();
        let named = servers.entry(server.id.clone()).or_default();
        named.prefixes =
            templates.iter().filter_map(|template| template.split('{').next()).map(str::to_owned).collect();
        named.listed = texts(&listed.resources, "uri").into_iter().chain(templates).collect();
        Ok(ResourceLists { resources: listed.resources, templates: listed.templates })
    }

    /// Remembers the resources that a result points to, which need not be in any list.
    pub(super) fn note_links(&self, server: &Id, result: &Value) {
        let items = result["content"].as_array().into_iter().flatten();
        for uri in items.filter_map(|item| item["uri"].as_str().or(item["resource"]["uri"].as_str())) {
            let mut servers = self.gate.resources.servers.lock();
            let links = &mut servers.entry(server.clone()).or_default().links;
            links.truncate(MOST_LINKS - 1);
            links.push_front(uri[..uri.floor_char_boundary(4096)].into());
        }
    }

    pub(super) fn follow(&self, caller: &Caller, server: Id, uri: String, offered: String) {
        self.gate.resources.followers.lock().insert(Follower {
            caller: caller.clone(),
            server,
            uri,
            offered,
        });
    }

    /// Passes on only URIs that a caller named itself, so the notice holds nothing of the server's.
    pub(crate) fn resource_updated(&self, server: &Id, uri: &str) {
        let followers = self.gate.resources.followers.lock();
        let offered: HashSet<_> =
            followers.iter().filter(|f| f.server == *server && f.uri == uri).map(|f| &f.offered).collect();
        offered
            .into_iter()
            .for_each(|uri| self.emit(Event::ResourceUpdated { server: server.clone(), uri: uri.clone() }));
    }
}
