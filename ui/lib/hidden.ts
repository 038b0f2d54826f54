// Finds the characters that draw nothing, or that reorder the text around them.

/** A stretch of text, or the stand-in for a run of hidden characters. */
export interface Stretch {
  text: string;
  hidden: boolean;
}

// The first group passes over what is ordinary: line ends, tabs, and the joiners and selectors inside an emoji.
const ORDINARY = String.raw`\r?\n|\t|[#*0-9]\uFE0F\u20E3|\p{Extended_Pictographic}\p{Emoji_Modifier}?\uFE0F?(?:\u200D(?=\p{Extended_Pictographic}))?`;
const HIDDEN = String.raw`(?:(?!\r?\n|\t)[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}\u2800]){1,1000}`;
const PATTERN = new RegExp(`(${ORDINARY})|${HIDDEN}`, "gu");

const TAG_OFFSET = 0xe0000;

function describe(run: string): string {
  const codes = Array.from(run, (character) => character.codePointAt(0) ?? 0);
  // Tag characters mirror ASCII, and a model reads them as such.
  const spelt = codes.map((code) => code - TAG_OFFSET).filter((code) => code >= 0x20 && code < 0x7f);
  if (spelt.length > 0) return `hidden text: ${String.fromCharCode(...spelt)}`;
  const names = codes.slice(0, 3).map((code) => `U+${code.toString(16).toUpperCase().padStart(4, "0")}`);
  return names.join(" ") + (codes.length > 3 ? ` and ${codes.length - 3} more` : "");
}

/** The text with hidden characters spelt out, for places that take no markup: labels, titles and options. */
export function visible(text: string): string {
  return text.replace(PATTERN, (run: string, ordinary?: string) => ordinary ?? `⟦${describe(run)}⟧`);
}

/** Splits text at hidden characters. Past `most` stretches the rest is one, still with nothing hidden. */
export function stretches(text: string, most: number = 400): Stretch[] {
  const found: Stretch[] = [];
  let from = 0;
  for (const { 0: run, 1: ordinary, index } of text.matchAll(PATTERN)) {
    if (ordinary) continue;
    if (found.length >= most) return [...found, { text: visible(text.slice(from)), hidden: false }];
    found.push({ text: text.slice(from, index), hidden: false }, { text: describe(run), hidden: true });
    from = index + run.length;
  }
  return [...found, { text: text.slice(from), hidden: false }];
}
