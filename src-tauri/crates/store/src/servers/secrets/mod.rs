//! Finding what must be masked in a command line, an address or a setting.
//!
//! A command line and an address stay readable but for the parts that look secret, since the user approves them.
//! A variable or header is masked unless it is clearly harmless.

mod looks;

use std::ops::Range;
use std::sync::LazyLock;

use assent_detect::{Class, Scanner};
use regex::Regex;

use super::MASK;
use crate::syntax::pattern;

/// A part of a value to mask.
#[derive(Clone)]
pub(crate) struct Hidden {
    pub span: Range<usize>,
    /// What in it is surely a secret, as opposed to masked out of caution.
    pub secrets: Vec<String>,
}

/// `text` with a mask for each hidden part.
pub(crate) fn mask(text: &str, hidden: &[Hidden]) -> String {
    let mut masked = text.to_owned();
    hidden.iter().rev().for_each(|hidden| masked.replace_range(hidden.span.clone(), MASK));
    masked
}

/// In an address, or in text that may be a line for a shell, a connection string or JSON.
pub(crate) fn in_text(text: &str) -> Vec<Hidden> {
    Search::run(text, |search| search.text(text))
}

/// In the value of a variable or header.
pub(crate) fn in_setting(name: &str, value: &str) -> Vec<Hidden> {
    Search::run(value, |search| search.setting(name, value))
}

/// In an argument, given the one before it and whether the command line runs a container.
pub(crate) fn in_argument(argument: &str, before: &str, runs_container: bool) -> Vec<Hidden> {
    // To a container engine `-e` sets a variable; to an interpreter it brings code, which must stay in sight.
    let is_code = looks::announces_code(before) && !(runs_container && before == "-e");
    Search::run(
        argument,
        |search| {
            if is_code { search.text(argument) } else { search.argument(argument, before) }
        },
    )
}

/// Every `&str` that its methods take is a slice of `whole`.
struct Search<'a> {
    whole: &'a str,
    found: Vec<Hidden>,
}

impl<'a> Search<'a> {
    fn run(whole: &'a str, search: impl FnOnce(&mut Self)) -> Vec<Hidden> {
        let mut this = Self { whole, found: Vec::new() };
        search(&mut this);
        for finding in
            Scanner::default().scan(whole, None).into_iter().filter(|found| found.class == Class::Secret)
        {
            this.hide(&whole[finding.span], true);
        }
        this.found.sort_by_key(|hidden| hidden.span.start);
        this.found.dedup_by(|next, kept| {
            let touches = next.span.start <= kept.span.end;
            if touches {
                kept.span.end = kept.span.end.max(next.span.end);
                kept.secrets.append(&mut next.secrets);
            }
            touches
        });
        this.found
    }

    fn hide(&mut self, part: &'a str, is_secret: bool) {
        let start = part.as_ptr().addr() - self.whole.as_ptr().addr();
        let secret = Some(part.trim()).filter(|secret| is_secret && looks::is_distinctive(secret));
        if !part.is_empty() {
            self.found.push(Hidden {
                span: start..start + part.len(),
                secrets: secret.map(String::from).into_iter().collect(),
            });
        }
    }

    /// A value whose name says that it is a secret.
    fn secret(&mut self, value: &'a str) {
        static SCHEME: LazyLock<Regex> = LazyLock::new(|| pattern("^(?i-u:bearer|basic|token|apikey) +"));
        let value = &value[SCHEME.find(value).map_or(0, |scheme| scheme.end())..];
        if !looks::says_nothing(value) {
            self.hide(value, true);
        }
    }

