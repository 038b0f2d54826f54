//! Fetching a server's lists, all pages, within bounds.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde_json::Value;

use super::connection::{Connection, Demands};
use super::error::{Fault, code};
use super::handshake::Introduction;
use super::http::headers;
use super::wire::{Draft, MAX_MESSAGE, weighs_more};
use super::{Catalogue, Era, Resources};

const MAX_ITEMS: usize = 10_000;
/// How long a list without `ttlMs` counts as fresh, and how often a modern server introduces itself.
const DEFAULT_TTL: Duration = Duration::from_secs(60);
/// Lists that change while they are read are read again, this many times in all.
const ATTEMPTS: usize = 3;

/// One of the protocol's lists.
struct Kind {
    method: &'static str,
    /// The member of a page that holds the items.
    member: &'static str,
    /// The member of an item that identifies it.
    key: &'static str,
    capability: &'static str,
}

const TOOLS: Kind = Kind { method: "tools/list", member: "tools", key: "name", capability: "tools" };
const PROMPTS: Kind = Kind { method: "prompts/list", member: "prompts", key: "name", capability: "prompts" };
const RESOURCES: Kind =
    Kind { method: "resources/list", member: "resources", key: "uri", capability: "resources" };
const TEMPLATES: Kind = Kind {
    method: "resources/templates/list",
    member: "resourceTemplates",
    key: "uriTemplate",
    capability: "resources",
};

struct List {
    items: Vec<Value>,
    ttl: Duration,
}

impl Connection {
    pub async fn catalogue(&self) -> Result<Catalogue, Fault> {
        self.renew_introduction().await?;
        let introduction = self.introduction();
        let mut attempt = 1;
        loop {
            let epoch = self.server().epoch();
            let (mut tools, prompts) = tokio::try_join!(self.list(&TOOLS), self.list(&PROMPTS))?;
            self.learn_demands(&mut tools.items);
            if self.server().listed(epoch, tools.ttl.min(prompts.ttl)) || attempt == ATTEMPTS {
                return Ok(Catalogue {
                    epoch,
                    era: self.era,
                    capabilities: introduction.capabilities.clone(),
                    instructions: introduction.instructions.clone(),
                    tools: tools.items,
                    prompts: prompts.items,
                });
            }
            attempt += 1;
        }
    }

    pub async fn resources(&self) -> Result<Resources, Fault> {
        let (resources, templates) = tokio::try_join!(self.list(&RESOURCES), self.list(&TEMPLATES))?;
        Ok(Resources { resources: resources.items, templates: templates.items })
    }

    /// A stateless remote server can be replaced without any connection ending.
    async fn renew_introduction(&self) -> Result<(), Fault> {
        if self.era == Era::Modern && self.introduction.lock().1.elapsed() > DEFAULT_TTL {
            let result = self.upkeep(Draft::new("server/discover"), None).await?;
            *self.introduction.lock() = (Arc::new(Introduction::read(&result)), Instant::now());
        }
        Ok(())
    }

    async fn list(&self, kind: &Kind) -> Result<List, Fault> {
        let declared = self.introduction().capabilities.get(kind.capability).is_some();
        let mut list = List { items: Vec::new(), ttl: Duration::MAX };
        // Hand-written servers often have tools and forget to declare them.
        if !declared && kind.method != TOOLS.method {
            return Ok(list);
        }
        let mut keys = HashSet::new();
        let mut cursors = HashSet::new();
        let mut cursor: Option<Value> = None;
        let (mut count, mut budget) = (0, MAX_MESSAGE);
        loop {
            let mut page =
                match self.upkeep(Draft::new(kind.method).with_some("cursor", cursor.as_ref()), None).await {
                    Err(fault @ Fault::Rpc { .. }) if cursor.is_none() && !fault.outdates_connection() => {
                        if !declared || fault.has_code(code::METHOD_NOT_FOUND) {
                            return Ok(list);
                        }
                        if kind.method != PROMPTS.method {
                            return Err(fault);
                        }
                        // Broken prompts must not cost the user the server's tools.
                        self.server().log.note(&format!("Cannot list prompts. {}", fault.reason()));
                        return Ok(list);
                    }
                    page => page?,
                };
            let too_heavy = weighs_more(&page, &mut budget);
            let ttl = page["ttlMs"].as_f64().map(|ms| Duration::from_millis(ms as u64));
            list.ttl = list.ttl.min(ttl.unwrap_or(DEFAULT_TTL));
            let items = page[kind.member].as_array_mut().map(std::mem::take).unwrap_or_default();
            count += items.len().max(1);
            if count > MAX_ITEMS || too_heavy {
                return Err(Fault::Refused(format!(
                    "The server lists more than 10,000 {} or 64 MB of them, the most that Assent accepts.",
                    kind.capability
                )));
            }
            for item in items {
                // Two definitions under one name could show the user one and run the other.
                match item[kind.key].as_str() {
                    Some(key) if keys.insert(key.to_owned()) => list.items.push(item),
                    Some(key) => {
                        self.server().log.note(&format!("Left out a second {key} in {}.", kind.method))
                    }
                    None => self
                        .server()
                        .log
                        .note(&format!("Left out an item of {} with no {}.", kind.method, kind.key)),
                }
            }
            let next = page["nextCursor"].take();
            if next.is_null() {
                return Ok(list);
            }
            if !cursors.insert(next.to_string()) {
                // An empty cursor is a valid one, but some servers write it for "no more".
                if next == "" {
                    return Ok(list);
                }
                return Err(Fault::Refused(format!(
                    "The server's list of {} never ends: it repeats a page.",
                    kind.capability
                )));
            }
            cursor = Some(next);
        }
    }

    /// Notes what each tool demands of a call, and drops the tools whose demands are invalid.
    fn learn_demands(&self, tools: &mut Vec<Value>) {
        let mut all = HashMap::new();
        tools.retain(|tool| {
            let name = tool["name"].as_str().unwrap_or_default();
            let task = self.era == Era::Legacy && tool["execution"]["taskSupport"] == "required";
            let mut demands = Demands { task, ..Demands::default() };
            if self.mirrors_headers() {
                match headers::mirrors(&tool["inputSchema"]) {
                    Ok(mirrors) => demands.mirrors = mirrors,
                    Err(why) => {
                        self.server().log.note(&format!("Left out the tool {name}: its x-mcp-header {why}."));
                        return false;
                    }
                }
            }
            if demands.task || !demands.mirrors.is_empty() {
                all.insert(name.to_owned(), demands);
            }
            true
        });
        *self.demands.lock() = all;
    }
}
