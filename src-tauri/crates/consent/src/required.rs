//! What an inspected request needs: the five rows of the rules, in one place.

use assent_detect::Class;
use assent_detect::destination::{Destination, Kind};
use indexmap::IndexSet;

use crate::inspected::{Mark, Sensitive};
use crate::keys::Keys;
use crate::rules::EVERYDAY;
use crate::{Action, Inspected, Level, Need, Reason, Recipient, Rules, Source, Subject};

/// A request may pair this many destinations with what it carries and what was read.
const MOST_PAIRS: usize = 100_000;

/// Why a request asks whatever has been granted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EveryTime {
    /// The tool's level is "always ask".
    Tool,
    /// This call's arguments delete or write, as a statement or an HTTP method can.
    Arguments,
    /// Strict mode is on and the call changes something.
    Strict,
    /// A hidden value would go to a server that it did not come from.
    StandIn,
}

/// What a request needs.
#[derive(Default)]
pub(crate) struct Required {
    pub needs: IndexSet<Need>,
    /// Needs that nobody is asked about, though a "never" or an "always hide" still holds for them.
    pub waived: IndexSet<Need>,
    pub every_time: Option<EveryTime>,
}

/// What a request carries, before it is known where to.
#[derive(PartialEq, Eq, Hash)]
enum Carried<'a> {
    /// A value, and the sources that returned it.
    Value(Subject, Vec<&'a Source>),
    /// Text that each of these sources returned.
    Quote(Vec<&'a Source>),
}

/// Works out needs under one set of rules.
pub(crate) struct Assessor<'a> {
    pub rules: &'a Rules,
    pub keys: &'a Keys,
    pub inspected: &'a Inspected,
}

impl<'a> Assessor<'a> {
    pub(crate) fn required(&self) -> Result<Required, Reason> {
        let Inspected { request, marks, .. } = self.inspected;
        let mut required = Required::default();
        let share = |subject| Need::Share { recipient: request.recipient.clone(), subject };
        if !matches!(request.recipient, Recipient::Server { .. }) {
            let reader = self.rules.readers.get(request.recipient.id()).ok_or(Reason::UnknownRecipient)?;
            for subject in marks.iter().filter_map(|mark| self.value(mark)) {
                let picked = subject.class().is_some_and(|class| reader.classes.contains(class));
                if picked || reader.contained { &mut required.waived } else { &mut required.needs }
                    .insert(share(subject));
            }
            return Ok(required);
        }
        let server = self.rules.servers.get(request.recipient.id()).ok_or(Reason::UnknownRecipient)?;
        self.tool(&mut required)?;
        let carried = self.carried(marks);
        let shares = carried.iter().filter_map(|carried| self.subject(carried, None)).map(share);
        required.waived.extend(carried.iter().filter_map(|carried| match carried {
            Carried::Value(subject, _) => Some(share(subject.clone())),
            Carried::Quote(_) => None,
        }));
        if server.contained {
            required.waived.extend(shares);
        } else {
            required.needs.extend(shares);
            self.destinations(&carried, &mut required)?;
        }
        let foreign =
            |source: &Option<Source>| source.as_ref().is_none_or(|s| s.server != *request.recipient.id());
        if self.inspected.past.restored.iter().any(|hidden| foreign(&hidden.source)) {
            required.every_time = Some(EveryTime::StandIn);
        }
        Ok(required)
    }

    fn tool(&self, required: &mut Required) -> Result<(), Reason> {
        let request = &self.inspected.request;
        let Action::Tool { name } = &request.action else { return Ok(()) };
        let tool = self.rules.tool(request).ok_or(Reason::UnknownTool)?;
        let need = Need::Tool {
            server: request.recipient.id().clone(),
            tool: name.clone(),
            pin: Some(tool.pin.clone()),
        };
        let level = tool.level.max(self.inspected.least);
        required.every_time = match level {
            Level::Off => return Err(Reason::ToolOff),
            Level::AlwaysAsk if tool.level == level => Some(EveryTime::Tool),
            Level::AlwaysAsk => Some(EveryTime::Arguments),
            Level::Change if self.rules.strict => Some(EveryTime::Strict),
            Level::Change | Level::Read => None,
        };
        if level == Level::Change { &mut required.needs } else { &mut required.waived }.insert(need);
        Ok(())
    }

