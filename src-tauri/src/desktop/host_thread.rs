//! The thread that the host lives on. No window, however busy, can delay a call there.

use std::collections::HashSet;
use std::time::Duration;
use std::{io, thread};

use anyhow::{Context, Result};
use assent_chat::Chats;
use assent_host::{Event, Failure, Host, Keys, PopUp, Topic, gateway};
use assent_store::Profile;
use tokio::runtime::{Builder, Handle};
use tokio::sync::broadcast::error::RecvError;
use tokio::sync::{broadcast, mpsc};
use tokio::time::{Instant, sleep_until, timeout};

/// A busy gateway changes the activity thousands of times a second. Screens follow at this pace.
const REFRESH: Duration = Duration::from_millis(100);
const LONGEST_SHUTDOWN: Duration = Duration::from_secs(8);

/// The host's events, with repeats merged.
pub type Changes = mpsc::UnboundedReceiver<Event>;

/// The way to the host from any other thread.
pub struct HostThread {
    runtime: Handle,
    pub host: Host,
    pub popup: PopUp,
    pub chats: Chats,
}

impl HostThread {
    /// Opens the host and its gateway.
    pub fn start(profile: Profile) -> Result<(Self, Changes)> {
        let runtime = Builder::new_current_thread().enable_all().build()?;
        let (sender, changes) = mpsc::unbounded_channel();
        let (host, popup) = runtime.block_on(async {
            let (host, popup) = Host::open(profile, Keys::Keychain);
            tokio::spawn(merge(host.events(), sender));
            gateway::serve(host.clone()).await.context("cannot listen for apps")?;
            anyhow::Ok((host, popup))
        })?;
        let this = Self { runtime: runtime.handle().clone(), chats: Chats::new(host.clone()), host, popup };
        thread::Builder::new()
            .name("host".into())
            .stack_size(8 << 20)
            .spawn(move || runtime.block_on(std::future::pending::<()>()))?;
        Ok((this, changes))
    }

    /// Runs `work` on the host's thread.
    pub async fn run<T: Send + 'static>(
        &self,
        work: impl Future<Output = Result<T, Failure>> + Send + 'static,
    ) -> Result<T, Failure> {
        let fault = |_| Failure::new("Assent met an internal fault. Its log says where.");
        self.runtime.spawn(work).await.map_err(fault)?
    }

    /// Calls `quit` when the system or a terminal tells the process to end.
    pub fn on_termination(&self, quit: impl FnOnce() + Send + 'static) -> io::Result<()> {
        let _inside = self.runtime.enter();
        #[cfg(unix)]
        let mut terminate = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate())?;
        #[cfg(windows)]
        let mut terminate = tokio::signal::windows::ctrl_shutdown()?;
        self.runtime.spawn(async move {
            tokio::select! {
                _ = terminate.recv() => quit(),
                Ok(()) = tokio::signal::ctrl_c() => quit(),
            }
        });
        Ok(())
    }

    /// Stops the servers and writes what is still in memory.
    pub fn shut_down(&self) {
        let (host, chats) = (self.host.clone(), self.chats.clone());
        let done = self.runtime.spawn(async move {
            chats.shut_down().await;
            host.shut_down().await;
        });
        match tauri::async_runtime::block_on(async { timeout(LONGEST_SHUTDOWN, done).await }) {
            Ok(_) => tracing::info!("stopped"),
            Err(_) => tracing::warn!("stopped without waiting for the host"),
        }
    }
}

/// Passes on events: a change of the queue at once, other changes at most once in each `REFRESH`.
async fn merge(mut events: broadcast::Receiver<Event>, changes: mpsc::UnboundedSender<Event>) {
    let mut stale = HashSet::new();
    let mut due = Instant::now();
    loop {
        tokio::select! {
            event = events.recv() => match event {
                Ok(event @ (Event::Changed(Topic::Asks) | Event::ShowWindow | Event::OpenUrl(_))) => {
                    let _ = changes.send(event);
                }
                Ok(Event::Changed(topic)) => {
                    stale.insert(topic);
                }
                Ok(_) => {}
                Err(RecvError::Lagged(_)) => stale.extend(Topic::ALL),
                Err(RecvError::Closed) => return,
            },
            () = async { sleep_until(due).await }, if !stale.is_empty() => {
                due = Instant::now() + REFRESH;
                for topic in stale.drain() {
                    let _ = changes.send(Event::Changed(topic));
                }
            }
        }
    }
}
