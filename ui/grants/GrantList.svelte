<!-- @component Grants by recipient, or those of one, to search and revoke. -->
<script lang="ts">
  import ShieldCheck from "@lucide/svelte/icons/shield-check";
  import Button from "../lib/Button.svelte";
  import Empty from "../lib/Empty.svelte";
  import { count, number } from "../lib/format";
  import type { GrantFilter, GrantView } from "../lib/generated/host";
  import { visible } from "../lib/hidden";
  import { host } from "../lib/host";
  import { toggled } from "../lib/lists";
  import { Live } from "../lib/live.svelte";
  import Loaded from "../lib/Loaded.svelte";
  import Pager from "../lib/Pager.svelte";
  import SafeText from "../lib/SafeText.svelte";
  import SearchBox from "../lib/SearchBox.svelte";
  import Segments from "../lib/Segments.svelte";
  import Action from "../shell/Action.svelte";
  import { PARTY_ICONS } from "../shell/parties";
  import TaskDialog from "../shell/TaskDialog.svelte";
  import GrantRow from "./GrantRow.svelte";
  import { revoke } from "./revoke";

  const { recipient = null }: { recipient?: string | null } = $props();

  const SIZE = 30;
  let search: string = $state("");
  let unused: boolean = $state(false);
  let confirming: boolean = $state(false);
  const filter: GrantFilter = $derived({ search, unused, recipient, ids: null });
  // A new filter starts again from the first page, with nothing selected.
  let offset: number = $derived(filter && 0);
  let selected: string[] = $derived(filter && []);

  const page = new Live(() => host("grants", { filter, offset, limit: SIZE }), ["grants"]);
  const total: number = $derived(page.value?.total ?? 0);
  const narrowed: boolean = $derived(Boolean(search || unused));
  const views = $derived([
    { value: false, label: "All" },
    { value: true, label: `Unused for 30 days${page.value?.unused ? ` (${number(page.value.unused)})` : ""}` },
  ]);

  /** The host sorts by recipient, so each one's grants lie together. */
  function groups(grants: GrantView[]): { first: GrantView; members: GrantView[] }[] {
    return grants
      .filter((grant, index) => grant.recipient.id !== grants[index - 1]?.recipient.id)
      .map((first) => ({ first, members: grants.filter((grant) => grant.recipient.id === first.recipient.id) }));
  }

  async function revokeSelected(): Promise<void> {
    await revoke({ ids: selected });
    selected = [];
  }
</script>

<div class="stack">
  <div class="cluster">
    <SearchBox label="Search grants" bind:value={search} />
    <Segments label="Which grants" options={views} bind:value={unused} />
    {#if selected.length > 0}
      <Action variant="danger" run={revokeSelected}>Revoke {selected.length} selected</Action>
    {:else}
      <Button variant="danger" disabled={total === 0} onclick={() => (confirming = true)}>
        {narrowed ? "Revoke these…" : "Revoke all…"}
      </Button>
    {/if}
  </div>
  <Loaded live={page}>
    {#snippet children({ grants })}
      {#each groups(grants) as { first, members } (first.recipient.id)}
        {const Glyph = $derived(PARTY_ICONS[first.recipient.type])}
        <div class="stack tight">
          {#if !recipient}
            <h2><Glyph aria-hidden={true} /><span class="truncate"><SafeText text={first.recipientName} /></span></h2>
          {/if}
          <ul class="card rows">
            {#each members as grant (grant.id)}
              <GrantRow {grant}>
                <input
                  type="checkbox"
                  aria-label="Select: {visible(grant.sentence)}"
                  bind:checked={() => selected.includes(grant.id), (on) => (selected = toggled(selected, grant.id, on))}
                />
              </GrantRow>
            {/each}
          </ul>
        </div>
      {:else}
        <div class="card">
          <Empty icon={ShieldCheck} title={narrowed ? "No grant matches" : "No grants yet"}>
            When you allow something in the pop-up for an hour or always, it is listed here, and you can take it back.
          </Empty>
        </div>
      {/each}
      <Pager bind:offset size={SIZE} {total} />
    {/snippet}
  </Loaded>
</div>

{#if confirming}
  <TaskDialog
    title="Revoke {count(total, 'grant')}?"
    action="Revoke"
    danger
    run={() => revoke(filter)}
    onclose={() => (confirming = false)}
  >
    <p>This covers every match, on all pages. The next request that needs one of them asks you again.</p>
  </TaskDialog>
{/if}

<style>
  h2 {
    display: flex;
    gap: 0.45rem;
    align-items: center;
  }
</style>
