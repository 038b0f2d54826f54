//! Finds what a program needs in order to run, by reading files and running nothing.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::plan::Plan;
use crate::launch::Program;
use crate::launch::environment::is_package_setting;
use crate::launch::program::{self, holds_home, real};

/// Programs and libraries, and of /etc only what they need.
pub(super) const SYSTEM: &str = "/bin /lib /lib32 /lib64 /sbin /usr /nix/store /run/current-system/sw \
    /home/linuxbrew/.linuxbrew /opt/homebrew /sys/devices/system/cpu /etc/alternatives /etc/ca-certificates \
    /etc/crypto-policies /etc/fonts /etc/gai.conf /etc/gitconfig /etc/group /etc/host.conf /etc/hosts \
    /etc/ld.so.cache /etc/localtime /etc/mime.types /etc/npmrc /etc/nsswitch.conf /etc/os-release /etc/passwd \
    /etc/pip.conf /etc/pki/ca-trust /etc/pki/tls/cert.pem /etc/pki/tls/certs /etc/pki/tls/openssl.cnf \
    /etc/protocols /etc/resolv.conf /etc/services /etc/ssl/cert.pem /etc/ssl/certs /etc/ssl/openssl.cnf \
    /etc/timezone /etc/uv /var/lib/ca-certificates";
const VERSIONED_IN_ETC: [&str; 4] = ["java", "perl", "php", "python"];
/// What wrappers and package runners start in their turn.
const COMPANIONS: [&str; 5] = ["asdf", "node", "npx", "python3", "uv"];
const PREFIX_FOLDERS: [&str; 8] = ["bin", "conf", "include", "lib", "lib64", "libexec", "share", "ssl"];
/// Where version managers read which version the user chose.
const VERSION_FILES: [&str; 3] = [".config/mise/config.toml", ".python-version", ".tool-versions"];
const PROJECT_FILES: [&str; 7] = [
    "Gemfile",
    "composer.json",
    "deno.json",
    "package.json",
    "pyproject.toml",
    "requirements.txt",
    "setup.py",
];
const MOST_NEIGHBOURS: usize = 200;

/// The folders of /etc whose names hold a version.
pub(super) fn versioned() -> impl Iterator<Item = PathBuf> {
    children(Path::new("/etc"))
        .filter(|path| VERSIONED_IN_ETC.iter().any(|start| name(path).starts_with(start)))
}

/// The paths beyond [`SYSTEM`] that `program` must read, given what `plan` grants so far. Some may not exist.
///
/// The server may have written whatever lies in a granted folder. What is found there can lead to an
/// installed runtime, and to nothing else.
pub(super) fn discover(program: &Program, plan: &Plan) -> Vec<PathBuf> {
    let mut search = Search { program, plan, found: BTreeSet::new() };
    search.executable(&program.path);
    if program::interpreter(&program.path).is_some() && search.may_follow(&program.path) {
        search.project(&real(&program.path));
    }
    if let Some(script) = program::script(&program.args, &program.cwd).filter(|it| search.may_follow(it)) {
        search.script(&script);
    }
    for companion in COMPANIONS.iter().filter_map(|command| program.locate(command)) {
        search.executable(&companion);
    }
    // `uv run` replaces a project's virtual environment if it cannot see that one's Python.
    if name(&program.path) == "uv" {
        let args = program.args.iter().filter_map(|arg| arg.to_str()?.rsplit('=').next());
        for project in args.chain(["."]).map(|arg| program::absolute(arg, &program.cwd)) {
            search.base_python(&project.join(".venv"));
        }
    }
    let settings = program.env.iter().filter(|(name, _)| is_package_setting(name));
    search.found.extend(settings.map(|(_, value)| PathBuf::from(value)).filter(|path| path.is_absolute()));
    search.found.iter().filter(|path| search.may_follow(path)).cloned().collect()
}

struct Search<'a> {
    program: &'a Program,
    plan: &'a Plan,
    found: BTreeSet<PathBuf>,
}

