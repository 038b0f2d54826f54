//! The managed policy.

#![no_main]

use assent_consent::{Engine, Launch, Policy};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Ok(text) = str::from_utf8(data) else { return };
    let policy = Policy::parse(text);
    let engine = Engine::new([0; 32]);
    engine.set_policy(Some(policy.clone()));
    let words = ["npx", "-y", "files@1"].map(String::from).into();
    let is_admitted = engine.admits("files", &Launch::Command { words, sandboxed: false }, true).is_ok();
    let _ = engine.admits("tracker", &Launch::Url("https://mcp.corp.example/mcp".into()), false);
    match policy {
        Ok(policy) => {
            assert!(!is_admitted || policy.users_may_add_servers() && !policy.requires_sandbox());
            if !text.contains('\r') {
                let on_windows = Policy::parse(&text.replace('\n', "\r\n")).expect("line ends do not matter");
                assert_eq!(on_windows.describe().len(), policy.describe().len());
            }
        }
        Err(error) => {
            assert!(!is_admitted, "an invalid policy locks down");
            let lines = 1..=text.split('\n').count();
            assert!(
                error.line.is_some_and(|line| lines.contains(&line)),
                "{error} names no line of the file"
            );
            assert!(!error.message.is_empty());
        }
    }
});
