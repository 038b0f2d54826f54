//! `assent doctor`: checks what Assent needs, and says how to mend what is wrong.
//!
//! Whatever lies in the keychain is asked of the desktop process.

use std::io::{self, Write as _};
use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use assent_consent::Policy;
use assent_host::api::{Keychain, Standing};
use assent_host::control::{Health, Request, ServerHealth};
use assent_host::launch;
use assent_store::{Profile, file, servers};

use crate::desktop;
use crate::terminal::{count, visible};

/// Many apps fail, or drop tools, past this many.
const MOST_TOOLS: usize = 128;

#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    Ok,
    /// Worth knowing, and no reason to fail.
    Note,
    Fail,
}

/// A verdict, what it is about, and what was found.
type Check = (Verdict, String, String);

fn check(verdict: Verdict, subject: &str, finding: impl Into<String>) -> Check {
    (verdict, subject.into(), finding.into())
}

pub fn run() -> Result<ExitCode> {
    let profile = Profile::current()?;
    let mut checks = Vec::new();
    match desktop::ask(&Request::Health) {
        Ok(health) => checks.extend(running(health)),
        Err(error) => {
            let unchecked = "Until it runs, the keychain, the servers and the apps cannot be checked.";
            checks.push(check(Verdict::Fail, "Assent", format!("{error:#} {unchecked}")));
            checks.extend(
                servers::load(&profile).err().map(|error| check(Verdict::Fail, "Servers", error.to_string())),
            );
        }
    }
    checks.extend([path()?, sandbox(), policy(&profile.policy_file())]);

    let mut out = io::stdout().lock();
    for (verdict, subject, finding) in &checks {
        let word = match verdict {
            Verdict::Ok => "ok",
            Verdict::Note => "note",
            Verdict::Fail => "FAIL",
        };
        writeln!(out, "{word:<5} {}: {}", visible(subject), visible(&finding.replace('\n', " ")))?;
    }
    Ok(if checks.iter().any(|(verdict, ..)| *verdict == Verdict::Fail) {
        ExitCode::FAILURE
    } else {
        ExitCode::SUCCESS
    })
}

fn running(health: Health) -> Vec<Check> {
    let mut checks = vec![match health.version.as_str() {
        env!("CARGO_PKG_VERSION") => {
            check(Verdict::Ok, "Assent", format!("Release {} is running.", health.version))
        }
        other => check(
            Verdict::Note,
            "Assent",
            format!("Release {other} is still running. Quit it to start the new one."),
        ),
    }];
    if health.paused {
        checks.push(check(
            Verdict::Fail,
            "Assent",
            "Every request is paused. Resume in the tray or the main window.",
        ));
    }
    checks.extend(health.problems.into_iter().map(|problem| check(Verdict::Fail, "Assent", problem)));
    checks.push(keychain(&health.keychain));
    if !matches!(health.keychain, Keychain::Ready | Keychain::Absent) {
        return checks;
    }
    if health.servers.is_empty() {
        checks.push(check(
            Verdict::Note,
            "Servers",
            "There are none. Add one in Assent, or run `assent import FILE`.",
        ));
    }
    checks.extend(health.servers.into_iter().map(server));
    if health.apps.is_empty() {
        checks.push(check(
            Verdict::Note,
            "Apps",
            "None is connected. Connect one in Assent, or run `assent connect NAME`.",
        ));
    }
    checks.extend(health.apps.into_iter().map(|(name, tools)| app(&name, tools)));
    checks
}

fn keychain(state: &Keychain) -> Check {
    let (verdict, finding) = match state {
        Keychain::Ready => (Verdict::Ok, "It is open.".into()),
        Keychain::Opening | Keychain::Locked => {
            (Verdict::Fail, "It is locked, and requests are held. Unlock it.".into())
        }
        Keychain::Absent => (
            Verdict::Fail,
            "There is none, so approvals last only until Assent quits. Install and start one, such as \
             gnome-keyring, KWallet or KeePassXC, and then start Assent again."
                .into(),
        ),
        Keychain::Unreadable { reason } => (
            Verdict::Fail,
            format!("{reason} Nothing is sent. Assent's main window offers to try again or start afresh."),
        ),
    };
    check(verdict, "Keychain", finding)
}

fn server(server: ServerHealth) -> Check {
    let review = "Review it on Assent's Servers screen.";
    let (verdict, finding) = match (server.standing, server.fault) {
        (Standing::Disabled, _) => (Verdict::Ok, "It is turned off.".into()),
        (Standing::Unapproved, _) => {
            (Verdict::Fail, format!("It was never approved, so it does not start. {review}"))
        }
        (Standing::Changed, _) => {
            (Verdict::Fail, format!("It changed after it was approved, and is suspended. {review}"))
        }
        (Standing::Blocked { reason }, _) => (Verdict::Fail, format!("{reason} Ask your administrator.")),
        (_, Some(fault)) => {
            (Verdict::Fail, format!("{fault} Its page in Assent has its settings and its log."))
        }
        _ if server.withheld > 0 => (
            Verdict::Note,
            format!("Apps do not get {}. {review}", count(server.withheld, "new or changed item")),
        ),
        _ => (Verdict::Ok, format!("It offers {}.", count(server.tools, "tool"))),
    };
    check(verdict, &format!("Server {}", server.name), finding)
}

fn app(name: &str, tools: usize) -> Check {
    let (verdict, advice) = match tools {
        0 => (Verdict::Note, " Choose its servers on Assent's Apps screen.".into()),
        1..=MOST_TOOLS => (Verdict::Ok, String::new()),
        _ => {
            (Verdict::Note, format!(" Many apps fail past {MOST_TOOLS}. Hide some on Assent's Apps screen."))
        }
    };
    check(verdict, &format!("App {name}"), format!("It is offered {}.{advice}", count(tools, "tool")))
}

/// Looks for what most servers are started with, on the `PATH` that servers get.
fn path() -> Result<Check> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let mut verdict = Verdict::Ok;
    let findings = [("npx", "Node.js"), ("uvx", "uv")].map(|(command, source)| {
        match runtime.block_on(launch::find(command)) {
            Ok(path) => format!("{command} is {}.", path.display()),
            Err(_) => {
                verdict = Verdict::Note;
                format!("{command} is not on your login shell's PATH. Install {source} if a server needs it.")
            }
        }
    });
    Ok(check(verdict, "PATH", findings.join(" ")))
}

fn sandbox() -> Check {
    let support = launch::support();
    check(
        if support.available && support.cuts_network { Verdict::Ok } else { Verdict::Note },
        "Sandbox",
        support.description,
    )
}

fn policy(path: &Path) -> Check {
    let fault = match file::read_text(path) {
        Err(error) if error.is_missing() => return check(Verdict::Ok, "Policy", "No managed policy is set."),
        Err(error) => error.to_string(),
        Ok(text) => match Policy::parse(&text) {
            Ok(_) => return check(Verdict::Ok, "Policy", format!("{} is in force.", path.display())),
            Err(error) => format!("{} is invalid. {error}", path.display()),
        },
    };
    check(Verdict::Fail, "Policy", format!("{fault} Nothing is sent until your administrator mends it."))
}
