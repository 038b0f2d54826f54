//! Fills a profile with activity rows and times the log.
//!
//! `cargo run --release -p assent-store --example activity_bench -- DIR [ROWS]` adds the rows only if the
//! profile has none, so the app can then be started on it with `ASSENT_HOME=DIR`.

use std::error::Error;
use std::time::{Duration, Instant};

use assent_store::Profile;
use assent_store::activity::{
    Action, ActivityError, Cursor, Decision, Filter, Format, Log, Outcome, Party, PartyKind, Period, Reader,
    Record,
};

const DAY: i64 = 86_400_000;
const KEY: [u8; 32] = [1; 32];

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let profile = Profile::at(arguments.next().ok_or("usage: activity_bench DIR [ROWS]")?);
    let rows: i64 = arguments.next().map_or(Ok(1_000_000), |rows| rows.parse())?;
    let reader = Reader::open(&profile)?;
    let newest =
        || Ok::<_, ActivityError>(reader.page(&Filter::default(), None, 1)?.rows.first().map(|row| row.time));
    if newest()?.is_none() {
        fill(&profile, rows)?;
    }
    let now = newest()?.unwrap_or_default();

    time("open", || Log::open(&profile, Some(KEY), None).map(|_| 0))?;
    let flows = reader.flows(Period::default())?;
    let text = |words: &str| Filter { text: Some(words.into()), ..Filter::default() };
    let filters = [
        ("no filter", Filter::default()),
        ("one day", Filter { from: Some(now - 41 * DAY), to: Some(now - 40 * DAY), ..Filter::default() }),
        ("caller", Filter { caller: Some("app-4".into()), ..Filter::default() }),
        ("recipient", Filter { recipient: Some("server-29".into()), ..Filter::default() }),
        ("class", Filter { class: Some("secret".into()), ..Filter::default() }),
        ("decision", Filter { decision: Some(Decision::Denied), ..Filter::default() }),
        ("grant", Filter { grant: Some("grant-9001".into()), ..Filter::default() }),
        ("busiest flow", Filter { flow: flows.first().map(|flow| flow.key.clone()), ..Filter::default() }),
        ("rarest flow", Filter { flow: flows.last().map(|flow| flow.key.clone()), ..Filter::default() }),
        ("text, common", text("e")),
        ("text, rare", text("host-4321. server")),
        ("text, absent", text("nowhere")),
    ];
    for (name, filter) in &filters {
        for (place, cursor) in [("first", None), ("deep", Some(Cursor { time: now - 80 * DAY, id: 0 }))] {
            time(&format!("{place} page, {name}"), || Ok(reader.page(filter, cursor, 100)?.rows.len()))?;
        }
    }
    for days in [1, 7, 30, 365] {
        time(&format!("flows, {days} days"), || {
            Ok(reader.flows(Period { from: Some(now - days * DAY), to: None })?.len())
        })?;
    }
    time("received", || Ok(reader.received("server-0")?.destinations.len()))?;
    time("last uses", || Ok(reader.last_uses()?.len()))?;
    time("choices", || Ok(reader.choices()?.recipients.len()))?;

    let start = Instant::now();
    println!("verify: {} intact in {:.1?}", reader.verify(&KEY, None)?.intact, start.elapsed());
    let start = Instant::now();
    println!(
        "export: {} rows in {:.1?}",
        reader.export(&Filter::default(), Format::Csv, std::io::sink())?,
        start.elapsed()
    );
    Ok(())
}

fn time(name: &str, question: impl Fn() -> Result<usize, ActivityError>) -> Result<(), ActivityError> {
    let (mut times, mut count, before) = (Vec::new(), 0, cpu_time());
    for _ in 0..5 {
        let start = Instant::now();
        count = question()?;
        times.push(start.elapsed());
    }
    times.sort();
    let cpu = cpu_time()
        .zip(before)
        .map(|(after, before)| format!("  CPU {:>8.1?}", (after - before) / 5))
        .unwrap_or_default();
    println!("{name:28} median {:>8.1?}{cpu}  ({count} items)", times[2]);
    Ok(())
}

/// What this thread has used, which other work on the machine disturbs less than the clock. Linux only.
fn cpu_time() -> Option<Duration> {
    // The figure is brought up to date when the thread gives way.
    std::thread::yield_now();
    let figures = std::fs::read_to_string("/proc/thread-self/schedstat").ok()?;
    figures.split(' ').next()?.parse().ok().map(Duration::from_nanos)
}

/// Ninety days of five apps calling thirty servers under 10,000 grants, a few of each far busier than the rest.
fn fill(profile: &Profile, rows: i64) -> Result<(), ActivityError> {
    let log = Log::open(profile, Some(KEY), None)?;
    let first = jiff::Timestamp::now().as_millisecond() - 90 * DAY;
    let (mut dice, mut times, start) = (Dice(1), Vec::new(), Instant::now());
    for row in 0..rows {
        let record = record(&mut dice);
        let start = Instant::now();
        let ticket = log.append(first + 90 * DAY / rows * row, &record)?;
        times.push(start.elapsed());
        if record.decision.is_sent() {
            log.finish(ticket, Outcome::Ok, Duration::from_micros(300 + dice.skewed(900_000)));
        }
    }
    log.checkpoint()?;
    times.sort();
    let percentile = |rank: usize| times.get(times.len() * rank / 100).copied().unwrap_or_default();
    println!(
        "append: median {:.1?}, 99th percentile {:.1?}; all folded in {:.1?}",
        percentile(50),
        percentile(99),
        start.elapsed()
    );
    Ok(())
}

fn record(dice: &mut Dice) -> Record {
    const CLASSES: [&str; 6] = ["contact", "name", "location", "financial", "health", "secret"];
    let party = |kind: PartyKind, word: &str, n: u64| Party {
        kind,
        id: format!("{word}-{n}"),
        name: format!("The {word} {n}"),
    };
    // One call in five goes on to one of 10,000 destinations, each reached through one server.
    let destination = (dice.next() < 0.2).then(|| dice.skewed(10_000));
    let server = destination.map_or_else(|| dice.skewed(30), |destination| destination % 30);
    let tool = dice.skewed(if destination.is_some() { 2 } else { 30 });
    let is_denied = dice.next() < 0.005;
    let carries = destination.is_some() && dice.next() < 0.5;
    Record {
        caller: party(PartyKind::App, "app", dice.skewed(5)),
        recipient: party(PartyKind::Server, "server", server),
        action: Action::Tool,
        tool: Some(format!("tool_{server}_{tool}")),
        classes: Vec::from_iter(carries.then(|| CLASSES[dice.skewed(6) as usize].into())),
        sources: Vec::from_iter(carries.then(|| format!("The server {}", dice.skewed(3)))),
        destinations: Vec::from_iter(destination.map(|n| format!("host-{n}.example"))),
        decision: if is_denied { Decision::Denied } else { Decision::Granted },
        grants: Vec::from_iter(
            (!is_denied).then(|| format!("grant-{}", destination.unwrap_or(server * 30 + tool))),
        ),
        reason: None,
    }
}

struct Dice(u64);

impl Dice {
    fn next(&mut self) -> f64 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.0 >> 11) as f64 / (1_u64 << 53) as f64
    }

    fn skewed(&mut self, limit: u64) -> u64 {
        (self.next().powi(4) * limit as f64) as u64
    }
}
