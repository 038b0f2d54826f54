use std::collections::BTreeSet;

use assent_consent::{Caller, Choice, Launch, Policy};
use serde_json::{Value, json};

use crate::desk::{CARD, Desk, HOUR, PLAN, mail, names, token};

const MANAGED: &str = include_str!("../../../../../docs/policy/managed.toml");
const UNATTENDED: &str = include_str!("../../../../../docs/policy/unattended.toml");
const SCHEMA: &str = include_str!("../../../../../docs/policy/schema.json");
const MANUAL: &str = include_str!("../../../../../docs/policy.md");

fn policy(rest: &str) -> Result<Policy, assent_consent::PolicyError> {
    Policy::parse(&format!("version = 1\n{rest}"))
}

fn managed(rest: &str) -> Desk {
    let desk = Desk::with_ana();
    desk.engine.set_policy(Some(Ok(policy(rest).unwrap())));
    desk
}

fn unattended(rest: &str) -> Desk {
    let desk = Desk::with_ana();
    desk.engine.set_unattended(policy(rest).unwrap());
    desk
}

#[test]
fn a_never_rule_outranks_grants_and_marks_and_gives_its_reason() {
    let mut desk = Desk::with_ana();
    desk.mail_ana(CARD);
    desk.skip();
    let rule = "[[never]]\nclasses = ['financial']\nexcept_destinations = ['corp.example']\nreason = 'Cards stay inside.'";
    desk.engine.set_policy(Some(policy(rule)));
    let inside = desk.question("Mail.send_mail", mail("bo@pay.corp.example", CARD));
    let value = desk.engine.summary(&inside, &names).marks[0].value.clone();
    desk.change(|rules| rules.harmless.extend(value));
    desk.mail_ana(CARD);
    desk.send("Mail.send_mail", mail("bo@corp.example, eve@corp.example.evil.test", CARD));
    assert!(desk.mail_ana("hello").is_some());
    desk.saw(&["Refused: The policy's rule on line 2 forbids this. Cards stay inside."; 2]);
    desk.engine.set_policy(None);
    assert!(desk.mail_ana(CARD).is_some());
}

#[test]
fn a_class_can_be_kept_from_models_unless_it_is_hidden() {
    let mut desk = Desk::new();
    desk.caller = Caller::Chat { chat: "one".into(), model: "Model".into() };
    desk.choice = Choice::AlwaysHide;
    desk.read_note(&token(1));
    desk.engine
        .set_policy(Some(policy("[[never]]\nclasses = ['secret', 'financial']\nrecipients = ['models']")));
    assert!(desk.read_note(&token(2)).unwrap().starts_with("ASSENT_HIDDEN_"));
    assert!(desk.read_note(CARD).is_none());
    desk.caller = Caller::App { id: "Agent".into() };
    assert!(desk.read_note(CARD).is_some());
}

#[test]
fn a_server_is_known_by_what_it_runs_and_not_by_its_name() {
    let mut desk = managed(
        "[[server]]\nname = 'post'\ncommand = ['/opt/mcp/mail']\n[[never]]\nservers = ['post']\ntools = ['send_*']",
    );
    desk.change(|rules| rules.servers.get_mut("Mail").unwrap().name = "Renamed".into());
    assert!(desk.mail_ana("hello").is_none());
    assert!(desk.send("Mail.search_mail", json!({})).is_some());
}

#[test]
fn only_allowed_servers_are_admitted() {
    let mut desk = managed(
        "allowed_servers = ['remote', 'local']\nrequire_sandbox = true\nusers_may_add_servers = false\n\
         [[server]]\nname = 'remote'\nurl = 'https://*.corp.example/mcp/*'\n\
         [[server]]\nname = 'local'\ncommand = ['/opt/mcp/f*', '**']",
    );
    let url = |url: &str| Launch::Url(url.into());
    let command =
        |program: &str, sandboxed| Launch::Command { words: vec![program.into(), "/srv".into()], sandboxed };
    for (launch, admitted) in [
        (url("https://A.corp.example:443/mcp"), true),
        (url("https://evil.test/.corp.example/mcp/a"), false),
        (url("https://a.corp.example@evil.test/mcp/a"), false),
        (url("http://a.corp.example/mcp/a"), false),
        (command("/opt/mcp/files", true), true),
        (command("/opt/mcp/files", false), false),
        (command("/opt/mcp/f/../../../tmp/x", true), false),
    ] {
        assert_eq!(desk.engine.admits("remote", &launch, false).is_ok(), admitted);
        assert!(desk.engine.admits("remote", &launch, true).is_err());
    }
    assert!(desk.mail_ana("hello").is_none());
    assert!(desk.read_file("/srv/a/b", "hi").is_some());
}

#[test]
fn the_longest_grant_also_ends_grants_that_are_older_than_the_policy() {
    let mut desk = managed("longest_grant_hours = 8");
    for hours in [7, 1, 7] {
        desk.now += hours * HOUR;
        desk.mail_ana("hello");
    }
    desk.saw(&["Write to ana@partner.example through Mail?"]);
    let question = managed("longest_grant_hours = 0").question("Notes.write_note", json!({}));
    assert_eq!(question.choices(), [Choice::Deny, Choice::Never, Choice::Once]);
}

#[test]
fn an_invalid_policy_locks_down() {
    let mut desk = Desk::with_ana();
    desk.engine.set_policy(Some(policy("require_sandbox = maybe")));
    assert!(desk.mail_ana("hello").is_none() && desk.read_note("hi").is_none());
    let reason = desk.engine.admits("a", &Launch::Url("https://a.example".into()), false).unwrap_err();
    assert!(reason.to_string().contains("Line 2: "), "{reason}");
}

