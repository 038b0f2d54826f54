<!-- @component Steps through a long list. It keeps `offset` inside the list when that shrinks. -->
<script lang="ts">
  import ChevronLeft from "@lucide/svelte/icons/chevron-left";
  import ChevronRight from "@lucide/svelte/icons/chevron-right";
  import Button from "./Button.svelte";
  import { number } from "./format";

  interface Props {
    offset: number;
    size: number;
    total: number;
    /** Does not scroll back to the top of the list. */
    stay?: boolean;
  }

  let { offset = $bindable(), size, total, stay }: Props = $props();

  $effect(() => {
    if (offset > 0 && offset >= total) offset = Math.max(0, Math.ceil(total / size) - 1) * size;
  });

  function go(event: Event & { currentTarget: HTMLElement }, to: number): void {
    offset = to;
    if (!stay) event.currentTarget.closest(".pager")?.parentElement?.scrollIntoView();
  }
</script>

{#if total > size}
  <div class="pager cluster">
    <span class="muted small" role="status">
      {number(offset + 1)}–{number(Math.min(total, offset + size))} of {number(total)}
    </span>
    <Button
      small
      icon={ChevronLeft}
      label="Previous page"
      disabled={offset === 0}
      onclick={(event) => go(event, offset - size)}
    />
    <Button
      small
      icon={ChevronRight}
      label="Next page"
      disabled={offset + size >= total}
      onclick={(event) => go(event, offset + size)}
    />
  </div>
{/if}

<style>
  .pager {
    justify-content: flex-end;
  }
</style>
