//! Whom a server passes data on to, and where it reads from.

mod arguments;
mod folder;
mod links;
mod resemblance;
mod roles;
mod shapes;
#[cfg(test)]
mod tests;

use std::fmt;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use arguments::{Addressing, Hints, Target};
pub use links::{Link, links};

/// The sorts of destination.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "DestinationKind")]
pub enum Kind {
    /// An e-mail address.
    Email,
    /// A phone number.
    Phone,
    /// A bank account, a wallet or a payee.
    Account,
    /// Somebody known by a name or an id.
    Person,
    /// The host of a URL.
    Host,
    /// A code repository.
    Repository,
    /// A channel, room or conversation.
    Channel,
    /// A folder of files.
    Folder,
    /// Any other container: a project, bucket, board or calendar.
    Space,
    /// One page, ticket or message.
    Item,
    /// The public.
    Anyone,
    /// Every host and address in a domain. Only a widened grant names one.
    Domain,
    /// Every repository of one owner. Only a widened grant names one.
    Organisation,
}

/// One destination, normalised so that two spellings of it are equal.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
pub struct Destination {
    /// Its sort.
    pub kind: Kind,
    /// Its name.
    pub value: String,
}

/// Anyone can have an address at these, so a grant for the domain would be a grant for everyone.
#[rustfmt::skip]
const OPEN_MAIL: &[&str] = &[
    "gmail", "googlemail", "outlook", "hotmail", "live", "msn", "yahoo", "icloud", "me", "aol", "proton",
    "protonmail", "pm", "gmx", "web", "mail", "yandex", "zoho", "fastmail", "qq", "163", "tutanota",
];

impl Destination {
    /// A destination whose value is already normalised.
    pub fn new(kind: Kind, value: impl Into<String>) -> Self {
        Self { kind, value: value.into() }
    }

    /// The domain name of an address or a host.
    fn domain(&self) -> Option<&str> {
        let name = match self.kind {
            Kind::Email => self.value.rsplit_once('@')?.1,
            Kind::Host => self.value.split(':').next()?,
            _ => return None,
        };
        let plain = name.chars().all(|c| c.is_alphanumeric() || "-._".contains(c));
        (plain && name.len() <= 253 && !name.ends_with(|c: char| c.is_ascii_digit())).then_some(name)
    }

    /// Whether this is the computer of whoever follows a link to it.
    pub fn is_local(&self) -> bool {
        self.kind == Kind::Host && matches!(self.value.split(':').next(), Some("localhost" | "127.0.0.1"))
    }

    /// Whether this is a host by a public name, and so no address, port or name of a private network.
    pub fn is_on_the_internet(&self) -> bool {
        let private = ["localhost", "local", "internal", "intranet", "lan", "home", "corp", "arpa", "test"];
        let ending = self.domain().filter(|name| *name == self.value).and_then(|name| name.rsplit_once('.'));
        ending.is_some_and(|(_, ending)| !private.contains(&ending))
    }

    /// The wider destinations that include this one, the narrowest first.
    pub fn wider(&self) -> Vec<Self> {
        if let (Kind::Repository, Some((owner, _))) = (self.kind, self.value.rsplit_once('/')) {
            return vec![Self::new(Kind::Organisation, owner)];
        }
        let parents = std::iter::successors(self.domain(), |name| Some(name.split_once('.')?.1));
        parents.filter(|name| name.contains('.')).map(|name| Self::new(Kind::Domain, name)).collect()
    }

    /// The wider destination worth offering: the owner of a repository, or a domain that has one owner.
    pub fn widened(&self) -> Option<Self> {
        let Some(name) = self.domain() else { return self.wider().pop() };
        let registered = psl::domain_str(name)?;
        let open = self.kind == Kind::Email && OPEN_MAIL.contains(&registered.split('.').next()?);
        (!open).then(|| Self::new(Kind::Domain, registered))
    }

    /// A form fit for a plain file: enough to recognise the destination, too little to use it.
    pub fn masked(&self) -> String {
        let value = &self.value;
        let initial = || value.chars().take(1).chain(['…']).collect::<String>();
        let registered = self.domain().map(|name| (name, psl::domain_str(name).unwrap_or(name)));
        match (self.kind, registered) {
            (Kind::Email, Some((_, registered))) => format!("{}@{registered}", initial()),
            // Data can be smuggled in a subdomain.
            (Kind::Host, Some((name, registered))) if name != registered => format!("….{registered}"),
            (Kind::Host, _) if !value.contains('@') => value.clone(),
            (Kind::Phone | Kind::Account, _) if value.len() >= 8 => {
                format!("…{}", &value[value.ceil_char_boundary(value.len() - 3)..])
            }
            (Kind::Email | Kind::Host | Kind::Phone | Kind::Account | Kind::Person, _) => initial(),
            _ if value.len() > 80 || value.contains('@') => initial(),
            _ => self.to_string(),
        }
    }
}

/// The destination as a sentence names it.
impl fmt::Display for Destination {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let value = &self.value;
        match self.kind {
            Kind::Channel => write!(f, "channel {value}"),
            Kind::Folder => write!(f, "folder {value}"),
            Kind::Anyone => f.write_str("the public"),
            Kind::Domain => write!(f, "anyone at {value}"),
            Kind::Organisation => write!(f, "any repository of {value}"),
            _ => f.write_str(value),
        }
    }
}

impl fmt::Debug for Destination {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}({})", self.kind, self.masked())
    }
}
