//! Where the arguments of a call say that it goes.

use serde_json::{Map, Value};

use super::roles::{self, NARROW, Role};
use super::{Destination, Kind, folder, shapes};
use crate::level::words::Words;

/// Free text is counted up to this many words.
const ENOUGH_WORDS: usize = 8;
const OPENED: &[&str] = &["url", "uri", "endpoint", "host", "hostname", "webhook", "target", "request"];
const SENT_THINGS: &[&str] =
    &["message", "email", "mail", "thread", "draft", "file", "attachment", "event", "invoice"];

/// What a tool's schema and its user say about where calls go.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Hints {
    chosen: Option<String>,
    described: Vec<(String, Role)>,
    /// The arguments that the schema lists, if it lists any.
    declared: Vec<String>,
}

impl Hints {
    /// Reads an MCP tool definition. `chosen` is the argument that the user called the destination.
    pub fn new(definition: &Value, chosen: Option<&str>) -> Self {
        let properties = definition["inputSchema"]["properties"].as_object().into_iter().flatten();
        let declared = properties.clone().map(|(key, _)| key.clone()).collect();
        let described =
            properties.filter(|(key, _)| roles::of(key) == Role::Other).filter_map(|(key, schema)| {
                let description = schema["description"].as_str().unwrap_or_default();
                let opening = Words::of(&description[..description.floor_char_boundary(40)]);
                match schema["format"].as_str().or(schema["items"]["format"].as_str()) {
                    Some("uri" | "url" | "hostname") => Some((key.clone(), Role::Url)),
                    _ if opening.any(&["recipient", "addressee", "payee", "whom"]) => {
                        Some((key.clone(), Role::Party(Kind::Person)))
                    }
                    _ => None,
                }
            });
        Self { chosen: chosen.map(str::to_owned), described: described.collect(), declared }
    }

    fn declares(&self, key: &str) -> bool {
        self.declared.is_empty() || self.declared.iter().any(|declared| declared == key)
    }

    fn role(&self, key: &str) -> Role {
        let described = self.described.iter().find(|(name, _)| name == key);
        described.map_or_else(|| roles::of(key), |(_, role)| *role)
    }
}

/// A destination, and the arguments that name it.
pub struct Target<'a> {
    /// Where the call goes.
    pub destination: Destination,
    /// The very strings of the arguments that say so, for [`std::ptr::eq`].
    pub texts: Vec<&'a str>,
}

/// What a call's arguments say about where it goes and what it carries.
#[derive(Default)]
pub struct Addressing<'a> {
    /// Where the call goes. A read goes somewhere only if it opens a URL.
    pub targets: Vec<Target<'a>>,
    /// Where it may go too: addresses known only by their shape, and those in arguments that the schema
    /// does not list. They must not hide where it goes otherwise.
    pub doubtful: Vec<Target<'a>>,
    /// The folders, repositories or channels that its result comes from.
    pub scopes: Vec<Destination>,
    /// The texts that are a file's content, in which links are not followed by anyone.
    pub files: Vec<&'a str>,
    /// The words of free text that it carries, counted up to eight.
    pub words: usize,
    /// Whether it carries an amount or another number that is more than a setting.
    pub figures: bool,
    /// Whether it names a message, a file or another item, which its recipients may be given.
    pub encloses: bool,
}

impl<'a> Addressing<'a> {
    /// Reads the arguments of a call. `writes` is false for a call that only looks.
    pub fn of(arguments: &'a Value, hints: &Hints, writes: bool) -> Self {
        let read = |declared: bool| {
            let mut reader = Reader {
                hints,
                writes,
                declared,
                loose_words: 0,
                found: Self::default(),
                places: Places::default(),
            };
            reader.value(arguments, Argument { key: "", role: Role::Other, chosen: false, depth: 0 });
            reader.finish()
        };
        let mut found = read(true);
        if arguments.as_object().is_some_and(|all| all.keys().any(|key| !hints.declares(key))) {
            let others = read(false);
            found.doubtful.extend(others.targets.into_iter().chain(others.doubtful));
            found.words += others.words;
            found.figures |= others.figures;
            found.encloses |= others.encloses;
        }
        found
    }

