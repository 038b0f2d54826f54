//! What the pages can call. `src-tauri/capabilities` says which window may call which.

use assent_chat::api::ChatCommand;
use assent_host::Failure;
use assent_host::api::{MainCommand, PopupCommand};
use assent_store::Profile;
use serde_json::Value;
use tauri::plugin::TauriPlugin;
use tauri::{Manager, State, Url, WebviewWindow, Wry};
use tauri_plugin_autostart::ManagerExt;
use tauri_plugin_dialog::{DialogExt, FileDialogBuilder, FilePath};

use crate::host_thread::HostThread;
use crate::popup;

// These are `async` so that results are serialised on Tauri's workers, off the host's thread and the windows'.

#[tauri::command]
pub async fn main_command(thread: State<'_, HostThread>, command: MainCommand) -> Result<Value, Failure> {
    let host = thread.host.clone();
    thread.run(async move { command.run(&host).await }).await
}

#[tauri::command]
pub async fn chat_command(thread: State<'_, HostThread>, command: ChatCommand) -> Result<Value, Failure> {
    let chats = thread.chats.clone();
    thread.run(async move { command.run(&chats).await }).await
}

#[tauri::command]
pub async fn popup_command(thread: State<'_, HostThread>, command: PopupCommand) -> Result<Value, Failure> {
    let popup = thread.popup.clone();
    thread.run(async move { command.run(&popup).await }).await
}

#[tauri::command]
pub async fn frame_command(
    window: State<'_, popup::Window>,
    command: FrameCommand,
) -> Result<Value, Failure> {
    command.run(&window).await
}

#[tauri::command]
pub async fn shell_command(window: WebviewWindow, command: ShellCommand) -> Result<Value, Failure> {
    command.run(&Shell(window)).await
}

assent_host::commands! {
    /// What the main window asks of the desktop.
    ShellCommand for Shell {
        /// Lets the person choose a file.
        pick_file() -> Option<String>;
        /// Lets the person choose a folder.
        pick_folder() -> Option<String>;
        /// Lets the person choose where to save a file, suggesting its name.
        save_path(name: String) -> Option<String>;
        /// Opens an http, https or mailto address in the system's app for it.
        open_link(url: String) -> ();
        /// Whether Assent starts in the tray at login.
        start_at_login() -> bool;
        /// Makes Assent start in the tray at login, or not.
        set_start_at_login(on: bool) -> ();
        /// Brings the waiting question to the front.
        show_popup() -> ();
        /// Stops the servers and quits.
        quit() -> ();
    }
}

assent_host::commands! {
    /// What the pop-up asks of its own window.
    FrameCommand for popup::Window {
        /// Shows the window, which has drawn this question and needs this many device pixels.
        present(id: u64, width: u32, height: u32) -> ();
    }
}

/// The desktop, as the calling window sees it.
pub struct Shell(WebviewWindow);

impl Shell {
    async fn pick_file(&self) -> Result<Option<String>, Failure> {
        self.pick(FileDialogBuilder::blocking_pick_file).await
    }

    async fn pick_folder(&self) -> Result<Option<String>, Failure> {
        self.pick(FileDialogBuilder::blocking_pick_folder).await
    }

    async fn save_path(&self, name: String) -> Result<Option<String>, Failure> {
        self.pick(|dialog| dialog.set_file_name(name).blocking_save_file()).await
    }

    async fn pick(
        &self,
        show: impl FnOnce(FileDialogBuilder<Wry>) -> Option<FilePath> + Send + 'static,
    ) -> Result<Option<String>, Failure> {
        let dialog = self.0.dialog().file().set_parent(&self.0);
        let path = tauri::async_runtime::spawn_blocking(|| show(dialog)).await.map_err(Failure::new)?;
        Ok(path.map(|path| path.to_string()))
    }

    async fn open_link(&self, url: String) -> Result<(), Failure> {
        open_link(&url)
    }

    async fn start_at_login(&self) -> Result<bool, Failure> {
        self.0.autolaunch().is_enabled().map_err(Failure::new)
    }

    async fn set_start_at_login(&self, on: bool) -> Result<(), Failure> {
        let login = self.0.autolaunch();
        if on { login.enable() } else { login.disable() }.map_err(Failure::new)
    }

    async fn show_popup(&self) -> Result<(), Failure> {
        self.0.state::<popup::Window>().tell(popup::Message::Raise);
        Ok(())
    }

    async fn quit(&self) -> Result<(), Failure> {
        self.0.app_handle().exit(0);
        Ok(())
    }
}

/// Opens a web or mail address. Any other scheme could start a program.
pub fn open_link(address: &str) -> Result<(), Failure> {
    let url = Url::parse(address)
        .ok()
        .filter(|url| matches!(url.scheme(), "http" | "https" | "mailto"))
        .ok_or_else(|| Failure::new("Assent opens only http, https and mailto links."))?;
    // The opener's own error quotes the address, which may hold a token.
    tauri_plugin_opener::open_url(url, None::<&str>)
        .map_err(|_| Failure::new("No app on this computer could open the link. Set a default browser."))
}

/// Keeps one login item for each profile.
pub fn start_at_login_plugin(profile: &Profile) -> TauriPlugin<Wry> {
    let item = tauri_plugin_autostart::Builder::new().app_name(profile.keychain_service()).arg("--hidden");
    match profile.home().map(std::path::Path::display) {
        // Only macOS keeps the arguments as a list. Elsewhere they are joined with spaces.
        Some(home) if cfg!(target_os = "macos") => item.args(["--home".into(), home.to_string()]),
        Some(home) => item.arg(format!("--home \"{home}\"")),
        None => item,
    }
    .build()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn typescript_is_current() {
        let mut script = assent_host::api::TypeScript::default();
        ShellCommand::describe(&mut script);
        FrameCommand::describe(&mut script);
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/ui/lib/generated/shell.ts");
        assert!(script.refresh(path.as_ref()).unwrap(), "{path} was out of date. Commit the new one.");
    }

    #[test]
    fn a_link_that_is_not_for_the_web_or_mail_is_refused() {
        for address in ["file:///tmp/notes.txt", "javascript:void(0)", "notes.txt", ""] {
            assert!(open_link(address).unwrap_err().to_string().contains("only http"), "{address}");
        }
    }
}
