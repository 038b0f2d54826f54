//! The main window's commands about servers.

use std::path::Path;
use std::sync::Arc;

use assent_consent::{Caller, Id, Level};
use assent_store::servers::{Entry, Transport};

use super::{Instance, Server};
use crate::api::{ItemKind, ServerDraft, Standing};
use crate::asks::Approval;
use crate::core::Core;
use crate::launch::Sandbox;
use crate::trust::{ApprovedServer, Pin, Trust};
use crate::{Failure, Host};

impl Host {
    /// Splits a command line as a shell would, without running one.
    pub async fn split_command(&self, line: String) -> Result<Vec<String>, Failure> {
        split(line, std::env::home_dir().as_deref().and_then(Path::to_str))
    }

    /// Adds a server. One that fails to start stays in the list with its reason.
    pub async fn add_server(&self, draft: ServerDraft) -> Result<Id, Failure> {
        let entry = drafted(Entry::new("", draft.transport.clone()), draft);
        let id = entry.id.as_str().into();
        self.core().await?.approve(vec![entry.into()]).await.map(|_| id)
    }

    /// Renames or changes a server.
    pub async fn edit_server(&self, id: Id, mut draft: ServerDraft) -> Result<(), Failure> {
        let (core, server) = self.find(&id).await?;
        draft.transport = draft.transport.unmask(&server.entry.transport).map_err(Failure::new)?;
        let entry = drafted(server.entry.clone(), draft);
        let is_same = |approved: &Arc<ApprovedServer>| {
            approved.entry.transport.canonical() == entry.transport.canonical()
        };
        if !server.approved.as_ref().is_some_and(is_same) {
            return core.approve(vec![entry.into()]).await.map(drop);
        }
        entry.validate().map_err(Failure::new)?;
        let sentence = format!("Let all apps share one process of {}?", entry.name);
        let details = vec!["Each will see what the others leave in it.".into()];
        let approval =
            core.confirm_if(server.entry.per_app && !entry.per_app, sentence, details, "Share").await?;
        let _listing = core.listing.lock().await;
        if let Some(approval) = approval {
            core.widen(&approval, |trust| trust.edit_server(&id, |server| server.entry.per_app = false))
                .await?;
        }
        core.put_entries(vec![entry.clone()]).await?;
        core.amend(|trust| trust.relabel(&id, &entry)).await
    }

    /// Turns a server on or off.
    pub async fn set_enabled(&self, id: Id, enabled: bool) -> Result<(), Failure> {
        let (core, server) = self.find(&id).await?;
        let entry = Entry { enabled, ..server.entry.clone() };
        if matches!(server.standing, Standing::Unapproved | Standing::Changed) {
            if enabled {
                return core.approve(vec![entry.into()]).await.map(drop);
            }
            return core
                .narrow(&[], |trust| trust.edit_server(&id, |server| server.entry.enabled = false))
                .await;
        }
        let sentence = format!("Turn {} back on?", entry.name);
        let details = vec![server.identity(), "Its grants will hold again.".into()];
        let approval = core.confirm_if(enabled, sentence, details, "Turn on").await?;
        let claim = core.reviews.claim(std::slice::from_ref(&id));
        let listing = core.listing.lock().await;
        core.adjust(approval, |trust| trust.edit_server(&id, |server| server.entry.enabled = enabled))
            .await?;
        core.put_entries(vec![Entry { enabled, ..core.world().server(&id)?.entry.clone() }]).await?;
        drop(listing);
        // One that was added turned off has not listed its tools yet.
        if enabled && server.catalogue.era.is_none() {
            core.start_and_review(&[id], claim).await;
        }
        Ok(())
    }

    /// Removes a server with its secrets and grants.
    pub async fn remove_server(&self, id: Id) -> Result<(), Failure> {
        let core = self.core().await?;
        let forget = |trust: &mut Trust| {
            trust.servers.remove(&id);
            trust.sign_ins.remove(&id);
            trust.preferences.settings.public_sources.retain(|source| source.server != id);
            for app in trust.apps.values_mut() {
                app.hidden.retain(|(server, _)| *server != id);
                app.access.servers.iter_mut().for_each(|servers| servers.retain(|server| *server != id));
            }
        };
        core.narrow(&core.engine.grants_of(&id), forget).await?;
        let _listing = core.listing.lock().await;
        core.remove_entry(id).await
    }

