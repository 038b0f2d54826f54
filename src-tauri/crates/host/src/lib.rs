//! The gate, the server clients and the gateway for apps.

pub mod client;
pub mod launch;
