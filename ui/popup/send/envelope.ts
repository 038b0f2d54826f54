import type { Field, Part } from "../../lib/generated/host";

/** Fields that every ordinary MCP result has. Only these exact values are left out, so none can carry data. */
const ENVELOPE = /^(content › \d+ › type\ntext|isError\nfalse|resultType\ncomplete)$/;
const TEXT = /^content › \d+ › text$/;

const plain = (parts: Part[]): string => parts.map((part) => (part.type === "text" ? part.text : "\0")).join("");

/** A result as a person would read it: its text, without the protocol around it. */
export function unwrap(fields: Field[]): Field[] {
  return fields
    .filter(({ label, value }) => !ENVELOPE.test(`${plain(label)}\n${plain(value)}`))
    .map((field) => (TEXT.test(plain(field.label)) ? { ...field, label: [] } : field));
}
