//! What a server returned: noted as read, remembered, and inspected for its caller.

use std::collections::HashSet;
use std::sync::LazyLock;

use assent_detect::Class;
use assent_detect::destination::links;
use assent_detect::json::Leaf;
use assent_detect::level::Outcome;
use assent_detect::quote::Echo;
use regex::Regex;
use serde_json::Value;

use crate::call::created;
use crate::engine::Origin;
use crate::inspected::{Past, leaves};
use crate::{Action, Destination, DestinationKind, Engine, Inspected, Request, Sent, Source, binary};

/// A write's receipt may say this much that is new, in letters: an id, a link, a state.
const RECEIPT: usize = 300;
/// Members of MCP's envelope, which say nothing about the user's data.
const ENVELOPE: &[&str] = &["type", "mimeType", "resultType", "cacheScope", "ttlMs", "progress", "total"];
/// What stands before a link that is a field of a result and no part of somebody's text.
const FIELDS: &[&str] = &["\":\"", "\": \"", "\nURL: ", "\nurl: ", "  url: ", "\nLink: "];
#[rustfmt::skip]
const ACKNOWLEDGEMENTS: &[&str] = &[
    "ok", "okay", "done", "true", "false", "null", "none", "success", "successful", "successfully", "status",
    "result", "results", "no", "not", "found", "matches", "empty", "sent", "saved", "accepted", "echo",
];

/// A shorter id may well be that of another sort of thing on the same server.
const SHORTEST_ID: usize = 5;
/// The first id in a receipt: `"id": "a1"`, `pageId: 12`, `Created draft with ID r-77`.
static NEW_ID: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r#"(?-u)(?:\b[Ii]d|\bID|_id|[a-z]Id)"?[:= ]\s*["']?([\w-]*\d[\w-]*)"#).ok());

impl Engine {
    /// Takes in a result, an error or a progress message for a request that was sent. Returns it as
    /// an inspected [`Action::Deliver`] to the caller, to be decided like any other request.
    pub fn observe(&self, sent: &Sent, result: Value, now: i64) -> Inspected {
        let (call, settings) = (&*sent.0, self.settings());
        let server = call.request.recipient.id();
        // A scope ends up in grants and in the log, so it must not be sensitive itself.
        let plain = |scope: &&Destination| {
            let findings = settings.scanner.scan(&scope.value, None);
            scope.value.len() <= 200 && findings.iter().all(|finding| finding.class == Class::Name)
        };
        let scopes = call.scopes.iter().map(|scope| Some(scope).filter(plain).cloned());
        let mut sources: Vec<Source> = scopes.map(|scope| Source { server: server.clone(), scope }).collect();
        let source = match &sources[..] {
            [only] => only.clone(),
            _ => Source { server: server.clone(), scope: None },
        };
        if sources.is_empty() {
            sources.push(source.clone());
        }

        let caller = call.request.caller.clone();
        // The person's results go to no one. They keep the server as their recipient, and need nothing.
        let recipient = caller.recipient().unwrap_or_else(|| call.request.recipient.clone());
        let request = Request::new(caller, recipient, Action::Deliver { from: Some(server.clone()) }, result);
        let past = Past { source: Some(source.clone()), ..Past::default() };
        let result = self.examine(request, past, &settings, now);

        let news = News::of(call, &result);
        let outcome = match settings.rules.tool(&call.request) {
            _ if result.request.body["isError"] == true => Outcome::Receipt,
            tool => tool.map_or(Outcome::Content, |tool| tool.nature.outcome()),
        };
        let allowance = match outcome {
            Outcome::Content => 0,
            Outcome::Directory | Outcome::Receipt | Outcome::Creation => RECEIPT,
        };
        if news.is_sensitive() || news.exceeds(allowance) {
            let mut reads = self.reads.lock();
            sources.into_iter().for_each(|source| reads.note(&call.request.caller, source, now));
            drop(reads);
            self.remember(&news, source, now);
        }
        // A contained server must not get a link opened that it could not open itself.
        let searched = settings.rules.tool(&call.request).is_some_and(|tool| tool.nature.searches_the_web())
            && settings.rules.servers.get(server).is_some_and(|server| !server.contained);
        self.remember_addresses(call, &news, outcome, searched, now);
        result
    }

    /// Remembers the links and ids that the caller may use next.
    fn remember_addresses(
        &self,
        call: &Inspected,
        news: &News<'_>,
        outcome: Outcome,
        searched: bool,
        now: i64,
    ) {
        let is_receipt = matches!(outcome, Outcome::Receipt | Outcome::Creation);
        for text in &news.texts {
            for link in links(text) {
                let before = &text[..link.span.start];
                let is_field = before.is_empty() || FIELDS.iter().any(|label| before.ends_with(label));
                let origin = match (is_field, searched) {
                    (true, true) => Origin::Hit,
                    _ if is_field || is_receipt => Origin::Familiar,
                    _ => Origin::Link,
                };
                self.memory.remember_exact(link.essence(), &origin, now);
            }
        }
        let mut named = call.stops.iter().filter(|stop| stop.named).map(|stop| &stop.destination);
        for host in named.clone().filter(|place| place.kind == DestinationKind::Host) {
            self.memory.remember_exact(&host.value, &Origin::Familiar, now);
        }
        // With several destinations, no one of them stands for all who can read it.
        if let (Outcome::Creation, place, None) = (outcome, named.next(), named.next())
            && let Some(id) = news.texts.iter().find_map(|text| NEW_ID.as_ref()?.captures(text)?.get(1))
            && id.len() >= SHORTEST_ID
            && !news.asked.contains(&id.as_str())
        {
            let key = created(call.request.recipient.id(), id.as_str());
            self.memory.remember_exact(&key, &Origin::Created(place.cloned()), now);
        }
    }

