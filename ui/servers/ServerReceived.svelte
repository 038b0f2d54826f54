<!-- @component What a server has been sent, in sum. -->
<script lang="ts">
  import Badge from "../lib/Badge.svelte";
  import ClassChip from "../lib/ClassChip.svelte";
  import { count, number } from "../lib/format";
  import type { ActivityCount } from "../lib/generated/host";
  import { host } from "../lib/host";
  import { Live } from "../lib/live.svelte";
  import Loaded from "../lib/Loaded.svelte";
  import SafeText from "../lib/SafeText.svelte";

  const { id }: { id: string } = $props();
  const received = new Live(() => host("received", { id }), ["activity"]);
  const MOST = 12;
</script>

{#snippet tally(title: string, counts: ActivityCount[], classes: boolean = false)}
  {#if counts.length > 0}
    <dt>{title}</dt>
    <dd class="cluster">
      {#each counts.slice(0, MOST) as { name, sent } (name)}
        <span class="count">
          {#if classes}<ClassChip {name} />{:else}<Badge><SafeText text={name} /></Badge>{/if}
          <span class="muted small">×{number(sent)}</span>
        </span>
      {/each}
      {#if counts.length > MOST}<span class="muted small">and more</span>{/if}
    </dd>
  {/if}
{/snippet}

<Loaded live={received}>
  {#snippet children({ sent, stopped, classes, sources, destinations, tools })}
    {#if sent + stopped > 0}
      <dl class="card facts padded">
        <dt>In all</dt>
        <dd>{count(sent, "request")} sent, {number(stopped)} stopped</dd>
        {@render tally("Classes", classes, true)}
        {@render tally("Quoted from", sources)}
        {@render tally("Destinations", destinations)}
        {@render tally("Tools", tools)}
      </dl>
    {/if}
  {/snippet}
</Loaded>

<style>
  .count {
    display: inline-grid;
    grid-template-columns: minmax(0, auto) auto;
    gap: 0.2rem;
    align-items: center;
  }
</style>
