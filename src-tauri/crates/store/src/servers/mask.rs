//! Taking the secrets out of a transport, and putting them back.

use std::fmt;

use super::secrets::{self, Hidden};
use super::{MASK, Transport};

/// A masked value that the approved server has no secret for.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("The {0} is masked, and the keychain has no secret for it. Enter its real value.")]
pub struct UnknownSecret(String);

/// Where in a transport a value stands.
#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Place {
    Command,
    Argument(usize),
    Folder,
    Variable(String),
    Url,
    Header(String),
    ClientId,
    ClientSecret,
    Scope,
    MetadataUrl,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Command => f.write_str("command"),
            Self::Argument(index) => write!(f, "argument {}", index + 1),
            Self::Folder => f.write_str("working folder"),
            Self::Variable(name) => write!(f, "variable {name}"),
            Self::Url => f.write_str("URL"),
            Self::Header(name) => write!(f, "header {name}"),
            Self::ClientId => f.write_str("OAuth client id"),
            Self::ClientSecret => f.write_str("OAuth client secret"),
            Self::Scope => f.write_str("OAuth scope"),
            Self::MetadataUrl => f.write_str("client metadata URL"),
        }
    }
}

/// One value of a transport, with the parts of it that are masked.
#[derive(Clone)]
pub(crate) struct Value {
    place: Place,
    pub text: String,
    pub hidden: Vec<Hidden>,
}

impl Value {
    fn masked(&self) -> String {
        secrets::mask(&self.text, &self.hidden)
    }

    /// Whether this is what `masked` stands for, by whichever rules it was masked.
    fn fits(&self, masked: &str) -> bool {
        let Some((first, others)) = masked.split_once(MASK) else { return masked == self.text };
        let (middle, last) = others.rsplit_once(MASK).unwrap_or(("", others));
        let between = self.text.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
        between
            .and_then(|rest| middle.split(MASK).try_fold(rest, |rest, part| Some(rest.split_once(part)?.1)))
            .is_some()
    }

    /// `masked` with this value's secrets in place of its masks, if there are as many.
    fn fill(&self, masked: &str) -> Option<String> {
        let mut secrets = self.hidden.iter().map(|hidden| &self.text[hidden.span.clone()]);
        let filled = masked.split(MASK).flat_map(|part| [part, secrets.next().unwrap_or_default()]).collect();
        (masked.matches(MASK).count() == self.hidden.len()).then_some(filled)
    }
}

impl Transport {
    /// A copy that may be shown and written to a file: [`MASK`] stands for all that could be a secret.
    pub fn masked(&self) -> Self {
        let mut masked = self.clone();
        for ((_, text), value) in masked.values().into_iter().zip(self.examine()) {
            *text = value.masked();
        }
        masked
    }

    /// Puts values in the place of the placeholders that a list left open.
    pub fn fill(&mut self, answers: &std::collections::BTreeMap<String, String>) {
        for (_, text) in self.values() {
            answers.iter().for_each(|(placeholder, value)| *text = text.replace(placeholder, value));
        }
    }

    /// The values that are surely secrets and distinctive enough to recognise in requests.
    pub fn secrets(&self) -> Vec<String> {
        let mut all: Vec<String> = self
            .examine()
            .into_iter()
            .flat_map(|value| value.hidden)
            .flat_map(|hidden| hidden.secrets)
            .collect();
        all.sort();
        all.dedup();
        all
    }

