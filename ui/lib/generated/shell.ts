// Generated from the Rust types by `cargo test typescript`. Do not edit.

export interface FrameCommands {
  /** Shows the window, which has drawn this question and needs this many device pixels. */
  present: { args: { id: number; width: number; height: number }; result: null };
}

export interface ShellCommands {
  /** Lets the person choose a file. */
  pick_file: { args: Record<string, never>; result: string | null };
  /** Lets the person choose a folder. */
  pick_folder: { args: Record<string, never>; result: string | null };
  /** Lets the person choose where to save a file, suggesting its name. */
  save_path: { args: { name: string }; result: string | null };
  /** Opens an http, https or mailto address in the system's app for it. */
  open_link: { args: { url: string }; result: null };
  /** Whether Assent starts in the tray at login. */
  start_at_login: { args: Record<string, never>; result: boolean };
  /** Makes Assent start in the tray at login, or not. */
  set_start_at_login: { args: { on: boolean }; result: null };
  /** Brings the waiting question to the front. */
  show_popup: { args: Record<string, never>; result: null };
  /** Stops the servers and quits. */
  quit: { args: Record<string, never>; result: null };
}
