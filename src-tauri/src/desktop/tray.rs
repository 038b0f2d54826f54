//! The tray icon: how many requests wait, and the way to pause, open and quit.

use std::panic::{AssertUnwindSafe, catch_unwind};

use tauri::image::Image;
use tauri::menu::{CheckMenuItem, MenuBuilder, MenuItem};
use tauri::tray::{TrayIcon, TrayIconBuilder};
use tauri::{AppHandle, Manager, Wry, include_image};

use crate::host_thread::HostThread;
use crate::{menu, report};

const RESTING: Image = include_image!("icons/tray.png");
const WAITING: Image = include_image!("icons/tray-waiting.png");
const PAUSED: Image = include_image!("icons/tray-paused.png");

struct Tray {
    icon: TrayIcon,
    waiting: MenuItem<Wry>,
    pause: CheckMenuItem<Wry>,
}

/// Adds the icon. Without one, starting Assent again is the way back to its window.
pub fn create(app: &AppHandle) {
    // The Linux tray library panics when the system has no libayatana-appindicator.
    let built = catch_unwind(AssertUnwindSafe(|| build(app)));
    if let Some(tray) = built.ok().and_then(|built| report("add the tray icon", built)) {
        app.manage(tray);
    }
}

fn build(app: &AppHandle) -> tauri::Result<Tray> {
    let waiting = MenuItem::with_id(app, menu::SHOW_POPUP, describe(0), false, None::<&str>)?;
    let pause = CheckMenuItem::with_id(app, menu::PAUSE, "Pause everything", true, false, None::<&str>)?;
    let items = MenuBuilder::new(app)
        .item(&waiting)
        .separator()
        .text(menu::OPEN, "Open Assent")
        .item(&pause)
        .separator()
        .text(menu::QUIT, "Quit")
        .build()?;
    let icon = TrayIconBuilder::new()
        .icon(RESTING)
        .temp_dir_path(app.state::<HostThread>().host.profile().cache_dir().join("tray"))
        .menu(&items)
        .build(app)?;
    Ok(Tray { icon, waiting, pause })
}

/// Shows the host's state.
pub fn update(app: &AppHandle, waiting: usize, paused: bool) -> tauri::Result<()> {
    let Some(tray) = app.try_state::<Tray>() else { return Ok(()) };
    tray.waiting.set_text(describe(waiting))?;
    tray.waiting.set_enabled(waiting > 0)?;
    tray.pause.set_checked(paused)?;
    tray.icon.set_title(Some(if waiting > 0 { waiting.to_string() } else { String::new() }))?;
    let (image, state) = match (waiting, paused) {
        (0, true) => (PAUSED, "Paused".into()),
        (0, false) => (RESTING, describe(0)),
        _ => (WAITING, describe(waiting)),
    };
    tray.icon.set_tooltip(Some(format!("Assent: {state}")))?;
    tray.icon.set_icon(Some(image))
}

fn describe(waiting: usize) -> String {
    match waiting {
        0 => "No requests waiting".into(),
        1 => "1 request waiting".into(),
        _ => format!("{waiting} requests waiting"),
    }
}
