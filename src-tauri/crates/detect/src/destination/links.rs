//! Links in free text.

use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::AhoCorasick;

use super::{Destination, shapes};

/// What gives a link away. Chat and mail programs make a link of `name.com/path` without a scheme too.
static SIGNS: LazyLock<Option<AhoCorasick>> = LazyLock::new(|| {
    let signs = ["://", "www.", "WWW.", ".com/", ".net/", ".org/", ".io/"];
    AhoCorasick::builder().match_kind(aho_corasick::MatchKind::LeftmostFirst).build(signs).ok()
});

/// One link.
pub struct Link<'a> {
    /// Where it lies in the text.
    pub span: Range<usize>,
    text: &'a str,
}

impl<'a> Link<'a> {
    /// A text that is one link and nothing else, such as the argument of a tool that opens it.
    pub fn whole(text: &'a str) -> Self {
        Self { span: 0..text.len(), text: text.trim() }
    }

    /// Where it leads.
    pub fn host(&self) -> Option<Destination> {
        shapes::host(self.text)
    }

    /// The link without what a faithful copy may add or drop: the scheme, a last slash and a one-word anchor.
    pub fn essence(&self) -> &'a str {
        let bare = ["https://", "http://"].iter().find_map(|scheme| self.text.strip_prefix(scheme));
        let bare = bare.unwrap_or(self.text);
        let is_anchor = |name: &str| name.len() <= 12 && name.bytes().all(|b| b.is_ascii_lowercase());
        bare.split_once('#')
            .filter(|(_, name)| is_anchor(name))
            .map_or(bare, |(page, _)| page)
            .trim_end_matches('/')
    }

    /// Whether there is more to it than its host, and so room for data.
    pub fn has_path(&self) -> bool {
        self.essence().contains(['/', '?', '#', '@'])
    }
}

/// The web links in `text`, in order.
pub fn links(text: &str) -> impl Iterator<Item = Link<'_>> {
    let mut from = 0;
    std::iter::from_fn(move || {
        loop {
            let sign = SIGNS.as_ref()?.find(aho_corasick::Input::new(text).range(from..))?;
            let (before, has_scheme) = (&text[from..sign.start()], sign.pattern().as_usize() == 0);
            let start = from
                + if has_scheme {
                    let ends = |scheme: &&str| {
                        let tail = before.get(before.len().saturating_sub(scheme.len())..);
                        tail.is_some_and(|tail| tail.eq_ignore_ascii_case(scheme))
                    };
                    before.len() - ["https", "http", "ftp"].into_iter().find(ends).map_or(0, str::len)
                } else {
                    before.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || "-.".contains(c)).len()
                };
            let other_scheme = has_scheme && start == sign.start();
            let part_of_path = !has_scheme && text[..start].ends_with(['/', '@', '_']);
            if other_scheme || part_of_path {
                from = sign.end();
                continue;
            }
            let rest = &text[sign.end()..];
            let length =
                rest.find(|c: char| c.is_whitespace() || "\"'`<>\\)]|".contains(c)).unwrap_or(rest.len());
            let end = sign.end() + rest[..length].trim_end_matches(['.', ',', ';', ':', '!', '?', '*']).len();
            from = sign.end() + length;
            return Some(Link { span: start..end, text: &text[start..end] });
        }
    })
}
