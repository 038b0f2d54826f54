//! Parses what an app sent, once, into requests, cancellations and answers.

use serde_json::{Map, Value};

use super::wire::{self, Fault, Head, LONGEST_MESSAGE, Outline, RequestId, code};

/// The parser's own limit.
const DEEPEST: usize = 127;
/// A parsed value takes about 100 bytes, however short its text.
const MOST_VALUES: usize = 4_000_000;

/// One line or HTTP body.
pub enum Incoming {
    One(Message),
    Batch(Vec<Message>),
    /// It could not be parsed. The heads say whom to tell.
    Broken(Vec<Head>, Fault),
}

/// One JSON-RPC message.
pub enum Message {
    Request(Request),
    /// The app withdraws a request. Its reason is dropped here.
    Cancel(RequestId),
    /// The app answers a relayed question, with a result or with an error.
    Response {
        id: RequestId,
        result: Option<Value>,
    },
    /// A notification that calls for nothing.
    Ignored,
    Invalid(Option<RequestId>, Fault),
}

/// A request whose method and parameters are yet to be checked.
pub struct Request {
    pub id: RequestId,
    pub method: String,
    pub params: Map<String, Value>,
    /// Its share of the bytes that were parsed.
    pub size: usize,
}

/// Parses one trimmed line or body.
pub fn parse(bytes: &[u8]) -> Incoming {
    match value(bytes) {
        Ok(Value::Array(items)) if (1..=Outline::LONGEST_BATCH).contains(&items.len()) => {
            let size = bytes.len() / items.len();
            Incoming::Batch(items.into_iter().map(|item| message(item, size)).collect())
        }
        Ok(Value::Array(_)) => {
            let text = format!("A batch must hold from 1 to {} messages.", Outline::LONGEST_BATCH);
            Incoming::Broken(wire::heads(bytes), Fault::new(code::INVALID_REQUEST, text))
        }
        Ok(value) => Incoming::One(message(value, bytes.len())),
        Err(fault) => Incoming::Broken(wire::heads(bytes), fault),
    }
}

fn value(bytes: &[u8]) -> Result<Value, Fault> {
    let outline = || {
        let mut outline = Outline::default();
        outline.feed(bytes);
        outline
    };
    let past = |what: String| Fault::new(code::LIMIT, format!("The message {what} and was not sent."));
    if bytes.len() > LONGEST_MESSAGE {
        return Err(Fault::too_long());
    }
    if bytes.len() > MOST_VALUES && outline().values > MOST_VALUES {
        return Err(past(format!("holds more than {MOST_VALUES} values")));
    }
    serde_json::from_slice(bytes).map_err(|error| {
        if outline().deepest > DEEPEST {
            past(format!("is nested deeper than {DEEPEST} levels"))
        } else {
            Fault::new(code::PARSE, format!("The message is not valid JSON: {error}."))
        }
    })
}

fn message(value: Value, size: usize) -> Message {
    let invalid = |id, text: &str| Message::Invalid(id, Fault::new(code::INVALID_REQUEST, text));
    let Value::Object(fields) = value else {
        return invalid(None, "A message must be a JSON object.");
    };
    let (mut versioned, mut id, mut method, mut params, mut answer) = (false, None, None, Value::Null, None);
    for (key, value) in fields {
        match key.as_str() {
            "jsonrpc" => versioned = value == "2.0",
            "id" => id = Some(RequestId::new(value)),
            "method" => method = Some(value),
            "params" => params = value,
            "result" => answer = Some(Some(value)),
            "error" => answer = Some(None),
            _ => {}
        }
    }
    match (method, id, answer) {
        (None, Some(Some(id)), Some(result)) => Message::Response { id, result },
        // Answering an error with an error could go on for ever.
        (None, _, Some(_)) => Message::Ignored,
        (_, Some(None), _) => invalid(None, "An id must be a number or a string of at most 256 bytes."),
        (_, id, _) if !versioned => invalid(id.flatten(), "A message must have \"jsonrpc\": \"2.0\"."),
        (Some(Value::String(method)), Some(Some(id)), _) => match params {
            Value::Object(params) => Message::Request(Request { id, method, params, size }),
            Value::Null => Message::Request(Request { id, method, params: Map::new(), size }),
            _ => Message::Invalid(Some(id), Fault::new(code::INVALID_PARAMS, "`params` must be an object.")),
        },
        (Some(Value::String(method)), None, _) if method == "notifications/cancelled" => params
            .get("requestId")
            .cloned()
            .and_then(RequestId::new)
            .map_or(Message::Ignored, Message::Cancel),
        (Some(Value::String(_)), None, _) => Message::Ignored,
        (_, id, _) => invalid(id.flatten(), "A request must have a `method` that is a string."),
    }
}
