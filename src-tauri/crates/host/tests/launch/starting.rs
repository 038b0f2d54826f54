use std::os::fd::AsRawFd;

use assent_host::launch;
use assent_store::servers::Local;

use crate::desktop::*;

#[test]
fn a_server_that_cannot_start_gets_a_plain_reason() {
    run(&[System::Plain], async {
        let elsewhere = Local { cwd: Some("~/gone".into()), ..probe() };
        for (entry, reason) in [
            (local("no-such-server", &[]), "not found on your PATH"),
            (local("npx -y server --token abc", &[]), "the rest as arguments"),
            (local("~/missing", &[]), "Check the path"),
            (local(&put("plain", "text"), &[]), "not executable"),
            (local(&put("script", "#!/usr/bin/env no-such-runtime\n"), &[]), "needs “no-such-runtime”"),
            (elsewhere, "gone does not exist"),
        ] {
            let error = spawn(&entry, None).await.unwrap_err().to_string();
            assert!(error.contains(reason) && !error.contains("abc"), "{error}");
        }
        let error = spawn(&probe(), Some(&sandbox(&["unplugged"], &[], true))).await.unwrap_err();
        assert!(error.to_string().contains("unplugged does not exist"));
        assert!(launch::find("sh").await.unwrap().is_absolute());
    });
}

#[test]
fn a_server_gets_its_own_variables_and_nothing_of_the_session() {
    run(EVERY_SYSTEM, async {
        let leaked = nix::unistd::dup(std::io::stderr()).unwrap();
        let secret = format!("key-{}", std::process::id());
        let mut entry = probe();
        entry.env = [("API_KEY", &*secret), ("app.port", "80"), ("status", "$(a) 'b'")]
            .map(|(k, v)| (k.into(), v.into()))
            .into();
        for sandbox in [None, Some(sandbox(&[], &[], true))] {
            let mut server = Server::start(&entry, sandbox.as_ref()).await;
            let own =
                server.ask("'|'.join(os.environ[name] for name in ['API_KEY', 'app.port', 'status'])").await;
            assert_eq!(own, format!("{secret}|80|$(a) 'b'"));
            assert_eq!(
                server.ask("[name for name in os.environ if 'DBUS' in name or 'LAUNCH' in name]").await,
                "[]"
            );
            for descriptor in [3, 4, 9, leaked.as_raw_fd()] {
                server.cannot(&format!("os.fstat({descriptor})")).await;
            }
            assert_eq!(processes_showing(&secret), 0);
        }
    });
}

#[test]
fn a_zero_byte_in_a_variable_cannot_add_an_option_to_the_sandbox() {
    run(EVERY_SYSTEM, async {
        let entry = Local { env: [("A".into(), "b\0--share-net".into())].into(), ..probe() };
        assert!(spawn(&entry, Some(&sandbox(&[], &[], false))).await.is_err());
    });
}
