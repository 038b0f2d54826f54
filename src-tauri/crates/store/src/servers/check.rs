//! Whether an entry can work at all, and its one spelling.

use std::collections::HashSet;

use url::Url;

use super::{Entry, Local, MASK, OAuthClient, Remote, Transport};

/// The most characters in a server's name.
pub const LONGEST_NAME: usize = 100;
/// The most bytes in all that says how to reach one server.
const LARGEST_TRANSPORT: usize = 256 << 10;

/// What is wrong with an entry, in a sentence that quotes no value.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Invalid(String);

fn require(holds: bool, problem: impl Into<String>) -> Result<(), Invalid> {
    if holds { Ok(()) } else { Err(Invalid(problem.into())) }
}

/// Ids become file names, so they hold nothing that a path could take for more.
pub(super) fn is_id(text: &str) -> bool {
    (1..=64).contains(&text.len())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
}

impl Entry {
    /// Checks the entry and its transport. Unmask it first.
    pub fn validate(&self) -> Result<(), Invalid> {
        require(
            is_id(&self.id),
            "The id may have only letters, digits, “-” and “_”, and at most 64 of them.",
        )?;
        require(!self.name.trim().is_empty(), "The server needs a name.")?;
        require(
            self.name.chars().count() <= LONGEST_NAME,
            format!("The name is longer than {LONGEST_NAME} characters."),
        )?;
        require(
            !self.name.contains(char::is_control),
            "The name holds a line break or a control character.",
        )?;
        require(self.timeout_s != Some(0), "The timeout must be at least one second.")?;
        self.transport.validate()
    }
}

impl Transport {
    /// Checks that this could be started or connected to. Unmask it first.
    pub fn validate(&self) -> Result<(), Invalid> {
        let size = serde_json::to_vec(self).map_or(0, |json| json.len());
        require(
            size <= LARGEST_TRANSPORT,
            format!("The entry is larger than {} kB.", LARGEST_TRANSPORT >> 10),
        )?;
        for (place, text) in self.clone().values() {
            require(!text.contains(MASK), format!("The {place} is masked. Enter its real value."))?;
            require(!text.contains('\0'), format!("The {place} holds a zero byte."))?;
        }
        match self {
            Self::Local(local) => local.validate(),
            Self::Remote(remote) => remote.validate(),
        }
    }

    /// The form in which two spellings of one server are equal.
    pub fn canonical(&self) -> Self {
        let filled = |text: &Option<String>| {
            text.as_deref().map(str::trim).filter(|text| !text.is_empty()).map(String::from)
        };
        match self {
            Self::Local(local) => Self::Local(Local {
                command: local.command.trim().into(),
                cwd: filled(&local.cwd),
                ..local.clone()
            }),
            Self::Remote(remote) => {
                let url =
                    Url::parse(&remote.url).ok().filter(|_| !remote.url.contains(MASK)).map(|mut url| {
                        url.set_fragment(None);
                        url.into()
                    });
                let oauth = remote.oauth.as_ref().map(|oauth| OAuthClient {
                    client_id: filled(&oauth.client_id),
                    client_secret: filled(&oauth.client_secret),
                    scopes: oauth
                        .scopes
                        .iter()
                        .flat_map(|scope| scope.split_whitespace())
                        .map(String::from)
                        .collect(),
                    metadata_url: filled(&oauth.metadata_url),
                });
                Self::Remote(Remote {
                    url: url.unwrap_or_else(|| remote.url.trim().into()),
                    headers: remote
                        .headers
                        .iter()
                        .map(|(name, value)| (name.trim().into(), value.trim().into()))
                        .collect(),
                    oauth: oauth.filter(|oauth| *oauth != OAuthClient::default()),
                })
            }
        }
    }
}

impl Local {
    fn validate(&self) -> Result<(), Invalid> {
        require(!self.command.trim().is_empty(), "The server needs a command.")?;
        let is_name =
            |name: &String| !name.is_empty() && !name.contains(|c: char| c == '=' || c.is_control());
        require(self.env.keys().all(is_name), "The name of an environment variable is empty or holds “=”.")
    }
}

impl Remote {
    fn validate(&self) -> Result<(), Invalid> {
        let is_web = |text: &str| Url::parse(text).is_ok_and(|url| matches!(url.scheme(), "http" | "https"));
        require(is_web(&self.url), "The URL must be a whole address that starts with https:// or http://.")?;
        let mut seen = HashSet::new();
        for (name, value) in &self.headers {
            let name = name.trim();
            let is_token =
                name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"!#$%&'*+-.^_`|~".contains(&byte));
            require(
                is_token && !name.is_empty(),
                "A header's name is empty or holds a space, a colon or the like.",
            )?;
            require(seen.insert(name.to_lowercase()), format!("The header {name} is given twice."))?;
            let is_line = !value.trim().contains(|c: char| c.is_control() && c != '\t');
            require(is_line, format!("The header {name} holds a line break or a control character."))?;
        }
        let metadata = self.oauth.as_ref().and_then(|oauth| oauth.metadata_url.as_deref());
        require(
            metadata.is_none_or(|url| url.is_empty() || is_web(url)),
            "The client metadata URL is not a web address.",
        )
    }
}
