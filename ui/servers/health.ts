// A server's standing and status, in words.
import type { ServerView } from "../lib/generated/host";

export interface Health {
  word: string;
  tone: "plain" | "accent" | "good" | "warning" | "danger";
  /** What is wrong, if anything. */
  reason?: string;
  /** The command that moves things on, and the words for its button. */
  remedy?: { command: "review_server" | "sign_in" | "restart_server"; words: string };
}

const REVIEW = { command: "review_server", words: "Review" } as const;

export function health({ standing, status, withheld }: ServerView): Health {
  switch (standing.type) {
    case "disabled":
      return { word: "Off", tone: "plain" };
    case "blocked":
      return { word: "Blocked", tone: "danger", reason: standing.reason };
    case "unapproved":
      return {
        word: "Not approved",
        tone: "warning",
        reason: "It does not start until you approve it.",
        remedy: REVIEW,
      };
    case "changed": {
      const reason = "It differs from what you approved, so it is stopped and its grants are suspended.";
      return { word: "Changed", tone: "warning", reason, remedy: REVIEW };
    }
  }
  if (status.type === "failed") {
    const remedy = { command: "restart_server", words: "Try again" } as const;
    return { word: "Failed", tone: "danger", reason: status.reason, remedy };
  }
  if (status.type === "needsSignIn") {
    const remedy = { command: "sign_in", words: "Sign in" } as const;
    return { word: "Needs sign-in", tone: "warning", reason: "Sign in with your browser to use it.", remedy };
  }
  if (withheld > 0) {
    const reason = `${withheld === 1 ? "One new or changed item is" : `${withheld} new or changed items are`} withheld until you have looked.`;
    return { word: "Needs review", tone: "warning", reason, remedy: REVIEW };
  }
  if (status.type === "starting") return { word: "Starting", tone: "accent" };
  return status.type === "running" ? { word: "Running", tone: "good" } : { word: "Starts when needed", tone: "plain" };
}

export function needsAttention(server: ServerView): boolean {
  return health(server).remedy !== undefined;
}
