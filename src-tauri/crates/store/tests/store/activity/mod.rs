mod chain;
mod durability;
mod queries;

use assent_store::Profile;
use assent_store::activity::{Action, Decision, Filter, Party, PartyKind, Reader, Record, Row};
use rusqlite::Connection;

pub fn record(tool: &str) -> Record {
    Record {
        caller: Party { kind: PartyKind::App, id: "editor".into(), name: "Editor".into() },
        recipient: Party { kind: PartyKind::Server, id: "mail".into(), name: "Mail".into() },
        action: Action::Tool,
        tool: Some(tool.into()),
        classes: vec!["contact".into()],
        sources: vec!["Notes".into()],
        destinations: vec!["a•••@partner.example".into()],
        decision: Decision::Granted,
        grants: vec!["g1".into()],
        reason: None,
    }
}

pub fn rows(profile: &Profile) -> Vec<Row> {
    let mut rows = Vec::new();
    let keep = |row| {
        rows.push(row);
        Ok(())
    };
    Reader::open(profile).unwrap().each(&Filter::default(), keep).unwrap();
    rows
}

pub fn database(profile: &Profile) -> Connection {
    Connection::open(profile.data_dir().join("activity/log.sqlite")).unwrap()
}
