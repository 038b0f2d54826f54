<!-- @component Hands a long list to its content one page at a time. -->
<script lang="ts" generics="T">
  import type { Snippet } from "svelte";
  import Pager from "./Pager.svelte";

  const { items, size = 40, children }: { items: T[]; size?: number; children: Snippet<[T[]]> } = $props();

  const total: number = $derived(items.length);
  // A search that changes the number of matches starts again from the first.
  let offset: number = $derived(total * 0);
</script>

<div class="stack">
  {@render children(items.slice(offset, offset + size))}
  <Pager bind:offset {size} {total} />
</div>
