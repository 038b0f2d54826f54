//! What changes, for the windows and the gateway.

use assent_consent::Id;
use serde::Serialize;
use ts_rs::TS;

/// A change that a listener may want to follow.
#[derive(Debug, Clone, PartialEq)]
pub enum Event {
    /// What a screen shows is out of date.
    Changed(Topic),
    /// The tools or prompts offered to some caller may have changed.
    OffersChanged,
    /// A server's list of resources changed.
    ResourcesChanged,
    /// A resource changed. Pass it on only to callers that subscribed to this exact URI.
    ResourceUpdated { server: Id, uri: String },
    /// Someone started the app a second time, or asked for its window.
    ShowWindow,
    /// The user agreed to open this address in the system browser.
    OpenUrl(String),
}

/// A part of the interface that reloads as one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Topic {
    Overview,
    Servers,
    Apps,
    Models,
    Grants,
    Activity,
    /// The pop-up's queue.
    Asks,
}

impl Topic {
    /// Every topic.
    pub const ALL: [Self; 7] =
        [Self::Overview, Self::Servers, Self::Apps, Self::Models, Self::Grants, Self::Activity, Self::Asks];
}
