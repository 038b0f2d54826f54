<!-- @component Adds a server, or edits the one given. -->
<script lang="ts">
  import { untrack } from "svelte";
  import Checkbox from "../lib/Checkbox.svelte";
  import type { ServerView } from "../lib/generated/host";
  import { host } from "../lib/host";
  import TextField from "../lib/TextField.svelte";
  import TaskDialog from "../shell/TaskDialog.svelte";
  import { discard, draftFor } from "./draft.svelte";
  import Pairs from "./Pairs.svelte";

  const { server, onclose }: { server?: ServerView; onclose: () => void } = $props();
  const draft = draftFor(untrack(() => server));
  let more: boolean = $state(Boolean(draft.cwd || draft.timeout || draft.perApp || draft.oauth.clientId));

  function valid(): boolean {
    const good = draft.check();
    if (draft.faults.timeout) more = true;
    return good;
  }

  async function save(): Promise<void> {
    const finished = await draft.finish();
    await (draft.server
      ? host("edit_server", { id: draft.server.id, draft: finished })
      : host("add_server", { draft: finished }));
    discard(draft);
  }
</script>

<TaskDialog
  title={server ? `Edit ${server.name}` : "Add a server"}
  action={server ? "Save" : "Add"}
  doing="Starting the server. A first start can take a minute if it has to download itself."
  {valid}
  run={save}
  discard={() => discard(draft)}
  {onclose}
>
  <TextField label="Name" placeholder="Files" required error={draft.faults.name} bind:value={draft.name} />
  <TextField
    label="Command or address"
    placeholder="npx -y @modelcontextprotocol/server-filesystem ~/Documents"
    hint={server
      ? "Renaming keeps its grants. Any other change asks for your approval first."
      : "A command as you would type it, or the https:// address of a remote server. You approve it before it runs."}
    mono
    required
    error={draft.faults.line}
    bind:value={draft.line}
  />
  {#if draft.remote}
    <Pairs
      legend="Headers"
      noun="header"
      example="Authorization"
      error={draft.faults.pairs}
      bind:pairs={draft.headers}
    />
  {:else}
    <Pairs legend="Environment" noun="variable" example="API_KEY" error={draft.faults.pairs} bind:pairs={draft.env} />
  {/if}
  <details bind:open={more}>
    <summary>More options</summary>
    <div class="stack">
      <TextField
        label="Time limit for a call"
        note="seconds, optional"
        error={draft.faults.timeout}
        bind:value={draft.timeout}
      />
      {#if draft.remote}
        <TextField
          label="OAuth client ID"
          note="optional"
          hint="Only if the service gave you one. Otherwise Assent registers itself when you sign in."
          bind:value={draft.oauth.clientId}
        />
        <TextField label="OAuth client secret" note="optional" type="password" bind:value={draft.oauth.clientSecret} />
        <TextField label="OAuth scopes" note="optional" bind:value={draft.oauth.scopes} />
        <TextField label="Client metadata address" note="optional" bind:value={draft.oauth.metadataUrl} />
      {:else}
        <TextField label="Folder to start in" note="optional" mono bind:value={draft.cwd} />
      {/if}
      <Checkbox hint="For a server that holds state, such as a browser." bind:checked={draft.perApp}>
        Run it separately for each app
      </Checkbox>
    </div>
  </details>
</TaskDialog>

<style>
  details .stack {
    margin-top: 0.75rem;
  }
</style>
