//! Whether a request may go: needs, grants, policy and the permit.

mod party;
mod permit;
mod request;

pub use assent_detect::level::Level;
pub use party::{Caller, Id, Recipient};
pub use permit::Permit;
pub use request::{Action, Request};
