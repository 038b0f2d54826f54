use assent_store::servers::{Local, MASK, OAuthClient, Remote, Transport};
use proptest::prelude::*;

const SECRET: &str = "tulip-Harbour-91";

pub fn local(args: &[&str], env: &[(&str, &str)]) -> Transport {
    let env = env.iter().map(|(name, value)| ((*name).into(), (*value).into())).collect();
    Transport::Local(Local {
        command: "server".into(),
        args: args.iter().map(|arg| (*arg).into()).collect(),
        cwd: None,
        env,
    })
}

pub fn remote(url: &str, headers: &[(&str, &str)]) -> Transport {
    let headers = headers.iter().map(|(name, value)| ((*name).into(), (*value).into())).collect();
    Transport::Remote(Remote { url: url.into(), headers, oauth: None })
}

/// The transport with `value` in place of each `§`.
fn with(template: &Transport, value: &str) -> Transport {
    serde_json::from_str(&serde_json::to_string(template).unwrap().replace('§', value)).unwrap()
}

fn random_token() -> String {
    (0..32_u8)
        .map(|n| char::from([b'a' + n % 26, b'Z' - n % 26, b'0' + n % 10][usize::from(n % 3)]))
        .collect()
}

#[test]
fn a_secret_is_masked_recognised_and_put_back_wherever_it_stands() {
    let oauth = Some(OAuthClient { client_secret: Some("§".into()), ..OAuthClient::default() });
    let templates = [
        local(&["--token", "§", "--verbose"], &[]),
        local(&["--password=§"], &[]),
        local(&["--apiKey", "§"], &[]),
        local(&["-Dspring.datasource.password=§"], &[]),
        local(&["run", "-e", "DB_PASS=§", "-e", "GITHUB_TOKEN", "image"], &[]),
        local(&["--env=API_KEY=§"], &[]),
        local(&["--header", "Authorization: Bearer §"], &[]),
        local(&["-H", "X-Api-Key:§"], &[]),
        local(&["-u", "sam:§"], &[]),
        local(&["postgresql://sam:§@db.example:5432/shop?sslmode=require"], &[]),
        local(&["redis://:§@localhost"], &[]),
        local(&["Server=db;User Id=sam;Password=§;Encrypt=true"], &[]),
        local(&["jdbc:sqlserver://db:1433;user=sam;password=§;encrypt=true"], &[]),
        local(&["host=db user=sam password=§ dbname=shop"], &[]),
        local(&["--dsn", "sam:§@tcp(db:3306)/shop"], &[]),
        local(&["--config", r#"{"region":"eu","apiKey":"§"}"#], &[]),
        local(&["--config", r#""{\"apiKey\":\"§\"}""#], &[]),
        local(&["-c", "API_TOKEN=§ exec server --port 80"], &[]),
        local(&["-c", "/opt/server --secret '§' && echo ok"], &[]),
        local(&[], &[("TRACKER_TOKEN", "§"), ("PORT", "8443")]),
        local(&[], &[("PGPASSWORD", "§")]),
        local(&[], &[("PASSWORD_ROOT", "§")]),
        local(&[], &[("DATABASE_URL", "mysql://sam:§@db/shop")]),
        remote("https://mcp.example/mcp?region=eu&api_key=§", &[]),
        remote("https://sam:§@mcp.example/mcp", &[]),
        remote("https://§@mcp.example/mcp", &[]),
        remote("https://mcp.example/mcp", &[("Authorization", "Bearer §"), ("X-Region", "eu")]),
        Transport::Remote(Remote { url: "https://mcp.example".into(), oauth, ..Remote::default() }),
    ];
    let mut wrong = Vec::new();
    for template in templates {
        let (real, masked) = (with(&template, SECRET), with(&template, MASK));
        if real.masked() != masked || real.secrets() != [SECRET] || masked.masked() != masked {
            wrong.push(serde_json::json!([template, real.masked(), real.secrets()]).to_string());
        }
        assert_eq!(masked.unmask(&real).unwrap(), real);
        assert!(!format!("{real:?}").contains(SECRET));
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_random_token_is_masked_with_no_name_to_give_it_away() {
    for template in
        [local(&["§"], &[]), local(&[], &[("THING", "§")]), remote("https://mcp.example/s/§/mcp", &[])]
    {
        let real = with(&template, &random_token());
        assert_eq!(real.masked(), with(&template, MASK));
        assert_eq!(real.secrets(), [random_token()]);
    }
}

#[test]
fn a_password_in_an_address_is_masked_whole_however_it_is_written() {
    for password in ["p@ss/w0rd", "pa/ss#w0rd", "12ab?cd:ef", "p%40ssw0rd!"] {
        let template = local(&["postgres://sam:§@db/shop"], &[]);
        assert_eq!(
            serde_json::json!(with(&template, password).masked()),
            serde_json::json!(with(&template, MASK))
        );
    }
    assert!(local(&["postgres://sam:p%40ssw0rd!@db"], &[]).secrets().contains(&"p@ssw0rd!".into()));
}

#[test]
fn what_the_user_must_read_to_approve_stays_readable() {
    let digest = "0123456789abcdef".repeat(4);
    let plain = [
        local(&["-c", "TOKEN=$(fetch-it);server"], &[]),
        local(&["-e", "key=require('child_process').execSync('id')"], &[]),
        remote(r"https://other.example\@trusted.example/mcp", &[]),
        remote(&format!("https://{}.example/mcp", &digest[..32]), &[]),
        local(
            &[
                "-y",
                "@modelcontextprotocol/server-filesystem@2025.8.21",
                "/home/zoë/My Documents",
                r"C:\Users\sam",
            ],
            &[],
        ),
        local(
            &[
                "--from",
                &format!("git+https://example.com/a/b@{}", &digest[..40]),
                "awslabs.s3-tables-mcp-server@latest",
            ],
            &[],
        ),
        local(
            &["run", "-i", "-p", "8080:80", "-e", "GITHUB_TOKEN", &format!("ghcr.io/a/b:1@sha256:{digest}")],
            &[],
        ),
        local(
            &[
                "--token-file",
                "/run/token",
                "--key",
                "~/.ssh/id",
                "--max-tokens",
                "4096",
                "--no-auth",
                "serve",
            ],
            &[],
        ),
        local(&["--auth", "--port", "80", "npm:some-server@1.2", "/tmp/.tmpA1b2C3d4E5f6G7h8/notes"], &[]),
        local(&["--header", "Authorization:${AUTH_HEADER}", "git+ssh://git@example.com/a.git"], &[]),
        local(
            &[],
            &[("TZ", "Europe/Oslo"), ("LOG_LEVEL", "debug"), ("USE_AUTH", "true"), ("DATA", "/srv/data")],
        ),
        local(&[], &[("NODE_OPTIONS", "--require /tmp/hook.js"), ("API_URL", "https://api.example/v1")]),
        remote(
            "https://mcp.example:8443/v1/@team/mcp?read_only=true&features=docs,database",
            &[("Accept", "application/json")],
        ),
    ];
    for transport in plain {
        assert_eq!(serde_json::json!(transport.masked()), serde_json::json!(transport));
        assert!(transport.secrets().is_empty());
    }
}

#[test]
fn doubtful_and_common_values_are_masked_but_not_looked_for_in_requests() {
    let id = "3f2a9c1e-77b0-4d5e-9a41-0c6be2f81d37";
    for (name, value) in [
        ("WORKSPACE", "acme corp"),
        ("TEAM_ID", id),
        ("USER_EMAIL", "sam@example.com"),
        ("PASSWORD", "postgres"),
        ("APP_CREDENTIALS", "/home/sam/key.json"),
    ] {
        let transport = local(&[], &[(name, value)]);
        assert_eq!(transport.masked(), local(&[], &[(name, MASK)]), "{name}");
        assert!(transport.secrets().is_empty(), "{name}");
    }
}

#[test]
fn secrets_follow_their_options_through_an_edit() {
    let approved =
        local(&["--token", "first-Secret-1", "--password", "second-Secret-2"], &[("API_KEY", SECRET)]);
    let edited = local(&["-v", "--password", MASK, "--token", MASK], &[("API_KEY", MASK), ("TZ", "UTC")]);
    let expected = local(
        &["-v", "--password", "second-Secret-2", "--token", "first-Secret-1"],
        &[("API_KEY", SECRET), ("TZ", "UTC")],
    );
    assert_eq!(edited.unmask(&approved).unwrap(), expected);
    let moved = with(&remote("https://new.example/?key=§", &[]), MASK)
        .unmask(&with(&remote("https://old.example/?key=§", &[]), SECRET));
    assert_eq!(moved.unwrap(), with(&remote("https://new.example/?key=§", &[]), SECRET));
}

#[test]
fn a_mask_is_not_filled_where_it_has_no_secret_or_would_show_one() {
    let approved = local(&["--token", SECRET], &[("API_KEY", SECRET)]);
    for edited in [
        local(&[], &[("OTHER_KEY", MASK)]),
        local(&["--name", MASK], &[]),
        local(&["echo", MASK], &[]),
        with(&remote("https://a.example/§", &[]), MASK),
    ] {
        assert!(edited.unmask(&approved).is_err());
        assert!(edited.validate().is_err());
    }
}

#[test]
fn differences_name_a_replaced_secret_without_showing_it() {
    let before = local(&["a b"], &[("API_KEY", SECRET), ("TZ", "UTC")]);
    let differences =
        before.differences(&local(&["a", "b"], &[("API_KEY", "other-Secret-2"), ("PORT", "80")]));
    let shown: Vec<_> =
        differences.iter().map(|d| (d.field.as_str(), d.before.as_deref(), d.after.as_deref())).collect();
    let expected = [
        ("arguments", Some("'a b'"), Some("a b")),
        ("variable API_KEY", Some(MASK), Some(MASK)),
        ("variable TZ", Some("UTC"), None),
        ("variable PORT", None, Some("80")),
    ];
    assert_eq!(shown, expected);
    assert!(
        remote("HTTPS://A.example:443/mcp#top", &[])
            .differences(&remote("https://a.example/mcp", &[]))
            .is_empty()
    );
}

#[test]
fn entries_that_cannot_work_are_refused() {
    let url = "https://a.example";
    let invalid = [
        remote("a.example/mcp", &[]),
        remote("file:///etc", &[]),
        remote(url, &[("A B", "c")]),
        remote(url, &[("A", "b\r\nC: d")]),
        remote(url, &[("A", "1"), ("a", "2")]),
        local(&["\0"], &[]),
        local(&[], &[("A=B", "")]),
    ];
    assert!(invalid.iter().all(|transport| transport.validate().is_err()));
    assert!(remote(url, &[("A", "b")]).validate().is_ok());
}

proptest! {
    #![proptest_config(crate::seeded(300))]

    #[test]
    fn any_transport_comes_back_from_its_masked_copy(
        texts in prop::collection::vec(r#"(--token|-e|-H|password|https://|Bearer |[=:@/?&;#"' \\]|é|%40|[a-zA-Z0-9]{1,20}){0,8}"#, 1..5),
    ) {
        let texts: Vec<&str> = texts.iter().map(String::as_str).collect();
        for transport in [local(&texts, &[("X", texts[0])]), remote(texts[0], &[("Authorization", texts[0])])] {
            prop_assert_eq!(&transport.masked().unmask(&transport).unwrap(), &transport);
            prop_assert!(transport.differences(&transport).is_empty());
        }
    }
}
