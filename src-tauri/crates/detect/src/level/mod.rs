//! How much a tool can do, proposed from its definition.

mod sql;
#[cfg(test)]
mod tests;
mod verbs;
pub(crate) mod words;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use verbs::Verb;
use words::Words;

/// How closely a tool is watched. Later levels are stricter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Level {
    /// Only looks. Confirming the level grants the tool.
    Read,
    /// Changes or sends something. Asks at first use.
    Change,
    /// Cannot be undone: deletes, payments, merges, running code. Asks every time.
    AlwaysAsk,
    /// Cannot be called.
    Off,
}

/// What turns a write into a payment or a change of credentials.
#[rustfmt::skip]
const GRAVE: &[&str] = &[
    "money", "payment", "payout", "transaction", "fund", "transfer", "refund", "charge", "purchase", "trade",
    "wire", "password", "credential",
];
/// What is removed or cleared as easily as it is put back.
const SLIGHT: &[&str] =
    &["label", "reaction", "tag", "star", "pin", "bookmark", "filter", "assignee", "watcher"];
/// What can be booked without paying.
const FREE_TO_BOOK: &[&str] =
    &["meeting", "slot", "event", "appointment", "calendar", "desk", "room", "address"];
#[rustfmt::skip]
const DIRECTORIES: &[&str] = &[
    "channels", "rooms", "calendars", "labels", "boards", "teams", "projects", "spaces", "workspaces", "buckets",
    "namespaces", "schemas", "tables", "databases", "directories", "directory", "transitions",
];
const CODE: &[&str] = &["command", "cmd", "script", "javascript", "shell"];
const DATABASE: &[&str] = &[
    "sql",
    "soql",
    "cypher",
    "postgres",
    "postgresql",
    "mysql",
    "sqlite",
    "bigquery",
    "snowflake",
    "clickhouse",
    "duckdb",
];

/// The level to propose for a tool, given its MCP definition. The user confirms it.
pub fn propose(definition: &Value) -> Level {
    Nature::of(definition).proposed
}

/// What a tool's result is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// Something to read.
    Content,
    /// The names of the server's channels, boards, members and the like, which a caller needs to address it.
    Directory,
    /// The receipt of a write.
    Receipt,
    /// The receipt for something new, with its id.
    Creation,
}

/// What a tool's definition says about it, worked out once.
#[derive(Clone, Copy, Debug)]
pub struct Nature {
    proposed: Level,
    outcome: Outcome,
    searches_the_web: bool,
    looks_up: bool,
    database: bool,
}

