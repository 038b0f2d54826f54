<!-- @component Matching requests, newest first. The first page is live. -->
<script lang="ts">
  import List from "@lucide/svelte/icons/list";
  import Button from "../lib/Button.svelte";
  import Empty from "../lib/Empty.svelte";
  import type { ActivityCursor, ActivityFilter } from "../lib/generated/host";
  import { host } from "../lib/host";
  import { Live } from "../lib/live.svelte";
  import Loaded from "../lib/Loaded.svelte";
  import ActivityTable from "./ActivityTable.svelte";

  interface Props {
    filter: ActivityFilter;
    limit?: number;
    /** The user narrowed the list, so an empty one means "no match". */
    narrowed?: boolean;
  }

  const { filter, limit = 25, narrowed = false }: Props = $props();

  // Where each page after the first began. A new filter starts again from the newest.
  let trail: ActivityCursor[] = $derived(filter && []);
  const page = new Live(
    () => host("activity", { filter, cursor: trail.at(-1) ?? null, limit }),
    ["activity", "overview"],
  );
  let top: HTMLElement;

  function turn(to: ActivityCursor[]): void {
    trail = to;
    top.scrollIntoView();
  }
</script>

<div class="stack" bind:this={top}>
  <Loaded live={page}>
    {#snippet children({ rows, next })}
      {#if rows.length > 0}
        <ActivityTable {rows} />
      {:else}
        <div class="card">
          <Empty icon={List} title={narrowed ? "No request matches" : "No requests yet"}>
            Every request is listed here as it happens, the silent ones too. The values in it are never kept.
          </Empty>
        </div>
      {/if}
      {#if next || trail.length > 0}
        <div class="cluster pages">
          <Button small disabled={trail.length === 0} onclick={() => turn([])}>Newest</Button>
          <Button small disabled={trail.length === 0} onclick={() => turn(trail.slice(0, -1))}>Newer</Button>
          <Button
            small
            disabled={!next}
            onclick={() => next && turn([...trail.filter(({ id }) => id !== next.id), next])}
          >
            Older
          </Button>
        </div>
      {/if}
    {/snippet}
  </Loaded>
</div>

<style>
  .pages {
    justify-content: flex-end;
  }
</style>
