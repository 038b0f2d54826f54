// Tools, prompts, resources and templates, as one kind of thing that can be run.
import { parseTemplate } from "url-template";
import type { Run, ToolView } from "../lib/generated/host";
import { asList, asObject, asText } from "../lib/json";

export interface Item {
  kind: "tool" | "prompt" | "resource" | "template";
  /** A name or a URI, unique within its kind and server. */
  key: string;
  name: string;
  description: string;
  /** The JSON Schema of what it takes. */
  schema: unknown;
  /** What to run, given the JSON text of the form. */
  run: (json: string) => Run;
}

/** A schema of text fields. */
function texts(fields: { name: string; description?: string; required: boolean }[]): unknown {
  return {
    type: "object",
    properties: Object.fromEntries(fields.map(({ name, description }) => [name, { type: "string", description }])),
    required: fields.filter(({ required }) => required).map(({ name }) => name),
  };
}

export function toolItem({ name, description, inputSchema }: ToolView): Item {
  const run = (json: string): Run => ({ type: "tool", name, arguments: json });
  return { kind: "tool", key: name, name, description, schema: inputSchema, run };
}

export function promptItem(definition: unknown): Item {
  const prompt = asObject(definition);
  const name = asText(prompt.name);
  const fields = asList(prompt.arguments)
    .map(asObject)
    .map((field) => ({
      name: asText(field.name),
      description: asText(field.description),
      required: field.required === true,
    }));
  const run = (json: string): Run => ({ type: "prompt", name, arguments: json });
  return { kind: "prompt", key: name, name, description: asText(prompt.description), schema: texts(fields), run };
}

export function resourceItem(definition: unknown): Item {
  const resource = asObject(definition);
  const uri = asText(resource.uri);
  const about = { name: asText(resource.name) || uri, description: asText(resource.description) };
  return { kind: "resource", key: uri, ...about, schema: texts([]), run: () => ({ type: "read", uri }) };
}

export function templateItem(definition: unknown): Item {
  const resource = asObject(definition);
  const template = asText(resource.uriTemplate);
  const fields = [...template.matchAll(/\{([+#./;?&]?)([^{}]+)\}/g)].flatMap(([, operator, names = ""]) =>
    names.split(",").map((name) => ({ name: name.replace(/\*$|:\d+$/, ""), required: !operator || operator === "+" })),
  );
  const about = { name: asText(resource.name) || template, description: asText(resource.description) };
  const run = (json: string): Run => ({ type: "read", uri: parseTemplate(template).expand(JSON.parse(json)) });
  return { kind: "template", key: template, ...about, schema: texts(fields), run };
}
