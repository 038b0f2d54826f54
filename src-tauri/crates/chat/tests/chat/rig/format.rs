//! The three wire formats: what each provider streams, how it fails, and what it demands of a request.

use serde_json::{Value, json};

use super::http::{Request, Response};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    OpenAi,
    Anthropic,
    Gemini,
}

pub const FORMATS: [Format; 3] = [Format::OpenAi, Format::Anthropic, Format::Gemini];
pub const SIGNATURE: &str = "c2lnbmVk";

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn halves(text: &str) -> [&str; 2] {
    text.split_at(text.floor_char_boundary(text.len() / 2)).into()
}

impl Format {
    pub fn name(self) -> &'static str {
        ["openai", "anthropic", "gemini"][self as usize]
    }

    /// The events of a reply. `calls` are names with the text of their arguments.
    pub fn events(self, text: &str, calls: &[(String, String)]) -> Vec<String> {
        let words = text.split_inclusive(' ');
        match self {
            Self::OpenAi => {
                let chunk = |delta: Value, finish: Option<&str>| {
                    let choice = json!({ "index": 0, "delta": delta, "finish_reason": finish });
                    format!("data: {}\n\n", json!({ "object": "chat.completion.chunk", "choices": [choice] }))
                };
                let mut deltas = vec![json!({ "role": "assistant", "content": "" })];
                deltas.extend(words.map(|word| json!({ "content": word })));
                deltas.extend(calls.iter().enumerate().map(|(index, (name, _))| {
                    let function = json!({ "name": name, "arguments": "" });
                    json!({ "tool_calls": [{ "index": index, "id": format!("call_x{index}"), "type": "function", "function": function }] })
                }));
                // The pieces of parallel calls are told apart by their index alone.
                for half in 0..2 {
                    deltas.extend(calls.iter().enumerate().map(|(index, (_, arguments))| {
                        json!({ "tool_calls": [{ "index": index, "function": { "arguments": halves(arguments)[half] } }] })
                    }));
                }
                let finish = chunk(json!({}), Some(if calls.is_empty() { "stop" } else { "tool_calls" }));
                deltas
                    .into_iter()
                    .map(|delta| chunk(delta, None))
                    .chain([finish + "data: [DONE]\n\n"])
                    .collect()
            }
            Self::Anthropic => {
                let mut blocks = Vec::new();
                if !calls.is_empty() {
                    let thinking = json!({ "type": "thinking_delta", "thinking": "A tool will help." });
                    let deltas = vec![thinking, json!({ "type": "signature_delta", "signature": SIGNATURE })];
                    blocks.push((json!({ "type": "thinking", "thinking": "" }), deltas));
                }
                let deltas = words.map(|word| json!({ "type": "text_delta", "text": word })).collect();
                blocks.push((json!({ "type": "text", "text": "" }), deltas));
                blocks.extend(calls.iter().enumerate().map(|(index, (name, arguments))| {
                    let deltas = halves(arguments).map(|half| json!({ "type": "input_json_delta", "partial_json": half }));
                    (json!({ "type": "tool_use", "id": format!("toolu_{index}"), "name": name, "input": {} }), deltas.into())
                }));
                let message = json!({ "role": "assistant", "content": [], "usage": { "input_tokens": 9 } });
                let mut events =
                    vec![json!({ "type": "message_start", "message": message }), json!({ "type": "ping" })];
                for (index, (block, deltas)) in blocks.into_iter().enumerate() {
                    events.push(
                        json!({ "type": "content_block_start", "index": index, "content_block": block }),
                    );
                    let delta =
                        |delta| json!({ "type": "content_block_delta", "index": index, "delta": delta });
                    events.extend(deltas.into_iter().map(delta));
                    events.push(json!({ "type": "content_block_stop", "index": index }));
                }
                let reason = if calls.is_empty() { "end_turn" } else { "tool_use" };
                events.push(json!({ "type": "message_delta", "delta": { "stop_reason": reason } }));
                events.push(json!({ "type": "message_stop" }));
                events
                    .iter()
                    .map(|event| format!("event: {}\ndata: {event}\n\n", event["type"].as_str().unwrap()))
                    .collect()
            }
            Self::Gemini => {
                let content = |parts: Value| json!({ "content": { "role": "model", "parts": parts } });
                let mut candidates: Vec<_> = words.map(|word| content(json!([{ "text": word }]))).collect();
                let call = |(name, arguments): &(String, String)| {
                    Some(
                        json!({ "functionCall": { "name": name, "args": serde_json::from_str::<Value>(arguments).ok()? } }),
                    )
                };
                let last = match calls.iter().map(call).collect::<Option<Vec<_>>>() {
                    Some(mut parts) => {
                        parts
                            .iter_mut()
                            .take(1)
                            .for_each(|first| first["thoughtSignature"] = SIGNATURE.into());
                        json!({ "content": { "role": "model", "parts": parts }, "finishReason": "STOP" })
                    }
                    None => json!({ "finishReason": "MALFORMED_FUNCTION_CALL" }),
                };
                candidates.push(last);
                candidates
                    .iter()
                    .map(|candidate| format!("data: {}\r\n\r\n", json!({ "candidates": [candidate] })))
                    .collect()
            }
        }
    }

    /// `kinds` are OpenAI's code, Anthropic's type and Gemini's status.
    fn error(self, status: u16, kinds: [&str; 3], message: &str) -> Response {
        let kind = kinds[self as usize];
        let body = match self {
            Self::OpenAi => json!({ "error": { "message": message, "param": null, "code": kind } }),
            Self::Anthropic => json!({ "type": "error", "error": { "type": kind, "message": message } }),
            Self::Gemini => json!({ "error": { "code": status, "message": message, "status": kind } }),
        };
        Response::json(status, &body)
    }

    pub fn rate_limit(self) -> Response {
        let kinds = ["rate_limit_exceeded", "rate_limit_error", "RESOURCE_EXHAUSTED"];
        self.error(429, kinds, "Slow down.").with("retry-after", "17")
    }

    pub fn bad_request(self, message: &str) -> Response {
        self.error(400, ["invalid_value", "invalid_request_error", "INVALID_ARGUMENT"], message)
    }

    pub fn overflow(self) -> Response {
        self.bad_request(match self {
            Self::OpenAi => "This model's maximum context length is 8192 tokens.",
            Self::Anthropic => "prompt is too long: 210000 tokens > 200000 maximum",
            Self::Gemini => {
                "The input token count (1200000) exceeds the maximum number of tokens allowed (1048576)."
            }
        })
    }

    /// Panics where the provider would refuse the request.
    pub fn check(self, Request { target, headers, body, .. }: &Request, model: &str, key: &str) {
        let (mut calls, mut results) = (Vec::new(), Vec::new());
        match self {
            Self::OpenAi => {
                assert_eq!(target, "/v1/chat/completions");
                assert_eq!(headers["authorization"], format!("Bearer {key}"));
                assert_eq!((&body["model"], &body["stream"]), (&json!(model), &json!(true)));
                assert!(body.get("reasoning_effort").is_none() && body["tools"] != json!([]));
                for message in list(&body["messages"]) {
                    assert!(message["role"] == "tool" || calls == results, "a call has no result");
                    calls.extend(list(&message["tool_calls"]).iter().map(|call| &call["id"]));
                    results.extend(message.get("tool_call_id"));
                }
            }
            Self::Anthropic => {
                assert_eq!((target.as_str(), headers["x-api-key"].as_str()), ("/v1/messages", key));
                assert!(headers.contains_key("anthropic-version") && body["max_tokens"].is_u64());
                assert_eq!(list(&body["messages"]).last().unwrap()["role"], "user");
                for message in list(&body["messages"]) {
                    assert_ne!(message["content"], "");
                    for block in list(&message["content"]) {
                        assert!(
                            block["text"] != ""
                                && (block["type"] != "tool_use" || block["input"].is_object())
                        );
                        calls.extend(block.get("id"));
                        results.extend(block.get("tool_use_id"));
                    }
                    assert!(message["role"] == "assistant" || calls == results, "a call has no result");
                }
            }
            Self::Gemini => {
                assert_eq!(*target, format!("/v1beta/models/{model}:streamGenerateContent?alt=sse"));
                assert_eq!(headers["x-goog-api-key"], key);
                for content in list(&body["contents"]) {
                    for part in list(&content["parts"]) {
                        calls.extend(part["functionCall"].get("name"));
                        results.extend(part["functionResponse"].get("name"));
                    }
                    assert!(content["role"] == "model" || calls == results, "a call has no result");
                }
            }
        }
        assert_eq!(calls, results);
    }
}
