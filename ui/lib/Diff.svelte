<!-- @component The lines that differ between two texts, with a few lines around them. -->
<script lang="ts">
  import { structuredPatch } from "diff";
  import SafeText from "./SafeText.svelte";

  const { before, after }: { before: string; after: string } = $props();

  const PAGE = 1000;
  const GAP = "@";
  let shown: number = $state(PAGE);

  const lines: string[] = $derived.by(() => {
    // Comparing takes quadratic time in the number of edits. Past this many, all of both texts is shown.
    const patch = structuredPatch("", "", before, after, "", "", { context: 3, maxEditLength: 1000 });
    if (!patch)
      return [...before.split("\n").map((line) => `-${line}`), ...after.split("\n").map((line) => `+${line}`)];
    return patch.hunks
      .flatMap((hunk) => (hunk.oldStart > 1 ? [GAP, ...hunk.lines] : hunk.lines))
      .filter((line) => !line.startsWith("\\"))
      .map((line) => line.replace(/\r$/, ""));
  });
</script>

<div class="diff mono">
  {#each lines.slice(0, shown) as line, index (index)}
    {#if line === GAP}
      <div class="gap muted" aria-hidden="true">⋯</div>
    {:else}
      <div class={["line", { added: line[0] === "+", removed: line[0] === "-" }]}>
        <span aria-hidden="true">{line[0]}</span>
        <span>
          {#if line[0] !== " "}<span class="visually-hidden">{line[0] === "+" ? "Added:" : "Removed:"}</span>{/if}
          <SafeText text={line.slice(1)} lines />
        </span>
      </div>
    {/if}
  {:else}
    <div class="gap muted">No difference.</div>
  {/each}
  {#if lines.length > shown}
    <button type="button" class="gap" onclick={() => (shown += PAGE)}>Show more lines</button>
  {/if}
</div>

<style>
  .diff {
    position: relative;
    padding: 0.3rem 0;
    border: 1px solid var(--border);
    border-radius: var(--radius);
    background: var(--surface);
    overflow-wrap: anywhere;
  }
  .line {
    display: grid;
    grid-template-columns: 1.3em minmax(0, 1fr);
    padding: 0 0.5rem;
  }
  .gap {
    margin: 0 0.5rem;
  }
  .added {
    background: var(--good-soft);
  }
  .removed {
    background: var(--danger-soft);
  }
</style>
