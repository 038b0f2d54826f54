//! Leaves marked parts out of a request: a server gets a gap, an app or model a stand-in.

use std::ops::Range;

use serde_json::Value;

use crate::inspected::Sensitive;
use crate::rewrite::{Quoting, rewrite};
use crate::stand_in::Hiding;
use crate::{Engine, Inspected, Question, Request, Source, Verdict, binary};

/// What a server gets in place of a part that was left out.
pub(crate) const REMOVED: &str = "[removed]";

/// One stretch to leave out.
#[derive(Clone)]
pub(crate) struct Cut<'a> {
    pub leaf: usize,
    pub span: Range<usize>,
    pub kind: &'static str,
    pub value: Option<&'a Sensitive>,
    /// Where a value came from, if it was hidden once before.
    pub source: Option<&'a Source>,
}

impl Engine {
    /// The request as "send without" would send it.
    pub fn preview_without(&self, question: &Question, now: i64) -> Request {
        self.cut(&question.inspected, question.cuts(), now).0
    }

    /// The user's "send without": leaves out what is new and judges the rest again. What the question
    /// showed besides is allowed this once. [`crate::Permit::left_out`] is the note for the caller.
    pub fn allow_without(&self, question: Question, now: i64) -> Verdict {
        let reduced = self.reduce(&question.inspected, question.cuts(), now);
        // Whatever should have gone and is still there must be asked about again.
        let shown = question.missing.iter().filter(|need| need.subject().is_none()).collect();
        self.conclude(reduced, Some(&shown), now)
    }

    /// The request without `cuts`, inspected anew.
    pub(crate) fn reduce(&self, inspected: &Inspected, cuts: Vec<Cut<'_>>, now: i64) -> Inspected {
        let (request, kinds) = self.cut(inspected, cuts, now);
        let mut past = inspected.past.clone();
        past.left_out.extend(kinds);
        self.examine(request, past, &self.settings(), now)
    }

    fn cut(&self, inspected: &Inspected, cuts: Vec<Cut<'_>>, now: i64) -> (Request, Vec<&'static str>) {
        let cuts = merge(cuts);
        let mut request = inspected.request.clone();
        let mut rest = &cuts[..];
        rewrite(&mut request, |slot| {
            let here = rest.split_off(..rest.partition_point(|cut| cut.leaf == slot.leaf))?;
            here.first()?;
            let (mut text, mut done, mut quoting) = (String::new(), 0, Quoting::new(slot.text));
            for cut in here {
                let mut span = if slot.is_number { 0..slot.text.len() } else { cut.span.clone() };
                if quoting.is_json && quoting.inside(span.start) {
                    span = whole_escapes(slot.text, span);
                }
                if span.end <= done {
                    continue;
                }
                span.start = span.start.max(done);
                let in_json_string = quoting.is_json && quoting.inside(span.start);
                let bare = quoting.is_json
                    && slot.text[span.clone()].parse::<serde_json::Number>().is_ok()
                    && !in_json_string;
                let replacement = match cut.value.filter(|_| inspected.is_delivery()) {
                    Some(value) => {
                        let number_in = if bare { Some("") } else { slot.field.filter(|_| slot.is_number) };
                        let source = cut.source.or(inspected.past.source.as_ref());
                        let text = &slot.text[span.clone()];
                        self.stand_in(&Hiding { text, value, in_json_string, number_in, source }, now)
                    }
                    None => REMOVED.to_owned(),
                };
                let quote = if bare { "\"" } else { "" };
                text.extend([&slot.text[done..span.start], quote, &replacement, quote]);
                done = span.end;
            }
            Some(Value::String(text + &slot.text[done..]))
        });
        if inspected.is_delivery() {
            binary::mend(&mut request.body);
        }
        (request, cuts.iter().map(|cut| cut.kind).collect())
    }
}

/// Widens a span in a JSON string so that it splits no escape.
fn whole_escapes(text: &str, span: Range<usize>) -> Range<usize> {
    let splits = |at: usize| text[..at].bytes().rev().take_while(|byte| *byte == b'\\').count() % 2;
    span.start - splits(span.start)..span.end + splits(span.end)
}

/// Sorts cuts and joins those that overlap. A joined cut is named for its most sensitive value.
fn merge(mut cuts: Vec<Cut<'_>>) -> Vec<Cut<'_>> {
    cuts.sort_by_key(|cut| (cut.leaf, cut.span.start));
    cuts.dedup_by(|later, first| {
        let overlaps = later.leaf == first.leaf && later.span.start < first.span.end;
        if overlaps {
            let span = first.span.start..first.span.end.max(later.span.end);
            if later.value.is_some_and(|value| first.value.is_none_or(|first| value.class < first.class)) {
                *first = later.clone();
            }
            first.span = span;
        }
        overlaps
    });
    cuts
}
