//! The first-run tour's sample servers. They are added like any others.

use assent_store::servers::{Entry, Local, Transport};

use crate::api::{Named, Samples};
use crate::apps::cli_path;
use crate::core::World;
use crate::servers::Fate;
use crate::{Failure, Host};

const SAMPLES: [(&str, &str); 2] = [("Notes", "notes"), ("Outbox", "outbox")];

fn transport(sample: &str) -> Result<Transport, Failure> {
    Ok(Transport::Local(Local {
        command: cli_path()?,
        args: vec!["sample".into(), sample.into()],
        ..Local::default()
    }))
}

fn find(world: &World, sample: &str) -> Result<Named, Failure> {
    let transport = transport(sample)?;
    let server =
        world.servers.iter().find(|server| server.entry.transport == transport).ok_or(Failure::Declined)?;
    Ok(Named { id: server.id.clone(), name: server.entry.name.clone() })
}

impl Host {
    /// Adds the sample servers.
    pub async fn start_tour(&self) -> Result<Samples, Failure> {
        let core = self.core().await?;
        let proposals = SAMPLES.iter().map(|(name, sample)| Ok(Entry::new(*name, transport(sample)?).into()));
        for fate in core.propose(proposals.collect::<Result<_, Failure>>()?).await? {
            match fate {
                Fate::Added(_) | Fate::Known(_) => {}
                Fate::Declined => return Err(Failure::Declined),
                Fate::Skipped(failure) | Fate::Unready(failure) => return Err(failure),
            }
        }
        let world = core.world();
        Ok(Samples { notes: find(&world, "notes")?, outbox: find(&world, "outbox")? })
    }

    /// Ends the tour, and removes the sample servers unless they are to be kept.
    pub async fn end_tour(&self, keep: bool) -> Result<(), Failure> {
        let core = self.core().await?;
        for (_, sample) in SAMPLES.iter().filter(|_| !keep) {
            if let Ok(server) = find(&core.world(), sample) {
                self.remove_server(server.id).await?;
            }
        }
        core.amend(|trust| trust.preferences.tour_ended = true).await
    }
}
