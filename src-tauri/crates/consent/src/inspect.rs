//! The heavy step: finds the classes, quotes and destinations of a request.

use assent_detect::Inspection;

use crate::engine::Settings;
use crate::inspected::{Mark, Past, Sensitive, in_layers, leaves};
use crate::without::REMOVED;
use crate::{Action, Engine, Inspected, Level, Reason, Recipient, Request, Source, binary, stand_in};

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
            self.examine_call(&mut inspected, &settings.rules, now);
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
                marks.extend(in_layers(leaf.text, &inspection.decoded, |text| hidden.marks(number, text)));
            }
            if binary.contains(&leaf.text.as_ptr()) {
                binary::mark(leaf.text, leaf.field, &mut inspection);
            }
            marks.extend(values(number, leaf.text, &mut inspection));
        });
    }
}

/// Whether a call is judged as one that changes or sends something.
pub(crate) fn writes(settings: &Settings, request: &Request, least: Level) -> bool {
    let level = settings.rules.tool(request).map_or(Level::Read, |tool| tool.level);
    level.max(least) > Level::Read || request.action == Action::Answer || request.input_responses.is_some()
}

/// The findings of one leaf as marks, without those that are only what Assent put there.
pub(crate) fn values(leaf: usize, text: &str, inspection: &mut Inspection) -> impl Iterator<Item = Mark> {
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
