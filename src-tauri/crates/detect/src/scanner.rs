//! The scanner: runs the detectors over a text, then over each layer that it decodes to.

use std::cmp::Reverse;
use std::ops::Range;

use foldhash::HashMap;

use crate::custom::Taught;
use crate::{Class, CustomClass, Decoded, Finding, Inspection, ScannerError, decode, detectors};

/// How many layers of encoding are undone. What is still encoded below them is unreadable.
const DEEPEST_LAYER: usize = 5;

/// Finds sensitive values in text. Cheap to make, and safe to share between threads.
#[derive(Clone, Default)]
pub struct Scanner {
    taught: Taught,
}

impl Scanner {
    /// A scanner that also knows the user's own classes and the secrets that Assent holds.
    pub fn new(custom: &[CustomClass], held_secrets: &[String]) -> Result<Self, ScannerError> {
        Ok(Scanner { taught: Taught::new(custom, held_secrets)? })
    }

    /// The findings in `text`. `field` is the JSON key that holds it, if any.
    pub fn scan(&self, text: &str, field: Option<&str>) -> Vec<Finding> {
        self.inspect(text, field).findings
    }

    /// The findings in `text`, with all that had to be decoded to see them.
    pub fn inspect(&self, text: &str, field: Option<&str>) -> Inspection {
        self.layer(text, field, 0)
    }

    fn layer(&self, text: &str, field: Option<&str>, depth: usize) -> Inspection {
        let (findings, blobs) = detectors::run(text, field);
        let mut all = Inspection { findings, decoded: Vec::new() };
        self.taught.find(text, &mut all.findings);
        let mut blob_spans: Vec<_> = blobs.decoded.iter().map(|blob| blob.span.clone()).collect();
        for span in blobs.opaque {
            blob_spans.push(span.clone());
            all.findings.push(unreadable("piece of binary data", text, span));
        }
        blob_spans.sort_by_key(|span| span.start);
        let field_for = |span: &Range<usize>| field.filter(|_| span.len() == text.len());

        for blob in blobs.decoded {
            if depth == DEEPEST_LAYER {
                all.findings.push(unreadable("deeply encoded text", text, blob.span));
                continue;
            }
            let mut inner = self.layer(&blob.text, field_for(&blob.span), depth + 1);
            // No part of a blob can be replaced on its own, so its findings all span the whole of it.
            inner.findings.sort_by(|a, b| (&a.class, &a.value).cmp(&(&b.class, &b.value)));
            inner.findings.dedup_by(|a, b| a.class == b.class && a.value == b.value);
            all.absorb(inner, |_| blob.span.clone());
            all.decoded.push(blob);
        }
        for stretch in decode::unescape(text, &blob_spans) {
            if depth < DEEPEST_LAYER {
                let inner = self.layer(&stretch.text, field_for(&stretch.span), depth + 1);
                all.absorb(inner, |span| stretch.original(span));
                all.decoded.push(Decoded { span: stretch.span, text: stretch.text });
            } else if stretch.text.len() * 10 < stretch.span.len() * 9 {
                all.findings.push(unreadable("deeply encoded text", text, stretch.span));
            }
        }
        drop_repeats(&mut all.findings);
        all
    }
}

impl Inspection {
    /// Takes over what a decoded layer holds, with spans moved to the text it was decoded from.
    fn absorb(&mut self, inner: Inspection, locate: impl Fn(&Range<usize>) -> Range<usize>) {
        let findings = inner.findings.into_iter();
        self.findings.extend(findings.map(|found| Finding {
            span: locate(&found.span),
            encoded: true,
            ..found
        }));
        self.decoded
            .extend(inner.decoded.into_iter().map(|layer| Decoded { span: locate(&layer.span), ..layer }));
    }
}

fn unreadable(kind: &'static str, text: &str, span: Range<usize>) -> Finding {
    Finding { class: Class::Unreadable, kind, value: text[span.clone()].to_owned(), span, encoded: false }
}

/// Sorts the findings, and keeps of those that one class has in one place only the widest.
fn drop_repeats(findings: &mut Vec<Finding>) {
    if findings.len() < 2 {
        return;
    }
    fn order(finding: &Finding) -> impl Ord {
        let is_vague = matches!(finding.kind, "password" | "access token");
        (finding.span.start, Reverse(finding.span.end), finding.encoded, is_vague, &finding.value)
    }
    findings.sort_by(|a, b| order(a).cmp(&order(b)));
    findings.dedup_by(|a, b| a.class == b.class && a.span == b.span && a.value == b.value);
    let mut widest: HashMap<Class, (Range<usize>, bool)> = HashMap::default();
    findings.retain(|finding| {
        let is_repeat = widest.get(&finding.class).is_some_and(|(span, encoded)| {
            let shares_a_blob = *encoded && *span == finding.span;
            finding.span.end <= span.end && !shares_a_blob
        });
        if !is_repeat {
            widest.insert(finding.class.clone(), (finding.span.clone(), finding.encoded));
        }
        !is_repeat
    });
}
