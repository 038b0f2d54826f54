//! All chats of a profile, and the commands of the chat screen.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::Arc;

use assent_consent::{Caller, Id};
use assent_host::{Failure, Host, Offer};
use parking_lot::Mutex;
use serde_json::Value;
use tokio::sync::{OnceCell, broadcast};

use crate::api::{
    ChatEvent, ChatView, Draft, LocalEndpoint, MessageView, Prompt, PromptArgument, Setup, Summary,
};
use crate::chat::Chat;
use crate::content::items;
use crate::provider::{self, Providers, Target};
use crate::shelf::{Head, Shelf};
use crate::turn::Turn;
use crate::{blocking, transcript};

/// How many idle chats stay in memory when they are also on disk.
const KEPT_OPEN: usize = 4;

/// A profile's chats. Like the [`Host`], it is used from the host's runtime.
#[derive(Clone)]
pub struct Chats(Arc<Shared>);

struct Shared {
    host: Host,
    key: Option<[u8; 32]>,
    providers: Arc<Providers>,
    events: broadcast::Sender<ChatEvent>,
    library: OnceCell<Library>,
    drafts: Mutex<HashMap<Id, String>>,
}

struct Library {
    /// There is none without a keychain.
    shelf: Option<Shelf>,
    /// Of the chats that are not open.
    heads: Mutex<HashMap<Id, Head>>,
    /// The one used last is at the end.
    open: Mutex<Vec<Arc<Chat>>>,
}

impl Library {
    /// Every chat that has had a message, the latest first.
    fn heads(&self) -> Vec<(Id, Head)> {
        let mut heads: Vec<_> = self.heads.lock().clone().into_iter().collect();
        let open = self.open.lock();
        let open = open.iter().map(|chat| (chat.id.clone(), chat.state().head.clone()));
        heads.extend(open.filter(|(_, head)| head.updated != 0));
        heads.sort_by_key(|(id, head)| (Reverse(head.updated), id.clone()));
        heads
    }

    fn find(&self, id: &Id) -> Option<Arc<Chat>> {
        self.open.lock().iter().find(|chat| chat.id == *id).cloned()
    }

    /// Makes this the chat used last, and puts away those that are idle, saved and least recent.
    fn keep(&self, chat: &Arc<Chat>) {
        let (mut heads, mut open) = (self.heads.lock(), self.open.lock());
        heads.remove(&chat.id);
        open.retain(|other| other.id != chat.id);
        open.push(chat.clone());
        let older = if self.shelf.is_some() { open.len().saturating_sub(KEPT_OPEN) } else { 0 };
        let is_idle = |chat: &mut Arc<Chat>| {
            let state = chat.state();
            Arc::strong_count(chat) == 1 && state.unsaved.is_none() && state.head.updated != 0
        };
        for chat in open.extract_if(..older, is_idle) {
            heads.insert(chat.id.clone(), chat.state().head.clone());
        }
    }
}

impl Chats {
    /// The chats of the host's profile, sealed with its keychain key. Nothing is read until it is needed.
    pub fn new(host: Host) -> Self {
        Self::sealed_with(host, None)
    }

    /// The same under another key, if one is given.
    pub fn sealed_with(host: Host, key: Option<[u8; 32]>) -> Self {
        Self(Arc::new(Shared {
            host,
            key,
            providers: Arc::default(),
            events: broadcast::Sender::new(1024),
            library: OnceCell::new(),
            drafts: Mutex::default(),
        }))
    }

    /// Follows the changes to every chat.
    pub fn events(&self) -> broadcast::Receiver<ChatEvent> {
        self.0.events.subscribe()
    }

    async fn library(&self) -> Result<&Library, Failure> {
        let read = || async {
            let key = self.0.key.or(self.0.host.sealing_key().await?);
            let shelf = key.map(|key| Shelf::new(self.0.host.profile(), key));
            let reader = shelf.clone();
            let heads = blocking(move || reader.map_or(Ok(Vec::new()), |shelf| shelf.heads())).await?;
            // Loading the system's certificates takes longer than a first token may wait.
            let providers = self.0.providers.clone();
            tokio::spawn(async move { providers.prepare().await });
            Ok(Library { shelf, heads: Mutex::new(heads.into_iter().collect()), open: Mutex::default() })
        };
        self.0.library.get_or_try_init(read).await
    }

