//! OAuth 2.1 for one remote server: when to refresh, when to sign in, and one of either at a time.

mod authority;
mod redirect;
mod saved;

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use assent_store::servers::{OAuthClient, Remote};
use parking_lot::Mutex;
use reqwest::header::{HeaderValue, WWW_AUTHENTICATE};
use reqwest::{Response, StatusCode};
use rmcp::transport::auth::WWWAuthenticateParams;
use tokio_util::sync::CancellationToken;
use url::Url;

use self::authority::{Authority, Prepared};
use self::saved::Saved;
pub use self::saved::secrets_in;
use super::Hooks;
use super::error::Fault;

/// How long the browser may take.
const BROWSER_TIMEOUT: Duration = Duration::from_secs(600);
/// How often one request is turned away for its token before it fails.
const MAX_CHALLENGES: u32 = 4;
const SIGN_IN: &str = "Sign in to the server from Assent's list of servers.";

/// A server's demand for a token, or for a token with more scope.
#[derive(Clone, Default)]
pub struct Challenge {
    header: Option<String>,
    /// For a step-up, the scopes that the request lacks.
    lacking: Option<String>,
}

impl Challenge {
    pub fn read(response: &Response) -> Option<Self> {
        if !matches!(response.status(), StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN) {
            return None;
        }
        let values =
            response.headers().get_all(WWW_AUTHENTICATE).iter().filter_map(|value| value.to_str().ok());
        let header = values.collect::<Vec<_>>().join(", ");
        let params = WWWAuthenticateParams::parse(&header, response.url());
        let lacking = params.is_insufficient_scope().then(|| params.scope.unwrap_or_default());
        (lacking.is_some() || response.status() == StatusCode::UNAUTHORIZED)
            .then(|| Self { header: Some(header).filter(|header| !header.is_empty()), lacking })
    }
}

/// What has been tried for one request.
#[derive(Clone, Copy, Default)]
pub struct Effort {
    may_ask: bool,
    challenges: u32,
    refreshed: bool,
    signed_in: bool,
}

impl Effort {
    pub fn new(may_ask: bool) -> Self {
        Self { may_ask, ..Self::default() }
    }
}

#[derive(Default)]
struct State {
    /// The last demand, which an explicit sign-in starts from.
    challenge: Challenge,
    /// Why a sign-in (`None`) or a step-up came to nothing. The user is not asked for it again.
    given_up: HashMap<Option<String>, String>,
    in_browser: bool,
    /// Ends the sign-in that is under way.
    interrupt: CancellationToken,
}

pub struct OAuth {
    /// The server's address without its query, which may hold a secret.
    resource: Url,
    client: OAuthClient,
    hooks: Arc<dyn Hooks>,
    saved: OnceLock<Mutex<Option<Saved>>>,
    state: Mutex<State>,
    /// Held for a refresh or a sign-in. A refresh token that is used twice may end the whole grant.
    turn: tokio::sync::Mutex<()>,
}

impl OAuth {
    /// `None` if the configuration brings its own `Authorization`.
    pub fn new(remote: &Remote, hooks: Arc<dyn Hooks>) -> Option<Self> {
        let mut resource = Url::parse(&remote.url).ok()?;
        let configured = remote.headers.keys().any(|name| name.eq_ignore_ascii_case("authorization"));
        if configured || !resource.username().is_empty() || resource.password().is_some() {
            return None;
        }
        resource.set_query(None);
        resource.set_fragment(None);
        let client = remote.oauth.clone().unwrap_or_default();
        Some(Self {
            resource,
            client,
            hooks,
            saved: OnceLock::new(),
            state: Mutex::default(),
            turn: Default::default(),
        })
    }

    fn saved(&self) -> &Mutex<Option<Saved>> {
        self.saved.get_or_init(|| Mutex::new(self.hooks.credentials().as_deref().and_then(Saved::parse)))
    }

    fn header(&self) -> Option<HeaderValue> {
        self.saved().lock().as_ref()?.tokens.header()
    }

    fn due(&self) -> Option<Saved> {
        self.saved().lock().as_ref().filter(|saved| saved.tokens.is_due()).cloned()
    }

    /// Whether nothing works until the user signs in.
    pub fn awaits_user(&self) -> bool {
        let state = self.state.lock();
        state.in_browser || state.given_up.contains_key(&None)
    }

