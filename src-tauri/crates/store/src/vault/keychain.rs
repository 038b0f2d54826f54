//! Named entries in the system's keychain.

use keyring::Error;

use super::VaultError;

/// What the vault needs of a keychain. Each operation is atomic; a failed one may still have happened.
pub(super) trait Keychain: Send {
    fn get(&mut self, name: &str) -> Result<Option<Vec<u8>>, VaultError>;
    fn set(&mut self, name: &str, secret: &[u8]) -> Result<(), VaultError>;
    fn delete(&mut self, name: &str) -> Result<(), VaultError>;
}

/// The keychain of the operating system.
pub(super) struct System {
    service: String,
    connection: Option<platform::Connection>,
}

impl System {
    pub(super) fn new(service: &str) -> Self {
        Self { service: service.into(), connection: None }
    }

    /// Runs `action` on an entry; `None` means that there is no such entry.
    fn with<T>(
        &mut self,
        name: &str,
        action: impl Fn(&keyring::Entry) -> keyring::Result<T>,
    ) -> Result<Option<T>, VaultError> {
        let (connection, fresh) = match self.connection.take() {
            Some(connection) => (connection, false),
            None => (platform::connect().ok_or(VaultError::Absent)?, true),
        };
        let found = match platform::entry(&connection, &self.service, name).and_then(|entry| action(&entry)) {
            Ok(value) => Some(value),
            Err(Error::NoEntry) => None,
            // A keychain service that was restarted has forgotten our session.
            Err(Error::PlatformFailure(_)) if !fresh => return self.with(name, action),
            Err(Error::NoStorageAccess(cause)) => return Err(platform::no_access(cause.as_ref())),
            Err(Error::Ambiguous(_)) => {
                return Err(VaultError::Failed(format!("it holds the entry “{name}” more than once")));
            }
            Err(error) => return Err(VaultError::Failed(error.to_string())),
        };
        self.connection = Some(connection);
        Ok(found)
    }
}

impl Keychain for System {
    fn get(&mut self, name: &str) -> Result<Option<Vec<u8>>, VaultError> {
        self.with(name, keyring::Entry::get_secret)
    }

    fn set(&mut self, name: &str, secret: &[u8]) -> Result<(), VaultError> {
        self.with(name, |entry| entry.set_secret(secret))?.ok_or(VaultError::Absent)
    }

    fn delete(&mut self, name: &str) -> Result<(), VaultError> {
        self.with(name, keyring::Entry::delete_credential).map(drop)
    }
}

#[cfg(target_os = "linux")]
mod platform {
    use std::collections::HashMap;
    use std::sync::Arc;

    use keyring_core::api::CredentialStoreApi;
    use zbus_secret_service_keyring_store::Store;

    use super::VaultError;

    pub type Connection = Arc<Store>;

    /// `keyring`'s default store connects once per process, so it never finds a service that starts later.
    pub fn connect() -> Option<Connection> {
        Store::new().inspect_err(|error| tracing::debug!(%error, "no secret service")).ok()
    }

    pub fn entry(store: &Connection, service: &str, name: &str) -> keyring::Result<keyring::Entry> {
        let label = format!("Assent ({name})");
        let inner = store.build(service, name, Some(&HashMap::from([("label", label.as_str())])))?;
        Ok(keyring::Entry { inner })
    }

    pub fn no_access(cause: &(dyn std::error::Error + 'static)) -> VaultError {
        match cause.downcast_ref() {
            // The service runs, but has no collection to put anything in.
            Some(secret_service::Error::NoResult) => VaultError::Absent,
            _ => VaultError::Locked,
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod platform {
    use std::collections::HashMap;

    use super::VaultError;

    pub struct Connection;

    pub fn connect() -> Option<Connection> {
        keyring::Entry::store_status().is_ok().then_some(Connection)
    }

    pub fn entry(_: &Connection, service: &str, name: &str) -> keyring::Result<keyring::Entry> {
        if !cfg!(windows) {
            return keyring::Entry::new(service, name);
        }
        // Entries roam by default, which would mix the pages of two computers.
        let local = HashMap::from([("persistence", "Local")]);
        Ok(keyring::Entry { inner: keyring_core::Entry::new_with_modifiers(service, name, &local)? })
    }

    pub fn no_access(_: &(dyn std::error::Error + 'static)) -> VaultError {
        VaultError::Locked
    }
}
