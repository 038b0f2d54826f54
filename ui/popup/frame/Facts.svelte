<!-- @component Terms in a column beside their details. The children are `dt` and `dd` elements. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  const { children }: { children: Snippet } = $props();
</script>

<dl>{@render children()}</dl>

<style>
  dl {
    display: grid;
    grid-template-columns: var(--terms, 7rem) minmax(0, 1fr);
    gap: 0.35rem 0.75rem;
    align-items: baseline;
  }
  dl > :global(dt) {
    color: var(--muted);
    font-size: 0.93rem;
  }
  @container (max-width: 26rem) {
    dl {
      grid-template-columns: minmax(0, 1fr);
      gap: 0.15rem;
    }
  }
</style>
