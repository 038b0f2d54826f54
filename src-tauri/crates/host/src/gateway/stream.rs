//! Serves an app over a byte stream, one message a line.

use std::io;
use std::sync::Arc;

use tokio::io::{AsyncRead, AsyncReadExt as _, AsyncWrite, AsyncWriteExt as _, BufWriter};
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use super::link::{Frame, Link};
use super::message::{self, Incoming};
use super::session::Session;
use super::wire::{self, END_OF_INPUT, Fault, LONGEST_MESSAGE, Lines};
use super::{LARGE, aside};

/// Small lines that are ready together go out in one write of up to this size.
const WRITE: usize = 64 << 10;

/// What it means when there is no more to read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Eof {
    /// The app is gone, and its requests are withdrawn. A bridge whose app still reads sends
    /// [`END_OF_INPUT`] instead.
    Gone,
    /// The app still waits for its answers.
    Waiting,
}

/// Runs until the app is gone, or its input has ended and every request has been answered.
pub async fn serve(
    session: Arc<Session>,
    mut input: impl AsyncRead + Unpin,
    output: impl AsyncWrite + Unpin,
    eof: Eof,
) {
    let gone = CancellationToken::new();
    let _withdraw = gone.clone().drop_guard();
    let (link, frames) = Link::new(gone);
    tokio::spawn(session.clone().follow(link.clone()));
    let reading = async {
        read(&session, &mut input, link, eof).await?;
        session.input_ended.cancel();
        match eof {
            Eof::Gone => tokio::io::copy(&mut input, &mut tokio::io::sink()).await,
            Eof::Waiting => std::future::pending().await,
        }
    };
    tokio::select! {
        _ = write(frames, output) => {}
        _ = reading => {}
    }
}

/// Returns when the app has said all that it will, and fails when it is gone.
async fn read(
    session: &Arc<Session>,
    input: &mut (impl AsyncRead + Unpin),
    link: Link,
    eof: Eof,
) -> io::Result<()> {
    let mut lines = Lines::new(LONGEST_MESSAGE);
    loop {
        let count = input.read(lines.space()).await?;
        let dropped = match (count, eof) {
            (0, Eof::Gone) => return Err(io::ErrorKind::UnexpectedEof.into()),
            (0, Eof::Waiting) => lines.finish(),
            _ => lines.advance(count),
        };
        if let Some(heads) = dropped {
            session.accept(Incoming::Broken(heads, Fault::too_long()), &link).await;
        }
        let messages;
        (lines, messages) = aside(lines.whole().len() > LARGE, move || {
            let parse = |line| (line != END_OF_INPUT).then(|| message::parse(line));
            let messages: Vec<_> = wire::split(lines.whole()).map(parse).collect();
            lines.consume();
            (lines, messages)
        })
        .await;
        if messages.is_empty() {
            // A long line is on its way, and must not keep the thread to itself.
            tokio::task::yield_now().await;
        }
        for message in messages {
            let Some(message) = message else { return Ok(()) };
            session.accept(message, &link).await;
        }
        if count == 0 {
            return Ok(());
        }
    }
}

/// Returns when no link is left, and fails when the app no longer reads.
async fn write(mut frames: mpsc::Receiver<Frame>, output: impl AsyncWrite + Unpin) -> io::Result<()> {
    let mut output = BufWriter::with_capacity(WRITE, output);
    let mut ready = Vec::new();
    while frames.recv_many(&mut ready, usize::MAX).await > 0 {
        for frame in ready.drain(..) {
            for piece in frame.bytes.chunks(LARGE) {
                output.write_all(piece).await?;
                if piece.len() == LARGE {
                    tokio::task::yield_now().await;
                }
            }
        }
        output.flush().await?;
    }
    Ok(())
}
