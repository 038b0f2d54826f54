//! All that an app can send to the gateway.

#![no_main]

use assent_fuzz::RIG;
use assent_host::gateway::{self, wire};
use serde_json::Value;

const LAST: &[u8] = b"\n{\"jsonrpc\":\"2.0\",\"id\":\"the last one\",\"method\":\"unknown\"}\n";

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let input = [data, LAST].concat();
    let mut output = Vec::new();
    RIG.run(gateway::serve_caller(RIG.host.clone(), RIG.caller.clone(), &input[..], &mut output));

    let mut is_last_answered = false;
    for line in wire::split(&output) {
        let reply: Value = serde_json::from_slice(line).expect("each line is JSON");
        for message in reply.as_array().map_or(std::slice::from_ref(&reply), Vec::as_slice) {
            assert_eq!(message["jsonrpc"], "2.0");
            let kinds = ["result", "error", "method"].iter().filter(|key| message.get(key).is_some());
            assert_eq!(kinds.count(), 1, "{message}");
            is_last_answered |= message["id"] == "the last one";
        }
    }
    let has_ended = wire::split(&input).any(|line| line == wire::END_OF_INPUT);
    assert!(is_last_answered || has_ended, "a request was lost to what came before it");

    // The scan that addresses a refusal must not depend on how a line arrives.
    let heads = |step: usize| {
        let mut outline = wire::Outline::default();
        input.chunks(step).for_each(|piece| outline.feed(piece));
        outline.finish()
    };
    assert_eq!(heads(1 + data.len() % 7), heads(input.len()));
});