    /// Reads the URI of a resource. Only a web address leads away from its server.
    pub fn of_uri(uri: &'a str) -> Self {
        let parsed = url::Url::parse(uri).ok();
        let mut found = Self::default();
        match parsed.as_ref().map(|parsed| (parsed.scheme(), parsed.path())) {
            Some(("file", path)) => found.scopes.extend(folder::of(path, true)),
            Some(("http" | "https" | "ftp" | "ws" | "wss", _)) => {
                found
                    .targets
                    .extend(shapes::host(uri).map(|destination| Target { destination, texts: vec![uri] }));
            }
            _ => {}
        }
        found
    }
}

#[derive(Clone, Copy)]
struct Argument<'a> {
    key: &'a str,
    role: Role,
    chosen: bool,
    depth: usize,
}

/// The places that a call names, of which only the most telling become destinations.
#[derive(Default)]
struct Places<'a> {
    containers: Vec<(u8, Kind, &'static str, &'a str)>,
    folders: Vec<Target<'a>>,
    items: Vec<(usize, &'a str, &'a str)>,
}

struct Reader<'a, 'h> {
    hints: &'h Hints,
    writes: bool,
    /// Whether it reads the arguments that the schema lists, or the others.
    declared: bool,
    loose_words: usize,
    found: Addressing<'a>,
    places: Places<'a>,
}

