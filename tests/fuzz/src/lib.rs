//! A host for the targets that send it messages.

use std::sync::LazyLock;
use std::time::Duration;

use assent_consent::Caller;
use assent_host::api::Answer;
use assent_host::{Host, Keys, PopUp, gateway};
use assent_store::Profile;
use tempfile::TempDir;
use tokio::runtime::{Builder, Runtime};

/// One host for the whole run.
pub static RIG: LazyLock<Rig> = LazyLock::new(Rig::new);

/// A host with one app and no server, whose user denies everything.
pub struct Rig {
    /// It listens on its profile's socket.
    pub host: Host,
    /// The app.
    pub caller: Caller,
    popup: PopUp,
    runtime: Runtime,
    _profile: TempDir,
}

impl Rig {
    fn new() -> Self {
        let runtime = Builder::new_current_thread().enable_all().build().unwrap();
        let profile = tempfile::tempdir().unwrap();
        let (host, popup, caller) = runtime.block_on(async {
            let (host, popup) = Host::open(Profile::at(profile.path()), Keys::Memory);
            host.apps().await.unwrap();
            gateway::serve(host.clone()).await.unwrap();
            answering(&popup, true, host.connect_app("Editor".into())).await.unwrap();
            let id = host.apps().await.unwrap().remove(0).id;
            (host, popup, Caller::App { id })
        });
        Self { host, caller, popup, runtime, _profile: profile }
    }

    /// Runs `work`, and checks that it has gained no access.
    pub fn run<T>(&self, work: impl Future<Output = T>) -> T {
        self.runtime.block_on(async {
            let done = answering(&self.popup, false, work).await;
            assert!(self.host.servers().await.unwrap().is_empty(), "a server was added unasked");
            assert_eq!(self.host.apps().await.unwrap().len(), 1, "an app was connected unasked");
            done
        })
    }
}

async fn answering<T>(popup: &PopUp, agree: bool, work: impl Future<Output = T>) -> T {
    let answer = async {
        loop {
            tokio::time::sleep(Duration::from_millis(1)).await;
            if let Some(view) = popup.current().await.unwrap() {
                let answer = if agree { Answer::proposed(&view.ask) } else { Answer::Deny { note: None } };
                // The question may have been withdrawn.
                let _ = popup.answer(view.id, answer).await;
            }
        }
    };
    tokio::select! {
        done = work => done,
        never = answer => never,
    }
}
