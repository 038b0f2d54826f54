<!-- @component A chat's title, and the ways to rename, export and delete it. -->
<script lang="ts">
  import Download from "@lucide/svelte/icons/download";
  import Pencil from "@lucide/svelte/icons/pencil";
  import Trash from "@lucide/svelte/icons/trash-2";
  import Button from "../lib/Button.svelte";
  import type { ChatStatus } from "../lib/generated/chat";
  import { shell } from "../lib/host";
  import SafeText from "../lib/SafeText.svelte";
  import TextField from "../lib/TextField.svelte";
  import Action from "../shell/Action.svelte";
  import { messages } from "../shell/messages.svelte";
  import { go } from "../shell/route.svelte";
  import TaskDialog from "../shell/TaskDialog.svelte";
  import { chats } from "./commands";

  /** A chat that does not open has no status, and can still be deleted. */
  const { id, status, onchange }: { id: string; status: ChatStatus | undefined; onchange: () => void } = $props();

  let sheet: "rename" | "delete" | undefined = $state();
  let title: string = $derived(status?.title ?? "");

  async function rename(): Promise<void> {
    await chats("rename", { id, title });
    onchange();
  }

  async function save(): Promise<void> {
    const name = (status?.title ?? "").replace(/[^\p{L}\p{N}]+/gu, " ").trim() || "Chat";
    const path = await shell("save_path", { name: `${name}.md` });
    if (!path) return;
    await chats("export", { id, path });
    messages.say("Exported. The file is not encrypted.");
  }

  async function remove(): Promise<void> {
    await chats("delete", { id });
    onchange();
    go("chat");
  }
</script>

<div class="heading">
  <h1 class="truncate"><SafeText text={status ? status.title || "New chat" : "Chat"} /></h1>
  {#if status?.length}
    <Button variant="quiet" icon={Pencil} label="Rename chat" onclick={() => (sheet = "rename")} />
    <Action variant="quiet" icon={Download} label="Export chat" run={save} />
  {/if}
  {#if status?.length !== 0}
    <Button variant="quiet" icon={Trash} label="Delete chat" onclick={() => (sheet = "delete")} />
  {/if}
</div>

{#if sheet === "rename"}
  <TaskDialog title="Rename chat" action="Rename" run={rename} onclose={() => (sheet = undefined)}>
    <TextField label="Title" bind:value={title} />
  </TaskDialog>
{:else if sheet === "delete"}
  <TaskDialog title="Delete this chat?" action="Delete" danger run={remove} onclose={() => (sheet = undefined)}>
    <p>Its messages and the grants that you gave for it are removed. This cannot be undone.</p>
  </TaskDialog>
{/if}

<style>
  .heading {
    display: flex;
    flex: none;
    gap: 0.15rem;
    align-items: center;
    min-height: 3.25rem;
    padding: 0 0.75rem 0 1.25rem;
    border-bottom: 1px solid var(--border);
  }
  h1 {
    flex: 1;
    font-size: 1.05rem;
  }
</style>
