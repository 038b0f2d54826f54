//! Following a call that the server turned into a task, until it has a result.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde_json::{Map, Value, json};

use super::connection::Connection;
use super::error::Fault;
use super::send::{purpose, refuse_deprecated};
use super::wire::{Draft, LONGEST_WORK, Outgoing, ask};
use super::{Attribution, Call};

const DEFAULT_POLL_MS: u64 = 500;
/// Polling changes nothing, so a poll that is lost is simply made again, this many times in a row.
const LOST_POLLS: u32 = 3;

/// Cancels the task when dropped, unless it has finished.
struct Running {
    connection: Arc<Connection>,
    id: String,
    finished: bool,
}

impl Running {
    fn new(connection: &Arc<Connection>, task: &Value) -> Result<Self, Fault> {
        let id =
            task["taskId"].as_str().ok_or_else(|| Fault::Broken("The server's task has no id.".into()))?;
        Ok(Self { connection: connection.clone(), id: id.to_owned(), finished: false })
    }

    fn draft(&self, method: &'static str) -> Draft {
        Draft::new(method).with("taskId", &self.id)
    }

    async fn request(&self, draft: Draft) -> Result<Value, Fault> {
        self.connection.upkeep(draft, Some(&self.id)).await
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if !self.finished
            && let Ok(runtime) = tokio::runtime::Handle::try_current()
        {
            let (draft, connection, id) =
                (self.draft("tasks/cancel"), self.connection.clone(), self.id.clone());
            runtime.spawn(async move { connection.upkeep(draft, Some(&id)).await });
        }
    }
}

/// The call has started, so no later failure may pass for a refusal and have it sent again.
fn after_start(fault: Fault) -> Fault {
    match fault {
        Fault::TimedOut | Fault::Cancelled | Fault::Broken(_) => fault,
        other => Fault::Broken(format!("Assent lost track of the server's task. {}", other.reason())),
    }
}

/// Polls a task of the Tasks extension, answering its questions.
pub(super) async fn follow(
    connection: &Arc<Connection>,
    mut task: Value,
    call: &Call,
) -> Result<Value, Fault> {
    let mut running = Running::new(connection, &task)?;
    let mut deadline = Instant::now() + connection.server().target.timeout.max(LONGEST_WORK);
    let mut answered = HashSet::new();
    let (mut lost, mut reports, mut reported) = (0, 0_u64, Value::Null);
    loop {
        let outcome = match task["status"].as_str() {
            Some("completed") if task["result"].is_object() => Some(Ok(task["result"].take())),
            Some("failed") if task["error"].is_object() => Some(Err(Fault::from_rpc(task["error"].take()))),
            Some("cancelled") => Some(Err(Fault::Broken("The server cancelled the task.".into()))),
            // A task that is finished from the start gives its outcome to the first poll.
            Some("completed" | "failed") if task["resultType"] != "task" => {
                Some(Err(Fault::Broken("The server's task ended without a result.".into())))
            }
            _ => None,
        };
        if let Some(outcome) = outcome {
            running.finished = true;
            return outcome;
        }
        let message = task["statusMessage"].take();
        if let Some(progress) = call.progress.as_ref().filter(|_| message.is_string() && message != reported)
        {
            reports += 1;
            let _ = progress.try_send(json!({ "progress": reports, "message": message }));
            reported = message;
        }
        let asked = Instant::now();
        answer(&running, task["inputRequests"].take(), &mut answered, call).await.map_err(after_start)?;
        deadline += asked.elapsed();
        if Instant::now() > deadline {
            return Err(Fault::TimedOut);
        }
        let interval = task["pollIntervalMs"].as_u64().unwrap_or(DEFAULT_POLL_MS).clamp(50, 60_000);
        tokio::time::sleep(Duration::from_millis(interval)).await;
        match running.request(running.draft("tasks/get")).await {
            Ok(polled) => (task, lost) = (polled, 0),
            Err(Fault::Broken(_) | Fault::Refused(_) | Fault::Http(_)) if lost < LOST_POLLS => lost += 1,
            Err(fault) => return Err(after_start(fault)),
        }
    }
}

/// Asks the user each of a task's open questions, once: a poll may repeat one that was answered.
async fn answer(
    running: &Running,
    requests: Value,
    answered: &mut HashSet<String>,
    call: &Call,
) -> Result<(), Fault> {
    refuse_deprecated(&requests)?;
    let Value::Object(requests) = requests else { return Ok(()) };
    let mut responses = Map::new();
    for (key, mut request) in requests {
        if request["method"] == "elicitation/create" && answered.insert(key.clone()) {
            let params = request["params"].take();
            responses.insert(
                key,
                ask(running.connection.server(), call.input.as_ref(), params, Attribution::Certain).await,
            );
        }
    }
    if !responses.is_empty() {
        running.request(running.draft("tasks/update").with("inputResponses", &responses)).await?;
    }
    Ok(())
}

/// Waits for a task of revision 2025-11-25, whose result is the answer to one long request.
pub(super) async fn await_legacy(
    connection: &Arc<Connection>,
    task: &Value,
    call: &Call,
) -> Result<Value, Fault> {
    let mut running = Running::new(connection, task)?;
    let outgoing = connection.outgoing(running.draft("tasks/result"), None, purpose(call));
    let outgoing = Outgoing { timeout: outgoing.timeout.max(LONGEST_WORK), ..outgoing };
    match connection.channel.request(outgoing).await {
        outcome @ (Ok(_) | Err(Fault::Rpc { .. })) => {
            running.finished = true;
            outcome
        }
        Err(fault) => Err(after_start(fault)),
    }
}
