//! How the `assent` program reaches the desktop process: a socket or named pipe for this user alone.
//!
//! A connection carries one [`Request`] line and one reply line. After [`Request::Mcp`] it goes on
//! to carry MCP. Requests can propose, list and revoke. The listener holds no `PopUp`, so none can
//! answer a question or widen access.

mod client;
mod desktop;
mod instance;
mod listener;
mod message;
mod socket;

pub use self::client::{Connection, ControlError};
#[cfg(windows)]
pub use self::desktop::keep_own_streams;
pub use self::desktop::{record_session, spawn_desktop};
pub use self::instance::{Instance, claim};
pub(crate) use self::listener::listen;
pub use self::message::{Health, Request, ServerHealth};
