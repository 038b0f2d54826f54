use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use assent_chat::Chats;
use assent_chat::api::CardState;
use assent_host::api::Span;
use serde_json::json;

use crate::rig::format::Format;
use crate::rig::http::End;
use crate::rig::servers::CARD;
use crate::rig::{Rig, cards, texts};

fn folder(rig: &Rig) -> PathBuf {
    rig.host.profile().data_dir().join("chats").join(rig.chat.as_str())
}

fn files(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap());
    entries.map(|entry| (entry.file_name().into_string().unwrap(), fs::read(entry.path()).unwrap())).collect()
}

async fn titles(rig: &Rig, search: &str) -> Vec<String> {
    rig.chats.list(search.into()).await.unwrap().into_iter().map(|chat| chat.title).collect()
}

#[tokio::test]
async fn a_chat_is_sealed_and_a_turn_rewrites_only_its_last_page() {
    let mut rig = Rig::new(Format::OpenAi).await;
    for turn in 0..17 {
        rig.say(&format!("gooseberry {turn}")).await;
    }
    let before = files(&folder(&rig));
    assert!(before.values().all(|bytes| !String::from_utf8_lossy(bytes).contains("gooseberry")));
    rig.say("one more").await;
    let changed = files(&folder(&rig)).into_iter().filter(|(name, bytes)| before[name] != *bytes);
    let changed: Vec<_> = changed.map(|(name, _)| name.replace(rig.chat.as_str(), "")).collect();
    assert_eq!(changed, [".2", ".head"]);

    rig.restart();
    let view = rig.idle().await;
    assert_eq!(
        (view.status.length, view.messages[0].index, view.status.title.as_str()),
        (36, 6, "gooseberry 0")
    );
    let earlier = rig.chats.earlier(rig.chat.clone(), 6).await.unwrap();
    assert_eq!((earlier.len(), earlier[4].text.as_str()), (6, "gooseberry 2"));
}

#[tokio::test]
async fn what_is_on_disk_in_the_midst_of_a_call_opens_and_does_not_repeat_it() {
    let mut rig = Rig::new(Format::Anthropic).await;
    let (_, calls) = rig.add_server("Notes").await;
    rig.model.calls(&[("Notes_read_note", json!({ "title": "together" }))]);
    rig.send("Read it").await;
    rig.until(|_| calls.lock().len() == 1).await;
    // The old turn never ends, as after a kill. A write that was cut off leaves a temporary file.
    fs::write(folder(&rig).join(".assent-half"), "assent-sea").unwrap();
    rig.restart();
    assert_eq!(cards(&rig.idle().await)[0].state, CardState::Stopped);
    rig.retry().await;
    assert!(rig.model.last().contains("It may have run") && calls.lock().len() == 1);
}

#[tokio::test]
async fn quitting_in_the_midst_of_a_reply_keeps_its_words() {
    let mut rig = Rig::new(Format::OpenAi).await;
    rig.model.breaks_off("Once upon", End::Stalled);
    rig.send("Tell a story").await;
    rig.until(|view| texts(view).contains(&"Once upon")).await;
    rig.chats.shut_down().await;
    rig.restart();
    assert_eq!(texts(&rig.idle().await), ["Tell a story", "Once upon"]);
}

#[tokio::test]
async fn chats_are_searched_renamed_exported_and_deleted() {
    let mut rig = Rig::new(Format::OpenAi).await;
    rig.model.says("Try the Äpfel. ``` ![](https://pictures.example/a.png)");
    rig.say("Fruit\nideas").await;
    let fruit = rig.chat.clone();
    // Enough others to put the first one away.
    for _ in 0..5 {
        rig.chat = rig.chats.start().await.unwrap();
        rig.say("Something else").await;
    }
    rig.chat = fruit.clone();
    assert_eq!(titles(&rig, "").await.len(), 6);
    let found = rig.chats.list("äPFEL fruit".into()).await.unwrap();
    assert!(found.len() == 1 && found[0].excerpt.as_ref().unwrap().starts_with("Try the Äpfel"));
    assert!(titles(&rig, "äpfel else").await.is_empty());

    assert!(rig.chats.rename(fruit.clone(), " ".into()).await.is_err());
    rig.chats.rename(fruit.clone(), "<b>Orchard".into()).await.unwrap();
    rig.restart();
    assert_eq!(titles(&rig, "orchard").await, ["<b>Orchard"]);
    let path = rig.home.path().join("chat.md");
    rig.chats.export(fruit.clone(), path.display().to_string()).await.unwrap();
    let page = fs::read_to_string(path).unwrap();
    assert!(page.starts_with("# \\<b\\>Orchard\n") && page.contains("````\nTry the Äpfel."), "{page}");

    rig.chats.delete(fruit.clone()).await.unwrap();
    assert!(!folder(&rig).exists() && rig.chats.open(fruit).await.is_err());
    assert!(rig.chats.delete("..".into()).await.is_err());
    assert_eq!(titles(&rig, "").await.len(), 5);
}