    async fn chat(&self, id: &Id) -> Result<Arc<Chat>, Failure> {
        let library = self.library().await?;
        let is_shelved = || library.heads.lock().contains_key(id);
        let mut stored = None;
        if let Some(shelf) = library.shelf.clone().filter(|_| is_shelved()) {
            let id = id.clone();
            stored = Some(blocking(move || shelf.read(&id)).await?);
        }
        // Another command may have opened or deleted it meanwhile.
        let read = |stored| Chat::new(id.clone(), stored, library.shelf.clone(), self.0.events.clone());
        let chat = library.find(id).or_else(|| stored.filter(|_| is_shelved()).map(read)).ok_or_else(gone)?;
        library.keep(&chat);
        Ok(chat)
    }

    async fn turn(&self, id: &Id) -> Result<Turn, Failure> {
        Turn::begin(&self.0.host, &self.0.providers, self.chat(id).await?).await
    }

    /// The chats that hold every word of `search`, the latest first.
    pub async fn list(&self, search: String) -> Result<Vec<Summary>, Failure> {
        let library = self.library().await?;
        let summary = |(id, head): (Id, Head), excerpt| Summary {
            id,
            title: head.title,
            updated: head.updated,
            excerpt,
        };
        let (heads, words) = (library.heads(), transcript::words(&search));
        if words.is_empty() {
            return Ok(heads.into_iter().map(|head| summary(head, None)).collect());
        }
        let open: HashMap<_, _> =
            library.open.lock().iter().map(|chat| (chat.id.clone(), chat.state().messages.clone())).collect();
        let shelf = library.shelf.clone();
        let matching = move |(id, head): (Id, Head)| {
            let stored = || Some(shelf.as_ref()?.read(&id).ok()?.1);
            let excerpt = transcript::find(&words, &head.title, &open.get(&id).cloned().or_else(stored)?)?;
            Some(summary((id, head), excerpt))
        };
        blocking(move || Ok(heads.into_iter().filter_map(matching).collect())).await
    }

    /// A chat with no messages yet, set up like the latest.
    pub async fn start(&self) -> Result<Id, Failure> {
        let library = self.library().await?;
        let blank = library.open.lock().iter().find(|chat| chat.state().head.updated == 0).cloned();
        let chat = blank.unwrap_or_else(|| {
            let setup = library.heads().into_iter().next().map(|(_, head)| head.setup).unwrap_or_default();
            let empty = (Head { setup, ..Head::default() }, Vec::new());
            Chat::new(assent_store::random_id().into(), empty, library.shelf.clone(), self.0.events.clone())
        });
        library.keep(&chat);
        Ok(chat.id.clone())
    }

    /// A chat with its latest messages.
    pub async fn open(&self, id: Id) -> Result<ChatView, Failure> {
        let chat = self.chat(&id).await?;
        Ok(chat.view(self.0.drafts.lock().get(&id).cloned().unwrap_or_default()))
    }

    /// A page of the messages before this index.
    pub async fn earlier(&self, id: Id, before: usize) -> Result<Vec<MessageView>, Failure> {
        Ok(self.chat(&id).await?.state().page_before(before))
    }

    /// Chooses a chat's model and servers.
    pub async fn set_up(&self, id: Id, mut setup: Setup) -> Result<(), Failure> {
        let chat = self.chat(&id).await?;
        if chat.state().cancel.is_some() {
            return Err(Failure::new("Stop the reply before you change the model or the servers."));
        }
        setup.model = setup.model.trim().into();
        chat.update(|state| {
            // What did not fit one model may fit the next.
            if (&setup.endpoint, &setup.model) != (&state.head.setup.endpoint, &state.head.setup.model) {
                (state.head.first, state.problem) = (0, None);
            }
            state.head.setup = setup;
        });
        chat.save().await;
        Ok(())
    }

    /// Remembers what is typed and not yet sent, until Assent quits.
    pub async fn keep_draft(&self, id: Id, text: String) -> Result<(), Failure> {
        self.0.drafts.lock().insert(id, text);
        Ok(())
    }

    /// Adds a message and starts the model's turn. It returns once the message is on disk.
    pub async fn send(&self, id: Id, draft: Draft) -> Result<(), Failure> {
        let mut turn = self.turn(&id).await?;
        turn.compose(draft).await?;
        self.0.drafts.lock().remove(&id);
        let chat = turn.chat.clone();
        tokio::spawn(turn.run(None));
        // The model's request goes out first.
        tokio::task::yield_now().await;
        chat.save().await;
        Ok(())
    }

