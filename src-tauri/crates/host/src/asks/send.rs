//! Turns a question about a request or a result into what the pop-up shows.

use assent_consent::{Action, Choice, Group, Id, Marked, Part, Question, Request};
use serde_json::json;

use super::layout::{Extent, Highlight, Highlights, lay_out};
use crate::api::{ItemKind, NeedGroup, NeedLine, RequestPage, SendAsk, Span, Wider};
use crate::core::{Core, Mode, World};
use crate::now;

const SPANS: [Span; 4] = [Span::Once, Span::Chat, Span::Hour, Span::Always];

pub(super) fn choice(span: Span) -> Choice {
    match span {
        Span::Once => Choice::Once,
        Span::Chat => Choice::Chat,
        Span::Hour => Choice::Hour,
        Span::Always => Choice::Always,
    }
}

pub(super) fn view(core: &Core, question: &Question, held_until: Option<i64>) -> SendAsk {
    let (world, request) = (core.world(), question.request());
    let summary = core.engine.summary(question, &|id| world.name(id));
    let look_alikes =
        summary.groups.iter().flat_map(|group| &group.lines).filter_map(|line| line.look_alike.clone());
    let (action, description) = describe(&world, request);
    let forgetful = (core.mode == Mode::UntilQuit)
        .then_some("There is no keychain, so an answer lasts only until Assent quits.");
    SendAsk {
        sentence: summary.sentence,
        from: match &request.action {
            Action::Deliver { from: Some(server) } => world.party(server),
            _ => world.caller_party(&request.caller),
        },
        to: world.party(request.recipient.id()),
        action,
        description,
        is_result: matches!(request.action, Action::Deliver { .. }),
        warnings: look_alikes.collect(),
        notes: summary.notes.into_iter().chain(forgetful.map(Into::into)).collect(),
        groups: summary.groups.into_iter().map(group).collect(),
        request: lay_out_request(&world, request, summary.marks, Extent::Summary),
        lifetimes: SPANS.into_iter().filter(|span| summary.choices.contains(&choice(*span))).collect(),
        never: summary.never,
        without: summary.choices.contains(&Choice::Without),
        held_until,
    }
}

pub(super) fn page(core: &Core, question: &Question, without: bool, extent: Extent) -> RequestPage {
    let world = core.world();
    if !without {
        let marks = core.engine.summary(question, &|id| world.name(id)).marks;
        return lay_out_request(&world, question.request(), marks, extent);
    }
    lay_out_request(&world, &core.engine.preview_without(question, now()), Vec::new(), extent)
}

fn describe(world: &World, request: &Request) -> (String, Option<String>) {
    let named = |kind, name: &String| {
        let item =
            world.server(request.recipient.id()).ok().and_then(|server| server.catalogue.item(kind, name));
        (name.clone(), item.map(|item| item.description().to_owned()).filter(|text| !text.is_empty()))
    };
    let words = match &request.action {
        Action::Tool { name } => return named(ItemKind::Tool, name),
        Action::Prompt { name } => return named(ItemKind::Prompt, name),
        Action::Read => "read a resource",
        Action::Subscribe => "follow a resource",
        Action::Complete => "complete an argument",
        Action::Answer => "answer a question",
        Action::Deliver { from: Some(_) } => "return a result",
        Action::Deliver { from: None } => "send a message",
    };
    (words.into(), None)
}

fn group(group: Group) -> NeedGroup {
    let needs = group.lines.into_iter().map(|line| NeedLine {
        sentence: line.sentence,
        class: line.classes.into_iter().next(),
        read_at: line.sources.iter().map(|(_, at)| *at).max(),
        wider: (line.widenings.into_iter())
            .map(|offer| Wider { key: json!(offer.widening).to_string(), label: offer.label })
            .collect(),
    });
    NeedGroup { title: group.title, needs: needs.collect(), more: group.more }
}

fn lay_out_request(world: &World, request: &Request, marks: Vec<Marked>, extent: Extent) -> RequestPage {
    let names = |id: &Id| world.name(id);
    let mut highlights = Highlights::new();
    for Marked { part, mut place, start, end, class, kind, source, value, .. } in marks {
        if request.input_responses.is_some() {
            place.pointer.insert_str(0, if part == Part::Body { "/request" } else { "/answers" });
        }
        let label = match source {
            Some((source, _)) => format!("{kind} from {}", source.name(&names)),
            None => kind,
        };
        let harmless = value.map(|value| value.as_str().to_owned());
        highlights.entry(place).or_default().push(Highlight { span: start..end, label, class, harmless });
    }
    match &request.input_responses {
        Some(answers) => {
            lay_out(&json!({ "request": request.body, "answers": answers }), &highlights, extent)
        }
        None => lay_out(&request.body, &highlights, extent),
    }
}
