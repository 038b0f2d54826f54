//! The main window's menu bar, and what its items and the tray's do.

use std::sync::atomic::{AtomicUsize, Ordering};

use tauri::menu::{AboutMetadata, Menu, MenuItem, SubmenuBuilder};
use tauri::{AppHandle, Emitter, Manager, Wry};

use crate::host_thread::HostThread;
use crate::{main_window, popup, report, tray};

pub const OPEN: &str = "open";
pub const PAUSE: &str = "pause";
pub const QUIT: &str = "quit";
pub const SHOW_POPUP: &str = "show-popup";
const CLOSE: &str = "close";
const ZOOM_IN: &str = "zoom-in";
const ZOOM_OUT: &str = "zoom-out";
const ZOOM_RESET: &str = "zoom-reset";

/// The main window's name for each screen, its label and its key.
const SCREENS: [(&str, &str, &str); 8] = [
    ("home", "Home", "1"),
    ("chat", "Chat", "2"),
    ("activity", "Activity", "3"),
    ("grants", "Grants", "4"),
    ("servers", "Servers", "5"),
    ("apps", "Apps", "6"),
    ("runner", "Runner", "7"),
    ("settings", "Settings", ","),
];
const ZOOMS: [f64; 8] = [0.8, 0.9, 1.0, 1.1, 1.25, 1.5, 1.75, 2.0];
const ACTUAL_SIZE: usize = 2;

/// Builds the menu bar.
pub fn bar(app: &AppHandle) -> tauri::Result<Menu<Wry>> {
    let item = |id: &str, label: &str, key: &str| {
        MenuItem::with_id(app, id, label, true, Some(format!("CmdOrCtrl+{key}")))
    };
    let about = AboutMetadata {
        name: Some("Assent".into()),
        version: Some(env!("CARGO_PKG_VERSION").into()),
        comments: Some(env!("CARGO_PKG_DESCRIPTION").into()),
        license: Some(env!("CARGO_PKG_LICENSE").into()),
        icon: app.default_window_icon().cloned(),
        ..AboutMetadata::default()
    };
    let assent = SubmenuBuilder::new(app, "Assent")
        .about_with_text("About Assent", Some(about))
        .separator()
        .item(&item(SHOW_POPUP, "Show Waiting Request", "Shift+A")?)
        .item(&item(PAUSE, "Pause or Resume Everything", "Shift+P")?)
        .separator()
        .item(&item(CLOSE, "Close Window", "W")?)
        .item(&item(QUIT, "Quit Assent", "Q")?)
        .build()?;
    let mut view = SubmenuBuilder::new(app, "View");
    for (screen, label, key) in SCREENS {
        view = view.item(&item(screen, label, key)?);
    }
    let view = view
        .separator()
        .item(&item(ZOOM_IN, "Zoom In", "=")?)
        .item(&item(ZOOM_OUT, "Zoom Out", "-")?)
        .item(&item(ZOOM_RESET, "Actual Size", "0")?)
        .build()?;
    let bar = Menu::with_items(app, &[&assent, &view])?;
    // Only on macOS do the editing keys need a menu.
    if cfg!(target_os = "macos") {
        let edit =
            SubmenuBuilder::new(app, "Edit").undo().redo().separator().cut().copy().paste().select_all();
        bar.insert(&edit.build()?, 1)?;
    }
    Ok(bar)
}

/// Carries out the item with this id.
pub fn choose(app: &AppHandle, id: &str) {
    let window = app.get_webview_window(main_window::LABEL);
    match (id, window) {
        (QUIT, _) => app.exit(0),
        (PAUSE, _) => toggle_pause(app.clone()),
        (SHOW_POPUP, _) => app.state::<popup::Window>().tell(popup::Message::Raise),
        (CLOSE | ZOOM_IN | ZOOM_OUT | ZOOM_RESET, None) => {}
        (OPEN, _) | (_, None) => main_window::show(app),
        (CLOSE, Some(window)) => {
            report("close the window", window.close());
        }
        (ZOOM_IN | ZOOM_OUT | ZOOM_RESET, Some(_)) => {
            let zoom = step_zoom(id);
            for window in app.webview_windows().values() {
                report("zoom", window.set_zoom(zoom));
            }
        }
        (screen, Some(_)) => {
            report("change screens", app.emit_to(main_window::LABEL, "navigate", screen));
        }
    }
}

static ZOOM: AtomicUsize = AtomicUsize::new(ACTUAL_SIZE);

/// The zoom that the person chose, for windows that open later.
pub fn zoom() -> f64 {
    ZOOMS[ZOOM.load(Ordering::Relaxed)]
}

fn step_zoom(id: &str) -> f64 {
    let step = ZOOM.load(Ordering::Relaxed);
    let step = match id {
        ZOOM_IN => (step + 1).min(ZOOMS.len() - 1),
        ZOOM_OUT => step.saturating_sub(1),
        _ => ACTUAL_SIZE,
    };
    ZOOM.store(step, Ordering::Relaxed);
    zoom()
}

fn toggle_pause(app: AppHandle) {
    tauri::async_runtime::spawn(async move {
        let thread = app.state::<HostThread>();
        let host = thread.host.clone();
        let toggled = thread.run(async move {
            report("pause or resume", host.set_paused(!host.overview().await?.paused).await);
            host.overview().await
        });
        // The tray has ticked its item already, whether or not that worked.
        if let Ok(now) = toggled.await {
            report("update the tray", tray::update(&app, now.waiting, now.paused));
        }
    });
}
