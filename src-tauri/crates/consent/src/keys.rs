//! Keyed hashes. Without the profile's key they say nothing about what was hashed.

use hmac::{Hmac, Mac};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::Sha256;
use ts_rs::TS;

use crate::Request;

/// The keyed hash of a value or a request.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
pub struct Digest(String);

impl Digest {
    /// The hash in hexadecimal.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

pub(crate) struct Keys(Hmac<Sha256>);

impl Keys {
    pub(crate) fn new(key: [u8; 32]) -> Self {
        // HMAC pads a short key with zeros, so this is the same key in the size that cannot fail.
        let mut block = [0; 64];
        block[..32].copy_from_slice(&key);
        Self(Hmac::new(&block.into()))
    }

    /// Hashes `parts` for one `purpose`, so that no hash can stand for another.
    pub(crate) fn hash(&self, purpose: &str, parts: &[&str]) -> [u8; 32] {
        let mut mac = self.0.clone();
        [&purpose].into_iter().chain(parts).for_each(|part| feed(&mut mac, b's', part));
        mac.finalize().into_bytes().into()
    }

    pub(crate) fn value(&self, value: &str) -> Digest {
        Digest(hex::encode(&self.hash("value", &[value])[..16]))
    }

    pub(crate) fn request(&self, request: &Request) -> Digest {
        let Request { caller, recipient, action, body, input_responses, request_state } = request;
        let mut mac = self.0.clone();
        feed(&mut mac, b'r', &format!("{caller:?} {recipient:?} {action:?} {request_state:?}"));
        [body].into_iter().chain(input_responses).for_each(|part| feed_value(&mut mac, part));
        Digest(hex::encode(mac.finalize().into_bytes()))
    }

    pub(crate) fn fingerprints(&self) -> assent_detect::quote::Key {
        let mut count = 0_u32;
        assent_detect::quote::Key::new(|| {
            count += 1;
            let hash = self.hash("fingerprints", &[&count.to_string()]);
            u64::from_le_bytes(std::array::from_fn(|index| hash[index]))
        })
    }
}

fn feed(mac: &mut Hmac<Sha256>, sort: u8, text: &str) {
    mac.update(&[sort]);
    mac.update(&(text.len() as u64).to_le_bytes());
    mac.update(text.as_bytes());
}

/// Members go in sorted, because a model that repeats a call may order them differently.
fn feed_value(mac: &mut Hmac<Sha256>, value: &Value) {
    match value {
        Value::String(text) => feed(mac, b's', text),
        Value::Array(items) => {
            feed(mac, b'a', &items.len().to_string());
            items.iter().for_each(|item| feed_value(mac, item));
        }
        Value::Object(members) => {
            feed(mac, b'o', &members.len().to_string());
            let mut members: Vec<_> = members.iter().collect();
            members.sort_by_key(|(key, _)| *key);
            for (key, member) in members {
                feed(mac, b'k', key);
                feed_value(mac, member);
            }
        }
        scalar => feed(mac, b'v', &scalar.to_string()),
    }
}