    fn remember(&self, news: &News<'_>, source: Source, now: i64) {
        let origin = Origin::Text(source.clone());
        let mut echo = Echo::default();
        news.asked.iter().for_each(|text| self.memory.echo(&mut echo, text));
        let mut before = 0;
        for text in &news.texts {
            // A link that is passed on is a reference to the source, and no quote of it.
            let mut start = 0;
            for gap in links(text).map(|link| link.span).chain(std::iter::once(text.len()..text.len())) {
                self.memory.remember(&text[start..gap.start], before + start, &echo, &origin, now);
                start = gap.end;
            }
            before += text.len();
        }
        if let [only] = news.texts[..]
            && only.len() <= 64
            && links(only).next().is_none()
        {
            self.memory.remember_short(only, &origin, now);
        }
        for (class, kind, value) in &news.values {
            if **class == Class::Secret {
                self.memory.remember_short(value, &Origin::Secret(source.clone(), kind), now);
            }
            if **class != Class::Unreadable {
                self.memory.remember_exact(value, &origin, now);
            }
        }
    }
}

/// What a result holds that its request did not.
struct News<'a> {
    asked: Vec<&'a str>,
    texts: Vec<&'a str>,
    values: Vec<(&'a Class, &'static str, &'a str)>,
}

impl<'a> News<'a> {
    fn of(call: &'a Inspected, result: &'a Inspected) -> Self {
        let mut asked = Vec::new();
        leaves(&call.request, |_, _, leaf| asked.push(leaf.text));
        let binary = binary::contents(&result.request.body);
        let is_envelope = |leaf: &Leaf<'_, '_>| {
            // A long key is data; so is a long value, wherever a server puts it.
            leaf.text.len() < 32
                && (leaf.is_key() || leaf.field.is_some_and(|field| ENVELOPE.contains(&field)))
        };
        let meta = &result.request.body["_meta"]["io.modelcontextprotocol/serverInfo"];
        let mut skipped = binary;
        assent_detect::json::walk(meta, |leaf| skipped.extend([leaf.text.as_ptr()]));
        // Comparing with the longest arguments finds a plain echo without hashing anything.
        asked.sort_unstable_by_key(|text| std::cmp::Reverse(text.len()));
        let mut texts = Vec::new();
        leaves(&result.request, |_, _, leaf| {
            let protocol = leaf.is_key() && leaf.text.starts_with("io.modelcontextprotocol/");
            let echoed = || asked.iter().take(8).any(|text| *text == leaf.text);
            if !(protocol || is_envelope(&leaf) || skipped.contains(&leaf.text.as_ptr()) || echoed()) {
                texts.push(leaf.text);
            }
        });
        texts.dedup();

        let values = |inspected: &'a Inspected| inspected.marks.iter().filter_map(|mark| mark.value.as_ref());
        let mut known: HashSet<&str> = values(call).map(|value| value.text.as_str()).collect();
        known.extend(call.stops.iter().map(|stop| stop.destination.value.as_str()));
        let values = values(result).filter(|value| known.insert(&value.text));
        Self {
            asked,
            texts,
            values: values.map(|value| (&value.class, value.kind, value.text.as_str())).collect(),
        }
    }

    /// A receipt names its author and its recipients, but holds no key, card or picture.
    fn is_sensitive(&self) -> bool {
        self.values.iter().any(|(class, ..)| !matches!(class, Class::Name | Class::Contact))
    }

    /// Whether more than `allowance` letters are in words that neither the request nor a plain
    /// acknowledgement holds.
    fn exceeds(&self, allowance: usize) -> bool {
        let words =
            |text: &&'a str| text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        let is_news = |word: &&str| !ACKNOWLEDGEMENTS.iter().any(|plain| plain.eq_ignore_ascii_case(word));
        let over = |words: &mut dyn Iterator<Item = &'a str>| {
            let mut letters = 0;
            words.map(str::len).any(|length| {
                letters += length;
                letters > allowance
            })
        };
        if !over(&mut self.texts.iter().flat_map(words).filter(is_news)) {
            return false;
        }
        let asked: HashSet<&str> = self.asked.iter().flat_map(words).collect();
        over(&mut self.texts.iter().flat_map(words).filter(|word| is_news(word) && !asked.contains(word)))
    }
}
