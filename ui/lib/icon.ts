import type { Component } from "svelte";

/** An icon. Import each by itself: `import Plus from "@lucide/svelte/icons/plus"`. */
export type Icon = Component<{ "aria-hidden"?: boolean }>;
