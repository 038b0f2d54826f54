//! The commands of the two windows.
//!
//! A main-window command that would widen access puts a question to the pop-up, waits for it, and
//! fails with [`Failure::Declined`](crate::Failure) on a no. Only a [`PopupCommand`] can answer.

mod asks;
mod declare;
mod views;

use assent_consent::{Id, Level, Recipient};
use assent_detect::Class;
use assent_store::activity;

pub use self::asks::*;
pub use self::declare::TypeScript;
pub use self::views::*;
use crate::launch::Sandbox;
use crate::{Host, PopUp};

crate::commands! {
    /// What the pop-up window may do.
    PopupCommand for PopUp {
        /// The question to show, if any waits.
        current() -> Option<AskView>;
        /// Answers the question with this id. On a failure the question stays.
        answer(id: u64, answer: Answer) -> ();
        /// A page of the whole request, from 0, as it is or as "send without" would send it.
        request_page(id: u64, without: bool, page: usize) -> RequestPage;
        /// Calls one marked value harmless from now on, and judges the question again.
        mark_harmless(id: u64, key: String) -> ();
    }
}

crate::commands! {
    /// What the main window may do.
    MainCommand for Host {
        /// The state of the app as a whole.
        overview() -> Overview;
        /// Tries a locked or unreadable keychain again.
        retry_keychain() -> ();
        /// Sets damaged keychain records aside and starts with none.
        reset_keychain() -> ();
        /// Pauses every request, or resumes.
        set_paused(paused: bool) -> ();
        /// The user's settings.
        settings() -> Settings;
        /// Replaces the user's settings.
        set_settings(settings: Settings) -> ();
        /// Adds the sample servers.
        start_tour() -> Samples;
        /// Ends the tour, and removes the sample servers unless they are to be kept.
        end_tour(keep: bool) -> ();

        /// Every server in the list.
        servers() -> Vec<ServerView>;
        /// One server with its tools and log.
        server(id: Id) -> ServerDetail;
        /// Splits a command line as a shell would, without running one.
        split_command(line: String) -> Vec<String>;
        /// Adds a server. One that fails to start stays in the list with its reason.
        add_server(draft: ServerDraft) -> Id;
        /// Renames or changes a server.
        edit_server(id: Id, draft: ServerDraft) -> ();
        /// Turns a server on or off.
        set_enabled(id: Id, enabled: bool) -> ();
        /// Removes a server with its secrets and grants.
        remove_server(id: Id) -> ();
        /// Asks about whatever keeps a server or its tools from being used.
        review_server(id: Id) -> ();
        /// Stops a server and starts it again.
        restart_server(id: Id) -> ();
        /// Signs in to a remote server in the browser.
        sign_in(id: Id) -> ();
        /// Forgets a remote server's tokens.
        sign_out(id: Id) -> ();
        /// Corrects a tool's level.
        set_level(id: Id, tool: String, level: Level) -> ();
        /// Says which argument of a tool is its destination.
        set_destination(id: Id, tool: String, argument: Option<String>) -> ();
        /// Says whether a server cannot reach beyond this computer.
        set_contained(id: Id, contained: bool) -> ();
        /// Changes a local server's sandbox, or removes it.
        set_sandbox(id: Id, sandbox: Option<Sandbox>) -> ();

        /// A server's resources and templates.
        server_resources(id: Id) -> ResourceLists;
        /// Runs a tool, prompt or read by hand and gives its MCP result as JSON. `ticket` is any unique text.
        run_as_text(id: Id, ticket: String, run: Run) -> String;
        /// Cancels a run.
        cancel_run(ticket: String) -> ();

        /// The connected apps.
        apps() -> Vec<AppView>;
        /// Connects an app and gives what it launches. The token is shown this once.
        connect_app(name: String) -> Launcher;
        /// Renames an app or changes what it gets.
        edit_app(id: Id, name: String, settings: AppSettings) -> ();
        /// Withdraws an app's token and grants.
        disconnect_app(id: Id) -> ();
        /// The server lists of other apps on this computer.
        found_lists() -> Vec<FoundList>;
        /// Proposes the servers in these files, in one sheet.
        import_files(paths: Vec<String>) -> Imported;
        /// Proposes the servers in pasted text.
        import_text(text: String) -> Imported;
        /// Shows what `switch_over` would do to a found list.
        preview_switch(path: String) -> SwitchPreview;
        /// Imports a found list, connects its app, and points the app at Assent.
        switch_over(path: String) -> Imported;
        /// Gives the app its own servers back.
        undo_switch(path: String) -> ();

        /// The approved model endpoints.
        models() -> Vec<ModelView>;
        /// Adds a model endpoint, or changes the one with this id.
        save_model(id: Option<Id>, name: String, endpoint: Endpoint) -> Id;
        /// Removes a model endpoint with its key and grants.
        remove_model(id: Id) -> ();

        /// Up to `limit` matching grants, from `offset`.
        grants(filter: GrantFilter, offset: usize, limit: usize) -> GrantPage;
        /// Revokes every matching grant and says how many.
        revoke(filter: GrantFilter) -> usize;
        /// Recipients by classes.
        matrix() -> Matrix;
        /// Sets one cell of the matrix.
        set_class_rule(recipient: Recipient, class: Class, rule: ClassRule) -> ();

        /// Up to `limit` matching rows, newest first. `cursor` is the `next` of the page before.
        activity(filter: activity::Filter, cursor: Option<activity::Cursor>, limit: usize) -> activity::Page;
        /// The values to filter by.
        activity_choices() -> activity::Choices;
        /// Where data went in a period, busiest first.
        flows(period: activity::Period) -> Vec<activity::Flow>;
        /// What one recipient was sent.
        received(id: Id) -> activity::Received;
        /// Writes the matching rows to a file and says how many there were.
        export_activity(filter: activity::Filter, format: activity::Format, path: String) -> u64;
        /// Checks the log's chain for edited and removed rows.
        verify_activity() -> activity::Verification;
        /// Sets a log that cannot be opened aside, and starts a new one.
        reset_activity() -> ();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_typescript_is_up_to_date() {
        let mut script = TypeScript::default();
        MainCommand::describe(&mut script);
        PopupCommand::describe(&mut script);
        script.mention::<crate::Topic>();
        script.mention::<crate::Failure>();
        let path = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../ui/lib/generated/host.ts");
        assert!(script.refresh(&path).unwrap(), "it was not, and has been rewritten");
    }
}
