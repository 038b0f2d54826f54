//! What the first release stored. The samples never change: every later release must open them.

use assent_store::Records;
use serde_json::Value;

use super::records::{Stored, decode, grant};
use crate::client;
use crate::servers::Catalogue;

fn records() -> Records {
    serde_json::from_str(include_str!("../../tests/formats/records-1.json")).unwrap()
}

/// Whether `now` says all that `then` did. A later release may add fields.
fn keeps(now: &Value, then: &Value) -> bool {
    match (now, then) {
        (_, Value::Object(fields)) => fields.iter().all(|(key, then)| keeps(&now[key], then)),
        (Value::Array(now), Value::Array(then)) => {
            now.len() == then.len() && now.iter().zip(then).all(|(now, then)| keeps(now, then))
        }
        _ => now == then,
    }
}

#[test]
fn the_first_keychain_records_open_with_nothing_lost() {
    let Stored { key, trust, grants, checkpoint } = decode(&records()).unwrap();
    assert_eq!(key, Some([7; 32]));
    let mut written = trust.records(checkpoint);
    written.extend(grants.iter().map(grant).map(|(name, text)| (name, text.unwrap())));
    for (name, text) in records().iter().filter(|(name, _)| !matches!(name.as_str(), "format" | "key")) {
        assert!(keeps(&written[name].parse().unwrap(), &text.parse().unwrap()), "{name}: {}", written[name]);
    }
    assert!(client::secrets_in(&trust.sign_ins["wiki"]).contains(&"sample-refresh".to_owned()));
}

#[test]
fn the_first_catalogue_opens_and_its_definitions_still_match_their_pins() {
    let sample = include_str!("../../tests/formats/catalogue-1.json");
    let catalogue: Catalogue = serde_json::from_str(sample).unwrap();
    assert!(keeps(&serde_json::to_value(&catalogue).unwrap(), &sample.parse().unwrap()));

    // Were hashes made another way, an update of Assent would withhold every tool.
    let definitions: Vec<_> = catalogue.items.iter().map(|item| item.definition.clone()).collect();
    let listed = client::Catalogue {
        epoch: Default::default(),
        era: catalogue.era.unwrap(),
        capabilities: serde_json::from_str(r#"{"resources": {}}"#).unwrap(),
        tools: definitions[..2].into(),
        prompts: definitions[2..3].into(),
        instructions: definitions[3].as_str().map(String::from),
    };
    let approved = &decode(&records()).unwrap().trust.servers["notes"];
    assert!(catalogue.updated(listed, approved) == catalogue);
    let pinned = catalogue.items.iter().filter(|item| item.pin(approved).is_some());
    assert_eq!(pinned.map(|item| &item.name).collect::<Vec<_>>(), ["save", "greet", "instructions"]);
}