#[tokio::test]
async fn a_chat_that_is_deleted_while_it_answers_stays_deleted() {
    let mut rig = Rig::new(Format::OpenAi).await;
    rig.model.breaks_off("Once upon", End::Stalled);
    rig.send("Tell a story").await;
    rig.chats.delete(rig.chat.clone()).await.unwrap();
    rig.restart();
    assert!(titles(&rig, "").await.is_empty() && !folder(&rig).exists());
}

#[tokio::test]
async fn a_damaged_chat_says_so_is_left_alone_and_can_be_deleted() {
    let mut rig = Rig::new(Format::OpenAi).await;
    rig.say("Hello").await;
    fs::write(folder(&rig).join(format!("{}.head", rig.chat)), "rubbish").unwrap();
    let before = files(&folder(&rig));
    rig.restart();
    assert_eq!(titles(&rig, "").await, ["A chat that cannot be opened"]);
    assert!(rig.chats.open(rig.chat.clone()).await.unwrap_err().to_string().contains("damaged"));
    assert_eq!(files(&folder(&rig)), before);
    rig.chats.delete(rig.chat.clone()).await.unwrap();
}

#[tokio::test]
async fn a_failed_save_is_shown_and_made_up_for() {
    let mut rig = Rig::new(Format::OpenAi).await;
    let obstacle = folder(&rig).join(format!("{}.0", rig.chat));
    fs::create_dir_all(&obstacle).unwrap();
    assert!(rig.say("Hello").await.status.unsaved.is_some());
    fs::remove_dir(obstacle).unwrap();
    assert_eq!(rig.say("Again").await.status.unsaved, None);
    rig.restart();
    assert_eq!(rig.idle().await.status.length, 4);
}

#[tokio::test]
async fn without_a_keychain_chats_work_and_nothing_is_written() {
    let mut rig = Rig::new(Format::OpenAi).await;
    rig.chats = Chats::new(rig.host.clone());
    for _ in 0..6 {
        rig.chat = rig.chats.start().await.unwrap();
        rig.talk_to(&rig.model).await;
        rig.say("Hello").await;
    }
    assert_eq!(titles(&rig, "done").await.len(), 6);
    assert!(!rig.host.profile().data_dir().join("chats").exists());
}

#[tokio::test]
async fn a_chat_stored_in_format_1_opens_and_goes_on() {
    let mut rig = Rig::new(Format::OpenAi).await;
    let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/chat/format-1");
    let stored = files(&sample);
    rig.chat = stored.keys().next().unwrap().split('.').next().unwrap().into();
    fs::create_dir_all(folder(&rig)).unwrap();
    stored.iter().for_each(|(name, bytes)| fs::write(folder(&rig).join(name), bytes).unwrap());
    rig.restart();
    let view = rig.idle().await;
    assert_eq!((texts(&view)[0], view.messages[0].hidden), (format!("Pay with card {CARD}").as_str(), true));
    assert_eq!(cards(&view)[0].returned.as_ref().unwrap().classes, ["secret"]);

    rig.talk_to(&rig.model).await;
    rig.user.will_allow(Span::Once);
    assert_eq!(rig.say("Go on").await.status.problem, None);
    assert!(rig.model.last().contains("Notes_read_note") && rig.user.asked().len() == 1);
}
