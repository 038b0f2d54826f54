//! Passwords that only their position gives away: in a command's arguments, or in a URL.

use std::ops::Range;

use super::super::Pass;
use super::super::pair::{Link, Value};
use super::password::{extent, is_literal, looks_chosen};
use super::{is_placeholder, is_wordy};
use crate::Class;
use crate::text::{Steps, is_in};

/// How a program takes its password.
#[derive(Clone, Copy)]
enum Argument {
    /// After one of these options.
    After(&'static [&'static str]),
    /// Joined to `-p`. After a space comes the name of a database instead.
    Joined,
    /// After one of these options and a user's name with a `:` or `%`.
    WithUser(&'static [&'static str]),
    /// Any argument that looks like one.
    Anywhere,
}

/// Each program is also a `command` label in `labels.txt`.
fn argument_of(program: &str) -> Argument {
    match program {
        "mysql" | "mysqldump" | "mysqladmin" | "mariadb" | "7z" | "unrar" => Argument::Joined,
        "curl" | "http" | "smbclient" | "lftp" => {
            Argument::WithUser(&["-u", "--user", "-U", "--proxy-user", "-a", "--auth"])
        }
        "redis-cli" | "valkey-cli" => Argument::After(&["-a", "AUTH", "auth"]),
        "sqlcmd" | "bcp" | "zip" | "unzip" | "ipmitool" | "mosquitto_pub" | "mosquitto_sub" => {
            Argument::After(&["-P"])
        }
        "ldapsearch" | "ldapmodify" | "ldapadd" | "ldapwhoami" => Argument::After(&["-w"]),
        "ssh-keygen" => Argument::After(&["-N", "-P"]),
        "openssl" => Argument::After(&["-k"]),
        "htpasswd" | "net user" | "rabbitmqctl" | "sqlplus" => Argument::Anywhere,
        _ => Argument::After(&["-p"]),
    }
}

/// The password among the arguments of the program named at `program`.
pub(in super::super) fn command(pass: &mut Pass, program: &Range<usize>) {
    let text = pass.text;
    if text[program.clone()].eq_ignore_ascii_case("chpasswd") {
        piped(pass, program.start);
    }
    if program.start < pass.done.command || text.byte(program.end) != b' ' {
        return;
    }
    let argument = argument_of(&text[program.clone()]);
    let (mut at, mut previous) = (program.end, "");
    for _ in 0..24 {
        let continued = if text[at..].starts_with(" \\\n") { 3 } else { 0 };
        let start = text.skip_blanks(at + continued);
        at = text.skip(start, 512, |b| !b.is_ascii_whitespace());
        let word = &text[start..at];
        if matches!(word, "" | "|" | "&&" | ";") {
            break;
        }
        pass.done.command = start;
        let whole = |start: usize| extent(text, &Value::at(text, start, Link::Assigned));
        let after = |span: Range<usize>, signs: &[char]| {
            Some(span.start + text[span.clone()].find(signs)? + 1..span.end)
        };
        let span = match argument {
            Argument::Joined if word.starts_with("-p") && word.len() > 2 => Some(whole(start + 2)),
            Argument::After(options) if options.contains(&previous) && !word.starts_with('-') => {
                Some(whole(start))
            }
            Argument::WithUser(options) if options.contains(&previous) => after(whole(start), &[':', '%']),
            Argument::Anywhere => after(whole(start), &['/'])
                .or(Some(whole(start)))
                .filter(|span| looks_chosen(&text[span.clone()])),
            _ => None,
        };
        // `-p` also gives ports.
        let is_port = |value: &str| value.split(':').all(|part| part.parse::<u16>().is_ok());
        if let Some(span) =
            span.filter(|span| is_literal(&text[span.clone()]) && !is_port(&text[span.clone()]))
        {
            pass.report(Class::Secret, "password", span);
            return;
        }
        previous = word;
    }
}

/// `echo 'user:password' | chpasswd`
fn piped(pass: &mut Pass, program: usize) -> Option<usize> {
    let text = pass.text;
    let line = text.skip_back(program, 160, |b| b != b'\n');
    let echo = line + text[line..program].rfind("echo ")? + "echo ".len();
    let pair = extent(text, &Value::at(text, echo, Link::Assigned));
    let span = pair.start + text[pair.clone()].find(':')? + 1..pair.end;
    is_literal(&text[span.clone()]).then(|| pass.report(Class::Secret, "password", span))?
}

/// The password in a line of PostgreSQL's password file, `host:5432:database:user:password`.
pub(in super::super) fn in_pgpass(pass: &mut Pass, port: &Range<usize>) -> Option<usize> {
    let text = pass.text;
    if text.byte(port.end) != b':' || !matches!(&text[port.clone()], "5432" | "5433" | "6432") {
        return None;
    }
    let end = text.skip(port.end, 256, |b| !b.is_ascii_whitespace() && !is_in(b, b"\"'"));
    let password = text[port.end..end].splitn(4, ':').nth(3).filter(|password| is_literal(password))?;
    pass.report(Class::Secret, "password", end - password.len()..end)
}

/// The password in `scheme://user:password@host`, or in a database's `user:password@tcp(host)`.
pub(in super::super) fn in_url(pass: &mut Pass, at: usize) -> Option<usize> {
    let text = pass.text;
    let ends = |b: u8| b.is_ascii_whitespace() || is_in(b, b"\"'`");
    // A password may hold an `@` of its own: the last one before the path ends it.
    let host_end = text.skip(at + 1, 128, |b| !ends(b) && !is_in(b, b"/@,?"));
    let start = text.skip_back(at, 256, |b| !ends(b));
    if text.byte(host_end) == b'@' {
        return text[start..at].contains("://").then_some(at);
    }
    let lead = &text[start..at];
    let user = match (lead.rfind("://"), lead.find("jdbc:oracle:")) {
        (Some(scheme), _) => scheme + 3,
        (None, Some(_)) => lead.rfind(':')? + 1,
        _ if text[at..].starts_with("@tcp(") => lead.rfind('=').map_or(0, |sign| sign + 1),
        _ => return None,
    };
    let separator = if lead.contains("://") || !lead.contains("jdbc:") { ':' } else { '/' };
    let (name, password) = lead[user..].split_once(separator).unwrap_or(("", &lead[user..]));
    let is_path = name.contains(['/', '?'])
        || password.split_once('/').is_some_and(|(port, _)| port.parse::<u16>().is_ok());
    let is_secret = if lead[user..].contains(separator) {
        is_literal(password) && name != password
    } else {
        password.len() >= 20 && !password.contains('/') && !is_wordy(password) && !is_placeholder(password)
    };
    (!is_path && is_secret).then(|| pass.report(Class::Secret, "password", at - password.len()..at))?
}
