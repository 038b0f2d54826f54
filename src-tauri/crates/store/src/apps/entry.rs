//! One entry of another app's list. The apps spell the same few things differently, and no spelling means two
//! things, so one reader takes them all and a pasted entry needs no app named.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::Value;

use super::document::Format;
use super::variables::Variables;
use super::{App, Imported, Machine};
use crate::servers::{Entry, Local, OAuthClient, Remote, Transport};
use crate::syntax::scalar;

const COMMAND: &[&str] = &["command", "cmd"];
const URL: &[&str] = &["httpUrl", "url", "serverUrl", "uri"];
const TOOL_FILTERS: &[&str] =
    &["disabledTools", "disabled_tools", "enabled_tools", "excludeTools", "includeTools", "available_tools"];

/// What surrounds an entry.
pub(super) struct Context<'a> {
    pub machine: &'a Machine,
    pub app: Option<App>,
    pub format: Format,
    pub root: &'a Value,
    /// Where the file is.
    pub folder: Option<&'a Path>,
    pub project: Option<&'a str>,
}

pub(super) enum Reading {
    Server(Box<Imported>),
    /// A part of the app itself, which is no MCP server.
    BuiltIn,
    Assent,
}

pub(super) fn is_server(value: &Value) -> bool {
    let is_command =
        |command: &Value| command.is_string() || command.is_array() || command["path"].is_string();
    field(value, COMMAND).is_some_and(|(_, command)| is_command(command))
        || field(value, URL).is_some_and(|(_, url)| url.is_string())
}

/// Whether the entry starts `assent mcp`.
pub(super) fn is_assent(value: &Value) -> bool {
    command_line(value).is_ok_and(|(command, args)| {
        let program = command.rsplit(['/', '\\']).next().unwrap_or_default().to_lowercase();
        matches!(program.as_str(), "assent" | "assent.exe")
            && args.first().is_some_and(|first| first == "mcp")
    })
}

/// A name for an entry that stands under none.
pub(super) fn name_for(value: &Value) -> String {
    let host = || Some(url::Url::parse(field(value, URL)?.1.as_str()?).ok()?.host_str()?.to_owned());
    let program = || {
        let (command, args) = command_line(value).ok()?;
        // From the masked form, since a name is shown everywhere.
        let Transport::Local(Local { command, args, .. }) =
            Transport::Local(Local { command, args, ..Local::default() }).masked()
        else {
            return None;
        };
        let package = args
            .iter()
            .find(|arg| !arg.starts_with('-'))
            .filter(|_| ["npx", "uvx", "bunx"].contains(&command.as_str()));
        Some(package.unwrap_or(&command).rsplit(['/', '\\']).next()?.split('@').next()?.to_owned())
    };
    value["name"]
        .as_str()
        .map(String::from)
        .or_else(host)
        .or_else(program)
        .unwrap_or_else(|| "unnamed".into())
}

/// An error is the reason for skipping the entry.
pub(super) fn read(name: &str, value: &Value, context: &Context<'_>) -> Result<Reading, String> {
    if !value.is_object() {
        return Err("It is not an object with a command or a URL.".into());
    }
    let kind = field(value, &["type", "transportType", "transport"]).and_then(|(_, kind)| kind.as_str());
    let kind = kind.unwrap_or_default().to_lowercase().replace(['-', '_', ' '], "");
    let mut variables = Variables::new(context);
    let transport = match (kind.as_str(), field(value, COMMAND), field(value, URL)) {
        ("builtin" | "platform" | "frontend" | "inlinepython", ..) => return Ok(Reading::BuiltIn),
        ("sse", ..) => {
            return Err("It uses HTTP+SSE, which Assent does not speak. Most such servers also have a Streamable HTTP address, often ending in /mcp; add that one.".into());
        }
        _ if is_assent(value) => return Ok(Reading::Assent),
        ("", Some(_), Some(_)) => return Err("It has both a command and a URL. Remove one.".into()),
        ("" | "stdio" | "local", Some(_), _) => Transport::Local(local(value, context, &mut variables)?),
        ("" | "http" | "streamablehttp" | "remote", _, Some(_)) => {
            Transport::Remote(remote(value, &mut variables)?)
        }
        (_, None, None) if value["settings"].is_object() => {
            return Err("An extension of the app starts it, so the list does not say what it runs.".into());
        }
        (_, None, None) => return Err("It has neither a command nor a URL.".into()),
        ("stdio" | "local", ..) => return Err("Its type is stdio, but it has no command.".into()),
        ("http" | "streamablehttp" | "remote", ..) => {
            return Err("Its type is HTTP, but it has no URL.".into());
        }
        _ => return Err("Its type is neither stdio nor Streamable HTTP.".into()),
    };

    let entry = Entry {
        enabled: is_enabled(name, value, context)?,
        timeout_s: timeout(value, context)?,
        ..Entry::new(name.trim(), transport)
    };
    let (missing, mut notes) = variables.finish(&entry.transport)?;
    // An address cannot be judged while a part of it is missing.
    let mut complete = entry.clone();
    if let Transport::Remote(remote) = &mut complete.transport
        && missing.iter().any(|missing| remote.url.contains(&missing.placeholder))
    {
        remote.url = "https://example.com".into();
    }
    complete.validate().map_err(|invalid| invalid.to_string())?;
    if TOOL_FILTERS.iter().any(|key| value[key].as_array().is_some_and(|tools| !tools.is_empty())) {
        notes.push("The app hides some of its tools. Set those to Off here too.".into());
    }
    if value.get("headersHelper").is_some() {
        notes.push("The app runs a command to get more headers, which Assent does not.".into());
    }
    let project = context.project.map(String::from);
    Ok(Reading::Server(Box::new(Imported { entry, project, missing, notes, origins: Vec::new() })))
}

