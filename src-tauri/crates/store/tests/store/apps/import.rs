use assent_store::apps::{self, App, AppsError, List};
use assent_store::servers::{MASK, Transport};
use proptest::prelude::*;
use serde_json::{Value, json};

use super::{machine, write};

fn parse(text: &str) -> List {
    apps::parse(text, &machine().1).unwrap_or_else(|error| panic!("{error}: {text}"))
}

fn transport(list: &List) -> Value {
    json!(list.servers[0].entry.transport)
}

fn names(list: &List) -> Vec<&str> {
    list.servers.iter().map(|server| server.entry.name.as_str()).collect()
}

#[test]
fn every_spelling_of_a_local_server_reads_the_same() {
    let spellings = [
        r#"{ "mcpServers": { "shop": { "command": "npx", "args": ["shop", 1.10], "env": { "PORT": 80 }, "timeout": 90000 } } }"#,
        r#"{ "mcpServers": { "shop": { "command": "npx shop 1.10", "env": { "PORT": "80" }, "timeout": 90, "disabled": false } } }"#,
        r#"{ "mcp": { "servers": { "shop": { "type": "stdio", "command": "npx", "args": ["shop", "1.10"], "env": { "PORT": "80", "X": null }, "timeout": "90000", }, } } }"#,
        r#"{ "mcp": { "shop": { "type": "local", "command": ["npx", "shop", "1.10"], "environment": { "PORT": "80" }, "timeout": 90000 } } }"#,
        r#"{ "context_servers": { "shop": { "command": { "path": "npx", "args": ["shop", "1.10"], "env": { "PORT": "80" } }, "timeout": 90 } } }"#,
        "// Copied\r\"shop\": { \"command\": \"npx\", \"args\": [\"shop\", \"1.10\"], \"env\": { \"PORT\": \"80\" }, \"timeout\": 90 }, // end",
        "```json\n\"mcpServers\": { \"shop\": { \"command\": \"npx\", \"args\": [\"shop\", \"1.10\"], \"env\": { \"PORT\": \"80\" }, \"timeout\": 90 } }\n```",
        r#"{ "command": "npx", "args": ["shop", "1.10"], "env": { "PORT": "80" }, "timeout": 90 }"#,
        "# Codex\r\n[mcp_servers.shop]\r\ncommand = 'npx'\r\nargs = ['shop', '1.10']\r\nenv = { PORT = 80 }\r\ntool_timeout_sec = 90.0\r\n",
        "extensions:\n  developer: { type: builtin }\n  shop:\n    type: stdio\n    cmd: npx\n    args:\n    - shop\n    - 1.10\n    envs: { PORT: 80 }\n    timeout: 90\n",
    ];
    let expected = json!({ "skipped": [], "servers": [
        { "name": "shop", "command": "npx", "args": ["shop", "1.10"], "env": ["PORT"], "enabled": true, "timeout_s": 90 },
    ] });
    for text in spellings {
        assert_eq!(parse(text).report(), expected, "{text}");
    }
}

#[test]
fn every_spelling_of_a_remote_server_reads_the_same() {
    let spellings = [
        r#""a": { "type": "http", "url": "https://a.example/mcp", "headers": { "Authorization": "Bearer ${SHOP_TOKEN}" }, "enabled": false }"#,
        r#""a": { "serverUrl": "https://a.example/mcp", "headers": { "Authorization": "Bearer ${env:SHOP_TOKEN}" }, "disabled": true }"#,
        r#"{ "mcp": { "excluded": ["a"] }, "mcpServers": { "a": { "httpUrl": "https://a.example/mcp", "headers": { "Authorization": "Bearer $SHOP_TOKEN" } } } }"#,
        r#""a": { "type": "remote", "url": "${BASE:-https://a.example}/mcp", "headers": { "Authorization": "Bearer {env:SHOP_TOKEN}" }, "oauth": false, "enabled": false }"#,
        "[mcp_servers.a]\nurl = 'https://a.example/mcp'\nbearer_token_env_var = 'SHOP_TOKEN'\nenabled = false",
    ];
    let expected = json!({ "type": "remote", "url": "https://a.example/mcp", "headers": { "Authorization": "Bearer tulip-Harbour-91" }, "oauth": null });
    for text in spellings {
        let list = parse(text);
        assert_eq!(transport(&list), expected, "{text}");
        assert!(!list.servers[0].entry.enabled, "{text}");
        assert_eq!(list.servers[0].notes, ["It gets SHOP_TOKEN from your environment."]);
    }
}