    fn destinations(&self, carried: &IndexSet<Carried<'a>>, required: &mut Required) -> Result<(), Reason> {
        let Required { needs, waived, .. } = required;
        let Inspected { request, stops, past, talks, .. } = self.inspected;
        let server = request.recipient.id();
        let reads = past.reads.iter().map(|(source, _)| source.as_ref());
        let reads: Vec<_> =
            reads.filter(|source| source.is_none_or(|source| !self.rules.is_public(source))).collect();
        let after = |source: Option<&Source>, destination: Option<&Destination>| Need::AfterReading {
            server: server.clone(),
            source: source.map(|source| self.canonical(source).clone()),
            destination: destination.cloned(),
        };
        let (mut paired, mut reworded) = (IndexSet::new(), IndexSet::new());
        for stop in stops {
            let destination = &stop.destination;
            let reach = Need::Reach { server: server.clone(), destination: destination.clone() };
            if stop.hit && !self.rules.strict { &mut *waived } else { &mut *needs }.insert(reach);
            let in_link = stop.link.as_ref().map(|link| self.carried(self.inspected.marks_within(link)));
            if in_link.is_some() || paired.insert(destination) {
                let subjects = in_link.as_ref().unwrap_or(carried).iter();
                let subjects = subjects.filter_map(|carried| self.subject(carried, Some(destination)));
                // Nearly every message names somebody, so names are asked about once for the server.
                needs.extend(subjects.filter(|subject| subject.class() != Some(&Class::Name)).map(
                    |subject| Need::Flow {
                        server: server.clone(),
                        subject,
                        destination: destination.clone(),
                    },
                ));
            }
            if stop.composed && reworded.insert(destination) {
                let elsewhere = reads
                    .iter()
                    .filter(|read| read.is_none_or(|read| !self.is_home(read, Some(destination))));
                needs.extend(elsewhere.map(|source| after(*source, Some(destination))));
            }
            if needs.len() > MOST_PAIRS {
                return Err(Reason::TooLarge);
            }
        }
        if *talks && !stops.iter().any(|stop| stop.named) {
            let elsewhere = reads.iter().filter(|read| read.is_none_or(|read| !self.is_home(read, None)));
            needs.extend(elsewhere.map(|source| after(*source, None)));
        }
        Ok(())
    }

    /// Whether text from `source` would only go back there: to the same server and, if it is passed
    /// on, to the same folder, repository or channel.
    fn is_home(&self, source: &Source, destination: Option<&Destination>) -> bool {
        source.server == *self.inspected.request.recipient.id()
            && destination.is_none_or(|destination| source.scope.as_ref() == Some(destination))
    }

    /// Two contained servers that read the same folder, as a file server and a git server do, are
    /// one source. The first of them stands for both.
    pub(crate) fn canonical<'s>(&'s self, source: &'s Source) -> &'s Source {
        let is_local = |source: &Source| {
            source
                .scope
                .as_ref()
                .is_some_and(|scope| scope.kind == Kind::Folder && scope.value.starts_with('/'))
                && self.rules.servers.get(&source.server).is_some_and(|server| server.contained)
        };
        if !is_local(source) {
            return source;
        }
        let mut reads = self.inspected.past.reads.iter().filter_map(|(read, _)| read.as_ref());
        reads.find(|read| read.scope == source.scope && is_local(read)).unwrap_or(source)
    }

    fn is_harmless(&self, mark: &Mark) -> bool {
        !self.rules.harmless.is_empty()
            && mark
                .value
                .as_ref()
                .is_some_and(|value| self.rules.harmless.contains(&self.keys.value(&value.text)))
    }

    /// The class or secret that a mark stands for.
    pub(crate) fn value(&self, mark: &Mark) -> Option<Subject> {
        let value = mark.value.as_ref().filter(|_| !self.is_harmless(mark))?;
        Some(match value.class {
            Class::Secret => Subject::Secret { value: self.keys.value(&value.text) },
            ref class => Subject::Class { class: class.clone() },
        })
    }

    /// The sources that a mark quotes, unless what it says is public.
    pub(crate) fn quoted(&self, mark: &'a Mark) -> Vec<&'a Source> {
        let sources = mark.seen.iter().map(|(source, _)| source);
        // Many sources know the same names, places and conditions, so one of them alone is no quote.
        let common = |value: &Sensitive| matches!(value.class, Class::Name | Class::Location | Class::Health);
        let open = sources.clone().any(|source| self.rules.is_public(source))
            || self.is_harmless(mark)
            || mark.value.as_ref().is_some_and(common);
        if open { Vec::new() } else { sources.collect() }
    }

    fn carried(&self, marks: &'a [Mark]) -> IndexSet<Carried<'a>> {
        let seen = |mark: &'a Mark| mark.seen.iter().map(|(source, _)| source).collect();
        let values = marks.iter().filter_map(|mark| Some(Carried::Value(self.value(mark)?, seen(mark))));
        let quotes = marks.iter().map(|mark| self.quoted(mark)).filter(|sources| !sources.is_empty());
        values.chain(quotes.map(Carried::Quote)).collect()
    }

    /// What `carried` is to a destination, or to the server itself. Text that it has already is nothing new.
    fn subject(&self, carried: &Carried<'_>, destination: Option<&Destination>) -> Option<Subject> {
        let goes_home = |sources: &[&Source]| sources.iter().any(|source| self.is_home(source, destination));
        match carried {
            Carried::Value(subject, sources) => {
                // A write that names no destination may still publish, and graver classes ask even on their way back.
                let harmless = subject.class().is_some_and(|class| EVERYDAY.contains(class))
                    && (!self.inspected.writes || self.inspected.stops.iter().any(|stop| stop.named));
                // Searching for somebody by name is what an address book or a mailbox is for.
                let looked_up = subject.class() == Some(&Class::Name)
                    && sources.is_empty()
                    && !self.inspected.writes
                    && self.rules.tool(&self.inspected.request).is_some_and(|tool| tool.nature.looks_up());
                (!(looked_up || harmless && goes_home(sources))).then(|| subject.clone())
            }
            Carried::Quote(sources) if goes_home(sources) => None,
            Carried::Quote(sources) => {
                sources.first().map(|source| Subject::Quote { source: self.canonical(source).clone() })
            }
        }
    }
}
