import Activity from "@lucide/svelte/icons/list";
import AppWindow from "@lucide/svelte/icons/app-window";
import MessageSquare from "@lucide/svelte/icons/message-square";
import Play from "@lucide/svelte/icons/square-play";
import Server from "@lucide/svelte/icons/server";
import Settings from "@lucide/svelte/icons/settings";
import ShieldCheck from "@lucide/svelte/icons/shield-check";
import Waypoints from "@lucide/svelte/icons/waypoints";
import type { Component } from "svelte";
import ActivityScreen from "../activity/ActivityScreen.svelte";
import AppsScreen from "../apps/AppsScreen.svelte";
import ChatScreen from "../chat/ChatScreen.svelte";
import GrantsScreen from "../grants/GrantsScreen.svelte";
import HomeScreen from "../home/HomeScreen.svelte";
import type { Icon } from "../lib/icon";
import RunnerScreen from "../runner/RunnerScreen.svelte";
import ServersScreen from "../servers/ServersScreen.svelte";
import SettingsScreen from "../settings/SettingsScreen.svelte";

export interface Screen {
  /** Its name in routes and in the native menu's `navigate` event. */
  name: string;
  label: string;
  icon: Icon;
  /** It fills `<main>`, and holds the one `<h1>`. */
  component: Component;
}

/** The screens, in the order of the sidebar. */
export const SCREENS: [Screen, ...Screen[]] = [
  { name: "home", label: "Home", icon: Waypoints, component: HomeScreen },
  { name: "chat", label: "Chat", icon: MessageSquare, component: ChatScreen },
  { name: "activity", label: "Activity", icon: Activity, component: ActivityScreen },
  { name: "grants", label: "Grants", icon: ShieldCheck, component: GrantsScreen },
  { name: "servers", label: "Servers", icon: Server, component: ServersScreen },
  { name: "apps", label: "Apps", icon: AppWindow, component: AppsScreen },
  { name: "runner", label: "Runner", icon: Play, component: RunnerScreen },
  { name: "settings", label: "Settings", icon: Settings, component: SettingsScreen },
];
