//! Variables, inputs and environment files in an entry. They are resolved once, on import, so that what the user
//! approves is what runs.

use std::collections::BTreeMap;
use std::path::{MAIN_SEPARATOR_STR, Path};
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::Missing;
use super::document::Format;
use super::entry::Context;
use crate::file;
use crate::servers::{Transport, secrets};
use crate::syntax::pattern;

/// Expands the values of one entry, and keeps track of what went into them.
pub(super) struct Variables<'a> {
    context: &'a Context<'a>,
    taken: BTreeMap<String, String>,
    missing: Vec<Missing>,
    notes: Vec<String>,
}

impl<'a> Variables<'a> {
    pub fn new(context: &'a Context<'a>) -> Self {
        Self { context, taken: BTreeMap::new(), missing: Vec::new(), notes: Vec::new() }
    }

    pub fn expand(&mut self, text: &str) -> String {
        self.expand_except(text, |_| false)
    }

    /// Also takes a value that is nothing but `$NAME`, as Gemini CLI does.
    pub fn expand_setting(&mut self, text: &str) -> String {
        static BARE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(Bearer |)\$([A-Z_][A-Z0-9_]*)$"));
        match BARE.captures(text).filter(|_| self.is_expanding()).map(|found| found.extract()) {
            Some((_, [scheme, name])) => format!("{scheme}{}", self.required(name)),
            None => self.expand(text),
        }
    }

    /// Leaves `${NAME}` as it is where `is_kept` says so.
    pub fn expand_except(&mut self, text: &str, is_kept: impl Fn(&str) -> bool) -> String {
        static REFERENCE: LazyLock<Regex> = LazyLock::new(|| {
            pattern(
                r"\$\{([A-Za-z_][A-Za-z0-9_]*|/)(?::-([^}]*))?\}|\$\{([A-Za-z]+):([^}]+)\}|\{(env|file):([^}]+)\}",
            )
        });
        if !self.is_expanding() {
            return text.into();
        }
        let replace = |found: &Captures<'_>| {
            let part = |index: usize| found.get(index).map(|part| part.as_str());
            let name = part(1).or(part(4)).or(part(6)).unwrap_or_default();
            let value = match part(3).or(part(5)) {
                None if is_kept(name) && part(2).is_none() => Some(found[0].into()),
                None => {
                    let value = self.built_in(name).or_else(|| self.optional(name));
                    value.filter(|value| !value.is_empty() || part(2).is_none()).or(part(2).map(String::from))
                }
                Some("env") => self.optional(name),
                Some(_) => None,
            };
            value.unwrap_or_else(|| self.leave(&found[0], name))
        };
        REFERENCE.replace_all(text, replace).into()
    }

    pub fn optional(&mut self, name: &str) -> Option<String> {
        let value = self.context.machine.variables.get(name)?;
        self.taken.insert(name.into(), value.clone());
        Some(value.clone())
    }

    pub fn required(&mut self, name: &str) -> String {
        self.optional(name).unwrap_or_else(|| self.leave(&format!("${{{name}}}"), name))
    }

    /// The variables in an `envFile`.
    pub fn read_file(&mut self, path: &str) -> Result<BTreeMap<String, String>, String> {
        let missing = self.missing.len();
        let base =
            self.context.project.map(Path::new).or(self.context.folder).unwrap_or(&self.context.machine.home);
        let path = base.join(self.expand(path));
        self.missing.truncate(missing);
        if !path.is_file() {
            self.notes.push(format!(
                "Its environment file {} was not found. Add those variables by hand.",
                path.display()
            ));
            return Ok(BTreeMap::new());
        }
        let text = file::read_text(&path).map_err(|error| error.to_string())?;
        self.notes.push(format!("It gets the variables in {}, as they are now.", path.display()));
        // Apps take a `$` as it stands, and dotenvy would put a variable of the user's in its place.
        const DOLLAR: &str = "\u{E000}";
        let text = text.replace('$', DOLLAR);
        let restore = |(name, value): (String, String)| (name, value.replace(DOLLAR, "$"));
        let pairs: Result<_, _> =
            dotenvy::from_read_iter(text.as_bytes()).map(|pair| pair.map(restore)).collect();
        pairs.map_err(|error| {
            let at =
                if let dotenvy::Error::LineParse(line, _) = &error { text.find(line.trim()) } else { None };
            let line =
                at.map(|at| format!(", line {}", crate::syntax::line_at(&text, at))).unwrap_or_default();
            format!(
                "{}{line}: expected NAME=value, with quotes around a value that has spaces.",
                path.display()
            )
        })
    }

    /// What is missing, and what the user should know. A list from the web could name any variable of theirs.
    pub fn finish(mut self, transport: &Transport) -> Result<(Vec<Missing>, Vec<String>), String> {
        let mut shown = transport.masked();
        for (name, value) in &self.taken {
            let mut secrets = secrets::in_setting(name, value).into_iter().flat_map(|hidden| hidden.secrets);
            if secrets.any(|secret| shown.values().iter().any(|(_, text)| text.contains(&secret))) {
                return Err(format!(
                    "It puts the secret {name} where Assent could not keep it masked. Pass it in a variable, a header or a named option."
                ));
            }
        }
        if !self.taken.is_empty() {
            let names = Vec::from_iter(self.taken.into_keys()).join(", ");
            self.notes.push(format!("It gets {names} from your environment."));
        }
        Ok((self.missing, self.notes))
    }

    fn is_expanding(&self) -> bool {
        self.context.format != Format::Toml && self.context.app.is_none_or(|app| app.expands_variables())
    }

    fn built_in(&self, name: &str) -> Option<String> {
        let project = self.context.project;
        match name {
            "workspaceFolder" | "workspaceRoot" | "CLAUDE_PROJECT_DIR" => project.map(String::from),
            "workspaceFolderBasename" => Some(Path::new(project?).file_name()?.to_string_lossy().into()),
            "userHome" => Some(self.context.machine.home.to_string_lossy().into()),
            "pathSeparator" | "/" => Some(MAIN_SEPARATOR_STR.into()),
            _ => None,
        }
    }

    fn leave(&mut self, placeholder: &str, name: &str) -> String {
        if self.missing.iter().all(|missing| missing.placeholder != placeholder) {
            let root = self.context.root;
            let mut inputs = [&root["inputs"], &root["mcp"]["inputs"]]
                .into_iter()
                .filter_map(|inputs| inputs.as_array())
                .flatten();
            let label =
                inputs.find(|input| input["id"] == name).and_then(|input| input["description"].as_str());
            self.missing
                .push(Missing { placeholder: placeholder.into(), label: label.unwrap_or(name).into() });
        }
        placeholder.into()
    }
}
