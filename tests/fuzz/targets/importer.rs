//! Other apps' server lists, in JSON, TOML and YAML.

#![no_main]

use std::collections::HashSet;

use assent_store::apps::{self, Machine};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let text = String::from_utf8_lossy(data);
    // An entry can name a file of variables, and a fuzzer should read nothing of this computer.
    if text.to_lowercase().contains("envfile") {
        return;
    }
    let variables = [("SET".into(), "a value".into())].into();
    let machine = Machine { home: "/home/sam".into(), config: "/home/sam/.config".into(), variables };
    let list = match apps::parse(&text, &machine) {
        Ok(list) => list,
        Err(error) => return assert!(!error.to_string().is_empty()),
    };
    assert!(list.skipped.iter().all(|skipped| !skipped.reason.is_empty()));

    let count = list.servers.len();
    let merged = apps::merge([list.clone(), list]);
    let names: HashSet<_> = merged.servers.iter().map(|server| server.entry.name.to_lowercase()).collect();
    assert_eq!(names.len(), count, "each server stands once, under a name of its own");
    for server in &merged.servers {
        let transport = &server.entry.transport;
        if !text.contains('•') {
            let restored = transport.masked().unmask(transport);
            assert!(restored.is_ok_and(|restored| restored == *transport), "masking loses a value");
        }
    }
    merged.report();
});
