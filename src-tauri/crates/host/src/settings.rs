//! Settings for the whole app, and the pause switch.

use assent_detect::Scanner;

use crate::api::Settings;
use crate::core::World;
use crate::{Failure, Host};

impl Default for Settings {
    fn default() -> Self {
        Self {
            strict: false,
            retention_days: Some(90),
            http_port: None,
            classes: Vec::new(),
            public_sources: Vec::new(),
            harmless: Vec::new(),
        }
    }
}

impl Host {
    /// Pauses every request, or resumes.
    pub async fn set_paused(&self, paused: bool) -> Result<(), Failure> {
        let core = self.core().await?;
        if core.world().trust.preferences.paused == paused {
            return Ok(());
        }
        let details = vec!["Your grants will hold again.".into()];
        let approval = core.confirm_if(!paused, "Let requests pass again?".into(), details, "Resume").await?;
        core.adjust(approval, |trust| trust.preferences.paused = paused).await
    }

    /// The user's settings.
    pub async fn settings(&self) -> Result<Settings, Failure> {
        Ok(self.core().await?.world().trust.preferences.settings.clone())
    }

    /// Replaces the user's settings.
    pub async fn set_settings(&self, settings: Settings) -> Result<(), Failure> {
        let core = self.core().await?;
        let world = core.world();
        let old = &world.trust.preferences.settings;
        Scanner::new(&settings.classes, &[]).map_err(Failure::new)?;
        if settings.retention_days == Some(0) {
            return Err(Failure::new("Activity is kept for at least one day."));
        }
        if settings.http_port == Some(0) {
            return Err(Failure::new("A port is a number from 1 to 65535."));
        }
        if settings.harmless.iter().any(|value| !old.harmless.contains(value)) {
            return Err(Failure::new("A value is marked harmless in the pop-up that shows it."));
        }
        let losses = losses(&world, old, &settings);
        let approval =
            core.confirm_if(!losses.is_empty(), "Change these settings?".into(), losses, "Change").await?;
        if core.world().trust.preferences.settings != *old {
            return Err(Failure::outdated());
        }
        core.adjust(approval, |trust| trust.preferences.settings = settings.clone()).await?;
        core.prune_soon();
        Ok(())
    }
}

/// The protection that would be given up, in sentences.
fn losses(world: &World, old: &Settings, new: &Settings) -> Vec<String> {
    let mut losses = Vec::new();
    if old.strict && !new.strict {
        losses.push("Assent will no longer ask on every change.".into());
    }
    if let Some(days) = new.retention_days.filter(|days| old.retention_days.is_none_or(|old| *days < old)) {
        losses.push(format!("Activity older than {days} days will be deleted."));
    }
    if let Some(port) = new.http_port.filter(|_| new.http_port != old.http_port) {
        losses.push(format!("Connected apps can reach Assent on port {port} of this computer."));
    }
    for class in &old.classes {
        let keeps = |old: &[String], new: &[String]| old.iter().all(|item| new.contains(item));
        let kept = new.classes.iter().find(|new| new.name == class.name);
        if !kept.is_some_and(|new| keeps(&class.terms, &new.terms) && keeps(&class.patterns, &new.patterns)) {
            losses
                .push(format!("Assent will no longer look for all that is now in the class {}.", class.name));
        }
    }
    for public in new.public_sources.iter().filter(|public| !old.public_sources.contains(public)) {
        let place = public.place.as_ref().map(|place| format!(" ({place})")).unwrap_or_default();
        losses.push(format!(
            "Text from {}{place} counts as public, and may go anywhere.",
            world.name(&public.server)
        ));
    }
    losses
}
