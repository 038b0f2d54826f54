use std::fs;

use assent_store::Profile;
use assent_store::servers::{self, Entry};

use crate::masking::{local, remote};
use crate::profile;

fn write(profile: &Profile, text: &str) {
    profile.create_dirs().unwrap();
    fs::write(profile.servers_file(), text).unwrap();
}

fn text(profile: &Profile) -> String {
    fs::read_to_string(profile.servers_file()).unwrap()
}

#[test]
fn saved_entries_come_back_masked_and_in_order() {
    let (_dir, profile) = profile();
    assert!(servers::load(&profile).unwrap().is_empty());
    let tracker =
        Entry::new("Zoë's \"tracker\"", local(&[r"C:\new", "\u{1}\n"], &[("TOKEN", "tulip-Harbour-91")]));
    let wiki = Entry {
        enabled: false,
        timeout_s: Some(9),
        per_app: true,
        ..Entry::new("Wiki", remote("https://a.example", &[]))
    };
    let moved = Entry { id: tracker.id.clone(), ..wiki.clone() };
    for entries in [vec![tracker.clone(), wiki.clone()], vec![wiki, tracker], vec![moved], vec![]] {
        servers::save(&profile, &entries).unwrap();
        assert!(!text(&profile).contains("tulip"));
        let masked: Vec<_> =
            entries.into_iter().map(|entry| Entry { transport: entry.transport.masked(), ..entry }).collect();
        assert_eq!(servers::load(&profile).unwrap(), masked);
    }
}

#[test]
fn an_entry_typed_or_copied_by_hand_gets_a_lasting_id() {
    let (_dir, profile) = profile();
    let entries = r#"{ "id": "a", "name": "A", "command": "a" }, { "id": "a", "name": "B", "command": "b" },
        { "name": "C", "command": "c", "args": [8080], "env": { "PORT": 80 }, },"#;
    write(&profile, &format!("\u{feff}// Mine\r\n{{ \"servers\": [{entries}] }}"));
    let first = servers::load(&profile).unwrap();
    assert!(first[0].id == "a" && first[1].id != "a" && first.iter().all(|entry| entry.validate().is_ok()));
    assert_eq!(servers::load(&profile).unwrap(), first);
    assert!(text(&profile).contains("// Mine"));
}

#[test]
fn changing_one_entry_keeps_comments_and_what_was_typed_into_another() {
    let (_dir, profile) = profile();
    write(
        &profile,
        r#"{ "version": 1, "servers": [
        { "id": "a", "name": "A", /* pinned */ "command": "a" },
        // Not approved yet.
        { "id": "b", "name": "B", "command": "b", "env": { "TOKEN": "only-Copy-1" } }
    ] }"#,
    );
    let first = servers::load(&profile).unwrap().remove(0);
    servers::put(&profile, &Entry { name: "Renamed".into(), ..first }).unwrap();
    assert!(["Renamed", "/* pinned */", "only-Copy-1"].iter().all(|part| text(&profile).contains(part)));
    servers::remove(&profile, "a").unwrap();
    assert!(
        !text(&profile).contains("Renamed")
            && text(&profile).contains("// Not approved")
            && text(&profile).contains("only-Copy-1")
    );
}

#[test]
fn a_damaged_or_newer_file_names_the_cause_and_is_never_written() {
    let (_dir, profile) = profile();
    let cases = [
        ("", "is empty"),
        ("{ \"servers\": [\n{ \"name\": \"A\"\n\"command\": \"a\" }] }", "line 2"),
        ("{ \"servers\": [\n{ \"name\": \"A\", \"command\": \"a\",\n\"agrs\": [] }] }", "line 3"),
        ("{ \"servers\": [\n{ \"name\": \"A\", \"command\": \"a\",\n\n\"args\": \"private\" }] }", "line 4"),
        ("{ \"servers\": [\n{ \"id\": \"../x\", \"name\": \"A\", \"command\": \"a\" }] }", "line 2"),
        ("{ \"servers\": [\n{ \"name\": \"A\" }] }", "line 2"),
        ("{\n\"mcpServers\": {} }", "assent import"),
        ("{ \"version\": 2, \"groups\": [] }", "newer Assent"),
    ];
    for (content, cause) in cases {
        write(&profile, content);
        let error = servers::load(&profile).unwrap_err().to_string();
        assert!(error.contains(cause) && !error.contains("private"), "{error}");
        assert!(servers::save(&profile, &[]).is_err() && servers::remove(&profile, "a").is_err());
        assert_eq!(text(&profile), content);
    }
}
