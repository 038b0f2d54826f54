//! An endpoint, ready to be called.

use assent_consent::Id;
use assent_host::api::Endpoint;
use assent_host::{Failure, Host};
use genai::adapter::AdapterKind;
use genai::resolver::{self, AuthData};
use url::Url;

use crate::message::Place;

/// What people paste along with the base address, from a provider's examples.
const ROUTES: [&str; 3] = ["/chat/completions", "/messages", "/models"];

pub struct Target {
    id: Id,
    pub name: String,
    pub place: Place,
    pub(super) format: AdapterKind,
    base: Url,
    pub(super) key: Option<String>,
}

impl Target {
    pub async fn of(host: &Host, id: &Id) -> Result<Self, Failure> {
        let endpoint = host.endpoint(id).await?;
        let name = host.models().await?.into_iter().find(|model| model.id == *id).map(|model| model.name);
        Self::new(id.clone(), name.unwrap_or_default(), endpoint)
    }

    pub(super) fn new(
        id: Id,
        name: String,
        Endpoint { format, url, key }: Endpoint,
    ) -> Result<Self, Failure> {
        let (format, version) = match format.as_str() {
            "openai" => (AdapterKind::OpenAI, "/v1"),
            "anthropic" => (AdapterKind::Anthropic, "/v1"),
            "gemini" => (AdapterKind::Gemini, "/v1beta"),
            _ => {
                return Err(Failure::new(format!("{name} has a format that Assent does not know. Edit it.")));
            }
        };
        let invalid = |_| Failure::new(format!("The address of {name} is not valid. Edit it."));
        let mut base = Url::parse(&url).map_err(invalid)?;
        let path = base.path().trim_end_matches('/');
        let path = ROUTES.iter().find_map(|route| path.strip_suffix(route)).unwrap_or(path);
        base.set_path(&format!("{}/", if path.is_empty() { version } else { path }));
        base.set_fragment(None);
        Ok(Self { place: place(&id, &url), id, name, format, base, key })
    }

    /// Whether the endpoint is still set up with this address.
    pub async fn is_current(&self, host: &Host) -> bool {
        host.endpoint(&self.id).await.is_ok_and(|endpoint| place(&self.id, &endpoint.url) == self.place)
    }

    pub(super) fn is_local(&self) -> bool {
        match self.base.host() {
            Some(url::Host::Ipv4(address)) => address.is_loopback(),
            Some(url::Host::Ipv6(address)) => address.is_loopback(),
            host => host == Some(url::Host::Domain("localhost")),
        }
    }

    /// The library insists on a key. A server that needs none ignores it.
    pub(super) fn access(&self) -> (resolver::Endpoint, AuthData) {
        let key = self.key.clone().unwrap_or_else(|| "none".into());
        (resolver::Endpoint::from_owned(self.base.as_str()), AuthData::Key(key))
    }
}

fn place(id: &Id, url: &str) -> Place {
    format!("{id} {url}")
}
