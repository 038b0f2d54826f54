//! The server-facing side: one [`Client`] per server, which supervises itself.
//!
//! A call runs down through these files:
//!
//! - `supervisor` starts the server on demand, and `handshake` settles its era;
//! - `lists` fetches what it offers, for the host to check against its pins;
//! - `send` rebuilds the request from a `Permit`, and `tasks` follows a call that became a task;
//! - `wire` makes the JSON-RPC request, over `stdio` or over `http` with `oauth`.

mod connection;
mod error;
mod handshake;
mod http;
mod lists;
mod log;
mod oauth;
mod send;
mod server;
mod stdio;
mod subscriptions;
mod supervisor;
mod tasks;
mod types;
mod wire;

use std::sync::Arc;
use std::sync::atomic::AtomicU32;

use self::connection::Connection;
pub use self::error::ClientError;
use self::error::Fault;
use self::oauth::OAuth;
pub use self::oauth::secrets_in;
use self::server::Server;
use self::supervisor::Supervisor;
pub use self::types::{
    Attribution, Call, Catalogue, Epoch, Era, Hooks, Input, Reply, Resources, Status, Target,
};
pub(crate) use self::wire::{LARGE, is_large, off_thread, weighs_more};

/// The connection to one server. Dropping it stops the server.
pub struct Client {
    supervisor: Arc<Supervisor>,
    /// How many calls in a row were turned away for their session, revision or headers.
    renewals: AtomicU32,
}

impl Client {
    /// Starts nothing and calls no hook.
    pub fn new(target: Target, hooks: Arc<dyn Hooks>) -> Self {
        Self {
            supervisor: Arc::new(Supervisor::new(Server::new(target, hooks))),
            renewals: AtomicU32::new(0),
        }
    }

    /// Starts the server if need be. The epoch changes at each start, change notice and expiry of
    /// the lists; the host then lists them and checks its pins again.
    pub async fn ready(&self) -> Result<Epoch, ClientError> {
        self.supervisor.connection().await?;
        Ok(self.supervisor.server.fresh_epoch())
    }

    /// Fetches the server's tools and prompts, never from a cache.
    pub async fn list(&self) -> Result<Catalogue, ClientError> {
        self.fetch(|connection| async move { connection.catalogue().await }).await
    }

    /// Fetches the server's resources and resource templates.
    pub async fn resources(&self) -> Result<Resources, ClientError> {
        self.fetch(|connection| async move { connection.resources().await }).await
    }

    async fn fetch<T, F>(&self, list: impl Fn(Arc<Connection>) -> F) -> Result<T, ClientError>
    where
        F: Future<Output = Result<T, Fault>>,
    {
        let connection = self.supervisor.connection().await?;
        match list(connection.clone()).await {
            Err(fault) if fault.outdates_connection() => {
                self.supervisor.replace(&connection);
                Ok(list(self.supervisor.connection().await?).await?)
            }
            listed => Ok(listed?),
        }
    }

    /// Ends the subscription that an `Action::Subscribe` made. Any other URI is not sent.
    pub async fn unsubscribe(&self, uri: &str) {
        let subscribed = self.supervisor.server.subscriptions.lock().remove(uri);
        if let Some(connection) = self.supervisor.running().filter(|_| subscribed) {
            connection.unsubscribe(uri).await;
        }
    }

    /// What the server is doing.
    pub fn status(&self) -> Status {
        self.supervisor.status()
    }

    /// The last lines of the server's stderr, oldest first, with Assent's notes about it.
    pub fn stderr(&self) -> Vec<String> {
        self.supervisor.server.log.lines()
    }

    /// Ends the server and every call to it. The next request starts it again, without back-off.
    pub async fn stop(&self) {
        self.oauth().inspect(|oauth| oauth.interrupt());
        self.supervisor.stop().await;
    }

    /// Signs in afresh in the browser, in place of any sign-in that is under way.
    pub async fn sign_in(&self) -> Result<(), ClientError> {
        let no_oauth =
            || Fault::Refused("Only a remote server without an Authorization header has a sign-in.".into());
        self.oauth().ok_or_else(no_oauth)?.sign_in().await?;
        // A session belongs to the account that opened it, but a start that waited for this may go on.
        if self.status() != Status::Starting {
            self.supervisor.stop().await;
        }
        Ok(())
    }

    /// Forgets the server's tokens. No call asks the user to sign in until [`Client::sign_in`].
    pub async fn sign_out(&self) -> Result<(), ClientError> {
        self.stop().await;
        match self.oauth() {
            Some(oauth) => Ok(oauth.sign_out().await?),
            None => Ok(()),
        }
    }

    fn oauth(&self) -> Option<&Arc<OAuth>> {
        self.supervisor.server.oauth.as_ref()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.oauth().inspect(|oauth| oauth.interrupt());
        self.supervisor.halt();
    }
}
