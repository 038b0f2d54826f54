import AppWindow from "@lucide/svelte/icons/app-window";
import Bot from "@lucide/svelte/icons/bot";
import MessageSquare from "@lucide/svelte/icons/message-square";
import Server from "@lucide/svelte/icons/server";
import User from "@lucide/svelte/icons/user";
import type { PartyKind } from "../lib/generated/host";
import type { Icon } from "../lib/icon";

/** The icon of each kind of caller and recipient. */
export const PARTY_ICONS: Record<PartyKind, Icon> = {
  server: Server,
  app: AppWindow,
  model: Bot,
  chat: MessageSquare,
  person: User,
};
