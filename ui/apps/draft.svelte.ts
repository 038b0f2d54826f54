// An app's settings as they are being changed. Unsaved changes outlive the page.
import type { AppSettings, AppView } from "../lib/generated/host";

/** Many apps fail, or drop tools silently, past this many. */
export const MOST_TOOLS = 128;

export interface Draft extends AppSettings {
  name: string;
}

/** Only the fields that were changed, so that the rest follows the host. */
export const changes: Record<string, Partial<Draft> | undefined> = $state({});

export function draftOf({ id, name, settings }: AppView): Draft {
  return { name, ...settings, ...changes[id] };
}
