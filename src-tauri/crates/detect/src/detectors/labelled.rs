//! Values that are known by their label: a field's name, a key, a column heading or nearby words.

use std::ops::Range;

use super::pair::{self, Link, Value};
use super::{Pass, figure, financial, health, location, name, parts, phone, secret, table};
use crate::lexicon::{LEXICON, Label, Reader};
use crate::text::Steps;

/// A longer key is data, not a name for data.
pub(super) const LONGEST_KEY: usize = 96;

/// The label that a field's name or a column's heading ends in.
pub(super) fn label_of(key: &str) -> Option<&'static Label> {
    if key.len() > LONGEST_KEY {
        return None;
    }
    let (mut done, mut found) = (0, None);
    for part in parts(key) {
        if part.start < done {
            continue;
        }
        let phrase = LEXICON.phrase(key, part);
        done = phrase.span.end;
        if let Some(label) = phrase.label
            && let Some(end) = pair::key_end(key, done)
            && !key[end..].split('(').next().is_some_and(|rest| rest.contains(char::is_alphabetic))
        {
            found = Some(label);
            done = end;
        }
    }
    found
}

/// Whether a field named `key` announces something sensitive.
pub(crate) fn is_sensitive_key(key: &str) -> bool {
    label_of(key).is_some_and(|label| {
        !matches!(label.reader, Reader::Nothing | Reader::Serial | Reader::Armour | Reader::Command)
    })
}

/// Reads the whole text as the value of the field that holds it.
pub(super) fn field(pass: &mut Pass) {
    if let Some(label) = pass.field.and_then(label_of) {
        read(
            pass,
            label,
            &Value { span: pass.text.trimmed(0..pass.text.len()), link: Link::Field, delimited: true },
        );
    }
}

/// Reads what follows the label at `span`. Returns where to go on, if an armoured key was read whole.
pub(super) fn after(pass: &mut Pass, label: &'static Label, span: &Range<usize>) -> Option<usize> {
    match label.reader {
        Reader::Nothing => {}
        Reader::Armour => return secret::armoured_key(pass, span),
        Reader::Command => secret::command(pass, span),
        _ => {
            let key = span.start..pair::key_end(pass.text, span.end)?;
            table::at_heading(pass, &key);
            if read(pass, label, &pair::value_after(pass.text, &key)).is_some() {
                pass.done.phrase = key.end;
            } else if label.reader == Reader::Login {
                secret::block(pass, label, key.end);
            } else if matches!(
                label.reader,
                Reader::Password | Reader::Token | Reader::Number | Reader::Phone
            ) {
                read(pass, label, &pair::value_before(pass.text, key.start)?);
            }
        }
    }
    None
}

/// Reports `value`, or the part of it that is what `label` announces. Returns that part's end.
pub(super) fn read(pass: &mut Pass, label: &'static Label, value: &Value) -> Option<usize> {
    if value.span.is_empty() {
        return None;
    }
    let span = match label.reader {
        Reader::Nothing | Reader::Armour | Reader::Command => None,
        Reader::Serial => {
            pass.serials.extend((value.link == Link::Field).then_some(value.span.start));
            None
        }
        Reader::Password => secret::password(pass, value),
        Reader::MaybePassword => secret::possible_password(pass, value),
        Reader::Login => secret::login(pass, value),
        Reader::Token => secret::token(pass, value),
        Reader::MaybeToken => secret::possible_token(pass, value),
        Reader::RecoveryPhrase => secret::recovery_phrase(pass, value),
        Reader::Code => figure::code(pass, value),
        Reader::Card => financial::labelled_card(pass, value),
        Reader::Number => figure::identifier(pass, value, true),
        Reader::MaybeNumber => figure::identifier(pass, value, false),
        Reader::Account => financial::account(pass, value),
        Reader::Phone => return phone::labelled(pass, value, false),
        Reader::Call => return phone::labelled(pass, value, true),
        Reader::Address => location::labelled_address(pass, value, false),
        Reader::Street => location::labelled_address(pass, value, true),
        Reader::PostBox => location::post_box(pass, value),
        Reader::Postcode => location::labelled_postcode(pass, value),
        Reader::Degrees => location::degrees(pass, value),
        Reader::Point => location::labelled_point(pass, value),
        Reader::Name | Reader::Person | Reader::MaybePerson => name::labelled(pass, value, label.reader),
        Reader::Medical => health::labelled(pass, value, true),
        Reader::MaybeMedical => health::labelled(pass, value, false),
        Reader::Measurement => health::measurement(pass, value),
    }?;
    pass.report(label.class.clone(), label.kind, span)
}
