//! What Assent keeps: the keychain, the server list and the activity log.
