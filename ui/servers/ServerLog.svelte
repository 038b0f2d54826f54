<script lang="ts">
  import RefreshCw from "@lucide/svelte/icons/refresh-cw";
  import ScrollText from "@lucide/svelte/icons/scroll-text";
  import Button from "../lib/Button.svelte";
  import Empty from "../lib/Empty.svelte";
  import LongText from "../lib/LongText.svelte";
  import Copy from "../shell/Copy.svelte";
  import Section from "../shell/Section.svelte";

  const { log, remote, refresh }: { log: string[]; remote: boolean; refresh: () => void } = $props();
  const text: string = $derived(log.join("\n"));
</script>

<Section title="Standard error" about="The last lines that the server wrote, in its own words.">
  {#snippet actions()}
    <Button small icon={RefreshCw} onclick={refresh}>Refresh</Button>
    {#if text}<Copy text={() => text} />{/if}
  {/snippet}
  {#if text}
    <LongText {text} />
  {:else}
    <div class="card">
      <Empty icon={ScrollText} title={remote ? "A remote server keeps its own log" : "It has written nothing"} />
    </div>
  {/if}
</Section>
