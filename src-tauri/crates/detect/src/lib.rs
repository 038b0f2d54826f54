//! What is in a text: classes, destinations and quotes.
pub mod level;
