//! An HTTP server that can split, drop and stall its answers.

use std::collections::HashMap;
use std::sync::Arc;

use futures::future::BoxFuture;
use serde_json::Value;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};

#[derive(Clone)]
pub struct Request {
    pub target: String,
    pub headers: HashMap<String, String>,
    pub body: Value,
    #[allow(dead_code, reason = "the benchmark reads it")]
    pub arrived: std::time::Instant,
}

#[derive(Clone, Copy, PartialEq)]
pub enum End {
    Whole,
    Dropped,
    Stalled,
}

pub struct Response {
    pub status: u16,
    pub headers: Vec<(&'static str, String)>,
    pub body: String,
    /// Bytes in a chunk.
    pub split: usize,
    pub end: End,
}

impl Response {
    pub fn json(status: u16, body: &Value) -> Self {
        let headers = vec![("content-type", "application/json".into())];
        Self { status, headers, body: body.to_string(), split: usize::MAX, end: End::Whole }
    }

    pub fn events(body: String) -> Self {
        Self {
            headers: vec![("content-type", "text/event-stream".into())],
            body,
            ..Self::json(200, &Value::Null)
        }
    }

    pub fn with(mut self, header: &'static str, value: &str) -> Self {
        self.headers.push((header, value.into()));
        self
    }
}

/// Listens on a free loopback port, and gives it.
pub async fn serve(answer: impl Fn(Request) -> BoxFuture<'static, Response> + Send + Sync + 'static) -> u16 {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let (port, answer) = (listener.local_addr().unwrap().port(), Arc::new(answer));
    tokio::spawn(async move {
        while let Ok((socket, _)) = listener.accept().await {
            let answer = answer.clone();
            tokio::spawn(async move {
                socket.set_nodelay(true).ok()?;
                let mut socket = BufReader::new(socket);
                let request = read(&mut socket).await?;
                write(socket.into_inner(), answer(request).await).await.ok()
            });
        }
    });
    port
}

async fn read(socket: &mut BufReader<TcpStream>) -> Option<Request> {
    let mut lines = (&mut *socket).lines();
    let target = lines.next_line().await.ok()??.split(' ').nth(1)?.to_owned();
    let mut headers = HashMap::new();
    while let Some((name, value)) = lines.next_line().await.ok()??.split_once(": ") {
        headers.insert(name.to_lowercase(), value.to_owned());
    }
    let mut body = vec![0; headers.get("content-length").map_or(0, |length| length.parse().unwrap())];
    socket.read_exact(&mut body).await.ok()?;
    let arrived = std::time::Instant::now();
    Some(Request { target, headers, body: serde_json::from_slice(&body).unwrap_or_default(), arrived })
}

async fn write(mut socket: TcpStream, response: Response) -> std::io::Result<()> {
    let mut head =
        format!("HTTP/1.1 {} X\r\nconnection: close\r\ntransfer-encoding: chunked\r\n", response.status);
    head.extend(response.headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")));
    socket.write_all(format!("{head}\r\n").as_bytes()).await?;
    for chunk in response.body.as_bytes().chunks(response.split) {
        socket.write_all(&[format!("{:x}\r\n", chunk.len()).as_bytes(), chunk, b"\r\n"].concat()).await?;
        tokio::task::yield_now().await;
    }
    match response.end {
        End::Whole => socket.write_all(b"0\r\n\r\n").await,
        End::Dropped => Ok(()),
        End::Stalled => socket.read(&mut [0]).await.map(drop),
    }
}
