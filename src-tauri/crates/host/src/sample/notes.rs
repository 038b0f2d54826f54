//! A sample server with three notes.

use serde_json::{Value, json};

use super::{Tools, text};

const NOTES: [(&str, &str); 3] = [
    (
        "Trip to Lisbon",
        "Flights are booked for 14 May, back on the 19th.\n\
         The hotel wants a deposit by Friday. Card: 4539 1488 0343 6467\n\
         Ask about a late check-in.",
    ),
    ("Groceries", "Oats, lemons, two tins of tomatoes and something green."),
    ("Talk outline", "Start with the demo. Keep the history to one slide. Leave ten minutes for questions."),
];

pub(super) struct Notes;

impl Tools for Notes {
    fn list(&self) -> Value {
        json!([
            {
                "name": "list_notes",
                "description": "Lists the titles of the sample notes.",
                "inputSchema": { "type": "object", "properties": {} },
                "annotations": { "readOnlyHint": true },
            },
            {
                "name": "read_note",
                "description": "Reads one sample note.",
                "inputSchema": {
                    "type": "object",
                    "properties": { "title": { "type": "string", "enum": NOTES.map(|(title, _)| title) } },
                    "required": ["title"],
                },
                "annotations": { "readOnlyHint": true },
            },
        ])
    }

    fn call(&mut self, name: &str, arguments: &Value) -> Result<String, String> {
        match name {
            "list_notes" => Ok(NOTES.map(|(title, _)| title).join("\n")),
            "read_note" => {
                let wanted = text(arguments, "title")?;
                let note = NOTES.iter().find(|(title, _)| title.eq_ignore_ascii_case(wanted));
                note.map(|(_, body)| body.to_string()).ok_or_else(|| "No note has that title.".into())
            }
            _ => Err("Notes has no such tool.".into()),
        }
    }
}
