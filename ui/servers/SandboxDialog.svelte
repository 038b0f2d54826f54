<script lang="ts" module>
  interface Draft {
    confined: boolean;
    folders: string;
    files: string;
    network: boolean;
  }

  const drafts: Record<string, Draft | undefined> = $state({});
</script>

<script lang="ts">
  import { untrack } from "svelte";
  import Checkbox from "../lib/Checkbox.svelte";
  import { linesOf } from "../lib/format";
  import type { ServerView } from "../lib/generated/host";
  import { host, shell } from "../lib/host";
  import Notice from "../lib/Notice.svelte";
  import TextField from "../lib/TextField.svelte";
  import Action from "../shell/Action.svelte";
  import TaskDialog from "../shell/TaskDialog.svelte";

  const { server, onclose }: { server: ServerView; onclose: () => void } = $props();
  const { id, sandbox } = untrack(() => server);

  const draft: Draft = $state(
    drafts[id] ?? {
      confined: true,
      folders: sandbox?.folders.join("\n") ?? "",
      files: sandbox?.files.join("\n") ?? "",
      network: sandbox?.network ?? true,
    },
  );
  drafts[id] = draft;
  const discard = (): void => (drafts[id] = undefined);

  async function pick(list: "folders" | "files"): Promise<void> {
    const path = await shell(list === "folders" ? "pick_folder" : "pick_file");
    if (path) draft[list] = [...linesOf(draft[list]), path].join("\n");
  }

  async function save(): Promise<void> {
    const wanted = { folders: linesOf(draft.folders), files: linesOf(draft.files), network: draft.network };
    await host("set_sandbox", { id, sandbox: draft.confined ? wanted : null });
    discard();
  }
</script>

<TaskDialog title="Sandbox of {server.name}" action="Save" run={save} {discard} {onclose}>
  <Checkbox bind:checked={draft.confined}>Run it in a sandbox</Checkbox>
  {#if draft.confined}
    <Checkbox hint="Without the network it is contained, and asks less." bind:checked={draft.network}>
      Allow the network
    </Checkbox>
    <div class="stack tight">
      <TextField
        label="Folders it may read and write"
        note="one on each line"
        rows={3}
        mono
        bind:value={draft.folders}
      />
      <div><Action small run={() => pick("folders")}>Add a folder…</Action></div>
    </div>
    <div class="stack tight">
      <TextField label="Files it may only read" note="one on each line" rows={2} mono bind:value={draft.files} />
      <div><Action small run={() => pick("files")}>Add a file…</Action></div>
    </div>
  {:else}
    <Notice tone="warning">It will be able to read your files and use the network without asking.</Notice>
  {/if}
</TaskDialog>
