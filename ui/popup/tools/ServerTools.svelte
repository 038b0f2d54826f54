<!-- @component One server's part of a review. Changes and warnings come first, and are never folded away. -->
<script lang="ts">
  import Badge from "../../lib/Badge.svelte";
  import type { Level, ReviewItem, ToolsReview } from "../../lib/generated/host";
  import SafeText from "../../lib/SafeText.svelte";
  import Disclosure from "../frame/Disclosure.svelte";
  import Excerpt from "../frame/Excerpt.svelte";
  import Link from "../frame/Link.svelte";
  import { count } from "../frame/words";
  import Item from "./Item.svelte";
  import { LEVELS, standsOut } from "./levels";

  interface Props {
    review: ToolsReview;
    /** The levels that the user has corrected, by tool name. */
    levels: Map<string, Level>;
    search: string;
    folded: boolean;
  }

  const { review, levels, search, folded }: Props = $props();

  const PAGE = 50;
  /** With many servers on the sheet, each starts with a shorter list. */
  const FIRST_OF_MANY = 5;
  let more: number = $state(0);

  const wanted: string = $derived(search.trim().toLowerCase());
  const found: ReviewItem[] = $derived(
    review.items
      .filter(({ name, description }) => !wanted || `${name} ${description}`.toLowerCase().includes(wanted))
      .sort((a, b) => Number(standsOut(b)) - Number(standsOut(a))),
  );
  const shown: number = $derived((folded ? FIRST_OF_MANY : PAGE) + more);
  const notable: number = $derived(review.items.filter(standsOut).length);
  let open: boolean = $derived(!folded || notable > 0 || wanted !== "");

  const tally: string = $derived(
    Object.entries(LEVELS)
      .flatMap(([level, { word }]) => {
        const tools = review.items.filter((item) => item.level && (levels.get(item.name) ?? item.level) === level);
        return tools.length > 0 ? [`${tools.length.toLocaleString()} ${word.toLowerCase()}`] : [];
      })
      .join(" · "),
  );
</script>

{#if found.length > 0 || !folded}
  <div class="card">
    <Disclosure bind:open>
      {#snippet summary()}
        <span class="cluster">
          <strong><SafeText text={review.server.name} /></strong>
          {#if notable > 0}<Badge tone="warning">{notable.toLocaleString()} to check</Badge>{/if}
          <span class="tally muted small">{tally}</span>
        </span>
      {/snippet}
      {#if review.server.identity}<p class="mono muted"><Excerpt text={review.server.identity} most={110} /></p>{/if}
      <ul>
        {#each found.slice(0, shown) as item (item)}<Item {item} {levels} />{/each}
      </ul>
      {#if found.length === 0}<p class="muted">Nothing matches.</p>{/if}
      {#if found.length > shown}
        <Link onclick={() => (more += PAGE)}>Show more ({(found.length - shown).toLocaleString()} left)</Link>
      {/if}
      {#if review.unchanged > 0}
        <p class="muted small">Unchanged and still in use: {count(review.unchanged, "item")}.</p>
      {/if}
    </Disclosure>
  </div>
{/if}

<style>
  .card {
    padding: 0.55rem 0.85rem;
  }
  .tally {
    margin-left: auto;
  }
  ul {
    padding: 0;
    list-style: none;
  }
</style>
