<script lang="ts">
  import TextField from "../lib/TextField.svelte";
  import Setting from "../shell/Setting.svelte";
  import Switch from "../shell/Switch.svelte";
  import TaskDialog from "../shell/TaskDialog.svelte";
  import type { UserSettings } from "./settings.svelte";

  const { settings, port }: { settings: UserSettings; port: number | null } = $props();

  let choosing: boolean = $state(false);
  let typed: string = $state("27368");
  let error: string | undefined = $state();

  const save = (httpPort: number | null): Promise<void> => settings.change(() => ({ httpPort }));

  function valid(): boolean {
    const good = /^\d+$/.test(typed.trim()) && Number(typed) >= 1024 && Number(typed) <= 65535;
    error = good ? undefined : "Enter a number from 1024 to 65535.";
    return good;
  }
</script>

<Setting
  name="HTTP endpoint"
  about={port
    ? `On at http://127.0.0.1:${port}/mcp. An app sends its token as “Authorization: Bearer”.`
    : "For an app that cannot launch a command. It listens on this computer only, and needs the app’s token."}
>
  <Switch label="HTTP endpoint" on={port !== null} set={async (on) => (on ? (choosing = true) : save(null))} />
</Setting>

{#if choosing}
  <TaskDialog
    title="Turn on the HTTP endpoint"
    action="Turn on"
    {valid}
    run={() => save(Number(typed))}
    onclose={() => (choosing = false)}
  >
    <TextField label="Port" {error} bind:value={typed} />
  </TaskDialog>
{/if}
