// Numbers and times in words. The interface is in English, but dates follow the user's own order.

export const DAY_MS = 86_400_000;

const NUMBER = new Intl.NumberFormat("en");
const RELATIVE = new Intl.RelativeTimeFormat("en", { numeric: "auto" });
const FULL = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });
const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: "medium" });
const DATED = new Intl.DateTimeFormat(undefined, {
  day: "numeric",
  month: "short",
  hour: "numeric",
  minute: "2-digit",
});
const UNITS: [Intl.RelativeTimeFormatUnit, number][] = [
  ["year", 365 * DAY_MS],
  ["month", 30 * DAY_MS],
  ["day", DAY_MS],
  ["hour", 3_600_000],
  ["minute", 60_000],
];

/** "12,345" */
export function number(value: number): string {
  return NUMBER.format(value);
}

/** "1 tool", "2 tools" */
export function count(value: number, noun: string): string {
  return `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
}

/** "3 days ago", "in 40 minutes" */
export function relative(time: number, now: number = Date.now()): string {
  const [unit, size] = UNITS.find(([, size]) => Math.abs(time - now) >= size) ?? [];
  if (!unit || !size) return time > now + 1000 ? "in under a minute" : "just now";
  return RELATIVE.format(Math.round((time - now) / size), unit);
}

export function fullTime(time: number): string {
  return FULL.format(time);
}

/** The time alone for today, and with the date before that. */
export function shortTime(time: number): string {
  return (new Date(time).toDateString() === new Date().toDateString() ? CLOCK : DATED).format(time);
}

export function duration(ms: number): string {
  if (ms < 1) return "<1 ms";
  return ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`;
}

export function size(bytes: number): string {
  if (bytes < 1000) return count(bytes, "byte");
  return bytes < 1e6 ? `${Math.round(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

/** The lines that hold something, trimmed. */
export function linesOf(text: string): string[] {
  return text
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
}

/** Whether the texts hold every word of a search. */
export function matches(search: string, ...texts: string[]): boolean {
  const all = search.trim() && texts.join(" ").toLowerCase();
  return search
    .toLowerCase()
    .split(/\s+/)
    .every((word) => all.includes(word));
}
