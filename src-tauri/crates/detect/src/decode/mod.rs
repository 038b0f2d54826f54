//! Undoes one layer of encoding. The scanner applies it again to what comes out.

mod blob;
mod escapes;
mod look_alikes;

pub(crate) use blob::Blobs;
pub(crate) use escapes::unescape;
