<script lang="ts">
  import Globe from "@lucide/svelte/icons/globe";
  import Lock from "@lucide/svelte/icons/lock";
  import Shield from "@lucide/svelte/icons/shield";
  import ShieldOff from "@lucide/svelte/icons/shield-off";
  import Badge from "../lib/Badge.svelte";
  import type { ServerView } from "../lib/generated/host";
  import { overview } from "../shell/state.svelte";
  import { health } from "./health";

  const { server }: { server: ServerView } = $props();
  const { word, tone } = $derived(health(server));
</script>

<Badge {tone}>{word}</Badge>
{#if server.transport.type === "remote"}
  <Badge icon={Globe}>Remote</Badge>
{:else if server.sandbox && !overview.value?.noSandbox}
  <Badge icon={Shield}>Sandboxed</Badge>
{:else if server.standing.type !== "unapproved"}
  <Badge icon={ShieldOff} tone="warning">No sandbox</Badge>
{/if}
{#if server.contained}<Badge icon={Lock}>Contained</Badge>{/if}
