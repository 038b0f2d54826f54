//! The conversation loop and model providers.
