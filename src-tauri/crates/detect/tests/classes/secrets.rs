use assent_detect::Class::Secret;
use assent_detect::Scanner;

use crate::{check, check_fields, with_random_parts};

#[test]
fn provider_tokens_are_found_without_a_label() {
    check(
        Secret,
        &[
            "use ⟨ghp_§36§⟩ for the clone",
            "git clone https://⟨ghp_§36§⟩@github.com/acme/app.git",
            "⟨sk-ant-api03-§93§⟩",
            "https://⟨hooks.slack.com/services/T0A1B2C3D/B0E4F5G6H/§24§⟩",
            "https://api.telegram.org/bot⟨5821047739:AA§33§⟩/getMe",
            "⟨§x32§-us14⟩",
            "⟨§14§.atlasv1.§67§⟩",
            "Cookie: jwt=⟨eyJ§33§.eyJ§60§.§43§⟩; theme=dark",
        ],
    );
}

#[test]
fn a_token_is_named_after_its_provider_even_under_a_label() {
    let found = Scanner::default().scan(&with_random_parts("token: ghp_§36§"), None);
    assert_eq!(found.iter().map(|finding| finding.kind).collect::<Vec<_>>(), ["GitHub token"]);
}

#[test]
fn generated_strings_are_secrets_only_under_a_label() {
    check(
        Secret,
        &[
            "DD_API_KEY=⟨§x32§⟩",
            "MAPS_KEY=⟨§x32§⟩",
            "aws_secret_access_key = ⟨§20§/§19§⟩",
            "curl -H 'Authorization: Bearer ⟨§40§⟩' https://api.acme.dev",
            "Authorization: Basic ⟨YW5hOnRyMHViNGRvcg==⟩",
            "https://api.acme.dev/v1/items?apiKey=⟨§32§⟩&page=2",
            "The API key for the sandbox is ⟨§32§⟩.",
            "AccountName=acme;AccountKey=⟨§86§==⟩;EndpointSuffix=core.windows.net",
            "seed phrase: ⟨ripple canyon orbit velvet maple drum spoil lemon harbor quiz tunnel frost⟩",
            "commit §x40§ and §32§",
            "next_page_token: §40§, cache_key: §x32§, key: §x32§",
        ],
    );
}

#[test]
fn only_the_password_of_a_connection_string_is_marked() {
    check(
        Secret,
        &[
            "postgres://app:⟨tr0ub4dor⟩@db.acme.dev:5432/shop",
            "redis://:⟨plumtree⟩@cache:6379",
            "mongodb+srv://app:⟨p@ss!9word⟩@cluster0.acme.dev/x",
            "app:⟨tr0ub4dor⟩@tcp(db:3306)/shop",
            "jdbc:oracle:thin:app/⟨tr0ub4dor⟩@db:1521:shop",
            "Server=db;User Id=sa;Password=⟨Xk2$mPq9⟩;Initial Catalog=shop",
            "postgres://user:password@localhost:5432/shop",
            "postgres://app:${DB_PASSWORD}@db/shop",
            "https://acme.dev:8443/users/@ana",
        ],
    );
}

#[test]
fn passwords_are_found_in_configuration_and_code() {
    check(
        Secret,
        &[
            "DB_PASSWORD=⟨marmalade⟩\nDB_PORT=5432",
            "db:\n  password: ⟨Xk2(mPq9⟩\n  pool: 4",
            "password: ⟨CrvyjjQxlLlai⟩",
            r#"{"user":"ana","adminPassword":"⟨plum tree garden⟩"}"#,
            r#"{"password":"⟨ab\"cd9!x⟩"}"#,
            "const password: string = '⟨Winter2031!⟩';",
            "connect(host='db', passwd='⟨tr0ub4dor⟩')",
            r#"props.setProperty("mail.password", "⟨tr0ub4dor⟩");"#,
            r#"requests.get(url, auth=("svc", "⟨tr0ub4dor⟩"))"#,
            "secrets:\n  name: web-2b4x\n  signing: ⟨§x40§⟩\nimage: §x40§",
            "db.acme.dev:5432:shop:app:⟨tr0ub4dor⟩",
            "<password>⟨tr0ub4dor⟩</password>",
            r#"<add key="SmtpPassword" value="⟨tr0ub4dor⟩"/>"#,
            "- name: DB_PASSWORD\n  value: ⟨tr0ub4dor⟩",
            "user,password\nana,⟨tr0ub4dor⟩\nben,⟨marmalade⟩",
        ],
    );
}

