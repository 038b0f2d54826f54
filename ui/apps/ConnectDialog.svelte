<script lang="ts" module>
  import type { Launcher } from "../lib/generated/host";

  /** The token is given once, so it stays here until the user has closed the sheet that shows it. */
  export const connecting: { open: boolean; name: string; launcher?: Launcher } = $state({ open: false, name: "" });
</script>

<script lang="ts">
  import Button from "../lib/Button.svelte";
  import Dialog from "../lib/Dialog.svelte";
  import { host } from "../lib/host";
  import SafeText from "../lib/SafeText.svelte";
  import Segments from "../lib/Segments.svelte";
  import TextField from "../lib/TextField.svelte";
  import Copy from "../shell/Copy.svelte";
  import TaskDialog from "../shell/TaskDialog.svelte";

  const FORMS = [
    { value: "mcpServers", label: "Most apps" },
    { value: "servers", label: "VS Code" },
    { value: "mcp_servers", label: "Codex" },
  ];
  let form: string = $state("mcpServers");
  let error: string | undefined = $state();

  function snippet({ command, args, env }: Launcher): string {
    if (form !== "mcp_servers") return JSON.stringify({ [form]: { assent: { command, args, env } } }, null, 2);
    // JSON's strings and lists of strings are valid TOML.
    const lines = (values: object): string[] =>
      Object.entries(values).map(([key, value]) => `${key} = ${JSON.stringify(value)}`);
    return ["[mcp_servers.assent]", ...lines({ command, args }), "", "[mcp_servers.assent.env]", ...lines(env)].join(
      "\n",
    );
  }

  function valid(): boolean {
    error = connecting.name.trim() ? undefined : "Give it a name.";
    return !error;
  }

  async function connect(): Promise<void> {
    connecting.launcher = await host("connect_app", { name: connecting.name.trim() });
    connecting.open = false;
  }

  function done(): void {
    Object.assign(connecting, { name: "", launcher: undefined });
  }
</script>

{#if connecting.launcher}
  {const text = $derived(snippet(connecting.launcher))}
  <Dialog title="Give this to {connecting.name}" onclose={done}>
    <p>
      Add it to the app’s MCP settings, then restart the app. It holds the app’s token, which is shown only this once.
    </p>
    <div class="cluster">
      <div class="grow"><Segments label="Form of the settings" options={FORMS} bind:value={form} /></div>
      <Copy text={() => text} />
    </div>
    <pre class="well"><SafeText {text} /></pre>
    {#snippet actions()}<Button variant="primary" onclick={done}>Done</Button>{/snippet}
  </Dialog>
{:else if connecting.open}
  <TaskDialog
    title="Connect an app"
    action="Connect"
    {valid}
    run={connect}
    discard={done}
    onclose={() => (connecting.open = false)}
  >
    <TextField
      label="Name"
      placeholder="My editor"
      hint="The pop-up calls the app by this name. Next you choose its servers and what it may receive."
      required
      {error}
      bind:value={connecting.name}
    />
  </TaskDialog>
{/if}
