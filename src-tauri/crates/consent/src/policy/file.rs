//! Reads a policy from TOML. Whatever could be a slip is an error, since a rule that silently
//! matches nothing protects nothing.

use std::ops::Range;

use assent_detect::Class;
use serde::Deserialize;
use toml::Spanned;

use super::pattern::{DestinationPattern, Glob, ServerPattern};
use super::{Audience, Policy, Rule};
use crate::Level;

/// What is wrong with a policy file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{message}", .line.map(|line| format!("Line {line}: ")).unwrap_or_default())]
pub struct PolicyError {
    /// The line, counted from one. A file that could not be read has none.
    pub line: Option<usize>,
    /// What is wrong.
    pub message: String,
}

type List<T = String> = Option<Spanned<Vec<Spanned<T>>>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    version: Option<Spanned<u32>>,
    users_may_add_servers: Option<bool>,
    require_sandbox: Option<bool>,
    longest_grant_hours: Option<u32>,
    allowed_servers: List,
    #[serde(default)]
    server: Vec<Spanned<Server>>,
    #[serde(default)]
    never: Vec<Spanned<Never>>,
    #[serde(default)]
    allow: Vec<Spanned<Allow>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Server {
    name: String,
    command: Option<Vec<String>>,
    url: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Never {
    classes: List,
    recipients: List<Audience>,
    servers: List,
    except_servers: List,
    tools: List,
    levels: List<Level>,
    destinations: List,
    except_destinations: List,
    reason: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Allow {
    servers: Spanned<Vec<Spanned<String>>>,
    tools: List,
    levels: List<Level>,
    classes: List,
    destinations: List,
    sources: List,
}

impl Policy {
    /// Reads the text of a policy file.
    pub fn parse(text: &str) -> Result<Self, PolicyError> {
        let breaks = text.match_indices('\n').map(|(at, _)| at).collect();
        let mut reader = Reader { breaks, names: vec!["*".to_owned()] };
        let file: File = toml::from_str(text).map_err(|error: toml::de::Error| {
            let span = error.span().unwrap_or_default();
            let line = text.lines().nth(reader.line(&span) - 1).unwrap_or_default();
            let pasted = line.contains(['\u{a0}', '“', '”', '‘', '’']);
            let hint = if pasted {
                "; this line has a no-break space or curly quotes, so type it again"
            } else {
                ""
            };
            let message = error.message().trim_end().replace("expected u32", "expected a whole number");
            reader.error(span, &(message + hint))
        })?;
        match &file.version {
            Some(version) if *version.get_ref() == 1 => {}
            Some(version) => return Err(reader.error(version.span(), "this Assent reads only `version = 1`")),
            // An empty or half-written file must not pass for a policy that forbids nothing.
            None => return Err(reader.error(0..0, "a policy starts with `version = 1`")),
        }
        let servers =
            file.server.iter().map(|server| reader.server(server)).collect::<Result<Vec<_>, _>>()?;
        reader.names.extend(servers.iter().map(|(name, _)| name.clone()));
        let allowed = file.allow.iter().flat_map(|rule| rule.get_ref().servers.get_ref());
        reader.names.extend(allowed.map(|name| name.get_ref().clone()));
        Ok(Self {
            users_may_add_servers: file.users_may_add_servers.unwrap_or(true),
            require_sandbox: file.require_sandbox.unwrap_or(false),
            longest_grant_hours: file.longest_grant_hours,
            allowed_servers: reader.names(&file.allowed_servers)?,
            servers,
            never: file.never.iter().map(|rule| reader.never(rule)).collect::<Result<_, _>>()?,
            allow: file.allow.iter().map(|rule| reader.allow(rule)).collect::<Result<_, _>>()?,
        })
    }
}

struct Reader {
    /// Where each line ends.
    breaks: Vec<usize>,
    /// The names that rules may use.
    names: Vec<String>,
}

impl Reader {
    fn line(&self, span: &Range<usize>) -> usize {
        self.breaks.partition_point(|at| *at < span.start) + 1
    }

    fn error(&self, span: Range<usize>, message: &str) -> PolicyError {
        PolicyError { line: Some(self.line(&span)), message: format!("{}.", message.trim_end_matches('.')) }
    }

    /// Reads each entry of a list. One that `read` rejects is reported with `advice`.
    fn list<T, U>(
        &self,
        list: &List<T>,
        advice: &str,
        read: impl Fn(&T) -> Option<U>,
    ) -> Result<Option<Vec<U>>, PolicyError> {
        let entry =
            |entry: &Spanned<T>| read(entry.get_ref()).ok_or_else(|| self.error(entry.span(), advice));
        list.as_ref().map(|list| list.get_ref().iter().map(entry).collect()).transpose()
    }

    fn names(&self, list: &List) -> Result<Option<Vec<String>>, PolicyError> {
        let advice = "no `[[server]]` has this name; add one with the server's `command` or `url`";
        self.list(list, advice, |name| self.names.contains(name).then(|| name.clone()))
    }

    fn tools(&self, list: &List) -> Result<Option<Vec<Glob>>, PolicyError> {
        self.list(list, "a tool needs a name", |name| (!name.is_empty()).then(|| Glob::new(name.trim())))
    }

    fn levels(&self, list: &List<Level>) -> Result<Option<Vec<Level>>, PolicyError> {
        self.list(list, "a tool that is off is never called", |level| {
            Some(*level).filter(|level| *level != Level::Off)
        })
    }

    fn destinations(&self, list: &List) -> Result<Option<Vec<DestinationPattern>>, PolicyError> {
        let advice = "write a host, domain, address or name here, such as `example.com`, and no URL";
        self.list(list, advice, |pattern| DestinationPattern::new(pattern))
    }

    fn classes(&self, list: &List) -> Result<Option<Vec<Option<Class>>>, PolicyError> {
        let known = Class::BUILT_IN.map(|class| format!("`{class}`")).join(", ");
        let advice = format!("unknown class, expected one of {known}, `custom:NAME` or `*`");
        self.list(list, &advice, |name| match name.strip_prefix("custom:") {
            Some(custom) => custom.parse().ok().map(Some),
            None if name == "*" => Some(None),
            None => Class::BUILT_IN.into_iter().find(|class| class.as_str() == name).map(Some),
        })
    }

    fn server(&self, server: &Spanned<Server>) -> Result<(String, ServerPattern), PolicyError> {
        let Server { name, command, url } = server.get_ref();
        let pattern = match (command, url) {
            (Some(words), None) => {
                ServerPattern::command(words).ok_or("`command` needs at least the program")
            }
            (None, Some(url)) => {
                ServerPattern::url(url).ok_or("`url` must be like `https://mcp.example.com/*`")
            }
            _ => Err("a `[[server]]` has either a `command` or a `url`"),
        };
        Ok((name.clone(), pattern.map_err(|message| self.error(server.span(), message))?))
    }

    fn never(&self, table: &Spanned<Never>) -> Result<Rule, PolicyError> {
        let never = table.get_ref();
        let rule = Rule {
            line: self.line(&table.span()),
            reason: never.reason.clone(),
            recipients: self.list(&never.recipients, "", |audience| Some(*audience))?,
            servers: self.names(&never.servers)?,
            except_servers: self.names(&never.except_servers)?.unwrap_or_default(),
            tools: self.tools(&never.tools)?,
            levels: self.levels(&never.levels)?,
            classes: self.classes(&never.classes)?,
            destinations: self.destinations(&never.destinations)?,
            except_destinations: self.destinations(&never.except_destinations)?,
            sources: None,
        };
        fn length<T>(list: &Option<Vec<T>>) -> Option<usize> {
            list.as_ref().map(Vec::len)
        }
        let of_calls =
            [length(&rule.servers), length(&rule.tools), length(&rule.levels), length(&rule.destinations)];
        let of_calls = of_calls.into_iter().chain([length(&rule.except_destinations).map(|_| 1)]).flatten();
        let lengths: Vec<usize> =
            of_calls.clone().chain(length(&rule.classes)).chain(length(&rule.recipients)).collect();
        let only_results =
            rule.recipients.as_ref().is_some_and(|listed| !listed.contains(&Audience::Servers));
        let slip = match lengths[..] {
            [] => "this rule would forbid everything; name `classes`, `servers`, `tools` or `destinations`",
            _ if lengths.contains(&0) => "this rule has an empty list, so it would match nothing",
            _ if only_results && of_calls.count() > 0 => {
                "apps and models have no servers, tools or destinations to match"
            }
            _ => return Ok(rule),
        };
        Err(self.error(table.span(), slip))
    }

    fn allow(&self, table: &Spanned<Allow>) -> Result<Rule, PolicyError> {
        let allow = table.get_ref();
        Ok(Rule {
            servers: self.names(&Some(allow.servers.clone()))?,
            tools: self.tools(&allow.tools)?,
            levels: self.levels(&allow.levels)?,
            classes: self.classes(&allow.classes)?,
            destinations: self.destinations(&allow.destinations)?,
            sources: self.names(&allow.sources)?,
            ..Rule::default()
        })
    }
}
