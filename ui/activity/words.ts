// The log's terms, in the user's words.
import type {
  ActivityAction,
  ActivityDecision,
  ActivityFault,
  ActivityOutcome,
  ActivityRow,
} from "../lib/generated/host";
import { count } from "../lib/format";

type Tone = "plain" | "accent" | "good" | "warning" | "danger";

export const DECISIONS: Record<ActivityDecision, { word: string; tone: Tone; meaning: string }> = {
  granted: { word: "Sent", tone: "plain", meaning: "Sent without asking." },
  allowed: { word: "You allowed", tone: "good", meaning: "You allowed it in the pop-up." },
  sentWithout: { word: "Sent without", tone: "accent", meaning: "Sent without the marked parts." },
  denied: { word: "You denied", tone: "danger", meaning: "You said no, and nothing was sent." },
  refused: { word: "Refused", tone: "danger", meaning: "A rule said no, and nothing was sent." },
  pending: { word: "Held", tone: "warning", meaning: "The caller was told to try again once you have answered." },
  cancelled: { word: "Cancelled", tone: "plain", meaning: "The caller gave up, and nothing was sent." },
};

export const OUTCOMES: Record<ActivityOutcome, string> = {
  ok: "Done",
  error: "Error",
  failed: "Failed",
  timedOut: "Timed out",
  cancelled: "Cancelled",
  withheld: "Result withheld",
};

const ACTIONS: Record<ActivityAction, string> = {
  tool: "Tool",
  prompt: "Prompt",
  read: "Read a resource",
  subscribe: "Follow a resource",
  complete: "Completion",
  answer: "Answer",
  deliver: "Result",
};

export function wasSent({ decision }: ActivityRow): boolean {
  return decision === "granted" || decision === "allowed" || decision === "sentWithout";
}

export function what({ action, tool }: ActivityRow): string {
  if (!tool) return ACTIONS[action];
  return action === "tool" ? tool : `${ACTIONS[action]}: ${tool}`;
}

export function fault(found: ActivityFault): string {
  if (found.type === "edited") return `row ${found.row} was edited`;
  return `${count(found.count, "row")} went missing ${found.type === "removed" ? `before row ${found.before}` : "from the end"}`;
}
