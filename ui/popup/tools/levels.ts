import type { Level, ReviewItem } from "../../lib/generated/host";

/** Each level's name, and what it means for calls. */
export const LEVELS: Record<Level, { word: string; meaning: string }> = {
  read: { word: "Read", meaning: "is allowed now" },
  change: { word: "Change", meaning: "asks at first use" },
  "always-ask": { word: "Always ask", meaning: "asks each time" },
  off: { word: "Off", meaning: "cannot be called" },
};

/** Whether an item should be read before the others. */
export function standsOut({ warnings, before }: ReviewItem): boolean {
  return warnings.length > 0 || before !== null;
}
