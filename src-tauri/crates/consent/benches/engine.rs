//! Times the engine's steps: `cargo bench -p assent-consent`. Each figure is the best of many runs.

use std::hint::black_box;
use std::time::Instant;

use assent_consent::{
    Action, Caller, Choice, Destination, DestinationKind, Effect, Engine, Launch, Lifetime, Need, Permit,
    ReaderFacts, Recipient, Request, Rules, ServerFacts, ToolFacts, Verdict, propose,
};
use assent_detect::Scanner;
use assent_detect::quote::{Echo, Key, Memory};
use serde_json::{Value, json};

struct Random(u64);

impl Random {
    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 ^ self.0 >> 32).wrapping_mul(0xd6e8feb86659fd93)
    }

    /// Fresh text of about `bytes`, each piece made by `piece` from a random number.
    fn text(&mut self, bytes: usize, piece: fn(u64) -> String) -> String {
        let mut text = String::new();
        while text.len() < bytes {
            text += &piece(self.next() >> 20);
        }
        text
    }
}

fn word(n: u64) -> String {
    let letters = (0..2 + n % 7).map(|at| char::from(b"etaoinshrdlucmfw"[(n >> (4 + 4 * at)) as usize % 16]));
    letters.chain([' ']).collect()
}

fn engine() -> Engine {
    let tools = ["echo", "read", "send"].map(|name| {
        let definition = json!({ "name": name, "description": "Returns the text." });
        (name.to_owned(), ToolFacts::new(&definition, propose(&definition), String::new(), None))
    });
    let server = ServerFacts {
        name: "s".into(),
        launch: Launch::Url(String::new()),
        contained: false,
        tools: tools.into(),
    };
    let engine = Engine::new([1; 32]);
    let readers = [("app".into(), ReaderFacts::default())].into();
    engine
        .set_rules(Rules { servers: [("s".into(), server)].into(), readers, ..Rules::default() })
        .expect("no custom classes");
    engine.add_grants((0..10_000).map(|n| {
        let destination = Destination::new(DestinationKind::Email, format!("a{n}@partner.example"));
        engine.grant(Need::Reach { server: "s".into(), destination }, Effect::Allow, Lifetime::Always, 0)
    }));
    engine
}

fn permit(engine: &Engine, verdict: Verdict) -> Permit {
    match verdict {
        Verdict::Permit(permit) => permit,
        Verdict::Ask(question) => {
            engine.add_grants(engine.grants_for(&question, Choice::Always, &[], 0));
            permit(engine, engine.allow(question, 0))
        }
        Verdict::Refuse(refusal) => panic!("{refusal}"),
    }
}

/// One call and its result through all of the engine's steps.
fn round_trip(engine: &Engine, tool: &str, (arguments, result): (Value, Value)) {
    let (caller, server) = (Caller::App { id: "app".into() }, Recipient::Server { id: "s".into() });
    let request = Request::new(caller, server, Action::Tool { name: tool.into() }, arguments);
    let call = permit(engine, engine.decide(engine.inspect(request, 0), 0));
    black_box(permit(engine, engine.decide(engine.observe(&call.sent(), result, 0), 0)));
}

fn exchange(text: &str, result: &str) -> (Value, Value) {
    (json!({ "text": text }), json!({ "content": [{ "type": "text", "text": result }] }))
}

fn time<T>(name: &str, bytes: usize, mut input: impl FnMut() -> T, mut run: impl FnMut(T)) {
    let runs = (0..(10_000_000 / bytes).clamp(3, 2000)).map(|_| {
        let input = input();
        let start = Instant::now();
        run(input);
        start.elapsed().as_secs_f64() * 1e6
    });
    let best = runs.fold(f64::MAX, f64::min);
    println!("{name:<42} {bytes:>9} B {best:>11.1} µs {:>7.0} MB/s", bytes as f64 / best);
}

fn main() {
    let mut random = Random(1);
    let memory = Memory::new(Key::new(|| random.next()));
    let remember = |text: String| memory.remember(&text, 0, &Echo::default(), &0, 0);
    let find = |text: String| drop(black_box(memory.find(&text)));
    remember(random.text(100_000, word));
    time("look for quotes, 100 KB remembered", 1 << 20, || random.text(1 << 20, word), find);
    time("remember", 1 << 20, || random.text(1 << 20, word), remember);
    (0..40).for_each(|_| remember(random.text(1 << 20, word)));
    time("remember, memory full", 1 << 20, || random.text(1 << 20, word), remember);
    time("look for quotes, memory full", 1 << 20, || random.text(1 << 20, word), find);
    memory.remember_short("k7Qv9xLp2m", &0, 0);
    time("look for quotes and passwords, memory full", 1 << 20, || random.text(1 << 20, word), find);

    let engine = engine();
    for bytes in [100, 10_000, 1 << 20] {
        let scanner = Scanner::default();
        time(
            "the scanner alone, twice",
            bytes,
            || random.text(bytes, word),
            |text| drop(black_box([0, 1].map(|_| scanner.scan(&text, Some("text"))))),
        );
        let mut echo = || {
            let text = random.text(bytes, word);
            exchange(&text, &text)
        };
        time("echo", bytes, &mut echo, |exchange| round_trip(&engine, "echo", exchange));
    }
    let addressed =
        || (json!({ "to": "a7@partner.example", "body": "see you at noon" }), json!({ "content": [] }));
    time("mail, among 10,000 grants", 100, addressed, |exchange| round_trip(&engine, "send", exchange));
    let sorts = [
        ("words", word as fn(u64) -> String),
        ("addresses", |n| format!("a{n}@b{}.example ", n % 99)),
        ("links", |n| format!("https://h{}.example/{n} ", n % 99)),
        ("Chinese", |n| char::from_u32(0x4e00 + (n % 3000) as u32).into_iter().collect()),
    ];
    for (sort, piece) in sorts {
        for bytes in [100_000, 1 << 20] {
            let read = || exchange("", &random.text(bytes, piece));
            time(&format!("read {sort}"), bytes, read, |exchange| round_trip(&engine, "read", exchange));
            let send = || exchange(&random.text(bytes, piece), "ok");
            time(&format!("send {sort}"), bytes, send, |exchange| round_trip(&engine, "send", exchange));
        }
    }
}
