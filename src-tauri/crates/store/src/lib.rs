//! What Assent keeps: the keychain, the server list and the activity log.
//!
//! Everything here is synchronous. The host calls it from blocking threads, [`activity::Log`] aside.

pub mod activity;
pub mod apps;
pub mod file;
mod profile;
pub mod servers;
mod syntax;
mod vault;

pub use profile::{NoHome, Profile};
pub use syntax::SyntaxError;
pub use vault::{Records, Vault, VaultError};

/// A new random identifier of 16 hexadecimal digits.
pub fn random_id() -> String {
    hex::encode(random_bytes::<8>())
}

/// Bytes from the system's random source.
pub fn random_bytes<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).expect("the system has a random source");
    bytes
}
