//! Values that look like a destination, whatever their argument is called. No checksum is tested:
//! a mistyped account is still where the money would go.

use url::Url;

use super::{Destination, Kind};

/// Whether `text` is one URL with a scheme or `www.`.
pub(super) fn is_url(text: &str) -> bool {
    let scheme = text.bytes().take(16).take_while(|b| b.is_ascii_alphanumeric() || b"+-".contains(b)).count();
    (scheme > 1 && text[scheme..].starts_with("://") || text.starts_with("www."))
        && !text.contains(char::is_whitespace)
}

/// The host of a URL, with or without its scheme.
pub(super) fn host(url: &str) -> Option<Destination> {
    let url = url.trim();
    if url.get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case("file:")) && url[5..].starts_with("///")
    {
        return None;
    }
    let after_scheme = url.split_once("://").filter(|(scheme, _)| !scheme.contains(['/', '?', '#', '.']));
    let authority = after_scheme.map_or(url, |(_, rest)| rest).split(['/', '?', '#']).next()?;
    let parsed = match Url::parse(url) {
        Ok(parsed) if parsed.has_host() => Some(parsed),
        _ => Url::parse(&format!("http://{url}"))
            .ok()
            .filter(|_| after_scheme.is_none() && !authority.is_empty()),
    };
    // `notes://7` names something inside its server.
    if parsed.as_ref().is_some_and(|parsed| !parsed.is_special() && !authority.contains(['.', ':'])) {
        return None;
    }
    // Parsers disagree about which host a backslash leaves, so such a URL passes for neither.
    let name = match parsed.as_ref().filter(|_| !authority.contains('\\')).and_then(Url::host_str) {
        Some(name) => name.trim_end_matches('.').to_lowercase(),
        None if authority.is_empty() => return None,
        None => return Some(Destination::new(Kind::Host, authority.to_lowercase())),
    };
    let name = name.strip_prefix("www.").filter(|rest| rest.contains('.')).unwrap_or(&name);
    let port = parsed.and_then(|parsed| parsed.port()).map(|port| format!(":{port}")).unwrap_or_default();
    Some(Destination::new(Kind::Host, format!("{name}{port}")))
}

/// The e-mail address, phone number or account that `text` is, if it is nothing more.
pub(super) fn address(text: &str) -> Option<Destination> {
    if text.len() > 320 {
        return None;
    }
    let text = text.trim();
    email(text).or_else(|| phone(text)).or_else(|| account(text))
}

pub(super) fn email(text: &str) -> Option<Destination> {
    let text = text.strip_prefix("mailto:").or(text.strip_prefix("user:")).unwrap_or(text);
    let (mailbox, domain) = text.split_once('@')?;
    let ending = domain.rsplit_once('.')?.1;
    let plain = !mailbox.is_empty()
        && !mailbox.contains(|c: char| c.is_whitespace() || "<>,;:/\"".contains(c))
        && domain.chars().all(|c| c.is_alphanumeric() || "-.".contains(c))
        && ending.starts_with(char::is_alphabetic);
    plain.then(|| Destination::new(Kind::Email, text.to_lowercase()))
}

fn phone(text: &str) -> Option<Destination> {
    let number = text.strip_prefix('+')?;
    let digits: String = number.chars().filter(char::is_ascii_digit).collect();
    let plain = number.chars().all(|c| c.is_ascii_digit() || " -().".contains(c));
    (plain && (8..=15).contains(&digits.len())).then(|| Destination::new(Kind::Phone, format!("+{digits}")))
}

fn account(text: &str) -> Option<Destination> {
    let [b'A'..=b'Z', b'A'..=b'Z', b'0'..=b'9', b'0'..=b'9', ..] = text.as_bytes() else { return None };
    let compact = text.replace(' ', "");
    let iban = (15..=34).contains(&compact.len())
        && compact.bytes().all(|b| b.is_ascii_digit() || b.is_ascii_uppercase())
        && compact.bytes().filter(u8::is_ascii_digit).count() >= 10;
    iban.then(|| Destination::new(Kind::Account, compact))
}

/// Whether `text` is a date or a time, as the `to` of a range is.
pub(super) fn is_moment(text: &str) -> bool {
    matches!(
        text.as_bytes(),
        [b'1' | b'2', _, _, _, b'-', _, _, b'-', _, _]
            | [b'1' | b'2', _, _, _, b'-', _, _, b'-', _, _, b'T' | b' ', ..]
    ) && text.len() <= 35
        && text.bytes().all(|b| b.is_ascii_digit() || b"-:.+TZ ".contains(&b))
}

/// Whether `text` is a number with enough digits to say something.
pub(super) fn is_figure(text: &str) -> bool {
    (3..=40).contains(&text.len()) && text.bytes().all(|b| b.is_ascii_digit() || b".,".contains(&b))
}

/// The number of words in `text`, counted up to `enough`. Ids, numbers and dates hold none.
pub(super) fn count_words(text: &str, enough: usize) -> usize {
    let weight = |word: &str| match word.len() {
        // Scripts without spaces, and words run together.
        length if !word.is_ascii() => 1 + length / 9,
        length if word.bytes().all(|b| b.is_ascii_hexdigit()) && length <= 64 => 0,
        length if length >= 24 => length / 8,
        length => usize::from(length >= 2 && word.bytes().all(|b| b.is_ascii_alphabetic())),
    };
    let mut count = 0;
    for word in text.split(|c: char| !c.is_alphanumeric()) {
        count += weight(word);
        if count >= enough {
            return enough;
        }
    }
    count
}
