//! The tour's two sample servers: real MCP servers on stdio that keep everything in memory.

mod notes;
mod outbox;

use std::io::{self, BufRead, Write};

use serde_json::{Value, json};

/// Which sample to serve.
#[derive(Clone, Copy, Debug)]
pub enum Sample {
    /// A few notes to read.
    Notes,
    /// Takes messages and delivers them nowhere.
    Outbox,
}

trait Tools {
    fn list(&self) -> Value;
    fn call(&mut self, name: &str, arguments: &Value) -> Result<String, String>;
}

/// Serves MCP 2026-07-28 on standard input and output until the input ends.
pub fn serve(sample: Sample) -> io::Result<()> {
    let mut tools: Box<dyn Tools> = match sample {
        Sample::Notes => Box::new(notes::Notes),
        Sample::Outbox => Box::new(outbox::Outbox::default()),
    };
    let mut output = io::stdout().lock();
    for line in io::stdin().lock().lines() {
        let request: Value = serde_json::from_str(&line?)?;
        let Some(id) = request.get("id") else { continue };
        let reply = match answer(tools.as_mut(), &request) {
            Some(mut result) => {
                result["resultType"] = "complete".into();
                json!({ "jsonrpc": "2.0", "id": id, "result": result })
            }
            None => {
                json!({ "jsonrpc": "2.0", "id": id, "error": { "code": -32601, "message": "Method not found" } })
            }
        };
        writeln!(output, "{reply}")?;
    }
    Ok(())
}

fn answer(tools: &mut dyn Tools, request: &Value) -> Option<Value> {
    let cacheable = |mut result: Value| {
        result["ttlMs"] = 3_600_000.into();
        result["cacheScope"] = "public".into();
        result
    };
    Some(match request["method"].as_str()? {
        "server/discover" => {
            cacheable(json!({ "supportedVersions": ["2026-07-28"], "capabilities": { "tools": {} } }))
        }
        "tools/list" => cacheable(json!({ "tools": tools.list() })),
        "tools/call" => {
            let params = &request["params"];
            let outcome = tools.call(params["name"].as_str().unwrap_or_default(), &params["arguments"]);
            let (Ok(text) | Err(text)) = &outcome;
            json!({ "content": [{ "type": "text", "text": text }], "isError": outcome.is_err() })
        }
        _ => return None,
    })
}

fn text<'a>(arguments: &'a Value, name: &str) -> Result<&'a str, String> {
    arguments[name].as_str().ok_or_else(|| format!("The argument \"{name}\" is missing or is not text."))
}
