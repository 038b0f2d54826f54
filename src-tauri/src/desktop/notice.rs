//! Desktop notifications.

use tauri::AppHandle;
use tauri_plugin_notification::NotificationExt;

/// Shows a notification. Desktops keep these and show them on lock screens, so the text is fixed.
pub fn show(app: &AppHandle, title: &'static str, body: &'static str) {
    crate::report("show a notification", app.notification().builder().title(title).body(body).show());
}