    fn setting(&mut self, name: &str, value: &'a str) {
        static ADDRESS: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[A-Za-z][A-Za-z0-9+.:-]*://[^ \n]*$"));
        static PLAIN: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[A-Za-z0-9 _.,:;/*=+-]{1,100}$"));
        if looks::names_secret(name) {
            return self.secret(value);
        }
        let is_harmless = looks::says_nothing(value)
            || looks::is_small_number(value)
            || looks::is_path(value)
            || ADDRESS.is_match(value)
            || (looks::names_setting(name) && PLAIN.is_match(value));
        if !is_harmless {
            self.hide(value, false);
        }
        if is_harmless || !looks::names_label(name) {
            self.text(value);
        }
    }

    fn argument(&mut self, argument: &'a str, before: &str) {
        static OPTION: LazyLock<Regex> = LazyLock::new(|| pattern("^--?[A-Za-z][A-Za-z0-9_.-]*$"));
        static ASSIGNMENT: LazyLock<Regex> =
            LazyLock::new(|| pattern("^([A-Za-z_-][A-Za-z0-9_.-]*)(?:=|: *)"));
        static PORT_OR_PACKAGE: LazyLock<Regex> = LazyLock::new(|| pattern("^[@a-z0-9][a-z0-9@/._:=-]*$"));
        let is_value = OPTION.is_match(before)
            && !argument.starts_with("--")
            && !(argument.len() == 2 && argument.starts_with('-'));
        let assignment = ASSIGNMENT
            .captures(argument)
            .map(|found| (found.extract::<1>().1[0], &argument[found.get_match().end()..]));
        match (before, assignment) {
            _ if is_value && looks::names_secret(before) && !looks::is_plain_path(argument) => {
                self.secret(argument)
            }
            ("-e" | "--env" | "-H" | "--header" | "--headers", Some((name, value))) => {
                self.setting(name, value)
            }
            ("-u" | "--user", Some((_, password))) => self.hide(password, true),
            ("-p" | "-k", None)
                if is_value && !PORT_OR_PACKAGE.is_match(argument) && !looks::is_path(argument) =>
            {
                self.hide(argument, false);
            }
            (_, Some((option @ ("--env" | "--header" | "--headers"), value))) => self.argument(value, option),
            // In a line for a shell, what follows the value must stay in sight.
            (_, Some((name, value)))
                if looks::names_secret(name)
                    && !looks::is_plain_path(value)
                    && (name.starts_with('-') || !value.contains(' ')) =>
            {
                self.secret(value);
            }
            _ => self.text(argument),
        }
    }

    fn text(&mut self, text: &'a str) {
        static URL: LazyLock<Regex> =
            LazyLock::new(|| pattern(r#"([A-Za-z][A-Za-z0-9+.-]*)://([^ \t\r\n"]+)"#));
        static NAME: LazyLock<Regex> = LazyLock::new(|| {
            pattern(r#"([A-Za-z][A-Za-z0-9_.-]*)\\?["']? *[=:] *|(--[A-Za-z][A-Za-z0-9_-]*) +|(Bearer) +"#)
        });
        static VALUE: LazyLock<Regex> = LazyLock::new(|| {
            pattern(
                r#"^(?:\\?"([^"]*[^"\\])|'([^']*)|((?:(?i-u:bearer|basic|token) +)?[^ \t\n"';&|{\[/-][^ \t\n"';&|]*))"#,
            )
        });
        static LOGIN: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"(?:^|[ =])[A-Za-z0-9_.-]+:([^ /][^ ]*)@[A-Za-z0-9]"));
        static RUN: LazyLock<Regex> = LazyLock::new(|| {
            pattern("((?:#|@?sha256:)[0-9a-f]+|(?:://|@)[A-Za-z0-9_.-]+)|[A-Za-z0-9_+-]{16,}=*")
        });
        if looks::is_path(text) && !text.contains(" -") {
            return;
        }
        let mut addresses = Vec::new();
        for found in URL.captures_iter(text) {
            let (_, [scheme, rest]) = found.extract();
            self.address(scheme, rest);
            // Some connection strings put more settings after a semicolon.
            addresses.push(
                found.get_match().start()
                    ..found.get_match().end() - rest.find(';').map_or(0, |at| rest.len() - at),
            );
        }
        let mut done = 0;
        for found in NAME.captures_iter(text) {
            let (start, end) = (found.get_match().start(), found.get_match().end());
            let is_in_address = addresses
                .get(addresses.partition_point(|span| span.end <= start))
                .is_some_and(|span| span.contains(&start));
            if start >= done
                && !is_in_address
                && looks::names_secret(found.extract::<1>().1[0])
                && let Some(found) = VALUE.captures(&text[end..])
            {
                let (all, [value]) = found.extract();
                done = end + all.len();
                if !looks::runs_code(value) {
                    self.secret(value);
                }
            }
        }
        for (_, [password]) in LOGIN.captures_iter(text).map(|found| found.extract()) {
            // `npm:name@1.2` and `image:tag@sha256:…` name packages.
            let is_package = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || "@/.-".contains(c);
            if (text.contains("@tcp(") || !password.chars().all(is_package)) && !looks::runs_code(password) {
                self.hide(password, true);
            }
        }
        // A host says where data goes, and a commit or digest pins a package. Neither is a secret.
        for found in RUN.captures_iter(text).filter(|found| found.get(1).is_none()) {
            let run = found.get_match().as_str();
            if looks::is_random(run) {
                self.hide(run, looks::is_key(run));
            }
        }
    }

    /// The login and the parameters in what follows `scheme://`.
    fn address(&mut self, scheme: &str, rest: &'a str) {
        static HOST: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"^(?:\[[^\]]*\]|[^:@/?#\\]*)(?::[0-9]*)?(?:[/?#;\\]|$)"));
        static PLAIN: LazyLock<Regex> = LazyLock::new(|| pattern("^[a-z_,.-]{1,40}$"));
        // People leave `/`, `#` and `@` in database passwords unescaped. On the web a path may hold an `@`, and
        // masking up to it would show a false host.
        let is_web =
            ["http", "ws", "git", "ssh", "file"].iter().any(|web| scheme.to_lowercase().starts_with(web));
        let stops: &[char] = if is_web { &['/', '\\', '?', '#'] } else { &['?'] };
        let first = rest.find('@').filter(|_| !HOST.is_match(rest));
        let end = first.map(|first| {
            first + rest[first..].split(stops).next().and_then(|part| part.rfind('@')).unwrap_or(0)
        });
        let login = &rest[..end.unwrap_or(0)];
        match login.split_once(':') {
            Some((user, password)) if !password.is_empty() => {
                self.encoded_secret(password);
                if looks::is_random(user) {
                    self.hide(user, looks::is_key(user));
                }
            }
            _ if scheme.contains("http") || scheme.starts_with("redis") || looks::is_random(login) => {
                self.encoded_secret(login)
            }
            _ => {}
        }
        let parameters = rest[login.len()..].split(['?', '#', '&']).skip(1);
        for (name, value) in parameters.filter_map(|parameter| parameter.split_once('=')) {
            if looks::names_secret(name) {
                self.encoded_secret(value);
            } else if !(looks::is_small_number(value) || looks::names_setting(name) || PLAIN.is_match(value))
            {
                self.hide(value, false);
            }
        }
    }

    /// A secret in an address, which a request would hold without its percent escapes.
    fn encoded_secret(&mut self, part: &'a str) {
        self.hide(part, true);
        let decoded = percent_encoding::percent_decode_str(part).decode_utf8().ok();
        if let (Some(decoded), Some(hidden)) =
            (decoded.filter(|decoded| decoded != part), self.found.last_mut())
        {
            hidden.secrets.extend(looks::is_distinctive(&decoded).then(|| decoded.into_owned()));
        }
    }
}
