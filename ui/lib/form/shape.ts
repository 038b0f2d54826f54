// Reduces a JSON Schema to what a form can show. Whatever does not fit becomes a box for JSON.
import { asList, asObject, asText, isObject, type JsonObject } from "../json";

/** One of a fixed set of values. */
export interface Option {
  label: string;
  json: string;
}

export interface Property {
  name: string;
  required: boolean;
  shape: Shape;
}

type Kind =
  | { kind: "text"; format: string; minLength?: number; maxLength?: number }
  | { kind: "number"; integer: boolean; minimum?: number; maximum?: number }
  | { kind: "boolean" }
  | { kind: "choice"; options: Option[] }
  | { kind: "choices"; options: Option[]; minItems?: number; maxItems?: number }
  | { kind: "list"; item: Shape; minItems?: number; maxItems?: number }
  | { kind: "object"; properties: Property[] }
  | { kind: "json" };

export type Shape = Kind & { title: string; description: string; initial: unknown };

const MAX_DEPTH = 6;
const MAX_FIELDS = 400;
const MAX_OPTIONS = 1000;
const MAX_HOPS = 8;

/** The shape of a whole schema. Its size is bounded, whatever the schema refers to. */
export function shapeOf(root: unknown): Shape {
  let fields = 0;

  function shape(written: unknown, depth: number, followed: string[]): Shape {
    const { schema, refs } = resolve(root, written, followed);
    const about = { title: asText(schema.title), description: asText(schema.description) };
    const initial = exact(schema.default) ? (schema.default ?? undefined) : undefined;
    return { ...about, initial, ...(depth > MAX_DEPTH ? { kind: "json" } : kind(schema, depth, refs)) };
  }

  function kind(schema: JsonObject, depth: number, refs: string[]): Kind {
    const options = optionsOf(schema);
    if (options) return { kind: "choice", options };
    const type = typeOf(schema);
    switch (type) {
      case "string":
        return { kind: "text", format: asText(schema.format), ...limits(schema, "minLength", "maxLength") };
      case "integer":
      case "number":
        return { kind: "number", integer: type === "integer", ...limits(schema, "minimum", "maximum") };
      case "boolean":
        return { kind: "boolean" };
      case "array": {
        if (!isObject(schema.items) || schema.prefixItems) return { kind: "json" };
        const item = shape(schema.items, depth + 1, refs);
        const counts = limits(schema, "minItems", "maxItems");
        return item.kind === "choice" && item.options.length <= 50
          ? { kind: "choices", options: item.options, ...counts }
          : { kind: "list", item, ...counts };
      }
      case "object": {
        const entries = Object.entries(asObject(schema.properties));
        const open = depth > 0 || schema.additionalProperties || schema.anyOf || schema.oneOf || schema.allOf;
        fields += entries.length;
        if (fields > MAX_FIELDS || (entries.length === 0 && open)) return { kind: "json" };
        const required = new Set(asList(schema.required));
        const properties = entries.map(([name, inner]) => {
          return { name, required: required.has(name), shape: shape(inner, depth + 1, refs) };
        });
        return { kind: "object", properties };
      }
      default:
        return { kind: "json" };
    }
  }

  return shape(root, 0, []);
}

/** Follows local references, and unwraps "this or null" and "all of this one". A cycle stays unresolved. */
function resolve(root: unknown, written: unknown, followed: string[]): { schema: JsonObject; refs: string[] } {
  let schema = asObject(written);
  const refs = [...followed];
  for (let hop = 0; hop < MAX_HOPS; hop++) {
    const { $ref, anyOf, oneOf, allOf, ...rest } = schema;
    const branches = asList(anyOf ?? oneOf ?? allOf).filter((branch) => asObject(branch).type !== "null");
    if (typeof $ref === "string" && !refs.includes($ref)) {
      refs.push($ref);
      schema = { ...pointed(root, $ref), ...rest };
    } else if (branches.length === 1 && !("const" in asObject(branches[0]))) {
      schema = { ...asObject(branches[0]), ...rest };
    } else {
      break;
    }
  }
  return { schema, refs };
}

function pointed(root: unknown, ref: string): JsonObject {
  const [start, ...steps] = ref.split("/");
  if (start !== "#") return {};
  const step = (node: unknown, key: string): unknown => Object(node)[key.replaceAll("~1", "/").replaceAll("~0", "~")];
  return asObject(steps.reduce(step, root));
}

function typeOf(schema: JsonObject): unknown {
  if (!Array.isArray(schema.type)) return schema.type ?? (schema.properties ? "object" : undefined);
  const types = schema.type.filter((type) => type !== "null");
  return types.length === 1 ? types[0] : undefined;
}

function optionsOf(schema: JsonObject): Option[] | undefined {
  const branches = "const" in schema ? [schema] : asList(schema.oneOf ?? schema.anyOf).map(asObject);
  const listed = Array.isArray(schema.enum);
  if (!listed && !branches.every((branch) => "const" in branch)) return undefined;
  const values = listed ? asList(schema.enum) : branches.map((branch) => branch.const);
  const titles = listed ? asList(schema.enumNames) : branches.map((branch) => branch !== schema && branch.title);
  if (values.length === 0 || values.length > MAX_OPTIONS || !values.every(exact)) return undefined;
  return values.map((value, index) => {
    const json = JSON.stringify(value);
    return { json, label: asText(titles[index]) || asText(value) || json };
  });
}

/** A schema's own large numbers were rounded on their way here, so they are never offered. */
function exact(value: unknown): boolean {
  return typeof value !== "number" || Math.abs(value) <= Number.MAX_SAFE_INTEGER;
}

function limits<Key extends string>(schema: JsonObject, ...keys: Key[]): Partial<Record<Key, number>> {
  const found: Partial<Record<Key, number>> = {};
  for (const key of keys) {
    const limit = schema[key];
    if (typeof limit === "number") found[key] = limit;
  }
  return found;
}
