//! Stand-ins: names that a caller sees in place of values, and may use as if they were the values.

use std::collections::{HashMap, HashSet, VecDeque};
use std::ops::Range;
use std::sync::{Arc, LazyLock};

use aho_corasick::{AhoCorasick, MatchKind};
use regex::Regex;
use serde_json::Value;

use crate::inspected::{Mark, Sensitive, leaves};
use crate::rewrite::{Quoting, Slot, rewrite};
use crate::{Engine, Reason, Request, Source};

/// Letters, digits and underscores need no escaping in any format.
pub(crate) const PREFIX: &str = "ASSENT_HIDDEN_";
const TAG_DIGITS: usize = 12;
const LONGEST_KIND: usize = 32;
/// The oldest stand-ins expire when their values take more than this.
const MOST_BYTES: usize = 16 << 20;
/// The most that a request may grow by when its stand-ins are restored.
const MOST_RESTORED_BYTES: usize = 64 << 20;
/// This many of the latest values stay hidden even where nothing around them says what they are.
const MOST_WATCHED: usize = 1000;

/// Also matches a stand-in that was re-cased or cut short, so that it is not written through.
static PATTERN: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(&format!("(?i-u){PREFIX}[A-Z0-9]{{1,{LONGEST_KIND}}}(?:_[0-9A-F]{{0,{TAG_DIGITS}}})?")).ok()
});

fn find(text: &str) -> impl Iterator<Item = regex::Match<'_>> {
    PATTERN.iter().filter(move |_| text.len() > PREFIX.len()).flat_map(move |pattern| pattern.find_iter(text))
}

fn tag(stand_in: &str) -> String {
    stand_in.rsplit('_').next().unwrap_or_default().to_ascii_uppercase()
}

/// Whether `span` lies within a stand-in.
pub(crate) fn surrounds(text: &str, span: &Range<usize>) -> bool {
    let longest = PREFIX.len() + LONGEST_KIND + 1 + TAG_DIGITS;
    let start = text.floor_char_boundary(span.start.saturating_sub(longest));
    span.len() <= longest
        && find(&text[start..text.ceil_char_boundary(span.start + longest)])
            .any(|found| start + found.start() <= span.start && span.end <= start + found.end())
}

/// A value that a stand-in stands for.
pub(crate) struct Hidden {
    name: String,
    /// The text that was replaced, without the escapes of a JSON string that it stood in.
    plain: String,
    /// The same text as it is written inside a JSON string.
    escaped: String,
    from_json: bool,
    /// If it was a JSON number, the field that held it.
    number_in: Option<String>,
    pub value: Sensitive,
    /// The user's own words have no source.
    pub source: Option<Source>,
    time: i64,
}

impl Hidden {
    fn bytes(&self) -> usize {
        self.plain.len() + self.escaped.len() + self.value.text.len() + 256
    }
}

/// The values behind the stand-ins that were handed out. They are kept in memory only.
#[derive(Default)]
pub(crate) struct StandIns {
    by_tag: HashMap<String, Arc<Hidden>>,
    order: VecDeque<Arc<Hidden>>,
    bytes: usize,
    matcher: Option<Arc<Matcher>>,
}

impl StandIns {
    fn keep(&mut self, tag: String, hidden: Hidden) -> String {
        if let Some(known) = self.by_tag.get(&tag) {
            return known.name.clone();
        }
        let (name, hidden) = (hidden.name.clone(), Arc::new(hidden));
        // One huge picture must not push out every password.
        if hidden.bytes() <= MOST_BYTES / 8 {
            self.bytes += hidden.bytes();
            self.by_tag.insert(tag, hidden.clone());
            self.order.push_back(hidden);
            self.matcher = None;
        }
        while self.bytes > MOST_BYTES
            && let Some(oldest) = self.order.pop_front()
        {
            self.bytes -= oldest.bytes();
            self.by_tag.remove(&self::tag(&oldest.name));
        }
        name
    }

    /// Finds hidden values in later results, such as a server's echo of a restored request.
    pub(crate) fn matcher(&mut self) -> Option<Arc<Matcher>> {
        if self.matcher.is_none() && !self.order.is_empty() {
            let watched = self.order.iter().rev().filter(|hidden| (4..=256).contains(&hidden.plain.len()));
            self.matcher = Matcher::new(watched.take(MOST_WATCHED).cloned().collect(), true).map(Arc::new);
        }
        self.matcher.clone()
    }
}

/// Finds known values in text.
pub(crate) struct Matcher {
    search: AhoCorasick,
    values: Vec<Arc<Hidden>>,
    whole_words: bool,
}

impl Matcher {
    fn new(values: Vec<Arc<Hidden>>, whole_words: bool) -> Option<Self> {
        let spellings = values.iter().flat_map(|hidden| [&hidden.plain, &hidden.escaped]);
        let search = AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(spellings).ok()?;
        Some(Self { search, values, whole_words })
    }

