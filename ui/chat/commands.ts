// The commands of the chat screen, and what it follows.
import type { ChatCommands, ChatEvent } from "../lib/generated/chat";
import { commands, events } from "../lib/ipc";

export const chats = commands<ChatCommands>("chat_command");
export const chatEvents = events<ChatEvent>("chat");
