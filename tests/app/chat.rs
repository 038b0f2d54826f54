//! A chat in the real window, sealed under the real keychain's key.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::time::Duration;

use serde_json::json;

use crate::harness::{Assent, Key, wait_until};

/// A model that begins one reply, and adds to it for as long as Assent listens.
fn endless_model() -> u16 {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    std::thread::spawn(move || -> std::io::Result<()> {
        let (mut socket, _) = listener.accept()?;
        BufReader::new(&socket).read_line(&mut String::new())?;
        write!(socket, "HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\n\r\n")?;
        for text in std::iter::once("A **gooseberry** is sour").chain(std::iter::repeat(" and green")) {
            write!(socket, "data: {}\n\n", json!({"choices": [{"delta": {"content": text}}]}))?;
            std::thread::sleep(Duration::from_millis(100));
        }
        Ok(())
    });
    port
}

#[test]
fn a_reply_streams_into_the_window_and_outlives_a_kill() {
    let assent = Assent::start_driven();
    let page = assent.main_page();
    page.run("location.hash = '#/chat'", json!([]));
    page.wait_for_text("Chat needs a model");
    let endpoint =
        json!({"format": "openai", "url": format!("http://127.0.0.1:{}", endless_model()), "key": null});
    page.start_command("save_model", json!({"id": null, "name": "Local", "endpoint": endpoint}));
    assent.popup().dismiss(Key::Always);
    page.wait_for_text("Choose a model");

    let chat = |name, args| page.invoke("chat_command", name, args).unwrap();
    let id = chat("start", json!({}));
    let setup =
        json!({"endpoint": page.command("models", json!({}))[0]["id"], "model": "small", "servers": null});
    chat("set_up", json!({"id": id, "setup": setup}));
    page.wait_for_text("small at Local");
    let send = "const box = document.querySelector('textarea'); box.value = 'Name a fruit';
        box.dispatchEvent(new Event('input', {bubbles: true}));
        box.dispatchEvent(new KeyboardEvent('keydown', {key: 'Enter', bubbles: true}))";
    page.run(send, json!([]));
    page.wait_for_text("A gooseberry is sour and green");

    let name = id.as_str().unwrap();
    let file = assent.profile().data_dir().join(format!("chats/{name}/{name}.0"));
    let size = || std::fs::metadata(&file).map_or(0, |file| file.len());
    wait_until("a save in the midst of the reply", || size() > 600);
    let assent = Assent::start_driven_on(assent.kill());
    assert!(!String::from_utf8_lossy(&std::fs::read(&file).unwrap()).contains("gooseberry"));
    let page = assent.main_page();
    page.run("location.hash = arguments[0]", json!([format!("#/chat/{name}")]));
    page.wait_for_text("A gooseberry is sour and green");
    page.wait_for_text("This reply ended early.");
}
