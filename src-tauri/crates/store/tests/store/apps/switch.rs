use std::fs;

use assent_store::apps::{self, App, AppsError, Launch, Machine, Plan};

use super::{machine, write};
use crate::{KEY, profile};

const JSON: &str = r#"// About this file
{
  "theme": "dark", // Keep me
  "LIST": {
    // About the servers
    "shop": { "command": "shop", "env": { "TOKEN": "tulip-Harbour-91" } },
    "old": { "type": "sse", "url": "https://a.example/sse" },
  },
}
"#;
const TOML: &str = "# About this file
theme = 'dark' # Keep me

# About the servers
[mcp_servers.shop]
command = 'shop'

[mcp_servers.shop.env]
TOKEN = 'tulip-Harbour-91'

[mcp_servers.old]
type = 'sse'

[other]
when = 2026-01-01
";
const YAML: &str = "# About this file
theme: dark # Keep me
extensions:
  # About the servers
  shop:
    type: stdio
    cmd: shop
    args:
    - '1.10'
    envs:
      TOKEN: tulip-Harbour-91
  old:
    type: sse
other: [1, 2]
";

fn sample(app: App) -> String {
    match app {
        App::Codex => TOML.into(),
        App::Goose => YAML.into(),
        App::VsCode => JSON.replace("LIST", "servers"),
        App::Zed => JSON.replace("LIST", "context_servers"),
        App::OpenCode => JSON.replace("LIST", "mcp"),
        _ => JSON.replace("LIST", "mcpServers"),
    }
}

fn launch() -> Launch {
    let env = [("ASSENT_TOKEN".into(), "app-Token-1234".into())].into();
    Launch { command: r"C:\Zoë's apps\assent.exe".into(), args: vec!["mcp".into()], env }
}

fn plan(machine: &Machine, app: App) -> Plan {
    let list = apps::merge(apps::find(machine).into_iter().map(|found| found.list.unwrap()));
    Plan::new(machine, app, &list.servers, &launch()).unwrap_or_else(|error| panic!("{error}"))
}

/// Whether Assent is in the app's list, and the names of the servers there.
fn state(machine: &Machine, app: App) -> (bool, Vec<String>) {
    let list = apps::read(app.file(machine), machine).unwrap();
    (list.connected, list.servers.into_iter().map(|server| server.entry.name).collect())
}

#[test]
fn each_app_is_switched_over_with_its_comments_kept_and_undone_to_the_byte() {
    for app in App::ALL {
        let ((_home, machine), (_dir, profile)) = (machine(), profile());
        let path = write(app.file(&machine), sample(app));
        let plan = plan(&machine, app);
        let [preview] = plan.preview().try_into().unwrap();
        assert!(
            preview.removed == ["shop"]
                && preview.before.contains("TOKEN")
                && preview.after.contains("ASSENT_TOKEN"),
            "{preview:?}"
        );
        assert!(!format!("{preview:?}").contains("tulip") && !preview.after.contains("app-Token"));
        assert_eq!(fs::read_to_string(&path).unwrap(), sample(app));

        let backup = plan.apply(&profile, &KEY, 5).unwrap();
        let text = fs::read_to_string(&path).unwrap();
        assert!(
            ["About this file", "Keep me", "About the servers", "sse", "app-Token-1234"]
                .iter()
                .all(|part| text.contains(part)),
            "{text}"
        );
        assert!(!text.contains("tulip"));
        assert_eq!(state(&machine, app), (true, vec![]));
        assert_eq!(apps::backups(&profile, &KEY), std::slice::from_ref(&backup));

        apps::undo(&profile, &KEY, &backup.id).unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), sample(app));
        assert!(apps::backups(&profile, &KEY).is_empty());
    }
}

#[test]
fn undo_keeps_what_the_app_wrote_since() {
    for app in [App::Cursor, App::Codex, App::Goose] {
        let ((_home, machine), (_dir, profile)) = (machine(), profile());
        let path = write(app.file(&machine), sample(app));
        let transport = || apps::read(&path, &machine).unwrap().servers.remove(0).entry.transport;
        let before = transport();
        let backup = plan(&machine, app).apply(&profile, &KEY, 5).unwrap();
        write(&path, fs::read_to_string(&path).unwrap().replace("dark", "light"));
        apps::undo(&profile, &KEY, &backup.id).unwrap();
        assert!(fs::read_to_string(&path).unwrap().contains("light"));
        assert_eq!((state(&machine, app), transport()), ((false, vec!["shop".into()]), before));
    }
}

