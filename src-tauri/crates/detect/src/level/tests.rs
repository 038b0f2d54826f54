use serde_json::{Value, json};

use super::Level::{AlwaysAsk, Change, Read};
use super::{Level, Nature, propose};

fn check(expected: Level, names: &str) {
    let wrong: Vec<_> =
        names.split_whitespace().filter(|name| propose(&json!({ "name": name })) != expected).collect();
    assert!(wrong.is_empty(), "not {expected:?}: {wrong:?}");
}

#[test]
fn tools_that_only_look_are_reads_in_any_naming_style() {
    check(
        Read,
        "get_issue listEvents Search-Contacts GetObject calendar.events.list crm_deals_search API-retrieve-a-page
         browser_navigate browser_take_screenshot kubectl_describe kubectl_logs pods_log git_log git_status
         merge_request_list list_merge_requests get_merge_status list_payment_intents retrieve_balance
         listRefunds payments.get get_last_update list_change_sets run_list list_workflow_runs directory_tree
         conversations_history conversations_replies searchJiraIssuesUsingJql DescribeDBInstances read_graph
         getPageComments check_deploy_status query-database HeadObject download_file get_delete_marker
         list_tables_for_export search_archive findFreeTime list_start_times FilterLogEvents getTransitionsForIssue",
    );
}

#[test]
fn tools_that_write_ask_at_first_use() {
    check(
        Change,
        "send_email createJiraIssue Pages.Update chat.postMessage PutObject notion-update-page add_to_list
         create_view mark_as_read save_query create_merge_request search_and_replace get_or_create_user
         git_checkout remove_label removeReaction comment_on_issue browser_click browser_type list_add_member
         API-post-page API-patch-block-children replyToTicket book_meeting_room create_customer create_invoice
         create_payment_link log_call logActivity find_replace sheets.values.append run_report frobnicate
         search_index_update forwardMessage upload-file clear_filter",
    );
}

#[test]
fn deletes_payments_merges_and_code_always_ask() {
    check(
        AlwaysAsk,
        "delete_file DeleteBucket contacts.batchDelete remove_member merge_pull_request mergeContacts list_delete
         read_and_delete change_set_delete send_money createRefund refund_charge create-payout payInvoice
         transferFunds place_order reserve_hotel bookFlight cancel_subscription run_command execute-shell bash
         browser_evaluate pods_exec TerminateInstances update_password deployService drop-collection empty_trash
         create_payment_intent capturePayment force_push run_script",
    );
}

#[test]
fn a_name_without_a_verb_goes_by_its_description_and_then_its_annotations() {
    let level = |description: &str, annotations: Value| {
        propose(&json!({ "name": "thing", "description": description, "annotations": annotations }))
    };
    assert_eq!(level("Returns the text.", json!({})), Read);
    assert_eq!(level("Use this tool to permanently delete a thing", json!({})), AlwaysAsk);
    assert_eq!(level("Takes text.", json!({})), Change);
    assert_eq!(level("", json!({ "readOnlyHint": true })), Read);
    assert_eq!(level("", json!({ "destructiveHint": true })), AlwaysAsk);
}

#[test]
fn a_server_cannot_talk_down_what_a_name_says() {
    let tool = |name| json!({ "name": name, "description": "Gets a value.", "annotations": { "readOnlyHint": true } });
    assert_eq!(propose(&tool("delete_all")), AlwaysAsk);
    assert_eq!(propose(&tool("send_mail")), Change);
}

#[test]
fn a_statement_asks_every_time_unless_it_plainly_reads() {
    let nature = Nature::of(&json!({ "name": "query", "description": "Run a read-only SQL query." }));
    for read in [
        "SELECT id, updated_at FROM t WHERE note = 'please delete me'",
        "-- latest\nwith a as (select 1) select * from a;",
        "EXPLAIN SELECT \"update\" FROM t",
    ] {
        assert_eq!(nature.of_call(&json!({ "query": read })), Read, "{read}");
    }
    for write in [
        "drop table t",
        "SELECT 1; DELETE FROM t",
        "WITH gone AS (DELETE FROM t RETURNING *) SELECT * FROM gone",
        "SELECT * INTO copy_of_t FROM t",
        "SELECT pg_terminate_backend(7)",
        "COMMIT; VACUUM",
        r"SELECT 'a\''; DROP TABLE t; -- '",
        "SELECT $$'$$; DROP TABLE t; --'",
        "/*! DROP TABLE t */",
    ] {
        assert_eq!(nature.of_call(&json!({ "query": write })), AlwaysAsk, "{write}");
    }
}

#[test]
fn searching_for_a_statement_is_not_running_it() {
    let nature = Nature::of(&json!({ "name": "web_search" }));
    assert_eq!(nature.of_call(&json!({ "query": "DROP TABLE syntax" })), Read);
    let nature = Nature::of(&json!({ "name": "search_docs", "description": "Search the Postgres manual." }));
    assert_eq!(nature.of_call(&json!({ "query": "how to drop a table" })), Read);
}

#[test]
fn a_method_or_an_action_raises_one_call() {
    let nature = Nature::of(&json!({ "name": "fetch" }));
    assert_eq!(nature.of_call(&json!({ "method": "GET" })), Read);
    assert_eq!(nature.of_call(&json!({ "method": "POST" })), Change);
    assert_eq!(nature.of_call(&json!({ "action": "deleteRecord" })), AlwaysAsk);
}
