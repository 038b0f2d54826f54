//! E-mail addresses that reach somebody.

use super::Pass;
use crate::Class;
use crate::lexicon::Tags;
use crate::text::{Steps, is_in, is_word_char};

/// The address around the `@` at `at`.
pub(super) fn at(pass: &mut Pass, at: usize) -> Option<usize> {
    let text = pass.text;
    let length = |c: char| (is_word_char(c) || ".-_+'".contains(c)).then_some(c.len_utf8());
    let mut start = at - text[..at].chars().rev().take(64).map_while(length).sum::<usize>();
    // The rest of an escape, such as `\n` or `%20`, is no part of the address.
    start += match text.byte_before(start, 1) {
        b'\\' if is_in(text.byte(start), b"nrt") => 1,
        b'%' => text.skip(start, 2, |b| b.is_ascii_hexdigit()) - start,
        _ => 0,
    };
    let local = text[start..at].rsplit("='").next()?.trim_start_matches(['.', '-', '+', '\'']);
    let start = at - local.len();
    let length = |c: char| (is_word_char(c) || c == '.' || c == '-').then_some(c.len_utf8());
    let domain = &text[at + 1..at + 1 + text[at + 1..].chars().take(128).map_while(length).sum::<usize>()];
    let domain = domain.trim_end_matches(['.', '-']);
    let end = at + 1 + domain.len();
    let (host, top) = domain.rsplit_once('.')?;
    let is_well_formed = !local.is_empty()
        && !host.split('.').any(str::is_empty)
        && (2..=24).contains(&top.len())
        && top.chars().all(char::is_alphabetic)
        && !pass.lexicon.is(top, Tags::FILE_ENDING);
    (is_well_formed && !is_login(text, start, end) && !reaches_nobody(pass, local, &domain.to_lowercase()))
        .then(|| pass.report(Class::Contact, "e-mail address", start..end))?
}

/// Whether this is a user at a machine, as in a URL, an `ssh` command or a repository's address.
fn is_login(text: &str, start: usize, end: usize) -> bool {
    let line = &text[text.skip_back(start, 80, |b| b != b'\n')..start];
    let has_path = text.byte(end) == b':'
        && (is_in(text.byte(end + 1), b"/~") || text.byte(end + 1).is_ascii_alphanumeric());
    let in_url = line.rsplit_once("://").is_some_and(|(_, user)| !user.contains([' ', '/', '"', '?', ',']));
    let mut arguments = line.rsplit([' ', '"', '`']).skip(1).take(6);
    let in_command =
        arguments.any(|word| matches!(word, "ssh" | "scp" | "sftp" | "rsync" | "mosh" | "ssh-copy-id"));
    in_url
        || in_command
        || text.byte(end) == b'('
        || (has_path && text[end..text.line_end(end, 48)].contains('/'))
}

fn reaches_nobody(pass: &Pass, local: &str, domain: &str) -> bool {
    const NOBODY: [&str; 7] = [
        "example.com",
        "example.org",
        "example.net",
        "invalid",
        "localhost",
        "gserviceaccount.com",
        "noreply.github.com",
    ];
    const STOCK: [&str; 12] = [
        "example",
        "test",
        "local",
        "domain.com",
        "domain.tld",
        "email.com",
        "company.com",
        "test.com",
        "bar.com",
        "host.com",
        "acme.com",
        "yourdomain.com",
    ];
    let is_under =
        |parent: &&str| domain.strip_suffix(parent).is_some_and(|sub| sub.is_empty() || sub.ends_with('.'));
    let mailbox = local.split('+').next().unwrap_or(local).replace(['.', '-', '_'], "").to_lowercase();
    let tags = pass.lexicon.tags(mailbox.trim_end_matches(|c: char| c.is_ascii_digit()));
    NOBODY.iter().any(is_under)
        || tags.contains(Tags::ROBOT_MAILBOX)
        || mailbox.contains("noreply")
        // SSH names its algorithms like addresses.
        || matches!(domain, "openssh.com" | "libssh.org")
        || (tags.intersects(Tags::PLACEHOLDER | Tags::NOT_A_PERSON) && STOCK.iter().any(is_under))
}
