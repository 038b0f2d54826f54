//! Outside apps: connecting them, what each gets, and taking over their server lists.

mod switch;

use std::collections::BTreeSet;

use assent_consent::{Caller, Id, ReaderFacts};
use assent_detect::Class;
use sha2::{Digest, Sha256};

use crate::api::{Answer, AppAccess, AppSettings, AppView, Ask, ItemKind, Launcher, Named};
use crate::core::World;
use crate::trust::{App, Trust};
use crate::{Failure, Host, now};

/// Many apps give up after 60 seconds, progress or not.
pub(crate) const HOLD_S: u32 = 45;
const LONGEST_HOLD_S: u32 = 3_600;
const TOKEN: &str = "ASSENT_TOKEN";
const LONGEST_NAME: usize = 100;

impl Host {
    /// The app that was issued `token`.
    pub async fn caller_for(&self, token: &str) -> Result<Caller, Failure> {
        let (world, hash) = (self.core().await?.world(), hash(token));
        let app = world.trust.apps.iter().find(|(_, app)| app.tokens.contains(&hash));
        app.map(|(id, _)| Caller::App { id: id.clone() }).ok_or_else(|| {
            Failure::new(
                "Assent does not know this app's token. Connect it again with `assent connect NAME --print`.",
            )
        })
    }

    /// The connected apps.
    pub async fn apps(&self) -> Result<Vec<AppView>, Failure> {
        let world = self.core().await?.world();
        let view = |(id, app): (&Id, &App)| {
            Ok(AppView {
                id: id.clone(),
                name: app.name.clone(),
                settings: AppSettings {
                    access: app.access.clone(),
                    hidden_tools: world
                        .tools()
                        .filter(|(tool, _)| app.hidden.contains(tool))
                        .map(|(_, name)| name.into())
                        .collect(),
                    hold_s: app.hold_s,
                },
                tools: world.offer(&Caller::App { id: id.clone() })?.tools.len(),
                connected: app.connected,
            })
        };
        let mut apps = world.trust.apps.iter().map(view).collect::<Result<Vec<_>, Failure>>()?;
        apps.sort_by_key(|app| app.connected);
        Ok(apps)
    }

    /// Connects an app and gives what it launches. An app of that name gets a further token, and keeps its grants.
    pub async fn connect_app(&self, name: String) -> Result<Launcher, Failure> {
        let (core, name) = (self.core().await?, checked_name(&name)?);
        let world = core.world();
        let known = world.trust.apps.iter().find(|(_, app)| app.name == name);
        let everything = || AppAccess { servers: None, classes: everyday_classes() };
        let ask = Ask::App {
            name: name.clone(),
            known: known.is_some(),
            servers: world
                .servers
                .iter()
                .map(|s| Named { id: s.id.clone(), name: s.entry.name.clone() })
                .collect(),
            classes: world.grantable_classes(),
            proposed: known.map_or_else(everything, |(_, app)| app.access.clone()),
        };
        let (Answer::App { access }, approval) = core.asks.put(ask).await? else {
            return Err(Failure::Declined);
        };

        let id = known.map_or_else(|| assent_store::random_id().into(), |(id, _)| id.clone());
        let token = format!("assent_{}", hex::encode(assent_store::random_bytes::<32>()));
        let new = App::new(name, access.clone());
        let connect = |trust: &mut Trust| {
            let app = trust.apps.entry(id.clone()).or_insert_with(|| new.clone());
            app.tokens.insert(hash(&token));
            app.access = access.clone();
        };
        core.adjust(Some(approval), connect).await?;
        self.launcher(token)
    }

    fn launcher(&self, token: String) -> Result<Launcher, Failure> {
        let home = self.profile().home().map(|home| ("ASSENT_HOME".into(), home.display().to_string()));
        let env = [(TOKEN.into(), token)].into_iter().chain(home).collect();
        Ok(Launcher { command: cli_path()?, args: vec!["mcp".into()], env })
    }

