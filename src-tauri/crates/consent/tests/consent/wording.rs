use assent_consent::{Choice, Summary, Verdict};
use serde_json::json;

use crate::desk::{CARD, Desk, PLAN, mail, names, text, token};

fn outline(summary: &Summary) -> String {
    let mut lines = vec![summary.sentence.clone()];
    lines.extend(summary.notes.clone());
    for group in &summary.groups {
        lines.push(format!("{}:", group.title));
        for line in &group.lines {
            lines.push(format!("  {}", line.sentence));
            lines.extend(line.look_alike.iter().map(|warning| format!("    ! {warning}")));
            lines.extend(line.widenings.iter().map(|offer| format!("    + {}", offer.label)));
        }
    }
    lines.extend(summary.never.clone());
    lines.join("\n")
}

#[test]
fn a_question_leads_with_what_is_new_and_groups_the_rest() {
    let mut desk = Desk::new();
    desk.read_note("Suppliers: bo.lind@supplier.example and cy.moss@haulier.example");
    desk.read_file("/srv/plans/a.md", PLAN);
    let question = desk.question(
        "Mail.send_mail",
        mail("ana@partner.example", "Try cy.moss@haulier.example, else bo.lind@supplier.example"),
    );
    assert_eq!(
        outline(&desk.engine.summary(&question, &names)),
        "Send 2 e-mail addresses from Notes to ana@partner.example through Mail?
New destination:
  Reach ana@partner.example through Mail
    + Anyone at partner.example
Passed on:
  Send contact details and text from Notes to ana@partner.example through Mail
Shared for the first time:
  Send contact details to Mail
  Send text from Notes to Mail
Could be retold in other words:
  Write to ana@partner.example through Mail after reading Files (folder /srv/plans) and Notes
    + After reading anything
First use of this tool:
  Use “send_mail” on Mail
Never send contact details and text from Notes to ana@partner.example through Mail"
    );
}

#[test]
fn a_look_alike_is_pointed_out() {
    let desk = Desk::with_ana();
    let question = desk.question("Mail.send_mail", mail("ana@partnner.example", "hello"));
    let warning = "! ana@partnner.example resembles ana@partner.example, which you allowed before, but is not the same.";
    assert!(outline(&desk.engine.summary(&question, &names)).contains(warning));
}

#[test]
fn many_needs_are_counted_and_not_listed() {
    let desk = Desk::with_ana();
    let to: Vec<_> = (0..70).map(|n| format!("a{n}@else.example")).collect();
    let summary =
        desk.engine.summary(&desk.question("Mail.send_mail", json!({ "to": to, "body": "hello" })), &names);
    assert_eq!(summary.sentence, "Write to a0@else.example, a1@else.example and 68 more through Mail?");
    assert_eq!((summary.groups[0].title.as_str(), summary.groups[0].more), ("70 new destinations", 20));
}

#[test]
fn marks_give_the_place_span_source_and_time() {
    let mut desk = Desk::with_ana();
    desk.read_note(CARD);
    let question = desk.question(
        "Mail.send_mail",
        json!({ "to": "ana@partner.example", "a/b": ["x", format!("é {CARD}")] }),
    );
    let summary = desk.engine.summary(&question, &names);
    let mark = &summary.marks[0];
    assert_eq!((mark.place.pointer.as_str(), mark.start, mark.end, mark.new), ("/a~1b/1", 3, 22, true));
    assert_eq!(
        mark.source.as_ref().map(|(source, time)| (source.name(&names), *time)),
        Some(("Notes".into(), desk.now))
    );
}

#[test]
fn a_grant_for_a_secret_says_what_sort_it_is() {
    let mut desk = Desk::new();
    desk.send("Mail.search_mail", json!({ "query": token(1) }));
    assert!(desk.engine.grants()[0].0.sentence(&names).starts_with("Send one GitHub token (#"));
}

#[test]
fn a_denial_tells_the_caller_what_to_do_and_nothing_sensitive() {
    let mut desk = Desk::new();
    let question = desk.question("Mail.send_mail", mail("ana@partner.example", CARD));
    assert_eq!(
        question.denial().to_string(),
        "Assent sent nothing. The user did not allow sending financial data to this destination. \
         Do not try another way to do the same. Go on without it, or ask the user."
    );
    assert_eq!(question.record().masked_destinations(), ["a…@partner.example"]);
    let printed = format!("{question:?} {:?}", question.denial());
    assert!(!printed.contains("4929") && !printed.contains("ana@"), "{printed}");

    desk.choice = Choice::Never;
    desk.read_note(CARD);
    let Verdict::Permit(read) = desk.verdict("Notes.read_note", json!({})) else { panic!() };
    let result = desk.engine.observe(&read.sent(), text(CARD), desk.now);
    let Verdict::Refuse(refusal) = desk.engine.decide(result, desk.now) else { panic!() };
    assert_eq!(
        refusal.to_string(),
        "The call ran, but Assent withheld its result. The user has chosen never to allow sharing financial data \
         with this recipient. Do not repeat the call."
    );
}