fn local(value: &Value, context: &Context<'_>, variables: &mut Variables<'_>) -> Result<Local, String> {
    let (command, args) = command_line(value)?;
    let holder = if value["command"].is_object() { &value["command"] } else { value };
    let own = map(holder, &["env", "envs", "environment"])?;
    let mut env =
        text(value, &["envFile"])?.map(|path| variables.read_file(&path)).transpose()?.unwrap_or_default();
    env.extend(own.iter().map(|(name, text)| (name.clone(), variables.expand_setting(text))));
    // Goose keeps these in its own keychain entry; Codex passes them on if they are set.
    for name in list(value, &["env_keys"])?.into_iter().filter(|name| !own.contains_key(name)) {
        env.insert(name.clone(), variables.required(&name));
    }
    for name in value["env_vars"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(|name| name.as_str().or(name["name"].as_str()))
    {
        if !env.contains_key(name) {
            env.extend(variables.optional(name).map(|text| (name.to_owned(), text)));
        }
    }

    let cwd = text(value, &["cwd"])?.map(|cwd| variables.expand(&cwd));
    let cwd = match (cwd, context.project) {
        (Some(cwd), Some(project)) if cwd != "." && !cwd.starts_with(['~', '$']) => {
            Some(Path::new(project).join(cwd).to_string_lossy().into())
        }
        (Some(cwd), project) if cwd != "." || project.is_none() => Some(cwd),
        (_, project) => project.map(String::from),
    };
    // A server such as mcp-remote, or a shell, expands the variables that it is given itself.
    let args = args.iter().map(|arg| variables.expand_except(arg, |name| env.contains_key(name))).collect();
    Ok(Local { command: variables.expand(&command), args, cwd, env })
}

fn command_line(value: &Value) -> Result<(String, Vec<String>), String> {
    let holder = if value["command"].is_object() { &value["command"] } else { value };
    let mut words = if value["command"].is_array() {
        list(value, COMMAND)?
    } else {
        let command = text(holder, &["command", "cmd", "path"])?.unwrap_or_default().trim().to_owned();
        // Some apps take a whole command line here. A path may have spaces of its own, so it stays whole.
        let is_line =
            command.split_once(' ').is_some_and(|(first, _)| !first.contains(['/', '\\', '$', '=']));
        let split = is_line.then(|| shlex::split(&command.replace('\\', r"\\"))).flatten();
        split.unwrap_or_else(|| vec![command])
    };
    words.extend(list(holder, &["args"])?);
    let mut words = words.into_iter();
    Ok((words.next().unwrap_or_default(), words.collect()))
}

fn remote(value: &Value, variables: &mut Variables<'_>) -> Result<Remote, String> {
    let url = variables.expand(text(value, URL)?.unwrap_or_default().trim());
    let mut headers = map(value, &["headers", "http_headers"])?;
    headers.values_mut().for_each(|text| *text = variables.expand_setting(text));
    for (header, variable) in map(value, &["env_http_headers"])? {
        headers.insert(header, variables.required(&variable));
    }
    let token = text(value, &["bearer_token_env_var"])?.map(|variable| variables.required(&variable));
    if let Some(token) = token.or(text(value, &["bearer_token"])?) {
        headers.insert("Authorization".into(), format!("Bearer {token}"));
    }

    let client = field(value, &["oauth", "auth"]).map_or(&Value::Null, |(_, client)| client);
    let scopes = field(client, &["scopes", "scope"])
        .or(field(value, &["scopes"]))
        .map_or(&Value::Null, |(_, scopes)| scopes);
    let scopes = scopes
        .as_array()
        .map_or(std::slice::from_ref(scopes), Vec::as_slice)
        .iter()
        .filter_map(Value::as_str);
    let oauth = OAuthClient {
        client_id: text(client, &["clientId", "client_id", "CLIENT_ID"])?.map(|id| variables.expand(&id)),
        client_secret: text(client, &["clientSecret", "client_secret", "CLIENT_SECRET"])?
            .map(|secret| variables.expand_setting(&secret)),
        scopes: scopes.flat_map(str::split_whitespace).map(String::from).collect(),
        metadata_url: None,
    };
    Ok(Remote { url, headers, oauth: (oauth != OAuthClient::default()).then_some(oauth) })
}

fn is_enabled(name: &str, value: &Value, context: &Context<'_>) -> Result<bool, String> {
    let flag = |key: &str| match text(value, &[key])?.map(|word| word.to_lowercase()).as_deref() {
        None => Ok(None),
        Some("true" | "yes" | "on" | "1") => Ok(Some(true)),
        Some("false" | "no" | "off" | "0") => Ok(Some(false)),
        Some(_) => Err(format!("“{key}” must be true or false.")),
    };
    let project = &context.root["projects"][context.project.unwrap_or_default()];
    let turned_off = [&project["disabledMcpServers"], &context.root["mcp"]["excluded"]];
    let is_listed =
        turned_off.iter().filter_map(|names| names.as_array()).flatten().any(|listed| listed == name);
    Ok(flag("enabled")? != Some(false) && flag("disabled")? != Some(true) && !is_listed)
}

/// Goose and Cline count seconds, and the others milliseconds, in which less than a thousand would be useless.
fn timeout(value: &Value, context: &Context<'_>) -> Result<Option<u32>, String> {
    let Some((key, given)) = field(value, &["tool_timeout_sec", "timeoutS", "timeout"]) else {
        return Ok(None);
    };
    let number =
        scalar(given).and_then(|text| text.trim().parse::<f64>().ok()).filter(|number| *number >= 0.0);
    let number = number.ok_or_else(|| format!("“{key}” must be a number."))?;
    let is_like_cline =
        context.app.is_none() && field(value, &["autoApprove", "alwaysAllow", "disabled"]).is_some();
    let in_seconds = key != "timeout"
        || number < 1000.0
        || context.format == Format::Yaml
        || context.app == Some(App::Cline)
        || (is_like_cline && number <= 3600.0);
    Ok(Some((if in_seconds { number } else { number / 1000.0 }).ceil() as u32).filter(|seconds| *seconds > 0))
}

/// The first of `keys` that has a value.
fn field<'a>(value: &'a Value, keys: &[&'a str]) -> Option<(&'a str, &'a Value)> {
    keys.iter().map(|key| (*key, &value[key])).find(|(_, value)| !value.is_null() && *value != "")
}

fn text(value: &Value, keys: &[&str]) -> Result<Option<String>, String> {
    field(value, keys)
        .map(|(key, text)| scalar(text).ok_or_else(|| format!("“{key}” must be text.")))
        .transpose()
}

fn list(value: &Value, keys: &[&str]) -> Result<Vec<String>, String> {
    let Some((key, items)) = field(value, keys) else { return Ok(Vec::new()) };
    let texts = items.as_array().and_then(|items| items.iter().map(scalar).collect());
    texts.ok_or_else(|| format!("“{key}” must be a list of texts."))
}

/// A name whose value is null is left out.
fn map(value: &Value, keys: &[&str]) -> Result<BTreeMap<String, String>, String> {
    let Some((key, pairs)) = field(value, keys) else { return Ok(BTreeMap::new()) };
    let texts = pairs.as_object().and_then(|pairs| {
        pairs
            .iter()
            .filter(|(_, text)| !text.is_null())
            .map(|(name, text)| Some((name.clone(), scalar(text)?)))
            .collect()
    });
    texts.ok_or_else(|| format!("“{key}” must be an object of names and texts."))
}
