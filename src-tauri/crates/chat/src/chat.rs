//! One open chat. Each change to it is announced to the screen and noted for the next save.

use std::collections::BTreeSet;
use std::sync::Arc;

use assent_consent::Id;
use parking_lot::{Mutex, MutexGuard};
use tokio::sync::broadcast;
use tokio_util::sync::CancellationToken;

use crate::api::{ChatChange, ChatEvent, ChatStatus, ChatView, MessageView, Problem};
use crate::blocking;
use crate::clearance::Clearance;
use crate::message::Message;
use crate::shelf::{Head, PAGE, Shelf};

/// How many messages the screen gets at a time.
const SHOWN: usize = 30;

pub struct Chat {
    pub id: Id,
    /// Held for as long as a turn runs.
    pub clearance: Arc<tokio::sync::Mutex<Clearance>>,
    state: Mutex<State>,
    /// Held during a save. It is empty without a keychain, and once the chat is deleted.
    pub shelf: tokio::sync::Mutex<Option<Shelf>>,
    events: broadcast::Sender<ChatEvent>,
}

#[derive(Default)]
pub struct State {
    pub head: Head,
    pub messages: Vec<Message>,
    /// Stops the turn that is running.
    pub cancel: Option<CancellationToken>,
    pub problem: Option<Problem>,
    pub unsaved: Option<String>,
    revision: u64,
    stale_pages: BTreeSet<usize>,
}

impl State {
    fn status(&self) -> ChatStatus {
        ChatStatus {
            title: self.head.title.clone(),
            setup: self.head.setup.clone(),
            length: self.messages.len(),
            first: self.head.first,
            running: self.cancel.is_some(),
            problem: self.problem.clone(),
            unsaved: self.unsaved.clone(),
        }
    }

    pub fn page_before(&self, end: usize) -> Vec<MessageView> {
        let end = end.min(self.messages.len());
        (end.saturating_sub(SHOWN)..end).map(|index| self.messages[index].view(index)).collect()
    }

    /// Has the next save write this message.
    pub fn touch(&mut self, index: usize) {
        self.stale_pages.insert(index / PAGE);
    }
}

impl Chat {
    pub fn new(
        id: Id,
        (head, messages): (Head, Vec<Message>),
        shelf: Option<Shelf>,
        events: broadcast::Sender<ChatEvent>,
    ) -> Arc<Self> {
        // Starting from the clock keeps revisions growing when a chat is put away and read again.
        let revision = assent_host::now().unsigned_abs() * 1000;
        let state = Mutex::new(State { head, messages, revision, ..State::default() });
        Arc::new(Self { id, clearance: Arc::default(), state, shelf: shelf.into(), events })
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock()
    }

    pub fn view(&self, draft: String) -> ChatView {
        let state = self.state();
        let messages = state.page_before(state.messages.len());
        ChatView { revision: state.revision, status: state.status(), draft, messages }
    }

    fn announce(&self, state: &mut State, change: ChatChange) {
        state.revision += 1;
        let _ = self.events.send(ChatEvent { chat: self.id.clone(), revision: state.revision, change });
    }

    /// Changes anything but the messages.
    pub fn update(&self, change: impl FnOnce(&mut State)) {
        let mut state = self.state();
        change(&mut state);
        let status = state.status();
        self.announce(&mut state, ChatChange::Status { status });
    }

    /// Adds a message, and gives its index.
    pub fn push(&self, message: Message) -> usize {
        let index = {
            let mut state = self.state();
            state.head.updated = assent_host::now();
            state.messages.push(message);
            state.messages.len() - 1
        };
        self.edit(index, |_| {});
        index
    }

    pub fn edit(&self, index: usize, change: impl FnOnce(&mut Message)) {
        let mut state = self.state();
        change(&mut state.messages[index]);
        state.touch(index);
        let message = state.messages[index].view(index);
        self.announce(&mut state, ChatChange::Message { message });
    }

    /// Adds text to the reply that is the last message.
    pub fn extend(&self, text: String) {
        let mut state = self.state();
        let index = state.messages.len() - 1;
        if let serde_json::Value::String(all) = &mut Arc::make_mut(&mut state.messages[index].body)["text"] {
            all.push_str(&text);
        }
        state.touch(index);
        self.announce(&mut state, ChatChange::Text { text });
    }

    /// Takes the last message away.
    pub fn pop(&self) -> Option<Message> {
        let mut last = None;
        self.update(|state| {
            last = state.messages.pop();
            state.touch(state.messages.len());
        });
        last
    }

    /// Writes what has changed. After a failure the chat stays in memory, says so, and tries at the next save.
    pub async fn save(&self) {
        let saving = self.shelf.lock().await;
        let Some(shelf) = saving.clone() else { return };
        let (head, stale, pages) = {
            let mut state = self.state();
            if state.head.updated == 0 {
                return;
            }
            let stale = std::mem::take(&mut state.stale_pages);
            let page = |number: &usize| {
                (*number, state.messages.chunks(PAGE).nth(*number).unwrap_or_default().to_vec())
            };
            let pages: Vec<_> = stale.iter().map(page).collect();
            (state.head.clone(), stale, pages)
        };
        let id = self.id.clone();
        let unsaved =
            blocking(move || shelf.write(&id, &head, &pages)).await.err().map(|why| why.to_string());
        if unsaved.is_some() {
            self.state().stale_pages.extend(stale);
        }
        if self.state().unsaved != unsaved {
            self.update(|state| state.unsaved = unsaved);
        }
    }

    /// Ends the turn, if one is running.
    pub fn stop(&self) {
        self.state().cancel.iter().for_each(CancellationToken::cancel);
    }
}
