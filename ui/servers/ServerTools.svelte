<script lang="ts">
  import Play from "@lucide/svelte/icons/play";
  import Wrench from "@lucide/svelte/icons/wrench";
  import Button from "../lib/Button.svelte";
  import Empty from "../lib/Empty.svelte";
  import { matches } from "../lib/format";
  import type { Level, ToolView } from "../lib/generated/host";
  import { visible } from "../lib/hidden";
  import { host } from "../lib/host";
  import { asObject } from "../lib/json";
  import Paged from "../lib/Paged.svelte";
  import SafeText from "../lib/SafeText.svelte";
  import SearchBox from "../lib/SearchBox.svelte";
  import { place } from "../runner/bench.svelte";
  import Choice from "../shell/Choice.svelte";
  import { go } from "../shell/route.svelte";

  const { id, tools }: { id: string; tools: ToolView[] } = $props();

  const LEVELS: { value: Level; label: string }[] = [
    { value: "read", label: "Read" },
    { value: "change", label: "Change" },
    { value: "always-ask", label: "Always ask" },
    { value: "off", label: "Off" },
  ];
  let search: string = $state("");

  function tryOut(tool: ToolView): void {
    Object.assign(place, { server: id, shelf: "tools", key: tool.name });
    go("runner");
  }

  function destinations(tool: ToolView): { value: string | null; label: string }[] {
    const names = Object.keys(asObject(asObject(tool.inputSchema).properties)).slice(0, 100);
    return [{ value: null, label: "Automatic" }, ...names.map((name) => ({ value: name, label: name }))];
  }
</script>

{#if tools.length === 0}
  <div class="card">
    <Empty icon={Wrench} title="No approved tools">
      Its tools appear here once it has started and you have confirmed them.
    </Empty>
  </div>
{:else}
  <p class="muted small">
    <strong>Read</strong> is granted, <strong>Change</strong> asks at first use, and <strong>Always ask</strong> asks every
    time. The destination is the argument that says where a call goes, such as an address or a channel.
  </p>
  <div class="cluster"><SearchBox label="Search tools" bind:value={search} /></div>
  <Paged items={tools.filter(({ name, description }) => matches(search, name, description))} size={20}>
    {#snippet children(page)}
      <ul class="card rows" aria-label="Tools">
        {#each page as tool (tool.name)}
          {const name = $derived(visible(tool.name))}
          <li class="row">
            <div class="grow">
              <p class="mono truncate"><strong><SafeText text={tool.name} /></strong></p>
              {#if tool.description}
                <p class="muted small clamp"><q><SafeText text={tool.description.slice(0, 400)} /></q></p>
              {/if}
            </div>
            <div class="cluster controls">
              <div>
                <span class="muted small" aria-hidden="true">Level</span>
                <Choice
                  label="Level of {name}"
                  value={tool.level}
                  options={LEVELS}
                  set={(level) => host("set_level", { id, tool: tool.name, level })}
                />
              </div>
              <div>
                <span class="muted small" aria-hidden="true">Destination</span>
                <Choice
                  label="Destination argument of {name}"
                  value={tool.destination}
                  options={destinations(tool)}
                  set={(argument) => host("set_destination", { id, tool: tool.name, argument })}
                />
              </div>
              <Button variant="quiet" icon={Play} label="Open {name} in the runner" onclick={() => tryOut(tool)} />
            </div>
          </li>
        {:else}
          <li class="row muted">No tool matches.</li>
        {/each}
      </ul>
    {/snippet}
  </Paged>
{/if}

<style>
  .controls {
    align-items: flex-end;
  }
  .controls div {
    display: grid;
    width: 8.6rem;
  }
</style>
