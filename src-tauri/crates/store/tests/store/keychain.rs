//! The vault in a real GNOME Keyring, on a bus and in a home folder of the test's own.

use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{env, fs};

use assent_store::{Profile, Vault, VaultError};
use secret_service::EncryptionType;
use secret_service::blocking::SecretService;

use crate::{kill_at_work, this_test};

struct Daemon(Child);

impl Drop for Daemon {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Runs `test` in a process whose session bus starts no service by itself.
fn on_private_bus(test: impl FnOnce(Profile)) {
    if let Some(home) = env::var_os("PRIVATE_HOME") {
        return test(Profile::at(PathBuf::from(home).join("profile")));
    }
    let home = tempfile::tempdir().unwrap();
    let config = home.path().join("bus.conf");
    let policy = r#"<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>"#;
    fs::write(
        &config,
        format!("<busconfig><listen>unix:dir={}</listen>{policy}</busconfig>", home.path().display()),
    )
    .unwrap();
    let mut bus = Command::new("dbus-daemon");
    bus.args(["--nofork", "--print-address", "--config-file"])
        .arg(config)
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    let mut bus = Daemon(bus.spawn().expect("these tests need dbus-daemon"));
    let address = BufReader::new(bus.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let mut inner = this_test();
    inner
        .env_clear()
        .envs(env::var_os("PATH").map(|path| ("PATH", path)))
        .env("DBUS_SESSION_BUS_ADDRESS", address);
    let output = inner
        .envs(["PRIVATE_HOME", "HOME", "XDG_RUNTIME_DIR"].map(|name| (name, home.path())))
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

/// Without a password there is no collection, or it stays locked.
fn start_keyring(password: Option<&str>) -> Daemon {
    let mut command = Command::new("gnome-keyring-daemon");
    command.args(["--foreground", "--components=secrets"]).args(password.map(|_| "--unlock"));
    let spawned = command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn();
    let mut daemon = Daemon(spawned.expect("these tests need gnome-keyring"));
    daemon.0.stdin.take().unwrap().write_all(password.unwrap_or_default().as_bytes()).unwrap();
    wait_until(|| {
        service().is_some_and(|service| password.is_none() || service.get_default_collection().is_ok())
    });
    daemon
}

fn stop_keyring(daemon: Daemon) {
    drop(daemon);
    wait_until(|| service().is_none());
}

fn service() -> Option<SecretService<'static>> {
    SecretService::connect(EncryptionType::Plain).ok()
}

fn wait_until(holds: impl Fn() -> bool) {
    let start = std::time::Instant::now();
    while !holds() {
        assert!(start.elapsed().as_secs() < 120, "the keyring did not start or stop");
        std::thread::sleep(Duration::from_millis(20));
    }
}

fn set(key: &str, value: &str) -> [(String, Option<String>); 1] {
    [(key.into(), Some(value.into()))]
}

fn keys(profile: &Profile) -> Vec<String> {
    Vault::open(profile).unwrap().1.into_keys().collect()
}

#[test]
fn a_keychain_that_starts_late_or_restarts_is_found() {
    on_private_bus(|profile| {
        assert_eq!(Vault::open(&profile).err(), Some(VaultError::Absent));
        let keyring = start_keyring(Some("test"));
        let (vault, _) = Vault::open(&profile).unwrap();
        vault.commit(set("a", "1")).unwrap();
        stop_keyring(keyring);
        let keyring = start_keyring(Some("test"));
        vault.commit(set("b", "2")).unwrap();
        stop_keyring(keyring);
        assert_eq!(vault.commit(set("lost", "3")), Err(VaultError::Absent));
        let _keyring = start_keyring(Some("test"));
        vault.commit(set("c", "4")).unwrap();
        assert_eq!(keys(&profile), ["a", "b", "c"]);
        assert!(keys(&Profile::at("another")).is_empty());
    });
}

#[test]
fn a_service_without_a_collection_counts_as_no_keychain() {
    on_private_bus(|profile| {
        let _keyring = start_keyring(None);
        assert_eq!(Vault::open(&profile).err(), Some(VaultError::Absent));
    });
}

#[test]
fn a_locked_keychain_says_so_and_loses_nothing() {
    on_private_bus(|profile| {
        let keyring = start_keyring(Some("test"));
        let (vault, _) = Vault::open(&profile).unwrap();
        vault.commit(set("a", "1")).unwrap();
        service().unwrap().get_default_collection().unwrap().lock().unwrap();
        assert_eq!(vault.commit(set("lost", "2")), Err(VaultError::Locked));
        assert_eq!(Vault::open(&profile).err(), Some(VaultError::Locked));
        assert_eq!(Vault::set_aside(&profile, |_| false).err(), Some(VaultError::Locked));
        assert_eq!(Vault::open(&Profile::at("never-used")).err(), Some(VaultError::Locked));
        stop_keyring(keyring);
        let _keyring = start_keyring(Some("test"));
        vault.commit(set("b", "3")).unwrap();
        assert_eq!(keys(&profile), ["a", "b"]);
    });
}

#[test]
fn only_a_damaged_vault_is_set_aside() {
    on_private_bus(|profile| {
        let _keyring = start_keyring(Some("test"));
        Vault::open(&profile).unwrap().0.commit(set("a", "1")).unwrap();
        assert_eq!(Vault::set_aside(&profile, |_| false).unwrap().1.len(), 1);
        let page = keyring::Entry::new(profile.keychain_service(), "page-0-0").unwrap();
        page.set_password("scribble").unwrap();
        assert!(matches!(Vault::open(&profile), Err(VaultError::Damaged(_))));
        Vault::set_aside(&profile, |_| false).unwrap().0.commit(set("b", "2")).unwrap();
        assert_eq!(keys(&profile), ["b"]);
        assert_eq!(page.get_password().unwrap(), "scribble");
    });
}

#[test]
fn kills_lose_no_confirmed_commit_and_bring_back_no_removed_record() {
    const KEPT: u64 = 8;
    let grant = |n: u64| format!("grant/{n:08}");
    on_private_bus(|profile| {
        let count =
            |records: &assent_store::Records| records.get("count").map_or(0, |count| count.parse().unwrap());
        if env::var_os("WORKER").is_some() {
            let (vault, records) = Vault::open(&profile).unwrap();
            for n in count(&records) + 1..u64::MAX {
                let bulk = hex::encode(assent_store::random_bytes::<600>());
                let revoked = (grant(n.saturating_sub(KEPT)), None);
                vault
                    .commit([revoked, (grant(n), Some(bulk)), ("count".into(), Some(n.to_string()))])
                    .unwrap();
                println!("done {n}");
            }
        }
        let _keyring = start_keyring(Some("test"));
        for round in 0..20 {
            let confirmed =
                kill_at_work(this_test().env("WORKER", "1"), Duration::from_millis(round * 37 % 150));
            let (_, records) = Vault::open(&profile).unwrap();
            let stored = count(&records);
            assert!(stored == confirmed || stored == confirmed + 1, "{stored} stored, {confirmed} confirmed");
            let expected = (stored.saturating_sub(KEPT) + 1..=stored).map(grant);
            assert!(records.into_keys().skip(1).eq(expected));
        }
        let (vault, records) = Vault::open(&profile).unwrap();
        vault.commit(records.into_keys().map(|key| (key, None))).unwrap();
        assert_eq!(service().unwrap().get_default_collection().unwrap().get_all_items().unwrap().len(), 1);
    });
}
