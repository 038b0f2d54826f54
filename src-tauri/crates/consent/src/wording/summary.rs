//! All that the pop-up shows of a question.

use std::collections::HashMap;

use assent_detect::Class;
use assent_detect::destination::Destination;
use assent_detect::json::Place;
use indexmap::{IndexMap, IndexSet};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Names, capital, list};
use crate::inspected::leaves;
use crate::question::widenings;
use crate::{Choice, Digest, Effect, Engine, EveryTime, Need, Question, Source, Widening};

/// The lines of one group past this many are only counted.
const MOST_LINES: usize = 50;

/// A question, ready to be shown. Tool names and destinations in it are foreign text.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    /// What is new, in one sentence.
    pub sentence: String,
    /// What else to know before answering: why it asks every time, or how long a grant can last.
    pub notes: Vec<String>,
    /// The missing needs.
    pub groups: Vec<Group>,
    /// The spans to mark, in the order of the request. They may overlap.
    pub marks: Vec<Marked>,
    /// The answers that make sense.
    pub choices: Vec<Choice>,
    /// What "never allow" would forbid, if it is offered.
    pub never: Option<String>,
    /// A warning that goes with "send without" and "always hide" on a result.
    pub without_warning: Option<String>,
}

/// The five sorts of need.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Topic {
    /// See [`Need::Reach`].
    Reach,
    /// See [`Need::Flow`].
    Flow,
    /// See [`Need::Share`].
    Share,
    /// See [`Need::AfterReading`].
    AfterReading,
    /// See [`Need::Tool`].
    Tool,
}

/// The missing needs of one sort.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[ts(rename = "NeedGroup")]
pub struct Group {
    /// The sort.
    pub topic: Topic,
    /// A heading.
    pub title: String,
    /// One line for each destination, or for each class or source that is shared.
    pub lines: Vec<Line>,
    /// How many further lines there would be.
    pub more: usize,
}

/// One or more needs in one sentence.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "NeedLine")]
pub struct Line {
    /// What allowing them means.
    pub sentence: String,
    /// The classes that they are about.
    pub classes: Vec<Class>,
    /// The sources that are quoted or were read, each with when it was last read.
    pub sources: Vec<(Source, i64)>,
    /// A warning that the destination resembles a known one.
    pub look_alike: Option<String>,
    /// Ways to allow more. Each is offered once in a summary and applies to all its lines.
    pub widenings: Vec<Offer>,
}

/// A widening and its label.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Offer {
    /// What to pass to [`Engine::grants_for`].
    pub widening: Widening,
    /// "Anyone at partner.example".
    pub label: String,
}

/// The two parts of a request that hold text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "RequestPart")]
pub enum Part {
    /// [`crate::Request::body`].
    Body,
    /// [`crate::Request::input_responses`].
    InputResponses,
}

/// A marked span of the request.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Marked {
    /// The part that holds it.
    pub part: Part,
    /// The string, key or number that holds it.
    pub place: Place,
    /// Its first byte in that text's UTF-8.
    pub start: usize,
    /// The byte after its last.
    pub end: usize,
    /// Its class, unless it is a quote or a link.
    pub class: Option<Class>,
    /// A noun for it: "card number", "quoted passage", "link".
    pub kind: String,
    /// Where it came from, and when that was last read.
    pub source: Option<(Source, i64)>,
    /// The keyed hash of its value, for [`crate::Rules::harmless`].
    pub value: Option<Digest>,
    /// Whether the question is about it, so that "send without" leaves it out.
    pub new: bool,
}

impl Engine {
    /// Puts a question into words and marks.
    pub fn summary(&self, question: &Question, names: Names<'_>) -> Summary {
        let choices = question.choices();
        let forbidden = question.forbidden();
        let mut by_destination: IndexMap<_, Vec<&Need>> = IndexMap::new();
        forbidden.iter().for_each(|need| by_destination.entry(need.destination()).or_default().push(need));
        let never = by_destination.values().map(|needs| question.clause(needs, names));
        let recipient = names(question.request().recipient.id());
        Summary {
            sentence: question.sentence(names),
            notes: notes(question),
            groups: self.groups(question, choices.contains(&Choice::Always), names),
            marks: self.marked(question),
            never: choices.contains(&Choice::Never).then(|| format!("Never {}", list(never, 3))),
            without_warning: choices.contains(&Choice::AlwaysHide).then(|| {
                format!("{recipient} gets stand-ins. They work in calls through Assent; its own tools see only the stand-in.")
            }),
            choices,
        }
    }