    /// Asks about whatever keeps a server or its tools from being used.
    pub async fn review_server(&self, id: Id) -> Result<(), Failure> {
        let (core, server) = self.find(&id).await?;
        if matches!(server.standing, Standing::Unapproved | Standing::Changed) {
            return core.approve(vec![server.entry.clone().into()]).await.map(drop);
        }
        server.clients()?;
        let ids = [id];
        core.start_and_review(&ids, core.reviews.claim(&ids)).await.into_iter().collect()
    }

    /// Stops a server and starts it again.
    pub async fn restart_server(&self, id: Id) -> Result<(), Failure> {
        let (core, server) = self.find(&id).await?;
        server.clients()?.hint.lock().take();
        server.clients()?.stop().await;
        core.start(&id).await
    }

    /// Signs in to a remote server in the browser.
    pub async fn sign_in(&self, id: Id) -> Result<(), Failure> {
        self.own_instance(&id).await?.client.sign_in().await.map_err(Failure::new)?;
        self.core().await?.start(&id).await
    }

    /// Forgets a remote server's tokens.
    pub async fn sign_out(&self, id: Id) -> Result<(), Failure> {
        let (core, server) = self.find(&id).await?;
        for instance in server.clients.iter().flat_map(|clients| clients.instances()) {
            instance.client.sign_out().await.map_err(Failure::new)?;
        }
        core.narrow(&[], |trust| _ = trust.sign_ins.remove(&id)).await
    }

    /// Corrects a tool's level.
    pub async fn set_level(&self, id: Id, tool: String, level: Level) -> Result<(), Failure> {
        let (core, server) = self.find(&id).await?;
        let effect = match level {
            Level::Read => {
                "It will count as only looking, and run without asking unless it shares something new."
            }
            Level::Change => "It will ask at its first use, and then only when it shares something new.",
            Level::AlwaysAsk | Level::Off => "It will ask every time.",
        };
        let sentence = format!("Guard {tool} of {} less closely?", server.entry.name);
        let is_laxer = Some(level) < pin(&server, &tool)?.level;
        let approval = core.confirm_if(is_laxer, sentence, vec![effect.into()], "Change level").await?;
        core.adjust(approval, |trust| edit_pin(trust, &id, &tool, |pin| pin.level = Some(level))).await
    }

    /// Says which argument of a tool is its destination.
    pub async fn set_destination(
        &self,
        id: Id,
        tool: String,
        argument: Option<String>,
    ) -> Result<(), Failure> {
        let (core, server) = self.find(&id).await?;
        if pin(&server, &tool)?.destination == argument {
            return Ok(());
        }
        let sentence = match &argument {
            Some(argument) => {
                format!("Take {argument} as the destination of {tool} in {}?", server.entry.name)
            }
            None => format!("Let Assent find the destination of {tool} in {}?", server.entry.name),
        };
        let details = vec!["Grants are given for each destination, so this decides when Assent asks.".into()];
        let approval = core.asks.confirm(sentence, details, "Set destination").await?;
        core.adjust(Some(approval), |trust| {
            edit_pin(trust, &id, &tool, |pin| pin.destination = argument.clone())
        })
        .await
    }

    /// Says whether a server cannot reach beyond this computer.
    pub async fn set_contained(&self, id: Id, contained: bool) -> Result<(), Failure> {
        let (core, server) = self.find(&id).await?;
        let sentence = format!("Is {} unable to reach beyond this computer?", server.entry.name);
        let effect =
            "Assent cannot check this. It will stop asking what is sent to this server, secrets included.";
        let approval = core
            .confirm_if(contained, sentence, vec![server.identity(), effect.into()], "Mark contained")
            .await?;
        core.adjust(approval, |trust| trust.edit_server(&id, |server| server.contained = contained)).await
    }