    /// The `Authorization` header to send, refreshed first if it is about to expire.
    pub async fn token(self: &Arc<Self>) -> Option<HeaderValue> {
        if self.due().is_some() {
            let oauth = self.clone();
            let _ = detached(async move {
                let _turn = oauth.turn.lock().await;
                let Some(saved) = oauth.due() else { return Ok(()) };
                let refreshed = async {
                    let mut authority =
                        Authority::discover(&oauth.resource, saved.challenge.as_deref()).await?;
                    oauth.refresh(&mut authority, saved).await
                };
                if refreshed.await.is_err()
                    && let Some(current) = oauth.saved().lock().as_mut()
                {
                    // The old token may still work, and a 401 leads to another try.
                    current.tokens.postpone();
                }
                Ok(())
            })
            .await;
        }
        self.header()
    }

    /// Gets a better token than `used`, which the server turned away with `challenge`.
    pub async fn meet(
        self: &Arc<Self>,
        challenge: Challenge,
        used: Option<HeaderValue>,
        effort: Effort,
    ) -> Result<Effort, Fault> {
        if effort.challenges == MAX_CHALLENGES {
            return Err(Fault::Refused("The server keeps turning away Assent's token.".into()));
        }
        let oauth = self.clone();
        // Dropped with the request: a caller that has gone leads to no pop-up.
        let wanted = Arc::new(());
        let caller = Arc::downgrade(&wanted);
        detached(async move {
            let _turn = oauth.turn.lock().await;
            let effort = Effort { challenges: effort.challenges + 1, ..effort };
            if oauth.header() != used || caller.strong_count() == 0 {
                return Ok(effort);
            }
            oauth.renew(challenge, effort).await
        })
        .await
    }

    async fn renew(&self, challenge: Challenge, effort: Effort) -> Result<Effort, Fault> {
        {
            let mut state = self.state.lock();
            state.challenge = challenge.clone();
            if let Some(reason) = state.given_up.get(&challenge.lacking) {
                return Err(Fault::SignIn(reason.clone()));
            }
        }
        let saved = self.saved().lock().clone();
        if let (Some(lacking), Some(saved)) = (&challenge.lacking, &saved)
            && lacking.split_whitespace().all(|scope| saved.scopes.iter().any(|asked| asked == scope))
        {
            return Err(Fault::Refused(format!(
                "The server wants a permission that your account was not given ({lacking}). Sign in again to grant it."
            )));
        }
        if challenge.lacking.is_none() && effort.signed_in {
            return Err(self.give_up(None, "The server does not accept the token that its own sign-in gave."));
        }
        let mut authority = Authority::discover(&self.resource, challenge.header.as_deref()).await?;
        if let Some(saved) = saved.filter(|_| challenge.lacking.is_none() && !effort.refreshed)
            && self.refresh(&mut authority, saved).await?
        {
            return Ok(Effort { refreshed: true, ..effort });
        }
        if !effort.may_ask {
            return Err(Fault::SignIn(SIGN_IN.into()));
        }
        self.authorize(authority, challenge).await?;
        Ok(Effort { signed_in: true, ..effort })
    }

    /// Says whether there are new tokens.
    async fn refresh(&self, authority: &mut Authority, mut saved: Saved) -> Result<bool, Fault> {
        let Some(tokens) = authority.refresh(&saved).await? else {
            if let Some(current) = self.saved().lock().as_mut() {
                current.tokens.refresh = None;
            }
            return Ok(false);
        };
        saved.tokens = tokens;
        // The old refresh token may be spent, so the new one is used even if it cannot be stored.
        if self.keep(Some(saved)).await.is_err() {
            tracing::warn!("refreshed tokens could not be stored, and last until Assent quits");
        }
        Ok(true)
    }

    async fn keep(&self, saved: Option<Saved>) -> Result<(), Fault> {
        let record = saved.as_ref().map(Saved::record);
        *self.saved().lock() = saved;
        let stored = self.hooks.save_credentials(record).await;
        stored.map_err(|why| {
            Fault::Refused(format!("The keychain did not take the change to the sign-in. {why}"))
        })
    }

