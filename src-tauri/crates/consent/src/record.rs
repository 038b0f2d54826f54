//! What the log keeps of a decision.

use std::collections::BTreeSet;

use assent_detect::Class;
use assent_detect::destination::Destination;

use crate::{Id, Inspected, Source};

/// What a request carried and where to. Destinations and scopes are for a plain file only as
/// [`Destination::masked`] writes them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Record {
    /// The classes found.
    pub classes: Vec<Class>,
    /// The sources quoted, or for a result the one that it came from.
    pub sources: Vec<Source>,
    /// Where it was addressed.
    pub destinations: Vec<Destination>,
    /// The grants that allowed, hid or forbade it.
    pub grants: Vec<Id>,
}

impl Record {
    pub(crate) fn of(inspected: &Inspected, grants: Vec<Id>) -> Self {
        fn distinct<'a, T: Ord + Clone + 'a>(items: impl Iterator<Item = &'a T>) -> Vec<T> {
            items.collect::<BTreeSet<_>>().into_iter().cloned().collect()
        }
        let quoted = inspected.marks.iter().filter_map(|mark| Some(&mark.seen.first()?.0));
        Self {
            classes: distinct(inspected.marks.iter().filter_map(|mark| Some(&mark.value.as_ref()?.class))),
            sources: distinct(quoted.chain(&inspected.past.source)),
            destinations: distinct(inspected.stops.iter().map(|stop| &stop.destination)),
            grants,
        }
    }

    /// The destinations in a form fit for a plain file, such as `a…@partner.example`.
    pub fn masked_destinations(&self) -> Vec<String> {
        self.destinations.iter().map(Destination::masked).collect()
    }
}
