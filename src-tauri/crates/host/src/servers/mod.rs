//! The configured servers: their standing, their processes, their pins, and the commands about them.

mod approve;
mod catalogue;
mod clients;
mod commands;
mod list;
mod names;
mod propose;
mod review;
mod server;
mod view;
mod warnings;

pub(crate) use catalogue::{Catalogue, Item};
pub(crate) use clients::Instance;
pub(crate) use propose::Fate;
pub use propose::Proposal;
pub(crate) use review::Reviews;
pub(crate) use server::{Server, launch_of};
