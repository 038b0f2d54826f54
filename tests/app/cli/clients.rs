//! Real clients, through the bridge, to the real app.

use std::os::unix::net::UnixStream;
use std::path::Path;

use assent_host::gateway::wire::code;
use assent_store::Profile;
use nix::sys::signal::{Signal, kill};
use nix::sys::socket::{getsockopt, sockopt::PeerCredentials};
use nix::unistd::Pid;
use serde_json::{Value, json};

use super::{Mcp, assent_with_lab, launcher, stripped};
use crate::harness::{Desktop, Process, node, peer, wait_until};

/// Ends the desktop process that a bridge of this test started.
struct Started<'a>(&'a Desktop);

impl Started<'_> {
    fn pid(&self) -> Option<Pid> {
        let socket = UnixStream::connect(Profile::at(self.0.path("profile")).socket()).ok()?;
        Some(Pid::from_raw(getsockopt(&socket, PeerCredentials).ok()?.pid()))
    }
}

impl Drop for Started<'_> {
    fn drop(&mut self) {
        if let Some(pid) = self.pid() {
            let _ = kill(pid, Signal::SIGKILL);
        }
    }
}

fn run(program: impl AsRef<Path>, desktop: &Desktop, args: &[&str]) -> Value {
    let mut command = stripped(program, &desktop.path("home"));
    let path = format!("{}:/usr/bin:/bin", node().parent().unwrap().display());
    Process::start(command.env_remove("ASSENT_HOME").env("PATH", path).args(args))
        .expect_success()
        .parse()
        .unwrap()
}

fn typescript(desktop: &Desktop, major: &str, launcher: &Value) -> Value {
    run(node(), desktop, &[peer("one-call.mjs").to_str().unwrap(), major, &launcher.to_string(), "lab_echo"])
}

#[track_caller]
fn assert_worked(report: &Value) {
    assert!(report["tools"].as_array().unwrap().contains(&json!("lab_echo")), "{report}");
    assert_eq!(report["content"], json!([{"type": "text", "text": "hello"}]));
}

#[test]
fn the_typescript_python_and_inspector_clients_list_and_call() {
    let assent = assent_with_lab();
    let (desktop, launcher) = (&assent.desktop, launcher(&assent, "Editor"));
    assert_worked(&typescript(desktop, "1", &launcher));
    let python = Path::new(env!("CARGO_MANIFEST_DIR")).join(".tools/venv/bin/python");
    let script = peer("one_call.py");
    for report in [
        typescript(desktop, "2", &launcher),
        run(python, desktop, &[script.to_str().unwrap(), &launcher.to_string(), "lab_echo"]),
    ] {
        assert_worked(&report);
        assert_eq!(report["version"], "2026-07-28");
    }

    let config = desktop.path("inspector.json");
    std::fs::write(&config, json!({"mcpServers": {"assent": launcher}}).to_string()).unwrap();
    let inspector = peer("node_modules/.bin/mcp-inspector");
    let server =
        [inspector.to_str().unwrap(), "--cli", "--config", config.to_str().unwrap(), "--server", "assent"];
    let call = ["--method", "tools/call", "--tool-name", "lab_echo", "--tool-arg", "text=hello"];
    assert_eq!(run(node(), desktop, &[&server[..], &call].concat())["content"][0]["text"], "hello");
}

#[test]
fn a_client_in_its_default_environment_starts_assent_which_outlives_it() {
    let assent = assent_with_lab();
    let launcher = launcher(&assent, "Editor");
    let desktop = assent.quit();
    let started = Started(&desktop);
    assert_worked(&typescript(&desktop, "1", &launcher));

    let process = Path::new("/proc").join(started.pid().unwrap().to_string());
    let variables = String::from_utf8(std::fs::read(process.join("environ")).unwrap_or_default()).unwrap();
    assert!(!variables.contains("ASSENT_TOKEN"));
    assert_eq!(desktop.window("^Assent"), None);
}

#[test]
fn a_bridge_carries_on_after_kill_9() {
    let assent = assent_with_lab();
    let mcp = Mcp::launch(&launcher(&assent, "Editor"), &assent.desktop.path("home"));
    let record = assent.desktop.path("home/lab/received.jsonl");
    let received = |text: &str| std::fs::read_to_string(&record).unwrap().matches(text).count();
    mcp.greet();
    mcp.send(1, "resources/subscribe", json!({"uri": "notes://one"}));
    assert_eq!(mcp.response(1)["result"], json!({}));
    mcp.call(2, "lab_get_nothing", json!({}));
    wait_until("the call to arrive", || received("get_nothing") == 1);

    let (subscriptions, desktop) = (received("notes://one"), assent.kill());
    let _started = Started(&desktop);
    assert_eq!(mcp.response(2)["error"]["code"], code::FAILED);
    mcp.call(3, "lab_echo", json!({"text": "again"}));
    assert_eq!(mcp.text(3), "again");
    assert_eq!(received("get_nothing"), 1);

    wait_until("the subscription to be renewed", || received("notes://one") > subscriptions);
    let updates =
        || mcp.messages().iter().filter(|message| message["params"]["uri"] == "notes://one").count();
    let before = updates();
    mcp.call(4, "lab_get_update", json!({"name": "one"}));
    wait_until("the update", || updates() > before);
}

#[test]
fn five_apps_share_one_server_process() {
    let assent = assent_with_lab();
    let apps = ["A", "B", "C", "D", "E"]
        .map(|name| Mcp::launch(&launcher(&assent, name), &assent.desktop.path("home")));
    for mcp in &apps {
        mcp.greet();
        mcp.call(1, "lab_get_instance", json!({}));
    }
    assert!(apps[0].text(1).starts_with("instance"));
    assert!(apps.iter().all(|mcp| mcp.text(1) == apps[0].text(1)));
}