    /// Finds the values that were restored in a request.
    pub(crate) fn exact(restored: &[Arc<Hidden>]) -> Option<Self> {
        if restored.is_empty() { None } else { Self::new(restored.to_vec(), false) }
    }

    pub(crate) fn marks(&self, leaf: usize, text: &str) -> Vec<Mark> {
        let found = self.search.find_iter(text).filter(|found| {
            let in_a_word = text[..found.start()].ends_with(char::is_alphanumeric)
                || text[found.end()..].starts_with(char::is_alphanumeric);
            !(self.whole_words && in_a_word && found.len() < 8)
        });
        let marks = found.map(|found| {
            let hidden = &self.values[found.pattern().as_usize() / 2];
            let seen = hidden.source.iter().map(|source| (source.clone(), hidden.time)).collect();
            Mark { leaf, span: found.range(), value: Some(hidden.value.clone()), seen }
        });
        marks.collect()
    }
}

/// One value of a result that is about to be hidden.
pub(crate) struct Hiding<'a> {
    pub text: &'a str,
    pub value: &'a Sensitive,
    pub in_json_string: bool,
    pub number_in: Option<&'a str>,
    pub source: Option<&'a Source>,
}

impl Engine {
    /// The stand-in for a value, which is the same whenever the same server returns the same value.
    pub(crate) fn stand_in(&self, hiding: &Hiding<'_>, now: i64) -> String {
        let unescaped =
            hiding.in_json_string.then(|| serde_json::from_str(&format!("\"{}\"", hiding.text)).ok());
        let (plain, escaped, from_json) = match unescaped.flatten() {
            Some(plain) => (plain, hiding.text.to_owned(), true),
            None => {
                let quoted = Value::from(hiding.text).to_string();
                (hiding.text.to_owned(), quoted[1..quoted.len() - 1].to_owned(), false)
            }
        };
        let server = hiding.source.map_or("", |source| source.server.as_str());
        let tag = hex::encode_upper(&self.keys.hash("stand-in", &[server, &plain])[..TAG_DIGITS / 2]);
        let kind: String =
            hiding.value.kind.chars().filter(char::is_ascii_alphanumeric).take(LONGEST_KIND).collect();
        let hidden = Hidden {
            name: format!("{PREFIX}{}_{tag}", kind.to_ascii_uppercase()),
            plain,
            escaped,
            from_json,
            number_in: hiding.number_in.map(str::to_owned),
            value: hiding.value.clone(),
            source: hiding.source.cloned(),
            time: now,
        };
        self.stand_ins.lock().keep(tag, hidden)
    }

    /// Puts the real values in place of the stand-ins of a request, so that it is judged as it would
    /// be sent. If one is unknown, the request stays as it is.
    pub(crate) fn restore(&self, request: &mut Request) -> Result<Vec<Arc<Hidden>>, Reason> {
        let mut tags = Vec::new();
        leaves(request, |_, _, leaf| tags.extend(find(leaf.text).map(|found| tag(found.as_str()))));
        if tags.is_empty() {
            return Ok(Vec::new());
        }
        let known: Option<HashMap<&String, Arc<Hidden>>> = {
            let stand_ins = self.stand_ins.lock();
            tags.iter().map(|tag| Some((tag, stand_ins.by_tag.get(tag)?.clone()))).collect()
        };
        let known = known.ok_or(Reason::UnknownStandIn)?;
        if tags.iter().map(|tag| known[tag].escaped.len()).sum::<usize>() > MOST_RESTORED_BYTES {
            return Err(Reason::TooLarge);
        }
        rewrite(request, |slot| put_back(&slot, &known));
        let mut seen = HashSet::new();
        Ok(tags.iter().filter(|tag| seen.insert(*tag)).map(|tag| known[tag].clone()).collect())
    }
}

fn put_back(slot: &Slot<'_>, known: &HashMap<&String, Arc<Hidden>>) -> Option<Value> {
    let text = slot.text;
    find(text).next()?;
    let (mut restored, mut done, mut quoting) = (String::new(), 0, Quoting::new(text));
    for found in find(text) {
        let hidden = known.get(&tag(found.as_str()))?;
        if found.len() == text.len()
            && hidden.number_in.is_some()
            && hidden.number_in.as_deref() == slot.field
        {
            return hidden.plain.parse().ok().map(Value::Number);
        }
        let mut span = found.range();
        let in_string = quoting.inside(span.start) && (quoting.is_json || hidden.from_json);
        let alone = text[done..span.start].ends_with('"') && text[span.end..].starts_with('"');
        let is_key = || text[span.end + 1..].trim_start().starts_with(':');
        // A number in JSON text was given quotes when it was hidden.
        if quoting.is_json && alone && hidden.number_in.as_deref() == Some("") && !is_key() {
            span = span.start - 1..span.end + 1;
        }
        restored.push_str(&text[done..span.start]);
        restored.push_str(if in_string { &hidden.escaped } else { &hidden.plain });
        done = span.end;
    }
    Some(Value::String(restored + &text[done..]))
}
