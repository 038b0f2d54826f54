import type { Imported } from "../lib/generated/host";

/** The pasted text, which outlives its sheet, and what became of the last import. */
export const importing: { text: string; report: Imported | undefined } = $state({ text: "", report: undefined });