    /// Takes the user through the browser.
    async fn authorize(&self, mut authority: Authority, challenge: Challenge) -> Result<(), Fault> {
        let interrupt = self.state.lock().interrupt.clone();
        let saved = self.saved().lock().clone();
        if self.client.client_id.is_some()
            && saved.as_ref().is_some_and(|saved| saved.issuer != authority.issuer)
        {
            return Err(Fault::Refused(format!(
                "The server now signs in at {}, where its configured client was not registered. Check the client's \
                 id and secret, then sign out and in again.",
                authority.issuer
            )));
        }
        let earlier = saved.filter(|saved| saved.issuer == authority.issuer);
        let mut scopes = authority.first_scopes(&self.client.scopes).await;
        let lacking =
            challenge.lacking.iter().flat_map(|lacking| lacking.split_whitespace().map(str::to_owned));
        for scope in earlier.iter().flat_map(|earlier| earlier.scopes.clone()).chain(lacking) {
            if !scopes.contains(&scope) {
                scopes.push(scope);
            }
        }
        // Only a step-up shows that the registration still works; a forgotten one strands the browser.
        let registration =
            earlier.filter(|_| challenge.lacking.is_some()).map(|earlier| earlier.registration);
        let Prepared { url, registration, state, browser } =
            authority.prepare(&self.client, registration.as_ref(), &scopes).await?;

        let visit = async {
            self.hooks.authorize(&url, &authority.issuer).await.map_err(Fault::Refused)?;
            let finished = tokio::time::timeout(BROWSER_TIMEOUT, authority.finish(browser, &state)).await;
            finished.unwrap_or_else(|_| {
                Err(Fault::Refused("The sign-in was not finished in the browser.".into()))
            })
        };
        self.set_in_browser(challenge.lacking.is_none());
        let outcome = match interrupt.run_until_cancelled(visit).await {
            None => Err(Fault::SignIn(format!("The sign-in was interrupted. {SIGN_IN}"))),
            Some(Err(fault)) => Err(self.give_up(challenge.lacking, &fault.reason())),
            Some(Ok(tokens)) => {
                self.state.lock().given_up.clear();
                let revocation_endpoint = authority.revocation_endpoint();
                let (issuer, challenge) = (authority.issuer, challenge.header);
                self.keep(Some(Saved {
                    issuer,
                    challenge,
                    registration,
                    scopes,
                    tokens,
                    revocation_endpoint,
                }))
                .await
            }
        };
        self.set_in_browser(false);
        outcome
    }

    fn set_in_browser(&self, in_browser: bool) {
        self.state.lock().in_browser = in_browser;
        self.hooks.status_changed();
    }

    fn give_up(&self, lacking: Option<String>, why: &str) -> Fault {
        let reason = format!("{why} {SIGN_IN}");
        self.state.lock().given_up.insert(lacking, reason.clone());
        self.hooks.status_changed();
        Fault::SignIn(reason)
    }

    /// Ends the sign-in that is under way, if one is.
    pub fn interrupt(&self) {
        std::mem::take(&mut self.state.lock().interrupt).cancel();
    }

    /// Signs in because the user asked to.
    pub async fn sign_in(self: &Arc<Self>) -> Result<(), Fault> {
        self.interrupt();
        let oauth = self.clone();
        detached(async move {
            let _turn = oauth.turn.lock().await;
            let mut challenge = oauth.state.lock().challenge.clone();
            challenge.header = challenge.header.or_else(|| oauth.saved().lock().as_ref()?.challenge.clone());
            let authority = Authority::discover(&oauth.resource, challenge.header.as_deref()).await?;
            oauth.authorize(authority, challenge).await
        })
        .await
    }

    pub async fn sign_out(&self) -> Result<(), Fault> {
        let _turn = self.turn.lock().await;
        let saved = self.saved().lock().clone();
        self.state.lock().challenge.lacking = None;
        self.give_up(None, "You signed out of the server.");
        self.keep(None).await?;
        if let Some(saved) = saved {
            authority::revoke(saved).await;
        }
        Ok(())
    }
}

/// Runs `work` to its end even if the caller gives up: tokens that were issued must be stored.
async fn detached<T: Send + 'static>(
    work: impl Future<Output = Result<T, Fault>> + Send + 'static,
) -> Result<T, Fault> {
    tokio::spawn(work).await.unwrap_or(Err(Fault::Cancelled))
}
