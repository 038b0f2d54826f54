//! What is in a text: classes, destinations and quotes.

mod class;
mod custom;
mod decode;
pub mod destination;
mod detectors;
mod finding;
pub mod json;
pub mod level;
mod lexicon;
pub mod quote;
mod scanner;
mod text;

pub use class::{Class, EmptyClassName};
pub use custom::{CustomClass, ScannerError};
pub use finding::{Decoded, Finding, Inspection, plural};
pub use scanner::Scanner;
