//! The two programs under test.

use std::fs;
use std::path::PathBuf;

use assent_store::Profile;
use serde_json::{Value, json};

use super::driver::{self, Driver, Page};
use super::popup::Popup;
use super::process::Process;
use super::{App, Desktop, Key, Recorder, wait_until};

/// Assent, running on a desktop of its own.
pub struct Assent {
    driver: Option<Driver>,
    pub process: Process,
    pub desktop: Desktop,
}

impl Assent {
    /// Starts in the tray.
    pub fn start() -> Self {
        Self::start_on(Desktop::new())
    }

    pub fn start_on(desktop: Desktop) -> Self {
        Self { driver: None, process: launch(&desktop, None), desktop }
    }

    /// Starts with the main window open, and WebDriver on both windows.
    pub fn start_driven() -> Self {
        Self::start_driven_on(Desktop::new())
    }

    pub fn start_driven_on(desktop: Desktop) -> Self {
        let port = driver::free_port();
        let process = launch(&desktop, Some(port));
        wait_until("the main window", || desktop.window("^Assent$").is_some());
        Self { driver: Some(Driver::attach(&desktop, port)), process, desktop }
    }

    /// Quits as the system would at logout, and leaves the desktop for another start.
    pub fn quit(self) -> Desktop {
        self.process.signal("TERM");
        self.process.expect_success();
        self.desktop
    }

    /// Ends the app with `kill -9`.
    pub fn kill(self) -> Desktop {
        self.process.signal("KILL");
        self.process.wait();
        self.desktop
    }

    pub fn profile(&self) -> Profile {
        Profile::at(self.desktop.path("profile"))
    }

    /// The pop-up as the user meets it: on screen, through the keyboard.
    pub fn popup(&self) -> Popup<'_> {
        Popup(&self.desktop)
    }

    /// The main window's page. Needs [`Assent::start_driven`].
    pub fn main_page(&self) -> Page<'_> {
        self.driver.as_ref().unwrap().page(false)
    }

    /// The pop-up's page, once it is on screen. Needs [`Assent::start_driven`].
    pub fn popup_page(&self) -> Page<'_> {
        self.popup().wait_shown();
        self.driver.as_ref().unwrap().page(true)
    }

    /// Starts `assent` with these arguments.
    pub fn cli(&self, args: &[&str]) -> Process {
        Process::start(self.desktop.command(program("assent")).args(args))
    }

    /// What `assent grants` or `assent log` prints.
    pub fn list(&self, command: &str) -> Vec<Value> {
        let lines = self.cli(&[command, "--json"]).expect_success();
        lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// Starts an import of an `mcpServers` object, and answers nothing.
    pub fn propose(&self, servers: Value) -> Process {
        let file: PathBuf = self.desktop.path("import.json");
        fs::write(&file, json!({"mcpServers": servers}).to_string()).unwrap();
        self.cli(&["import", file.to_str().unwrap()])
    }

    /// Imports an `mcpServers` object, confirming each sheet as proposed. The process has ended.
    pub fn import(&self, servers: Value) -> Process {
        let import = self.propose(servers);
        self.popup().press_until(Key::Always, || import.status().is_some());
        import
    }

    /// Adds a recording server under this name.
    pub fn add_recorder(&self, name: &str) -> Recorder {
        let recorder = Recorder::new(&self.desktop, name);
        self.import(json!({name: recorder.entry(&[])})).expect_success();
        recorder
    }

    /// Connects an app with the proposed access, and starts it.
    pub fn connect(&self, name: &str) -> App {
        let connect = self.cli(&["connect", name, "--print"]);
        self.popup().press_until(Key::Always, || connect.status().is_some());
        App::start(&self.desktop, serde_json::from_str(&connect.expect_success()).unwrap())
    }
}

fn launch(desktop: &Desktop, inspector_port: Option<u16>) -> Process {
    let mut command = desktop.command(program("assent-desktop"));
    match inspector_port {
        Some(port) => command
            .env("TAURI_WEBVIEW_AUTOMATION", "true")
            .env("WEBKIT_INSPECTOR_SERVER", format!("127.0.0.1:{port}")),
        None => command.arg("--hidden"),
    };
    let process = Process::start(&mut command);
    let socket = Profile::at(desktop.path("profile")).socket();
    wait_until("Assent's socket", || {
        assert!(process.status().is_none(), "assent-desktop ended as it started");
        std::os::unix::net::UnixStream::connect(&socket).is_ok()
    });
    process
}

/// A program of this build or, for `scripts/check-install`, of the folder in `ASSENT_INSTALLED`.
fn program(name: &str) -> PathBuf {
    match std::env::var_os("ASSENT_INSTALLED") {
        Some(folder) => PathBuf::from(folder).join(name),
        None => PathBuf::from(env!("CARGO_BIN_EXE_assent")).with_file_name(name),
    }
}
