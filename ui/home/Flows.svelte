<!-- @component The flows of the last days: the picture, and a list of those that pass the chosen part of it. -->
<script lang="ts">
  import Waypoints from "@lucide/svelte/icons/waypoints";
  import { since } from "../activity/periods";
  import Button from "../lib/Button.svelte";
  import Empty from "../lib/Empty.svelte";
  import { count, number } from "../lib/format";
  import type { Flow } from "../lib/generated/host";
  import { host } from "../lib/host";
  import { Live } from "../lib/live.svelte";
  import Loaded from "../lib/Loaded.svelte";
  import Pager from "../lib/Pager.svelte";
  import SafeText from "../lib/SafeText.svelte";
  import Time from "../lib/Time.svelte";
  import { href } from "../shell/route.svelte";
  import { apps, servers } from "../shell/state.svelte";
  import FlowDetails from "./FlowDetails.svelte";
  import FlowPicture from "./FlowPicture.svelte";
  import FlowRoute from "./FlowRoute.svelte";
  import { isSensitive, layOut, type Layout, type Link, type Node } from "./layout";

  const { days }: { days: number | null } = $props();

  const SIZE = 4;
  const from: number | null = $derived(since(days));
  const flows = new Live(() => host("flows", { period: { from } }), ["activity"]);
  const layout: Layout = $derived(layOut(flows.value ?? []));

  let chosenId: string | undefined = $state();
  let opened: Flow | undefined = $state.raw();
  let offset: number = $state(0);
  const chosen = $derived([...layout.nodes, ...layout.links].find(({ id }) => id === chosenId));
  const rank = (flow: Flow): number => (isSensitive(flow) ? 2 : flow.class ? 1 : 0);
  const listed: Flow[] = $derived(
    [2, 1, 0].flatMap((wanted) => (chosen?.flows ?? flows.value ?? []).filter((flow) => rank(flow) === wanted)),
  );

  function choose(part?: Node | Link): void {
    if (part && "path" in part && part.flows.length === 1) opened = part.flows[0];
    else chosenId = part?.id === chosenId ? undefined : part?.id;
    offset = 0;
  }
</script>

<Loaded live={flows}>
  {#snippet children(all)}
    <div class="card">
      {#if all.length === 0}
        <Empty icon={Waypoints} title="Nothing has gone anywhere{days ? ' in this period' : ' yet'}">
          {#if servers.value?.length === 0}
            <a href={href("servers")}>Add a server</a> to begin.
          {:else if apps.value?.length === 0}
            <a href={href("apps")}>Connect an app</a> or <a href={href("runner")}>run a tool</a> to begin.
          {/if}
          Each request then draws a line here, from where its data came to where it went.
        </Empty>
      {:else}
        <FlowPicture {layout} {chosen} {choose} />
        <div class="row head">
          <h2 class="grow truncate" aria-live="polite">
            {count(listed.length, "flow")}{#if chosen}: <SafeText text={chosen.label} />{/if}
          </h2>
          {#if chosen}<Button variant="quiet" small onclick={() => choose()}>Show all</Button>{/if}
          <Pager bind:offset size={SIZE} total={listed.length} stay />
        </div>
        <ul class="rows" aria-label="Flows">
          {#each listed.slice(offset, offset + SIZE) as flow, index (index)}
            <li>
              <button type="button" class="row" onclick={() => (opened = flow)}>
                <FlowRoute {flow} />
                <span class="muted small">
                  {#if flow.sent > 0}{number(flow.sent)} sent ·{/if}
                  {#if flow.stopped > 0}{number(flow.stopped)} stopped ·{/if}
                  <Time at={flow.last} />
                </span>
              </button>
            </li>
          {/each}
        </ul>
      {/if}
    </div>
  {/snippet}
</Loaded>

{#if opened}<FlowDetails flow={opened} {from} onclose={() => (opened = undefined)} />{/if}

<style>
  .head {
    padding-block: 0.4rem;
    border-block: 1px solid var(--border);
    background: var(--background);
  }
  button.row {
    width: 100%;
    padding-block: 0.45rem;
    border: 0;
    border-radius: var(--radius-large);
    background: none;
    text-align: left;
    cursor: pointer;
  }
  button.row:hover {
    color: var(--accent);
  }
</style>
