//! Rebuilds a request from the fields that Assent knows. Nothing else of it goes any further.

use std::collections::BTreeSet;

use serde_json::{Map, Value, json};

use super::era::{CAPABILITIES_KEY, Era, REVISIONS, VERSION_KEY};
use super::wire::{Fault, RequestId, code};
use crate::{Call, Resume};

type Fields = Map<String, Value>;

/// What an app can ask for.
pub enum Method {
    Initialize(Handshake),
    Discover,
    ListTools,
    ListPrompts,
    /// The key of the wanted list: `resources` or `resourceTemplates`.
    ListResources(&'static str),
    /// A request for a server.
    Call(Call),
    Subscribe(String),
    Unsubscribe(String),
    Listen(Lists, BTreeSet<String>),
}

/// What `initialize` settled.
#[derive(Clone)]
pub struct Handshake {
    pub revision: &'static str,
    elicitation: Option<Value>,
}

/// The lists whose changes an app wants to hear of.
#[derive(Clone, Copy)]
pub struct Lists {
    pub tools: bool,
    pub prompts: bool,
    pub resources: bool,
}

/// How a request is to be answered. This is all that is read of its `_meta`.
pub struct Terms {
    pub era: Era,
    /// The app's `elicitation` capability, if it has one.
    pub elicitation: Option<Value>,
    pub progress_token: Option<RequestId>,
}

impl Terms {
    /// The terms that the request states, or else those of the handshake.
    pub fn of(method: &str, params: &Fields, handshake: Option<&Handshake>) -> Result<Self, Fault> {
        let meta = params.get("_meta").unwrap_or(&Value::Null);
        let missing = |key| {
            invalid(format!(
                "The request lacks `{key}` in `_meta`. Add it, or begin with `initialize` and an older version."
            ))
        };
        let (era, elicitation) = match (meta[VERSION_KEY].as_str().map(Era::of).transpose()?, handshake) {
            (None | Some(Era::Legacy), Some(handshake)) if method != "server/discover" => {
                (Era::Legacy, handshake.elicitation.clone())
            }
            (None | Some(Era::Legacy), None) if matches!(method, "initialize" | "ping") => {
                (Era::Legacy, None)
            }
            (None, _) => return Err(missing(VERSION_KEY)),
            (Some(_), _) if !meta[CAPABILITIES_KEY].is_object() => return Err(missing(CAPABILITIES_KEY)),
            (Some(era), _) => (era, elicitation(&meta[CAPABILITIES_KEY])),
        };
        Ok(Self { era, elicitation, progress_token: RequestId::new(meta["progressToken"].clone()) })
    }
}

impl Method {
    /// The method of this name in this era, with its parameters.
    pub fn of(name: &str, mut params: Fields, era: Era) -> Result<Self, Fault> {
        let params = &mut params;
        // Every list comes whole, since many apps never ask for a second page.
        if name.ends_with("/list") && params.get("cursor").is_some_and(|cursor| !cursor.is_null()) {
            return Err(invalid("Assent did not issue this cursor. Ask for the list without one."));
        }
        Ok(match (name, era) {
            ("tools/call", _) => Self::Call(Call::Tool {
                name: text(params, "name")?,
                arguments: object(params, "arguments")?.unwrap_or_default().into(),
                resume: resume(params, era)?,
            }),
            ("prompts/get", _) => Self::Call(Call::Prompt {
                name: text(params, "name")?,
                arguments: object(params, "arguments")?.unwrap_or_default().into(),
                resume: resume(params, era)?,
            }),
            ("resources/read", _) => {
                Self::Call(Call::Read { uri: text(params, "uri")?, resume: resume(params, era)? })
            }
            ("completion/complete", _) => Self::Call(completion(params)?),
            ("tools/list", _) => Self::ListTools,
            ("prompts/list", _) => Self::ListPrompts,
            ("resources/list", _) => Self::ListResources("resources"),
            ("resources/templates/list", _) => Self::ListResources("resourceTemplates"),
            ("server/discover", _) => Self::Discover,
            ("subscriptions/listen", Era::Modern) => listen(params)?,
            ("initialize", Era::Legacy) => Self::Initialize(handshake(params)?),
            ("resources/subscribe", Era::Legacy) => Self::Subscribe(text(params, "uri")?),
            ("resources/unsubscribe", Era::Legacy) => Self::Unsubscribe(text(params, "uri")?),
            _ => {
                return Err(Fault::new(
                    code::NO_METHOD,
                    "Assent has no such method in this protocol version.",
                ));
            }
        })
    }
}

/// The known fields of an app's answer to a server's question, if it is one.
fn elicited(answer: Value) -> Option<Value> {
    let Value::Object(mut answer) = answer else { return None };
    let action = text(&mut answer, "action").ok()?;
    let mut known = json!({ "action": action });
    match (action.as_str(), object(&mut answer, "content").ok()?) {
        ("accept", Some(content)) => known["content"] = content.into(),
        ("accept" | "decline" | "cancel", _) => {}
        _ => return None,
    }
    Some(known)
}

fn invalid(message: impl Into<String>) -> Fault {
    Fault::new(code::INVALID_PARAMS, message)
}

/// The value under `key`. A null counts as absent.
fn take(fields: &mut Fields, key: &str) -> Option<Value> {
    fields.get_mut(key).map(Value::take).filter(|value| !value.is_null())
}

fn as_text(value: Option<Value>, key: &str) -> Result<String, Fault> {
    match value {
        Some(Value::String(text)) => Ok(text),
        _ => Err(invalid(format!("`{key}` must be a string."))),
    }
}

fn text(fields: &mut Fields, key: &str) -> Result<String, Fault> {
    as_text(take(fields, key), key)
}

fn object(fields: &mut Fields, key: &str) -> Result<Option<Fields>, Fault> {
    match take(fields, key) {
        Some(Value::Object(object)) => Ok(Some(object)),
        None => Ok(None),
        Some(_) => Err(invalid(format!("`{key}` must be an object."))),
    }
}

fn required(fields: &mut Fields, key: &str) -> Result<Fields, Fault> {
    object(fields, key)?.ok_or_else(|| invalid(format!("`{key}` is missing.")))
}

fn elicitation(capabilities: &Value) -> Option<Value> {
    capabilities.get("elicitation").filter(|capability| capability.is_object()).cloned()
}

fn handshake(params: &mut Fields) -> Result<Handshake, Fault> {
    let wanted = text(params, "protocolVersion")?;
    let older = &REVISIONS[1..];
    let revision = older.iter().find(|known| **known == wanted).unwrap_or(&older[0]);
    Ok(Handshake { revision, elicitation: params.get("capabilities").and_then(elicitation) })
}

fn resume(params: &mut Fields, era: Era) -> Result<Resume, Fault> {
    if era == Era::Legacy {
        return Ok(Resume::default());
    }
    let known = |answers: Fields| {
        let answers = answers.into_iter().map(|(key, answer)| Some((key, elicited(answer)?)));
        let problem = "Each of `inputResponses` must be an elicitation result with an `action`.";
        answers.collect::<Option<Value>>().ok_or_else(|| invalid(problem))
    };
    Ok(Resume {
        input_responses: object(params, "inputResponses")?.map(known).transpose()?,
        request_state: take(params, "requestState")
            .map(|state| as_text(Some(state), "requestState"))
            .transpose()?,
    })
}

fn completion(params: &mut Fields) -> Result<Call, Fault> {
    let (target, argument) = (&mut required(params, "ref")?, &mut required(params, "argument")?);
    let reference = match text(target, "type")?.as_str() {
        kind @ "ref/prompt" => json!({ "type": kind, "name": text(target, "name")? }),
        kind @ "ref/resource" => json!({ "type": kind, "uri": text(target, "uri")? }),
        _ => return Err(invalid("`ref.type` must be `ref/prompt` or `ref/resource`.")),
    };
    let settled = object(&mut object(params, "context")?.unwrap_or_default(), "arguments")?;
    Ok(Call::Complete {
        reference,
        argument: json!({ "name": text(argument, "name")?, "value": text(argument, "value")? }),
        context: settled.map(|arguments| json!({ "arguments": arguments })),
    })
}

fn listen(params: &mut Fields) -> Result<Method, Fault> {
    let mut filter = required(params, "notifications")?;
    let uris = take(&mut filter, "resourceSubscriptions").map(serde_json::from_value).transpose();
    let uris = uris.map_err(|_| invalid("`resourceSubscriptions` must be a list of strings."))?;
    let wants = |key| filter.get(key).is_some_and(|wanted| wanted == true);
    let lists = Lists {
        tools: wants("toolsListChanged"),
        prompts: wants("promptsListChanged"),
        resources: wants("resourcesListChanged"),
    };
    Ok(Method::Listen(lists, uris.unwrap_or_default()))
}
