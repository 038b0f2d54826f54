<!-- @component What keeps a server from working, with the way to mend it. -->
<script lang="ts">
  import type { ServerView } from "../lib/generated/host";
  import { host } from "../lib/host";
  import Notice from "../lib/Notice.svelte";
  import SafeText from "../lib/SafeText.svelte";
  import Action from "../shell/Action.svelte";
  import { health } from "./health";

  const { server }: { server: ServerView } = $props();
  const { id, fix } = $derived(server);
  const { reason, remedy, tone } = $derived(health(server));
</script>

{#if reason}
  <Notice tone={tone === "danger" ? "danger" : "warning"}>
    <SafeText text={reason.slice(0, 1000)} lines />
    {#snippet actions()}
      {#if remedy}<Action small run={() => host(remedy.command, { id })}>{remedy.words}</Action>{/if}
    {/snippet}
  </Notice>
{/if}
{#if fix}
  <Notice tone="warning">
    <SafeText text={fix.reason} />
    {#snippet actions()}
      <Action small run={() => host("set_sandbox", { id, sandbox: fix.sandbox })}>
        {fix.sandbox ? "Widen the sandbox…" : "Run without a sandbox…"}
      </Action>
    {/snippet}
  </Notice>
{/if}
