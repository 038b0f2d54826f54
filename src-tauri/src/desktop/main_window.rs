//! The main window. It exists only while it is open, since a webview is most of Assent's memory.

use std::sync::{Mutex, Once};

use tauri::plugin::TauriPlugin;
use tauri::{AppHandle, Manager, WindowEvent, Wry};
use tauri_plugin_window_state::{AppHandleExt, StateFlags};

use crate::{menu, notice, popup, report, webview};

/// The label that the main window's capability names.
pub const LABEL: &str = "main";
const REMEMBERED: StateFlags = StateFlags::SIZE.union(StateFlags::POSITION).union(StateFlags::MAXIMIZED);

/// Remembers where the window was.
pub fn state_plugin() -> TauriPlugin<Wry> {
    tauri_plugin_window_state::Builder::new()
        .with_state_flags(REMEMBERED)
        .with_filter(|label| label == LABEL)
        .build()
}

/// Whether the window exists, minimised or not.
pub fn is_open(app: &AppHandle) -> bool {
    app.get_webview_window(LABEL).is_some()
}

/// Opens the window, or brings it to the front.
pub fn show(app: &AppHandle) {
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let app = app.clone();
    // Windows deadlocks when a webview is made inside an event handler.
    tauri::async_runtime::spawn_blocking(move || {
        let _turn = ONE_AT_A_TIME.lock();
        let shown = match app.get_webview_window(LABEL) {
            Some(window) => window.unminimize().and_then(|()| window.set_focus()),
            None => open(&app),
        };
        report("open the main window", shown);
    });
}

fn open(app: &AppHandle) -> tauri::Result<()> {
    let builder = webview::builder(app, LABEL, "index.html")
        .title("Assent")
        .inner_size(1080.0, 720.0)
        .min_inner_size(480.0, 360.0)
        .prevent_overflow()
        .center();
    // Elsewhere a menu of the whole app would appear in the pop-up too.
    let window = if cfg!(target_os = "macos") {
        app.set_menu(menu::bar(app)?)?;
        builder.build()?
    } else {
        builder.menu(menu::bar(app)?).build()?
    };
    let app = app.clone();
    window.on_window_event(move |event| {
        if let WindowEvent::Destroyed = event {
            closed(&app);
        }
    });
    window.state::<popup::Window>().tell(popup::Message::MainWindow { open: true });
    window.set_zoom(menu::zoom())
}

fn closed(app: &AppHandle) {
    static EXPLAINED: Once = Once::new();
    report("remember the window's place", app.save_window_state(REMEMBERED));
    app.state::<popup::Window>().tell(popup::Message::MainWindow { open: false });
    EXPLAINED.call_once(|| {
        let body = "Your apps can still use their servers. To get the window back, use the tray or start Assent again.";
        notice::show(app, "Assent is still running", body);
    });
}
