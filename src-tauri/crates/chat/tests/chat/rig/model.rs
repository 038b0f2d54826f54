//! A model endpoint that plays a script.

use std::collections::VecDeque;
use std::sync::Arc;

use assent_consent::Id;
use parking_lot::Mutex;
use serde_json::{Value, json};

use super::format::Format;
use super::http::{self, End, Request, Response};

pub const MODEL: &str = "scripted";
pub const KEY: &str = "key-of-the-scripted-model";

type Step = Box<dyn FnOnce(&Request) -> Response + Send>;

#[derive(Clone)]
pub struct Model {
    pub id: Id,
    pub format: Format,
    pub port: u16,
    pub steps: Arc<Mutex<VecDeque<Step>>>,
    pub requests: Arc<Mutex<Vec<Request>>>,
}

impl Model {
    pub async fn start(format: Format) -> Self {
        let this = Self { id: "".into(), format, port: 0, steps: Arc::default(), requests: Arc::default() };
        let model = this.clone();
        let port = http::serve(move |request| Box::pin(std::future::ready(model.answer(request)))).await;
        Self { port, ..this }
    }

    fn answer(&self, request: Request) -> Response {
        if request.target.ends_with("/models") {
            let models =
                json!({ "data": [{ "id": MODEL }], "models": [{ "name": format!("models/{MODEL}") }] });
            return Response::json(200, &models);
        }
        let step = self.steps.lock().pop_front();
        let response = step.map_or_else(|| self.stream("Done.", &[]), |step| step(&request));
        self.requests.lock().push(request);
        response
    }

    /// Seven bytes at a time split events, line ends and characters.
    pub fn stream(&self, text: &str, calls: &[(String, String)]) -> Response {
        Response { split: 7, ..Response::events(self.format.events(text, calls).concat()) }
    }

    pub fn step(&self, step: impl FnOnce(&Request) -> Response + Send + 'static) -> &Self {
        self.steps.lock().push_back(Box::new(step));
        self
    }

    pub fn answers(&self, response: Response) -> &Self {
        self.step(|_| response)
    }

    pub fn says(&self, text: &str) -> &Self {
        self.answers(self.stream(text, &[]))
    }

    pub fn calls(&self, calls: &[(&str, Value)]) -> &Self {
        let calls: Vec<_> =
            calls.iter().map(|(name, arguments)| (name.to_string(), arguments.to_string())).collect();
        self.answers(self.stream("", &calls))
    }

    /// Says the text, and never gets to the last event.
    pub fn breaks_off(&self, text: &str, end: End) -> &Self {
        let mut events = self.format.events(text, &[]);
        events.pop();
        self.answers(Response { end, ..Response::events(events.concat()) })
    }

    /// The body of each request so far, once it is known to be valid.
    pub fn received(&self) -> Vec<String> {
        let requests = self.requests.lock();
        requests.iter().for_each(|request| self.format.check(request, MODEL, KEY));
        requests.iter().map(|request| request.body.to_string()).collect()
    }

    pub fn last(&self) -> String {
        self.received().pop().unwrap()
    }
}
