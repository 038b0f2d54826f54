//! A sample server that takes messages and delivers them nowhere.

use serde_json::{Value, json};

use super::{Tools, text};

#[derive(Default)]
pub(super) struct Outbox {
    sent: Vec<String>,
}

impl Tools for Outbox {
    fn list(&self) -> Value {
        json!([
            {
                "name": "send_message",
                "description": "Sends a message. This sample only keeps it in memory.",
                "inputSchema": {
                    "type": "object",
                    "properties": {
                        "to": { "type": "string", "description": "The recipient's e-mail address" },
                        "subject": { "type": "string" },
                        "body": { "type": "string" },
                    },
                    "required": ["to", "body"],
                },
            },
            {
                "name": "list_sent",
                "description": "Lists the messages that this sample has received.",
                "inputSchema": { "type": "object", "properties": {} },
                "annotations": { "readOnlyHint": true },
            },
        ])
    }

    fn call(&mut self, name: &str, arguments: &Value) -> Result<String, String> {
        match name {
            "send_message" => {
                let (to, body) = (text(arguments, "to")?, text(arguments, "body")?);
                let subject = text(arguments, "subject").unwrap_or("(none)");
                self.sent.push(format!("To: {to}\nSubject: {subject}\n\n{body}"));
                Ok("Sent.".into())
            }
            "list_sent" if self.sent.is_empty() => Ok("Nothing has been sent.".into()),
            "list_sent" => Ok(self.sent.join("\n\n---\n\n")),
            _ => Err("Outbox has no such tool.".into()),
        }
    }
}
