//! Reads the results of tools, prompts and resources, in which a server may have put anything.

use serde_json::Value;

/// What all three provider formats take.
const PICTURES: [&str; 4] = ["image/png", "image/jpeg", "image/gif", "image/webp"];

/// One block of a result.
pub struct Block<'a> {
    /// Its text, or a few words in place of what is not text.
    pub text: String,
    /// The media type and the Base64 of a picture.
    pub picture: Option<(&'a str, &'a str)>,
    /// A prompt puts it in the model's mouth.
    pub is_assistants: bool,
}

pub fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// The blocks of a result or of a JSON-RPC error.
pub fn blocks(result: &Value) -> Vec<Block<'_>> {
    let said = items(&result["messages"])
        .iter()
        .map(|message| Block { is_assistants: message["role"] == "assistant", ..block(&message["content"]) });
    let mut blocks: Vec<_> = items(&result["content"]).iter().map(block).collect();
    blocks.extend(items(&result["contents"]).iter().map(resource).chain(said));
    if blocks.is_empty() {
        let structured = result.get("structuredContent").map(Value::to_string);
        blocks.extend(structured.or_else(|| result["message"].as_str().map(Into::into)).map(plain));
    }
    blocks
}

pub fn text(result: &Value) -> String {
    blocks(result).into_iter().map(|block| block.text).collect::<Vec<_>>().join("\n\n")
}

fn plain<'a>(text: String) -> Block<'a> {
    Block { text, picture: None, is_assistants: false }
}

fn field<'a>(block: &'a Value, name: &str) -> &'a str {
    block[name].as_str().unwrap_or_default()
}

fn block(block: &Value) -> Block<'_> {
    match field(block, "type") {
        "text" => plain(field(block, "text").into()),
        "resource" => resource(&block["resource"]),
        "resource_link" => plain(format!("[Resource {}: {}]", field(block, "name"), field(block, "uri"))),
        _ => binary(block, "data"),
    }
}

fn resource(resource: &Value) -> Block<'_> {
    let inner = resource["text"].as_str().map_or_else(|| binary(resource, "blob"), |text| plain(text.into()));
    Block { text: format!("[Resource {}]\n{}", field(resource, "uri"), inner.text), ..inner }
}

fn binary<'a>(block: &'a Value, bytes: &str) -> Block<'a> {
    let (kind, data) = (field(block, "mimeType"), field(block, bytes));
    let picture = (PICTURES.contains(&kind) && !data.is_empty()).then_some((kind, data));
    Block { picture, ..plain(format!("[Content of type {kind}, which is not text]")) }
}
