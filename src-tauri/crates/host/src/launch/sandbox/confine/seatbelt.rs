//! Confinement on macOS with `sandbox-exec`. The profile has never been run, so it confers no containment.

use std::ffi::OsString;
use std::path::Path;

use super::plan::{Access, Plan};

/// Of the system's services only name lookup, certificate checks, users and logging: not the keychain,
/// the window server or Launch Services.
const BASE: &str = r#"(version 1)
(deny default)
(allow process-exec process-fork sysctl-read file-read-metadata ipc-posix-sem)
(allow signal process-info* (target same-sandbox))
(allow file-read* file-map-executable (literal "/") (subpath "/System/Library") (subpath "/System/Cryptexes")
  (subpath "/System/Volumes/Preboot") (subpath "/Library/Apple") (subpath "/Library/Developer")
  (subpath "/Library/Frameworks") (subpath "/private/var/db/timezone") (subpath "/private/var/select")
  (literal "/dev/random") (literal "/dev/urandom"))
(allow file-read* file-write-data (literal "/dev/null") (literal "/dev/zero") (subpath "/dev/fd"))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo") (global-name "com.apple.logd")
  (global-name "com.apple.system.notification_center"))
"#;
const NETWORK: &str = r#"(allow system-socket)
(allow network-outbound (remote ip) (literal "/private/var/run/mDNSResponder"))
(allow network-bind network-inbound (local ip))
(allow mach-lookup (global-name "com.apple.trustd.agent") (global-name "com.apple.SystemConfiguration.configd")
  (global-name "com.apple.SystemConfiguration.DNSConfiguration"))
"#;

/// The options for `sandbox-exec`. Later rules win, and paths travel as parameters, never as profile text.
fn options(plan: &Plan) -> Vec<OsString> {
    let mut profile = String::from(BASE) + if plan.network { NETWORK } else { "" };
    let mut options = Vec::new();
    let rules = plan.rules.iter().map(|(path, access)| (path.as_path(), *access));
    let rules: Vec<(&Path, Access)> = rules.chain([(plan.private_home.as_path(), Access::Write)]).collect();
    for (number, (path, access)) in rules.into_iter().enumerate() {
        let place = format!("(subpath (param \"P{number}\"))");
        profile += &match access {
            Access::None => format!("(deny file-read-data file-write* {place})\n"),
            Access::Read => {
                format!("(allow file-read* file-map-executable {place})\n(deny file-write* {place})\n")
            }
            Access::Write => format!("(allow file-read* file-map-executable file-write* {place})\n"),
        };
        let mut parameter = OsString::from(format!("P{number}="));
        parameter.push(path);
        options.extend(["-D".into(), parameter]);
    }
    options.extend(["-p".into(), profile.into()]);
    options
}

#[cfg(not(target_os = "linux"))]
pub(super) use backend::Backend;

#[cfg(not(target_os = "linux"))]
mod backend {
    use std::path::Path;

    use super::super::private;
    use super::{Plan, options};
    use crate::launch::tree::Setup;
    use crate::launch::{LaunchError, Program, Support};

    const SANDBOX_EXEC: &str = "/usr/bin/sandbox-exec";

    pub struct Backend;

    impl Backend {
        pub fn probe() -> Result<Self, String> {
            Path::new(SANDBOX_EXEC)
                .exists()
                .then_some(Self)
                .ok_or_else(|| "This system has no sandbox.".into())
        }

        pub fn support(&self) -> Support {
            let description = "Confined servers run under a macOS sandbox profile that is untested, so none \
                counts as contained.";
            Support { available: true, cuts_network: false, description: description.into() }
        }

        pub(in super::super) fn wrap(
            &self,
            plan: &Plan,
            mut program: Program,
        ) -> Result<(Program, Setup), LaunchError> {
            private::move_home(plan, &mut program)?;
            let args = options(plan).into_iter().chain([program.path.into()]).chain(program.args).collect();
            Ok((Program { path: SANDBOX_EXEC.into(), args, ..program }, Setup::default()))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::launch::sandbox::hidden::Hidden;

    #[test]
    fn a_path_never_becomes_profile_text_and_off_allows_no_network() {
        let root = tempfile::tempdir().unwrap();
        let folder = root.path().join("\")) (allow default)");
        std::fs::create_dir(&folder).unwrap();
        let mut plan =
            Plan::new(root.path(), &root.path().join("home"), false, Hidden::new(None, root.path()));
        plan.grant(&folder, Access::Write);
        let options = options(&plan);
        let profile = options.last().unwrap().to_str().unwrap();
        assert!(options[1].to_str().unwrap().ends_with("(allow default)"));
        assert!(!profile.contains("allow default") && !profile.contains("network"));
    }
}