#[test]
fn every_slip_is_an_error_that_names_its_line() {
    for (rest, line, words) in [
        ("require_sandbx = true", 2, "unknown field `require_sandbx`"),
        ("\n[[never]]\nclass = ['secret']", 4, "unknown field `class`"),
        ("[[never]]\nclasses = [\n'secret',\n'secrets']", 5, "unknown class"),
        ("[[never]]\nclasses = 'secret'", 3, "expected a sequence"),
        ("[[never]]\nreason = 'x'", 2, "would forbid everything"),
        ("[[never]]\nclasses = []", 2, "would match nothing"),
        ("[[never]]\nservers = ['mail']", 3, "no `[[server]]` has this name"),
        ("[[never]]\ndestinations = ['https://a.example']", 3, "no URL"),
        ("[[never]]\nrecipients = ['apps']\ntools = ['a']", 2, "apps and models have no"),
        ("[[server]]\nname = 'a'", 2, "either a `command` or a `url`"),
        ("[[allow]]\ntools = ['a']", 2, "missing field `servers`"),
        ("longest_grant_hours = '8'", 2, "expected a whole number"),
        ("[[never]]\nclasses = [“secret”]", 3, "curly quotes"),
    ] {
        let error = policy(rest).unwrap_err();
        assert!(error.line == Some(line) && error.message.contains(words), "{rest}: {error}");
    }
    assert!(Policy::parse("").is_err() && Policy::parse("version = 2").is_err());
}

#[test]
fn allow_rules_mean_nothing_where_there_is_a_user_to_ask() {
    let mut desk = managed("[[allow]]\nservers = ['*']");
    desk.send("Notes.write_note", json!({}));
    desk.saw(&["Use “write_note” on Notes?"]);
}

#[test]
fn unattended_a_whole_server_can_be_allowed_but_not_its_grave_classes() {
    let mut desk = unattended("[[allow]]\nservers = ['notes', 'database']");
    assert!(desk.read_note(PLAN).is_some());
    assert!(desk.send("Database.execute_sql", json!({ "sql": "DROP TABLE a" })).is_some());
    desk.mail_ana("hello");
    desk.read_note(&token(1));
    desk.saw(&[
        "Refused: The unattended policy has no rule that allows this server.",
        "Refused: The unattended policy has no rule that allows the class “secret” here.",
    ]);
}

#[test]
fn unattended_one_rule_must_cover_the_whole_call() {
    let mut desk = unattended(
        "[[allow]]\nservers = ['notes', 'files']\nlevels = ['read']\n\
         [[allow]]\nservers = ['mail']\ntools = ['send_*']\nclasses = ['financial']\ndestinations = ['*@partner.example']\nsources = ['notes']",
    );
    desk.read_note(PLAN);
    assert!(desk.mail_ana(CARD).is_some());
    desk.send("Notes.write_note", json!({}));
    desk.send("Mail.send_mail", mail("eve@else.example", "hello"));
    desk.read_file("/srv/a/b", "some words");
    desk.mail_ana("hello");
    desk.saw(&[
        "Refused: The unattended policy has no rule that allows this tool at its level.",
        "Refused: The unattended policy has no rule that allows this destination.",
        "Refused: The unattended policy has no rule that allows writing here after reading another server.",
    ]);
}

#[test]
fn a_managed_policy_holds_in_unattended_mode_too() {
    let mut desk = unattended("[[allow]]\nservers = ['*']\nclasses = ['*']");
    assert!(desk.mail_ana(CARD).is_some());
    desk.engine.set_policy(Some(policy("[[never]]\nclasses = ['financial']")));
    assert!(desk.mail_ana(CARD).is_none());
}

#[test]
fn the_examples_and_the_manuals_snippets_are_valid() {
    let snippets = MANUAL.split("```toml\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    for text in [MANAGED, UNATTENDED].into_iter().chain(snippets) {
        Policy::parse(text).unwrap();
        Policy::parse(&text.replace('\n', "\r\n")).unwrap();
    }
}

#[test]
fn the_schema_and_the_manual_list_exactly_the_keys_and_classes_that_are_read() {
    let schema: Value = serde_json::from_str(SCHEMA).unwrap();
    // An unknown key's error lists the known ones.
    let offered = |rest: &str| -> BTreeSet<String> {
        let message = policy(rest).unwrap_err().message;
        message.split_once("expected").unwrap().1.split('`').skip(1).step_by(2).map(str::to_owned).collect()
    };
    for table in ["", "server", "never", "allow"] {
        let (header, described) = match table {
            "" => (String::new(), &schema),
            table => (format!("[[{table}]]"), &schema["properties"][table]["items"]),
        };
        let keys: BTreeSet<_> = described["properties"].as_object().unwrap().keys().cloned().collect();
        assert_eq!(offered(&format!("{header}\nunknown = 1")), keys);
        assert_eq!(described["additionalProperties"], false);
        assert!(
            keys.iter()
                .all(|key| MANUAL.contains(&format!("`{key}`")) || MANUAL.contains(&format!("`[[{key}]]`")))
        );
    }
    let mut classes: BTreeSet<String> =
        serde_json::from_value(schema["$defs"]["classes"]["items"]["anyOf"][0]["enum"].clone()).unwrap();
    classes.insert("custom:NAME".into());
    assert_eq!(offered("[[never]]\nclasses = ['x']"), classes);
}
