// What has been typed into a form. It becomes JSON text directly, so numbers keep every digit.
import { isNumber, LosslessNumber, parse, stringify } from "lossless-json";
import { asList, asObject, isObject } from "../json";
import { shapeOf, type Shape } from "./shape";

/** One field, or a list or object of them. */
export class Draft {
  /** What was typed, or the JSON of a choice. */
  text: string = $state("");
  /** The JSON of each ticked choice. */
  picked: string[] = $state.raw([]);
  /** A list's items, or an object's properties in the order of its shape. */
  items: Draft[] = $state.raw([]);
  error: string | undefined = $state();

  constructor(
    readonly shape: Shape,
    readonly required: boolean,
    value: unknown,
  ) {
    if (shape.kind === "object") {
      const given = asObject(value);
      this.items = shape.properties.map(({ name, required: needed, shape: inner }) => {
        // Defaults inside an optional object would make it look filled in.
        const absent = required && value === undefined ? inner.initial : undefined;
        return new Draft(inner, needed, Object.hasOwn(given, name) ? given[name] : absent);
      });
    } else if (shape.kind === "list") {
      this.items = asList(value).map((item) => new Draft(shape.item, true, item));
      if (required && value === undefined) this.add();
    } else if (shape.kind === "choices") {
      this.picked = asList(value).map((item) => stringify(item) ?? "");
    } else if (value !== undefined) {
      this.text = shape.kind === "text" && typeof value === "string" ? value : (stringify(value, null, 2) ?? "");
    }
  }

  get empty(): boolean {
    return this.text === "" && this.picked.length === 0 && this.items.every((item) => item.empty);
  }

  /** Adds an item to a list. */
  add(): void {
    if (this.shape.kind !== "list") return;
    this.items = [...this.items, new Draft(this.shape.item, true, this.shape.item.initial)];
  }

  /** The JSON text, or nothing for an empty or faulty field. Faults are marked and counted in `faults`. */
  json(faults: Draft[], skipped: boolean = false): string | undefined {
    this.error = undefined;
    if (skipped || (this.empty && !this.required)) {
      for (const item of this.items) item.json(faults, true);
      return undefined;
    }
    const { json, error } = this.#read(faults);
    this.error = error;
    if (error) faults.push(this);
    return json;
  }

  #read(faults: Draft[]): { json?: string; error?: string } {
    const { shape, text } = this;
    if (shape.kind === "object") {
      const members = shape.properties.flatMap(({ name }, index) => {
        const json = this.items[index]?.json(faults);
        return json === undefined ? [] : [`${JSON.stringify(name)}:${json}`];
      });
      return { json: `{${members.join(",")}}` };
    }
    if (shape.kind === "list" || shape.kind === "choices") {
      const items = [...this.picked, ...this.items.flatMap((item) => item.json(faults, item.empty) ?? [])];
      return { json: `[${items.join(",")}]`, error: outside(items.length, shape.minItems, shape.maxItems, " items") };
    }
    if (shape.kind === "boolean") return { json: text || "false" };
    if (text === "") return { error: "This is required." };
    if (shape.kind === "text") {
      const error = outside([...text].length, shape.minLength, shape.maxLength, " characters");
      return { json: JSON.stringify(text), error };
    }
    if (shape.kind === "number") {
      const json = text
        .trim()
        .replace(/^\+?(-?)0*(?=\d)/, "$1")
        .replace(/^(-?)(?=\.)/, (sign) => `${sign}0`);
      if (!isNumber(json)) return { error: "Enter a number, such as 42 or 3.5, without separators." };
      if (shape.integer && !/^-?\d+$/.test(json)) return { error: "Enter a whole number." };
      return { json, error: outside(Number(json), shape.minimum, shape.maximum, "") };
    }
    const error = syntaxError(text);
    return error ? { error } : { json: text };
  }
}

function outside(count: number, least: number | undefined, most: number | undefined, unit: string): string | undefined {
  if (least !== undefined && count < least) return `Enter at least ${least}${unit}.`;
  if (most !== undefined && count > most) return `Enter at most ${most}${unit}.`;
  return undefined;
}

function syntaxError(text: string): string | undefined {
  try {
    parse(text);
    return undefined;
  } catch (error) {
    return `This is not JSON: ${error instanceof Error ? error.message : error}.`;
  }
}

/** Whether fields of this shape can hold the value and give it back unchanged. */
function fits(shape: Shape, value: unknown): boolean {
  switch (shape.kind) {
    case "object":
      return (
        isObject(value) &&
        Object.entries(value).every(([key, inner]) => {
          const property = shape.properties.find(({ name }) => name === key);
          return property && fits(property.shape, inner);
        })
      );
    case "list":
      return Array.isArray(value) && value.every((item) => fits(shape.item, item));
    case "choices":
      return Array.isArray(value) && value.every((item) => shape.options.some(({ json }) => json === stringify(item)));
    case "choice":
      return shape.options.some(({ json }) => json === stringify(value));
    case "text":
      return typeof value === "string" && value !== "";
    case "number":
      return value instanceof LosslessNumber;
    case "boolean":
      return typeof value === "boolean";
    case "json":
      return true;
  }
}

/** A whole form. Keep it for as long as what was typed should last, and show it with `SchemaForm`. */
export class Form {
  readonly shape: Shape;
  /** The fields, or one box of JSON. */
  root: Draft;

  constructor(schema: unknown) {
    this.shape = shapeOf(schema);
    this.root = $state.raw(new Draft(this.shape, true, this.shape.kind === "json" ? {} : this.shape.initial));
  }

  /** The JSON text of the form. If a field is faulty, it is marked and nothing is returned. */
  read(): string | undefined {
    const faults: Draft[] = [];
    const json = this.root.json(faults);
    return faults.length === 0 ? json : undefined;
  }

  /** Changes between fields and JSON, unless that would lose something that was typed. */
  toggle(): void {
    const faults: Draft[] = [];
    const json = this.root.json(faults);
    if (json === undefined || faults.some((fault) => !fault.empty)) return;
    const value = parse(json);
    if (this.root.shape.kind !== "json") {
      this.root = new Draft({ ...this.shape, kind: "json" }, true, value);
    } else if (fits(this.shape, value)) {
      this.root = new Draft(this.shape, true, value);
    } else {
      this.root.error = "The fields cannot hold this JSON. You can still send it as it is.";
    }
  }
}
