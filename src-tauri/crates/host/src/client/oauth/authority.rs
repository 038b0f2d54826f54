//! Dealing with a server's authorization server, through rmcp, with the checks that rmcp leaves out.

use std::net::{IpAddr, SocketAddr};
use std::time::Duration;

use assent_store::servers::OAuthClient;
use futures::executor::block_on;
use reqwest::header::CONTENT_TYPE;
use rmcp::transport::auth::{
    AuthError, AuthorizationManager, AuthorizationMetadata, CredentialStore, InMemoryCredentialStore,
    OAuthClientConfig,
};
use url::Url;
use url::form_urlencoded::Serializer;

use super::redirect::{self, Redirect, Return};
use super::saved::{Registration, Saved, Tokens};
use crate::client::error::{Fault, root_cause};
use crate::client::http::{client_for, is_loopback};
use crate::client::wire::off_thread;

/// Services that match a registered redirect address exactly need a port that can be told to them.
const REGISTERED_PORT: u16 = 33_719;

fn refused(reason: impl std::fmt::Display) -> Fault {
    Fault::Refused(format!("Assent cannot sign in to the server. {reason}"))
}

fn failed(error: AuthError) -> Fault {
    let cause = std::error::Error::source(&error).map(|cause| format!(": {}", root_cause(cause)));
    let text: String = format!("{error}{}", cause.unwrap_or_default()).chars().take(400).collect();
    refused(format_args!("{text}."))
}

/// Whether a secret may be sent to `url` on behalf of the server at `resource`.
fn is_secure(url: &Url, resource: &Url) -> bool {
    url.scheme() == "https" || (url.scheme() == "http" && is_loopback(url) && is_loopback(resource))
}

/// Blocks on the resolver and on reading the system's certificates. Only a server that is itself on
/// a private network may send Assent to one.
fn manager_for(resource: Url) -> Result<AuthorizationManager, AuthError> {
    let is_private = |address: &SocketAddr| match address.ip() {
        // The second range is the shared one that VPNs use.
        IpAddr::V4(ip) => ip.is_private() || matches!(ip.octets(), [100, 64..128, ..]),
        IpAddr::V6(ip) => ip.is_unique_local(),
    };
    if resource.socket_addrs(|| None).is_ok_and(|addresses| addresses.iter().all(is_private)) {
        block_on(AuthorizationManager::new_allowing_private_addresses(resource))
    } else {
        block_on(AuthorizationManager::new(resource))
    }
}

/// The authorization server that a server names now.
pub struct Authority {
    manager: AuthorizationManager,
    metadata: AuthorizationMetadata,
    pub issuer: String,
}

/// A sign-in that is ready for the browser.
pub struct Prepared {
    pub url: Url,
    pub registration: Registration,
    pub state: String,
    pub browser: Return,
}

impl Authority {
    pub async fn discover(resource: &Url, challenge: Option<&str>) -> Result<Self, Fault> {
        if !is_secure(resource, resource) {
            return Err(refused("A token must not travel over plain HTTP: use the server's https address."));
        }
        let base = resource.clone();
        let mut manager = off_thread(move || manager_for(base)).await.map_err(failed)?;
        let found = manager.resolve_metadata_from_challenge(challenge).await.map_err(failed)?;
        let metadata = found.metadata;
        let Some(issuer) = metadata.issuer.clone().filter(|_| found.source.is_discovered()) else {
            return Err(Fault::Refused(
                "The server asks for credentials but offers no sign-in. If it takes a key, check its headers.".into(),
            ));
        };
        if !metadata.code_challenge_methods_supported.iter().flatten().any(|method| method == "S256") {
            return Err(refused(
                "Its authorization server does not offer PKCE, which keeps a sign-in from being stolen.",
            ));
        }
        let endpoints = [&issuer, &metadata.authorization_endpoint, &metadata.token_endpoint];
        let secure = |endpoint: &String| Url::parse(endpoint).is_ok_and(|url| is_secure(&url, resource));
        if !endpoints.into_iter().chain(&metadata.registration_endpoint).all(secure) {
            return Err(refused("Its authorization server names an address that is not https."));
        }
        manager.set_metadata(metadata.clone());
        Ok(Self { manager, metadata, issuer })
    }

    /// The scopes that the server suggests, or `configured` in their place.
    pub async fn first_scopes(&self, configured: &[String]) -> Vec<String> {
        if configured.is_empty() {
            self.manager.select_initial_scopes(&[]).await
        } else {
            configured.to_vec()
        }
    }