    /// This with each mask replaced by what `approved` has in that place. The result may differ from `approved`
    /// in other ways, which the user must then confirm.
    pub fn unmask(&self, approved: &Self) -> Result<Self, UnknownSecret> {
        let (own, known) = (self.examine(), approved.examine());
        let fits = |(own, known): (&Value, &Value)| own.place == known.place && known.fits(&own.text);
        if own.len() == known.len() && own.iter().zip(&known).all(fits) {
            return Ok(approved.clone());
        }

        let mut result = self.clone();
        let mut spare: Vec<usize> =
            (0..known.len()).filter(|&index| !known[index].hidden.is_empty()).collect();
        let mut moved = Vec::new();
        for (index, (place, text)) in
            result.values().into_iter().enumerate().filter(|(_, (_, text))| text.contains(MASK))
        {
            // Arguments shift when one is added, so each is known by its look and by the one before it.
            let likeness = |candidate: usize| match (&place, &known[candidate].place) {
                (Place::Argument(_), Place::Argument(_)) => {
                    let follows = known[candidate - 1].fits(&own[index - 1].text);
                    let looks = known[candidate].masked() == *text;
                    u8::from(follows) * 2
                        + u8::from(
                            looks && (follows || text != MASK || !own[index - 1].text.starts_with('-')),
                        )
                }
                (place, other) => u8::from(place == other),
            };
            let best = spare
                .iter()
                .copied()
                .rev()
                .filter(|&candidate| likeness(candidate) > 0)
                .max_by_key(|&c| likeness(c));
            let unknown = || UnknownSecret(place.to_string());
            let source = &known[best.ok_or_else(unknown)?];
            *text = if source.fits(text) {
                source.text.clone()
            } else {
                source.fill(text).ok_or_else(unknown)?
            };
            spare.retain(|candidate| Some(*candidate) != best);
            moved.push((index, source));
        }

        // An edit must not carry a secret to where it would be shown and saved in the clear.
        let filled = result.examine();
        for (index, source) in moved {
            let (shown, typed) = (filled[index].masked(), &own[index].text);
            let is_exposed = |hidden: &Hidden| {
                let secret = &source.text[hidden.span.clone()];
                shown.matches(secret).count() > typed.matches(secret).count()
            };
            if source.hidden.iter().any(is_exposed) {
                return Err(UnknownSecret(filled[index].place.to_string()));
            }
        }
        Ok(result)
    }

    /// Every value, in a fixed order that has the command or URL first.
    pub(crate) fn values(&mut self) -> Vec<(Place, &mut String)> {
        let mut values = Vec::new();
        match self {
            Self::Local(local) => {
                values.push((Place::Command, &mut local.command));
                values.extend(
                    local.args.iter_mut().enumerate().map(|(index, text)| (Place::Argument(index), text)),
                );
                values.extend(local.cwd.iter_mut().map(|text| (Place::Folder, text)));
                values.extend(local.env.iter_mut().map(|(name, text)| (Place::Variable(name.clone()), text)));
            }
            Self::Remote(remote) => {
                values.push((Place::Url, &mut remote.url));
                values.extend(
                    remote.headers.iter_mut().map(|(name, text)| (Place::Header(name.clone()), text)),
                );
                if let Some(oauth) = &mut remote.oauth {
                    values.extend(oauth.client_id.iter_mut().map(|text| (Place::ClientId, text)));
                    values.extend(oauth.client_secret.iter_mut().map(|text| (Place::ClientSecret, text)));
                    values.extend(oauth.scopes.iter_mut().map(|text| (Place::Scope, text)));
                    values.extend(oauth.metadata_url.iter_mut().map(|text| (Place::MetadataUrl, text)));
                }
            }
        }
        values
    }

    pub(crate) fn examine(&self) -> Vec<Value> {
        let runs_container =
            matches!(self, Self::Local(local) if local.args.iter().any(|arg| arg == "run" || arg == "exec"));
        let mut all: Vec<Value> = Vec::new();
        for (place, text) in self.clone().values() {
            let hidden = match &place {
                Place::Command | Place::Url => secrets::in_text(text),
                Place::Argument(_) => {
                    secrets::in_argument(text, all.last().map_or("", |before| &before.text), runs_container)
                }
                Place::Variable(name) | Place::Header(name) => secrets::in_setting(name, text),
                Place::ClientSecret => secrets::in_setting("secret", text),
                Place::Folder | Place::ClientId | Place::Scope | Place::MetadataUrl => Vec::new(),
            };
            all.push(Value { place, text: std::mem::take(text), hidden });
        }
        all
    }
}
