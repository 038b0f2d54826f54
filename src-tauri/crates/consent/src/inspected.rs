//! A request together with all that was seen in it.

use std::collections::HashSet;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use assent_detect::destination::{Destination, Hints};
use assent_detect::json::{self, Leaf};
use assent_detect::{Class, Decoded, Scanner};

use crate::reads::Read;
use crate::stand_in::Hidden;
use crate::{Action, Level, Part, Reason, Request, Source};

/// A request that has been inspected and can be decided, any number of times.
#[derive(Clone)]
pub struct Inspected {
    pub(crate) request: Request,
    /// In the order of their leaves and spans.
    pub(crate) marks: Vec<Mark>,
    pub(crate) stops: Vec<Stop>,
    /// The least level that its arguments deserve.
    pub(crate) least: Level,
    /// Whether it carries enough free text to reword something to the server itself.
    pub(crate) talks: bool,
    /// The folders, repositories or channels that its result will come from.
    pub(crate) scopes: Vec<Destination>,
    pub(crate) past: Past,
    /// What it was inspected with.
    pub(crate) scanner: Arc<Scanner>,
    pub(crate) hints: Hints,
    pub(crate) writes: bool,
}

/// What is known of a request from before its text was last changed.
#[derive(Clone, Default)]
pub(crate) struct Past {
    /// What the caller had read when it made the request.
    pub reads: Vec<Read>,
    /// The source of a result.
    pub source: Option<Source>,
    /// The values that were put back for stand-ins.
    pub restored: Vec<Arc<Hidden>>,
    /// The kind of each value that was left out.
    pub left_out: Vec<&'static str>,
    /// The needs that the user allowed for this one request, if they were asked.
    pub answered: Option<Vec<crate::Need>>,
    /// Why it cannot go at all.
    pub fault: Option<Reason>,
}

/// A stretch of a request that matters.
#[derive(Clone)]
pub(crate) struct Mark {
    /// The number of its leaf, as [`leaves`] counts.
    pub leaf: usize,
    pub span: Range<usize>,
    /// What it is, unless it is only a quote.
    pub value: Option<Sensitive>,
    /// The sources that returned it, the earliest first, and when each was last read.
    pub seen: Vec<(Source, i64)>,
}

#[derive(Clone)]
pub(crate) struct Sensitive {
    pub class: Class,
    pub kind: &'static str,
    /// Decoded and normalised.
    pub text: String,
}

/// A destination of a request.
#[derive(Clone)]
pub(crate) struct Stop {
    pub destination: Destination,
    /// The leaf and span of a link in free text, which receives only what is in the link. Any other
    /// destination receives the whole request.
    pub link: Option<(usize, Range<usize>)>,
    /// Whether the caller had room to pass on what it has read without quoting it.
    pub composed: bool,
    /// Whether the call surely goes here, and so not just to the server itself.
    pub named: bool,
    /// Whether the call only opens a web search's hit, unchanged, and so tells its host nothing.
    pub hit: bool,
}

impl Inspected {
    /// The request as it would be sent.
    pub fn request(&self) -> &Request {
        &self.request
    }

    pub(crate) fn is_delivery(&self) -> bool {
        matches!(self.request.action, Action::Deliver { .. })
    }

    /// The marks that begin inside a link.
    pub(crate) fn marks_within(&self, (leaf, span): &(usize, Range<usize>)) -> &[Mark] {
        let before =
            |at: usize| self.marks.partition_point(|mark| (mark.leaf, mark.span.start) < (*leaf, at));
        &self.marks[before(span.start)..before(span.end)]
    }
}

impl fmt::Debug for Inspected {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Inspected").field("request", &self.request).finish_non_exhaustive()
    }
}

/// Visits every string, key and number that a request sends, with its number.
pub(crate) fn leaves<'a>(request: &'a Request, mut visit: impl FnMut(usize, Part, Leaf<'a, '_>)) {
    let mut number = 0;
    let responses = request.input_responses.iter().map(|responses| (Part::InputResponses, responses));
    for (part, value) in [(Part::Body, &request.body)].into_iter().chain(responses) {
        json::walk(value, |leaf| {
            visit(number, part, leaf);
            number += 1;
        });
    }
}

/// What `find` marks in a text and in all that it decodes to. A mark in decoded text covers the whole
/// encoded stretch, unless the same was seen there without decoding.
pub(crate) fn in_layers(text: &str, decoded: &[Decoded], find: impl Fn(&str) -> Vec<Mark>) -> Vec<Mark> {
    fn identity(mark: &Mark) -> (Option<&str>, Option<&Source>) {
        (mark.value.as_ref().map(|value| value.text.as_str()), mark.seen.first().map(|(source, _)| source))
    }
    let mut marks = find(text);
    marks.sort_by_key(|mark| mark.span.start);
    let mut encoded = Vec::new();
    for layer in decoded {
        let before = |at: usize| marks.partition_point(|mark| mark.span.start < at);
        let plain: HashSet<_> =
            marks[before(layer.span.start)..before(layer.span.end)].iter().map(identity).collect();
        let found = find(&layer.text).into_iter().filter(|mark| !plain.contains(&identity(mark)));
        encoded.extend(found.map(|mark| Mark { span: layer.span.clone(), ..mark }));
    }
    marks.append(&mut encoded);
    marks
}