    /// Ends the turn, with its calls and questions.
    pub async fn stop(&self, id: Id) -> Result<(), Failure> {
        self.chat(&id).await?.stop();
        Ok(())
    }

    /// Asks the model again, in place of a last reply that called no tool.
    pub async fn retry(&self, id: Id) -> Result<(), Failure> {
        self.turn(&id).await?.again()
    }

    /// Stops showing the model the older half of what it sees, and asks it again.
    pub async fn shorten(&self, id: Id) -> Result<(), Failure> {
        let turn = self.turn(&id).await?;
        turn.shorten()?;
        turn.again()
    }

    /// Gives a chat a title.
    pub async fn rename(&self, id: Id, title: String) -> Result<(), Failure> {
        let (chat, title) = (self.chat(&id).await?, transcript::title(&title));
        if title.is_empty() {
            return Err(Failure::new("Give the chat a title."));
        }
        chat.update(|state| state.head.title = title);
        chat.save().await;
        Ok(())
    }

    /// Writes a chat to a file, as plain Markdown.
    pub async fn export(&self, id: Id, path: String) -> Result<(), Failure> {
        let chat = self.chat(&id).await?;
        let (title, messages) = {
            let state = chat.state();
            (state.head.title.clone(), state.messages.clone())
        };
        let text = move || transcript::markdown(&title, &messages);
        blocking(move || {
            assent_store::file::replace(path.as_ref(), text().as_bytes(), None).map_err(Failure::new)
        })
        .await
    }

    /// Removes a chat, with the grants that were given for it.
    pub async fn delete(&self, id: Id) -> Result<(), Failure> {
        let library = self.library().await?;
        let (open, is_shelved) = (library.find(&id), library.heads.lock().contains_key(&id));
        if open.is_none() && !is_shelved {
            return Err(gone());
        }
        let mut held = None;
        if let Some(chat) = &open {
            chat.stop();
            held = Some((chat.clearance.lock().await, chat.shelf.lock().await));
        }
        if let Some(shelf) = library.shelf.clone() {
            let id = id.clone();
            blocking(move || shelf.remove(&id)).await?;
        }
        if let Some((_, shelf)) = &mut held {
            **shelf = None;
        }
        library.heads.lock().remove(&id);
        library.open.lock().retain(|chat| chat.id != id);
        self.0.drafts.lock().remove(&id);
        self.0.host.forget_chat(&id).await
    }

    /// The prompts of a chat's servers.
    pub async fn prompts(&self, id: Id) -> Result<Vec<Prompt>, Failure> {
        let setup = self.chat(&id).await?.state().head.setup.clone();
        let Some(model) = setup.endpoint.clone() else { return Ok(Vec::new()) };
        let offer = offer(&self.0.host, &Caller::Chat { chat: id, model }, &setup).await?;
        let text = |value: &Value, field: &str| value[field].as_str().unwrap_or_default().to_owned();
        let argument = |argument: &Value| PromptArgument {
            name: text(argument, "name"),
            description: text(argument, "description"),
            required: argument["required"] == true,
        };
        let prompt = |prompt: &Value| Prompt {
            name: text(prompt, "name"),
            description: text(prompt, "description"),
            arguments: items(&prompt["arguments"]).iter().map(argument).collect(),
        };
        Ok(offer.prompts.iter().map(prompt).collect())
    }

    /// The models that an approved endpoint says it has.
    pub async fn model_names(&self, endpoint: Id) -> Result<Vec<String>, Failure> {
        self.0.providers.model_names(&Target::of(&self.0.host, &endpoint).await?).await
    }

    /// Looks for model servers on their usual loopback ports.
    pub async fn find_local(&self) -> Result<Vec<LocalEndpoint>, Failure> {
        Ok(provider::find_on(&provider::USUAL_PORTS).await)
    }

    /// Ends every turn, and waits until what was said is on disk.
    pub async fn shut_down(&self) {
        let open = self.0.library.get().map(|library| library.open.lock().clone()).unwrap_or_default();
        open.iter().for_each(|chat| chat.stop());
        for chat in open {
            drop(chat.clearance.lock().await);
        }
    }
}

/// What the chat's own servers offer.
pub(crate) async fn offer(host: &Host, caller: &Caller, setup: &Setup) -> Result<Arc<Offer>, Failure> {
    Ok(match &setup.servers {
        Some(servers) => Arc::new(host.offer_of(caller, servers).await?),
        None => host.offer(caller).await?,
    })
}

fn gone() -> Failure {
    Failure::new("That chat is no longer there.")
}
