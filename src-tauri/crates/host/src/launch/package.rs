//! Commands that fetch a package and run it: `npx`, `uvx` and their kin.

use std::path::Path;
use std::sync::LazyLock;

use assent_store::servers::Local;
use regex::Regex;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Runner {
    Npx,
    Uvx,
    /// `bunx`, `pnpm dlx`, `yarn dlx`
    OtherNode,
    Pipx,
}

/// A command line that fetches packages, taken apart.
pub(super) struct Fetch<'a> {
    pub runner: Runner,
    /// The runner's own words, up to the name of what it runs.
    pub options: &'a [String],
    /// What it runs: a package, or a command of `named`.
    pub target: &'a str,
    /// Packages that options such as `--from` name.
    pub named: Vec<&'a str>,
}

const NODE_OPTIONS_WITH_VALUE: &str = "-p --package --registry --cache --prefix --loglevel --userconfig \
    --node-options -w --workspace";
const PYTHON_OPTIONS_WITH_VALUE: &str = "--from --spec -w --with --with-editable --with-requirements -p --python \
    -c --constraints --overrides -i --index --index-url --default-index --extra-index-url -f --find-links \
    --index-strategy --prerelease --resolution --exclude-newer --directory --project --env-file --cache-dir \
    --config-file --refresh-package --reinstall-package -P --upgrade-package --link-mode --color --pip-args \
    --allow-insecure-host --keyring-provider --python-preference";

impl<'a> Fetch<'a> {
    pub fn parse(command: &str, args: &'a [String]) -> Option<Self> {
        let name = Path::new(command).file_stem()?.to_str()?.to_ascii_lowercase();
        let words: Vec<&str> = args.iter().take(2).map(String::as_str).collect();
        let (runner, mut at) = match (name.as_str(), words.as_slice()) {
            ("cmd", ["/c" | "/C", command]) => return Self::parse(command, &args[2..]),
            ("npx", _) => (Runner::Npx, 0),
            ("npm", ["exec" | "x", ..]) => (Runner::Npx, 1),
            ("uvx", _) => (Runner::Uvx, 0),
            ("uv", ["tool", "run"]) => (Runner::Uvx, 2),
            ("bunx" | "pnpx", _) => (Runner::OtherNode, 0),
            ("bun", ["x", ..]) | ("pnpm" | "yarn", ["dlx", ..]) => (Runner::OtherNode, 1),
            ("pipx", ["run", ..]) => (Runner::Pipx, 1),
            _ => return None,
        };
        let (with_value, naming) = match runner {
            Runner::Npx | Runner::OtherNode => (NODE_OPTIONS_WITH_VALUE, ["-p", "--package"]),
            Runner::Uvx | Runner::Pipx => (PYTHON_OPTIONS_WITH_VALUE, ["--from", "--spec"]),
        };
        let mut named = Vec::new();
        while let Some(word) = args.get(at).filter(|word| word.starts_with('-') && *word != "--") {
            at += 1;
            let (option, value) = match word.split_once('=') {
                Some(pair) => pair,
                None if with_value.split_whitespace().any(|option| option == word) => {
                    at += 1;
                    (word.as_str(), args.get(at - 1)?.as_str())
                }
                None => continue,
            };
            named.extend(naming.contains(&option).then_some(value));
        }
        let target = args[at..].iter().find(|word| *word != "--")?;
        Some(Self { runner, options: &args[..at], target, named })
    }

    /// The packages that it downloads; a path on this computer is none.
    pub fn packages(&self) -> Vec<&'a str> {
        let mut packages = if self.named.is_empty() { vec![self.target] } else { self.named.clone() };
        packages.retain(|package| {
            !(package.starts_with(['.', '~'])
                || package.starts_with("file:")
                || Path::new(package).has_root())
        });
        packages
    }
}

/// The package that the command fetches in whatever version is newest, if it does so.
pub fn unpinned_package(local: &Local) -> Option<String> {
    // npm reads `@1.2` as a range, while Python reads it as one version.
    static NODE: LazyLock<Option<Regex>> =
        LazyLock::new(|| Regex::new(r".@[=v]?\d+\.\d+\.\d+([-+][\w.+-]+)?$|#[0-9a-f]{40}$").ok());
    static PYTHON: LazyLock<Option<Regex>> =
        LazyLock::new(|| Regex::new(r"^[^/]+(==\s*|@)\d[\w.!+-]*$|@[0-9a-f]{40}(#|$)").ok());
    let fetch = Fetch::parse(&local.command, &local.args)?;
    let pinned = if matches!(fetch.runner, Runner::Uvx | Runner::Pipx) { &PYTHON } else { &NODE };
    let package = fetch
        .packages()
        .into_iter()
        .find(|package| !pinned.as_ref().is_some_and(|it| it.is_match(package)))?;
    Some(without_logins(package))
}

/// `text` without the `user:password@` of any URL in it.
pub(super) fn without_logins(text: &str) -> String {
    let mut parts = text.split("://");
    let mut clean = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let authority = part.split(['/', '"', '\'', ' ', '\n']).next().unwrap_or_default();
        clean.push_str("://");
        clean.push_str(&part[authority.rfind('@').map_or(0, |at| at + 1)..]);
    }
    clean
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_package_without_one_exact_version_is_pointed_out() {
        let commit = "0".repeat(40);
        for (line, expected) in [
            ("npx -y @scope/server /data", Some("@scope/server")),
            ("npx -y @scope/server@1.2.3 /data", None),
            ("npx server@latest", Some("server@latest")),
            ("npx server@1.2", Some("server@1.2")),
            ("npx --registry http://localhost server@1.0.0-rc.1", None),
            ("npx --package=tools -p other@1.0.0 run", Some("tools")),
            ("npm exec -- server", Some("server")),
            ("cmd /c npx.cmd -y server", Some("server")),
            ("pnpm dlx server@^1.0.0", Some("server@^1.0.0")),
            ("npx ./server", None),
            ("uvx -p 3.12 server --repository x", Some("server")),
            ("uvx server==1.2", None),
            ("uvx server==1.*", Some("server==1.*")),
            ("uv tool run server@1.2", None),
            ("uvx --from git+https://me:pw@git.example/s s", Some("git+https://git.example/s")),
            (&format!("uvx --from git+https://git.example/s@{commit} s"), None),
            ("pipx run server", Some("server")),
            ("node server.js", None),
            ("npx -p", None),
        ] {
            let mut words = line.split(' ').map(String::from);
            let local = Local { command: words.next().unwrap(), args: words.collect(), ..Local::default() };
            assert_eq!(unpinned_package(&local).as_deref(), expected, "{line}");
        }
    }
}
