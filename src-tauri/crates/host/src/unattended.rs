//! The same gate with nobody to ask: a policy says what may go.

use std::collections::BTreeMap;
use std::sync::Arc;

use assent_consent::{Caller, Id, Level, Policy, propose};
use assent_store::servers::{Entry, Local, Transport};
use assent_store::{Profile, Records, Vault};
use serde_json::json;

use crate::api::AppAccess;
use crate::core::Mode;
use crate::servers::{Item, Server};
use crate::trust::App;
use crate::{Failure, Host, launch};

impl Host {
    /// Starts `servers` and pins what they list now, with the proposed levels. Nothing of the profile's
    /// keychain, list or log is used. A server that does not start is left out, and its `status` says why.
    pub async fn unattended(
        profile: Profile,
        mut servers: Vec<Entry>,
        policy: &str,
    ) -> Result<(Self, Caller), Failure> {
        let policy = Policy::parse(policy).map_err(Failure::new)?;
        let host = Self::closed(profile, false);
        host.start(Vault::memory(), Records::new(), Mode::Unattended).await?;
        let core = host.core().await?;
        let managed = core.world().policy.clone().transpose().map_err(Failure::new)?;
        let confined = managed.iter().chain([&policy]).any(Policy::requires_sandbox);
        core.engine.set_unattended(policy);
        for entry in &mut servers {
            // A job's list speaks of the folder that the job runs in.
            if let Transport::Local(local @ Local { cwd: None, .. }) = &mut entry.transport {
                local.cwd = std::env::current_dir().ok().map(|folder| folder.display().to_string());
            }
            core.admit(&core.world(), entry, confined)
                .map_err(|failure| Failure::new(format!("{}: {failure}", entry.name)))?;
        }

        let id = Id::from("unattended");
        core.change(|state| {
            let trust = Arc::make_mut(&mut state.trust);
            trust.apps.insert(
                id.clone(),
                App::new(
                    "Unattended".into(),
                    AppAccess { servers: None, classes: crate::apps::everyday_classes() },
                ),
            );
            for entry in &servers {
                let sandbox = match &entry.transport {
                    Transport::Local(local) if confined => Some(launch::propose(local)),
                    _ => None,
                };
                trust.approve(entry, sandbox.as_ref());
            }
            state.list = servers;
        });
        let listed = core.world();
        futures::future::join_all(listed.servers.iter().map(|server| core.start(&server.id))).await;
        let started = core.world();
        core.change(|state| {
            started
                .servers
                .iter()
                .for_each(|server| Arc::make_mut(&mut state.trust).pin(server, Some(&levels(server))))
        });
        Ok((host, Caller::App { id }))
    }
}

/// Nobody confirms a level here, so a description or an annotation can only make it stricter.
fn levels(server: &Server) -> BTreeMap<String, Level> {
    let by_name =
        |item: &Item| propose(&json!({ "name": item.name, "inputSchema": item.definition["inputSchema"] }));
    server.withheld().map(|item| (item.name.clone(), propose(&item.definition).max(by_name(item)))).collect()
}
