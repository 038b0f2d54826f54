//! The classes of data that Assent asks about.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// A class of data. It is written as a plain string: `government-id`, or a custom class's name.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
#[serde(into = "String", try_from = "String")]
#[ts(type = "string")]
pub enum Class {
    /// Passwords, tokens and private keys.
    Secret,
    /// Cards and bank accounts.
    Financial,
    /// Numbers that a state gives to a person.
    GovernmentId,
    /// Somebody's conditions, medicines and medical records.
    Health,
    /// E-mail addresses and phone numbers.
    Contact,
    /// Street addresses and coordinates.
    Location,
    /// Names of people.
    Name,
    /// Binary or opaque content, which cannot be inspected.
    Unreadable,
    /// A class that the user defined.
    Custom(String),
}

/// A class was given no name.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("A class needs a name.")]
pub struct EmptyClassName;

impl Class {
    /// Every class but the user's own.
    pub const BUILT_IN: [Class; 8] = [
        Class::Secret,
        Class::Financial,
        Class::GovernmentId,
        Class::Health,
        Class::Contact,
        Class::Location,
        Class::Name,
        Class::Unreadable,
    ];

    /// The name that users, policies and logs know the class by.
    pub fn as_str(&self) -> &str {
        match self {
            Class::Secret => "secret",
            Class::Financial => "financial",
            Class::GovernmentId => "government-id",
            Class::Health => "health",
            Class::Contact => "contact",
            Class::Location => "location",
            Class::Name => "name",
            Class::Unreadable => "unreadable",
            Class::Custom(name) => name,
        }
    }
}

impl fmt::Display for Class {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl FromStr for Class {
    type Err = EmptyClassName;

    fn from_str(name: &str) -> Result<Self, EmptyClassName> {
        if name.trim().is_empty() {
            return Err(EmptyClassName);
        }
        let built_in = Class::BUILT_IN.into_iter().find(|class| class.as_str() == name);
        Ok(built_in.unwrap_or_else(|| Class::Custom(name.to_owned())))
    }
}

impl TryFrom<String> for Class {
    type Error = EmptyClassName;

    fn try_from(name: String) -> Result<Self, EmptyClassName> {
        name.parse()
    }
}

impl From<Class> for String {
    fn from(class: Class) -> String {
        class.as_str().to_owned()
    }
}
