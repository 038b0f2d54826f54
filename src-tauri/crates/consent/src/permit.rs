//! Proof that a request may go.

use crate::Request;

/// Leave to send one request. Only the engine makes one, and it owns exactly what was judged.
#[derive(Debug)]
pub struct Permit {
    request: Request,
}

impl Permit {
    /// What may be sent.
    pub fn request(&self) -> &Request {
        &self.request
    }

    /// Spends the permit.
    pub fn into_request(self) -> Request {
        self.request
    }
}
