//! The one sentence that a question leads with.

use std::collections::HashSet;

use super::{Names, capital, counted, list};
use crate::inspected::Mark;
use crate::{Action, Need, Question, Source};

impl Question {
    /// What is new: "Send 2 e-mail addresses from Notes to ana@partner.example through Mail?"
    pub fn sentence(&self, names: Names<'_>) -> String {
        let request = self.request();
        let recipient = names(request.recipient.id());
        let newest = self.newest();
        let places = list(newest.iter().filter_map(|need| need.destination()).map(ToString::to_string), 3);
        let carried = self.carried(names);
        let through =
            if places.is_empty() { recipient.clone() } else { format!("{places} through {recipient}") };
        let is_link = |need: &&Need| {
            self.inspected
                .stops
                .iter()
                .all(|stop| stop.link.is_some() || Some(&stop.destination) != need.destination())
        };
        let clause = match (newest.first(), &request.action) {
            _ if self.inspected.is_delivery() => format!("show {carried} to {recipient}"),
            (Some(need @ Need::Reach { .. }), _) if is_link(need) => format!("send a link to {through}"),
            _ if !carried.is_empty() => format!("send {carried} to {through}"),
            (Some(Need::Reach { .. }), _) if !self.inspected.writes => format!("open {through}"),
            (Some(Need::Reach { .. }), Action::Tool { name })
                if self.every_time.is_some() || !self.inspected.talks =>
            {
                format!("use “{name}” on {through}")
            }
            (Some(Need::Reach { .. }), _) => format!("write to {through}"),
            (Some(Need::AfterReading { .. }), action) => {
                let read = list(newest.iter().map(|need| need.object(None, names)), 3);
                let verb = match action {
                    Action::Tool { name } if self.every_time.is_some() => format!("use “{name}” on"),
                    _ if self.inspected.writes => "write to".to_owned(),
                    _ if places.is_empty() => "ask".to_owned(),
                    _ => "open".to_owned(),
                };
                format!("{verb} {through} after reading {read}")
            }
            (_, Action::Tool { name }) => format!("use “{name}” on {recipient}"),
            _ => format!("send this to {recipient}"),
        };
        format!("{}?", capital(&clause))
    }

    /// "2 e-mail addresses from Notes", or nothing if no mark is new.
    fn carried(&self, names: Names<'_>) -> String {
        let marks = self.inspected.marks.iter().zip(&self.new).filter(|(_, new)| **new).map(|(mark, _)| mark);
        let marks: Vec<&Mark> = marks.collect();
        let mut distinct = HashSet::new();
        let values = marks.iter().filter_map(|mark| mark.value.as_ref());
        let mut values: Vec<_> =
            values.filter(|value| distinct.insert((&value.class, &value.text))).collect();
        values.sort_by_key(|value| &value.class);
        let mut what: Vec<String> = counted(values.iter().map(|value| value.kind)).collect();
        let origin = |mark: &Mark| -> Option<Source> {
            mark.seen.first().map(|(source, _)| source).or(self.inspected.past.source.as_ref()).cloned()
        };
        let sources: indexmap::IndexSet<Source> = marks.iter().filter_map(|mark| origin(mark)).collect();
        let from = list(sources.iter().map(|source| source.name(names)), 3);
        // A value inside a quote came from the quote's source, but one beside it may be the caller's own.
        let mut quoted_to = (0, 0);
        let all_traced = marks.iter().all(|mark| {
            if mark.value.is_none() {
                quoted_to = quoted_to.max((mark.leaf, mark.span.end));
            }
            origin(mark).is_some() || (mark.leaf, mark.span.start) < quoted_to
        });
        if from.is_empty() {
            list(what, 3)
        } else if all_traced && !what.is_empty() {
            format!("{} from {from}", list(what, 3))
        } else {
            what = [list(what, 3), format!("text from {from}")]
                .into_iter()
                .filter(|part| !part.is_empty())
                .collect();
            what.join(" with ")
        }
    }
}
