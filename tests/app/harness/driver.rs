//! WebDriver, for tests that must read a window or act as its page. Only debug builds allow it.

use std::net::TcpListener;

use reqwest::Method;
use serde_json::{Value, json};
use tokio::runtime::{Builder, Runtime};

use super::process::Process;
use super::{Desktop, PATIENCE, wait_for, wait_until};

pub fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

pub struct Driver {
    session: String,
    http: reqwest::Client,
    runtime: Runtime,
    _process: Process,
}

impl Driver {
    /// Attaches to the app whose inspector listens on this loopback port.
    pub fn attach(desktop: &Desktop, inspector_port: u16) -> Self {
        let port = free_port();
        let options = [format!("--port={port}"), format!("--target=127.0.0.1:{inspector_port}")];
        let mut driver = Self {
            session: format!("http://127.0.0.1:{port}/session"),
            http: reqwest::Client::builder().no_proxy().timeout(PATIENCE).build().unwrap(),
            runtime: Builder::new_current_thread().enable_all().build().unwrap(),
            _process: Process::start(desktop.command("WebKitWebDriver").args(options)),
        };
        let wanted =
            json!({"capabilities": {"alwaysMatch": {"timeouts": {"script": PATIENCE.as_secs() * 1000}}}});
        let session = wait_for("a WebDriver session", || driver.send(Method::POST, "", wanted.clone()).ok());
        driver.session = format!("{}/{}", driver.session, session["sessionId"].as_str().unwrap());
        driver
    }

    pub fn page(&self, popup: bool) -> Page<'_> {
        wait_for("the window's page", || {
            let handles = self.send(Method::GET, "/window/handles", Value::Null).ok()?;
            let mut pages =
                handles.as_array()?.iter().map(|handle| Page { driver: self, handle: handle.clone() });
            let script = "return window.__TAURI_INTERNALS__ && document.title";
            let title = if popup { "Assent asks" } else { "Assent" };
            pages.find(|page| page.try_run(script, json!([])).is_ok_and(|found| found == title))
        })
    }

    fn send(&self, method: Method, path: &str, body: Value) -> Result<Value, String> {
        let request = self.http.request(method, format!("{}{path}", self.session));
        let request = if body.is_null() { request } else { request.json(&body) };
        let reply = self.runtime.block_on(async {
            let response = request.send().await?;
            Ok::<_, reqwest::Error>((response.status().is_success(), response.json::<Value>().await?))
        });
        match reply.map_err(|error| error.to_string())? {
            (true, mut reply) => Ok(reply["value"].take()),
            (false, reply) => Err(reply.to_string()),
        }
    }
}

/// The page of one window.
pub struct Page<'a> {
    driver: &'a Driver,
    handle: Value,
}

impl Page<'_> {
    /// Runs the body of a function with these `arguments`, and gives what it returns or resolves to.
    #[track_caller]
    pub fn run(&self, script: &str, arguments: Value) -> Value {
        self.try_run(script, arguments).unwrap()
    }

    fn try_run(&self, script: &str, arguments: Value) -> Result<Value, String> {
        self.driver.send(Method::POST, "/window", json!({"handle": self.handle}))?;
        self.driver.send(Method::POST, "/execute/sync", json!({"script": script, "args": arguments}))
    }

    #[track_caller]
    pub fn wait_for_text(&self, wanted: &str) {
        wait_until(&format!("the text {wanted:?}"), || {
            self.run("return document.body.innerText.includes(arguments[0])", json!([wanted])) == true
        });
    }

    /// Calls a Tauri command as this page.
    #[track_caller]
    pub fn invoke(&self, channel: &str, name: &str, args: Value) -> Result<Value, Value> {
        let script = "return window.__TAURI_INTERNALS__.invoke(arguments[0], JSON.parse(arguments[1]))
            .then(value => ({ok: true, value}), value => ({ok: false, value}))";
        // As text, because WebDriver does not keep the order of keys or the type of a number.
        let command = json!({"command": {"name": name, "args": args}}).to_string();
        let mut reply = self.run(script, json!([channel, command]));
        if reply["ok"] == true { Ok(reply["value"].take()) } else { Err(reply["value"].take()) }
    }

    /// Runs a command of the main window that asks no question.
    #[track_caller]
    pub fn command(&self, name: &str, args: Value) -> Value {
        self.invoke("main_command", name, args).unwrap()
    }

    /// Starts a command of the main window, and leaves it waiting for the pop-up.
    #[track_caller]
    pub fn start_command(&self, name: &str, args: Value) {
        let script = "window.__TAURI_INTERNALS__.invoke('main_command', JSON.parse(arguments[0]))";
        self.run(script, json!([json!({"command": {"name": name, "args": args}}).to_string()]));
    }
}
