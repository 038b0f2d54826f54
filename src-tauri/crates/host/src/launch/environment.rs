//! Which of the user's variables a server gets: only those named here.

use std::collections::BTreeMap;
use std::ffi::OsString;

pub(super) type Environment = BTreeMap<String, OsString>;

const BASICS: &str = "PATH HOME USER LOGNAME SHELL LANG LANGUAGE TZ TMPDIR";
const WINDOWS_BASICS: &str = "APPDATA COMSPEC HOMEDRIVE HOMEPATH LOCALAPPDATA PATHEXT PROCESSOR_ARCHITECTURE \
    PROGRAMDATA PROGRAMFILES PROGRAMFILES(X86) SYSTEMDRIVE SYSTEMROOT TEMP TMP USERNAME USERPROFILE WINDIR";
const RUNTIMES: &str = "ASDF_DATA_DIR ASDF_DIR DOTNET_ROOT JAVA_HOME MISE_DATA_DIR NVM_DIR PYENV_ROOT \
    PYENV_VERSION RUSTUP_HOME VOLTA_HOME";
const CERTIFICATES: &str = "CURL_CA_BUNDLE GIT_SSL_CAINFO NIX_SSL_CERT_FILE NODE_EXTRA_CA_CERTS \
    NODE_USE_SYSTEM_CA NPM_CONFIG_CAFILE PIP_CERT REQUESTS_CA_BUNDLE SSL_CERT_DIR SSL_CERT_FILE UV_NATIVE_TLS \
    UV_SYSTEM_CERTS";
const PROXIES: &str = "ALL_PROXY HTTP_PROXY HTTPS_PROXY NO_PROXY NPM_CONFIG_HTTPS_PROXY NPM_CONFIG_PROXY";
const REGISTRIES: &str = "NPM_CONFIG_REGISTRY PIP_EXTRA_INDEX_URL PIP_FIND_LINKS PIP_INDEX_URL PIP_TRUSTED_HOST \
    UV_DEFAULT_INDEX UV_EXTRA_INDEX_URL UV_FIND_LINKS UV_INDEX UV_INDEX_STRATEGY UV_INDEX_URL UV_PYTHON";

/// The part of the user's environment that every server gets.
pub(super) fn minimal(user: &Environment) -> Environment {
    let passing = user.iter().filter(|(name, _)| is_for_servers(name));
    passing.map(|(name, value)| (name.clone(), value.clone())).collect()
}

/// Whether servers get this variable of the user's.
pub(crate) fn is_for_servers(name: &str) -> bool {
    name.starts_with("LC_")
        || is_package_setting(name)
        || listed(&[BASICS, RUNTIMES], name)
        || (cfg!(windows) && listed(&[WINDOWS_BASICS], name))
}

/// Whether a variable says where a runtime or a certificate is. Unlike a proxy's address, that holds no login.
pub(crate) fn is_tool_path(name: &str) -> bool {
    listed(&[RUNTIMES, CERTIFICATES], name)
}

/// Whether a variable says where packages come from, or how to get there.
pub(super) fn is_package_setting(name: &str) -> bool {
    listed(&[CERTIFICATES, PROXIES], name) || is_registry_setting(name)
}

/// Whether a variable names a package registry, or a login to one.
pub(super) fn is_registry_setting(name: &str) -> bool {
    listed(&[REGISTRIES], name) || name.starts_with("UV_INDEX_")
}

fn listed(lists: &[&str], name: &str) -> bool {
    lists.iter().flat_map(|list| list.split_whitespace()).any(|listed| listed.eq_ignore_ascii_case(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_desktop_session_and_the_users_tokens_are_left_out() {
        let names = "ASSENT_HOME DBUS_SESSION_BUS_ADDRESS DISPLAY GITHUB_TOKEN HOME LC_TIME SSH_AUTH_SOCK \
            SSL_CERT_FILE WAYLAND_DISPLAY XDG_RUNTIME_DIR https_proxy";
        let user = names.split_whitespace().map(|name| (name.to_owned(), OsString::new())).collect();
        let passed: Vec<_> = minimal(&user).into_keys().collect();
        assert_eq!(passed, ["HOME", "LC_TIME", "SSL_CERT_FILE", "https_proxy"]);
    }
}
