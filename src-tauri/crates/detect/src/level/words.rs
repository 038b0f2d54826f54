//! The words of a name, in any naming style.

use heck::ToSnakeCase;

/// Real names are far shorter. The end is kept because that is where the noun stands.
const LONGEST_NAME: usize = 128;

/// The lower-case words of `sendEmail`, `send-email`, `Mail.Send` and the like.
pub(crate) struct Words(String);

impl Words {
    pub(crate) fn of(name: &str) -> Self {
        Self(name[name.ceil_char_boundary(name.len().saturating_sub(LONGEST_NAME))..].to_snake_case())
    }

    pub(crate) fn iter(&self) -> impl DoubleEndedIterator<Item = &str> + Clone {
        self.0.split('_').filter(|word| !word.is_empty())
    }

    pub(crate) fn any(&self, list: &[&str]) -> bool {
        self.iter().any(|word| list.contains(&word) || list.contains(&stem(word)))
    }
}

/// A word without the `s` of a plural or a third person. Good enough to look it up in a list.
pub(crate) fn stem(word: &str) -> &str {
    match word.as_bytes() {
        [.., b's', b's', b'e', b's'] | [.., b'c' | b's', b'h', b'e', b's'] => &word[..word.len() - 2],
        [.., b's' | b'u', b's'] => word,
        [_, _, .., b's'] => &word[..word.len() - 1],
        _ => word,
    }
}