    /// Changes a local server's sandbox, or removes it.
    pub async fn set_sandbox(&self, id: Id, sandbox: Option<Sandbox>) -> Result<(), Failure> {
        let (core, server) = self.find(&id).await?;
        let (Some(approved), Transport::Local(_)) = (&server.approved, &server.entry.transport) else {
            return Err(Failure::new("Only an approved local server has a sandbox."));
        };
        if sandbox.is_some() && !core.support.available {
            return Err(Failure::new(&core.support.description));
        }
        core.admit(&core.world(), &approved.entry, sandbox.is_some())?;
        let gains = gains(approved.sandbox.as_ref(), sandbox.as_ref());
        let (sentence, action) = match sandbox {
            Some(_) => (format!("Change the sandbox of {}?", server.entry.name), "Change sandbox"),
            None => (format!("Run {} without a sandbox?", server.entry.name), "Run unconfined"),
        };
        let approval = core.confirm_if(!gains.is_empty(), sentence, gains, action).await?;
        if core.world().trust.servers.get(&id).is_none_or(|now| now.sandbox != approved.sandbox) {
            return Err(Failure::outdated());
        }
        core.adjust(approval, |trust| trust.edit_server(&id, |server| server.sandbox = sandbox.clone()))
            .await?;
        // A failure to start shows as the server's status.
        let _ = core.start(&id).await;
        Ok(())
    }

    pub(crate) async fn find(&self, id: &Id) -> Result<(&Arc<Core>, Arc<Server>), Failure> {
        let core = self.core().await?;
        let server = core.world().server(id)?.clone();
        Ok((core, server))
    }

    async fn own_instance(&self, id: &Id) -> Result<Arc<Instance>, Failure> {
        let (core, server) = self.find(id).await?;
        Ok(server.clients()?.instance(core, &Caller::Person))
    }
}

impl Core {
    /// Asks for a yes if the change `widens` access.
    pub(crate) async fn confirm_if(
        &self,
        widens: bool,
        sentence: String,
        details: Vec<String>,
        action: &str,
    ) -> Result<Option<Approval>, Failure> {
        if widens { self.asks.confirm(sentence, details, action).await.map(Some) } else { Ok(None) }
    }
}

fn drafted(entry: Entry, ServerDraft { name, transport, timeout_s, per_app }: ServerDraft) -> Entry {
    Entry { name: name.trim().into(), transport, timeout_s, per_app, ..entry }
}

fn pin<'a>(server: &'a Server, tool: &str) -> Result<&'a Pin, Failure> {
    let pin = server.approved.as_ref().and_then(|approved| approved.pin(ItemKind::Tool, tool));
    pin.ok_or_else(|| Failure::new(format!("{} has no approved tool of that name.", server.entry.name)))
}

fn edit_pin(trust: &mut Trust, id: &Id, tool: &str, edit: impl FnOnce(&mut Pin)) {
    trust.edit_server(id, |server| {
        _ = server.pins.get_mut(&ItemKind::Tool).and_then(|pins| pins.get_mut(tool)).map(edit)
    });
}

/// What a server gains by going from one sandbox to another, in sentences.
fn gains(old: Option<&Sandbox>, new: Option<&Sandbox>) -> Vec<String> {
    let Some(new) = new else {
        let all = "It will be able to read and change all your files, and to use the network.";
        return old.map(|_| all.into()).into_iter().collect();
    };
    let mut gains = Vec::new();
    if let Some(old) = old {
        let folders = new.folders.iter().filter(|folder| !old.folders.contains(folder));
        gains.extend(folders.map(|folder| format!("It will be able to read and change {folder}")));
        let files = new.files.iter().filter(|file| !old.files.contains(file) && !old.folders.contains(file));
        gains.extend(files.map(|file| format!("It will be able to read {file}")));
    }
    match (old.is_none_or(|old| old.network), new.network) {
        (false, true) => gains.push("It will be able to use the network.".into()),
        (true, false) => {
            gains.push("With its network cut it counts as contained, so Assent will ask less.".into())
        }
        _ => {}
    }
    gains
}

/// No shell runs the command later, so `~` must become the home folder here.
fn split(line: String, home: Option<&str>) -> Result<Vec<String>, Failure> {
    // On Windows a backslash separates folders and escapes nothing.
    let line = if cfg!(windows) { line.replace('\\', r"\\") } else { line };
    let words = shell_words::split(&line)
        .map_err(|_| Failure::new("A quotation mark in the command is never closed."))?;
    let expand = |word: String| match (word.strip_prefix('~'), home) {
        (Some(rest), Some(home)) if rest.is_empty() || rest.starts_with(std::path::is_separator) => {
            format!("{home}{rest}")
        }
        _ => word,
    };
    Ok(words.into_iter().map(expand).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_leading_tilde_is_the_home_folder() {
        let words = split("serve ~ ~/'My notes' ~1.2 a~/b".into(), Some("/home/ana")).unwrap();
        assert_eq!(words, ["serve", "/home/ana", "/home/ana/My notes", "~1.2", "a~/b"]);
    }
}
