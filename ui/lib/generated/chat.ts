// Generated from the Rust types by `cargo test typescript`. Do not edit.

/**
 * What went to one recipient, and why it was allowed. It holds no sensitive value but destinations.
 */
export type Account = { 
/**
 * The recipient's name.
 */
to: string, classes: Array<string>, sources: Array<string>, destinations: Array<string>, basis: Basis, 
/**
 * The sentences of the grants that applied.
 */
grants: Array<string>, 
/**
 * Parts were left out, or swapped for stand-ins.
 */
reduced: boolean, };

/**
 * A server's resource.
 */
export type Attachment = { server: Id, uri: string, name: string, };

/**
 * Why a request may go.
 */
export type Basis = "nothingNew" | "grants" | "answer" | "policy";

/**
 * One call to a server: what went where, and why it was allowed.
 */
export type Card = { kind: CardKind, 
/**
 * The tool, prompt or resource.
 */
name: string, server: string, state: CardState, 
/**
 * The request, if it was permitted.
 */
sent: Account | null, 
/**
 * The result, if the model may see it.
 */
returned: Account | null, };

/**
 * What a card's call was for.
 */
export type CardKind = "tool" | "prompt" | "resource";

/**
 * How a card's call ended.
 */
export type CardState = "running" | "done" | "failed" | "denied" | "withheld" | "stopped";

/**
 * What changed.
 */
export type ChatChange = { "type": "message", message: MessageView, } | { "type": "text", text: string, } | { "type": "status", status: ChatStatus, };

export interface ChatCommands {
  /** The chats that hold every word of `search`, the latest first. */
  list: { args: { search: string }; result: Array<Summary> };
  /** A chat with no messages yet, set up like the latest. It is listed from its first message on. */
  start: { args: Record<string, never>; result: Id };
  /** A chat with its latest messages. */
  open: { args: { id: Id }; result: ChatView };
  /** A page of the messages before this index. */
  earlier: { args: { id: Id; before: number }; result: Array<MessageView> };
  /** Chooses a chat's model and servers. */
  set_up: { args: { id: Id; setup: Setup }; result: null };
  /** Remembers what is typed and not yet sent, until Assent quits. */
  keep_draft: { args: { id: Id; text: string }; result: null };
  /** Adds a message and starts the model's turn. On a failure nothing was added. */
  send: { args: { id: Id; draft: Draft }; result: null };
  /** Ends the turn, with its calls and questions. */
  stop: { args: { id: Id }; result: null };
  /** Asks the model again, in place of a last reply that called no tool. */
  retry: { args: { id: Id }; result: null };
  /** Stops showing the model the older half of what it sees, and asks it again. */
  shorten: { args: { id: Id }; result: null };
  /** Gives a chat a title. */
  rename: { args: { id: Id; title: string }; result: null };
  /** Writes a chat to a file, as plain Markdown. */
  export: { args: { id: Id; path: string }; result: null };
  /** Removes a chat, with the grants that were given for it. */
  delete: { args: { id: Id }; result: null };
  /** The prompts of a chat's servers. */
  prompts: { args: { id: Id }; result: Array<Prompt> };
  /** The models that an approved endpoint says it has. */
  model_names: { args: { endpoint: Id }; result: Array<string> };
  /** Looks for model servers on their usual loopback ports. */
  find_local: { args: Record<string, never>; result: Array<LocalEndpoint> };
}

/**
 * A change to one chat. A gap in `revision` means that the chat must be opened again.
 */
export type ChatEvent = { chat: Id, revision: number, change: ChatChange, };

/**
 * All of a chat but its messages.
 */
export type ChatStatus = { title: string, setup: Setup, 
/**
 * How many messages it has.
 */
length: number, 
/**
 * The first message that the model is shown.
 */
first: number, running: boolean, 
/**
 * Why the last turn ended early.
 */
problem: Problem | null, 
/**
 * Why the latest changes are not on disk.
 */
unsaved: string | null, };

/**
 * An open chat.
 */
export type ChatView = { 
/**
 * Of the last event that this view includes.
 */
revision: number, status: ChatStatus, draft: string, messages: Array<MessageView>, };

/**
 * What the user sends.
 */
export type Draft = { text: string, attachments: Array<Attachment>, prompt: PromptUse | null, };

/**
 * The identity of a server, app, model endpoint, chat or grant. Cheap to clone.
 */
export type Id = string;

/**
 * A model server that answered on this computer.
 */
export type LocalEndpoint = { 
/**
 * The program whose usual port this is.
 */
name: string, url: string, models: Array<string>, };

/**
 * Whose words a message is.
 */
export type MessageKind = { "type": "typed" } | { "type": "reply", model: string, complete: boolean, } | { "type": "card", card: Card, arguments: string, };

/**
 * One message, at its place in the chat.
 */
export type MessageView = { index: number, text: string, kind: MessageKind, 
/**
 * A model was shown stand-ins for some of this text.
 */
hidden: boolean, };

/**
 * Why a turn ended early, in plain words.
 */
export type Problem = { kind: ProblemKind, message: string, 
/**
 * The provider's own words.
 */
detail: string | null, };

/**
 * What would help with a [`Problem`].
 */
export type ProblemKind = "passing" | "setup" | "overflow" | "pictures" | "steps";

/**
 * A server's prompt, offered as a slash command.
 */
export type Prompt = { name: string, description: string, arguments: Array<PromptArgument>, };

/**
 * One thing that a prompt asks for.
 */
export type PromptArgument = { name: string, description: string, required: boolean, };

/**
 * A slash command, filled in.
 */
export type PromptUse = { name: string, arguments: { [key in string]: string }, };

/**
 * Who a chat talks to.
 */
export type Setup = { endpoint: Id | null, 
/**
 * The model's name at that endpoint.
 */
model: string, 
/**
 * The servers whose tools and prompts are offered. Nothing stands for all of them.
 */
servers: Array<Id> | null, };

/**
 * A line of the list of chats.
 */
export type Summary = { id: Id, title: string, updated: number, 
/**
 * The text around a match of the search.
 */
excerpt: string | null, };
