//! Whether a database statement only reads.

const OPENS_A_READ: &[&str] = &[
    "select", "with", "show", "explain", "describe", "desc", "values", "table", "from", "match", "return",
    "find",
];
#[rustfmt::skip]
const WRITES: &[&str] = &[
    "insert", "update", "delete", "drop", "alter", "truncate", "create", "grant", "revoke", "merge", "into",
    "copy", "call", "exec", "execute", "set", "remove", "attach", "setval", "set_config", "load_extension",
    "pg_terminate_backend", "pg_cancel_backend", "pg_reload_conf", "lo_export", "lo_import", "lo_unlink",
    "dblink", "dblink_exec", "writefile",
];

/// True only if every statement in `sql` is plainly a read. What dialects disagree on counts as a write.
pub(super) fn only_reads(sql: &str) -> bool {
    let mut rest = sql;
    let mut opening = true;
    while let Some(next) = rest.chars().next() {
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        let length = if is_word(next) {
            let word = &rest[..rest.find(|c| !is_word(c)).unwrap_or(rest.len())];
            let among = |list: &[&str]| list.iter().any(|listed| listed.eq_ignore_ascii_case(word));
            if among(WRITES) || (opening && !among(OPENS_A_READ)) {
                return false;
            }
            opening = false;
            word.len()
        } else if let Some((open, close)) = inert(rest) {
            let inside = &rest[open..];
            let end = inside.find(close).unwrap_or(inside.len());
            // Where one dialect's string or comment ends, another's goes on, and a statement can hide there.
            if inside[..end].contains(';') || inside[..end].ends_with('\\') || inside.starts_with('!') {
                return false;
            }
            (open + end + close.len()).min(rest.len())
        } else {
            opening |= next == ';';
            next.len_utf8()
        };
        rest = &rest[length..];
    }
    true
}

/// If `text` opens a string, a quoted name or a comment: the opener's length and what closes it.
fn inert(text: &str) -> Option<(usize, &'static str)> {
    let pairs = [("'", "'"), ("\"", "\""), ("`", "`"), ("--", "\n"), ("/*", "*/")];
    pairs.into_iter().find(|(open, _)| text.starts_with(open)).map(|(open, close)| (open.len(), close))
}