impl<'a> Reader<'a, '_> {
    fn value(&mut self, value: &'a Value, argument: Argument<'a>) {
        match value {
            Value::Null => {}
            Value::Bool(on) => {
                let private = Words::of(argument.key).any(&["private"]);
                if argument.role == Role::Visibility && *on != private {
                    self.reach(Destination::new(Kind::Anyone, ""), argument.key);
                }
            }
            Value::Number(number) => self.text(number.as_str(), argument),
            Value::String(text) => self.text(text, argument),
            Value::Array(items) => items.iter().for_each(|item| self.value(item, argument)),
            Value::Object(members) => self.object(members, argument),
        }
    }

    fn object(&mut self, members: &'a Map<String, Value>, parent: Argument<'a>) {
        let mine =
            members.iter().filter(|(key, _)| parent.depth > 0 || self.hints.declares(key) == self.declared);
        let roles: Vec<_> = mine.map(|(key, member)| (key, member, self.hints.role(key))).collect();
        let is_file = roles.iter().any(|(.., role)| matches!(role, Role::Path { .. }));
        // Beside an address, a name is only what the address is shown as.
        let is_address = |member: &Value| member.as_str().and_then(shapes::address).is_some();
        let addressed = matches!(parent.role, Role::Party(_)) && members.values().any(is_address);
        for (key, member, role) in roles {
            if let Some(address) = shapes::email(key) {
                self.reach(address, key);
            }
            let chosen = parent.chosen || self.hints.chosen.as_ref() == Some(key);
            let mut argument = Argument { key, role, chosen, depth: parent.depth + 1 };
            match (role, parent.role) {
                (_, Role::Origin) if role != Role::Url => argument.role = Role::Origin,
                (Role::Inherited, Role::Party(_)) if addressed && !is_address(member) => {
                    argument.role = Role::Other
                }
                (Role::Inherited, Role::Party(_) | Role::Container { .. } | Role::Item | Role::Url) => {
                    argument = Argument { chosen, ..parent };
                }
                (Role::Inherited, _) if Words::of(key).any(&["id", "uuid", "gid"]) => {
                    argument.role = Role::Item
                }
                _ => {}
            }
            if is_file && Words::of(key).any(&["content", "edit", "data", "patch", "old", "new"]) {
                crate::json::walk(member, |leaf| self.found.files.push(leaf.text));
                self.found.words = ENOUGH_WORDS;
            } else {
                self.value(member, argument);
            }
        }
    }

    fn text(&mut self, text: &'a str, argument: Argument<'a>) {
        let value = text.trim();
        if value.is_empty() {
            return;
        }
        let opens = argument.role == Role::Url
            || shapes::is_url(value) && !matches!(argument.role, Role::Text | Role::Query);
        let path = value.contains(['/', '\\']) && !value.contains('@');
        let name_like = value.len() <= 200 && value.split(' ').nth(3).is_none();
        match argument.role {
            _ if opens && let Some(destination) = shapes::host(value) => {
                // An `imageUrl` is an attachment of the write, and not where it goes.
                let surely = !self.writes
                    || argument.chosen
                    || matches!(argument.role, Role::Party(_))
                    || Words::of(argument.key).iter().all(|word| OPENED.contains(&word));
                let list = if surely { &mut self.found.targets } else { &mut self.found.doubtful };
                list.push(Target { destination, texts: vec![text] });
            }
            _ if argument.chosen => {
                let parties = parties(value, Kind::Person).into_iter();
                self.found
                    .targets
                    .extend(parties.map(|destination| Target { destination, texts: vec![text] }));
            }
            Role::Origin if name_like => {}
            Role::Party(_) if ["me", "self"].contains(&value) => {}
            Role::Party(_) if shapes::is_moment(value) => {}
            Role::Party(_) if path => self.folder(text, false),
            Role::Party(kind) => parties(value, kind).into_iter().for_each(|party| self.reach(party, text)),
            Role::Path { file } if !value.contains('\n') => self.folder(text, file),
            Role::Container { noun: "folder" | "repo" | "repository", .. }
                if value.starts_with(['/', '~']) =>
            {
                self.folder(text, false);
            }
            Role::Container { rank, kind, noun } if name_like => {
                self.places.containers.push((rank, kind, noun, text));
            }
            Role::Item if name_like => self.places.items.push((argument.depth, argument.key, text)),
            Role::Other | Role::Inherited | Role::Visibility if is_public(value) => {
                self.reach(Destination::new(Kind::Anyone, ""), text);
            }
            Role::Other | Role::Inherited
                if self.writes
                    && let Some(address) = shapes::address(value) =>
            {
                self.found.doubtful.push(Target { destination: address, texts: vec![text] });
            }
            Role::Query if argument.key.eq_ignore_ascii_case("sql") => {}
            role => {
                let words = shapes::count_words(value, ENOUGH_WORDS);
                // A word or two in another argument is a setting or a name, until there is a table of them.
                self.loose_words += words;
                let is_setting = words <= 2 && self.loose_words < ENOUGH_WORDS;
                let free = if role == Role::Text { words.max(1) } else { words * usize::from(!is_setting) };
                self.found.words = (self.found.words + free).min(ENOUGH_WORDS);
                self.found.figures |= role == Role::Amount || shapes::is_figure(value);
            }
        }
    }

    fn reach(&mut self, destination: Destination, text: &'a str) {
        if self.writes {
            self.found.targets.push(Target { destination, texts: vec![text] });
        }
    }

    fn folder(&mut self, text: &'a str, file: bool) {
        let folder = folder::of(text.trim(), file);
        self.places.folders.extend(folder.map(|destination| Target { destination, texts: vec![text] }));
    }

    fn finish(mut self) -> Addressing<'a> {
        let Places { mut containers, folders, mut items } = self.places;
        // `ENG-12` names its project, as an issue's number comes with its repository.
        containers.extend(items.iter().filter_map(|(_, key, text)| {
            let (project, number) = text.split_once('-')?;
            let keyed = project.bytes().all(|b| b.is_ascii_uppercase()) && number.parse::<u32>().is_ok();
            (keyed && roles::noun(key) == "issue").then_some((NARROW, Kind::Space, "project", project))
        }));
        self.found.encloses = !(items.is_empty() && folders.is_empty());
        let narrow = containers.iter().any(|(rank, ..)| *rank >= NARROW);
        let mut places = if containers.is_empty() { folders } else { join(containers) };
        self.found.scopes = places.iter().map(|place| place.destination.clone()).collect();
        self.found.scopes.sort();
        self.found.scopes.dedup();
        if self.writes {
            // With recipients named, an id says what is sent to them, unless there is text to write into it.
            let sent = |key| self.found.words == 0 || SENT_THINGS.contains(&roles::noun(key).as_str());
            items.retain(|(_, key, _)| self.found.targets.is_empty() || !sent(key));
            if !narrow {
                let outermost = items.iter().map(|(depth, ..)| *depth).min();
                items.retain(|(depth, ..)| Some(*depth) == outermost);
                places.extend(items.into_iter().map(|(_, key, text)| Target {
                    destination: Destination::new(
                        Kind::Item,
                        format!("{} {}", roles::noun(key), text.trim()),
                    ),
                    texts: vec![text],
                }));
            }
            self.found.targets.append(&mut places);
        }
        self.found
    }
}

