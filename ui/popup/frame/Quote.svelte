<!-- @component A server's own words, set apart so that they cannot pass for Assent's. -->
<script lang="ts">
  import Excerpt from "./Excerpt.svelte";

  const { text, most = 160 }: { text: string; most?: number } = $props();
</script>

<blockquote class="muted">
  <span class="visually-hidden">The server says:</span>
  <Excerpt text="“{text.trim()}”" {most} />
</blockquote>

<style>
  blockquote {
    position: relative;
    padding-left: 0.6rem;
    border-left: 2px solid var(--border);
    /* Stacked combining marks would otherwise draw over the lines around it. */
    overflow: hidden;
    font-size: 0.93rem;
  }
</style>
