<!-- @component Foreign text. Hidden characters show, and its direction cannot spill into the text around it. -->
<script lang="ts">
  import { stretches } from "./hidden";

  /** `lines` keeps line breaks and runs of spaces. */
  const { text, lines = false }: { text: string; lines?: boolean } = $props();
</script>

<bdi class={{ lines }}>
  {#each stretches(text) as stretch, index (index)}{#if stretch.hidden}<span
        class="hidden"
        dir="ltr"
        title="Characters that would not show"
      >
        {stretch.text}
      </span>{:else}{stretch.text}{/if}{/each}
</bdi>

<style>
  .lines {
    white-space: pre-wrap;
  }
  .hidden {
    margin: 0 1px;
    padding: 0 0.25em;
    border: 1px dashed currentColor;
    border-radius: 3px;
    background: var(--danger-soft);
    color: var(--danger);
    font: 0.8em var(--mono);
  }
</style>