impl Nature {
    /// Reads an MCP tool definition.
    pub fn of(definition: &Value) -> Self {
        let name = Words::of(definition["name"].as_str().unwrap_or_default());
        let description = definition["description"].as_str().unwrap_or_default();
        let opening = Words::of(&description[..description.floor_char_boundary(120)]);
        let properties = definition["inputSchema"]["properties"].as_object();
        let takes = |list: &[&str]| {
            properties.is_some_and(|all| all.keys().any(|key| list.contains(&key.to_lowercase().as_str())))
        };
        let hint = |name: &str| definition["annotations"][name].as_bool();

        let described = verbs::of_description(description);
        let verb = match (verbs::of_name(&name), described) {
            // A description can add caution to a harmless name, and never takes any away.
            (Some(Verb::Looks), Some(Verb::Destroys)) => described,
            (named, _) => named.or(described),
        };
        let searches = name.any(&["search", "websearch"]);
        let database = (name.any(DATABASE) || opening.any(DATABASE)) && !searches || takes(&["sql"]);
        let queries = name.any(&["query", "search", "report"]) && !name.any(CODE);
        let books = name.iter().any(|word| ["book", "reserve"].contains(&word)) && !name.any(FREE_TO_BOOK);
        let orders = name.any(&["order"]) && name.any(&["place", "submit"]);
        let grave =
            name.any(GRAVE) && !name.any(SLIGHT) && !name.any(&["link", "note", "comment", "category"]);
        let proposed = match verb {
            Some(Verb::Looks) if hint("readOnlyHint") == Some(false) => Level::Change,
            Some(Verb::Looks) => Level::Read,
            Some(Verb::Destroys) if name.any(SLIGHT) => Level::Change,
            Some(Verb::Destroys) => Level::AlwaysAsk,
            // Each statement is judged when it is called.
            Some(Verb::Runs) | None if database && !takes(CODE) => Level::Change,
            Some(Verb::Runs) if queries => Level::Change,
            Some(Verb::Runs) => Level::AlwaysAsk,
            _ if takes(CODE) => Level::AlwaysAsk,
            None if grave && hint("readOnlyHint") != Some(true) => Level::AlwaysAsk,
            Some(Verb::Writes) if grave || books || orders => Level::AlwaysAsk,
            Some(Verb::Writes) => Level::Change,
            None if hint("readOnlyHint") == Some(true) => Level::Read,
            None if hint("destructiveHint") == Some(true) => Level::AlwaysAsk,
            None => Level::Change,
        };
        let listed = name.iter().rfind(|word| !["list", "all", "get"].contains(word));
        let members = name.iter().any(|word| ["users", "members"].contains(&word))
            && name.any(&["channel", "conversation", "room", "team", "group"]);
        let outcome = match verb {
            Some(Verb::Writes) if name.any(&["create", "new"]) => Outcome::Creation,
            Some(Verb::Writes | Verb::Destroys) => Outcome::Receipt,
            Some(Verb::Looks) if members || listed.is_some_and(|last| DIRECTORIES.contains(&last)) => {
                Outcome::Directory
            }
            _ => Outcome::Content,
        };
        let searches_the_web = proposed == Level::Read
            && searches
            && (name.any(&["web", "websearch", "internet"]) || opening.any(&["web", "internet"]));
        let looks_up =
            proposed == Level::Read && !searches_the_web && name.any(&["search", "find", "lookup"]);
        Self { proposed, outcome, searches_the_web, looks_up, database }
    }

    /// How its name makes Assent ask less while it is a read. A server's word alone lowers no guard,
    /// so the user is shown this with the level that they confirm.
    pub fn leniency(self) -> Option<&'static str> {
        if self.searches_the_web {
            Some("As a read, it counts as a web search: opening one of its hits unchanged will not ask.")
        } else if self.looks_up {
            Some("As a read, it counts as a look-up: searching it for a person's name will not ask.")
        } else if self.outcome == Outcome::Directory {
            Some("As a read, it counts as a list of names: a short one is not taken for something read.")
        } else {
            None
        }
    }

    /// What its results are.
    pub fn outcome(self) -> Outcome {
        self.outcome
    }

    /// Whether what it is asked leaves the user's own accounts, although it only looks.
    pub fn searches_the_web(self) -> bool {
        self.searches_the_web
    }

    /// Whether its free text is a statement for a database, which nobody reads.
    pub fn takes_statements(self) -> bool {
        self.database && self.outcome == Outcome::Content
    }

    /// Whether it searches what its server holds already.
    pub fn looks_up(self) -> bool {
        self.looks_up
    }

    /// The least level that one call deserves. Some tools do what an argument says: a statement,
    /// an HTTP method or an action.
    pub fn of_call(self, arguments: &Value) -> Level {
        let mut least = Level::Read;
        crate::json::walk(arguments, |leaf| {
            let Some(field) = leaf.field else { return };
            let among = |list: &[&str]| list.iter().any(|listed| listed.eq_ignore_ascii_case(field));
            let statement = among(&["sql"])
                || (self.database && among(&["query", "queries", "q", "statement", "statements", "cypher"]));
            if statement && !sql::only_reads(leaf.text) {
                least = Level::AlwaysAsk;
            } else if among(&["method", "http_method", "httpMethod", "action", "operation"]) {
                let action = Words::of(leaf.text);
                least = least.max(match verbs::of_name(&action).filter(|_| action.iter().count() <= 3) {
                    Some(Verb::Destroys) if !action.any(SLIGHT) => Level::AlwaysAsk,
                    Some(Verb::Looks) | None => Level::Read,
                    Some(_) => Level::Change,
                });
            }
        });
        least
    }
}
