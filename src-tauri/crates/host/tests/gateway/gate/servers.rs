//! Adding, changing and removing servers.

use assent_consent::Id;
use assent_host::api::{Ask, GrantFilter, ServerDraft, Standing};
use assent_host::{Call, Context, Resume};
use assent_store::servers::{self, Entry, Transport};
use serde_json::json;

use super::{ALWAYS, DENY, Desk};
use crate::rig::until;

fn with_token(mut draft: ServerDraft, token: &str) -> ServerDraft {
    let Transport::Local(local) = &mut draft.transport else { panic!() };
    local.env.insert("NOTES_TOKEN".into(), token.into());
    draft
}

async fn standing(desk: &Desk, id: &Id) -> Option<Standing> {
    desk.host.server(id.clone()).await.ok().map(|detail| detail.server.standing)
}

#[tokio::test]
async fn renaming_keeps_grants_and_removing_drops_them() {
    let desk = Desk::new().await;
    let notes = desk.add("notes", json!({ "save_note": {} })).await;
    desk.asked(ALWAYS, desk.call("notes_save_note", json!({}))).await.1.unwrap();
    desk.unasked(desk.host.edit_server(notes.id.clone(), notes.draft("Work notes"))).await.unwrap();
    desk.unasked(desk.call("Work_notes_save_note", json!({}))).await.unwrap();

    desk.unasked(desk.host.remove_server(notes.id.clone())).await.unwrap();
    assert_eq!(desk.host.grants(GrantFilter::default(), 0, 10).await.unwrap().total, 0);
    assert_eq!(servers::load(desk.host.profile()).unwrap().len(), 1);
}

#[tokio::test]
async fn a_server_s_secret_is_masked_recognised_and_part_of_its_identity() {
    let desk = Desk::new().await;
    let notes = desk.add("notes", json!({ "get_a": {} })).await;
    let token = "plumOrchard7river";
    desk.agreeing(desk.host.edit_server(notes.id.clone(), with_token(notes.draft("notes"), token)))
        .await
        .unwrap();
    let shown = desk.host.server(notes.id.clone()).await.unwrap().server;
    assert!(!json!(shown).to_string().contains(token));
    assert!(!std::fs::read_to_string(desk.host.profile().servers_file()).unwrap().contains(token));
    desk.asked(DENY, desk.call("lab_echo", json!({ "text": format!("see {token}") }))).await.1.unwrap_err();

    let as_shown = ServerDraft { transport: shown.transport, ..notes.draft("memos") };
    desk.unasked(desk.host.edit_server(notes.id.clone(), as_shown)).await.unwrap();
    let replaced = with_token(notes.draft("memos"), "another8Token");
    let (Ask::Servers { servers, .. }, _) =
        desk.asked(DENY, desk.host.edit_server(notes.id.clone(), replaced)).await
    else {
        panic!()
    };
    assert!(servers[0].differences[0].contains("replaced"), "{:?}", servers[0].differences);
    assert_eq!(standing(&desk, &notes.id).await, Some(Standing::Approved));
}

#[tokio::test]
async fn a_server_that_is_only_in_the_file_is_proposed_and_never_started() {
    let desk = Desk::new().await;
    let puppet = super::Puppet { id: "".into(), folder: tempfile::tempdir().unwrap() };
    puppet.write_tools(json!({}));
    let entry = Entry::new("typed", puppet.draft("").transport);
    servers::put(desk.host.profile(), &entry).unwrap();
    assert!(matches!(desk.question().await.ask, Ask::Servers { .. }));
    desk.answer(DENY).await;

    let id = Id::from(entry.id);
    assert_eq!(standing(&desk, &id).await, Some(Standing::Unapproved));
    desk.host.restart_server(id).await.unwrap_err();
    assert!(!puppet.folder.path().join("received.jsonl").exists());
}

