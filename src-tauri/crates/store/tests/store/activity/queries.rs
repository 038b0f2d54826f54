use std::collections::BTreeMap;

use assent_store::activity::{Decision, Filter, Format, Log, Period, Reader, Record, Row};
use proptest::prelude::*;

use super::{record, rows};
use crate::{KEY, profile};

const HOUR: i64 = 3_600_000;

fn all_pages(reader: &Reader, filter: &Filter, limit: usize) -> Vec<Row> {
    let first = reader.page(filter, None, limit).unwrap();
    let pages = std::iter::successors(Some(first), |page| {
        Some(reader.page(filter, Some(page.next?), limit).unwrap())
    });
    pages.flat_map(|page| page.rows).collect()
}

fn any_time() -> impl Strategy<Value = i64> {
    prop_oneof![0..3_i64, 0..3 * HOUR, (0..4000_i64).prop_map(|hour| hour * HOUR), 0..4000 * HOUR]
}

fn any_record() -> impl Strategy<Value = Record> {
    let some = |names: [&'static str; 2]| prop::sample::subsequence(names.map(String::from).to_vec(), 0..=2);
    let varied = (
        some(["contact", "secret"]),
        some(["Notes", "Wiki"]),
        some(["a.example", "Ärger.example"]),
        some(["g1", "g2"]),
        any::<[bool; 2]>(),
    );
    let varied = varied.prop_map(|(classes, sources, destinations, grants, [is_sent, is_mail])| {
        let decision = if is_sent { Decision::Allowed } else { Decision::Denied };
        let mut record = Record { classes, sources, destinations, grants, decision, ..record("post") };
        record.recipient.id = if is_mail { "mail" } else { "chat" }.into();
        record
    });
    // Mostly one shape, so that rare ones are found by looking them up.
    prop_oneof![7 => Just(record("send")), 1 => varied]
}

fn or_none(values: &[String]) -> Vec<Option<String>> {
    if values.is_empty() { vec![None] } else { values.iter().cloned().map(Some).collect() }
}

proptest! {
    #![proptest_config(crate::seeded(16))]

    #[test]
    fn every_answer_agrees_with_going_through_the_rows(
        mut logged in prop::collection::vec((any_time(), any_record()), 0..200),
        (from, to, cutoff) in (prop::option::of(any_time()), prop::option::of(any_time()), prop::option::of(any_time())),
    ) {
        let (_dir, profile) = profile();
        let (log, reader) = (Log::open(&profile, None, None).unwrap(), Reader::open(&profile).unwrap());
        for batch in logged.chunks(70) {
            batch.iter().for_each(|(time, record)| { log.append(*time, record).unwrap(); });
            log.checkpoint().unwrap();
        }
        if let Some(cutoff) = cutoff {
            log.prune(cutoff).unwrap();
            logged.retain(|(time, _)| *time >= cutoff);
        }
        logged.sort_by_key(|(time, _)| *time);
        let all = rows(&profile);
        prop_assert_eq!(Vec::from_iter(all.iter().map(|row| (row.time, row.record.clone()))), logged);
        let period: Vec<&Row> = all.iter().rev().filter(|row| from.is_none_or(|t| row.time >= t) && to.is_none_or(|t| row.time < t)).collect();

        let base = Filter { from, to, ..Filter::default() };
        type Test = fn(&Record) -> bool;
        let filters: [(Filter, Test); 6] = [
            (base.clone(), |_| true),
            (Filter { recipient: Some("chat".into()), ..base.clone() }, |r| r.recipient.id == "chat"),
            (Filter { class: Some("secret".into()), decision: Some(Decision::Denied), ..base.clone() }, |r| r.classes.contains(&"secret".into()) && !r.decision.is_sent()),
            (Filter { grant: Some("g2".into()), caller: Some("editor".into()), ..base.clone() }, |r| r.grants.contains(&"g2".into())),
            (Filter { text: Some(" äRG  editor".into()), ..base.clone() }, |r| r.destinations.contains(&"Ärger.example".into())),
            (Filter { text: Some("%' OR 1".into()), ..base.clone() }, |_| false),
        ];
        for (filter, test) in filters {
            let expected: Vec<Row> = period.iter().filter(|row| test(&row.record)).map(|row| (*row).clone()).collect();
            prop_assert_eq!(all_pages(&reader, &filter, 3), expected);
        }

        let mut expected = BTreeMap::new();
        for Row { record, .. } in &period {
            for source in or_none(&record.sources) {
                for class in or_none(&record.classes) {
                    for destination in or_none(&record.destinations) {
                        let counts: &mut [u64; 2] = expected.entry((source.clone(), class.clone(), record.recipient.id.clone(), destination)).or_default();
                        counts[usize::from(!record.decision.is_sent())] += 1;
                    }
                }
            }
        }
        for flow in reader.flows(Period { from, to }).unwrap() {
            let behind = all_pages(&reader, &Filter { flow: Some(flow.key.clone()), ..base.clone() }, 500);
            prop_assert_eq!((behind.len() as u64, behind[0].time), (flow.sent + flow.stopped, flow.last));
            prop_assert!(behind.iter().flat_map(|row| &row.record.grants).all(|grant| flow.grants.contains(grant)));
            let key = (flow.key.source, flow.key.class, flow.key.recipient.id, flow.key.destination);
            prop_assert_eq!(expected.remove(&key), Some([flow.sent, flow.stopped]));
        }
        prop_assert!(expected.is_empty());

        let sent: Vec<&Row> = all.iter().filter(|row| row.record.recipient.id == "mail" && row.record.decision.is_sent()).collect();
        let received = reader.received("mail").unwrap();
        prop_assert_eq!((received.sent, received.last), (sent.len() as u64, sent.last().map(|row| row.time)));
        prop_assert_eq!(received.classes.iter().map(|count| count.sent as usize).sum::<usize>(), sent.iter().map(|row| row.record.classes.len()).sum::<usize>());
        if let Some(last) = all.iter().rfind(|row| row.record.grants.contains(&"g2".into())) {
            prop_assert_eq!(reader.last_uses().unwrap()["g2"], last.time);
        }
    }
}

#[test]
fn many_destinations_fold_into_one_flow_but_hide_no_rare_class() {
    let (_dir, profile) = profile();
    let log = Log::open(&profile, Some(KEY), None).unwrap();
    log.append(0, &Record { classes: vec!["secret".into()], ..record("send") }).unwrap();
    for n in 0..100 {
        let mut record = Record { destinations: vec![format!("{n}.example")], ..record("send") };
        record.recipient.name = "Work mail".into();
        log.append(n, &record).unwrap();
    }
    let reader = Reader::open(&profile).unwrap();
    let flows = reader.flows(Period::default()).unwrap();
    assert_eq!(
        (flows.len(), flows.iter().map(|flow| flow.sent).sum(), flows[0].key.other_destinations),
        (14, 101, 88)
    );
    assert!(flows.iter().all(|flow| flow.key.recipient.name == "Work mail"));
    assert_eq!(reader.choices().unwrap().classes, ["contact", "secret"]);
}

#[test]
fn exports_hold_every_row_and_no_formula() {
    let (_dir, profile) = profile();
    let log = Log::open(&profile, None, None).unwrap();
    let names = ["=1+1", " @SUM(A1)", "\t-2", "a;+3", "plain, \"quoted\"\nname"];
    for name in names {
        log.append(86_400_000, &record(name)).unwrap();
    }
    let export = |format| {
        let mut out = Vec::new();
        assert_eq!(Reader::open(&profile).unwrap().export(&Filter::default(), format, &mut out).unwrap(), 5);
        String::from_utf8(out).unwrap()
    };
    let lines: Vec<Row> =
        export(Format::Jsonl).lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(lines, rows(&profile));
    let cells: Vec<_> =
        csv::Reader::from_reader(export(Format::Csv).as_bytes()).into_records().map(Result::unwrap).collect();
    assert_eq!(
        Vec::from_iter(cells.iter().map(|row| &row[8])),
        ["'=1+1", " '@SUM(A1)", "\t'-2", "a;'+3", names[4]]
    );
    assert_eq!(&cells[0][1], "1970-01-02T00:00:00.000Z");
}
