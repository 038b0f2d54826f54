//! What is in a text: classes, destinations and quotes.

mod class;
mod custom;
pub mod destination;
mod finding;
pub mod json;
pub mod level;
pub mod quote;
mod scanner;

pub use class::{Class, EmptyClassName};
pub use custom::{CustomClass, ScannerError};
pub use finding::{Decoded, Finding, Inspection, plural};
pub use scanner::Scanner;