fn is_public(value: &str) -> bool {
    let words =
        ["public-read", "public-read-write", "anyone", "everyone", "allUsers", "anyoneWithLink", "anonymous"];
    words.iter().any(|word| word.eq_ignore_ascii_case(value)) || value.eq_ignore_ascii_case("public")
}

/// Everyone in a list such as `"Lee, Ana" <ana@partner.example>; bo@partner.example`.
fn parties(list: &str, kind: Kind) -> Vec<Destination> {
    let mut quoted = false;
    let entries = list.split(|c| {
        quoted ^= c == '"';
        !quoted && matches!(c, ',' | ';' | '\n')
    });
    let mut parties = Vec::new();
    for entry in entries.map(str::trim).filter(|entry| !entry.is_empty()) {
        let tokens = entry.split(|c: char| c.is_whitespace() || "<>,;\"()".contains(c));
        let addresses = tokens.filter(|token| token.contains('@') && !token.starts_with('@'));
        let before = parties.len();
        parties.extend(
            addresses.map(|text| shapes::email(text).unwrap_or_else(|| Destination::new(kind, text))),
        );
        if parties.len() == before {
            let name = || Destination::new(kind, entry.trim_start_matches('@'));
            parties.push(shapes::address(entry).unwrap_or_else(name));
        }
    }
    parties
}

/// One destination for each of the narrowest containers, named with the broader ones around it.
fn join<'a>(mut containers: Vec<(u8, Kind, &'static str, &'a str)>) -> Vec<Target<'a>> {
    containers.sort_by_key(|(rank, _, noun, _)| (*rank, *noun));
    let narrowest = containers.last().map(|(rank, _, noun, _)| (*rank, *noun));
    let split = containers.partition_point(|(rank, _, noun, _)| Some((*rank, *noun)) != narrowest);
    // A call with this many broader containers is a batch, whose containers stand each for itself.
    let (broader, narrowest) = containers.split_at(if split > 4 { 0 } else { split });
    let name = |text: &'a str| text.trim().trim_start_matches('#');
    let targets = narrowest.iter().map(|(_, kind, noun, text)| {
        let texts: Vec<&str> = broader.iter().map(|(.., text)| *text).chain([*text]).collect();
        let path = texts.iter().map(|text| name(text)).collect::<Vec<_>>().join("/");
        let destination = match kind {
            Kind::Repository => Destination::new(*kind, path.to_lowercase()),
            Kind::Channel => shapes::address(&path).unwrap_or_else(|| Destination::new(*kind, path)),
            _ => Destination::new(*kind, format!("{noun} {path}")),
        };
        Target { destination, texts }
    });
    targets.collect()
}
