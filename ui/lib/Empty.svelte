<!-- @component What a place with nothing in it is for, and how to fill it. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import type { Icon } from "./icon";

  interface Props {
    icon: Icon;
    title: string;
    children?: Snippet;
    actions?: Snippet;
  }

  const { icon: Glyph, title, children, actions }: Props = $props();
</script>

<div class="empty">
  <span class="icon"><Glyph aria-hidden={true} /></span>
  <p><strong>{title}</strong></p>
  {#if children}<p class="muted">{@render children()}</p>{/if}
  {#if actions}<div class="cluster">{@render actions()}</div>{/if}
</div>

<style>
  .empty {
    display: grid;
    gap: 0.3rem;
    justify-items: center;
    max-width: 32rem;
    margin: auto;
    padding: 2.25rem 1rem;
    text-align: center;
  }
  .icon {
    display: flex;
    margin-bottom: 0.4rem;
    padding: 0.7rem;
    border-radius: 50%;
    background: var(--accent-soft);
    color: var(--accent);
    font-size: 1.3rem;
  }
  .cluster {
    justify-content: center;
    margin-top: 0.7rem;
  }
</style>
