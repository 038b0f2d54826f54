//! The heavy step: finds the classes, quotes and destinations of a request.

use std::collections::HashMap;
use std::ops::Range;

use assent_detect::destination::{Addressing, Hints, Kind, Link, links};
use assent_detect::{Class, Inspection};

use crate::engine::{Origin, Settings};
use crate::inspected::{Mark, Past, Sensitive, Stop, leaves};
use crate::stand_in::{self, Matcher};
use crate::without::REMOVED;
use crate::{Action, Engine, Inspected, Level, Reason, Recipient, Request, Source, binary};

/// A search for a few words is a look-up. A sentence can tell the server something.
const WORDS_IN_A_TELLING_READ: usize = 6;

/// What an argument is to its call.
#[derive(Clone, Copy, PartialEq)]
enum Use {
    Text,
    /// It names a destination, which has a need of its own.
    Address(Kind),
    /// It is a URL that the server opens.
    Url,
    File,
}

impl Engine {
    /// Inspects a request. Its cost grows with the request's size, so call it off the runtime for a large one.
    pub fn inspect(&self, mut request: Request, now: i64) -> Inspected {
        let mut past = Past::default();
        match (&request.recipient, &request.action) {
            (Recipient::App { .. } | Recipient::Model { .. }, Action::Deliver { from }) => {
                past.source = from.clone().map(|server| Source { server, scope: None });
            }
            (Recipient::Server { .. }, action) if !matches!(action, Action::Deliver { .. }) => {
                past.reads = self.reads.lock().recent(&request.caller, now);
                match self.restore(&mut request) {
                    Ok(restored) => past.restored = restored,
                    Err(reason) => past.fault = Some(reason),
                }
            }
            _ => past.fault = Some(Reason::UnknownRecipient),
        }
        self.examine(request, past, &self.settings(), now)
    }

    /// Inspects a request whose stand-ins have been dealt with.
    pub(crate) fn examine(&self, request: Request, past: Past, settings: &Settings, now: i64) -> Inspected {
        let tool = settings.rules.tool(&request);
        let least = tool.map_or(Level::Read, |tool| tool.nature.of_call(&request.body));
        let mut inspected = Inspected {
            marks: Vec::new(),
            stops: Vec::new(),
            least,
            talks: false,
            scopes: Vec::new(),
            past,
            scanner: settings.scanner.clone(),
            hints: tool.map(|tool| tool.hints.clone()).unwrap_or_default(),
            writes: writes(settings, &request, least),
            request,
        };
        if inspected.is_delivery() {
            self.examine_delivery(&mut inspected);
        } else {
            let contained =
                settings.rules.servers.get(inspected.request.recipient.id()).is_some_and(|s| s.contained);
            self.examine_call(&mut inspected, contained, now);
        }
        inspected.marks.sort_by_key(|mark| (mark.leaf, mark.span.start, mark.value.is_none()));
        let class = |mark: &Mark| mark.value.as_ref().map(|value| value.class.clone());
        inspected.marks.dedup_by(|later, first| {
            let same = (later.leaf, &later.span) == (first.leaf, &first.span)
                && later.value.is_some()
                && class(later) == class(first);
            if same && first.seen.is_empty() {
                first.seen = std::mem::take(&mut later.seen);
            }
            same
        });
        inspected
    }

    fn examine_delivery(&self, inspected: &mut Inspected) {
        let Inspected { request, marks, scanner, .. } = inspected;
        let hidden = self.stand_ins.lock().matcher();
        let binary = binary::contents(&request.body);
        leaves(request, |number, _, leaf| {
            let mut inspection = scanner.inspect(leaf.text, leaf.field);
            if let Some(hidden) = &hidden {
                marks.extend(hidden.marks(number, leaf.text, &inspection.decoded));
            }
            if binary.contains(&leaf.text.as_ptr()) {
                binary::mark(leaf.text, leaf.field, &mut inspection);
            }
            marks.extend(values(number, leaf.text, &mut inspection));
        });
    }

