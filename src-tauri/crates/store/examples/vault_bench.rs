//! Times a vault of 10,000 grants in the system's keychain, under a profile of its own that it empties again.
//!
//! `cargo run --release -p assent-store --example vault_bench`

use std::error::Error;
use std::time::{Duration, Instant};

use assent_store::{Profile, Vault, random_id};

const GRANTS: usize = 10_000;

fn main() -> Result<(), Box<dyn Error>> {
    let profile = Profile::at(std::env::temp_dir().join("assent-vault-bench"));
    let servers: Vec<String> = (0..30).map(|_| random_id()).collect();
    let grant = |n: usize| {
        let need =
            format!(r#"{{"type":"reach","server":"{}","destination":"host-{n}.example"}}"#, servers[n % 30]);
        let created = 1_800_000_000_000 + n * 777_777;
        (
            format!("grant/{}", random_id()),
            Some(format!(r#"{{"need":{need},"effect":"allow","lifetime":"always","created":{created}}}"#)),
        )
    };

    let (vault, _) = Vault::open(&profile)?;
    vault.commit((0..GRANTS).map(grant))?;
    report("commit one grant", (0..21).map(|n| time(|| vault.commit([grant(n)]))).collect::<Result<_, _>>()?);
    report("open", (0..5).map(|_| time(|| Vault::open(&profile))).collect::<Result<_, _>>()?);
    let (vault, records) = Vault::open(&profile)?;
    report("revoke all", vec![time(|| vault.commit(records.into_keys().map(|key| (key, None))))?]);
    report(
        "commit to an empty vault",
        (0..21).map(|n| time(|| vault.commit([("a".into(), grant(n).1)]))).collect::<Result<_, _>>()?,
    );
    Ok(vault.commit([("a".into(), None)])?)
}

fn time<T, E>(action: impl FnOnce() -> Result<T, E>) -> Result<Duration, E> {
    let start = Instant::now();
    action().map(|_| start.elapsed())
}

fn report(name: &str, mut times: Vec<Duration>) {
    times.sort();
    println!("{name:26} median {:>8.1?}  best {:>8.1?}", times[times.len() / 2], times[0]);
}
