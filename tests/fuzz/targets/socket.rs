//! All that another process of this user can send to the desktop process's socket.

#![no_main]

use assent_fuzz::RIG;
use assent_host::Failure;
use serde_json::Value;
use tokio::io::{AsyncBufReadExt as _, AsyncWriteExt as _, BufReader};
use tokio::net::UnixStream;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let request = data.split(|byte| *byte == b'\n').next().unwrap_or_default();
    let reply = RIG.run(async {
        let mut stream = BufReader::new(UnixStream::connect(RIG.host.profile().socket()).await.unwrap());
        stream.write_all(&[request, b"\n"].concat()).await.unwrap();
        let mut reply = String::new();
        stream.read_line(&mut reply).await.unwrap();
        reply
    });
    let outcome = serde_json::from_str(&reply).and_then(serde_json::from_value::<Result<Value, Failure>>);
    if let Ok(value) = outcome.expect("each request gets a reply") {
        assert!(value["env"].get("ASSENT_TOKEN").is_none(), "a token was issued unasked");
    }
});