#[test]
fn bad_entries_are_skipped_by_name_and_the_rest_import() {
    let list = parse(
        r#"{ "mcpServers": {
        "empty": {}, "text": "npx", "old": { "type": "sse", "url": "https://a.example/sse" },
        "good": { "command": "a" }, "args": { "command": "a", "args": "-v" }, "url": { "url": "a.example" },
        "bare-secret": { "command": "a", "args": ["${SHOP_TOKEN}"] },
        "gate": { "command": "C:\\Apps\\assent.exe", "args": ["mcp"] }
    } }"#,
    );
    assert_eq!(names(&list), ["good"]);
    assert_eq!(
        Vec::from_iter(list.skipped.iter().map(|skipped| &skipped.name)),
        ["empty", "text", "old", "args", "url", "bare-secret", "gate"]
    );
    assert!(list.connected && list.skipped[2].reason.contains("HTTP+SSE"));
}

#[test]
fn a_syntax_error_names_its_line_and_quotes_nothing() {
    let texts = [
        "{\n\"mcpServers\": {\n\"a\": { \"command\": private } } }",
        "{\n\"mcpServers\": {\n\"a\": { \"command\": \"C:\\Users\\private\" } } }",
        "\"a\": {\n\"command\": \"private\",\n\"args\": [",
        "[mcp_servers.a]\ncommand = 'a'\nargs = private\n",
        "extensions:\n  a:\n    cmd: private: b\n",
    ];
    for text in texts {
        let error = apps::parse(text, &machine().1).unwrap_err().to_string();
        assert!(error.contains("line 3") && !error.contains("private"), "{error}");
    }
}

#[test]
fn unrelated_and_oversized_texts_are_refused() {
    let refuse = |text: &str| apps::parse(text, &machine().1).unwrap_err();
    for text in ["", "just words", r#"{ "name": "x", "repository": { "url": "https://a.example" } }"#] {
        assert!(matches!(refuse(text), AppsError::NoList { .. }), "{text}");
    }
    for text in
        ["[".repeat(100_000), format!("a: {}", "[".repeat(100_000)), format!("a = {}", "[".repeat(100_000))]
    {
        assert!(matches!(refuse(&text), AppsError::Syntax { .. }));
    }
    let many: String =
        (0..=apps::MOST_SERVERS).map(|n| format!("\"{n}\": {{ \"command\": \"a\" }},")).collect();
    assert!(matches!(refuse(&many), AppsError::TooMany { .. }));
}

#[test]
fn neither_the_report_nor_debug_output_holds_a_secret() {
    let list = parse(
        r#""a": { "command": "a", "args": ["--token", "${SHOP_TOKEN}"], "env": { "X": "tulip" } },
        "b": { "url": "https://a.example/?key=tulip", "headers": { "X": "tulip" } }"#,
    );
    assert_eq!(list.report()["servers"][0]["args"][1], MASK);
    assert!(!format!("{} {list:?}", list.report()).contains("tulip"));
}

