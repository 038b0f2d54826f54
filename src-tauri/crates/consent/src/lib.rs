//! Whether a request may go: needs, grants, policy and the permit. No I/O; times are Unix milliseconds.
//!
//! One [`Engine`] serves the whole host, which keeps it up to date with [`Engine::set_rules`],
//! [`Engine::add_grants`], [`Engine::revoke`] and [`Engine::set_policy`]. A call goes like this:
//!
//! 1. [`Engine::inspect`] reads the [`Request`], once, and puts real values back for stand-ins.
//! 2. [`Engine::decide`] gives a [`Verdict`]. Each verdict has a `record()` for the log.
//! 3. For a [`Question`], show [`Engine::summary`]. While it waits, [`Engine::reconsider`] it whenever
//!    grants or rules change. On an answer, store and add [`Engine::grants_for`] it, and then:
//!
//!    | [`Choice`] | Call |
//!    |---|---|
//!    | `Deny`, `Never` | [`Question::denial`] |
//!    | `Once`, `Hour`, `Chat`, `Always` | [`Engine::allow`] |
//!    | `Without`, `AlwaysHide` | [`Engine::allow_without`], previewed by [`Engine::preview_without`] |
//!
//! 4. Take [`Permit::sent`], then send the permit. If it has a [`Permit::left_out`], tell the caller.
//! 5. [`Engine::observe`] the result. That makes it a request towards the caller: go on at step 2.
//!
//! What the user types in a chat is an [`Action::Deliver`] to the model, and starts at step 1.
//! [`Engine::digest`] recognises a retry, and [`Engine::save_reads`] carries reads across a restart.

mod binary;
mod call;
mod decide;
mod engine;
pub mod explain;
mod grant;
mod inspect;
mod inspected;
mod keys;
mod need;
mod observe;
mod party;
mod permit;
mod policy;
mod question;
mod reads;
mod record;
mod refusal;
mod request;
mod required;
mod rewrite;
mod rules;
mod stand_in;
mod without;
mod wording;

pub use assent_detect::destination::{Destination, Kind as DestinationKind};
pub use assent_detect::level::{Level, propose};
pub use decide::Verdict;
pub use engine::Engine;
pub use grant::{Effect, Grant, Lifetime};
pub use inspected::Inspected;
pub use keys::Digest;
pub use need::{Need, Source, Subject};
pub use party::{Caller, Id, Recipient};
pub use permit::{Basis, Permit, Sent};
pub use policy::{Policy, PolicyError};
pub use question::{Choice, Question, Widening};
pub use reads::SavedReads;
pub use record::Record;
pub use refusal::{Reason, Refusal};
pub use request::{Action, Request};
pub use required::EveryTime;
pub use rules::{Launch, ReaderFacts, Rules, ServerFacts, ToolFacts};
pub use wording::{Group, Line, Marked, Names, Offer, Part, Summary, Topic};
