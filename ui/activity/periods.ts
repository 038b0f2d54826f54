import { DAY_MS } from "../lib/format";

/** Periods that end now, by their number of days. */
export const PERIODS: { value: number | null; label: string }[] = [
  { value: 1, label: "24 hours" },
  { value: 7, label: "7 days" },
  { value: 30, label: "30 days" },
  { value: null, label: "All time" },
];

export function since(days: number | null): number | null {
  return days === null ? null : Date.now() - days * DAY_MS;
}
