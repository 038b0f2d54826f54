//! What is in a text: classes, destinations and quotes.
pub mod level;

mod class;
mod custom;
mod finding;
pub mod json;
mod scanner;

pub use class::{Class, EmptyClassName};
pub use custom::{CustomClass, ScannerError};
pub use finding::{Decoded, Finding, Inspection, plural};
pub use scanner::Scanner;
