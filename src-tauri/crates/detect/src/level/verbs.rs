//! What the verb in a tool's name or description says that it does.

use super::words::{Words, stem};

/// The kinds of verb.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Verb {
    Looks,
    Writes,
    Runs,
    Destroys,
}

#[rustfmt::skip]
const LOOKS: &[&str] = &[
    "get", "list", "read", "search", "find", "fetch", "query", "show", "view", "describe", "lookup", "look",
    "retrieve", "check", "count", "inspect", "explain", "browse", "preview", "compare", "diff", "status",
    "history", "info", "detail", "grep", "glob", "ls", "cat", "stat", "tree", "blame", "scrape", "crawl",
    "navigate", "visit", "snapshot", "screenshot", "whoami", "return", "summarize", "summarise", "analyze",
    "analyse", "calculate", "aggregate", "tail", "peek", "recall", "geocode", "download", "head", "logs", "replies", "filter",
];
#[rustfmt::skip]
const WRITES: &[&str] = &[
    "create", "add", "update", "edit", "write", "set", "put", "patch", "send", "append", "insert", "upsert",
    "modify", "save", "upload", "move", "rename", "copy", "replace", "assign", "invite", "submit", "publish",
    "mark", "close", "reopen", "enable", "disable", "approve", "reject", "accept", "decline", "attach", "make",
    "reschedule", "rerun", "push", "place", "grant", "notify", "respond", "apply", "restore", "reset", "sync",
    "start", "stop", "restart", "join", "leave", "subscribe", "unsubscribe", "fill", "click", "press", "change",
    "initiate", "rotate", "confirm", "generate",
];
/// Verbs that are as often the noun of a name: `comment_on_issue`, but `comment_list`.
#[rustfmt::skip]
const WRITES_OR_NOUN: &[&str] = &[
    "post", "reply", "comment", "share", "schedule", "forward", "commit", "archive", "draft", "label", "tag",
    "transition", "fork", "import", "export", "trigger", "book", "reserve", "store", "record", "checkout",
];
#[rustfmt::skip]
const DESTROYS: &[&str] = &[
    "delete", "del", "remove", "rm", "destroy", "drop", "purge", "erase", "wipe", "truncate", "terminate",
    "kill", "revoke", "prune", "flush", "clear", "cancel", "uninstall", "deactivate", "ban", "kick", "pay",
    "buy", "sell", "force", "withdraw", "void", "unlink",
];
const DESTROYS_OR_NOUN: &[&str] =
    &["merge", "refund", "charge", "transfer", "wire", "purchase", "trash", "deploy", "rollback"];
const RUNS: &[&str] = &["exec", "execute", "eval", "evaluate", "spawn", "invoke", "install"];
const RUNS_OR_NOUN: &[&str] = &["run", "shell", "bash", "powershell", "terminal", "ssh"];

/// The verb that `word` is, and whether it can be nothing else.
fn verb(word: &str) -> Option<(Verb, bool)> {
    let lists = [
        (LOOKS, Verb::Looks, false),
        (WRITES, Verb::Writes, true),
        (WRITES_OR_NOUN, Verb::Writes, false),
        (DESTROYS, Verb::Destroys, true),
        (DESTROYS_OR_NOUN, Verb::Destroys, false),
        (RUNS, Verb::Runs, true),
        (RUNS_OR_NOUN, Verb::Runs, false),
    ];
    lists.into_iter().find(|(list, ..)| list.contains(&word)).map(|(_, verb, sure)| (verb, sure))
}

/// The verb of a name, whether it stands first (`list_runs`), last (`runs.list`) or after a prefix.
pub(super) fn of_name(name: &Words) -> Option<Verb> {
    let words: Vec<&str> = name.iter().collect();
    let verbs = || words.iter().filter_map(|word| Some((*word, verb(word)?)));
    let Some((first, (leading, sure))) = verbs().next() else {
        // `git_log` shows a log, and `log_call` writes one.
        return match words[..] {
            ["log", ..] => Some(Verb::Writes),
            [.., "log"] => Some(Verb::Looks),
            _ => None,
        };
    };
    let joined = words.windows(2).filter(|pair| ["and", "or", "then"].contains(&pair[0]));
    let joined = joined.filter_map(|pair| verb(pair[1])).map(|(verb, _)| verb);
    let last = words.last().and_then(|word| verb(word));
    let main = if ["get", "describe", "retrieve"].contains(&first) {
        leading
    } else if sure {
        // `change_set_delete` deletes.
        last.filter(|(_, sure)| *sure).map_or(leading, |(last, _)| last.max(leading))
    } else if leading == Verb::Looks && words.first() == Some(&first) && last.is_none() {
        // `list_change_sets` lists, but `list_add_member` adds.
        let acts = |(word, _): &(&str, _)| ["add", "create", "remove", "delete", "replace"].contains(word);
        verbs().find(acts).map_or(leading, |(_, (verb, _))| verb)
    } else {
        let sure = verbs().find(|(_, (_, sure))| *sure).map(|(_, (verb, _))| verb);
        let reads = verbs().any(|(word, _)| ["get", "list", "search", "retrieve"].contains(&word));
        sure.unwrap_or(if reads { Verb::Looks } else { leading })
    };
    joined.chain([main]).max()
}

/// The verb that a description opens with: "Sends a…", "Permanently delete…", "Use this tool to list…".
pub(super) fn of_description(description: &str) -> Option<Verb> {
    let words = description.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    let filler = ["use", "this", "tool", "to", "will", "can", "you", "lets", "allows", "for", "a"];
    let first = words
        .take(8)
        .map(str::to_lowercase)
        .find(|word| !filler.contains(&word.as_str()) && (!word.ends_with("ly") || verb(word).is_some()))?;
    verb(stem(&first)).map(|(verb, _)| verb)
}