#[test]
fn undo_does_not_overwrite_a_new_server_of_the_same_name() {
    let ((_home, machine), (_dir, profile)) = (machine(), profile());
    let path = write(App::Cursor.file(&machine), sample(App::Cursor));
    let backup = plan(&machine, App::Cursor).apply(&profile, &KEY, 5).unwrap();
    write(path, r#"{ "mcpServers": { "shop": { "command": "other" } } }"#);
    apps::undo(&profile, &KEY, &backup.id).unwrap();
    assert_eq!(state(&machine, App::Cursor).1, ["shop", "shop-restored"]);
}

#[test]
fn assent_is_added_once_to_an_app_with_no_list_and_can_be_removed() {
    let cases = [
        (App::Zed, None),
        (App::Codex, None),
        (App::Goose, None),
        (App::Zed, Some("// Only a comment")),
        (App::OpenCode, Some("{\"mcp\":{\"servers\":{}}}")),
        (App::Codex, Some("theme = 1")),
        (App::Codex, Some("mcp_servers = { a = { type = 'sse' } }")),
        (App::Goose, Some("theme: 1")),
        (App::Goose, Some("extensions: {}\ntheme: 1\n")),
        (App::Goose, Some("extensions:\ntheme: 1\n")),
        (App::Goose, Some("extensions: { a: { type: builtin } }\n")),
        (App::Goose, Some("# Only a comment")),
        (App::Goose, Some("extensions:\r\n    a:\r\n        cmd: a")),
    ];
    for (app, content) in cases {
        let ((_home, machine), (_dir, profile)) = (machine(), profile());
        let path = content.map_or(app.file(&machine), |content| write(app.file(&machine), content));
        let backup = plan(&machine, app).apply(&profile, &KEY, 5).unwrap();
        apps::undo(&profile, &KEY, &backup.id).unwrap();
        assert_eq!(fs::read_to_string(&path).ok().as_deref(), content);
        for _ in 0..2 {
            plan(&machine, app).apply(&profile, &KEY, 5).unwrap();
        }
        assert_eq!(fs::read_to_string(&path).unwrap().matches("app-Token").count(), 1);
        assert!(state(&machine, app).0 && apps::disconnect(&machine, app).unwrap());
        assert!(!fs::read_to_string(&path).unwrap().contains("app-Token"));
    }
}

#[test]
fn a_file_that_changed_or_cannot_be_parsed_is_not_rewritten() {
    let ((_home, machine), (_dir, profile)) = (machine(), profile());
    let path = write(App::Cursor.file(&machine), sample(App::Cursor));
    let (stale, imported) = (plan(&machine, App::Cursor), apps::read(&path, &machine).unwrap().servers);
    let edited = sample(App::Cursor).replace("tulip", "daisy");
    write(&path, &edited);
    assert!(matches!(stale.apply(&profile, &KEY, 5), Err(AppsError::Changed { .. })));
    assert_eq!(fs::read_to_string(&path).unwrap(), edited);
    assert_eq!(Plan::new(&machine, App::Cursor, &imported, &launch()).unwrap().preview()[0].kept, ["shop"]);
    for broken in ["{ \"a\": 1 \"b\": 2 }", "[1]", "{ \"mcpServers\": [{ \"command\": \"a\" }] }"] {
        write(&path, broken);
        assert!(Plan::new(&machine, App::Cursor, &[], &launch()).is_err());
    }
}

#[test]
fn the_token_never_goes_into_a_project_s_file() {
    let ((home, machine), (_dir, profile)) = (machine(), profile());
    let path = write(home.path().join("shop/.vscode/mcp.json"), sample(App::VsCode));
    let servers = apps::read(&path, &machine).unwrap().servers;
    Plan::new(&machine, App::VsCode, &servers, &launch()).unwrap().apply(&profile, &KEY, 5).unwrap();
    assert!(["app-Token", "tulip"].iter().all(|part| !fs::read_to_string(&path).unwrap().contains(part)));
    assert!(state(&machine, App::VsCode).0);
}

#[cfg(unix)]
#[test]
fn links_permissions_encoding_and_line_ends_are_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let ((home, machine), (_dir, profile)) = (machine(), profile());
    let marked = format!("\u{feff}{}", TOML.replace('\n', "\r\n"));
    let target = write(
        home.path().join("dotfiles/codex"),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    );
    fs::set_permissions(&target, PermissionsExt::from_mode(0o640)).unwrap();
    fs::create_dir(home.path().join(".codex")).unwrap();
    symlink(&target, App::Codex.file(&machine)).unwrap();
    plan(&machine, App::Codex).apply(&profile, &KEY, 5).unwrap();
    assert!(App::Codex.file(&machine).is_symlink() && fs::read(&target).unwrap().starts_with(&[0xff, 0xfe]));
    assert_eq!(fs::metadata(&target).unwrap().permissions().mode() & 0o777, 0o640);
    let text = assent_store::file::read_text(&target).unwrap();
    assert!(text.contains("app-Token") && !text.replace("\r\n", "").contains('\n'));
}
