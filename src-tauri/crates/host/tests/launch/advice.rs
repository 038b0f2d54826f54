use assent_host::launch::{blame_sandbox, propose};

use crate::desktop::*;

#[test]
fn paths_are_proposed_from_arguments_environment_and_working_folder() {
    run(&[System::Plain], async {
        let script = put("code/server.js", "");
        for path in ["notes/inner/a", "repo/a", "project/a", "state/a", "stdio/a", "keys.json", ".bashrc"] {
            put(path, "");
        }
        let repository = format!("--repository={}", home("repo"));
        let mut entry =
            local("node", &[&script, "stdio", "~/notes/inner", "~/notes", &repository, "~/.bashrc"]);
        entry.env = [
            ("KEYS", home("keys.json")),
            ("DB", home("state/new.db")),
            ("URL", "https://a.example/b".into()),
        ]
        .map(|(name, value)| (name.into(), value))
        .into();
        assert_eq!(propose(&entry), sandbox(&["notes", "repo", "state"], &["keys.json"], true));

        let mut entry = local("server", &[]);
        entry.cwd = Some(home("project"));
        assert_eq!(propose(&entry), sandbox(&["project"], &[], true));
        entry.cwd = Some("~".into());
        assert_eq!(propose(&entry), sandbox(&[], &[], true));
    });
}

#[test]
fn a_failure_that_the_sandbox_caused_comes_with_a_fix_that_works() {
    run(EVERY_SYSTEM, async {
        let (settings, data) = (put("my app/settings.json", "{}"), put("data/store.db", ""));
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        let connect =
            format!("send('INET', 'STREAM', ('127.0.0.1', {}))", listener.local_addr().unwrap().port());
        let narrow = sandbox(&[], &["data/store.db"], false);
        for action in [format!("read('{settings}')"), format!("write('{data}')"), connect] {
            let failure = Server::start(&probe(), Some(&narrow)).await.ask(&action).await;
            let fix = blame_sandbox(&narrow, &probe(), &failure).and_then(|hint| hint.fix).expect(&failure);
            Server::start(&probe(), Some(&fix)).await.can(&action).await;
        }
    });
}

#[test]
fn the_sandbox_is_not_blamed_for_other_failures_nor_opened_to_private_paths() {
    run(&[System::Plain], async {
        let narrow = sandbox(&[], &[], false);
        let missing = |path: String| format!("FileNotFoundError: No such file or directory: '{path}'");
        let private = [put(".ssh/id_ed25519", ""), put(".bashrc", ""), home(""), home("never-existed")];
        for failure in private.map(missing).into_iter().chain(["TypeError: x is undefined".into()]) {
            assert_eq!(blame_sandbox(&narrow, &probe(), &failure), None, "{failure}");
        }
        let hint = blame_sandbox(&narrow, &local("docker", &["run"]), "exited").unwrap();
        assert!(hint.reason.contains("Docker") && hint.fix.is_none());
    });
}
