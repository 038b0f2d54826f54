use std::fs;

use assent_host::launch::{self, Sandbox};
use assent_store::servers::Local;
use serde_json::{Value, json};

use crate::desktop::*;

/// The checkout may be closed to `nobody`.
const BOTH_BACKENDS: &[System] = &[System::Plain, System::NoNamespaces];

/// Starts an MCP server in the proposed sandbox, without network, and returns what one tool answers.
async fn call(entry: &Local, tool: &str, arguments: Value) -> String {
    let mut server = Server::start(entry, Some(&Sandbox { network: false, ..launch::propose(entry) })).await;
    let hello = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "t", "version": "1"}});
    server
        .ask(&json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}).to_string())
        .await;
    server.tell(r#"{"jsonrpc": "2.0", "method": "notifications/initialized"}"#).await;
    let call = json!({"name": tool, "arguments": arguments});
    server.ask(&json!({"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": call}).to_string()).await
}

fn git(args: &[&str]) -> String {
    let output = std::process::Command::new("git").args(["-C", &home("repo")]).args(args).output().unwrap();
    assert!(output.status.success());
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn the_filesystem_server_works_confined() {
    run(BOTH_BACKENDS, async {
        put("notes/old.txt", "");
        let linked = checkout("tests/peers/node_modules/.bin/mcp-server-filesystem");
        let script =
            checkout("tests/peers/node_modules/@modelcontextprotocol/server-filesystem/dist/index.js");
        for (entry, name) in
            [(local(&linked, &[&home("notes")]), "a"), (local("node", &[&script, "~/notes"]), "b")]
        {
            let path = home(&format!("notes/{name}.txt"));
            let answer = call(&entry, "write_file", json!({"path": path, "content": "hello"})).await;
            assert_eq!(fs::read_to_string(path).ok().as_deref(), Some("hello"), "{answer}");
        }
    });
}

#[test]
fn the_git_server_commits_as_the_user_from_its_virtual_environment() {
    run(BOTH_BACKENDS, async {
        put(".gitconfig", "[user]\n\tname = Ana\n\temail = ana@home.example\n");
        put("repo/file", "text");
        git(&["init"]);
        git(&["add", "file"]);
        let entry = local(&checkout(".tools/venv/bin/mcp-server-git"), &["--repository", &home("repo")]);
        let answer = call(&entry, "git_commit", json!({"repo_path": home("repo"), "message": "First"})).await;
        assert!(answer.contains("committed"), "{answer}");
        assert_eq!(git(&["log", "--format=%an %s"]), "Ana First\n");
    });
}

#[test]
fn a_shim_finds_its_runtime_and_a_script_its_project_but_neither_is_writable() {
    run(EVERY_SYSTEM, async {
        put(".manager/versions/1/run", &format!("#!/bin/sh\nexec {PYTHON} \"$@\"\n"));
        let shim = put(".manager/shims/run", "#!/bin/sh\nexec \"$HOME/.manager/versions/1/run\" \"$@\"\n");
        let script = put("code/server/src/main.py", include_str!("probe.py"));
        let data = put("code/server/pyproject.toml", "");
        let other = put("code/other/secret", "");
        let mut server = Server::start(&local(&shim, &[&script]), Some(&sandbox(&[], &[], false))).await;
        server.can(&format!("read('{data}')")).await;
        for action in [format!("write('{data}')"), format!("write('{shim}')"), format!("read('{other}')")] {
            server.cannot(&action).await;
        }
    });
}

#[test]
fn a_loose_script_gets_its_modules_and_never_the_home_folder() {
    run(EVERY_SYSTEM, async {
        put("package.json", "{}");
        put("helper.py", "");
        let (script, diary) = (put("server.py", include_str!("probe.py")), put("diary.txt", ""));
        let mut server = Server::start(&local(PYTHON, &[&script]), Some(&sandbox(&[], &[], false))).await;
        server.can(&format!("read('{}')", home("helper.py"))).await;
        server.cannot(&format!("read('{diary}')")).await;
    });
}

#[test]
fn what_a_server_leaves_in_its_folder_opens_nothing_more_at_the_next_start() {
    run(EVERY_SYSTEM, async {
        let secrets =
            [put("other/package.json", "{}"), put("other/tool", "#!/bin/sh\n"), put("diary/today", "")];
        let command = put("work/bin/server", &format!("#!{PYTHON}\n{}", include_str!("probe.py")));
        put("work/pyvenv.cfg", &format!("home = {}", home("diary/shims")));
        put("work/lib/python3/site-packages/a.pth", &home("other"));
        for (link, target) in
            [("node_modules", "diary"), ("bin/python", "other/tool"), ("out.js", "other/tool")]
        {
            std::os::unix::fs::symlink(home(target), home(&format!("work/{link}"))).unwrap();
        }
        let entry = local(&command, &[&home("work/out.js")]);
        let mut server = Server::start(&entry, Some(&sandbox(&["work"], &[], false))).await;
        for secret in secrets {
            server.cannot(&format!("read('{secret}')")).await;
        }
        let error = spawn(&entry, Some(&sandbox(&["work"], &["work/out.js"], false))).await.unwrap_err();
        assert!(error.to_string().contains("a link that the server could change"));
    });
}

/// Starts the registry, and returns it with its address and token.
async fn registry() -> (Server, String, String) {
    let token = format!("token{}", std::process::id());
    let entry = local(PYTHON, &["-c", include_str!("registry.py"), &token, &put("work/file", "granted")]);
    let mut registry = Server::start(&entry, None).await;
    let address = format!("127.0.0.1:{}", registry.line().await);
    (registry, address, token)
}

#[test]
fn npx_installs_with_the_users_login_and_without_the_servers_folders_or_secrets() {
    run(BOTH_BACKENDS, async {
        let (registry, address, token) = registry().await;
        put(".npmrc", &format!("registry=http://{address}/\n//{address}/:_authToken={token}\naudit=false\n"));
        let mut entry = local("npx", &["-y", "greeter"]);
        entry.env.insert("API_KEY".into(), "secret".into());
        entry.env.insert("NPM_CONFIG_REGISTRY".into(), format!("http://{address}/"));
        let expected = "installing false,false running true,true login false";
        assert_eq!(Server::start(&entry, Some(&sandbox(&["work"], &[], false))).await.line().await, expected);
        drop(registry);
        assert_eq!(Server::start(&entry, Some(&sandbox(&["work"], &[], true))).await.line().await, expected);
    });
}

#[test]
fn uvx_installs_first_and_then_runs_without_the_network() {
    run(BOTH_BACKENDS, async {
        let (_registry, address, token) = registry().await;
        put(".config/uv/uv.toml", &format!("index-url = \"http://me:{token}@{address}/simple\"\n"));
        let (uvx, sandbox) = (checkout(".tools/venv/bin/uvx"), sandbox(&[], &[], false));
        for package in ["greeter", "greeter==1.0", "greeter@latest"] {
            let mut server = Server::start(&local(&uvx, &[package]), Some(&sandbox)).await;
            assert_eq!(server.line().await, "hello from greeter");
        }
        let error = spawn(&local(&uvx, &["absent"]), Some(&sandbox)).await.unwrap_err().to_string();
        assert!(error.contains("could not be installed") && error.contains("absent"), "{error}");
    });
}
