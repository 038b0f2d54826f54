//! Passwords that come with a user's name, or in a block of credentials.

use std::ops::Range;

use super::super::Pass;
use super::super::pair::{Link, Value};
use super::password::{extent, is_complex, looks_chosen, possible_password};
use super::possible_token;
use crate::lexicon::Label;
use crate::text::{Steps, is_in, switches};

/// The password among the credentials in `value`.
pub(in super::super) fn login(pass: &Pass, value: &Value) -> Option<Range<usize>> {
    let text = pass.text;
    let is_strong =
        |span: &Range<usize>| looks_chosen(&text[span.clone()]) && is_complex(&text[span.clone()]);
    second_argument(text, value)
        .filter(|span| looks_chosen(&text[span.clone()]))
        .or_else(|| after_user(text, value).filter(is_strong))
        .or_else(|| {
            // Alone, it could as well be the user's name, so it has to be more than a word and a number.
            let span = if value.is_assigned() { extent(text, value) } else { after_with(text, value)? };
            let candidate = &text[span.clone()];
            let is_odd = switches(candidate) > 1 || candidate.contains(['!', '#', '$', '%', '*', '@']);
            (is_odd
                && candidate.contains(char::is_uppercase)
                && !candidate.contains([':', '/'])
                && is_strong(&span))
            .then_some(span)
        })
}

/// `login("user", "password")` and `auth=("user", "password")`
fn second_argument(text: &str, value: &Value) -> Option<Range<usize>> {
    let user = match text.byte(value.span.start) {
        b'(' | b'[' => Value::at(text, value.span.start + 1, Link::Assigned),
        _ if text.byte_before(value.span.start, 2) == b'(' => value.clone(),
        _ => return None,
    };
    let password = (user.delimited && text.byte(user.span.end + 1) == b',')
        .then(|| Value::at(text, text.skip_blanks(user.span.end + 2), Link::Assigned))?;
    password.delimited.then_some(password.span)
}

/// "user:password" and "user / password"
fn after_user(text: &str, value: &Value) -> Option<Range<usize>> {
    let mut user_end = value.span.start;
    for _ in 0..if value.is_assigned() { 1 } else { 6 } {
        let user = text.skip_blanks(user_end);
        user_end = text.skip(user, 64, |b| b.is_ascii_alphanumeric() || is_in(b, b"._-@\\"));
        let rest = text.get(user_end..value.span.end).filter(|_| user_end > user)?;
        if rest.starts_with(": ") {
            user_end += 1;
        } else if let Some(separator) =
            [" / ", ":", "/"].into_iter().find(|separator| rest.starts_with(separator))
        {
            let span = extent(text, &Value { span: user_end + separator.len()..value.span.end, ..*value });
            return (!text[span.clone()].contains('/')).then_some(span);
        }
    }
    None
}

/// "log in as admin with password"
fn after_with(text: &str, value: &Value) -> Option<Range<usize>> {
    let lead = &text[value.span.start..text.floor_char_boundary(value.span.end.min(value.span.start + 48))];
    let start = ["with ", "using "].into_iter().find_map(|word| Some(lead.find(word)? + word.len()))?;
    Some(extent(text, &Value::at(text, value.span.start + start, Link::Said)))
}

/// The settings indented under a key such as `secrets:`, which ends at `key_end`.
pub(in super::super) fn block(pass: &mut Pass, label: &Label, key_end: usize) -> Option<usize> {
    let text = pass.text;
    let mut end = key_end + 1;
    if text.byte(key_end) != b':' {
        return None;
    }
    let indent = |at: usize| at - text.skip_back(at, 64, |b| b != b'\n');
    let outer = indent(text.skip_back(key_end, 48, |b| b != b' ' && b != b'\n'));
    for _ in 0..32 {
        let key = text.skip(end, 64, |b| b.is_ascii_whitespace());
        let colon = text.skip(key, 64, |b| b.is_ascii_alphanumeric() || is_in(b, b"_-."));
        if !text[end..key].contains('\n') || indent(key) <= outer || text.byte(colon) != b':' {
            break;
        }
        let value = Value::at(text, text.skip_blanks(colon + 1), Link::Assigned);
        let is_public = ["name", "id", "user", "host"]
            .iter()
            .any(|word| text[key..colon].to_ascii_lowercase().ends_with(word));
        let is_random = |span: &Range<usize>| switches(&text[span.clone()]) > 2;
        if let Some(span) = possible_token(pass, &value)
            .or_else(|| possible_password(pass, &value))
            .filter(|span| !is_public && is_random(span))
        {
            pass.report(label.class.clone(), label.kind, span);
        }
        end = text.line_end(colon, 1024);
    }
    Some(end)
}