impl Search<'_> {
    fn may_follow(&self, path: &Path) -> bool {
        let place = real(path);
        !self.plan.server_could_redirect(path) || self.plan.in_granted_folder(&place) || is_installed(&place)
    }

    fn executable(&mut self, path: &Path) {
        if !path.is_file() || !self.may_follow(path) || !self.found.insert(path.into()) {
            return;
        }
        self.installation(path);
        self.installation(&real(path));
        if let Some(interpreter) = program::interpreter(path).and_then(|name| self.program.locate(&name))
            && (!self.plan.in_granted_folder(&real(path)) || is_installed(&interpreter))
        {
            self.executable(&interpreter);
        }
    }

    /// What was installed together with an executable.
    fn installation(&mut self, executable: &Path) {
        let Some((folder, prefix)) = executable.parent().and_then(|folder| Some((folder, folder.parent()?)))
        else {
            return;
        };
        if prefix.join("pyvenv.cfg").is_file() {
            self.virtual_environment(prefix);
        } else if name(folder) == "shims" || name(prefix) == ".volta" {
            self.found.insert(prefix.into());
            self.found.extend(VERSION_FILES.map(|file| self.plan.real_home.join(file)));
        } else if real(prefix) == real(&self.plan.real_home.join(".local")) {
            // Its `share` holds every application's data.
            self.found.insert(prefix.join("lib"));
        } else if name(folder) == "bin" && prefix.join("lib").is_dir() && !holds_home(prefix) {
            self.found.extend(PREFIX_FOLDERS.map(|folder| prefix.join(folder)));
        }
    }

    fn virtual_environment(&mut self, root: &Path) {
        if !self.found.insert(root.into()) {
            return;
        }
        self.executable(&root.join("bin/python"));
        self.base_python(root);
        if self.plan.in_granted_folder(&real(root)) {
            return;
        }
        // Packages installed as editable stay in their projects.
        let packages = children(&root.join("lib")).flat_map(|python| children(&python.join("site-packages")));
        let listed = packages.filter(|file| name(file).ends_with(".pth")).flat_map(|file| lines(&file));
        let in_project = |path: &PathBuf| path.is_absolute() && path.ancestors().take(2).any(is_project);
        self.found.extend(listed.map(PathBuf::from).filter(in_project));
    }

    fn base_python(&mut self, environment: &Path) {
        for line in lines(&environment.join("pyvenv.cfg")) {
            if let Some(("home", base)) = line.split_once('=').map(|(key, value)| (key.trim(), value.trim()))
            {
                self.executable(&Path::new(base).join("python3"));
            }
        }
    }

    fn script(&mut self, path: &Path) {
        self.found.insert(path.into());
        let path = real(path);
        if self.project(&path) {
            return;
        }
        // A loose script may lie among downloads, so it gets only the modules beside it.
        let is_module = |it: &PathBuf| it.extension() == path.extension() || it.join("__init__.py").is_file();
        let neighbours = path.parent().into_iter().flat_map(children).filter(|it| !it.is_symlink());
        self.found.extend(neighbours.filter(is_module).take(MOST_NEIGHBOURS));
    }

    /// Adds the project that holds `script`, if there is one, and the `node_modules` that Node would search.
    fn project(&mut self, script: &Path) -> bool {
        let holders = || script.ancestors().skip(1);
        if holders().any(|folder| self.found.contains(folder))
            && !holders().any(|it| name(it) == "node_modules")
        {
            return true;
        }
        self.found.extend(holders().map(|folder| folder.join("node_modules")).filter(|it| it.is_dir()));
        let mut below_home =
            holders().take_while(|folder| !holds_home(folder) && name(folder) != "node_modules");
        let project = below_home.find(|folder| is_project(folder));
        self.found.extend(project.map(PathBuf::from));
        project.is_some()
    }
}

/// Whether `path` is an installed program or package, which holds nothing of the user's.
fn is_installed(path: &Path) -> bool {
    let folder = path.parent().map(name).unwrap_or_default();
    (["bin", "shims"].contains(&folder) && path.is_file()) || path.iter().any(|part| part == "node_modules")
}

fn is_project(folder: &Path) -> bool {
    PROJECT_FILES.iter().any(|file| folder.join(file).is_file())
}

fn name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

fn children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

fn lines(file: &Path) -> Vec<String> {
    // Reading a named pipe would never end.
    let text = file.is_file().then(|| fs::read_to_string(file).ok()).flatten();
    text.unwrap_or_default().lines().map(Into::into).collect()
}
