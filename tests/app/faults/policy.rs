//! A managed policy that comes, breaks and goes while Assent runs.

use std::fs;

use serde_json::json;

use super::mounts::with_private_mounts;
use super::replace;
use crate::gate::with_notes;
use crate::harness::{Assent, Key, card_number, wait_until};

#[test]
fn a_policy_applies_without_a_restart_and_an_invalid_one_locks_down() {
    with_private_mounts(|mounts| {
        let (assent, notes, app) = with_notes(Assent::start_driven());
        let main = assent.main_page();
        assent.popup().answer(Key::Always, &app.save("notes", &card_number())).expect_success();

        replace(
            &mounts.policy,
            "version = 1\n[[never]]\nclasses = [\"financial\"]\nreason = \"Cards stay here.\"\n",
        );
        wait_until("the policy", || main.command("overview", json!({}))["policy"].is_string());
        let refusal = app.save("notes", &card_number()).outcome().expect_failure();
        assert!(refusal.contains("Cards stay here."), "{refusal}");
        app.save("notes", "plain").outcome().expect_success();

        replace(&mounts.policy, "version = 1\n\nrequire_sandbx = true\n");
        main.wait_for_text("ine 3");
        wait_until("the lockdown", || main.command("overview", json!({}))["mayAddServers"] == false);
        let refusal = app.save("notes", "locked down").outcome().expect_failure();
        assert!(refusal.contains("ine 3"), "{refusal}");
        let doctor = assent.cli(&["doctor"]);
        assert!(!doctor.wait().success() && doctor.stdout().contains("ine 3"), "{}", doctor.stdout());

        fs::remove_file(&mounts.policy).unwrap();
        wait_until("the policy to go", || main.command("overview", json!({}))["policy"].is_null());
        app.save("notes", &card_number()).outcome().expect_success();
        assert_eq!(notes.texts(), [card_number(), "plain".into(), card_number()]);
    });
}
