//! What is kept of a sign-in, as one opaque record in the keychain.

use std::time::{SystemTime, UNIX_EPOCH};

use reqwest::header::HeaderValue;
use rmcp::transport::auth::StoredCredentials;
use serde::{Deserialize, Serialize};
use serde_json::json;

const VERSION: u32 = 1;
/// A token is refreshed this many seconds before it expires, or half-way through a shorter life.
const MARGIN_S: u64 = 30;

fn now_s() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_secs())
}

/// How the authorization server knows Assent.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Registration {
    pub client_id: String,
    pub client_secret: Option<String>,
    /// The port of the redirect address that it was used with.
    pub port: u16,
}

/// The tokens of a token response, in a form that does not change with rmcp's.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Tokens {
    pub access: String,
    pub refresh: Option<String>,
    /// Unix seconds.
    refresh_at: Option<u64>,
}

impl Tokens {
    /// Reads a token response. `None` if its token could not travel in a header.
    pub fn read(response: &impl Serialize) -> Option<Self> {
        let response = serde_json::to_value(response).ok()?;
        let tokens = Self {
            access: response["access_token"].as_str()?.to_owned(),
            refresh: response["refresh_token"].as_str().map(str::to_owned),
            refresh_at: response["expires_in"]
                .as_u64()
                .filter(|life| *life > 0)
                .map(|life| now_s().saturating_add(life - MARGIN_S.min(life / 2))),
        };
        tokens.header().is_some().then_some(tokens)
    }

    pub fn header(&self) -> Option<HeaderValue> {
        let mut header = HeaderValue::try_from(format!("Bearer {}", self.access)).ok()?;
        header.set_sensitive(true);
        Some(header)
    }

    pub fn is_due(&self) -> bool {
        self.refresh.is_some() && self.refresh_at.is_some_and(|at| now_s() >= at)
    }

    /// Leaves it to the server to say when the token is no good.
    pub fn postpone(&mut self) {
        self.refresh_at = None;
    }
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Saved {
    /// The only authorization server that the registration and the refresh token are shown to.
    pub issuer: String,
    /// The server's `WWW-Authenticate`, which says where its metadata is.
    pub challenge: Option<String>,
    pub registration: Registration,
    /// The scopes that were asked for.
    pub scopes: Vec<String>,
    pub tokens: Tokens,
    pub revocation_endpoint: Option<String>,
}

impl Saved {
    pub fn parse(record: &str) -> Option<Self> {
        let record: serde_json::Value = serde_json::from_str(record).ok()?;
        (record["version"] == VERSION).then(|| serde_json::from_value(record).ok())?
    }

    pub fn record(&self) -> String {
        let mut record = json!(self);
        record["version"] = VERSION.into();
        record.to_string()
    }

    /// What rmcp needs in order to refresh.
    pub fn for_refresh(&self) -> StoredCredentials {
        let Tokens { access, refresh, .. } = &self.tokens;
        let response = json!({ "access_token": access, "token_type": "bearer", "refresh_token": refresh });
        StoredCredentials::new(
            self.registration.client_id.clone(),
            serde_json::from_value(response).ok(),
            vec![],
            None,
        )
        .with_issuer(Some(self.issuer.clone()))
    }
}

/// The tokens and the client secret in what [`Hooks::save_credentials`](crate::client::Hooks) was
/// given, so that the host can recognise them in a request.
pub fn secrets_in(credentials: &str) -> Vec<String> {
    let Some(Saved { tokens, registration, .. }) = Saved::parse(credentials) else { return Vec::new() };
    [Some(tokens.access), tokens.refresh, registration.client_secret].into_iter().flatten().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_version_1_record_opens() {
        let record = r#"{"issuer":"https://id.example","challenge":null,"scopes":["read"],"version":1,
            "registration":{"clientId":"c","clientSecret":"s","port":40000},"revocationEndpoint":null,
            "tokens":{"access":"a","refresh":"r","refreshAt":1800000000}}"#;
        assert_eq!(secrets_in(record), ["a", "r", "s"]);
        assert_eq!(secrets_in(&Saved::parse(record).unwrap().record()), ["a", "r", "s"]);
    }
}
