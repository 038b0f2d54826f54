// The main window on a fake host that answers from a profile.
import type { GrantFilter, MainCommands, Topic } from "../../lib/generated/host";
import type { ShellCommands } from "../../lib/generated/shell";
import { test as base, type Desktop, type Handlers } from "../../lib/test/desktop";
import { CLASSES } from "./data";
import { ordinary, type Profile } from "./profiles";

export { DECLINED, expect, failed } from "../../lib/test/desktop";

export class MainWindow {
  profile: Profile = ordinary();

  constructor(readonly desktop: Desktop) {
    this.shell({ start_at_login: () => false });
    this.host({
      overview: () => this.profile.overview,
      settings: () => this.profile.settings,
      set_settings: ({ settings }) => this.change({ settings }),
      set_paused: ({ paused }) => this.change({ overview: { ...this.profile.overview, paused } }),
      servers: () => this.profile.servers,
      server: ({ id }) => {
        const { servers, tools, log } = this.profile;
        const server = servers.find((server) => server.id === id);
        if (!server) throw { type: "failed", message: "That server is no longer in the list." };
        return { server, tools, log, prompts: [{ name: "summarise", arguments: [{ name: "topic", required: true }] }] };
      },
      split_command: ({ line }) => line.split(" "),
      apps: () => this.profile.apps,
      found_lists: () => this.profile.found,
      grants: ({ filter, offset, limit }) => {
        const found = this.#matching(filter);
        const unused = found.filter((grant) => grant.unused).length;
        return { total: found.length, unused, grants: found.slice(offset, offset + limit) };
      },
      revoke: async ({ filter }) => {
        const found = new Set(this.#matching(filter));
        await this.change({ grants: this.profile.grants.filter((grant) => !found.has(grant)) });
        return found.size;
      },
      matrix: () => ({ classes: CLASSES, rows: this.profile.matrix }),
      flows: () => this.profile.flows,
      activity: ({ filter, cursor, limit }) => {
        const found = this.profile.rows.filter(
          (row) =>
            row.id > (cursor?.id ?? -1) &&
            row.tool?.includes(filter.text ?? "") &&
            row.decision === (filter.decision ?? row.decision) &&
            row.recipient.id === (filter.flow?.recipient.id ?? filter.recipient ?? row.recipient.id),
        );
        const last = found.length > limit ? found[limit - 1] : undefined;
        return { rows: found.slice(0, limit), next: last ? { id: last.id, time: last.time } : null };
      },
      activity_choices: () => {
        const first = this.profile.rows.slice(0, 1);
        return {
          callers: first.map((row) => row.caller),
          recipients: first.map((row) => row.recipient),
          classes: CLASSES,
        };
      },
      received: () => {
        const { classes = [], sources = [], destinations = [] } = this.profile.rows[0] ?? {};
        const counts = (names: string[]) => names.map((name) => ({ name, sent: 4, last: 0 }));
        return {
          sent: 9,
          stopped: 1,
          last: 0,
          tools: [],
          classes: counts(classes),
          sources: counts(sources),
          destinations: counts(destinations),
        };
      },
    });
  }

  host(handlers: Handlers<MainCommands>) {
    this.desktop.handle("main_command", handlers);
  }

  shell(handlers: Handlers<ShellCommands>) {
    this.desktop.handle("shell_command", handlers);
  }

  open(route: string, profile: Profile = this.profile) {
    this.profile = profile;
    return this.desktop.open(`index.html#/${route}`);
  }

  calls(name: keyof MainCommands | keyof ShellCommands) {
    return this.desktop.calls(name);
  }

  /** Changes the profile, and tells the page as the host would. */
  async change(fields: Partial<Profile>) {
    Object.assign(this.profile, fields);
    const topics: Topic[] = ["overview", "servers", "apps", "grants", "activity"];
    for (const topic of topics) await this.desktop.emit("changed", topic);
    return null;
  }

  #matching({ search, recipient, ids, unused }: GrantFilter) {
    return this.profile.grants.filter(
      (grant) =>
        grant.sentence.includes(search) &&
        grant.recipient.id === (recipient ?? grant.recipient.id) &&
        (ids?.includes(grant.id) ?? true) &&
        (grant.unused || !unused),
    );
  }
}

export const test = base.extend<{ main: MainWindow }>({
  main: ({ desktop }, use) => use(new MainWindow(desktop)),
});
