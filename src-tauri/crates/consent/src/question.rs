//! A request that waits for the user, and what each answer stores.

use std::collections::{HashMap, HashSet};

use assent_detect::destination::Destination;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::engine::Settings;
use crate::inspected::{Mark, Stop};
use crate::required::Assessor;
use crate::without::Cut;
use crate::{
    Action, Caller, Effect, Engine, EveryTime, Grant, Id, Inspected, Lifetime, Need, Reason, Record, Refusal,
    Request, Subject, wording,
};

const HOUR: i64 = 60 * 60 * 1000;
/// One answer stores no more grants than this, and no destination longer than this.
const MOST_STORED: usize = 500;

/// An answer to a question.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Choice {
    /// Not this time.
    Deny,
    /// Not this time or any other.
    Never,
    /// This time.
    Once,
    /// For an hour.
    Hour,
    /// In this conversation.
    Chat,
    /// From now on.
    Always,
    /// This time, without the marked parts.
    Without,
    /// Without the marked parts, and swap their classes for stand-ins from now on.
    AlwaysHide,
}

/// A way to allow more than was asked.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Widening {
    /// A whole domain or organisation in place of one address, host or repository.
    Destination { to: Destination },
    /// After reading any source, for one destination or else for the server itself.
    AnySource { destination: Option<Destination> },
}

/// A request that the user must be asked about.
#[derive(Clone, Debug)]
pub struct Question {
    pub(crate) inspected: Box<Inspected>,
    pub(crate) missing: Vec<Need>,
    pub(crate) every_time: Option<EveryTime>,
    /// For each mark, whether a missing need is about it.
    pub(crate) new: Vec<bool>,
    /// What sort each secret is.
    pub(crate) kinds: HashMap<Subject, &'static str>,
    pub(crate) longest_grant: Option<i64>,
    used: Vec<Id>,
}

impl<'a> Cut<'a> {
    pub(crate) fn of(mark: &'a Mark) -> Self {
        Self {
            leaf: mark.leaf,
            span: mark.span.clone(),
            kind: mark.value.as_ref().map_or("quoted passage", |value| value.kind),
            value: mark.value.as_ref(),
            source: mark.seen.first().map(|(source, _)| source),
        }
    }
}

impl Question {
    /// The request as it would be sent, with real values in place of stand-ins.
    pub fn request(&self) -> &Request {
        &self.inspected.request
    }

    /// The needs that no grant covers.
    pub fn missing(&self) -> &[Need] {
        &self.missing
    }

    /// Why it would ask even if they were all granted.
    pub fn every_time(&self) -> Option<EveryTime> {
        self.every_time
    }

    /// What to log.
    pub fn record(&self) -> Record {
        Record::of(&self.inspected, self.used.clone())
    }

    /// The refusal to give the caller when the user says no.
    pub fn denial(&self) -> Refusal {
        Refusal::new(&self.inspected, Reason::Denied { what: wording::vaguely(&self.newest()) })
    }

    /// The answers that make sense.
    pub fn choices(&self) -> Vec<Choice> {
        let short = |need: &Need| need.destination().is_none_or(|place| place.value.len() <= MOST_STORED);
        let fits = self.missing.len() <= MOST_STORED && self.missing.iter().all(short);
        let lasts = fits && self.every_time.is_none() && self.longest_grant != Some(0);
        let cuts = !self.cuts().is_empty();
        let choices = [
            (Choice::Deny, true),
            (Choice::Never, fits && !self.forbidden().is_empty()),
            (Choice::Once, true),
            (Choice::Hour, lasts),
            (Choice::Chat, lasts && matches!(self.request().caller, Caller::Chat { .. })),
            (Choice::Always, lasts),
            (Choice::Without, cuts),
            (Choice::AlwaysHide, cuts && self.inspected.is_delivery()),
        ];
        choices.into_iter().filter_map(|(choice, offered)| offered.then_some(choice)).collect()
    }

    /// The most specific of the missing needs: what the question leads with, and what "never" forbids.
    pub(crate) fn newest(&self) -> Vec<&Need> {
        let reached = self.missing.iter().filter(|need| matches!(need, Need::Reach { .. }));
        let reached: HashSet<_> = reached.filter_map(Need::destination).collect();
        let rank = |need: &Need| match need {
            Need::Flow { destination, .. } if reached.contains(destination) => 0,
            Need::Reach { .. } => 1,
            Need::Flow { .. } => 2,
            Need::Share { .. } => 3,
            Need::AfterReading { .. } => 4,
            Need::Tool { .. } => 5,
        };
        let best = self.missing.iter().map(rank).min();
        self.missing.iter().filter(|need| Some(rank(need)) == best).collect()
    }

    /// What "never" would forbid. It is the whole tool only if nothing else is in question.
    pub(crate) fn forbidden(&self) -> Vec<Need> {
        let Request { recipient, action, .. } = self.request();
        let newest = self.newest();
        let only_the_tool = match newest[..] {
            [] => self.every_time == Some(EveryTime::Tool),
            [Need::Tool { .. }] => self.every_time != Some(EveryTime::StandIn),
            _ => false,
        };
        match action {
            Action::Tool { name } if only_the_tool => {
                vec![Need::Tool { server: recipient.id().clone(), tool: name.clone(), pin: None }]
            }
            _ => newest.into_iter().filter(|need| !matches!(need, Need::Tool { .. })).cloned().collect(),
        }
    }

