<!-- @component One tool, prompt or set of instructions under review. -->
<script lang="ts">
  import Badge from "../../lib/Badge.svelte";
  import Diff from "../../lib/Diff.svelte";
  import type { Level, ReviewItem } from "../../lib/generated/host";
  import { visible } from "../../lib/hidden";
  import SafeText from "../../lib/SafeText.svelte";
  import Excerpt from "../frame/Excerpt.svelte";
  import Link from "../frame/Link.svelte";
  import Quote from "../frame/Quote.svelte";
  import Warnings from "../frame/Warnings.svelte";
  import { LEVELS } from "./levels";

  const { item, levels }: { item: ReviewItem; levels: Map<string, Level> } = $props();
  let whole: boolean = $state(false);
  const name: string = $derived(item.kind === "instructions" ? "Instructions" : item.name);
</script>

<li class="stack tight">
  <div class="cluster">
    <span class="grow">
      <code><Excerpt text={name} most={80} /></code>
      {#if item.kind === "prompt"}<Badge>Prompt</Badge>{/if}
      {#if item.before !== null}<Badge tone="warning">Changed</Badge>{/if}
    </span>
    <Link aria-label="Definition of {visible(name)}" aria-expanded={whole} onclick={() => (whole = !whole)}>
      Definition
    </Link>
    {#if item.level}
      <select
        aria-label="Level of {visible(name)}"
        bind:value={() => levels.get(item.name) ?? item.level ?? "off", (level: Level) => levels.set(item.name, level)}
      >
        {#each Object.entries(LEVELS) as [level, { word }] (level)}<option value={level}>{word}</option>{/each}
      </select>
    {/if}
  </div>
  <Warnings warnings={item.warnings} />
  {#if item.before !== null}
    <Diff before={item.before} after={item.definition} />
  {:else if item.description.trim()}
    <Quote text={item.description} most={item.warnings.length > 0 ? 600 : 140} />
  {/if}
  {#if item.leniency && (levels.get(item.name) ?? item.level) === "read"}<p class="muted small">{item.leniency}</p>{/if}
  {#if whole}<pre><SafeText text={item.definition} lines /></pre>{/if}
</li>

<style>
  li {
    padding: 0.5rem 0;
    border-top: 1px solid var(--border);
  }
  code {
    font-weight: 600;
  }
  select {
    min-height: 1.8rem;
    margin-left: 0.3rem;
    padding-block: 0;
    font-size: 0.93rem;
  }
  pre {
    padding: 0.5rem 0.75rem;
    border-radius: var(--radius);
    background: var(--background);
  }
</style>
