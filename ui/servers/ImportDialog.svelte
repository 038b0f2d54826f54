<script lang="ts">
  import FolderOpen from "@lucide/svelte/icons/folder-open";
  import X from "@lucide/svelte/icons/x";
  import Button from "../lib/Button.svelte";
  import { host, shell } from "../lib/host";
  import SafeText from "../lib/SafeText.svelte";
  import TextField from "../lib/TextField.svelte";
  import Action from "../shell/Action.svelte";
  import { href } from "../shell/route.svelte";
  import TaskDialog from "../shell/TaskDialog.svelte";
  import { importing } from "./importing.svelte";

  const { onclose }: { onclose: () => void } = $props();
  const EXAMPLE = '{\n  "mcpServers": {\n    "git": { "command": "uvx", "args": ["mcp-server-git"] }\n  }\n}';
  let path: string | null = $state(null);
  let error: string | undefined = $state();

  function valid(): boolean {
    error = path || importing.text.trim() ? undefined : "Paste a server list, or choose a file.";
    return !error;
  }

  async function run(): Promise<void> {
    const pasted = !path;
    const report = await (path
      ? host("import_files", { paths: [path] })
      : host("import_text", { text: importing.text }));
    importing.report = report;
    if (pasted && report.skipped.length + report.declined.length === 0) importing.text = "";
  }
</script>

<TaskDialog
  title="Import servers"
  action="Import"
  doing="Starting the servers…"
  {valid}
  {run}
  discard={() => (importing.text = "")}
  {onclose}
>
  {#if path}
    <div class="cluster well">
      <code class="grow"><SafeText text={path} /></code>
      <Button variant="quiet" small icon={X} label="Paste text instead" onclick={() => (path = null)} />
    </div>
  {:else}
    <TextField
      label="Server list"
      hint="Paste the snippet from a server’s instructions, or another app’s whole settings."
      placeholder={EXAMPLE}
      rows={9}
      mono
      {error}
      bind:value={importing.text}
    />
  {/if}
  <div class="cluster">
    <Action icon={FolderOpen} run={async () => (path = (await shell("pick_file")) ?? path)}>Choose a file…</Action>
    <span class="muted small">Lists on this computer are already found under <a href={href("apps")}>Apps</a>.</span>
  </div>
</TaskDialog>
