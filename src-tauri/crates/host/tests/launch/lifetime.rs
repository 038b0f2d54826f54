use std::os::unix::process::ExitStatusExt;

use assent_host::launch::Sandbox;

use crate::desktop::*;

const MARK: &str = "LAUNCH_TEST_MARK";

fn confined_or_not() -> [Option<Sandbox>; 2] {
    [None, Some(sandbox(&[], &[], false))]
}

/// A time to sleep for that tells this test's processes from all others.
fn mark() -> String {
    std::env::var(MARK).unwrap_or_else(|_| format!("600.{}1", std::process::id()))
}

async fn server_with_daemons(sandbox: Option<&Sandbox>) -> Server {
    let mut server = Server::start(&probe(), sandbox).await;
    server.can(&format!("daemon('{}')", mark())).await;
    daemons_run().await;
    server
}

async fn daemons_run() {
    eventually("the daemons run", || processes_showing(&format!("sleep\0{}", mark())) == 2).await;
}

async fn daemons_end() {
    eventually("the daemons end", || processes_showing(&mark()) == 0).await;
}

#[test]
fn dropping_a_server_ends_its_daemons() {
    run(EVERY_SYSTEM, async {
        for sandbox in confined_or_not() {
            let mut server = server_with_daemons(sandbox.as_ref()).await;
            let _still_open = server.process.stdin.take();
            drop(server);
            daemons_end().await;
        }
    });
}

#[test]
fn a_server_that_exits_reports_its_status_and_leaves_nothing() {
    run(EVERY_SYSTEM, async {
        for sandbox in confined_or_not() {
            let mut server = server_with_daemons(sandbox.as_ref()).await;
            server.tell("sys.exit(7)").await;
            assert_eq!(server.process.wait().await.unwrap().code(), Some(7));
            daemons_end().await;
        }
    });
}

#[test]
fn a_server_that_ignores_its_input_is_terminated_and_then_killed() {
    run(&[System::Plain], async {
        for sandbox in confined_or_not() {
            for (trap, signal) in [(":", 15), ("trap '' TERM", 9)] {
                let entry = local("sh", &["-c", &format!("{trap}; echo ready; exec sleep 600")]);
                let mut server = Server::start(&entry, sandbox.as_ref()).await;
                server.line().await;
                server.process.stop().await;
                assert_eq!(server.process.wait().await.unwrap().signal(), Some(signal));
            }
        }
    });
}

#[test]
fn a_server_outlives_the_thread_that_started_it() {
    run(&[System::Plain], async {
        for sandbox in confined_or_not() {
            let runtime = tokio::runtime::Handle::current();
            let start = async move {
                let mut server = Server::start(&probe(), sandbox.as_ref()).await;
                server.can("1").await;
                server
            };
            let mut server = std::thread::spawn(move || runtime.block_on(start)).join().unwrap();
            server.can("subprocess.run(['sleep', '0.2'])").await;
        }
    });
}

#[test]
fn no_daemon_outlives_a_host_that_is_killed() {
    let name = std::thread::current().name().unwrap().to_owned();
    run(EVERY_SYSTEM, async {
        if let Ok(which) = std::env::var("LAUNCH_TEST_HOST") {
            let mut server =
                server_with_daemons(confined_or_not()[which.parse::<usize>().unwrap()].as_ref()).await;
            server.ask(&format!("subprocess.run(['sleep', '{}', '0'])", mark().replacen('6', "7", 1))).await;
            return;
        }
        let busy = mark().replacen('6', "7", 1);
        for which in ["0", "1"] {
            let mut host = tokio::process::Command::new(std::env::current_exe().unwrap());
            host.args(["--exact", &name]).env("LAUNCH_TEST_HOST", which).env(MARK, mark());
            let mut host = host.stdout(std::process::Stdio::null()).kill_on_drop(true).spawn().unwrap();
            eventually("the server is busy", || processes_showing(&busy) == 1).await;
            host.kill().await.unwrap();
            daemons_end().await;
            eventually("the server ends", || processes_showing(&busy) == 0).await;
        }
    });
}
