<!-- @component One flow on a line, from its source to its destination. -->
<script lang="ts">
  import ArrowRight from "@lucide/svelte/icons/arrow-right";
  import ClassChip from "../lib/ClassChip.svelte";
  import type { Flow } from "../lib/generated/host";
  import SafeText from "../lib/SafeText.svelte";
  import { stopsOf } from "./layout";

  const { flow }: { flow: Flow } = $props();
</script>

<span class="cluster grow">
  {#each stopsOf(flow) as stop, index (index)}
    {#if index > 1 || (index === 1 && flow.source !== null)}
      <span class="arrow muted"><ArrowRight aria-hidden={true} /><span class="visually-hidden">to</span></span>
    {/if}
    {#if index === 1 && flow.class !== null}
      <span class="stop"><ClassChip name={flow.class} /></span>
    {:else if index > 0 || flow.source !== null}
      <span class={["stop truncate", { muted: stop.tone === "faint" }]}><SafeText text={stop.label} /></span>
    {/if}
  {/each}
</span>

<style>
  .arrow {
    position: relative;
    display: flex;
    font-size: 0.8rem;
  }
  .cluster > .stop {
    max-width: min(100%, 16rem);
  }
</style>
