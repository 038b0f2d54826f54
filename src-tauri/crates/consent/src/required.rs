//! What an inspected request needs: the five rows of the rules, in one place.

use assent_detect::Class;
use assent_detect::destination::Destination;
use indexmap::IndexSet;

use crate::inspected::Mark;
use crate::keys::Keys;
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
    Value(Subject),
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
        if server.contained {
            required.waived.extend(shares);
        } else {
            required.needs.extend(shares);
            self.destinations(&carried, &mut required.needs)?;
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

    fn destinations(
        &self,
        carried: &IndexSet<Carried<'a>>,
        needs: &mut IndexSet<Need>,
    ) -> Result<(), Reason> {
        let Inspected { request, stops, past, talks, .. } = self.inspected;
        let server = request.recipient.id();
        let reads = past.reads.iter().map(|(source, _)| source.as_ref());
        let reads: Vec<_> =
            reads.filter(|source| source.is_none_or(|source| !self.rules.is_public(source))).collect();
        let after = |source: Option<&Source>, destination: Option<&Destination>| Need::AfterReading {
            server: server.clone(),
            source: source.cloned(),
            destination: destination.cloned(),
        };
        let (mut paired, mut reworded) = (IndexSet::new(), IndexSet::new());
        for stop in stops {
            let destination = &stop.destination;
            needs.insert(Need::Reach { server: server.clone(), destination: destination.clone() });
            let in_link = stop.link.as_ref().map(|link| self.carried(self.inspected.marks_within(link)));
            if in_link.is_some() || paired.insert(destination) {
                let subjects = in_link.as_ref().unwrap_or(carried).iter();
                needs.extend(subjects.filter_map(|carried| self.subject(carried, Some(destination))).map(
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
        if *talks && paired.is_empty() {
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
        let open = sources.clone().any(|source| self.rules.is_public(source)) || self.is_harmless(mark);
        if open { Vec::new() } else { sources.collect() }
    }

    fn carried(&self, marks: &'a [Mark]) -> IndexSet<Carried<'a>> {
        let values = marks.iter().filter_map(|mark| self.value(mark)).map(Carried::Value);
        let quotes = marks.iter().map(|mark| self.quoted(mark)).filter(|sources| !sources.is_empty());
        values.chain(quotes.map(Carried::Quote)).collect()
    }

    /// What `carried` is to a destination, or to the server itself. Text that it has already is nothing new.
    fn subject(&self, carried: &Carried<'_>, destination: Option<&Destination>) -> Option<Subject> {
        match carried {
            Carried::Value(subject) => Some(subject.clone()),
            Carried::Quote(sources) if sources.iter().any(|source| self.is_home(source, destination)) => None,
            Carried::Quote(sources) => {
                sources.first().map(|source| Subject::Quote { source: (*source).clone() })
            }
        }
    }
}
