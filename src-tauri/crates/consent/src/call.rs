//! Inspects what goes to a server: where it is addressed, what it quotes and which links it holds.

use std::collections::HashMap;

use assent_detect::Class;
use assent_detect::destination::{Addressing, Hints, Kind, Link, Target, links};
use assent_detect::level::Nature;
use serde_json::Value;

use crate::engine::Origin;
use crate::inspect::values;
use crate::inspected::{Mark, Sensitive, Stop, in_layers, leaves};
use crate::stand_in::Matcher;
use crate::{Action, Engine, Id, Inspected, Level, Request, Rules, Source};

/// A web search for a few words is a look-up. A sentence can tell a stranger something.
const WORDS_IN_A_TELLING_SEARCH: usize = 6;

/// What an argument is to its call.
#[derive(Clone, Copy, PartialEq)]
enum Use {
    Text,
    /// It names a destination, which has a need of its own.
    Address(Kind),
    /// It is a URL that the server opens.
    Url,
    /// It is a file's content.
    File,
}

/// Where a link in a request came from.
#[derive(Clone, Copy, PartialEq)]
enum Provenance {
    Composed,
    /// It stood in text that anyone may have written.
    Mentioned,
    Familiar,
    Hit,
}

impl Engine {
    pub(crate) fn examine_call(&self, inspected: &mut Inspected, rules: &Rules, now: i64) {
        let Inspected { request, marks, stops, scanner, hints, past, writes, .. } = inspected;
        let server = request.recipient.id();
        let delivers = *writes && !rules.servers.get(server).is_some_and(|server| server.contained);
        let addressing = address(request, hints, *writes);
        let tells = addressing.words > 0 || addressing.figures && *writes;
        // Arguments are told apart by where they lie in memory, as two of them may be equal.
        let mut uses: HashMap<_, _> =
            addressing.files.iter().map(|text| (text.as_ptr(), Use::File)).collect();
        let named = addressing.targets.into_iter().map(|target| (target, true));
        for (target, named) in named.chain(addressing.doubtful.into_iter().map(|target| (target, false))) {
            let kind = target.destination.kind;
            let used = if kind == Kind::Host { Use::Url } else { Use::Address(kind) };
            uses.extend(target.texts.iter().map(|text| (text.as_ptr(), used)));
            // Forwarding or sharing by id hands somebody content that the request itself does not hold.
            let forwards = addressing.encloses
                && matches!(kind, Kind::Email | Kind::Phone | Kind::Person | Kind::Anyone);
            let stop = self.stop(target, server, named, tells || forwards);
            stops.extend(stop.map(|stop| Stop { hit: stop.hit && !*writes, ..stop }));
        }
        let restored = Matcher::exact(&past.restored);
        leaves(request, |number, _, leaf| {
            let text = leaf.text;
            let used = uses.get(&text.as_ptr()).copied().unwrap_or(Use::Text);
            let mut inspection = scanner.inspect(text, leaf.field);
            if let Use::Address(kind) = used {
                inspection.findings.retain(|finding| !is_address(&finding.class, kind));
            }
            let first = marks.len();
            marks.extend(restored.iter().flat_map(|restored| restored.marks(number, text)));
            marks.extend(values(number, text, &mut inspection).map(|mark| self.trace(mark)));
            marks.extend(in_layers(text, &inspection.decoded, |text| self.quotes(number, text)));
            match used {
                // An address is copied from a result as a matter of course.
                Use::Address(_) => marks.extract_if(first.., |mark| mark.value.is_none()).for_each(drop),
                Use::Url => {}
                Use::Text | Use::File => {
                    marks[first..].sort_by_key(|mark| mark.span.start);
                    let links =
                        Links { leaf: number, text, marks: &marks[first..], in_file: used == Use::File };
                    self.link_stops(&links, delivers, stops, now);
                }
            }
        });
        // Setting an item's state or label tells its readers nothing.
        if !tells && marks.is_empty() {
            stops.retain(|stop| stop.destination.kind != Kind::Item);
        }
        let nature = rules.tool(request).map(|tool| tool.nature);
        let searches = nature.is_some_and(Nature::searches_the_web);
        inspected.talks = match addressing.words {
            0 => false,
            _ if inspected.least == Level::Read && nature.is_some_and(Nature::takes_statements) => false,
            words => *writes || searches && words >= WORDS_IN_A_TELLING_SEARCH,
        };
        inspected.scopes = addressing.scopes;
    }

    fn stop(&self, target: Target<'_>, server: &Id, named: bool, carries_text: bool) -> Option<Stop> {
        let Target { mut destination, texts } = target;
        let text = texts.last()?;
        if matches!(destination.kind, Kind::Item | Kind::Space) {
            // What the caller has just created has the readers of the place where it was created.
            let seen = self.memory.find_exact(&created(server, text.trim()));
            if let Some((Origin::Created(place), _)) = seen.into_iter().next() {
                destination = place?;
            }
        }
        let link = Link::whole(text);
        let provenance = (destination.kind == Kind::Host).then(|| self.provenance(&link));
        let composed = carries_text || provenance == Some(Provenance::Composed) && link.has_path();
        let hit = !composed && provenance == Some(Provenance::Hit) && destination.is_on_the_internet();
        Some(Stop { destination, link: None, composed, named, hit })
    }

