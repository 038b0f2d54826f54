//! Chats on disk: a folder each, with a sealed head and sealed pages of messages.
//!
//! A file is replaced in one step and pages are written in order, so a crash leaves an earlier state of
//! the chat. A new message rewrites only its own page.

use std::fs;
use std::io::ErrorKind;
use std::path::PathBuf;

use assent_consent::Id;
use assent_host::Failure;
use assent_store::{Profile, file};
use serde::{Deserialize, Serialize};

use crate::api::{CardState, Setup};
use crate::message::{Message, Role, fault};

const VERSION: u32 = 1;
/// Messages in a page. This is part of the format.
pub const PAGE: usize = 16;

/// All of a chat but its messages.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Head {
    pub title: String,
    pub updated: i64,
    pub setup: Setup,
    /// The first message that the model is shown.
    pub first: usize,
}

/// Every method blocks.
#[derive(Clone)]
pub struct Shelf {
    folder: PathBuf,
    key: [u8; 32],
}

impl Shelf {
    pub fn new(profile: &Profile, key: [u8; 32]) -> Self {
        Self { folder: profile.data_dir().join("chats"), key }
    }

    /// The seal covers a file's name, so the id in it keeps one chat's page out of another chat.
    fn path(&self, id: &Id, part: impl std::fmt::Display) -> PathBuf {
        self.folder.join(id.as_str()).join(format!("{id}.{part}"))
    }

    /// Every chat. One that does not open is listed too, so that the user can see why and delete it.
    pub fn heads(&self) -> Result<Vec<(Id, Head)>, Failure> {
        let ids = names(&self.folder)?.into_iter().filter(|name| name.bytes().all(|b| b.is_ascii_hexdigit()));
        let unreadable = || Head { title: "A chat that cannot be opened".into(), ..Head::default() };
        let head = |id: Id| Some((id.clone(), self.head(&id).unwrap_or_else(|_| Some(unreadable()))?));
        Ok(ids.map(Id::from).filter_map(head).collect())
    }

    fn head(&self, id: &Id) -> Result<Option<Head>, Failure> {
        file::read_sealed(&self.path(id, "head"), &self.key, VERSION).map_err(Failure::new)
    }

    pub fn read(&self, id: &Id) -> Result<(Head, Vec<Message>), Failure> {
        let folder = self.folder.join(id.as_str());
        let gap = || Failure::new(format!("A file of this chat is missing from {}.", folder.display()));
        let head = self.head(id)?.ok_or_else(gap)?;
        let number = |name: &String| name.strip_prefix(id.as_str())?.strip_prefix('.')?.parse::<usize>().ok();
        let mut numbers: Vec<_> = names(&folder)?.iter().filter_map(number).collect();
        numbers.sort_unstable();
        let mut messages = Vec::new();
        for number in numbers {
            let page: Option<Vec<Message>> =
                file::read_sealed(&self.path(id, number), &self.key, VERSION).map_err(Failure::new)?;
            let page = page.unwrap_or_default();
            if !page.is_empty() && number.checked_mul(PAGE) != Some(messages.len()) {
                return Err(gap());
            }
            messages.extend(page);
        }
        messages.iter_mut().for_each(end_if_running);
        Ok((head, messages))
    }

    /// Writes the head and these pages, which are in ascending order.
    pub fn write(&self, id: &Id, head: &Head, pages: &[(usize, Vec<Message>)]) -> Result<(), Failure> {
        file::write_sealed(&self.path(id, "head"), &self.key, VERSION, head).map_err(Failure::new)?;
        pages.iter().try_for_each(|(number, page)| {
            file::write_sealed(&self.path(id, number), &self.key, VERSION, page).map_err(Failure::new)
        })
    }

    pub fn remove(&self, id: &Id) -> Result<(), Failure> {
        let folder = self.folder.join(id.as_str());
        match fs::remove_dir_all(&folder) {
            Err(error) if error.kind() != ErrorKind::NotFound => {
                Err(Failure::new(format!("Cannot remove {}: {error}", folder.display())))
            }
            _ => Ok(()),
        }
    }
}

fn names(folder: &std::path::Path) -> Result<Vec<String>, Failure> {
    match fs::read_dir(folder) {
        Ok(entries) => {
            Ok(entries.flatten().filter_map(|entry| entry.file_name().into_string().ok()).collect())
        }
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(Vec::new()),
        Err(error) => Err(Failure::new(format!("Cannot read {}: {error}", folder.display()))),
    }
}

/// A call that was open when Assent ended is never sent again.
fn end_if_running(message: &mut Message) {
    if let Role::Card { card, .. } = &mut message.role
        && card.state == CardState::Running
    {
        card.state = CardState::Stopped;
        message.body = fault("Assent was closed before this call ended. It may have run.").into();
    }
}
