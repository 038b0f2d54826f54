import Ban from "@lucide/svelte/icons/ban";
import Check from "@lucide/svelte/icons/check";
import EyeOff from "@lucide/svelte/icons/eye-off";
import type { ClassRule } from "../lib/generated/host";
import type { Icon } from "../lib/icon";

/** How each rule for a class is shown. */
export const RULES: Record<ClassRule, { word: string; icon?: Icon; meaning: string }> = {
  allowed: { word: "Allowed", icon: Check, meaning: "This class alone never causes a pop-up." },
  asks: { word: "Asks", meaning: "The pop-up asks you first. Earlier grants for it are revoked." },
  hidden: { word: "Hidden", icon: EyeOff, meaning: "Each value is swapped for a stand-in, without asking." },
  never: { word: "Never", icon: Ban, meaning: "Refused without asking." },
};