    fn examine_call(&self, inspected: &mut Inspected, contained: bool, now: i64) {
        let Inspected { request, marks, stops, scanner, hints, past, writes, .. } = inspected;
        let mut addressing = address(request, hints, *writes);
        let carries_text = addressing.words > 0;
        let mut uses: HashMap<_, _> =
            addressing.files.iter().map(|text| (text.as_ptr(), Use::File)).collect();
        for target in addressing.targets.drain(..) {
            let url = target.texts.first().filter(|_| target.destination.kind == Kind::Host);
            let made_up = url.is_some_and(|url| {
                let link = Link::whole(url);
                link.has_path() && !self.is_copied(&link)
            });
            let used = if url.is_some() { Use::Url } else { Use::Address(target.destination.kind) };
            uses.extend(target.texts.iter().map(|text| (text.as_ptr(), used)));
            stops.push(Stop {
                destination: target.destination,
                link: None,
                composed: made_up || carries_text,
            });
        }
        let restored = Matcher::exact(&past.restored);
        leaves(request, |number, _, leaf| {
            let text = leaf.text;
            let used = uses.get(&text.as_ptr()).copied().unwrap_or(Use::Text);
            let mut inspection = scanner.inspect(text, leaf.field);
            if let Use::Address(kind) = used {
                inspection.findings.retain(|finding| match finding.class {
                    Class::Contact | Class::Name => false,
                    Class::Financial => kind != Kind::Account,
                    _ => true,
                });
            }
            let first = marks.len();
            marks.extend(restored.iter().flat_map(|restored| restored.marks(number, text, &[])));
            marks.extend(values(number, text, &mut inspection).map(|mark| self.trace(mark)));
            if !matches!(used, Use::Address(_)) {
                self.quotes(number, text, None, marks);
                for decoded in &inspection.decoded {
                    self.quotes(number, &decoded.text, Some(&decoded.span), marks);
                }
            }
            if used == Use::Text || used == Use::File {
                marks[first..].sort_by_key(|mark| mark.span.start);
                for link in links(text).filter(|link| !self.is_copied(link)) {
                    let next = marks[first..].partition_point(|mark| mark.span.start < link.span.start);
                    let loaded = marks.get(first + next).is_some_and(|mark| mark.span.start < link.span.end);
                    if contained || !*writes || used == Use::File && !loaded {
                        self.memory.remember_exact(link.essence(), &Origin::ComposedLink, now);
                    } else if let Some(destination) = link.host() {
                        stops.push(Stop {
                            destination,
                            composed: link.has_path(),
                            link: Some((number, link.span)),
                        });
                    }
                }
            }
        });
        inspected.talks = addressing.words >= if inspected.writes { 1 } else { WORDS_IN_A_TELLING_READ };
        inspected.scopes = addressing.scopes;
    }

    /// Whether a link came unchanged from a result, and not by way of the caller's own notes.
    fn is_copied(&self, link: &Link<'_>) -> bool {
        let seen = self.memory.find_exact(link.essence());
        seen.iter()
            .find(|(origin, _)| matches!(origin, Origin::Link | Origin::ComposedLink))
            .map(|(origin, _)| origin)
            == Some(&Origin::Link)
    }

    /// Adds where a value came from, if a source returned it.
    fn trace(&self, mut mark: Mark) -> Mark {
        if let Some(value) = &mark.value {
            mark.seen = sources(self.memory.find_exact(&value.text));
        }
        mark
    }

    /// Marks the quotes in `text`, which was decoded from the span `encoded` if there is one.
    fn quotes(&self, leaf: usize, text: &str, encoded: Option<&Range<usize>>, marks: &mut Vec<Mark>) {
        for quote in self.memory.find(text) {
            let value = quote.seen.iter().find_map(|(origin, _)| match origin {
                Origin::Secret(_, kind) => {
                    Some(Sensitive { class: Class::Secret, kind, text: text[quote.span.clone()].to_owned() })
                }
                _ => None,
            });
            let span = encoded.cloned().unwrap_or(quote.span);
            marks.push(Mark { leaf, span, value, seen: sources(quote.seen) });
        }
    }
}

/// Whether a call is judged as one that changes or sends something.
pub(crate) fn writes(settings: &Settings, request: &Request, least: Level) -> bool {
    let level = settings.rules.tool(request).map_or(Level::Read, |tool| tool.level);
    level.max(least) > Level::Read || request.action == Action::Answer || request.input_responses.is_some()
}

fn address<'a>(request: &'a Request, hints: &Hints, writes: bool) -> Addressing<'a> {
    let mut addressing = match (&request.action, request.body.as_str()) {
        (Action::Read | Action::Subscribe, Some(uri)) => Addressing::of_uri(uri),
        _ => Addressing::of(&request.body, hints, writes),
    };
    if let Some(responses) = &request.input_responses {
        let answers = Addressing::of(responses, hints, writes);
        addressing.targets.extend(answers.targets);
        addressing.words += answers.words;
    }
    addressing
}

/// The findings of one leaf as marks, without those that are only what Assent put there.
fn values(leaf: usize, text: &str, inspection: &mut Inspection) -> impl Iterator<Item = Mark> {
    let findings = std::mem::take(&mut inspection.findings).into_iter();
    let real = findings.filter(move |finding| {
        let found = &text[finding.span.clone()];
        !(REMOVED.trim_matches(['[', ']']) == found.trim_matches(['[', ']'])
            || stand_in::surrounds(text, &finding.span))
    });
    real.map(move |finding| Mark {
        leaf,
        span: finding.span,
        value: Some(Sensitive { class: finding.class, kind: finding.kind, text: finding.value }),
        seen: Vec::new(),
    })
}

fn sources(seen: Vec<(Origin, i64)>) -> Vec<(Source, i64)> {
    let sources = seen.into_iter().filter_map(|(origin, time)| match origin {
        Origin::Text(source) | Origin::Secret(source, _) => Some((source, time)),
        Origin::Link | Origin::ComposedLink => None,
    });
    sources.collect()
}