    /// The composed links that lead somewhere new.
    pub(crate) fn new_links(&self) -> impl Iterator<Item = &Stop> {
        let new: HashSet<_> = self.missing.iter().filter_map(Need::destination).collect();
        self.inspected.stops.iter().filter(move |stop| stop.link.is_some() && new.contains(&stop.destination))
    }

    /// What "send without" leaves out.
    pub(crate) fn cuts(&self) -> Vec<Cut<'_>> {
        let marks = self.inspected.marks.iter().zip(&self.new).filter(|(_, new)| **new);
        let links = self.new_links().filter_map(|stop| stop.link.clone());
        let links = links.map(|(leaf, span)| Cut { leaf, span, kind: "link", value: None, source: None });
        marks.map(|(mark, _)| Cut::of(mark)).chain(links).collect()
    }
}

impl Engine {
    pub(crate) fn question(
        &self,
        inspected: Inspected,
        missing: Vec<Need>,
        every_time: Option<EveryTime>,
        used: Vec<Id>,
        settings: &Settings,
    ) -> Question {
        let assessor = Assessor { rules: &settings.rules, keys: &self.keys, inspected: &inspected };
        let subjects: HashSet<&Subject> = missing.iter().filter_map(Need::subject).collect();
        let restored = inspected.past.restored.iter().filter(|_| every_time == Some(EveryTime::StandIn));
        let restored: HashSet<&str> = restored.map(|hidden| hidden.value.text.as_str()).collect();
        let mut kinds = HashMap::new();
        let new = inspected.marks.iter().map(|mark| {
            let subject = assessor.value(mark).filter(|subject| subjects.contains(subject));
            let quote = assessor
                .quoted(mark)
                .first()
                .map(|source| Subject::Quote { source: assessor.canonical(source).clone() });
            let is_new = subject.is_some()
                || quote.is_some_and(|quote| subjects.contains(&quote))
                || mark.value.as_ref().is_some_and(|value| restored.contains(value.text.as_str()));
            if let (Some(secret @ Subject::Secret { .. }), Some(value)) = (subject, &mark.value) {
                kinds.insert(secret, value.kind);
            }
            is_new
        });
        let (new, longest_grant) = (new.collect(), settings.longest_grant());
        Question { inspected: Box::new(inspected), missing, every_time, new, kinds, longest_grant, used }
    }

    /// The grants that an answer stands for. The host stores them, passes them to [`Engine::add_grants`],
    /// and then acts on the answer. A choice or a widening that was not offered gives nothing.
    pub fn grants_for(
        &self,
        question: &Question,
        choice: Choice,
        widenings: &[Widening],
        now: i64,
    ) -> Vec<Grant> {
        let until = |span: i64| Lifetime::Until {
            time: now + question.longest_grant.map_or(span, |most| most.min(span)),
        };
        let (effect, lifetime) = match (choice, &question.request().caller) {
            _ if !question.choices().contains(&choice) => return Vec::new(),
            (Choice::Never, _) => (Effect::Never, Lifetime::Always),
            (Choice::AlwaysHide, _) => (Effect::Hide, Lifetime::Always),
            (Choice::Hour, _) => (Effect::Allow, until(HOUR)),
            (Choice::Always, _) => (Effect::Allow, question.longest_grant.map_or(Lifetime::Always, until)),
            (Choice::Chat, Caller::Chat { chat, .. }) => {
                (Effect::Allow, Lifetime::Chat { chat: chat.clone() })
            }
            _ => return Vec::new(),
        };
        let needs: indexmap::IndexSet<Need> = match effect {
            Effect::Never => question.forbidden().into_iter().collect(),
            Effect::Hide => {
                question.missing.iter().map(|need| need.general().unwrap_or_else(|| need.clone())).collect()
            }
            Effect::Allow => question.missing.iter().map(|need| widen(need, widenings)).collect(),
        };
        let grants = needs.into_iter().map(|need| Grant {
            kind: need
                .subject()
                .and_then(|subject| question.kinds.get(subject))
                .map(|kind| (*kind).to_owned()),
            ..self.grant(need, effect, lifetime.clone(), now)
        });
        grants.collect()
    }
}

/// The ways in which the user may widen one need. A secret is never granted more widely than asked.
pub(crate) fn widenings(need: &Need) -> Vec<Widening> {
    let secret = matches!(need.subject(), Some(Subject::Secret { .. }));
    let destination = need.destination().filter(|_| !secret).and_then(Destination::widened);
    let any_source = matches!(need, Need::AfterReading { source: Some(_), .. })
        .then(|| Widening::AnySource { destination: need.destination().cloned() });
    destination.map(|to| Widening::Destination { to }).into_iter().chain(any_source).collect()
}

fn widen(need: &Need, chosen: &[Widening]) -> Need {
    let applied = widenings(need).into_iter().filter(|offered| chosen.contains(offered));
    applied.fold(need.clone(), |need, widening| match widening {
        Widening::Destination { to } => need.towards(to),
        Widening::AnySource { .. } => need.general().unwrap_or(need),
    })
}
