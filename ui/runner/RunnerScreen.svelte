<script lang="ts">
  import Play from "@lucide/svelte/icons/square-play";
  import Empty from "../lib/Empty.svelte";
  import { visible } from "../lib/hidden";
  import Loaded from "../lib/Loaded.svelte";
  import Segments from "../lib/Segments.svelte";
  import Trouble from "../servers/Trouble.svelte";
  import Page from "../shell/Page.svelte";
  import { href } from "../shell/route.svelte";
  import { servers } from "../shell/state.svelte";
  import { place } from "./bench.svelte";
  import Shelves from "./Shelves.svelte";

  const SHELVES = [
    { value: "tools", label: "Tools" },
    { value: "resources", label: "Resources" },
    { value: "prompts", label: "Prompts" },
  ] as const;
</script>

<Page title="Runner" about="Try a server by hand. Your requests pass the same gate as an app’s.">
  <Loaded live={servers}>
    {#snippet children(all)}
      {const usable = $derived(all.filter(({ standing }) => standing.type === "approved"))}
      {const server = $derived(usable.find(({ id }) => id === place.server) ?? usable[0])}
      {#if server}
        <div class="cluster">
          <select aria-label="Server" bind:value={() => server.id, (id) => (place.server = id)}>
            {#each usable as { id, name } (id)}<option value={id}>{visible(name)}</option>{/each}
          </select>
          <Segments label="What to run" options={SHELVES} bind:value={place.shelf} />
        </div>
        <Trouble {server} />
        {#key `${server.id} ${place.shelf}`}<Shelves id={server.id} />{/key}
      {:else}
        <div class="card">
          <Empty icon={Play} title="No server to run">
            <a href={href("servers")}>Add or turn on a server</a>, and its tools, resources and prompts appear here.
          </Empty>
        </div>
      {/if}
    {/snippet}
  </Loaded>
</Page>

<style>
  select {
    width: 16rem;
    margin-right: 0.5rem;
  }
</style>
