//! The process's environment, which the webview libraries read.

use std::env;
use std::path::PathBuf;

/// With any of these, whoever starts the app could script the pop-up and click Allow.
const REMOTE_CONTROL: [&str; 4] =
    ["TAURI_WEBVIEW_AUTOMATION", "WEBKIT_INSPECTOR", "WEBKIT_INJECTED_BUNDLE", "WEBVIEW2_"];

/// Must run before any other thread starts. `home` selects a separate profile.
#[allow(unsafe_code)]
pub fn prepare(home: Option<PathBuf>) {
    if let Some(home) = home {
        // SAFETY: no other thread exists yet.
        unsafe { env::set_var("ASSENT_HOME", home) };
    }
    // Tests drive debug builds through WebDriver.
    if !cfg!(debug_assertions) {
        for (name, _) in env::vars_os().filter(|(name, _)| is_remote_control(&name.to_string_lossy())) {
            // SAFETY: as above.
            unsafe { env::remove_var(name) };
        }
    }
    // Pages of text gain nothing from a GL context, which is slow to make and large.
    if cfg!(target_os = "linux") {
        for (name, value) in [("WEBKIT_DISABLE_COMPOSITING_MODE", "1"), ("GDK_GL", "disable")] {
            // SAFETY: as above.
            unsafe { env::set_var(name, value) };
        }
    }
}

fn is_remote_control(name: &str) -> bool {
    // Windows ignores the case of a variable's name.
    REMOTE_CONTROL.iter().any(|prefix| name.to_ascii_uppercase().starts_with(prefix))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_to_script_a_webview_is_known() {
        for name in [
            "TAURI_WEBVIEW_AUTOMATION",
            "WEBKIT_INSPECTOR_SERVER",
            "WEBKIT_INSPECTOR_HTTP_SERVER",
            "webview2_additional_browser_arguments",
        ] {
            assert!(is_remote_control(name), "{name}");
        }
        assert!(!is_remote_control("WEBKIT_DISABLE_DMABUF_RENDERER"));
    }
}
