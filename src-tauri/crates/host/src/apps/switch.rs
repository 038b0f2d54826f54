//! Imports other apps' server lists, and points those apps at Assent.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use assent_store::apps::{self, App, AppsError, Found, Launch, List, Machine, Plan, Preview};
use serde_json::{Map, Value, json};

use crate::api::{Answer, Ask, FoundList, Imported, Launcher, Party, PartyKind, SwitchPreview};
use crate::core::Core;
use crate::failure::blocking;
use crate::servers::{Fate, Proposal};
use crate::{Failure, Host, now};

/// Works on this computer's files, off the runtime's thread.
async fn on_machine<T: Send + 'static>(
    work: impl FnOnce(&Machine) -> Result<T, AppsError> + Send + 'static,
) -> Result<T, Failure> {
    blocking(move || work(&Machine::current().map_err(Failure::new)?).map_err(Failure::new)).await
}

async fn find() -> Result<Vec<Found>, Failure> {
    on_machine(|machine| Ok(apps::find(machine))).await
}

fn app_of(found: &[Found], path: &str) -> Result<App, Failure> {
    let app = found.iter().find(|found| found.path == Path::new(path)).map(|found| found.app);
    app.ok_or_else(|| Failure::new("No app that Assent knows has that file."))
}

/// The app that `path` belongs to, with the servers of all its files.
async fn lists_of(path: String) -> Result<(App, List), Failure> {
    let found = find().await?;
    let app = app_of(&found, &path)?;
    let lists = found.into_iter().filter(|found| found.app == app).map(|found| found.list);
    Ok((app, apps::merge(lists.collect::<Result<Vec<_>, _>>().map_err(Failure::new)?)))
}

fn launch(Launcher { command, args, env }: Launcher) -> Launch {
    Launch { command, args, env }
}

impl Host {
    /// The server lists of other apps on this computer.
    pub async fn found_lists(&self) -> Result<Vec<FoundList>, Failure> {
        let core = self.core().await?.clone();
        on_machine(move |machine| {
            let backups =
                core.sealing_key().map(|key| apps::backups(&core.profile, &key)).unwrap_or_default();
            let view = |found: Found| FoundList {
                app: found.app.name().into(),
                path: found.path.display().to_string(),
                servers: found
                    .list
                    .iter()
                    .flat_map(|list| &list.servers)
                    .map(|s| s.entry.name.clone())
                    .collect(),
                connected: found.list.as_ref().is_ok_and(|list| list.connected),
                undo: backups.iter().any(|backup| backup.app == found.app),
                problem: found.list.err().map(|error| error.to_string()),
            };
            Ok(apps::find(machine).into_iter().map(view).collect())
        })
        .await
    }

    /// Proposes the servers in these files, in one sheet.
    pub async fn import_files(&self, paths: Vec<String>) -> Result<Imported, Failure> {
        let read = move |machine: &Machine| paths.iter().map(|path| apps::read(path, machine)).collect();
        let lists: Vec<_> = on_machine(read).await?;
        Ok(self.core().await?.import_list(&apps::merge(lists)).await?.0)
    }

    /// Proposes the servers in pasted text.
    pub async fn import_text(&self, text: String) -> Result<Imported, Failure> {
        let list = on_machine(move |machine| apps::parse(&text, machine)).await?;
        Ok(self.core().await?.import_list(&list).await?.0)
    }

    /// Shows what [`Host::switch_over`] would do.
    pub async fn preview_switch(&self, path: String) -> Result<SwitchPreview, Failure> {
        let (app, list) = lists_of(path).await?;
        let launch = launch(self.launcher(assent_store::servers::MASK.into())?);
        let files =
            on_machine(move |machine| Ok(Plan::new(machine, app, &list.servers, &launch)?.preview())).await?;
        let join = |text: fn(&Preview) -> &str| {
            files.iter().map(|file| format!("{}\n{}\n", file.path, text(file))).collect::<Vec<_>>().join("\n")
        };
        Ok(SwitchPreview { before: join(|file| &file.before), after: join(|file| &file.after) })
    }

    /// Imports an app's servers, connects it, and puts Assent in the place of those that now work here.
    pub async fn switch_over(&self, path: String) -> Result<Imported, Failure> {
        let core = self.core().await?.clone();
        let no_keychain =
            || Failure::new("Without a keychain, Assent cannot take over an app's servers and secrets.");
        let key = core.sealing_key().ok_or_else(no_keychain)?;
        let (app, list) = lists_of(path).await?;
        let (imported, fates) = core.import_list(&list).await?;
        if !fates.is_empty() && fates.iter().all(|fate| matches!(fate, Fate::Declined)) {
            return Err(Failure::Declined);
        }
        let launcher = self.connect_app(app.name().into()).await?;
        let (caller, world) = (self.caller_for(&launcher.env[super::TOKEN]).await?, core.world());
        let given: Vec<_> = world.servers_of(&caller)?.collect();
        let moved = list.servers.into_iter().zip(fates).filter(|(server, fate)| {
            let (Fate::Added(id) | Fate::Known(id)) = fate else { return false };
            given.iter().any(|ours| ours.id == *id && (ours.clients.is_some() || !server.entry.enabled))
        });
        let (moved, launch): (Vec<_>, _) = (moved.map(|(server, _)| server).collect(), launch(launcher));
        on_machine(move |machine| {
            Plan::new(machine, app, &moved, &launch)?.apply(&core.profile, &key, now())
        })
        .await?;
        Ok(imported)
    }

