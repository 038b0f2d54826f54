//! Questions for the person, and the pop-up's side of them.

mod layout;
mod popup;
mod proposed;
mod queue;
mod send;

pub use popup::PopUp;
pub(crate) use queue::{Asks, Outcome, Settled, Ticket};

/// Proof that the person answered in the pop-up. Whatever widens access takes one.
pub(crate) struct Approval(());
