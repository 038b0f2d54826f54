//! What both windows have in common: they show Assent's own page and can go nowhere else.

use tauri::webview::NewWindowResponse;
use tauri::{AppHandle, Url, WebviewUrl, WebviewWindowBuilder, Wry};

/// Starts a window that shows `page`. Its `label` selects its capability.
pub fn builder<'a>(
    app: &'a AppHandle,
    label: &str,
    page: &'static str,
) -> WebviewWindowBuilder<'a, Wry, AppHandle> {
    WebviewWindowBuilder::new(app, label, WebviewUrl::App(page.into()))
        .on_navigation(move |url| is_page(url, page))
        .on_new_window(|_, _| NewWindowResponse::Deny)
        .on_download(|_, _| false)
        .general_autofill_enabled(false)
}

fn is_page(url: &Url, page: &str) -> bool {
    let origin = if cfg!(windows) { ("http", "tauri.localhost") } else { ("tauri", "localhost") };
    let path = url.path().trim_start_matches('/');
    (url.scheme(), url.authority()) == origin && (path == page || (path.is_empty() && page == "index.html"))
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_window_stays_on_its_own_page() {
        let allowed = |url: &str, page| is_page(&url.parse().unwrap(), page);
        assert!(allowed("tauri://localhost", "index.html"));
        assert!(allowed("tauri://localhost/#/servers", "index.html"));
        assert!(allowed("tauri://localhost/popup.html", "popup.html"));
        assert!(!allowed("tauri://localhost/popup.html", "index.html"));
        assert!(!allowed("tauri://localhost/", "popup.html"));
        assert!(!allowed("http://tauri.localhost/popup.html", "popup.html"));
        assert!(!allowed("https://site.example/popup.html", "popup.html"));
    }
}