    /// `delivers` says that somebody will get the text, and may follow its links.
    fn link_stops(&self, leaf: &Links<'_>, delivers: bool, stops: &mut Vec<Stop>, now: i64) {
        let mut marks = leaf.marks.iter().peekable();
        let mut quoted_to = 0;
        for link in links(leaf.text) {
            while let Some(mark) = marks.next_if(|mark| mark.span.start < link.span.start) {
                quoted_to = quoted_to.max(if mark.value.is_none() { mark.span.end } else { 0 });
            }
            let loaded = marks.peek().is_some_and(|mark| mark.span.start < link.span.end);
            let in_quote = quoted_to > 0 && link.span.start <= quoted_to + QUOTE_EDGE;
            let followed = delivers && (!leaf.in_file || loaded);
            let composed = match self.provenance(&link) {
                Provenance::Composed if followed => link.has_path(),
                Provenance::Composed => {
                    self.memory.remember_exact(link.essence(), &Origin::ComposedLink, now);
                    continue;
                }
                // Lifted out of its text, it is a stranger's link that the caller recommends.
                Provenance::Mentioned if followed && !leaf.in_file && !in_quote => false,
                _ => continue,
            };
            let familiar =
                |host: &str| self.memory.find_exact(host).iter().any(|(seen, _)| *seen == Origin::Familiar);
            if let Some(destination) =
                link.host().filter(|host| !host.is_local() && (composed || !familiar(&host.value)))
            {
                stops.push(Stop {
                    destination,
                    composed,
                    named: false,
                    hit: false,
                    link: Some((leaf.leaf, link.span)),
                });
            }
        }
    }

    /// A link that the caller wrote into its own notes and read back is still its own.
    fn provenance(&self, link: &Link<'_>) -> Provenance {
        let seen = self.memory.find_exact(link.essence());
        let has = |wanted: Origin| seen.iter().any(|(origin, _)| *origin == wanted);
        if has(Origin::ComposedLink) {
            Provenance::Composed
        } else if has(Origin::Hit) {
            Provenance::Hit
        } else if has(Origin::Familiar) {
            Provenance::Familiar
        } else if has(Origin::Link) {
            Provenance::Mentioned
        } else {
            Provenance::Composed
        }
    }

    /// Adds where a value came from, if a source returned it.
    fn trace(&self, mut mark: Mark) -> Mark {
        if let Some(value) = &mark.value {
            mark.seen = sources(self.memory.find_exact(&value.text));
        }
        mark
    }

    fn quotes(&self, leaf: usize, text: &str) -> Vec<Mark> {
        let marks = self.memory.find(text).into_iter().map(|quote| {
            let value = quote.seen.iter().find_map(|(origin, _)| match origin {
                Origin::Secret(_, kind) => {
                    Some(Sensitive { class: Class::Secret, kind, text: text[quote.span.clone()].to_owned() })
                }
                _ => None,
            });
            Mark { leaf, span: quote.span, value, seen: sources(quote.seen) }
        });
        marks.collect()
    }
}

/// A quote is recognised up to about this many bytes from its end.
const QUOTE_EDGE: usize = 24;

/// A text in which to look for links, and its marks in order.
struct Links<'a> {
    leaf: usize,
    text: &'a str,
    marks: &'a [Mark],
    in_file: bool,
}

/// What the id of something created on a server is remembered as.
pub(crate) fn created(server: &Id, id: &str) -> String {
    format!("{server} created {id}")
}

fn address<'a>(request: &'a Request, hints: &Hints, writes: bool) -> Addressing<'a> {
    // An address in an answer is the user's data, and not where the answer goes.
    let words = |answer: &Value| Addressing::of(answer, &Hints::default(), true).words;
    let mut addressing = match (&request.action, request.body.as_str()) {
        (Action::Read | Action::Subscribe, Some(uri)) => Addressing::of_uri(uri),
        (Action::Complete, _) => Addressing::default(),
        (Action::Answer, _) => Addressing { words: words(&request.body["content"]), ..Addressing::default() },
        _ => Addressing::of(&request.body, hints, writes),
    };
    addressing.words += request.input_responses.as_ref().map_or(0, words);
    addressing
}

/// Whether a finding of `class` in an argument that names a destination is only that destination.
fn is_address(class: &Class, kind: Kind) -> bool {
    match class {
        Class::Name => true,
        Class::Contact => {
            matches!(kind, Kind::Email | Kind::Phone | Kind::Person | Kind::Channel | Kind::Space)
        }
        Class::Financial => kind == Kind::Account,
        _ => false,
    }
}

fn sources(seen: Vec<(Origin, i64)>) -> Vec<(Source, i64)> {
    let sources = seen.into_iter().filter_map(|(origin, time)| match origin {
        Origin::Text(source) | Origin::Secret(source, _) => Some((source, time)),
        _ => None,
    });
    sources.collect()
}
