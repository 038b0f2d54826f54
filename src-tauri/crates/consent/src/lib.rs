//! Whether a request may go: needs, grants, policy and the permit.
