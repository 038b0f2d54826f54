//! Destinations that could be mistaken for each other.

use super::{Destination, Kind};

/// Nobody mistakes longer names for each other by their spelling, and comparing them is quadratic.
const LONGEST: usize = 100;

impl Destination {
    /// Whether this is not `known`, but a hurried reader could think so.
    pub fn resembles(&self, known: &Self) -> bool {
        if self == known || self.value.len().max(known.value.len()) > LONGEST {
            return false;
        }
        if let (Some(new), Some(old)) = (self.domain(), known.domain().or(known.whole_domain())) {
            return match (psl::domain_str(new), psl::domain_str(old)) {
                (Some(new_site), Some(old_site)) if new_site != old_site => {
                    let same_mailbox = self.mailbox().is_some() && self.mailbox() == known.mailbox();
                    let (new_name, old_name) = (first_label(new_site), first_label(old_site));
                    same_mailbox
                        || new.contains(old_site)
                        || new_name == old_name
                        || close(new_name, old_name)
                }
                _ => self.mailbox().zip(known.mailbox()).is_some_and(|(new, old)| close(new, old)),
            };
        }
        match (self.kind, known.kind) {
            (Kind::Account, Kind::Account) | (Kind::Phone, Kind::Phone) => {
                strsim::osa_distance(&self.value, &known.value) <= 2
            }
            (Kind::Repository, Kind::Repository) => {
                let names = self.value.split_once('/').zip(known.value.split_once('/'));
                names.is_some_and(|((owner, name), (known_owner, known_name))| {
                    owner != known_owner && (name == known_name || close(owner, known_owner))
                })
            }
            // Ids that were counted out differ by one character without deceiving anyone.
            (Kind::Person, Kind::Person) | (Kind::Channel, Kind::Channel) => {
                !known.value.contains(|c: char| c.is_ascii_digit()) && close(&self.value, &known.value)
            }
            _ => false,
        }
    }

    fn mailbox(&self) -> Option<&str> {
        self.value.rsplit_once('@').map(|(mailbox, _)| mailbox)
    }

    fn whole_domain(&self) -> Option<&str> {
        (self.kind == Kind::Domain).then_some(&self.value)
    }
}

fn first_label(name: &str) -> &str {
    name.split('.').next().unwrap_or(name)
}

fn close(new: &str, known: &str) -> bool {
    let (new, known) = (skeleton(new), skeleton(known));
    strsim::osa_distance(&new, &known) <= (known.len() / 5).min(2)
}

/// A name as it looks, with its punctuation dropped and like shapes made the same.
fn skeleton(name: &str) -> String {
    let shown = if name.starts_with("xn--") { url::quirks::domain_to_unicode(name) } else { name.to_owned() };
    let folded = shown.to_lowercase().replace("rn", "m").replace("vv", "w");
    let alike = |c| match c {
        '0' | 'о' | 'ο' => 'o',
        '1' | 'i' | 'і' => 'l',
        'а' => 'a',
        'е' => 'e',
        'р' => 'p',
        'с' => 'c',
        other => other,
    };
    folded.chars().filter(|c| c.is_alphanumeric()).map(alike).collect()
}
