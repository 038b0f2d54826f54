//! Which answers fit a question, and the one that it proposes.

use crate::api::{Answer, Ask, Span};

impl Answer {
    /// The yes that changes nothing in the sheet: what Alt+A sends from a pop-up that was not touched.
    /// A form is answered with its defaults.
    pub fn proposed(ask: &Ask) -> Self {
        match ask {
            Ask::Send(send) => {
                Self::Allow { span: *send.lifetimes.last().unwrap_or(&Span::Once), wider: Vec::new() }
            }
            Ask::Servers { servers, .. } => Self::Servers {
                approved: servers.iter().map(|s| (s.id.to_string(), s.sandbox.clone())).collect(),
            },
            Ask::Tools { .. } => Self::Tools { levels: Default::default() },
            Ask::App { proposed, .. } => Self::App { access: proposed.clone() },
            Ask::Model { proposed, .. } => Self::Model { access: proposed.clone() },
            Ask::Confirm { .. } | Ask::Link { .. } => Self::Confirm,
            Ask::Form { schema, .. } => {
                let fields = schema["properties"].as_object().into_iter().flatten();
                let defaults =
                    fields.filter_map(|(name, field)| Some((name.clone(), field.get("default")?.clone())));
                Self::Form { content: defaults.collect() }
            }
        }
    }

    pub(super) fn fits(&self, ask: &Ask) -> bool {
        matches!(self, Self::Deny { .. } | Self::Cancel)
            || std::mem::discriminant(self) == std::mem::discriminant(&Self::proposed(ask))
    }
}
