//! The MCP server that apps talk to.
//!
//! A request goes from a transport (`stream`, `http`) through `message` and `session` to an
//! `exchange`, which hands it to the gate. The answer returns through `link`.

mod app;
mod era;
mod exchange;
mod follow;
pub mod http;
mod link;
mod message;
mod method;
mod relay;
mod session;
mod stream;
pub mod wire;

use std::io;

use assent_consent::Caller;
use tokio::io::{AsyncRead, AsyncWrite};

use self::app::{App, Identity};
pub use self::app::{Apps, MOST_IN_FLIGHT};
use self::session::Session;
use self::stream::Eof;
use crate::client::{LARGE, off_thread};
use crate::{Host, control};

/// Opens the profile's socket, and the HTTP endpoint whenever the settings ask for it.
///
/// Call it on the host's runtime while holding the [`control::claim`]. Both serve in the background
/// for as long as that runtime lives.
pub async fn serve(host: Host) -> io::Result<()> {
    let apps = Apps::new(host);
    control::listen(apps.clone())?;
    tokio::spawn(http::follow_settings(apps));
    Ok(())
}

/// Serves the one caller of an unattended run, until its input ends and all is answered.
pub async fn serve_caller(
    host: Host,
    caller: Caller,
    input: impl AsyncRead + Unpin,
    output: impl AsyncWrite + Unpin,
) {
    let session = Session::new(App::new(host, Identity::Given(caller)), false);
    stream::serve(session, input, output, Eof::Waiting).await;
}

impl Apps {
    /// Serves the app behind a bridge, until either is gone.
    pub(crate) async fn serve_bridge(&self, token: &str, resumed: bool, stream: impl AsyncRead + AsyncWrite) {
        let (input, output) = tokio::io::split(stream);
        stream::serve(Session::new(self.get(token), resumed), input, output, Eof::Gone).await;
    }
}

/// Does `work` here, or on a blocking thread if it is `large`, so that it delays no other call.
async fn aside<T: Send + 'static>(large: bool, work: impl FnOnce() -> T + Send + 'static) -> T {
    if large { off_thread(work).await } else { work() }
}
