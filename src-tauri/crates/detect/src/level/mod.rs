//! How much a tool can do, proposed from its definition.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// How closely a tool is watched. Later levels are stricter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Level {
    /// Only looks. Confirming the level grants the tool.
    Read,
    /// Changes or sends something. Asks at first use.
    Change,
    /// Cannot be undone: deletes, payments, merges, running code. Asks every time.
    AlwaysAsk,
    /// Cannot be called.
    Off,
}
