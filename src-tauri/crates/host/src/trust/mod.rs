//! What the user has approved, and keeping it in the keychain.

#[cfg(test)]
mod formats;
mod keeper;
mod records;

pub(crate) use keeper::Keeper;
pub(crate) use records::{App, ApprovedServer, Model, Pin, Stored, Trust, decode, first_records, is_damaged};
