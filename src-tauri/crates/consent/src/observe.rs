//! What a server returned: noted as read, remembered, and inspected for its caller.

use std::collections::HashSet;

use assent_detect::Class;
use assent_detect::destination::links;
use assent_detect::json::Leaf;
use assent_detect::quote::Echo;
use serde_json::Value;

use crate::engine::Origin;
use crate::inspected::{Past, leaves};
use crate::{Action, Engine, Inspected, Request, Sent, Source, binary};

/// A write's receipt may say this much that is new, in letters: an id, a link, a state.
const RECEIPT: usize = 300;
/// Members of MCP's envelope, which say nothing about the user's data.
const ENVELOPE: &[&str] = &["type", "mimeType", "resultType", "cacheScope", "ttlMs", "progress", "total"];
#[rustfmt::skip]
const ACKNOWLEDGEMENTS: &[&str] = &[
    "ok", "okay", "done", "true", "false", "null", "none", "success", "successful", "successfully", "status",
    "result", "results", "no", "not", "found", "matches", "empty", "sent", "saved", "accepted", "echo",
];

impl Engine {
    /// Takes in a result, an error or a progress message for a request that was sent. Returns it as
    /// an inspected [`Action::Deliver`] to the caller, to be decided like any other request.
    pub fn observe(&self, sent: &Sent, result: Value, now: i64) -> Inspected {
        let (call, settings) = (&*sent.0, self.settings());
        let server = call.request.recipient.id();
        // A scope ends up in grants and in the log, so it must not be sensitive itself.
        let plain = |scope: &&assent_detect::destination::Destination| {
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
        let is_receipt = settings.rules.tool(&call.request).is_some_and(|tool| tool.nature.writes())
            || result.request.body["isError"] == true;
        if news.is_sensitive() || news.exceeds(if is_receipt { RECEIPT } else { 0 }) {
            let mut reads = self.reads.lock();
            sources.into_iter().for_each(|source| reads.note(&call.request.caller, source, now));
            drop(reads);
            self.remember(&news, source, now);
        }
        for link in news.texts.iter().flat_map(|text| links(text)) {
            self.memory.remember_exact(link.essence(), &Origin::Link, now);
        }
        result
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
        if let [only] = news.texts[..] {
            self.memory.remember_short(only, &origin, now);
        }
        for (class, kind, value) in &news.values {
            if **class == Class::Secret {
                self.memory.remember_short(value, &Origin::Secret(source.clone(), kind), now);
            }
            // Many sources know the same names, places and conditions.
            if !matches!(class, Class::Name | Class::Location | Class::Health | Class::Unreadable) {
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
