import type { Sandbox, ServerProposal } from "../../lib/generated/host";

/** What the user has chosen for one proposed server. */
export interface Plan {
  included: boolean;
  unconfined: boolean;
  offline: boolean;
  paths: { path: string; writable: boolean }[];
}

/** The proposal, untouched. It is never unconfined. */
export function planOf({ sandbox }: ServerProposal): Plan {
  return {
    included: true,
    unconfined: false,
    offline: sandbox?.network === false,
    paths: [
      ...(sandbox?.folders ?? []).map((path) => ({ path, writable: true })),
      ...(sandbox?.files ?? []).map((path) => ({ path, writable: false })),
    ],
  };
}

export function sandboxOf({ unconfined, offline, paths }: Plan): Sandbox | null {
  const listed = (wanted: boolean): string[] =>
    paths.filter(({ path, writable }) => writable === wanted && path.trim()).map(({ path }) => path);
  return unconfined ? null : { folders: listed(true), files: listed(false), network: !offline };
}
