//! Carries the host's changes to the windows and the tray.

use assent_host::api::{Keychain, Overview};
use assent_host::{Event, Topic};
use tauri::{AppHandle, Emitter, Manager};
use tokio::sync::broadcast::error::RecvError;

use crate::host_thread::{Changes, HostThread};
use crate::{commands, main_window, notice, popup, report, tray};

/// Follows `changes` until the app quits.
pub fn follow(app: &AppHandle, mut changes: Changes) {
    let app = app.clone();
    tauri::async_runtime::spawn(async move {
        let mut last = None;
        refresh_status(&app, &mut last).await;
        while let Some(event) = changes.recv().await {
            match event {
                Event::Changed(topic) => {
                    if topic == Topic::Asks {
                        app.state::<popup::Window>().tell(popup::Message::QueueChanged);
                    }
                    report("tell the windows of a change", app.emit("changed", topic));
                    if matches!(topic, Topic::Asks | Topic::Overview) {
                        refresh_status(&app, &mut last).await;
                    }
                }
                Event::ShowWindow => main_window::show(&app),
                Event::OpenUrl(url) => {
                    report("open the browser", commands::open_link(&url));
                }
                _ => {}
            }
        }
    });
}

/// Passes the chats' changes to the main window, which notices by itself if it missed some.
pub fn follow_chats(app: &AppHandle) {
    let (app, mut events) = (app.clone(), app.state::<HostThread>().chats.events());
    tauri::async_runtime::spawn(async move {
        loop {
            match events.recv().await {
                Ok(event) => {
                    _ = report("pass on a chat's change", app.emit_to(main_window::LABEL, "chat", event))
                }
                Err(RecvError::Lagged(_)) => {}
                Err(RecvError::Closed) => return,
            }
        }
    });
}

async fn refresh_status(app: &AppHandle, last: &mut Option<Overview>) {
    let thread = app.state::<HostThread>();
    let host = thread.host.clone();
    let Ok(now) = thread.run(async move { host.overview().await }).await else { return };
    if last.as_ref().is_none_or(|last| (last.waiting, last.paused) != (now.waiting, now.paused)) {
        report("update the tray", tray::update(app, now.waiting, now.paused));
    }
    if last.as_ref().is_none_or(|last| last.keychain != now.keychain) && !main_window::is_open(app) {
        match now.keychain {
            Keychain::Locked => {
                notice::show(app, "Your keychain is locked", "Requests wait until you unlock it.")
            }
            Keychain::Absent => {
                notice::show(app, "Assent found no keychain", "What you approve lasts only until it quits.");
            }
            Keychain::Unreadable { .. } => {
                notice::show(
                    app,
                    "Assent cannot read its approvals",
                    "Nothing is sent. Open Assent to mend this.",
                );
            }
            _ => {}
        }
    }
    *last = Some(now);
}
