//! Reads a model's reply as it arrives.

use futures::StreamExt;
use genai::adapter::AdapterKind;
use genai::chat::{ChatStream, ChatStreamEvent, ContentPart, StopReason, StreamEnd, ToolCall};
use serde_json::{Value, json};

use super::{Target, problem, unlogged};
use crate::api::{Problem, ProblemKind};
use crate::message::Thought;

/// Far more than any model writes in one reply.
const MOST_BYTES: usize = 8 << 20;
const MOST_CALLS: usize = 128;

pub enum Piece {
    Text(String),
    End(Ending),
}

/// What is known only when a reply is whole.
#[derive(Default)]
pub struct Ending {
    /// Each is `{name, arguments}`. Arguments that are not JSON stay text.
    pub calls: Vec<Value>,
    pub ids: Vec<String>,
    pub thoughts: Vec<Thought>,
    /// Why the provider ended it early. It then has no calls, since they may be incomplete.
    pub cut_short: Option<Problem>,
}

pub struct Stream<'a> {
    target: &'a Target,
    events: ChatStream,
    bytes: usize,
    /// The calls of an OpenAI-compatible reply, each with the text of its arguments so far.
    calls: Vec<(ToolCall, String)>,
}

impl<'a> Stream<'a> {
    pub(super) fn new(target: &'a Target, events: ChatStream) -> Self {
        Self { target, events, bytes: 0, calls: Vec::new() }
    }

    /// The next piece. Nothing is lost if this is dropped while it waits.
    pub async fn next(&mut self) -> Result<Piece, Problem> {
        loop {
            if self.bytes > MOST_BYTES || self.calls.len() > MOST_CALLS {
                return Err(runaway());
            }
            let event = unlogged(self.events.next()).await.ok_or_else(|| problem::dropped(self.target))?;
            match event.map_err(|error| problem::explain(self.target, &error))? {
                ChatStreamEvent::Chunk(chunk) => {
                    self.bytes += chunk.content.len();
                    return Ok(Piece::Text(chunk.content));
                }
                ChatStreamEvent::ReasoningChunk(chunk) => self.bytes += chunk.content.len(),
                ChatStreamEvent::ToolCallChunk(chunk) if self.target.format == AdapterKind::OpenAI => {
                    self.join(chunk.tool_call);
                }
                ChatStreamEvent::End(end) => return self.end(end).map(Piece::End),
                _ => {}
            }
        }
    }

    /// The library would fill a list up to whatever index the endpoint names, with copies of the call.
    /// A piece with no id of its own reaches us as `call_<index>`.
    fn join(&mut self, piece: ToolCall) {
        let text = piece.fn_arguments.as_str().unwrap_or_default().to_owned();
        self.bytes += text.len() + piece.fn_name.len() + piece.call_id.len();
        let same = self.calls.iter().rposition(|(call, _)| call.call_id == piece.call_id);
        let known = if piece.fn_name.is_empty() {
            let index = piece.call_id.strip_prefix("call_").and_then(|index| index.parse().ok());
            same.or(index.filter(|index| *index < self.calls.len())).or(self.calls.len().checked_sub(1))
        } else {
            same.filter(|_| !piece.call_id.is_empty())
        };
        match known {
            Some(index) => self.calls[index].1.push_str(&text),
            None => self.calls.push((piece, text)),
        }
    }

    fn end(&mut self, end: StreamEnd) -> Result<Ending, Problem> {
        // Gemini has no closing event, so only a reason tells a whole reply from a broken one.
        if self.target.format == AdapterKind::Gemini && end.captured_stop_reason.is_none() {
            return Err(problem::dropped(self.target));
        }
        let mut ending = Ending { cut_short: self.cut_short(end.captured_stop_reason), ..Ending::default() };
        if ending.cut_short.is_some() {
            return Ok(ending);
        }
        let joined = self.calls.drain(..).map(|(call, text)| ToolCall { fn_arguments: text.into(), ..call });
        let parts = end.captured_content.into_iter().flat_map(|content| content.into_parts());
        for part in parts.chain(joined.map(ContentPart::ToolCall)) {
            match part {
                ContentPart::ToolCall(call) => {
                    let name = usable_name(&call.fn_name);
                    ending.calls.push(json!({ "name": name, "arguments": parsed(call.fn_arguments) }));
                    ending.ids.push(call.call_id);
                }
                ContentPart::ThoughtSignature(signature) => {
                    ending.thoughts.push(Thought::Signature(signature))
                }
                ContentPart::ReasoningContent(text) => ending.thoughts.push(Thought::Text(text)),
                ContentPart::Custom(block) => ending.thoughts.push(Thought::Block(block.data)),
                _ => {}
            }
        }
        if ending.ids.iter().any(String::is_empty) {
            ending.ids.clear();
        }
        if ending.calls.len() > MOST_CALLS { Err(runaway()) } else { Ok(ending) }
    }

    fn cut_short(&self, reason: Option<StopReason>) -> Option<Problem> {
        let name = &self.target.name;
        let message = match reason? {
            StopReason::MaxTokens(_) => "The model reached its limit of length before it was done.".into(),
            StopReason::ContentFilter(_) => format!("{name} ended the reply because of its content rules."),
            StopReason::Other(reason) if reason == "MALFORMED_FUNCTION_CALL" => {
                "The model wrote a tool call that was not valid, so nothing was sent.".into()
            }
            _ => return None,
        };
        Some(Problem::new(ProblemKind::Passing, message))
    }
}

fn runaway() -> Problem {
    let message =
        format!("The reply passed {} MB or {MOST_CALLS} tool calls, so Assent ended it.", MOST_BYTES >> 20);
    Problem::new(ProblemKind::Passing, message)
}

/// A provider refuses a whole chat if an earlier call has a name that no tool could have.
fn usable_name(name: &str) -> &str {
    let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte));
    if is_plain && (1..=64).contains(&name.len()) { name } else { "unnamed" }
}

fn parsed(arguments: Value) -> Value {
    match arguments {
        Value::Null => json!({}),
        Value::String(text) if text.trim().is_empty() => json!({}),
        Value::String(text) => serde_json::from_str(&text).unwrap_or(Value::String(text)),
        arguments => arguments,
    }
}
