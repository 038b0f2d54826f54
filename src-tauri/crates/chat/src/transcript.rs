//! A chat as text, for its title, a search or an export.

use std::fmt::Write as _;

use crate::message::{Message, Role, clip};

const LONGEST_TITLE: usize = 80;
/// How many characters an excerpt has before its match, and in all.
const LEAD: usize = 24;
const EXCERPT: usize = 120;

/// One short line.
pub fn title(text: &str) -> String {
    clip(&text.split_whitespace().take(LONGEST_TITLE).collect::<Vec<_>>().join(" "), LONGEST_TITLE)
}

pub fn words(search: &str) -> Vec<String> {
    search.split_whitespace().map(str::to_lowercase).collect()
}

/// If the chat holds all the words: the text around the first match outside its title.
pub fn find(words: &[String], title: &str, messages: &[Message]) -> Option<Option<String>> {
    let title = title.to_lowercase();
    let mut missing: Vec<_> = words.iter().filter(|word| !title.contains(*word)).collect();
    let mut excerpt = None;
    for message in messages {
        if missing.is_empty() {
            break;
        }
        let text = message.text();
        let lower = text.to_lowercase();
        missing.retain(|word| {
            let Some(at) = lower.find(*word) else { return true };
            excerpt.get_or_insert_with(|| {
                let start = lower[..at].chars().count().saturating_sub(LEAD);
                let around: String = text.chars().skip(start).take(EXCERPT).collect();
                format!("{}{around}", if start > 0 { "…" } else { "" })
            });
            false
        });
    }
    missing.is_empty().then_some(excerpt)
}

pub fn markdown(title: &str, messages: &[Message]) -> String {
    let mut page = format!("# {}\n", inert(title));
    for message in messages {
        let text = message.text();
        let (heading, body) = match &message.role {
            Role::Reply(_) if text.is_empty() => continue,
            Role::Typed => ("You".into(), fenced(&text)),
            Role::Reply(reply) => (inert(&reply.model), fenced(&text)),
            Role::Card { card, arguments, .. } => (
                inert(&format!("{} on {}: {:?}", card.name, card.server, card.state)),
                format!("{}\n\n{}", fenced(arguments), fenced(&text)),
            ),
        };
        let _ = write!(page, "\n## {heading}\n\n{body}\n");
    }
    page
}

/// A viewer would fetch a reply's images, and their addresses can carry the chat away. So all text is fenced.
fn fenced(text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}\n{text}\n{fence}")
}

fn inert(line: &str) -> String {
    let mut escaped = String::new();
    for c in line.chars() {
        escaped.extend("\\`*_[]<>!#&".contains(c).then_some('\\'));
        escaped.push(if c.is_control() { ' ' } else { c });
    }
    escaped
}
