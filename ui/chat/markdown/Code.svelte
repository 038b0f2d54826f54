<script lang="ts">
  import { visible } from "../../lib/hidden";
  import Copy from "../../shell/Copy.svelte";
  import type { Piece } from "./highlight";

  /** A `live` block is coloured once it is whole. */
  const { text, language, live }: { text: string; language: string | undefined; live: boolean } = $props();

  const LONGEST_COLOURED = 20_000;
  const name: string = $derived(language?.split(/\s/)[0] ?? "");
  let coloured: { text: string; pieces: Piece[] | undefined } | undefined = $state.raw();

  $effect(() => {
    const source = text;
    if (live || !name || source.length > LONGEST_COLOURED) return;
    void import("./highlight").then(({ highlight }) => (coloured = { text: source, pieces: highlight(name, source) }));
  });
  const pieces: Piece[] = $derived((coloured?.text === text && coloured.pieces) || [{ type: "text", value: text }]);
</script>

{#snippet draw(list: Piece[])}
  {#each list as piece, index (index)}
    {#if piece.type === "element"}
      <span class={piece.properties.className as string[]}>{@render draw(piece.children)}</span>
    {:else if piece.type === "text"}
      {visible(piece.value)}
    {/if}
  {/each}
{/snippet}

<div class="block card">
  <div class="bar">
    <span class="truncate muted small">{visible(name)}</span><Copy text={() => text} words="Copy code" />
  </div>
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (the keyboard must be able to scroll it) -->
  <pre tabindex="0" dir="ltr"><code>{@render draw(pieces)}</code></pre>
</div>

<style>
  .bar {
    display: flex;
    gap: 0.5rem;
    align-items: center;
    justify-content: space-between;
    padding: 0.3rem 0.3rem 0.3rem 0.8rem;
    border-bottom: 1px solid var(--border);
  }
  pre {
    padding: 0.65rem 0.8rem;
    overflow-x: auto;
    white-space: pre;
  }
  .block :global(:is(.hljs-keyword, .hljs-selector-tag, .hljs-name, .hljs-deletion)) {
    color: var(--danger);
  }
  .block :global(:is(.hljs-string, .hljs-regexp, .hljs-addition)) {
    color: var(--good);
  }
  .block :global(:is(.hljs-number, .hljs-literal, .hljs-variable, .hljs-type, .hljs-built_in)) {
    color: var(--warning);
  }
  .block :global(:is(.hljs-title, .hljs-attr, .hljs-attribute, .hljs-section)) {
    color: var(--accent);
  }
  .block :global(:is(.hljs-comment, .hljs-meta)) {
    color: var(--muted);
  }
</style>
