//! What a request requires before it may go.

use std::fmt;

use assent_detect::Class;
use assent_detect::destination::Destination;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Digest, Id, Recipient};

/// Where text came from.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
pub struct Source {
    /// The server that returned it.
    pub server: Id,
    /// The folder, repository or channel, if the call named one.
    pub scope: Option<Destination>,
}

/// Something that a request carries.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Subject {
    /// One secret, known by its keyed hash.
    Secret { value: Digest },
    /// Values of a class. Secrets as a class can be forbidden or hidden, and never allowed.
    Class { class: Class },
    /// Text quoted from a source.
    Quote { source: Source },
}

/// One thing that the user can allow.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Need {
    /// Using a tool as it was defined when pinned. A "never" has no pin, and so outlasts updates.
    Tool { server: Id, tool: String, pin: Option<String> },
    /// Letting a recipient see something.
    Share { recipient: Recipient, subject: Subject },
    /// Letting a server pass anything on to a destination.
    Reach { server: Id, destination: Destination },
    /// Letting a server pass this on to that destination.
    Flow { server: Id, subject: Subject, destination: Destination },
    /// Writing to a destination, or else to the server itself, with a source fresh in the caller's
    /// mind. No source stands for any source.
    AfterReading { server: Id, source: Option<Source>, destination: Option<Destination> },
}

impl Subject {
    /// The class, unless this is a quote.
    pub fn class(&self) -> Option<&Class> {
        match self {
            Self::Secret { .. } => Some(&Class::Secret),
            Self::Class { class } => Some(class),
            Self::Quote { .. } => None,
        }
    }
}

impl Need {
    /// Whom the need is towards.
    pub fn recipient(&self) -> Recipient {
        match self {
            Self::Share { recipient, .. } => recipient.clone(),
            Self::Tool { server, .. }
            | Self::Reach { server, .. }
            | Self::Flow { server, .. }
            | Self::AfterReading { server, .. } => Recipient::Server { id: server.clone() },
        }
    }

    /// What is carried, if the need is about that.
    pub fn subject(&self) -> Option<&Subject> {
        match self {
            Self::Share { subject, .. } | Self::Flow { subject, .. } => Some(subject),
            _ => None,
        }
    }

    /// The source that is quoted or was read.
    pub fn source(&self) -> Option<&Source> {
        match (self, self.subject()) {
            (Self::AfterReading { source, .. }, _) => source.as_ref(),
            (_, Some(Subject::Quote { source })) => Some(source),
            _ => None,
        }
    }

    /// Where the server passes data on to.
    pub fn destination(&self) -> Option<&Destination> {
        match self {
            Self::Reach { destination, .. } | Self::Flow { destination, .. } => Some(destination),
            Self::AfterReading { destination, .. } => destination.as_ref(),
            Self::Tool { .. } | Self::Share { .. } => None,
        }
    }

    /// The same need towards another destination.
    pub(crate) fn towards(&self, other: Destination) -> Self {
        let mut need = self.clone();
        if let Self::Reach { destination, .. }
        | Self::Flow { destination, .. }
        | Self::AfterReading { destination: Some(destination), .. } = &mut need
        {
            *destination = other;
        }
        need
    }

    /// The same need for any source, any secret or any pin, where there is such a thing.
    pub(crate) fn general(&self) -> Option<Self> {
        let mut need = self.clone();
        match &mut need {
            Self::Tool { pin: pin @ Some(_), .. } => *pin = None,
            Self::AfterReading { source: source @ Some(_), .. } => *source = None,
            Self::Share { subject: subject @ Subject::Secret { .. }, .. }
            | Self::Flow { subject: subject @ Subject::Secret { .. }, .. } => {
                *subject = Subject::Class { class: Class::Secret };
            }
            _ => return None,
        }
        Some(need)
    }

    /// Whether a grant can allow this. Some needs are too wide for anything but a "never".
    pub(crate) fn can_be_allowed(&self) -> bool {
        !matches!(self, Self::Tool { pin: None, .. })
            && self.subject() != Some(&Subject::Class { class: Class::Secret })
    }

    /// The other needs whose grants cover this one.
    pub(crate) fn wider(&self) -> Vec<Self> {
        let destinations = self.destination().map(Destination::wider).unwrap_or_default();
        let mut wider: Vec<Self> = destinations.into_iter().map(|wider| self.towards(wider)).collect();
        let general: Vec<Self> = [self].into_iter().chain(&wider).filter_map(Self::general).collect();
        wider.extend(general);
        wider
    }
}

/// A form that is the same for equal needs and differs for all others.
impl fmt::Display for Need {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = |place: &Destination| format!("{:?}:{}", place.kind, quoted(&place.value));
        let origin = |source: &Source| {
            let scope = source.scope.as_ref().map(|scope| format!(" in {}", place(scope)));
            format!("{}{}", quoted(source.server.as_str()), scope.unwrap_or_default())
        };
        let carried = |subject: &Subject| match subject {
            Subject::Secret { value } => format!("secret {}", value.as_str()),
            Subject::Class { class } => format!("class {}", quoted(class.as_str())),
            Subject::Quote { source } => format!("text from {}", origin(source)),
        };
        write!(f, "{}", quoted(&self.recipient().to_string()))?;
        match self {
            Self::Tool { tool, pin, .. } => {
                write!(f, " tool {}", quoted(tool))?;
                pin.iter().try_for_each(|pin| write!(f, " pinned {}", quoted(pin)))?;
            }
            Self::Share { subject, .. } | Self::Flow { subject, .. } => write!(f, " {}", carried(subject))?,
            Self::Reach { .. } => {}
            Self::AfterReading { source: Some(source), .. } => {
                write!(f, " after reading {}", origin(source))?
            }
            Self::AfterReading { source: None, .. } => write!(f, " after any reading")?,
        }
        self.destination().iter().try_for_each(|destination| write!(f, " to {}", place(destination)))
    }
}

fn quoted(text: &str) -> String {
    let plain = !text.is_empty() && text.bytes().all(|b| b.is_ascii_graphic() && b != b'"');
    if plain { text.to_owned() } else { serde_json::Value::from(text).to_string() }
}
