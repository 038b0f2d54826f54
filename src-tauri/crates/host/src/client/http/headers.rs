//! The headers in which a modern request repeats its name and some of its arguments.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use reqwest::header::{HeaderMap, HeaderName, HeaderValue};
use serde_json::Value;

const ANNOTATION: &str = "x-mcp-header";

/// An argument that a tool wants repeated in a header.
#[derive(Debug)]
pub struct Mirror {
    path: Vec<String>,
    header: HeaderName,
}

/// Headers that hold just `Mcp-Name`.
pub fn named(name: &str) -> HeaderMap {
    HeaderMap::from_iter([(HeaderName::from_static("mcp-name"), encode(name))])
}

/// Adds an `Mcp-Param-*` header for each mirrored argument that is present.
pub fn mirror(mirrors: &[Mirror], arguments: &Value, headers: &mut HeaderMap) {
    for Mirror { path, header } in mirrors {
        let value = match path.iter().fold(arguments, |value, key| &value[key]) {
            Value::String(text) => encode(text),
            plain @ (Value::Number(_) | Value::Bool(_)) => encode(&plain.to_string()),
            _ => continue,
        };
        headers.insert(header.clone(), value);
    }
}

/// `text` as it is if a header can hold it, and otherwise in the protocol's Base64 form.
fn encode(text: &str) -> HeaderValue {
    let printable = text.bytes().all(|byte| matches!(byte, b' '..=b'~'));
    let looks_encoded = text.starts_with("=?base64?") && text.ends_with("?=");
    let value = if printable && text.trim() == text && !looks_encoded {
        text.to_owned()
    } else {
        format!("=?base64?{}?=", BASE64_STANDARD.encode(text))
    };
    HeaderValue::try_from(value).expect("printable ASCII is a valid header value")
}

/// The arguments that an input schema mirrors, or what is wrong with its annotations.
pub fn mirrors(schema: &Value) -> Result<Vec<Mirror>, &'static str> {
    let mut found = Vec::new();
    visit(schema, Some(&[]), &mut found)?;
    Ok(found)
}

/// `path` leads to `schema` through `properties` alone, and is `None` if no such path does.
fn visit(schema: &Value, path: Option<&[&str]>, found: &mut Vec<Mirror>) -> Result<(), &'static str> {
    if let Value::Array(alternatives) = schema {
        return alternatives.iter().try_for_each(|alternative| visit(alternative, None, found));
    }
    for (keyword, value) in schema.as_object().into_iter().flatten() {
        let mut members = value.as_object().into_iter().flatten();
        match keyword.as_str() {
            ANNOTATION => found.push(annotated(schema, path, found)?),
            "properties" => members.try_for_each(|(name, property)| {
                let deeper = path.map(|path| [path, &[name.as_str()]].concat());
                visit(property, deeper.as_deref(), found)
            })?,
            // Here the keys are names that the author chose, and only the values are schemas.
            "patternProperties" | "dependentSchemas" | "$defs" | "definitions" => {
                members.try_for_each(|(_, member)| visit(member, None, found))?;
            }
            "const" | "default" | "enum" | "examples" => {}
            _ => visit(value, None, found)?,
        }
    }
    Ok(())
}

fn annotated(schema: &Value, path: Option<&[&str]>, earlier: &[Mirror]) -> Result<Mirror, &'static str> {
    let path = path.filter(|path| !path.is_empty()).ok_or("is not on a plain property")?;
    let name = schema[ANNOTATION].as_str().filter(|name| !name.is_empty());
    let header = name.and_then(|name| HeaderName::try_from(format!("mcp-param-{name}")).ok());
    let header = header.ok_or("is not a valid header name")?;
    let declared = &schema["type"];
    let types = declared.as_array().map_or(std::slice::from_ref(declared), Vec::as_slice);
    let mut types = types.iter().filter(|name| *name != "null").peekable();
    if types.peek().is_none()
        || !types.all(|name| matches!(name.as_str(), Some("string" | "integer" | "boolean")))
    {
        return Err("is not on a string, integer or boolean");
    }
    if earlier.iter().any(|mirror| mirror.header == header) {
        return Err("is used twice");
    }
    if earlier.len() == 100 {
        return Err("is used more than 100 times");
    }
    Ok(Mirror { path: path.iter().map(|&key| key.to_owned()).collect(), header })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde_json::json;

    use super::*;

    #[test]
    fn an_annotation_is_valid_only_on_a_plain_primitive_property() {
        let region = json!({ "type": "string", ANNOTATION: "Region" });
        for invalid in [
            region.clone(),
            json!({ "properties": { "a": { "items": region } } }),
            json!({ "anyOf": [{ "properties": { "a": region } }] }),
            json!({ "$defs": { "default": region } }),
            json!({ "properties": { "a": region, "b": { "type": "string", ANNOTATION: "REGION" } } }),
            json!({ "properties": { "a": { "type": "number", ANNOTATION: "A" } } }),
            json!({ "properties": { "a": { ANNOTATION: "A" } } }),
            json!({ "properties": { "a": { "type": "string", ANNOTATION: "A\r\nB" } } }),
            json!({ "properties": { "a": { "type": "string", ANNOTATION: "" } } }),
        ] {
            assert!(mirrors(&invalid).is_err(), "{invalid}");
        }
        let data = json!({ "properties": { ANNOTATION: { "type": "object", "default": region } } });
        assert!(mirrors(&data).unwrap().is_empty());
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_text_survives_a_header(text in r"(=\?base64\?)?(?s:.){0,8}(\?=)?") {
            let header = encode(&text);
            let received = header.to_str().unwrap().trim();
            let decoded = match received.strip_prefix("=?base64?").and_then(|rest| rest.strip_suffix("?=")) {
                Some(encoded) => BASE64_STANDARD.decode(encoded).unwrap(),
                None => received.into(),
            };
            prop_assert_eq!(decoded, text.as_bytes());
        }
    }
}
