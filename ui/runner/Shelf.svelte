<!-- @component A searchable list of items beside the form of the chosen one. -->
<script lang="ts">
  import PackageOpen from "@lucide/svelte/icons/package-open";
  import Empty from "../lib/Empty.svelte";
  import { matches } from "../lib/format";
  import Paged from "../lib/Paged.svelte";
  import SafeText from "../lib/SafeText.svelte";
  import SearchBox from "../lib/SearchBox.svelte";
  import { benchFor, place } from "./bench.svelte";
  import ItemForm from "./ItemForm.svelte";
  import type { Item } from "./items";

  const { server, items }: { server: string; items: Item[] } = $props();
  let search: string = $state("");
  const chosen: Item | undefined = $derived(items.find(({ key }) => key === place.key) ?? items[0]);
  const bench = $derived(chosen && benchFor(server, chosen));
</script>

{#if bench}
  <div class="shelf">
    <div class="stack tight">
      <SearchBox label="Search {place.shelf}" bind:value={search} />
      <Paged items={items.filter(({ key, name, description }) => matches(search, key, name, description))} size={50}>
        {#snippet children(page)}
          <ul class="card">
            {#each page as item, index (index)}
              <li>
                <button
                  type="button"
                  class="truncate mono"
                  aria-current={item === chosen}
                  onclick={() => (place.key = item.key)}
                >
                  <SafeText text={item.name.slice(0, 200) || "(no name)"} />
                </button>
              </li>
            {:else}
              <li class="row muted">Nothing matches.</li>
            {/each}
          </ul>
        {/snippet}
      </Paged>
    </div>
    <div class="stack">
      {#key bench}<ItemForm {bench} />{/key}
    </div>
  </div>
{:else}
  <div class="card"><Empty icon={PackageOpen} title="This server offers no {place.shelf}" /></div>
{/if}

<style>
  .shelf {
    display: grid;
    grid-template-columns: 16rem minmax(0, 1fr);
    gap: 1rem;
  }
  ul {
    max-height: 60vh;
    padding: 0.3rem;
    overflow-y: auto;
    list-style: none;
  }
  button {
    width: 100%;
    padding: 0.35rem 0.55rem;
    border: 0;
    border-radius: var(--radius);
    background: none;
    text-align: left;
    cursor: pointer;
  }
  button:hover {
    background: var(--sunken);
  }
  button[aria-current="true"] {
    background: var(--accent-soft);
    color: var(--accent);
    font-weight: 600;
  }
  @media (max-width: 860px) {
    .shelf {
      grid-template-columns: minmax(0, 1fr);
    }
    ul {
      max-height: 9rem;
    }
  }
</style>
