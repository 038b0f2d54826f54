//! What an argument's name says about its value.

use super::Kind;
use crate::level::words::{Words, stem};

/// The part that an argument plays in a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// Somebody who receives something.
    Party(Kind),
    /// A URL or a host.
    Url,
    /// A container. Those of one call are joined, the lowest rank first: `owner/repo`.
    Container { rank: u8, kind: Kind, noun: &'static str },
    /// The id of one thing.
    Item,
    /// A path. `file` says that it names a file.
    Path { file: bool },
    /// Whether something is public.
    Visibility,
    /// The sender or the original, which receives nothing.
    Origin,
    /// Something written for a reader.
    Text,
    /// A sum of money or a quantity.
    Amount,
    /// What to look for.
    Query,
    /// `id`, `name` and the like, which mean what their parent means.
    Inherited,
    /// Anything else.
    Other,
}

/// Containers of a lower rank hold too much to say who will see a write.
pub(super) const NARROW: u8 = 2;

const IDS: &[&str] =
    &["id", "uuid", "guid", "gid", "sid", "key", "number", "num", "no", "ts", "iid", "arn", "ref", "jid"];
const LABELS: &[&str] = &["name", "slug", "handle", "login", "address", "value", "identifier", "full", "or"];
#[rustfmt::skip]
const PEOPLE: &[&str] = &[
    "to", "cc", "bcc", "recipient", "receiver", "participant", "attendee", "invitee", "guest", "member", "user",
    "username", "assignee", "reviewer", "collaborator", "follower", "watcher", "subscriber", "principal",
    "grantee", "contact", "customer", "person", "people", "with", "email", "mail", "mailto", "destination",
    "dest", "audience", "peer", "requester", "signer", "delegate",
];
const PHONES: &[&str] = &["phone", "mobile", "msisdn", "tel", "telephone", "fax"];
const PAYEES: &[&str] = &["payee", "beneficiary", "iban", "wallet", "counterparty", "vendor", "merchant"];
const URLS: &[&str] = &["url", "uri", "href", "link", "endpoint", "webhook", "host", "hostname"];
#[rustfmt::skip]
const TEXTS: &[&str] = &[
    "body", "text", "content", "message", "msg", "comment", "note", "description", "subject", "title", "summary",
    "markdown", "html", "caption", "memo", "prompt", "reason",
];
const QUERIES: &[&str] =
    &["q", "query", "querie", "search", "term", "keyword", "pattern", "filter", "sql", "jql"];
/// Ids that choose how a thing is done, not where it goes.
#[rustfmt::skip]
const SETTINGS: &[&str] = &[
    "label", "tag", "status", "state", "type", "priority", "transition", "template", "request", "idempotency",
    "api", "version", "color", "colour", "category", "stage", "price", "product", "model", "session", "commit",
    "correlation", "trace", "timezone", "zone", "line", "role", "access", "secret", "private", "element",
];
#[rustfmt::skip]
const CONTAINERS: &[(u8, Kind, &[&str])] = &[
    (0, Kind::Space, &["owner", "org", "organization", "organisation", "workspace", "tenant", "guild", "site", "cluster"]),
    (1, Kind::Space, &["team", "base", "database", "db", "dataset", "namespace", "drive"]),
    (2, Kind::Space, &["project", "space", "board", "bucket", "calendar", "notebook", "vault", "spreadsheet", "group"]),
    (3, Kind::Space, &["table", "collection", "list", "queue", "topic", "folder", "stream"]),
    (4, Kind::Repository, &["repo", "repository"]),
    (4, Kind::Channel, &["channel", "chat", "room", "conversation"]),
];

/// The role of the argument called `key`.
pub(super) fn of(key: &str) -> Role {
    let name = Words::of(key);
    let words = || name.iter().map(|word| if IDS.contains(&word) { word } else { stem(word) });
    let by_id = words().next_back().is_some_and(|last| IDS.contains(&last));
    let Some(head) = words().rfind(|word| !IDS.contains(word) && !LABELS.contains(word)) else {
        return Role::Inherited;
    };
    let first = words().next().unwrap_or(head);
    let container = CONTAINERS.iter().find_map(|(rank, kind, nouns)| {
        let noun = nouns.iter().find(|noun| **noun == head)?;
        Some(Role::Container { rank: *rank, kind: *kind, noun })
    });
    let receives = ["to", "destination", "dest", "target", "recipient"].contains(&first);
    match head {
        _ if URLS.contains(&head) && !by_id => Role::Url,
        _ if ["from", "sender", "author", "source", "src", "old", "committer"].contains(&first) => {
            Role::Origin
        }
        "path" | "dir" | "directory" | "cwd" => Role::Path { file: name.any(&["file"]) },
        "file" | "filename" | "filepath" if !by_id => Role::Path { file: true },
        "public" | "visibility" | "private" | "acl" | "privacy" if !by_id => Role::Visibility,
        "email" | "mail" if by_id => Role::Item,
        "account" if receives || name.any(PAYEES) || name.any(&["number"]) => Role::Party(Kind::Account),
        "shipping" | "delivery" if name.any(&["address"]) => Role::Party(Kind::Person),
        "first" | "last" | "display" => Role::Other,
        // Without an id it is the branch that a change is based on.
        "base" if !by_id => Role::Other,
        "domain" => Role::Party(Kind::Host),
        _ if PHONES.contains(&head) => Role::Party(Kind::Phone),
        _ if PAYEES.contains(&head) => Role::Party(Kind::Account),
        _ if PEOPLE.contains(&head) || head == "target" && by_id => Role::Party(Kind::Person),
        _ if let Some(container) = container => container,
        _ if by_id && !SETTINGS.contains(&head) => Role::Item,
        "page" | "ticket" | "issue" | "thread" | "document" | "doc" | "parent" | "card" | "task" => {
            Role::Item
        }
        "amount" | "price" | "total" | "quantity" | "discount" | "salary" | "cent" => Role::Amount,
        _ if TEXTS.contains(&head) => Role::Text,
        _ if QUERIES.contains(&head) => Role::Query,
        _ => Role::Other,
    }
}

/// What an id's argument calls the thing: "page" for `pageId`.
pub(super) fn noun(key: &str) -> String {
    let name = Words::of(key);
    let head = name.iter().map(stem).rfind(|word| !IDS.contains(word) && !LABELS.contains(word));
    head.unwrap_or("item").to_owned()
}
