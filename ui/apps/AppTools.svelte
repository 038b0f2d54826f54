<!-- @component Which tools of one server an app gets. -->
<script lang="ts">
  import Checkbox from "../lib/Checkbox.svelte";
  import { host } from "../lib/host";
  import { toggled } from "../lib/lists";
  import { Live } from "../lib/live.svelte";
  import Loaded from "../lib/Loaded.svelte";
  import Paged from "../lib/Paged.svelte";
  import SafeText from "../lib/SafeText.svelte";

  const { id, hidden, hide }: { id: string; hidden: string[]; hide: (names: string[]) => void } = $props();
  const detail = new Live(() => host("server", { id }), ["servers"]);
</script>

<Loaded live={detail}>
  {#snippet children({ tools })}
    <Paged items={tools.filter(({ level }) => level !== "off")} size={60}>
      {#snippet children(page)}
        <div class="tools mono">
          {#each page as { name, offeredName } (name)}
            <Checkbox
              bind:checked={() => !hidden.includes(offeredName), (on) => hide(toggled(hidden, offeredName, !on))}
            >
              <SafeText text={name} />
            </Checkbox>
          {/each}
        </div>
      {/snippet}
    </Paged>
  {/snippet}
</Loaded>

<style>
  .tools {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(min(15rem, 100%), 1fr));
    gap: 0.15rem 1rem;
  }
</style>