#[tokio::test]
async fn the_file_can_turn_a_server_off_and_not_on() {
    let desk = Desk::new().await;
    let entry = servers::load(desk.host.profile()).unwrap().remove(0);
    let id = Id::from(entry.id.as_str());
    servers::put(desk.host.profile(), &Entry { enabled: false, ..entry.clone() }).unwrap();
    until("it to be off", async || (standing(&desk, &id).await == Some(Standing::Disabled)).then_some(()))
        .await;

    servers::put(desk.host.profile(), &Entry { name: "renamed".into(), ..entry }).unwrap();
    until("the edit", async || (desk.host.servers().await.unwrap()[0].name == "renamed").then_some(())).await;
    assert_eq!(standing(&desk, &id).await, Some(Standing::Disabled));
}

#[tokio::test]
async fn importing_a_listed_server_again_asks_nothing() {
    let desk = Desk::new().await;
    let Transport::Local(lab) = desk.host.servers().await.unwrap().remove(0).transport else { panic!() };
    let text = json!({ "mcpServers": { "same": { "command": lab.command, "args": lab.args }, "half": { "args": [] } } });
    let imported = desk.unasked(desk.host.import_text(text.to_string())).await.unwrap();
    assert_eq!(
        (imported.known, imported.added.len(), imported.skipped.len()),
        (vec!["same".to_owned()], 0, 1)
    );
}

#[tokio::test]
async fn a_uri_that_two_servers_list_leads_to_each() {
    let desk = Desk::new().await;
    let notes = desk.add("notes", json!({})).await;
    let listed = desk
        .host
        .resources(&desk.caller, "resources", &Context::default())
        .await
        .unwrap()
        .into_request()
        .body;
    let uris =
        listed["resources"].as_array().unwrap().iter().map(|item| item["uri"].as_str().unwrap().to_owned());
    let mut texts = Vec::new();
    for uri in uris.filter(|uri| uri.ends_with("notes://one")) {
        let read = Call::Read { uri, resume: Resume::default() };
        let result = desk.unasked(desk.host.request(&desk.caller, read, &Context::default())).await.unwrap();
        texts.push(result.into_body()["contents"][0]["text"].as_str().unwrap().to_owned());
    }
    let last = notes.folder.path().display().to_string().pop().unwrap();
    assert_eq!(texts, ["First".to_owned(), format!("In {last}")]);
}

#[tokio::test]
async fn a_server_that_was_deleted_from_the_file_stays_off_when_the_file_breaks() {
    let desk = Desk::new().await;
    let id = desk.host.servers().await.unwrap().remove(0).id;
    servers::remove(desk.host.profile(), id.as_str()).unwrap();
    until("it to be off", async || (standing(&desk, &id).await == Some(Standing::Disabled)).then_some(()))
        .await;
    std::fs::write(desk.host.profile().servers_file(), "{ broken").unwrap();
    until("the problem", async || desk.host.overview().await.unwrap().problems.pop()).await;
    assert_eq!(standing(&desk, &id).await, Some(Standing::Disabled));
}

#[tokio::test]
async fn a_changed_environment_ends_the_word_that_a_server_is_contained() {
    let desk = Desk::new().await;
    let notes = desk.add("notes", json!({ "get_a": {} })).await;
    desk.agreeing(desk.host.set_contained(notes.id.clone(), true)).await.unwrap();
    desk.agreeing(desk.host.edit_server(notes.id.clone(), with_token(notes.draft("notes"), "elsewhere9")))
        .await
        .unwrap();
    assert!(!desk.host.server(notes.id.clone()).await.unwrap().server.contained);
}

#[tokio::test]
async fn letting_apps_share_a_process_asks() {
    let desk = Desk::new().await;
    let notes = desk.add("notes", json!({ "get_a": {} })).await;
    let apart = ServerDraft { per_app: true, ..notes.draft("notes") };
    desk.unasked(desk.host.edit_server(notes.id.clone(), apart)).await.unwrap();
    desk.asked(DENY, desk.host.edit_server(notes.id.clone(), notes.draft("notes"))).await.1.unwrap_err();
    assert!(desk.host.server(notes.id.clone()).await.unwrap().server.per_app);
}
