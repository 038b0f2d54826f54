use assent_detect::Scanner;

use crate::with_random_parts;

#[test]
fn ordinary_text_and_code_have_no_findings() {
    let texts = [
        "Passwords must be at least 12 characters and are hashed with argon2id.",
        "Reset your password on the settings page. The token expires in 3600 seconds.",
        "password = request.form['password']\ntoken = get_token(user)\napi_key = os.environ[\"API_KEY\"]",
        "pub password: Option<String>,\n    secret: &'static str,\n    let token = self.next_token()?;",
        r#"{"password": "Enter your password", "token": null, "api_key": "YOUR_API_KEY", "max_tokens": 4096}"#,
        "PASSWORD=${DB_PASSWORD} TOKEN={{ secrets.TOKEN }} SECRET=changeme KEY=sk-xxxxxxxxxxxxxxxxxxxxxxxx",
        "cc -I\"${PWD}/wasi-sysroot/include/wasm32\" <img alt=\"1Password\" height=\"32\">",
        "commit §x40§, sha256:§x64§, id 3f2b8c1e-9d4a-4f6b-8a2c-5e7d1b9c0a34",
        "\"integrity\": \"sha512-§86§==\"",
        "ssh-rsa AAAAB3NzaC1yc2E§357§",
        "The test card 4242 4242 4242 4242 always succeeds.",
        "Order 112-4821073-5521904, tracking 1Z999AA10123456784, invoice 2031-004821, $1,249.00",
        "v2.14.3 released 2031-04-12 10:22:31, epoch 1933752151000, port 8443, 192.168.10.24",
        "[(2005, B, 4), (2010, C, 5)] 2 t u 1x b u zh-Hans",
        "fn sort_queue(buffer: &[u8]) -> usize { buffer.len() * 12 }",
        "Getting Started With Continuous Integration\n\nPull Request Review Checklist",
        "The health check failed, so the virus scanner was restarted.",
        "let password = entry2;\n{password:r,strength:a,ready:s}=n; f_sin(\"0.0024312312\")",
        "Call the endpoint with id 7875016273. Chapter 7 Main Street Economics. loss 36.69073, 9.37873",
        "Compare results with the Mann-Whitney U test",
        "Hey Claude, we pass utf8Bytes2 to Office 365 Business Suite 2",
        "kSecImportPassphrase = CFStringRef.in_dll(Security, name)",
        "Flights from Florence to Sydney via Hong Kong",
        "这是一个普通的句子，没有任何个人信息。Это обычное предложение.",
    ];
    let noisy = texts.map(with_random_parts).map(|text| (Scanner::default().scan(&text, None), text));
    let noisy: Vec<_> = noisy.iter().filter(|(findings, _)| !findings.is_empty()).collect();
    assert!(noisy.is_empty(), "{noisy:#?}");
}
