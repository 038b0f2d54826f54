<script lang="ts">
  import type { Snippet } from "svelte";

  interface Props {
    title: string;
    about?: string;
    actions?: Snippet;
    children: Snippet;
  }

  const { title, about, actions, children }: Props = $props();
  const id = $props.id();
</script>

<section class="stack" aria-labelledby={id}>
  <div class="cluster">
    <div class="grow">
      <h2 {id}>{title}</h2>
      {#if about}<p class="muted small">{about}</p>{/if}
    </div>
    {@render actions?.()}
  </div>
  {@render children()}
</section>

<style>
  section {
    gap: 0.5rem;
    margin-top: 0.25rem;
  }
</style>