    /// Names Assent to the authorization server, and builds the address for the browser.
    pub async fn prepare(
        &mut self,
        client: &OAuthClient,
        earlier: Option<&Registration>,
        scopes: &[String],
    ) -> Result<Prepared, Fault> {
        let scopes: Vec<&str> = scopes.iter().map(String::as_str).collect();
        let takes_documents = self.metadata.additional_fields.get("client_id_metadata_document_supported");
        let document =
            client.metadata_url.as_ref().filter(|_| takes_documents.is_some_and(|takes| takes == true));
        let named = match (&client.client_id, document) {
            (Some(id), _) => Some((id.clone(), client.client_secret.clone())),
            (None, Some(document)) => Some((document.clone(), None)),
            (None, None) => None,
        };
        let preferred =
            if named.is_some() { REGISTERED_PORT } else { earlier.map_or(0, |earlier| earlier.port) };
        let redirect = Redirect::bind(preferred)
            .await
            .map_err(|error| refused(format_args!("No port is free: {error}.")))?;
        let port = redirect.port;
        let registration = match (named, earlier) {
            (Some((client_id, client_secret)), _) => Registration { client_id, client_secret, port },
            (None, Some(earlier)) if earlier.port == port => earlier.clone(),
            _ if self.metadata.registration_endpoint.is_none() => {
                return Err(refused(format_args!(
                    "Its authorization server accepts only clients that were registered beforehand. Register one \
                     with the redirect address {}, and add its id to the server's settings.",
                    redirect::address(REGISTERED_PORT)
                )));
            }
            _ => {
                let given = self.manager.register_client("Assent", &redirect::address(port), &scopes).await;
                let OAuthClientConfig { client_id, client_secret, .. } = given.map_err(failed)?;
                Registration { client_id, client_secret, port }
            }
        };
        self.configure(&registration)?;
        let url = self.manager.get_authorization_url(&scopes).await.map_err(failed)?;
        let url = Url::parse(&url).map_err(refused)?;
        // The last one: the endpoint's own query comes first.
        let state =
            url.query_pairs().filter(|(key, _)| key == "state").last().map(|(_, state)| state.into_owned());
        let state = state.ok_or_else(|| refused("The request has no state."))?;
        Ok(Prepared { browser: redirect.serve(state.clone()), url, registration, state })
    }

    fn configure(&mut self, registration: &Registration) -> Result<(), Fault> {
        let mut config =
            OAuthClientConfig::new(&registration.client_id, redirect::address(registration.port));
        config.client_secret.clone_from(&registration.client_secret);
        self.manager.configure_client(config).map_err(failed)
    }

    /// Waits for the browser, checks who answered, and trades the code for tokens.
    pub async fn finish(&self, browser: Return, state: &str) -> Result<Tokens, Fault> {
        let parameters = browser.parameters().await;
        let issuer = parameters.get("iss").map(String::as_str);
        let Some(code) = parameters.get("code") else {
            // An error from another issuer must not be shown as this one's.
            let error = parameters.get("error").filter(|_| issuer.is_none_or(|issuer| issuer == self.issuer));
            let error: String = error.map_or("no code", String::as_str).chars().take(80).collect();
            return Err(refused(format_args!("Its authorization server answered: {error}.")));
        };
        let response =
            self.manager.exchange_code_for_token_with_issuer(code, state, issuer).await.map_err(failed)?;
        Tokens::read(&response).ok_or_else(|| refused("Its token is malformed."))
    }

    /// New tokens for `saved`, or `None` if only a new sign-in can give any.
    pub async fn refresh(&mut self, saved: &Saved) -> Result<Option<Tokens>, Fault> {
        if saved.issuer != self.issuer || saved.tokens.refresh.is_none() {
            return Ok(None);
        }
        self.configure(&saved.registration)?;
        let store = InMemoryCredentialStore::new();
        store.save(saved.for_refresh()).await.map_err(failed)?;
        self.manager.set_credential_store(store);
        match self.manager.refresh_token().await {
            Ok(response) => Ok(Tokens::read(&response)),
            Err(AuthError::TokenRefreshRejected(_) | AuthError::AuthorizationRequired) => Ok(None),
            // A client that was forgotten or turned away. Anything else may be an outage, and costs no sign-in.
            Err(AuthError::TokenRefreshFailed(why))
                if why.contains("invalid_") || why.contains("unauthorized_") =>
            {
                Ok(None)
            }
            Err(error) => Err(failed(error)),
        }
    }

    /// Where tokens can be revoked, if that is on the origin that issues them.
    pub fn revocation_endpoint(&self) -> Option<String> {
        let endpoint =
            Url::parse(self.metadata.additional_fields.get("revocation_endpoint")?.as_str()?).ok()?;
        (endpoint.origin() == Url::parse(&self.metadata.token_endpoint).ok()?.origin())
            .then(|| endpoint.into())
    }
}

/// Tells the issuer that the tokens are no longer wanted, if it can be told.
pub async fn revoke(Saved { revocation_endpoint, registration, tokens, .. }: Saved) -> Option<()> {
    let endpoint = Url::parse(&revocation_endpoint?).ok()?;
    let form = Serializer::new(String::new())
        .append_pair("token", tokens.refresh.as_ref().unwrap_or(&tokens.access))
        .append_pair("client_id", &registration.client_id)
        .finish();
    let mut request = client_for(&endpoint).await.ok()?.post(endpoint).timeout(Duration::from_secs(5));
    if let Some(secret) = registration.client_secret {
        request = request.basic_auth(registration.client_id, Some(secret));
    }
    request.header(CONTENT_TYPE, "application/x-www-form-urlencoded").body(form).send().await.ok().map(drop)
}
