<!-- @component Details that are drawn only once they are opened. -->
<script lang="ts">
  import ChevronRight from "@lucide/svelte/icons/chevron-right";
  import type { Snippet } from "svelte";

  interface Props {
    open?: boolean;
    summary: Snippet;
    children: Snippet;
  }

  let { open = $bindable(false), summary, children }: Props = $props();
</script>

<details bind:open>
  <summary>
    <span class="chevron muted"><ChevronRight aria-hidden={true} /></span>
    <span class="words">{@render summary()}</span>
  </summary>
  {#if open}<div class="inside stack tight">{@render children()}</div>{/if}
</details>

<style>
  summary {
    display: flex;
    gap: 0.25rem;
    border-radius: 2px;
    list-style: none;
  }
  summary::-webkit-details-marker {
    display: none;
  }
  .chevron {
    display: flex;
    align-items: center;
    height: 1.45rem;
    margin-left: -0.25rem;
  }
  [open] > summary > .chevron {
    rotate: 90deg;
  }
  .words {
    flex: 1;
    min-width: 0;
  }
  .inside {
    margin-top: 0.45rem;
  }
</style>
