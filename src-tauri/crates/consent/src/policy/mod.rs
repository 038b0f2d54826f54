//! An administrator's rules, which outrank grants, and the allow rules of unattended mode.

mod file;
mod pattern;

use std::collections::BTreeSet;

use assent_detect::Class;
use serde::Deserialize;

pub use file::PolicyError;
use pattern::{DestinationPattern, Glob, ServerPattern};

use crate::rules::EVERYDAY;
use crate::{Action, Id, Inspected, Launch, Level, Need, Reason, Recipient, Rules, ServerFacts};

/// A valid policy.
#[derive(Clone, Debug)]
pub struct Policy {
    users_may_add_servers: bool,
    require_sandbox: bool,
    longest_grant_hours: Option<u32>,
    allowed_servers: Option<Vec<String>>,
    servers: Vec<(String, ServerPattern)>,
    never: Vec<Rule>,
    allow: Vec<Rule>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Audience {
    Servers,
    Apps,
    Models,
}

/// A `[[never]]` or `[[allow]]` table. A list that is absent sets no condition.
#[derive(Clone, Debug, Default)]
struct Rule {
    line: usize,
    reason: Option<String>,
    recipients: Option<Vec<Audience>>,
    servers: Option<Vec<String>>,
    except_servers: Vec<String>,
    sources: Option<Vec<String>>,
    tools: Option<Vec<Glob>>,
    levels: Option<Vec<Level>>,
    /// No class in the list stands for every class.
    classes: Option<Vec<Option<Class>>>,
    destinations: Option<Vec<DestinationPattern>>,
    except_destinations: Option<Vec<DestinationPattern>>,
}

/// Whether the list is absent or has a matching entry.
fn any<T>(list: &Option<Vec<T>>, matches: impl Fn(&T) -> bool) -> bool {
    list.as_ref().is_none_or(|list| list.iter().any(matches))
}

fn classes(inspected: &Inspected) -> BTreeSet<&Class> {
    inspected.marks.iter().filter_map(|mark| Some(&mark.value.as_ref()?.class)).collect()
}

fn refusal(reason: impl Into<String>) -> Result<(), Reason> {
    Err(Reason::Policy { reason: reason.into() })
}

impl Rule {
    fn explain(&self) -> String {
        let reason = self.reason.as_ref().map(|reason| format!(" {reason}")).unwrap_or_default();
        format!("The policy's rule on line {} forbids this.{reason}", self.line)
    }

    fn has_class(&self, class: &Class) -> bool {
        any(&self.classes, |listed| listed.as_ref().is_none_or(|listed| listed == class))
    }

    fn has_tool(&self, inspected: &Inspected, rules: &Rules) -> bool {
        let level =
            rules.tool(&inspected.request).map_or(Level::Read, |tool| tool.level.max(inspected.least));
        any(&self.levels, |listed| *listed == level)
            && any(
                &self.tools,
                |glob| matches!(&inspected.request.action, Action::Tool { name } if glob.matches(name)),
            )
    }
}

impl Policy {
    /// Whether users may add servers.
    pub fn users_may_add_servers(&self) -> bool {
        self.users_may_add_servers
    }

    /// Whether local servers must run in a sandbox.
    pub fn requires_sandbox(&self) -> bool {
        self.require_sandbox
    }

    /// The longest that a grant lasts, in milliseconds.
    pub fn longest_grant(&self) -> Option<i64> {
        self.longest_grant_hours.map(|hours| i64::from(hours) * 3_600_000)
    }

    /// What the policy does, a sentence for each setting.
    pub fn describe(&self) -> Vec<String> {
        let rules = |count: usize, sort: &str| {
            (count > 0).then(|| format!("It has {}.", assent_detect::plural(sort, count)))
        };
        let sentences = [
            self.allowed_servers.as_ref().map(|names| match &names[..] {
                [] => "No server may be used.".to_owned(),
                names => format!("Only these servers may be used: {}.", names.join(", ")),
            }),
            (!self.users_may_add_servers).then(|| "Users may not add servers.".to_owned()),
            self.require_sandbox.then(|| "Local servers must run in a sandbox.".to_owned()),
            self.longest_grant_hours.map(|hours| format!("Grants last at most {hours} h.")),
            rules(self.never.len(), "never rule"),
            rules(self.allow.len(), "allow rule")
                .map(|rules| rules + " Only unattended mode uses allow rules."),
        ];
        sentences.into_iter().flatten().collect()
    }

    /// Whether the policy's name `listed` means this server. A name that the policy defines goes by
    /// what the server runs, so renaming a server changes nothing.
    fn means(&self, listed: &str, name: &str, launch: &Launch) -> bool {
        let mut definitions = self.servers.iter().filter(|(defined, _)| defined == listed).peekable();
        match definitions.peek() {
            Some(_) => definitions.any(|(_, pattern)| pattern.matches(launch)),
            None => listed == "*" || listed.eq_ignore_ascii_case(name),
        }
    }

