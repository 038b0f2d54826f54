use std::fs;

use assent_store::Profile;
use assent_store::file::{self, FileError};
use serde_json::{Value, json};

use crate::{KEY, profile};

#[test]
fn text_reads_the_same_in_utf_8_and_marked_utf_16() {
    let (dir, text) = (tempfile::tempdir().unwrap(), "Zoë 鍵\r\n");
    let marked = format!("\u{feff}{text}");
    let utf_16 = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
    for bytes in [text.into(), marked.clone().into(), utf_16(u16::to_le_bytes), utf_16(u16::to_be_bytes)] {
        fs::write(dir.path().join("a"), bytes).unwrap();
        assert_eq!(file::read_text(dir.path().join("a")).unwrap(), text);
    }
}

#[test]
fn other_encodings_and_huge_files_are_refused() {
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join("a");
    fs::write(&path, b"one\nZo\xeb").unwrap();
    assert!(matches!(file::read_text(&path), Err(FileError::NotText { line: 2, .. })));
    fs::write(&path, b"{\0}\0").unwrap();
    assert!(matches!(file::read_text(&path), Err(FileError::NotText { .. })));
    fs::File::create(&path).unwrap().set_len(file::LARGEST_TEXT + 1).unwrap();
    assert!(matches!(file::read_text(&path), Err(FileError::TooLarge { .. })));
}

#[test]
fn versioned_files_tell_missing_newer_and_damaged_apart() {
    let (_dir, profile) = profile();
    let path = profile.config_dir().join("settings.json");
    assert!(file::read::<Value>(&path, 1).unwrap().is_none());
    file::write(&path, 2, &json!({ "zoom": 1.5 })).unwrap();
    assert_eq!(file::read::<Value>(&path, 2).unwrap(), Some(json!({ "zoom": 1.5 })));
    assert!(matches!(file::read::<Value>(&path, 1), Err(FileError::Newer { .. })));
    fs::write(&path, "{\n\"version\": 1,\n\"data\": private").unwrap();
    let error = file::read::<Value>(&path, 1).unwrap_err().to_string();
    assert!(error.contains("line 3") && !error.contains("private"), "{error}");
}

#[test]
fn a_sealed_file_opens_only_whole_and_under_its_key_and_name() {
    let (_dir, profile) = profile();
    let [path, other] = ["a.sealed", "b.sealed"].map(|name| profile.data_dir().join(name));
    file::write_sealed(&path, &KEY, 1, "private words").unwrap();
    assert_eq!(file::read_sealed::<String>(&path, &KEY, 1).unwrap().unwrap(), "private words");
    let bytes = fs::read(&path).unwrap();
    assert!(!String::from_utf8_lossy(&bytes).contains("private"));
    assert!(matches!(file::read_sealed::<String>(&path, &[8; 32], 1), Err(FileError::WrongKey { .. })));
    fs::write(&other, &bytes).unwrap();
    assert!(file::read_sealed::<String>(&other, &KEY, 1).is_err());
    for length in 0..bytes.len() {
        fs::write(&path, &bytes[..length]).unwrap();
        assert!(
            matches!(file::read_sealed::<String>(&path, &KEY, 1), Err(FileError::WrongKey { .. })),
            "{length}"
        );
    }
}

#[test]
fn a_profile_is_the_same_however_its_folder_is_spelt_and_once_it_exists() {
    let dir = tempfile::tempdir().unwrap();
    let before = Profile::at(dir.path().join("home"));
    before.create_dirs().unwrap();
    assert_eq!(Profile::at(dir.path().join("./home/")), before);
    assert!(before.keychain_service().starts_with("assent"));
    assert_ne!(Profile::at(dir.path()).keychain_service(), before.keychain_service());
}

#[cfg(unix)]
#[test]
fn files_and_the_socket_are_private_even_under_a_long_path() {
    use std::os::unix::fs::PermissionsExt;
    let mode = |path: &std::path::Path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    let dir = tempfile::tempdir().unwrap();
    for name in ["short".into(), "long".repeat(40)] {
        let profile = Profile::at(dir.path().join(name));
        profile.create_dirs().unwrap();
        let socket = profile.socket();
        std::os::unix::net::UnixListener::bind(&socket).unwrap();
        assert_eq!(mode(socket.parent().unwrap()), 0o700);
        fs::remove_dir_all(socket.parent().unwrap()).unwrap();
        file::write(&profile.data_dir().join("a"), 1, &1).unwrap();
        assert_eq!(mode(&profile.data_dir().join("a")), 0o600);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_socket_does_not_move_with_xdg_variables() {
    if std::env::var_os("WORKER").is_some() {
        return eprint!("{}", Profile::current().unwrap().socket().display());
    }
    let socket = |names: &[&str]| {
        let variables = names.iter().map(|name| (name, "/elsewhere"));
        crate::this_test()
            .env_clear()
            .env("WORKER", "1")
            .env("HOME", "/home/sam")
            .envs(variables)
            .output()
            .unwrap()
            .stderr
    };
    assert!(socket(&[]).starts_with(b"/home/sam/"));
    assert_eq!(
        socket(&[]),
        socket(&["XDG_RUNTIME_DIR", "XDG_STATE_HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME", "TMPDIR"])
    );
}
