// The commands of the main window.
import type { MainCommands } from "./generated/host";
import type { ShellCommands } from "./generated/shell";
import { commands } from "./ipc";

export const host = commands<MainCommands>("main_command");
export const shell = commands<ShellCommands>("shell_command");
