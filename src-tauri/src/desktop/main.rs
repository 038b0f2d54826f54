//! `assent-desktop`: the windows and the tray around the host. It decides nothing itself.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod commands;
mod environment;
mod events;
mod host_thread;
mod log;
mod main_window;
mod menu;
mod notice;
mod popup;
mod tray;
mod webview;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use assent_host::control;
use assent_store::Profile;
use clap::Parser;
use tauri::utils::config::AppDirectoriesOverride;
use tauri::{AppHandle, Manager, RunEvent};

use crate::host_thread::HostThread;

const NO_DISPLAY: &str = "There is no display to open a window on. Start Assent in a desktop session, \
    or use `assent mcp --unattended` on a machine without one.";

/// A desktop MCP host that asks before a request shares something new.
///
/// One instance runs for each profile. Starting it again brings back its window.
#[derive(Parser)]
#[command(name = "assent-desktop", version)]
struct Arguments {
    /// Start in the tray, with no window
    #[arg(long)]
    hidden: bool,
    /// Use the separate profile in this folder, as ASSENT_HOME does
    #[arg(long, value_name = "DIR")]
    home: Option<PathBuf>,
}

fn main() -> ExitCode {
    let Arguments { hidden, home } = Arguments::parse();
    environment::prepare(home);
    match run(hidden) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            tracing::error!("cannot start: {error:#}");
            eprintln!("assent-desktop: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(hidden: bool) -> Result<()> {
    let profile = Profile::current()?;
    profile.create_dirs()?;
    let Some(_instance) = control::claim(&profile, !hidden)? else { return Ok(()) };
    log::start(&profile);

    let mut context = tauri::generate_context!();
    context.config_mut().app.app_directories_override =
        Some(AppDirectoriesOverride::Root(profile.data_dir().join("windows")));
    let builder = tauri::Builder::default()
        .plugin(commands::start_at_login_plugin(&profile))
        .plugin(tauri_plugin_dialog::init())
        .plugin(tauri_plugin_notification::init())
        .plugin(main_window::state_plugin())
        .invoke_handler(tauri::generate_handler![
            commands::main_command,
            commands::chat_command,
            commands::shell_command,
            commands::popup_command,
            commands::frame_command,
        ])
        .on_menu_event(|app, event| menu::choose(app, event.id().as_ref()));
    // The toolkit panics when it finds no display.
    let app = catch_unwind(AssertUnwindSafe(|| builder.build(context))).ok().context(NO_DISPLAY)??;

    control::record_session(&profile);

    let (host, changes) = HostThread::start(profile)?;
    host.on_termination({
        let app = app.handle().clone();
        move || app.exit(0)
    })?;
    app.manage(host);
    app.manage(popup::Window::start(app.handle()));

    let mut changes = Some(changes);
    app.run(move |app, event| match event {
        RunEvent::Ready => {
            if let Some(changes) = changes.take() {
                ready(app, changes, hidden);
            }
        }
        // Apps go on using the gateway after the last window has closed.
        RunEvent::ExitRequested { code: None, api, .. } => api.prevent_exit(),
        RunEvent::Exit => app.state::<HostThread>().shut_down(),
        #[cfg(target_os = "macos")]
        RunEvent::Reopen { .. } => main_window::show(app),
        _ => {}
    });
    Ok(())
}

fn ready(app: &AppHandle, changes: host_thread::Changes, hidden: bool) {
    if !hidden {
        main_window::show(app);
    }
    tray::create(app);
    events::follow(app, changes);
    events::follow_chats(app);
}

/// Logs a failure of the desktop that Assent can do without.
fn report<T>(doing: &str, result: Result<T, impl std::fmt::Display>) -> Option<T> {
    result.map_err(|error| tracing::warn!("cannot {doing}: {error}")).ok()
}
