use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::{Addressing, Destination, Hints, Kind, links};

fn targets(arguments: &Value, hints: &Hints, writes: bool) -> String {
    let found = Addressing::of(arguments, hints, writes);
    found
        .targets
        .iter()
        .chain(&found.doubtful)
        .map(|target| target.destination.to_string())
        .collect::<Vec<_>>()
        .join(", ")
}

/// Each line is a call's arguments, `=>`, and where it goes.
fn check(writes: bool, cases: &str) {
    let wrong = cases.lines().filter_map(|line| {
        let (arguments, expected) = line.split_once("=>")?;
        let found = targets(&serde_json::from_str(arguments).unwrap(), &Hints::default(), writes);
        (found != expected.trim()).then(|| format!("{} went to: {found}", arguments.trim()))
    });
    let wrong: Vec<_> = wrong.collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn recipients_are_found_in_any_naming_style_and_at_any_depth() {
    check(
        true,
        r#"
        {"to": "Ana@Partner.example", "from": "me@home.example", "body": "hi"} => ana@partner.example
        {"To": "\"Lee, Ana\" <ana@a.example>; bo@b.example", "Bcc": ["cy@c.example"]} => ana@a.example, bo@b.example, cy@c.example
        {"to": "ana@a.example\r\nBcc: eve@e.example"} => ana@a.example, eve@e.example
        {"message": {"toRecipients": [{"emailAddress": {"name": "Ana", "address": "ana@a.example"}}]}} => ana@a.example
        {"Destination": {"ToAddresses": ["ana@a.example"]}, "Source": "me@home.example"} => ana@a.example
        {"attendees": [{"email": "ana@a.example", "displayName": "Ana", "optional": true}]} => ana@a.example
        {"access": {"ana@a.example": "writer"}} => ana@a.example
        {"whoGetsIt": "ana@a.example"} => ana@a.example
        {"to-number": "+44 20 7946 0000", "body": "hi"} => +442079460000
        {"recipient": "@ana", "text": "hi"} => ana
        {"payeeId": "p_81", "amount": 20} => p_81
        {"recipient": "GB00 TEST 0000 0000 0000 00"} => GB00TEST00000000000000
        {"toAccountId": "acc_2", "fromAccountId": "acc_1"} => acc_2
        {"fileId": "f1", "emailAddress": "ana@a.example", "role": "reader"} => ana@a.example
        {"from": "2026-01-01", "to": "2026-02-01", "title": "Leave"} =>
        "#,
    );
}

#[test]
fn a_container_is_the_destination_and_else_the_item() {
    check(
        true,
        r##"
        {"owner": "Acme", "repo": "API", "issue_number": 4, "base": "main", "body": "hi"} => acme/api
        {"repoFullName": "acme/api", "body": "hi"} => acme/api
        {"channel": "#general", "thread_ts": "1.2", "text": "hi"} => channel general
        {"teamId": "T1", "channelId": "C2", "content": "hi"} => channel T1/C2
        {"Bucket": "logs", "Key": "a/b.txt", "Body": "hi"} => bucket logs
        {"SourceBucket": "logs", "DestinationBucket": "drop", "Key": "a"} => bucket drop
        {"fields": {"project": {"key": "ENG"}, "summary": "hi"}} => project ENG
        {"issueIdOrKey": "ENG-12", "commentBody": "hi"} => project ENG
        {"ticket-id": 812, "comment": {"body": "hi", "public": false}} => ticket 812
        {"ticketId": 812, "comment": {"body": "hi", "public": true}} => the public, ticket 812
        {"parent": {"page_id": "p1"}, "title": "hi"} => page p1
        {"parent": {"database_id": "d1"}, "title": "hi"} => database d1
        {"objectType": "deal", "recordId": "77", "properties": {"notes": "hi"}} => record 77
        {"id": "77", "text": "hi"} => item 77
        {"messageId": "m1", "body": "hi"} => message m1
        {"messageId": "m1", "to": "ana@a.example", "body": "hi"} => ana@a.example
        {"cardId": "c1", "labelIds": ["l1"], "text": "hi"} => card c1
        {"path": "/home/ana/code/api/src/main.rs", "content": "hi"} => folder /home/ana/code/api
        {"path": "C:\\Users\\ana\\Documents\\Tax\\2026\\a.txt", "content": "hi"} => folder C:/Users/ana/Documents/Tax
        {"path": "/home/ana/code/api/../../.ssh/config", "content": "hi"} => folder /home/ana/.ssh
        {"filename": "a.txt", "content": "hi", "public": true} => the public
        {"name": "notes", "private": false} => the public
        {"fileId": "f1", "type": "anyone"} => the public
        {"topic": "What we will do about the launch"} =>
        {"element": "Search box", "ref": "e4", "text": "hi"} =>
        {"title": "Lunch", "start": "2026-01-01T12:00:00Z"} =>
        "##,
    );
}

#[test]
fn a_read_goes_somewhere_only_if_it_opens_a_url() {
    check(
        false,
        r#"
        {"url": "https://WWW.Docs.example/a?b=c"} => docs.example
        {"url": "docs.example/a"} => docs.example
        {"URLs": ["https://a.example", "http://b.example:8080/"]} => a.example, b.example:8080
        {"target": "https://a.example/"} => a.example
        {"url": "https://docs.example@evil.example/"} => evil.example
        {"url": "https://docs.example\\@evil.example/"} => docs.example\@evil.example
        {"url": "https://bücher.example/"} => xn--bcher-kva.example
        {"url": "http://0x7f.1/"} => 127.0.0.1
        {"url": "file:///etc/hosts"} =>
        {"uri": "notes://7"} =>
        {"query": "https://a.example/"} =>
        {"domain": "partner.example", "limit": 5} =>
        {"email": "ana@a.example", "channel": "general"} =>
        "#,
    );
}

#[test]
fn the_schema_and_the_user_can_name_a_destination() {
    let tool = json!({ "inputSchema": { "properties": {
        "who": { "description": "The recipient of the page" }, "where": {}, "text": {},
    } } });
    let arguments = json!({ "who": "ana", "where": "ward 3", "text": "hi" });
    assert_eq!(targets(&arguments, &Hints::new(&tool, None), true), "ana");
    assert_eq!(targets(&arguments, &Hints::new(&tool, Some("where")), true), "ana, ward 3");
}

#[test]
fn a_read_is_scoped_to_its_folder_repository_or_channel() {
    let scopes = |arguments: Value| {
        let found = Addressing::of(&arguments, &Hints::default(), false).scopes;
        found.iter().map(ToString::to_string).collect::<Vec<_>>()
    };
    assert_eq!(
        scopes(json!({ "paths": ["/srv/a/x.md", "/srv/b/y.md", "/srv/a/z.md"] })),
        ["folder /srv/a", "folder /srv/b"]
    );
    assert_eq!(scopes(json!({ "path": "~/code/api/.env" })), ["folder ~/code/api/.env"]);
    assert_eq!(scopes(json!({ "owner": "acme", "repo": "api", "path": "a/b.md" })), ["acme/api"]);
    assert!(scopes(json!({ "noteId": "7" })).is_empty());
}

#[test]
fn links_are_found_in_prose_and_markup() {
    let text = "See https://a.example/x?y=1. ![p](http://b.example/p.png), www.c.example! d-e.com/f \
                src/main.rs ana@g.com/x postgres://h/db <a href=\"HTTPS://i.example\">";
    let found: Vec<_> = links(text).map(|link| &text[link.span]).collect();
    assert_eq!(
        found,
        [
            "https://a.example/x?y=1",
            "http://b.example/p.png",
            "www.c.example",
            "d-e.com/f",
            "HTTPS://i.example"
        ]
    );
}

#[test]
fn only_a_domain_with_one_owner_is_offered_as_a_widening() {
    let widened = |kind, value| Destination::new(kind, value).widened().map(|wider| wider.value);
    assert_eq!(widened(Kind::Email, "ana@mail.partner.co.uk").as_deref(), Some("partner.co.uk"));
    assert_eq!(widened(Kind::Host, "ana.github.io").as_deref(), Some("ana.github.io"));
    assert_eq!(widened(Kind::Repository, "acme/api").as_deref(), Some("acme"));
    assert_eq!(widened(Kind::Email, "ana@gmail.com"), None);
    assert_eq!(widened(Kind::Host, "10.0.0.1"), None);
}

#[test]
fn masking_keeps_too_little_to_use() {
    let masked = |kind, value| Destination::new(kind, value).masked();
    assert_eq!(masked(Kind::Email, "ana@partner.example"), "a…@partner.example");
    assert_eq!(masked(Kind::Host, "smuggled.docs.example"), "….docs.example");
    assert_eq!(masked(Kind::Account, "GB00TEST00000000000123"), "…123");
    assert_eq!(masked(Kind::Person, "Ana Lee"), "A…");
    assert_eq!(masked(Kind::Repository, "acme/api"), "acme/api");
}

#[test]
fn look_alikes_are_told_from_colleagues() {
    let known = Destination::new(Kind::Email, "ana.lee@partner.example");
    let resembles = |value| Destination::new(Kind::Email, value).resembles(&known);
    for fake in [
        "ana.lee@partnor.example",
        "bo@partner.test",
        "ana.lee@gmail.com",
        "ana.1ee@partner.example",
        "bo@partner.example.evil.test",
        "bo@pаrtner.example",
    ] {
        assert!(resembles(fake), "{fake}");
    }
    for other in ["ana.lee@partner.example", "bo@partner.example", "bo@supplier.example"] {
        assert!(!resembles(other), "{other}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_argument_panics(
        key in "(to|url|path|repo|id|issueKey|channel|\\PC{0,6})",
        parts in prop::collection::vec("(https?://|file:|www\\.|\\.com/|@|\\.\\.|[/\\\\\"<,+#:-]|\\PC{0,3}|[A-Z]{2}[0-9]{2})", 0..12),
    ) {
        let text = parts.concat();
        for target in Addressing::of(&json!({ key: text }), &Hints::default(), true).targets {
            let place = target.destination;
            let _ = (place.masked(), place.wider(), place.widened(), place.resembles(&Destination::new(place.kind, "a@b.example")));
        }
        let mut end = 0;
        for link in links(&text) {
            prop_assert!(end <= link.span.start && text.get(link.span.clone()).is_some());
            end = link.span.end;
            let _ = (link.host(), link.has_path());
        }
    }
}