#[test]
fn passwords_are_found_in_commands_and_sql() {
    check(
        Secret,
        &[
            "mysql -h db -u root -p⟨tr0ub4dor⟩ shop",
            "mysql -u root -p shop",
            "sshpass -p '⟨Xk2$m Pq9⟩' ssh deploy@web1.acme.dev",
            "curl -s -u ana:⟨tr0ub4dor⟩ https://ci.acme.dev",
            "redis-cli -h cache -p 6379 -a ⟨tr0ub4dor⟩ ping",
            "docker login -u ana -p ⟨tr0ub4dor⟩",
            "helm repo add r https://r.acme.dev --password ⟨tr0ub4dor⟩",
            "echo 'ana:⟨tr0ub4dor⟩' | sudo chpasswd",
            "machine ftp.acme.dev login ana password ⟨tr0ub4dor⟩",
            "CREATE USER app IDENTIFIED BY '⟨marmalade⟩';",
            "ALTER ROLE app WITH PASSWORD '⟨it''s-9-sides⟩';",
            "INSERT INTO users (login, password, created) VALUES ('ana', '⟨marmalade⟩', NOW()), ('ben', '⟨tr0ub4dor⟩', NOW());",
        ],
    );
}

#[test]
fn passwords_are_found_in_sentences() {
    check(
        Secret,
        &[
            "My password is ⟨Winter2031!⟩, please keep it safe.",
            "The password for the guest wifi is ⟨tr0ub4dor⟩.",
            "I reset your password to ⟨Xk2$mPq9⟩",
            "Log in as admin with ⟨Xk2$mPq9⟩ and change it.",
            "You can get in with ⟨tr0ub4dor⟩ as the password.",
            "creds: admin / ⟨Xk2$mPq9⟩",
            "Das Passwort für den Server lautet ⟨Sommer#2031⟩.",
            "Mot de passe : ⟨Sommer#2031⟩",
            "la contraseña es ⟨tr0ub4dor⟩",
            "数据库密码：⟨tr0ub4dor⟩，请保密",
        ],
    );
}

#[test]
fn a_field_name_in_any_style_is_a_label() {
    check_fields(
        Secret,
        &[
            ("password", "⟨marmalade⟩"),
            ("newPassword", "⟨Winter2031!⟩"),
            ("X-Api-Key", "⟨§32§⟩"),
            ("CLIENT_SECRET_PROD", "⟨§24§⟩"),
            ("Authorization", "Bearer ⟨§32§⟩"),
            ("password_hint", "marmalade"),
            ("pageToken", "§32§"),
            ("password", "<your password>"),
        ],
    );
}

#[test]
fn a_private_key_has_one_value_however_it_is_wrapped() {
    let armour = |gap: &str| {
        with_random_parts(&format!(
            "-----BEGIN {0}-----{gap}§64§{gap}§64§{gap}§10§=={gap}-----END {0}-----",
            "EC PRIVATE KEY"
        ))
    };
    let values = ["\n", "\\n", "\r\n    ", " "].map(|gap| {
        let text = format!("key: {} and so on", armour(gap));
        let found = Scanner::default().scan(&text, None);
        assert_eq!(found.len(), 1, "{found:?}");
        assert_eq!(text[found[0].span.clone()], armour(gap));
        found[0].value.clone()
    });
    assert!(values.iter().all(|value| *value == values[0]));
}