    fn is(&self, listed: &str, server: Option<&ServerFacts>) -> bool {
        server.is_some_and(|server| self.means(listed, &server.name, &server.launch))
    }

    /// Why `class` may never go to this recipient, whatever the tool and the destination.
    pub(crate) fn forbids_class(
        &self,
        recipient: &Recipient,
        class: &Class,
        rules: &Rules,
    ) -> Option<String> {
        let is_blanket = |rule: &&Rule| {
            rule.tools.is_none()
                && rule.levels.is_none()
                && rule.destinations.is_none()
                && rule.except_destinations.is_none()
        };
        let mut blanket = self.never.iter().filter(is_blanket);
        blanket.find(|rule| rule.has_class(class) && self.concerns(rule, recipient, rules)).map(Rule::explain)
    }

    fn concerns(&self, rule: &Rule, recipient: &Recipient, rules: &Rules) -> bool {
        let (audience, server) = match recipient {
            Recipient::Server { id } => (Audience::Servers, rules.servers.get(id)),
            Recipient::App { .. } => (Audience::Apps, None),
            Recipient::Model { .. } => (Audience::Models, None),
        };
        any(&rule.recipients, |listed| *listed == audience)
            && any(&rule.servers, |listed| self.is(listed, server))
            && !rule.except_servers.iter().any(|listed| self.is(listed, server))
    }

    pub(crate) fn admits(&self, name: &str, launch: &Launch, new: bool) -> Result<(), Reason> {
        if new && !self.users_may_add_servers {
            refusal("Your organisation's policy does not let users add servers.")
        } else if !any(&self.allowed_servers, |listed| self.means(listed, name, launch)) {
            refusal("This server is not among those that your organisation's policy allows.")
        } else if self.require_sandbox && matches!(launch, Launch::Command { sandboxed: false, .. }) {
            refusal("Your organisation's policy lets local servers run only in a sandbox.")
        } else {
            Ok(())
        }
    }

    /// Refuses a request to a server that is not admitted, or one that a never rule describes.
    pub(crate) fn forbids(&self, inspected: &Inspected, rules: &Rules) -> Result<(), Reason> {
        let server = rules.servers.get(inspected.request.recipient.id());
        server.iter().try_for_each(|server| self.admits(&server.name, &server.launch, false))?;
        let classes = classes(inspected);
        let broken = self.never.iter().find(|rule| {
            let anywhere = rule.destinations.is_none() && rule.except_destinations.is_none();
            let there = |stop: &crate::inspected::Stop| {
                let matches = |pattern: &DestinationPattern| pattern.matches(&stop.destination);
                any(&rule.destinations, matches) && !rule.except_destinations.iter().flatten().any(matches)
            };
            self.concerns(rule, &inspected.request.recipient, rules)
                && rule.has_tool(inspected, rules)
                && (rule.classes.is_none() || classes.iter().any(|class| rule.has_class(class)))
                && (anywhere || inspected.stops.iter().any(there))
        });
        broken.map_or(Ok(()), |rule| refusal(rule.explain()))
    }

    /// Refuses a request unless one allow rule covers all of it. A result goes by the rules of its server.
    pub(crate) fn allows(&self, inspected: &Inspected, rules: &Rules, needs: &[Need]) -> Result<(), Reason> {
        let server = match &inspected.request.action {
            Action::Deliver { from: Some(server) } => server,
            _ => inspected.request.recipient.id(),
        };
        let named =
            |list: &Option<Vec<String>>, id: &Id| any(list, |listed| self.is(listed, rules.servers.get(id)));
        let classes = classes(inspected);
        let mut obstacle = (0, "this server".to_owned());
        for rule in self.allow.iter().filter(|rule| named(&rule.servers, server)) {
            let class_allowed = |class: &Class| match rule.classes {
                Some(_) => rule.has_class(class),
                None => EVERYDAY.contains(class),
            };
            let reached =
                |stop: &crate::inspected::Stop| any(&rule.destinations, |to| to.matches(&stop.destination));
            let drawn_on = |need: &Need| match need.source() {
                Some(source) => source.server == *server || named(&rule.sources, &source.server),
                None => rule.sources.is_none() || !matches!(need, Need::AfterReading { .. }),
            };
            obstacle = obstacle.max(if !inspected.is_delivery() && !rule.has_tool(inspected, rules) {
                (1, "this tool at its level".to_owned())
            } else if let Some(class) = classes.iter().find(|class| !class_allowed(class)) {
                (2, format!("the class “{class}” here"))
            } else if !inspected.stops.iter().all(reached) {
                (3, "this destination".to_owned())
            } else if !needs.iter().all(drawn_on) {
                (4, "writing here after reading another server".to_owned())
            } else {
                return Ok(());
            });
        }
        refusal(format!("The unattended policy has no rule that allows {}.", obstacle.1))
    }
}
