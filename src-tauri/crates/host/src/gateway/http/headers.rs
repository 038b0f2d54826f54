//! Checks a request's headers: where it comes from, its token, and what it mirrors of its body.

use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use base64::prelude::{BASE64_STANDARD, Engine as _};
use serde_json::Value;
use url::Url;

use super::response::Refusal;
use crate::gateway::app::App;
use crate::gateway::era::Era;
use crate::gateway::message::Request;
use crate::gateway::wire::{Fault, code};

const VERSION: &str = "MCP-Protocol-Version";

/// Refuses a web page's request, even one whose own name was pointed at this computer.
pub fn check_origin(headers: &HeaderMap) -> Result<(), Refusal> {
    let is_loopback = |prefix: &str, value: &HeaderValue| {
        let url = value.to_str().ok().and_then(|value| Url::parse(&format!("{prefix}{value}")).ok());
        matches!(url.as_ref().and_then(Url::host_str), Some("localhost" | "127.0.0.1" | "[::1]"))
    };
    if headers.get(header::HOST).is_some_and(|host| is_loopback("http://", host))
        && headers.get_all(header::ORIGIN).iter().all(|origin| is_loopback("", origin))
    {
        return Ok(());
    }
    let fault =
        Fault::new(code::DENIED, "Assent serves only this computer. Host and Origin must name localhost.");
    Err(Refusal::new(StatusCode::FORBIDDEN, fault))
}

/// The app's bearer token.
pub fn token(headers: &HeaderMap) -> Result<&str, Fault> {
    let credentials =
        headers.get(header::AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
    match credentials {
        Some((scheme, token)) if scheme.eq_ignore_ascii_case("bearer") => Ok(token.trim()),
        _ => Err(Fault::no_token("the Authorization header")),
    }
}

/// The request's era. The header must agree with the revision that is `stated` in the body.
pub fn era(headers: &HeaderMap, stated: Option<&str>) -> Result<Era, Fault> {
    let named = text(headers, VERSION)?;
    if stated.is_some() && named.as_deref() != stated {
        return Err(mismatch(VERSION));
    }
    named.map_or(Ok(Era::Legacy), |revision| Era::of(&revision))
}

/// Checks the headers that repeat the method, the name and the marked arguments.
pub async fn check_mirrors(headers: &HeaderMap, request: &Request, app: &App) -> Result<(), Fault> {
    let param = |key| request.params.get(key).unwrap_or(&Value::Null);
    check(headers, "Mcp-Method", &request.method.as_str().into())?;
    match request.method.as_str() {
        "resources/read" => check(headers, "Mcp-Name", param("uri")),
        "prompts/get" => check(headers, "Mcp-Name", param("name")),
        "tools/call" => {
            check(headers, "Mcp-Name", param("name"))?;
            // Without an offer the gate refuses the call, and says why.
            let Ok(offer) = app.host.offer(&app.caller().await?).await else { return Ok(()) };
            let tool = offer.tools.iter().find(|tool| tool["name"] == *param("name"));
            tool.map_or(Ok(()), |tool| check_arguments(headers, &tool["inputSchema"], param("arguments")))
        }
        _ => Ok(()),
    }
}

fn check_arguments(headers: &HeaderMap, schema: &Value, arguments: &Value) -> Result<(), Fault> {
    for (key, property) in schema["properties"].as_object().into_iter().flatten() {
        if let Some(name) = property["x-mcp-header"].as_str() {
            check(headers, &format!("Mcp-Param-{name}"), &arguments[key])?;
        }
        check_arguments(headers, property, &arguments[key])?;
    }
    Ok(())
}

fn check(headers: &HeaderMap, name: &str, expected: &Value) -> Result<(), Fault> {
    let agrees = match (text(headers, name)?, expected) {
        (None, Value::Null | Value::Array(_) | Value::Object(_)) => true,
        (Some(found), Value::String(expected)) => found == *expected,
        (Some(found), Value::Bool(expected)) => found.parse() == Ok(*expected),
        (Some(found), Value::Number(expected)) => {
            found.parse().is_ok_and(|found| Some(found) == expected.as_f64())
        }
        _ => false,
    };
    if agrees { Ok(()) } else { Err(mismatch(name)) }
}

/// A header's one value, with the protocol's Base64 wrapping taken off.
fn text(headers: &HeaderMap, name: &str) -> Result<Option<String>, Fault> {
    let mut values = headers.get_all(name).into_iter();
    let Some(value) = values.next() else { return Ok(None) };
    let value = value.to_str().ok().filter(|_| values.next().is_none()).ok_or_else(|| mismatch(name))?;
    let Some(encoded) = value.strip_prefix("=?base64?").and_then(|rest| rest.strip_suffix("?=")) else {
        return Ok(Some(value.into()));
    };
    let decoded = BASE64_STANDARD.decode(encoded).ok().and_then(|bytes| String::from_utf8(bytes).ok());
    decoded.map(Some).ok_or_else(|| mismatch(name))
}

fn mismatch(name: &str) -> Fault {
    Fault::new(
        code::HEADER_MISMATCH,
        format!("The {name} header is missing, malformed or differs from the body."),
    )
}