    fn groups(&self, question: &Question, lasting: bool, names: Names<'_>) -> Vec<Group> {
        let mut sorted: IndexMap<Topic, IndexMap<_, Vec<&Need>>> = IndexMap::new();
        for need in &question.missing {
            let (topic, apart) = match need {
                Need::Reach { .. } => (Topic::Reach, None),
                Need::Flow { .. } => (Topic::Flow, None),
                Need::Share { subject, .. } => (Topic::Share, Some((subject.class(), need.source()))),
                Need::AfterReading { .. } => (Topic::AfterReading, None),
                Need::Tool { .. } => (Topic::Tool, None),
            };
            sorted.entry(topic).or_default().entry((need.destination(), apart)).or_default().push(need);
        }
        sorted.sort_keys();
        let inspected = &question.inspected;
        let quoted = inspected.marks.iter().flat_map(|mark| &mark.seen).map(|(source, time)| (source, *time));
        let read = inspected.past.reads.iter().filter_map(|(source, time)| Some((source.as_ref()?, *time)));
        let times: HashMap<&Source, i64> = read.chain(quoted).collect();
        let known =
            if sorted.contains_key(&Topic::Reach) { self.known_destinations() } else { IndexSet::new() };
        let mut offered = IndexSet::new();
        let mut line = |topic: Topic, needs: &[&Need]| {
            let classes: IndexSet<_> =
                needs.iter().filter_map(|need| need.subject()?.class()).cloned().collect();
            let sources = needs.iter().filter_map(|need| times.get_key_value(need.source()?));
            let new = needs[0].destination().filter(|_| topic == Topic::Reach);
            let look_alike = new.and_then(|new| {
                let known = known.iter().find(|known| new.resembles(known))?;
                Some(format!(
                    "{new} resembles {}, which you allowed before, but is not the same.",
                    known.value
                ))
            });
            let widenings = needs.iter().filter(|_| lasting).flat_map(|need| widenings(need));
            Line {
                sentence: capital(&question.clause(needs, names)),
                classes: classes.into_iter().collect(),
                sources: sources.map(|(source, time)| ((*source).clone(), *time)).collect(),
                look_alike,
                widenings: widenings.filter(|widening| offered.insert(widening.clone())).map(offer).collect(),
            }
        };
        let groups = sorted.into_iter().map(|(topic, lines)| Group {
            topic,
            title: title(topic, lines.len()),
            more: lines.len().saturating_sub(MOST_LINES),
            lines: lines.values().take(MOST_LINES).map(|needs| line(topic, needs)).collect(),
        });
        groups.collect()
    }

    fn known_destinations(&self) -> IndexSet<Destination> {
        let grants = self.grants.read();
        let allowed = grants.iter().filter(|(grant, _)| grant.effect == Effect::Allow);
        let mut known: IndexSet<_> =
            allowed.filter_map(|(grant, _)| grant.need.destination()).cloned().collect();
        known.sort();
        known
    }

    fn marked(&self, question: &Question) -> Vec<Marked> {
        let marks = question.inspected.marks.iter().zip(&question.new);
        let marks = marks.map(|(mark, new)| (crate::without::Cut::of(mark), mark.seen.first(), *new));
        let links = question.cuts().into_iter().filter(|cut| cut.kind == "link").map(|cut| (cut, None, true));
        let mut all: Vec<_> = marks.chain(links).collect();
        all.sort_by_key(|(cut, ..)| (cut.leaf, cut.span.start));
        let mut all = all.into_iter().peekable();
        let mut marked = Vec::new();
        leaves(question.request(), |number, part, leaf| {
            while let Some((cut, seen, new)) = all.next_if(|(cut, ..)| cut.leaf == number) {
                marked.push(Marked {
                    part,
                    place: leaf.place(),
                    start: cut.span.start,
                    end: cut.span.end,
                    class: cut.value.map(|value| value.class.clone()),
                    kind: cut.kind.to_owned(),
                    source: seen.cloned(),
                    value: cut.value.map(|value| self.keys.value(&value.text)),
                    new,
                });
            }
        });
        marked
    }
}

impl Question {
    /// One clause for needs of one sort towards one destination.
    fn clause(&self, needs: &[&Need], names: Names<'_>) -> String {
        let kind = |need: &Need| need.subject().and_then(|subject| self.kinds.get(subject)).copied();
        let objects = list(needs.iter().map(|need| need.object(kind(need), names)), 4);
        needs.first().map(|need| need.clause(&objects, names)).unwrap_or_default()
    }
}

fn title(topic: Topic, lines: usize) -> String {
    match topic {
        Topic::Reach if lines > 1 => return format!("{lines} new destinations"),
        Topic::Reach => "New destination",
        Topic::Flow => "Passed on",
        Topic::Share => "Shared for the first time",
        Topic::AfterReading => "Could be retold in other words",
        Topic::Tool => "First use of this tool",
    }
    .to_owned()
}

fn offer(widening: Widening) -> Offer {
    let label = match &widening {
        Widening::Destination { to } => capital(&to.to_string()),
        Widening::AnySource { .. } => "After reading anything".to_owned(),
    };
    Offer { widening, label }
}

fn notes(question: &Question) -> Vec<String> {
    let every_time = question.every_time.map(|why| match why {
        EveryTime::Tool => "This tool asks every time, because what it does may not be undone.",
        EveryTime::Arguments => "This call writes or deletes, so it asks every time.",
        EveryTime::Strict => "Strict mode asks before every change.",
        EveryTime::StandIn => {
            "A hidden value would go to a server that it did not come from, which asks every time."
        }
    });
    let limit =
        question.longest_grant.filter(|_| every_time.is_none()).map(|longest| match longest / 3_600_000 {
            0 => "Your organisation's policy allows no lasting grants.".to_owned(),
            1 => "Your organisation's policy ends every grant after an hour.".to_owned(),
            hours @ ..48 => format!("Your organisation's policy ends every grant after {hours} hours."),
            hours => format!("Your organisation's policy ends every grant after {} days.", hours / 24),
        });
    every_time.map(str::to_owned).into_iter().chain(limit).collect()
}
