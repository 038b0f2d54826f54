// Takes an MCP result apart into what can be shown safely. Nothing in it is fetched, linked or run.
import { parse, stringify } from "lossless-json";
import { size } from "../lib/format";
import { asList, asObject, asText, type JsonObject } from "../lib/json";

export type Block = { caption: string } & ({ text: string } | { image: string } | { audio: string });

// No SVG: it is a document, not a picture.
const IMAGE = /^image\/(png|jpeg|gif|webp)$/;
const AUDIO = /^audio\/(wav|mpeg|ogg|mp4)$/;
const MOST_MEDIA = 16e6;
const MOST_INDENTED = 200_000;

/** JSON on one line is indented, with every digit of its numbers kept. */
export function readable(text: string): string {
  if (text.length > MOST_INDENTED || !/^[[{][^\n]*$/.test(text)) return text;
  try {
    return stringify(parse(text), null, 2) ?? text;
  } catch {
    return text;
  }
}

function binary(caption: string, type: string, data: string): Block {
  if (data.length <= MOST_MEDIA) {
    if (IMAGE.test(type)) return { caption, image: `data:${type};base64,${data}` };
    if (AUDIO.test(type)) return { caption, audio: `data:${type};base64,${data}` };
  }
  return { caption, text: `${size(Math.floor(data.length * 0.75))} of ${type || "binary data"}, not shown` };
}

function contents(resource: JsonObject): Block {
  const caption = asText(resource.uri);
  if (typeof resource.text === "string") return { caption, text: readable(resource.text) };
  return binary(caption, asText(resource.mimeType), asText(resource.blob));
}

function content(block: JsonObject, caption: string = ""): Block {
  switch (block.type) {
    case "text":
      return { caption, text: readable(asText(block.text)) };
    case "image":
    case "audio":
      return binary(caption, asText(block.mimeType), asText(block.data));
    case "resource":
      return contents(asObject(block.resource));
    case "resource_link":
      return { caption: `Link to ${asText(block.name) || "a resource"}`, text: asText(block.uri) };
    default:
      return { caption, text: JSON.stringify(block, null, 2) };
  }
}

/** The parts of a tool's, a prompt's or a read's result. */
export function readResult(json: string): { blocks: Block[]; failed: boolean } {
  const result = asObject(JSON.parse(json));
  const objects = (list: unknown): JsonObject[] => asList(list).map(asObject);
  const blocks = [
    ...objects(result.content).map((block) => content(block)),
    ...objects(result.contents).map(contents),
    ...objects(result.messages).map((message) => content(asObject(message.content), asText(message.role))),
  ];
  if (blocks.length === 0 && "structuredContent" in result) blocks.push({ caption: "", text: readable(json) });
  return { blocks, failed: result.isError === true };
}
