//! The patterns that a policy names servers, tools and destinations with.

use assent_detect::destination::{Destination, Kind};
use url::Url;
use wildmatch::WildMatch;

use crate::Launch;

/// Text in which `*` stands for any characters and `?` for one.
pub(super) type Glob = WildMatch;

/// What a server must run to be the one that a policy means.
#[derive(Clone, Debug)]
pub(super) enum ServerPattern {
    /// A pattern for each word. `more` lets further arguments follow.
    Command { words: Vec<Glob>, more: bool },
    /// The origin and the rest are matched apart, so that no `*` in a host can reach into a path.
    Url { origin: Glob, path: Glob },
}

impl ServerPattern {
    pub(super) fn command(words: &[String]) -> Option<Self> {
        let more = words.last()? == "**";
        let words = words[..words.len() - usize::from(more)].iter().map(|word| Glob::new(word));
        Some(Self::Command { words: words.collect(), more })
    }

    pub(super) fn url(pattern: &str) -> Option<Self> {
        let (origin, path) = split(&Url::parse(pattern).ok().filter(Url::has_host)?);
        Some(Self::Url { origin: Glob::new(&origin), path: Glob::new(&path) })
    }

    pub(super) fn matches(&self, launch: &Launch) -> bool {
        match (self, launch) {
            (Self::Command { words: patterns, more }, Launch::Command { words, .. }) => {
                (words.len() == patterns.len() || *more && words.len() > patterns.len())
                    && patterns.iter().zip(words).all(|(pattern, word)| {
                        // `/opt/mcp/*` must not admit `/opt/mcp/../../tmp/x`.
                        let climbs = word.split(['/', '\\']).any(|part| part == "..");
                        if climbs { pattern.to_string() == *word } else { pattern.matches(word) }
                    })
            }
            (Self::Url { origin, path }, Launch::Url(url)) => Url::parse(url).is_ok_and(|url| {
                let (its_origin, its_path) = split(&url);
                origin.matches(&its_origin)
                    && (path.matches(&its_path) || path.matches(&format!("{its_path}/")))
            }),
            _ => false,
        }
    }
}

fn split(url: &Url) -> (String, String) {
    let port = url.port().map(|port| format!(":{port}")).unwrap_or_default();
    let host = url.host_str().unwrap_or_default().trim_end_matches('.');
    (format!("{}://{host}{port}", url.scheme()), url.path().trim_end_matches('/').to_owned())
}

/// A destination, a pattern for some, or a domain with all its hosts and addresses.
#[derive(Clone, Debug)]
pub(super) struct DestinationPattern {
    text: String,
    glob: Glob,
}

impl DestinationPattern {
    /// Gives nothing for a URL, which would never match: destinations are hosts.
    pub(super) fn new(pattern: &str) -> Option<Self> {
        let text = pattern.trim().trim_start_matches(['#', '@']).to_lowercase();
        let text = text.strip_prefix("www.").unwrap_or(&text).to_owned();
        (!text.is_empty() && !text.contains("://")).then(|| Self { glob: Glob::new(&text), text })
    }

    pub(super) fn matches(&self, destination: &Destination) -> bool {
        let value =
            if destination.kind == Kind::Anyone { "public".into() } else { destination.value.to_lowercase() };
        // `*@corp.example` must not match an oddity such as `x@evil.example\@corp.example`.
        let plain = destination.kind == Kind::Email || !value.contains(['@', '\\']);
        self.text == "*"
            || plain && self.glob.matches(&value)
            || destination
                .wider()
                .iter()
                .any(|wider| wider.kind == Kind::Domain && self.glob.matches(&wider.value))
    }
}
