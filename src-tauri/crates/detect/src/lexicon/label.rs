//! Labels: the words, keys and column headings that say what a value is.

use serde::Deserialize;
use serde::de::IntoDeserializer;
use serde::de::value::{Error, StrDeserializer};

use crate::Class;

/// What a value is, if its reader accepts it. A heading spells it `[reader class: kind]`.
pub(crate) struct Label {
    pub reader: Reader,
    pub class: Class,
    pub kind: &'static str,
}

/// How the value after a label is found and checked.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Reader {
    /// Nothing: the phrase only hides a label in it, as "IP address" does.
    Nothing,
    /// Nothing, and the numbers under it in a table are not what they may look like.
    Serial,
    Password,
    /// A word that only sometimes means a password: "pass", "secret".
    MaybePassword,
    /// A user name and a password together.
    Login,
    /// A generated string.
    Token,
    /// "key", which more often names a map's key than a credential.
    MaybeToken,
    /// The twelve or more words that restore a wallet.
    RecoveryPhrase,
    /// A program that takes a password as an argument.
    Command,
    /// The first line of an armoured key.
    Armour,
    /// Three to eight digits.
    Code,
    Card,
    /// An identifying number within the next few words.
    Number,
    /// The same, straight after a label that has other meanings: "SIN", "PAN".
    MaybeNumber,
    /// The same, if the text is about banking.
    Account,
    Phone,
    /// A verb that a phone number may follow.
    Call,
    Address,
    /// A street, with or without a house number.
    Street,
    PostBox,
    Postcode,
    /// A latitude or a longitude.
    Degrees,
    /// Both of them.
    Point,
    /// A name, whatever it looks like.
    Name,
    /// Mostly a person: "patient", "author".
    Person,
    /// As often a thing: "name", "owner".
    MaybePerson,
    /// Health data, whatever it says.
    Medical,
    /// Health data if it has a medical term: "diagnosis", "condition".
    MaybeMedical,
    /// A clinical reading.
    Measurement,
}

impl Label {
    pub(super) fn parse(heading: &'static str) -> Option<Label> {
        let (reader, rest) = heading.split_once(' ')?;
        let (class, kind) = rest.split_once(": ")?;
        let reader: StrDeserializer<Error> = reader.into_deserializer();
        let class = class.parse().ok().filter(|class| !matches!(class, Class::Custom(_)))?;
        Some(Label { reader: Reader::deserialize(reader).ok()?, class, kind })
    }
}
