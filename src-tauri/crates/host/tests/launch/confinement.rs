use std::fs;
use std::net::{TcpListener, UdpSocket};
use std::os::unix::net::{UnixDatagram, UnixListener};

use assent_host::launch;
use assent_store::Profile;

use crate::desktop::*;

#[test]
fn support_names_what_is_in_force() {
    run(EVERY_SYSTEM, async {
        let support = launch::support();
        assert!(support.available && support.cuts_network, "{}", support.description);
        if system_is(System::NoNamespaces) {
            assert!(
                support.description.contains("Landlock, since this system refuses"),
                "{}",
                support.description
            );
        }
    });
}

#[test]
fn a_confined_server_reaches_only_the_paths_it_was_granted() {
    run(EVERY_SYSTEM, async {
        let (outside, readable) = (put("diary.txt", "private"), put("docs/one.txt", "one"));
        let beside = put("docs/two.txt", "two");
        put("work/in.txt", "inside");
        std::os::unix::fs::symlink(&outside, home("work/link")).unwrap();
        let mut server = Server::start(&probe(), Some(&sandbox(&["work"], &["docs/one.txt"], true))).await;

        assert_eq!(server.ask("read('~/work/in.txt')").await, "inside");
        assert_eq!(server.ask(&format!("read('{readable}')")).await, "one");
        server.can(&format!("write('{}')", home("work/new/out.txt"))).await;
        assert_eq!(fs::read_to_string(home("work/new/out.txt")).unwrap(), "written");

        let host = format!("/proc/{}/environ", std::process::id());
        for path in [&outside, &beside, &home("work/link"), &host] {
            server.cannot(&format!("read('{path}')")).await;
        }
        server.cannot(&format!("write('{readable}')")).await;
    });
}

#[test]
fn a_server_keeps_its_private_home_until_it_is_forgotten() {
    run(EVERY_SYSTEM, async {
        let sandbox = sandbox(&[], &[], false);
        Server::start(&probe(), Some(&sandbox)).await.can("write('~/.state/token')").await;
        Server::start(&probe(), Some(&sandbox)).await.can("read('~/.state/token')").await;
        assert!(!fs::exists(home(".state")).unwrap());
        launch::forget(&Profile::current().unwrap(), "test").unwrap();
        Server::start(&probe(), Some(&sandbox)).await.cannot("read('~/.state/token')").await;
    });
}

#[test]
fn links_left_in_the_private_home_are_not_followed_at_the_next_start() {
    run(EVERY_SYSTEM, async {
        let diary = put("diary.txt", "private");
        let mut first = Server::start(&probe(), Some(&sandbox(&[], &[], false))).await;
        first.can(&format!("os.symlink('{diary}', os.path.expanduser('~/.npmrc'))")).await;
        first.can(&format!("os.symlink('{}', os.path.expanduser('~/work'))", home(""))).await;
        put(".npmrc", "fund=false");
        put("work/inner/in.txt", "inside");
        let mut second = Server::start(&probe(), Some(&sandbox(&["work/inner"], &[], false))).await;
        assert_eq!(second.ask("read('~/work/inner/in.txt')").await, "inside");
        assert_eq!(fs::read_to_string(diary).unwrap(), "private");
        assert!(!fs::exists(home("inner")).unwrap());
    });
}

#[test]
fn hidden_things_stay_hidden_inside_a_granted_folder() {
    run(EVERY_SYSTEM, async {
        let hidden = [
            ".bashrc",
            ".claude.json",
            ".config/Claude/claude_desktop_config.json",
            ".config/assent/servers.json",
            ".local/share/keyrings/login.keyring",
            ".ssh/id_ed25519",
            "code/app/.vscode/mcp.json",
        ];
        let paths = hidden.map(|path| put(path, "private"));
        put("notes/a.txt", "a");
        let mut server = Server::start(&probe(), Some(&sandbox(&[""], &[".bashrc"], true))).await;
        server.can("write('~/notes/b.txt')").await;
        for path in &paths {
            server.cannot(&format!("read('{path}')")).await;
            server.cannot(&format!("write('{path}')")).await;
            server.cannot(&format!("os.remove('{path}')")).await;
        }
        for new in
            [".bash_profile", ".profile", ".config/autostart/x.desktop", ".config/systemd/user/x.service"]
        {
            server.cannot(&format!("write('~/{new}')")).await;
        }
        for holder in [".config", "code/app"].map(home) {
            server.cannot(&format!("os.rename('{holder}', '{holder}-moved')")).await;
        }
        if uses_bubblewrap() {
            server.can("write('~/new.txt')").await;
        }
    });
}

#[test]
fn the_keychains_bus_and_abstract_sockets_are_out_of_reach_with_the_network_on() {
    run(EVERY_SYSTEM, async {
        put("session/file", "");
        let (path, name) = (home("session/bus"), home("abstract"));
        let mut buses = Vec::new();
        for address in [format!("--address=unix:path={path}"), format!("--address=unix:abstract={name}")] {
            let mut bus =
                Server::start(&local("dbus-daemon", &["--session", "--print-address", &address]), None).await;
            bus.line().await;
            buses.push(bus);
        }
        let profile = Profile::current().unwrap();
        profile.create_dirs().unwrap();
        let _control = UnixListener::bind(profile.socket()).unwrap();
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();

        let mut free = Server::start(&probe(), None).await;
        let mut confined = Server::start(&probe(), Some(&sandbox(&[""], &[], true))).await;
        for address in [path, format!("\\0{name}"), profile.socket().display().to_string()] {
            free.can(&format!("send('UNIX', 'STREAM', '{address}')")).await;
            confined.cannot(&format!("send('UNIX', 'STREAM', '{address}')")).await;
        }
        confined
            .can(&format!("send('INET', 'STREAM', ('127.0.0.1', {}))", listener.local_addr().unwrap().port()))
            .await;
    });
}

#[test]
fn without_the_network_no_kind_of_socket_leads_out() {
    run(EVERY_SYSTEM, async {
        put("work/file", "");
        let (tcp, udp) = (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
        let _unix =
            (UnixListener::bind(home("work/s")).unwrap(), UnixDatagram::bind(home("work/d")).unwrap());
        let mut free = Server::start(&probe(), None).await;
        let mut confined = Server::start(&probe(), Some(&sandbox(&["work"], &[], false))).await;
        for action in [
            format!("send('INET', 'STREAM', ('127.0.0.1', {}))", tcp.local_addr().unwrap().port()),
            format!("send('INET', 'DGRAM', ('127.0.0.1', {}))", udp.local_addr().unwrap().port()),
            format!("send('UNIX', 'STREAM', '{}')", home("work/s")),
            format!("send('UNIX', 'DGRAM', '{}')", home("work/d")),
            format!("socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', '{}')", home("work/d")),
        ] {
            free.can(&action).await;
            confined.cannot(&action).await;
        }
        confined.can("socket.socketpair()").await;
    });
}
