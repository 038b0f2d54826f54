//! The conversation loop and model providers.
//!
//! [`Chats`] holds the commands of the chat screen. A message enters at `compose`, and `turn` then
//! alternates between the model and `tools`. Only `provider::Providers::send` reaches a model, and only
//! `clearance` can make what it takes.

pub mod api;
mod chat;
mod chats;
mod clearance;
mod compose;
mod content;
mod message;
mod provider;
mod shelf;
mod tools;
mod transcript;
mod turn;

pub use chats::Chats;
pub use provider::find_on;

use assent_host::Failure;

/// Runs blocking work off the host's thread.
async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Failure> + Send + 'static,
) -> Result<T, Failure> {
    // A panic's own message may quote the chat.
    tokio::task::spawn_blocking(work).await.map_err(|_| Failure::new("Assent met an internal fault."))?
}
