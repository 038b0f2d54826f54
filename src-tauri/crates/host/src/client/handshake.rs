//! Finding out which era a server speaks, and opening a connection in it.

use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;
use tokio_util::task::TaskTracker;

use super::Era;
use super::error::{Fault, code};
use super::server::Server;
use super::stdio::explain;
use super::wire::{Channel, Draft, MODERN_VERSION, Outgoing, Purpose, Wire, capabilities, client_info};

/// The revisions with a handshake that Assent speaks, newest first.
const LEGACY_VERSIONS: [&str; 4] = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"];
/// How long a local server may ignore the probe before it is also offered the handshake.
const PATIENCE: Duration = Duration::from_secs(5);
/// A time-out that was set short for calls still leaves a runtime the time to start.
const SHORTEST_START: Duration = Duration::from_secs(10);
const SILENCE_ADVICE: &str = "Check that the command runs an MCP server on stdio, or raise its time-out.";

/// What a server says of itself.
pub(super) struct Introduction {
    pub capabilities: Value,
    pub instructions: Option<String>,
}

impl Introduction {
    pub fn read(result: &Value) -> Self {
        let declared = result["capabilities"].as_object().cloned().unwrap_or_default();
        Self {
            capabilities: declared.into(),
            instructions: result["instructions"].as_str().map(str::to_owned),
        }
    }
}

/// Why an attempt opened no connection.
enum Miss {
    /// The server may speak the other era.
    TryOther(Fault),
    /// It took up both eras at once, so it needs a clean start.
    Both,
    /// No other attempt would do better.
    Final(Fault),
}

impl From<Fault> for Miss {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::SignIn(_) | Fault::Refused(_) => Self::Final(fault),
            _ => Self::TryOther(fault),
        }
    }
}

/// Opens a channel in the remembered era, or else in the newest that the server speaks.
///
/// Each attempt gets a new process: some servers that saw the probe refuse the handshake.
pub(super) async fn connect(
    server: &Arc<Server>,
    remembered: Option<Era>,
    cleanup: &TaskTracker,
) -> Result<(Channel, Era, Introduction), Fault> {
    let mut era = remembered.unwrap_or(Era::Modern);
    let mut unknown = remembered.is_none();
    let mut first_fault = None;
    loop {
        let channel = Channel::open(server, cleanup).await?;
        let local = matches!(channel.wire, Wire::Stdio(_));
        let probing = std::mem::take(&mut unknown) && local;
        let introduction = async {
            match era {
                Era::Modern if probing => probe(&channel).await,
                Era::Modern => discover(&channel).await.map(|result| (era, result)),
                Era::Legacy => initialize(&channel).await.map(|result| (era, result)),
            }
        };
        let attempt = tokio::select! {
            attempt = introduction => attempt,
            fault = only_junk(&channel), if local => Err(Miss::Final(fault)),
        };
        let fault = match attempt {
            Ok((era, result)) => {
                if era == Era::Legacy {
                    channel.notify("notifications/initialized").await;
                }
                return Ok((channel, era, Introduction::read(&result)));
            }
            Err(Miss::Both) => None,
            Err(Miss::Final(fault)) => return Err(fault),
            Err(Miss::TryOther(fault)) => Some(fault),
        };
        if let Some(fault) = fault {
            // Only a local server that was sent nothing but the probe can be silent because of its era.
            let hopeless = matches!(fault, Fault::TimedOut) && (probing || !local || era == Era::Legacy);
            if hopeless || first_fault.is_some() {
                // What a server says to `initialize` tells more than what it says to the probe.
                let fault = first_fault.filter(|_| era == Era::Modern).unwrap_or(fault);
                return Err(diagnose(&channel, fault).await);
            }
            first_fault = Some(fault);
            era = if era == Era::Modern { Era::Legacy } else { Era::Modern };
        }
        if let Wire::Stdio(stdio) = channel.wire.clone() {
            // The next process may need a port or a lock that this one holds.
            drop(channel);
            stdio.ended().await;
        }
    }
}

/// How long a start may take. A call may be slow by nature, but a server that is silent for this
/// long is far more likely to be the wrong command, and the user is waiting to hear so.
fn start_limit(channel: &Channel) -> Duration {
    (channel.link.server.target.timeout / 3).max(SHORTEST_START)
}

fn opening(channel: &Channel, draft: Draft, era: Era, purpose: Purpose) -> Outgoing {
    Outgoing { timeout: start_limit(channel), ..channel.outgoing(draft, era, purpose) }
}

/// Ends once a process has spent a good part of its start printing something other than MCP.
async fn only_junk(channel: &Channel) -> Fault {
    let link = &channel.link;
    loop {
        let printed = link.junk.get().is_some();
        tokio::time::sleep(if printed {
            (start_limit(channel) / 5).max(SHORTEST_START)
        } else {
            PATIENCE / 5
        })
        .await;
        if printed && !link.has_heard() {
            return Fault::Refused(explain(link, &format!("The server has not answered. {SILENCE_ADVICE}")));
        }
    }
}