    /// Renames an app or changes what it gets.
    pub async fn edit_app(&self, id: Id, name: String, settings: AppSettings) -> Result<(), Failure> {
        let (core, name) = (self.core().await?, checked_name(&name)?);
        let world = core.world();
        let old =
            world.trust.apps.get(&id).ok_or_else(|| Failure::new("That app is no longer connected."))?;
        if !(1..=LONGEST_HOLD_S).contains(&settings.hold_s) {
            return Err(Failure::new(format!("A call can be held for 1 to {LONGEST_HOLD_S} seconds.")));
        }
        let wanted: BTreeSet<_> = settings.hidden_tools.iter().map(String::as_str).collect();
        let hidden =
            world.tools().filter(|(_, offered)| wanted.contains(offered)).map(|(tool, _)| tool).collect();
        let new = App { name, access: settings.access, hidden, hold_s: settings.hold_s, ..old.clone() };

        let gains = gains(&world, old, &new);
        let approval =
            core.confirm_if(!gains.is_empty(), format!("Give {} more?", old.name), gains, "Allow").await?;
        if core.world().trust.apps.get(&id) != Some(old) {
            return Err(Failure::outdated());
        }
        let edit = |app: &mut App| *app = App { tokens: std::mem::take(&mut app.tokens), ..new.clone() };
        core.adjust(approval, |trust| _ = trust.apps.get_mut(&id).map(edit)).await
    }

    /// Withdraws an app's tokens and grants.
    pub async fn disconnect_app(&self, id: Id) -> Result<(), Failure> {
        let core = self.core().await?;
        let name = core.world().name(&id);
        core.narrow(&core.engine.grants_of(&id), |trust| _ = trust.apps.remove(&id)).await?;
        core.leave_list(&name).await
    }
}

impl App {
    pub(crate) fn new(name: String, access: AppAccess) -> Self {
        Self {
            name,
            tokens: BTreeSet::new(),
            access,
            hidden: BTreeSet::new(),
            hold_s: HOLD_S,
            connected: now(),
        }
    }
}

impl World {
    /// Every approved tool by server and own name, with its offered name.
    fn tools(&self) -> impl Iterator<Item = ((Id, String), &str)> {
        self.trust.servers.iter().flat_map(|(id, server)| {
            let pins = server.pins.get(&ItemKind::Tool).into_iter().flatten();
            pins.map(|(name, pin)| ((id.clone(), name.clone()), pin.offered.as_str()))
        })
    }

    /// The built-in classes and the user's own.
    pub(crate) fn classes(&self) -> Vec<Class> {
        let custom =
            self.trust.preferences.settings.classes.iter().map(|class| Class::Custom(class.name.clone()));
        Class::BUILT_IN.into_iter().chain(custom).collect()
    }

    /// A secret is granted value by value, never as a class.
    pub(crate) fn grantable_classes(&self) -> Vec<Class> {
        self.classes().into_iter().filter(|class| *class != Class::Secret).collect()
    }
}

/// What a new app or model endpoint may receive without asking.
pub(crate) fn everyday_classes() -> Vec<Class> {
    ReaderFacts::default().classes.into_iter().collect()
}

/// The `assent` program, which is installed beside the desktop program.
pub(crate) fn cli_path() -> Result<String, Failure> {
    let own = std::env::current_exe().map_err(Failure::new)?;
    Ok(own.with_file_name(format!("assent{}", std::env::consts::EXE_SUFFIX)).display().to_string())
}

/// A name for an app or a model endpoint.
pub(crate) fn checked_name(name: &str) -> Result<String, Failure> {
    let name = name.trim();
    if name.is_empty() || name.chars().count() > LONGEST_NAME || name.contains(char::is_control) {
        return Err(Failure::new(format!("A name needs 1 to {LONGEST_NAME} characters on one line.")));
    }
    Ok(name.into())
}

fn hash(token: &str) -> String {
    hex::encode(Sha256::digest(token))
}

/// What an app gains by an edit, in sentences.
fn gains(world: &World, old: &App, new: &App) -> Vec<String> {
    let mut gains: Vec<_> = match (&old.access.servers, &new.access.servers) {
        (None, _) => Vec::new(),
        (Some(_), None) => vec!["It may use every server, those added later too.".into()],
        (Some(old), Some(new)) => new
            .iter()
            .filter(|id| !old.contains(id))
            .map(|id| format!("It may use {}.", world.name(id)))
            .collect(),
    };
    let classes = new.access.classes.iter().filter(|class| !old.access.classes.contains(class));
    gains.extend(classes.map(|class| format!("It may receive {class} data without asking.")));
    let shown = old.hidden.difference(&new.hidden);
    gains.extend(shown.map(|(server, tool)| format!("It is offered {tool} of {}.", world.name(server))));
    gains
}
