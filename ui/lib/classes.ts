import Binary from "@lucide/svelte/icons/binary";
import Contact from "@lucide/svelte/icons/at-sign";
import CreditCard from "@lucide/svelte/icons/credit-card";
import HeartPulse from "@lucide/svelte/icons/heart-pulse";
import IdCard from "@lucide/svelte/icons/id-card";
import KeyRound from "@lucide/svelte/icons/key-round";
import MapPin from "@lucide/svelte/icons/map-pin";
import Tag from "@lucide/svelte/icons/tag";
import User from "@lucide/svelte/icons/user";
import type { Icon } from "./icon";

/** How a class is shown. The `sensitive` ones ask by default before they go to an app or a model. */
export interface ClassLook {
  word: string;
  icon: Icon;
  sensitive: boolean;
}

const BUILT_IN = new Map<string, ClassLook>([
  ["secret", { word: "Secret", icon: KeyRound, sensitive: true }],
  ["financial", { word: "Financial", icon: CreditCard, sensitive: true }],
  ["government-id", { word: "Government ID", icon: IdCard, sensitive: true }],
  ["health", { word: "Health", icon: HeartPulse, sensitive: true }],
  ["contact", { word: "Contact", icon: Contact, sensitive: false }],
  ["location", { word: "Location", icon: MapPin, sensitive: false }],
  ["name", { word: "Name", icon: User, sensitive: false }],
  ["unreadable", { word: "Unreadable", icon: Binary, sensitive: false }],
]);

/** The names of the classes that every profile has. */
export const BUILT_IN_CLASSES: string[] = [...BUILT_IN.keys()];

/** The icon and word of a built-in class or one of the user's own. */
export function classLook(name: string): ClassLook {
  return BUILT_IN.get(name) ?? { word: name, icon: Tag, sensitive: false };
}
