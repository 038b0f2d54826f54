//! Declares a window's commands once, for Rust and TypeScript both.

use std::collections::BTreeMap;
use std::fmt::Write as _;
use std::path::Path;

use ts_rs::{Config, TS, TypeVisitor};

/// Makes an enum of commands that deserialises from `{"name", "args"}`.
///
/// `run` calls the target's `async` method of the same name, and `describe` adds an interface that
/// maps each name to its arguments and result.
#[macro_export]
macro_rules! commands {
    (
        $(#[$doc:meta])*
        $set:ident for $target:ty {
            $( $(#[doc = $text:literal])* $name:ident($($arg:ident: $kind:ty),* $(,)?) -> $result:ty; )*
        }
    ) => {
        $(#[$doc])*
        #[derive(::serde::Deserialize)]
        #[serde(tag = "name", content = "args", rename_all_fields = "camelCase", deny_unknown_fields)]
        #[allow(non_camel_case_types, clippy::large_enum_variant)]
        pub enum $set {
            $( $(#[doc = $text])* $name { $($arg: $kind),* }, )*
        }

        impl $set {
            /// Carries out the command.
            pub async fn run(self, target: &$target) -> Result<::serde_json::Value, $crate::Failure> {
                match self {
                    $( Self::$name { $($arg),* } => {
                        let result: $result = Box::pin(target.$name($($arg),*)).await?;
                        ::serde_json::to_value(result).map_err($crate::Failure::new)
                    } )*
                }
            }

            /// Adds these commands, and every type that they mention.
            pub fn describe(script: &mut $crate::api::TypeScript) {
                let commands = [$({
                    let args = [$((stringify!($arg), script.mention::<$kind>())),*];
                    let result = script.mention::<$result>();
                    $crate::api::TypeScript::command(stringify!($name), concat!($($text),*), &args, &result)
                }),*];
                script.interface(stringify!($set), &commands);
            }
        }
    };
}

/// One generated TypeScript module.
pub struct TypeScript {
    config: Config,
    declarations: BTreeMap<String, String>,
}

impl Default for TypeScript {
    fn default() -> Self {
        Self { config: Config::new().with_large_int("number"), declarations: BTreeMap::new() }
    }
}

impl TypeScript {
    /// Declares `T` with all that it depends on, and returns its name.
    pub fn mention<T: TS + 'static>(&mut self) -> String {
        self.visit::<T>();
        T::name(&self.config)
    }

    /// One member of a command interface. Argument names are single words.
    pub fn command(name: &str, doc: &str, args: &[(&str, String)], result: &str) -> String {
        let fields: Vec<_> = args.iter().map(|(name, kind)| format!("{name}: {kind}")).collect();
        let args = if fields.is_empty() {
            "Record<string, never>".into()
        } else {
            format!("{{ {} }}", fields.join("; "))
        };
        format!("  /**{doc} */\n  {name}: {{ args: {args}; result: {result} }};\n")
    }

    /// Declares an interface from its members.
    pub fn interface(&mut self, name: &str, members: &[String]) {
        self.declarations.insert(name.into(), format!("export interface {name}s {{\n{}}}", members.concat()));
    }

    /// Brings the file at `path` up to date, and says whether it already was.
    pub fn refresh(&self, path: &Path) -> std::io::Result<bool> {
        let mut text =
            String::from("// Generated from the Rust types by `cargo test typescript`. Do not edit.\n");
        for declaration in self.declarations.values() {
            let _ = write!(text, "\n{declaration}\n");
        }
        let current = std::fs::read_to_string(path).is_ok_and(|old| old == text);
        if !current {
            std::fs::write(path, text)?;
        }
        Ok(current)
    }
}

impl TypeVisitor for TypeScript {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if T::output_path().is_some() {
            let name = T::ident(&self.config);
            let declaration = format!("{}export {}", T::docs().unwrap_or_default(), T::decl(&self.config));
            if let Some(known) = self.declarations.insert(name.clone(), declaration.clone()) {
                assert_eq!(known, declaration, "two types are both named {name}");
                return;
            }
            T::visit_dependencies(self);
        }
        T::visit_generics(self);
    }
}