#[test]
fn a_project_s_server_gets_its_folder_its_env_file_and_its_inputs() {
    let (dir, machine) = machine();
    let shop = dir.path().join("shop");
    write(shop.join(".env"), "\u{feff}# Local\r\nexport A=\"one $two\"\r\nB=file\r\n");
    let path = write(
        shop.join(".vscode/mcp.json"),
        r#"{ "inputs": [{ "id": "key", "description": "Shop key" }], "servers": { "db": {
        "command": "db", "args": ["${workspaceFolder}", "${B}"], "envFile": "${workspaceFolder}/.env",
        "env": { "B": "${env:REGION}", "KEY": "${input:key}" }
    } } }"#,
    );
    let mut list = apps::read(path, &machine).unwrap();
    assert_eq!(list.servers[0].missing[0].label, "Shop key");
    list.servers[0].entry.transport.fill(&[("${input:key}".into(), "typed".into())].into());
    let env = json!({ "A": "one $two", "B": "eu", "KEY": "typed" });
    assert_eq!(
        transport(&list),
        json!({ "type": "local", "command": "db", "args": [shop, "${B}"], "cwd": shop, "env": env })
    );
}

#[test]
fn duplicates_merge_across_apps_but_not_across_projects_or_accounts() {
    let (dir, machine) = machine();
    let [shop, blog] = ["shop", "blog"].map(|name| dir.path().join(name).display().to_string());
    let (db, wiki) = (json!({ "command": "db" }), json!({ "url": "https://wiki.example/mcp" }));
    let claude = json!({ "mcpServers": { "work": wiki, "home": wiki }, "projects": { &shop: { "mcpServers": { "db": db } }, &blog: {} } });
    write(App::ClaudeCode.file(&machine), claude.to_string());
    write(format!("{blog}/.mcp.json"), json!({ "mcpServers": { "db": db } }).to_string());
    write(App::Codex.file(&machine), "[mcp_servers.home]\nurl = 'https://WIKI.example:443/mcp'");
    write(App::Cursor.file(&machine), "{ broken");
    write(App::Zed.file(&machine), "{ \"theme\": \"dark\" }");

    let found = apps::find(&machine);
    let states: Vec<_> = found
        .iter()
        .map(|found| (found.app, found.list.as_ref().ok().map(|list| list.servers.len())))
        .collect();
    assert_eq!(
        states,
        [
            (App::ClaudeCode, Some(3)),
            (App::ClaudeCode, Some(1)),
            (App::Cursor, None),
            (App::Codex, Some(1)),
            (App::Zed, Some(0))
        ]
    );
    let merged = apps::merge(found.into_iter().filter_map(|found| found.list.ok()));
    assert_eq!(names(&merged), ["work", "home", "db", "db (blog)"]);
    assert_eq!(merged.servers[1].apps(), [App::ClaudeCode, App::Codex]);
    assert!(matches!(&merged.servers[3].entry.transport, Transport::Local(local) if local.cwd == Some(blog)));
}

#[test]
fn apps_are_known_by_the_names_that_people_type() {
    assert_eq!(
        ["vscode", "Claude-Code", "gemini", "claude"].map(App::from_name),
        [Some(App::VsCode), Some(App::ClaudeCode), Some(App::Gemini), None]
    );
}

proptest! {
    #![proptest_config(crate::seeded(500))]

    #[test]
    fn a_mangled_list_gives_valid_servers_or_an_error(
        text in prop::sample::select(&[
            r#"{ "mcpServers": { "a": { "command": "a é", "args": ["${X:-y}"], "env": { "K": "v" } }, "b": { "url": "https://a.example" } } }"#,
            "[mcp_servers.a]\ncommand = 'é'\nargs = ['b']\n",
            "extensions:\n  a: &x\n    cmd: é\n    args: [b]\n  b: *x\n",
        ]),
        edits in prop::collection::vec((any::<prop::sample::Index>(), 0..6_usize, r#"[{}\[\]"':,$\n\\ a1-]{0,2}"#), 1..4),
    ) {
        let mut text: Vec<char> = text.chars().collect();
        for (at, length, new) in edits {
            let at = at.index(text.len());
            text.splice(at..(at + length).min(text.len()), new.chars());
        }
        let list = apps::parse(&String::from_iter(text), &apps::Machine::default()).unwrap_or_default();
        prop_assert!(list.servers.iter().all(|server| server.entry.validate().is_ok()));
    }
}
