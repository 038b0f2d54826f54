//! Keeps the server list and the stored catalogues in step with memory.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use assent_consent::Id;
use assent_store::servers::{self, Entry};
use assent_store::{Profile, file};

use super::Catalogue;
use crate::core::{Core, Mode};
use crate::failure::blocking;
use crate::{Failure, client};

const CATALOGUE_FORMAT: u32 = 1;

fn catalogue_file(profile: &Profile, id: &Id) -> PathBuf {
    // An id can be typed into the server list, so it is not trusted to be a file name.
    profile.data_dir().join("catalogues").join(format!("{}.sealed", hex::encode(id.as_str())))
}

impl Core {
    /// Reads the server list. While it is damaged or missing, the approved servers stand in for it.
    pub async fn load_list(self: &Arc<Self>) -> Result<(), Failure> {
        let _listing = self.listing.lock().await;
        let profile = self.profile.clone();
        let loaded =
            blocking(move || profile.servers_file().exists().then(|| servers::load(&profile)).transpose())
                .await;
        self.report("list", loaded.as_ref().err());
        let loaded = loaded.ok().flatten();
        let stands_in = loaded.is_none();
        let mut list = loaded.unwrap_or_default();
        // One that was deleted from the file is turned off, and stays in view with its secrets until it is removed.
        for approved in self.world().trust.servers.values().map(|server| &server.entry) {
            if list.iter().all(|entry| entry.id != approved.id) {
                list.push(Entry { enabled: approved.enabled && stands_in, ..approved.clone() });
            }
        }
        self.change(|state| state.list = list);

        // A name, a time-out and "once per app" are no part of a server's identity, so they follow the file.
        let world = self.world();
        for server in &world.servers {
            let (entry, Some(approved)) = (&server.entry, &server.approved) else { continue };
            let old = &approved.entry;
            let turned_off = old.enabled && !entry.enabled;
            if turned_off
                || (&old.name, old.timeout_s, old.per_app) != (&entry.name, entry.timeout_s, entry.per_app)
            {
                // A failure shows as a standing problem.
                let _ = self.amend(|trust| trust.relabel(&server.id, entry)).await;
            }
        }
        Ok(())
    }

    /// Fails while the list is damaged, so that nothing is approved that could not be listed.
    pub(super) async fn check_list(&self) -> Result<(), Failure> {
        let profile = self.profile.clone();
        blocking(move || servers::load(&profile)).await.map(drop)
    }

    /// Lists `entries`, whose secrets the keychain holds by now.
    pub(super) async fn put_entries(self: &Arc<Self>, entries: Vec<Entry>) -> Result<(), Failure> {
        let mut list = Vec::new();
        self.change(|state| {
            for entry in &entries {
                match state.list.iter_mut().find(|listed| listed.id == entry.id) {
                    Some(listed) => *listed = entry.clone(),
                    None => state.list.push(entry.clone()),
                }
            }
            list = state.list.clone();
        });
        let (profile, kept) = (self.profile.clone(), self.mode == Mode::Kept);
        blocking(move || {
            if !profile.servers_file().exists() {
                return servers::save(&profile, &list);
            }
            // With no keychain to move it to, a secret that the user typed into the file stays there.
            let typed =
                servers::load(&profile)?.into_iter().filter(|old| old.transport != old.transport.masked());
            let typed: HashSet<_> = typed.filter(|_| !kept).map(|old| old.id).collect();
            entries
                .iter()
                .filter(|entry| !typed.contains(&entry.id))
                .try_for_each(|entry| servers::put(&profile, entry))
        })
        .await
    }

    pub(super) async fn remove_entry(self: &Arc<Self>, id: Id) -> Result<(), Failure> {
        self.change(|state| {
            state.list.retain(|entry| entry.id != id.as_str());
            state.catalogues.remove(&id);
        });
        let profile = self.profile.clone();
        blocking(move || {
            // What a server left in its private home is no reason to keep it listed.
            let _ = crate::launch::forget(&profile, id.as_str());
            file::remove(&catalogue_file(&profile, &id))?;
            servers::remove(&profile, id.as_str())
        })
        .await
    }

    /// A catalogue that cannot be read is listed again from its server, and its pins still hold.
    pub async fn load_catalogues(self: &Arc<Self>) -> Result<(), Failure> {
        let (core, Some(key)) = (self.clone(), self.sealing_key()) else { return Ok(()) };
        let catalogues = blocking(move || {
            let read = |id: &Id| {
                let catalogue = file::read_sealed(&catalogue_file(&core.profile, id), &key, CATALOGUE_FORMAT);
                Some((id.clone(), Arc::new(catalogue.ok()??)))
            };
            Ok::<HashMap<Id, Arc<Catalogue>>, Failure>(
                core.world().trust.servers.keys().filter_map(read).collect(),
            )
        })
        .await?;
        self.change(|state| state.catalogues = catalogues);
        Ok(())
    }

    /// Takes in what a server has just listed, and gives the hashes of its definitions.
    pub(super) async fn take_listing(
        self: &Arc<Self>,
        id: &Id,
        listed: client::Catalogue,
    ) -> HashSet<String> {
        let world = self.world();
        let Ok(server) = world.server(id) else { return HashSet::new() };
        let Some(approved) = &server.approved else { return HashSet::new() };
        let catalogue = Arc::new(server.catalogue.updated(listed, approved));
        let hashes = catalogue.items.iter().map(|item| item.hash.clone()).collect();
        if catalogue != server.catalogue {
            self.change(|state| _ = state.catalogues.insert(id.clone(), catalogue.clone()));
            if let Some(key) = self.sealing_key() {
                let path = catalogue_file(&self.profile, id);
                let saved =
                    blocking(move || file::write_sealed(&path, &key, CATALOGUE_FORMAT, &catalogue)).await;
                self.report("catalogues", saved.err());
            }
        }
        self.offer_review(id);
        hashes
    }
}
