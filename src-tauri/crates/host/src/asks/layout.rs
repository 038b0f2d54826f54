//! Lays a request out for reading: a line for each value, with its marks.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use assent_detect::Class;
use assent_detect::json::Place;
use serde_json::Value;

use crate::api::{Field, Part, RequestPage};

/// Text on one page. A field counts for at least [`FIELD_BYTES`], and a mark for [`MARK_BYTES`].
const PAGE_BYTES: usize = 60_000;
const FIELD_BYTES: usize = 200;
const MARK_BYTES: usize = 100;
/// In the summary, a stretch longer than this keeps only its two ends.
const STRETCH_BYTES: usize = 1_200;
/// In the summary, unmarked fields past this cost are left out, so that padding cannot hide a mark.
const UNMARKED_BYTES: usize = 20_000;

/// A stretch to draw the eye to.
pub(super) struct Highlight {
    pub span: Range<usize>,
    pub label: String,
    pub class: Option<Class>,
    pub harmless: Option<String>,
}

/// Highlights by the text that they lie in.
pub(super) type Highlights = HashMap<Place, Vec<Highlight>>;

/// What to lay out.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Extent {
    /// The marked parts and the start of the rest.
    Summary,
    /// One page of everything.
    Page(usize),
}

pub(super) fn lay_out(body: &Value, highlights: &Highlights, extent: Extent) -> RequestPage {
    let mut layout = Layout { highlights, extent, used: 0, page: RequestPage::default() };
    layout.descend(body, &mut String::new(), &mut Vec::new());
    layout.page
}

struct Layout<'a> {
    highlights: &'a Highlights,
    extent: Extent,
    /// The cost of everything so far, earlier pages included.
    used: usize,
    page: RequestPage,
}

impl Layout<'_> {
    fn descend(&mut self, value: &Value, pointer: &mut String, label: &mut Vec<Part>) {
        if self.page.next.is_some() {
            return;
        }
        match value {
            Value::Object(members) if !members.is_empty() => {
                for (key, member) in members {
                    self.enter(key, &key.replace('~', "~0").replace('/', "~1"), member, pointer, label);
                }
            }
            Value::Array(items) if !items.is_empty() => {
                for (index, item) in items.iter().enumerate() {
                    self.enter(&(index + 1).to_string(), &index.to_string(), item, pointer, label);
                }
            }
            Value::Object(_) | Value::Null if label.is_empty() => {}
            Value::String(text) => self.field(text, pointer, label),
            other => self.field(&other.to_string(), pointer, label),
        }
    }

    fn enter(&mut self, name: &str, step: &str, value: &Value, pointer: &mut String, label: &mut Vec<Part>) {
        let (pointer_length, label_length) = (pointer.len(), label.len());
        pointer.push('/');
        pointer.push_str(step);
        if label_length > 0 {
            label.push(Part::Text { text: " › ".into() });
        }
        label.extend(
            stretches(name, self.highlights.get(&Place { pointer: pointer.clone(), key: true })).map(part),
        );
        self.descend(value, pointer, label);
        pointer.truncate(pointer_length);
        label.truncate(label_length);
    }

    fn field(&mut self, text: &str, pointer: &str, label: &[Part]) {
        let highlights = self.highlights.get(&Place { pointer: pointer.into(), key: false });
        let marked = highlights.is_some() || label.iter().any(|part| matches!(part, Part::Mark { .. }));
        if self.extent == Extent::Summary && !marked && self.used > UNMARKED_BYTES {
            self.page.abridged = true;
            return;
        }
        let mut value = Vec::new();
        let shown = self.spend(FIELD_BYTES);
        for (text, highlight) in stretches(text, highlights) {
            self.stretch(text, highlight, &mut value);
        }
        if shown || !value.is_empty() {
            self.page.fields.push(Field { label: label.to_vec(), value });
        }
    }

    fn stretch(&mut self, mut text: &str, highlight: Option<&Highlight>, value: &mut Vec<Part>) {
        let overhead = if highlight.is_some() { MARK_BYTES } else { 0 };
        if self.extent == Extent::Summary && text.len() > STRETCH_BYTES {
            self.page.abridged = true;
            let head = text.floor_char_boundary(STRETCH_BYTES / 2);
            let tail = text.ceil_char_boundary(text.len() - STRETCH_BYTES / 4);
            if self.spend(STRETCH_BYTES + overhead) {
                let gap = Part::Gap { bytes: tail - head };
                value.extend([part((&text[..head], highlight)), gap, part((&text[tail..], highlight))]);
            }
            return;
        }
        while !text.is_empty() && self.page.next.is_none() {
            let (piece, rest) = text.split_at(text.ceil_char_boundary(PAGE_BYTES - self.used % PAGE_BYTES));
            if self.spend(piece.len() + overhead) {
                value.push(part((piece, highlight)));
            }
            text = rest;
        }
    }

    /// Accounts for the next piece, and says whether it starts on the wanted page.
    fn spend(&mut self, cost: usize) -> bool {
        let page = self.used / PAGE_BYTES;
        self.used += cost;
        match self.extent {
            Extent::Summary => {
                self.page.abridged |= page > 0;
                page == 0
            }
            Extent::Page(wanted) => {
                if page > wanted {
                    self.page.next = Some(wanted + 1);
                }
                page == wanted
            }
        }
    }
}

