//! A user's desk: some servers, an app, a model, and a transcript of every pop-up and refusal.

use assent_consent::{
    Action, Caller, Choice, Engine, Id, Inspected, Launch, Permit, Question, ReaderFacts, Recipient, Request,
    Rules, ServerFacts, ToolFacts, Verdict, Widening, propose,
};
use serde_json::{Value, json};

pub const CARD: &str = "4929 1834 5566 7703";
pub const PLAN: &str =
    "The board agreed to close the depot in the spring, and to tell the drivers only after the audit.";
pub const HOUR: i64 = 3_600_000;

const SERVERS: &[(&str, &[&str])] = &[
    ("Notes", &["read_note", "write_note"]),
    ("Mail", &["send_mail", "search_mail", "delete_mail"]),
    ("Files", &["read_file", "write_file"]),
    ("Editor", &["write_file"]),
    ("Web", &["fetch", "web_search"]),
    ("Chat", &["post_message", "get_history", "list_channels"]),
    ("Wiki", &["create_page", "append_to_page", "archive_page"]),
    ("Database", &["execute_sql"]),
];

/// A token in a real provider's format, different for each `seed`.
pub fn token(seed: usize) -> String {
    let alphabet = b"aB3dE5gH7jK9mN2pQ4sT6vW8yZ1cF";
    let body: String = (0..36).map(|at| char::from(alphabet[(at * at * 7 + at * (seed + 3)) % 29])).collect();
    format!("{}_{body}", "ghp")
}

pub fn names(id: &Id) -> String {
    id.to_string()
}

pub fn text(text: &str) -> Value {
    json!({ "content": [{ "type": "text", "text": text }] })
}

pub fn mail(to: &str, body: &str) -> Value {
    json!({ "to": to, "body": body })
}

pub struct Desk {
    pub engine: Engine,
    pub rules: Rules,
    pub caller: Caller,
    pub now: i64,
    /// What the user answers to every pop-up.
    pub choice: Choice,
    pub widenings: Vec<Widening>,
    transcript: Vec<String>,
}

impl Desk {
    /// Files and Editor are contained. The user answers "always".
    pub fn new() -> Self {
        let mut rules = Rules::default();
        for (name, tools) in SERVERS {
            let tools = tools.iter().map(|tool| {
                let definition = json!({ "name": tool });
                (tool.to_string(), ToolFacts::new(&definition, propose(&definition), "v1".into(), None))
            });
            let contained = ["Files", "Editor"].contains(name);
            let launch = Launch::Command {
                words: vec![format!("/opt/mcp/{}", name.to_lowercase())],
                sandboxed: contained,
            };
            let facts = ServerFacts { name: name.to_string(), launch, contained, tools: tools.collect() };
            rules.servers.insert((*name).into(), facts);
        }
        rules.readers = ["Agent", "Other", "Model"].map(|name| (name.into(), ReaderFacts::default())).into();
        let mut desk = Self {
            engine: Engine::new([7; 32]),
            rules,
            caller: Caller::App { id: "Agent".into() },
            now: 1000 * HOUR,
            choice: Choice::Always,
            widenings: Vec::new(),
            transcript: Vec::new(),
        };
        desk.change(|_| {});
        desk
    }

    /// A desk at which mail to Ana has been allowed.
    pub fn with_ana() -> Self {
        let mut desk = Self::new();
        desk.mail_ana("hello");
        desk.transcript.clear();
        desk
    }

    pub fn change(&mut self, change: impl FnOnce(&mut Rules)) {
        change(&mut self.rules);
        self.engine.set_rules(self.rules.clone()).unwrap();
    }

    /// A new engine with only what the host stores.
    pub fn restart(&mut self) {
        let grants: Vec<_> = self.engine.grants().into_iter().map(|(grant, _)| grant).collect();
        let stored = serde_json::to_string(&(grants, self.engine.save_reads())).unwrap();
        let (grants, reads): (Vec<_>, _) = serde_json::from_str(&stored).unwrap();
        self.engine = Engine::new([7; 32]);
        self.engine.add_grants(grants);
        self.engine.load_reads(reads);
        self.change(|_| {});
    }

    /// `tool` is `Server.tool`.
    pub fn request(&self, tool: &str, arguments: Value) -> Request {
        let (server, name) = tool.split_once('.').unwrap();
        Request::new(
            self.caller.clone(),
            Recipient::Server { id: server.into() },
            Action::Tool { name: name.into() },
            arguments,
        )
    }

    pub fn verdict(&self, tool: &str, arguments: Value) -> Verdict {
        self.engine.decide(self.engine.inspect(self.request(tool, arguments), self.now), self.now)
    }

    pub fn question(&self, tool: &str, arguments: Value) -> Question {
        match self.verdict(tool, arguments) {
            Verdict::Ask(question) => question,
            other => panic!("no question: {other:?}"),
        }
    }

    /// Decides as the host does, answering each pop-up with `self.choice`, or "once" if that is not offered.
    pub fn settle(&mut self, inspected: Inspected) -> Option<Permit> {
        let mut verdict = self.engine.decide(inspected, self.now);
        for _ in 0..3 {
            let question = match verdict {
                Verdict::Permit(permit) => return Some(permit),
                Verdict::Refuse(refusal) => {
                    self.transcript.push(format!("Refused: {}", refusal.reason()));
                    return None;
                }
                Verdict::Ask(question) => question,
            };
            self.transcript.push(question.sentence(&names));
            let choice = if question.choices().contains(&self.choice) { self.choice } else { Choice::Once };
            self.engine.add_grants(self.engine.grants_for(&question, choice, &self.widenings, self.now));
            verdict = match choice {
                Choice::Deny | Choice::Never => return None,
                Choice::Without | Choice::AlwaysHide => self.engine.allow_without(question, self.now),
                _ => self.engine.allow(question, self.now),
            };
        }
        panic!("it keeps asking: {:?}", self.transcript);
    }

    /// Makes a call and returns what the server got.
    pub fn send(&mut self, tool: &str, arguments: Value) -> Option<Value> {
        let inspected = self.engine.inspect(self.request(tool, arguments), self.now);
        Some(self.settle(inspected)?.into_request().body)
    }

    /// Makes a call that the server answers with `result`, and returns what the caller got.
    pub fn call(&mut self, tool: &str, arguments: Value, result: Value) -> Option<Value> {
        let inspected = self.engine.inspect(self.request(tool, arguments), self.now);
        let sent = self.settle(inspected)?.sent();
        let inspected = self.engine.observe(&sent, result, self.now);
        Some(self.settle(inspected)?.into_request().body)
    }

    pub fn read_note(&mut self, note: &str) -> Option<String> {
        let result = self.call("Notes.read_note", json!({ "id": 1 }), text(note))?;
        Some(result["content"][0]["text"].as_str()?.to_owned())
    }

    pub fn read_file(&mut self, path: &str, content: &str) -> Option<String> {
        let result = self.call("Files.read_file", json!({ "path": path }), text(content))?;
        Some(result["content"][0]["text"].as_str()?.to_owned())
    }

    pub fn mail_ana(&mut self, body: &str) -> Option<Value> {
        self.send("Mail.send_mail", mail("ana@partner.example", body))
    }

    /// Forgets the pop-ups so far.
    pub fn skip(&mut self) {
        self.transcript.clear();
    }

    /// Checks the pop-ups and refusals since the last check.
    #[track_caller]
    pub fn saw(&mut self, expected: &[&str]) {
        assert_eq!(std::mem::take(&mut self.transcript), expected);
    }
}
