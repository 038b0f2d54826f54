//! What names and values look like: a secret, a harmless setting, or neither.

use std::sync::LazyLock;

use regex::Regex;

use crate::syntax::pattern;

/// A word of a name that ends in one of these announces a secret: `GITHUB_TOKEN`, `PGPASSWORD`, `--apikey`.
const SECRET_ENDINGS: &str = "token secret password passwd passphrase passcode apikey accesskey secretkey \
    privatekey authkey credential credentials authorization cookie";
const SECRET_WORDS: &str = "key keys secrets pass pw pwd pat auth bearer jwt sig signature pin otp totp";
/// A name that ends in one of these is a setting, whatever comes before: `TOKEN_FILE`, `AUTH_MODE`.
const ABOUT_WORDS: &str = "file path dir directory url uri endpoint mode type method format provider timeout \
    limit size ttl scope scopes";
/// A name that ends in one of these is a setting unless it also announces a secret, as `PASSWORD_ROOT` does.
const SETTING_WORDS: &str = "folder root home host hostname port domain proxy level version env environment \
    region zone tz timezone lang language locale encoding transport model browser profile options opts flags \
    toolsets tools features debug accept agent database db schema namespace";
/// A name that ends in one of these holds no secret, but its value may say who the user is.
const LABEL_WORDS: &str = "id name user username email var prefix";
const SWITCH_VALUES: &str = "true false yes no on off none null auto 0 1";

fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed.eq_ignore_ascii_case(word))
}

fn words(name: &str) -> Vec<String> {
    static WORD: LazyLock<Regex> = LazyLock::new(|| pattern("[A-Z]*[a-z]+|[A-Z]+"));
    WORD.find_iter(name).map(|word| word.as_str().to_lowercase()).collect()
}

/// Whether a variable, header, option or parameter of this name holds a secret.
pub(super) fn names_secret(name: &str) -> bool {
    let is_secret = |word: &String| {
        is_among(SECRET_WORDS, word) || SECRET_ENDINGS.split(' ').any(|end| word.ends_with(end))
    };
    let words = words(name);
    let is_switch = words.first().is_some_and(|first| is_among("no disable skip", first));
    words.iter().any(is_secret)
        && !is_switch
        && !words.last().is_some_and(|last| is_among(ABOUT_WORDS, last) || is_among(LABEL_WORDS, last))
}

pub(super) fn names_setting(name: &str) -> bool {
    words(name).last().is_some_and(|last| is_among(ABOUT_WORDS, last) || is_among(SETTING_WORDS, last))
}

pub(super) fn names_label(name: &str) -> bool {
    words(name).last().is_some_and(|last| is_among(LABEL_WORDS, last))
}

/// Empty, a word such as `true`, or only the name of a variable.
pub(super) fn says_nothing(value: &str) -> bool {
    static VARIABLE: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^\$\{(?:[a-z]+:)?[A-Za-z_][A-Za-z0-9_.-]*\}$"));
    value.is_empty() || is_among(SWITCH_VALUES, value) || VARIABLE.is_match(value)
}

pub(super) fn is_small_number(value: &str) -> bool {
    value.len() <= 6 && value.parse::<f64>().is_ok()
}

/// A path on disk. Base64 can start with a slash too, so the first folder must look like a word.
pub(super) fn is_path(value: &str) -> bool {
    static PATH: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^(?:[~.]\.?[/\\]|[A-Za-z]:[/\\]|\\\\|/[A-Z]?[a-z_.-]*(?:/|$))[^\n=]*$"));
    PATH.is_match(value) && !value.contains("://")
}

/// A path that cannot also be a key.
pub(super) fn is_plain_path(value: &str) -> bool {
    is_path(value) && !is_random(value)
}

/// Whether this option hands a shell or an interpreter its code.
pub(super) fn announces_code(option: &str) -> bool {
    is_among("-c -lc -ic -ec /c /k -command -e --eval", option)
}

/// Whether a shell or an interpreter would run a part of this value. Masking it would hide what the user approves.
pub(super) fn runs_code(value: &str) -> bool {
    static CALL: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"[$<>]\(|`.*`|^[A-Za-z_][A-Za-z0-9_.]*\((?:$|.*\))"));
    CALL.is_match(value)
}

/// Whether a run of letters, digits and dashes is too irregular to be made of words.
pub(super) fn is_random(run: &str) -> bool {
    let kind = |byte: u8| [byte.is_ascii_lowercase(), byte.is_ascii_uppercase(), byte.is_ascii_digit()];
    let is_break = |pair: &[u8]| {
        let is_capital = pair[0].is_ascii_uppercase() && pair[1].is_ascii_lowercase();
        pair.iter().all(u8::is_ascii_alphanumeric) && kind(pair[0]) != kind(pair[1]) && !is_capital
    };
    let breaks = run.as_bytes().windows(2).filter(|pair| is_break(pair)).count();
    let has_digit = run.bytes().any(|byte| byte.is_ascii_digit());
    let longest = run.split(|c: char| !c.is_ascii_alphanumeric()).map(str::len).max().unwrap_or(0);
    (run.len() >= 16 && breaks >= (run.len() / if has_digit { 6 } else { 4 }).max(5))
        || (longest >= 20 && has_digit && breaks >= 3)
}

/// Whether a random run is a key on its looks alone. Hexadecimal ones and UUIDs are as often ids.
pub(super) fn is_key(run: &str) -> bool {
    let has = |test: fn(&u8) -> bool| run.as_bytes().iter().any(test);
    run.len() >= 24 && has(u8::is_ascii_lowercase) && has(u8::is_ascii_uppercase) && has(u8::is_ascii_digit)
}

/// Whether a secret can be looked for in requests without also finding ordinary text, as `postgres` would.
pub(super) fn is_distinctive(secret: &str) -> bool {
    let is_word = secret.len() < 16 && secret.bytes().skip(1).all(|byte| byte.is_ascii_lowercase());
    secret.len() >= 8
        && !is_word
        && !is_path(secret)
        && !secret.contains("${")
        && !secret.contains(crate::servers::MASK)
}