/// Cuts `text` wherever its highlight changes. Where highlights overlap, a secret wins, since it
/// must be masked, and then a class over a quote.
fn stretches<'a>(
    text: &'a str,
    highlights: Option<&'a Vec<Highlight>>,
) -> impl Iterator<Item = (&'a str, Option<&'a Highlight>)> {
    let highlights = highlights.map_or(&[][..], Vec::as_slice);
    let rank = |index: usize| {
        let class = &highlights[index].class;
        (class != &Some(Class::Secret), class.is_none(), index)
    };
    let mut edges: Vec<_> = highlights
        .iter()
        .enumerate()
        .filter(|(_, highlight)| text.get(highlight.span.clone()).is_some_and(|marked| !marked.is_empty()))
        .flat_map(|(index, highlight)| [(highlight.span.start, index), (highlight.span.end, index)])
        .collect();
    edges.sort_unstable();

    let mut open = BTreeSet::new();
    let mut runs = vec![(0, None)];
    for (offset, index) in edges {
        if !open.remove(&rank(index)) {
            open.insert(rank(index));
        }
        let top = open.first().map(|&(_, _, index)| index);
        if runs.last().is_some_and(|&(_, current)| current != top) {
            runs.push((offset, top));
        }
    }
    runs.push((text.len(), None));
    (1..runs.len())
        .map(move |next| {
            (&text[runs[next - 1].0..runs[next].0], runs[next - 1].1.map(|index| &highlights[index]))
        })
        .filter(|(stretch, _)| !stretch.is_empty())
}

fn part((text, highlight): (&str, Option<&Highlight>)) -> Part {
    match highlight {
        None => Part::Text { text: text.into() },
        Some(Highlight { label, class, harmless, .. }) => Part::Mark {
            text: text.into(),
            label: label.clone(),
            class: class.clone(),
            harmless: harmless.clone(),
        },
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde_json::json;

    use super::*;

    fn marks(pointer: &str, spans: &[(Range<usize>, Option<Class>)]) -> Highlights {
        let highlight = |(span, class): &(Range<usize>, Option<Class>)| Highlight {
            span: span.clone(),
            label: String::new(),
            class: class.clone(),
            harmless: None,
        };
        Highlights::from([(
            Place { pointer: pointer.into(), key: false },
            spans.iter().map(highlight).collect(),
        )])
    }

    fn read(parts: &[Part]) -> String {
        let read = |part: &Part| match part {
            Part::Text { text } => text.clone(),
            Part::Mark { text, class, .. } => {
                format!("[{}:{text}]", class.as_ref().map_or("", Class::as_str))
            }
            Part::Gap { .. } => "…".into(),
        };
        parts.iter().map(read).collect()
    }

    fn lines(page: &RequestPage) -> Vec<String> {
        page.fields.iter().map(|field| format!("{} = {}", read(&field.label), read(&field.value))).collect()
    }

    #[test]
    fn every_value_gets_a_line_without_json_escapes() {
        let body = json!({"to": ["a", "b"], "note": {"text": "say \"hi\"\n", "n": 1.5, "tags": [], "e": ""}});
        let page = lay_out(&body, &Highlights::new(), Extent::Summary);
        let expected = [
            "to › 1 = a",
            "to › 2 = b",
            "note › text = say \"hi\"\n",
            "note › n = 1.5",
            "note › tags = []",
            "note › e = ",
        ];
        assert_eq!(lines(&page), expected);
        assert!(!page.abridged);
    }

    #[test]
    fn a_secret_inside_a_quote_keeps_its_own_mark() {
        let highlights = marks("/a", &[(0..11, None), (4..7, Some(Class::Secret))]);
        let page = lay_out(&json!({"a": "one two six ten"}), &highlights, Extent::Summary);
        assert_eq!(lines(&page), ["a = [:one ][secret:two][: six] ten"]);
    }

    #[test]
    fn padding_cannot_push_a_mark_out_of_the_summary() {
        let body = json!({"pad": vec!["x".repeat(2_000); 500], "z": format!("{}key", "é".repeat(500_000))});
        let page =
            lay_out(&body, &marks("/z", &[(1_000_000..1_000_003, Some(Class::Secret))]), Extent::Summary);
        assert!(page.abridged);
        assert!(lines(&page).last().unwrap().ends_with("é[secret:key]"));
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn the_pages_hold_the_whole_request(sizes in prop::collection::vec(0usize..50_000, 1..6)) {
            let texts: Vec<_> = sizes.iter().map(|&size| "a語".repeat(size)).collect();
            let (mut shown, mut next) = (String::new(), Some(0));
            while let Some(number) = next {
                let page = lay_out(&json!(texts), &Highlights::new(), Extent::Page(number));
                shown.extend(page.fields.iter().map(|field| read(&field.value)));
                next = page.next;
            }
            prop_assert!(shown == texts.concat());
        }
    }
}