/// Probes a local server of unknown era. Silence may be a legacy server that ignores the probe, or
/// any server that is still installing itself and must not be killed. Its answer to `initialize`
/// tells them apart.
async fn probe(channel: &Channel) -> Result<(Era, Value), Miss> {
    let mut discovered = std::pin::pin!(discover(channel));
    if let Ok(answer) = tokio::time::timeout(PATIENCE, &mut discovered).await {
        return Ok((Era::Modern, answer?));
    }
    let mut initialized = std::pin::pin!(initialize(channel));
    tokio::select! {
        biased;
        answer = &mut discovered => {
            let result = answer?;
            match tokio::time::timeout(PATIENCE, initialized).await {
                Ok(Err(_)) => Ok((Era::Modern, result)),
                Ok(Ok(_)) | Err(_) => Err(Miss::Both),
            }
        }
        answer = &mut initialized => match answer {
            // A server that has just woken up may answer the two in either order.
            Ok(result) => match tokio::time::timeout(PATIENCE / 10, discovered).await {
                Ok(Ok(_)) => Err(Miss::Both),
                Ok(Err(_)) | Err(_) => Ok((Era::Legacy, result)),
            },
            Err(_) => Ok((Era::Modern, discovered.await?)),
        },
        () = choked(channel) => Err(Miss::TryOther(Fault::Broken("The server hangs.".into()))),
    }
}

/// Ends when the server's stderr shows that it read the probe and will not answer. Older Python
/// servers report an unknown method there and then hang.
async fn choked(channel: &Channel) {
    loop {
        let read_it = channel.link.server.log.recent().iter().any(|line| line.contains("server/discover"));
        tokio::time::sleep(PATIENCE / 2).await;
        if read_it {
            return;
        }
    }
}

async fn discover(channel: &Channel) -> Result<Value, Miss> {
    let mut retried = false;
    loop {
        let request = opening(channel, Draft::new("server/discover"), Era::Modern, Purpose::Probe);
        let offered = match channel.request(request).await {
            Ok(result) if lists(&result["supportedVersions"], MODERN_VERSION) => return Ok(result),
            Ok(mut result) => result["supportedVersions"].take(),
            Err(Fault::Rpc { code: code::UNSUPPORTED_VERSION, data: Some(data), .. }) => {
                data["supported"].clone()
            }
            Err(fault) if fault.has_code(code::MISSING_CAPABILITY) => return Err(Miss::Final(fault)),
            Err(fault) => return Err(fault.into()),
        };
        if lists(&offered, MODERN_VERSION) && !std::mem::replace(&mut retried, true) {
            continue;
        }
        let only_unknown = offered.as_array().is_some_and(|versions| !versions.is_empty())
            && !LEGACY_VERSIONS.iter().any(|version| lists(&offered, version));
        let fault = unsupported(&offered);
        return Err(if only_unknown { Miss::Final(fault) } else { Miss::TryOther(fault) });
    }
}

async fn initialize(channel: &Channel) -> Result<Value, Miss> {
    let draft = Draft::new("initialize")
        .with("protocolVersion", LEGACY_VERSIONS[0])
        .with("capabilities", &capabilities(Era::Legacy))
        .with("clientInfo", &client_info());
    let result = channel.request(opening(channel, draft, Era::Legacy, Purpose::Upkeep)).await?;
    let chosen = &result["protocolVersion"];
    let version = LEGACY_VERSIONS.into_iter().find(|version| chosen == version);
    let version = version.ok_or_else(|| Miss::TryOther(unsupported(chosen)))?;
    if let Wire::Http(http) = &channel.wire {
        http.use_legacy_version(version);
    }
    Ok(result)
}

fn lists(versions: &Value, version: &str) -> bool {
    versions.as_array().is_some_and(|versions| versions.iter().any(|listed| listed == version))
}

fn unsupported(offered: &Value) -> Fault {
    Fault::Refused(format!(
        "The server speaks no revision of MCP that Assent knows: it offers {offered}. Update Assent or the server."
    ))
}

/// Puts the last fault of a start into words that say what to check.
async fn diagnose(channel: &Channel, fault: Fault) -> Fault {
    Fault::Refused(match (&channel.wire, &fault) {
        (Wire::Stdio(_), Fault::TimedOut) => {
            let seconds = start_limit(channel).as_secs();
            explain(
                &channel.link,
                &format!("The server did not answer within {seconds} s of starting. {SILENCE_ADVICE}"),
            )
        }
        (Wire::Http(http), _) if http.speaks_only_sse().await => {
            "The server speaks only HTTP+SSE, a transport \
            that MCP has deprecated. Use its Streamable HTTP address, which often ends in /mcp."
                .into()
        }
        _ => fault.reason(),
    })
}
