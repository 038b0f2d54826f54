//! Needs, grants and questions in words.

mod lead;
mod summary;

use assent_detect::{Class, plural};
use indexmap::{IndexMap, IndexSet};

pub use summary::{Group, Line, Marked, Offer, Part, Summary, Topic};

use crate::{Effect, Grant, Id, Need, Recipient, Source, Subject};

/// Gives the name that the user knows a server, app or model by.
pub type Names<'a> = &'a dyn Fn(&Id) -> String;

/// "a", "a and b", "a, b and c", and past `most` of them "a, b and 4 more".
fn list(items: impl IntoIterator<Item = String>, most: usize) -> String {
    let mut items: Vec<String> = items.into_iter().collect::<IndexSet<_>>().into_iter().collect();
    if items.len() > most {
        let more = items.len() - (most - 1);
        items.truncate(most - 1);
        items.push(format!("{more} more"));
    }
    match items.pop() {
        Some(last) if !items.is_empty() => format!("{} and {last}", items.join(", ")),
        last => last.unwrap_or_default(),
    }
}

/// "2 e-mail addresses", "a card number": one phrase for each kind.
fn counted<'a>(kinds: impl IntoIterator<Item = &'a str>) -> impl Iterator<Item = String> {
    let mut counts: IndexMap<&str, usize> = IndexMap::new();
    kinds.into_iter().for_each(|kind| *counts.entry(kind).or_default() += 1);
    counts.into_iter().map(|(kind, count)| plural(kind, count))
}

fn capital(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

fn class(class: &Class) -> String {
    match class {
        Class::Secret => "secrets",
        Class::Financial => "financial data",
        Class::GovernmentId => "government ids",
        Class::Health => "health data",
        Class::Contact => "contact details",
        Class::Location => "locations",
        Class::Name => "people's names",
        Class::Unreadable => "unreadable content",
        Class::Custom(name) => return format!("“{name}” data"),
    }
    .to_owned()
}

impl Source {
    /// "Notes", or "GitHub (acme/api)".
    pub fn name(&self, names: Names<'_>) -> String {
        let scope = self.scope.as_ref().map(|scope| format!(" ({scope})"));
        format!("{}{}", names(&self.server), scope.unwrap_or_default())
    }
}

impl Subject {
    /// `kind` is what sort of secret it is, if that is known.
    fn phrase(&self, kind: Option<&str>, names: Names<'_>) -> String {
        match self {
            Self::Secret { value } => {
                format!("one {} (#{})", kind.unwrap_or("secret"), value.as_str().get(..4).unwrap_or_default())
            }
            Self::Class { class: name } => class(name),
            Self::Quote { source } => format!("text from {}", source.name(names)),
        }
    }
}

impl Need {
    /// What allowing this means: "Send financial data to ana@partner.example through Mail".
    pub fn sentence(&self, names: Names<'_>) -> String {
        capital(&self.clause(&self.object(None, names), names))
    }

    /// What is sent or was read.
    fn object(&self, kind: Option<&str>, names: Names<'_>) -> String {
        match (self.subject(), self.source()) {
            (Some(subject), _) => subject.phrase(kind, names),
            (None, Some(source)) => source.name(names),
            (None, None) => "anything".to_owned(),
        }
    }

    /// The need with `object` for what is sent or was read, so that several can share a sentence.
    fn clause(&self, object: &str, names: Names<'_>) -> String {
        let recipient = names(self.recipient().id());
        match self {
            Self::Tool { tool, .. } => format!("use “{tool}” on {recipient}"),
            Self::Share { recipient: Recipient::Server { .. }, .. } => {
                format!("send {object} to {recipient}")
            }
            Self::Share { .. } => format!("show {object} to {recipient}"),
            Self::Reach { destination, .. } => format!("reach {destination} through {recipient}"),
            Self::Flow { destination, .. } => format!("send {object} to {destination} through {recipient}"),
            Self::AfterReading { destination: Some(destination), .. } => {
                format!("write to {destination} through {recipient} after reading {object}")
            }
            Self::AfterReading { .. } => format!("write to {recipient} after reading {object}"),
        }
    }
}

impl Grant {
    /// What the grant does, without its lifetime: "Never send health data to Search".
    pub fn sentence(&self, names: Names<'_>) -> String {
        let object = self.need.object(self.kind.as_deref(), names);
        match self.effect {
            Effect::Allow => capital(&self.need.clause(&object, names)),
            Effect::Never => format!("Never {}", self.need.clause(&object, names)),
            Effect::Hide => format!("Hide {object} from {}", names(self.need.recipient().id())),
        }
    }
}

/// Needs for a caller to read: their sort, and no value, destination or source.
pub(crate) fn vaguely(needs: &[&Need]) -> String {
    let subjects = needs.iter().filter_map(|need| need.subject());
    let carried = list(
        subjects.map(|subject| subject.class().map_or("text quoted from another source".into(), class)),
        4,
    );
    match needs.first() {
        None => "this call".to_owned(),
        Some(Need::Tool { .. }) => "this tool".to_owned(),
        Some(Need::Share { .. }) => format!("sharing {carried} with this recipient"),
        Some(Need::Reach { .. }) => "this destination".to_owned(),
        Some(Need::Flow { .. }) => format!("sending {carried} to this destination"),
        Some(Need::AfterReading { .. }) => "writing there after what was read earlier".to_owned(),
    }
}

/// Tells a caller what was left out of its request, or hidden in a result.
pub(crate) fn left_out(kinds: &[&'static str], hidden: bool) -> Option<String> {
    kinds.first()?;
    let what = list(counted(kinds.iter().copied()), 6);
    Some(if hidden {
        format!(
            "Assent replaced {what} with stand-ins that start with ASSENT_HIDDEN_. Copy a stand-in unchanged into a \
             tool call through Assent to use its value. Any other tool gets only the stand-in."
        )
    } else {
        format!("The user had Assent send this call without {what}, putting “[removed]” in each place.")
    })
}
