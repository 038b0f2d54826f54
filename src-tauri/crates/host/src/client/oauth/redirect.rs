//! The loopback address that the browser returns to.

use std::collections::HashMap;
use std::io;
use std::net::Ipv4Addr;

use axum::Router;
use axum::extract::Query;
use axum::http::StatusCode;
use axum::http::header::{CACHE_CONTROL, CONNECTION, REFERRER_POLICY};
use axum::response::Html;
use axum::routing::get;
use tokio::net::TcpListener;
use tokio::sync::mpsc;
use tokio_util::sync::{CancellationToken, DropGuard};

const PATH: &str = "/callback";

type Parameters = HashMap<String, String>;

fn page(text: &str) -> Html<String> {
    Html(format!(
        "<!doctype html><html lang=en><meta charset=utf-8><meta name=color-scheme content='light dark'>\
         <title>Assent</title><body style='font:16px system-ui;text-align:center;margin-top:30vh'><p>{text}"
    ))
}

pub fn address(port: u16) -> String {
    format!("http://127.0.0.1:{port}{PATH}")
}

/// A port that is held for one sign-in.
pub struct Redirect {
    listener: TcpListener,
    pub port: u16,
}

impl Redirect {
    /// Takes the `preferred` port if it is free, and otherwise any.
    pub async fn bind(preferred: u16) -> io::Result<Self> {
        let listener = match TcpListener::bind((Ipv4Addr::LOCALHOST, preferred)).await {
            Ok(listener) => listener,
            Err(_) => TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?,
        };
        Ok(Self { port: listener.local_addr()?.port(), listener })
    }

    /// Serves until the result is dropped. Any page can send a browser here, so only a request that
    /// knows `state` counts, and nothing of a request is shown.
    pub fn serve(self, state: String) -> Return {
        let (sender, receiver) = mpsc::channel(1);
        let callback = move |Query(parameters): Query<Parameters>| async move {
            let headers =
                [(CACHE_CONTROL, "no-store"), (REFERRER_POLICY, "no-referrer"), (CONNECTION, "close")];
            if parameters.get("state") != Some(&state) {
                return (
                    StatusCode::BAD_REQUEST,
                    headers,
                    page("This is not the sign-in that Assent is waiting for."),
                );
            }
            let _ = sender.try_send(parameters);
            (StatusCode::OK, headers, page("You can close this tab and return to Assent."))
        };
        let stop = CancellationToken::new();
        let server = axum::serve(self.listener, Router::new().route(PATH, get(callback)));
        tokio::spawn(server.with_graceful_shutdown(stop.clone().cancelled_owned()).into_future());
        Return { receiver, _stop: stop.drop_guard() }
    }
}

/// The browser's return.
pub struct Return {
    receiver: mpsc::Receiver<Parameters>,
    _stop: DropGuard,
}

impl Return {
    pub async fn parameters(mut self) -> Parameters {
        self.receiver.recv().await.unwrap_or_default()
    }
}