    /// Gives the app its own servers back, and disconnects it if it then no longer launches Assent.
    pub async fn undo_switch(&self, path: String) -> Result<(), Failure> {
        let core = self.core().await?.clone();
        let (world, app) = (core.world(), app_of(&find().await?, &path)?);
        on_machine(move |_| {
            let (key, backup) = core.latest_backup(app).ok_or(AppsError::NoBackup)?;
            apps::undo(&core.profile, &key, &backup)
        })
        .await?;
        let is_connected =
            |found: &Found| found.app == app && found.list.as_ref().is_ok_and(|list| list.connected);
        let connected = world.trust.apps.iter().find(|(_, connected)| connected.name == app.name());
        match connected {
            Some((id, _)) if !find().await?.iter().any(is_connected) => self.disconnect_app(id.clone()).await,
            _ => Ok(()),
        }
    }

    /// Proposes servers that were read from a list. What only the user can fill in is asked for first.
    pub async fn import(&self, proposals: Vec<Proposal>) -> Result<Imported, Failure> {
        Ok(self.core().await?.import(proposals).await?.0)
    }
}

impl Core {
    /// The key and the id of the backup from this app's last switch-over. This blocks.
    fn latest_backup(&self, app: App) -> Option<([u8; 32], String)> {
        let key = self.sealing_key()?;
        apps::backups(&self.profile, &key)
            .into_iter()
            .find(|backup| backup.app == app)
            .map(|backup| (key, backup.id))
    }

    /// Takes Assent's entry out of the list of a disconnected app, if a switch-over put it there.
    pub(super) async fn leave_list(self: &Arc<Self>, name: &str) -> Result<(), Failure> {
        let (core, Some(app)) = (self.clone(), App::from_name(name)) else { return Ok(()) };
        on_machine(move |machine| {
            core.latest_backup(app).map_or(Ok(false), |_| apps::disconnect(machine, app))
        })
        .await
        .map(drop)
    }

    async fn import_list(self: &Arc<Self>, list: &List) -> Result<(Imported, Vec<Fate>), Failure> {
        let (mut imported, fates) = self.import(list.servers.iter().map(Proposal::from).collect()).await?;
        imported
            .skipped
            .extend(list.skipped.iter().map(|skipped| format!("{}: {}", skipped.name, skipped.reason)));
        Ok((imported, fates))
    }

    async fn import(
        self: &Arc<Self>,
        mut proposals: Vec<Proposal>,
    ) -> Result<(Imported, Vec<Fate>), Failure> {
        for proposal in proposals.iter_mut().filter(|proposal| !proposal.missing.is_empty()) {
            let answers = self.ask_for_missing(proposal).await?;
            proposal.fill(&answers);
        }
        let names: Vec<_> = proposals.iter().map(|proposal| proposal.entry.name.clone()).collect();
        let fates = self.propose(proposals).await?;
        let mut imported = Imported::default();
        for (name, fate) in names.into_iter().zip(&fates) {
            match fate {
                Fate::Added(_) => imported.added.push(name),
                Fate::Known(_) => imported.known.push(name),
                Fate::Declined => imported.declined.push(name),
                Fate::Skipped(reason) => imported.skipped.push(format!("{name}: {reason}")),
                Fate::Unready(reason) => {
                    imported.failed.push(format!("{name}: {reason}"));
                    imported.added.push(name);
                }
            }
        }
        Ok((imported, fates))
    }

    async fn ask_for_missing(&self, proposal: &Proposal) -> Result<BTreeMap<String, String>, Failure> {
        let field = |label| json!({ "type": "string", "title": label, "writeOnly": true });
        let fields: Map<_, _> =
            proposal.missing.iter().map(|(placeholder, label)| (placeholder.clone(), field(label))).collect();
        let ask = Ask::Form {
            server: Party { kind: PartyKind::Server, name: proposal.entry.name.clone(), identity: None },
            message: "Its entry leaves these values open. They are kept in the keychain. \
                Leave one empty to add the server turned off."
                .into(),
            schema: json!({ "type": "object", "properties": fields }),
        };
        let Answer::Form { content: Value::Object(content) } = self.asks.put(ask).await?.0 else {
            return Ok(BTreeMap::new());
        };
        let answers =
            content.into_iter().filter_map(|(name, value)| Some((name, value.as_str()?.to_owned())));
        Ok(answers.filter(|(_, value)| !value.is_empty()).collect())
    }
}
