<!-- @component A lesser action, set as text. -->
<script lang="ts">
  import type { HTMLButtonAttributes } from "svelte/elements";

  const { children, ...rest }: HTMLButtonAttributes = $props();
</script>

<button type="button" {...rest}>{@render children?.()}</button>

<style>
  button {
    padding: 0;
    border: 0;
    border-radius: 2px;
    background: none;
    color: var(--accent);
    font-family: system-ui, sans-serif;
    font-size: 0.9rem;
    font-weight: 500;
    text-align: start;
    cursor: pointer;
  }
  button:hover {
    text-decoration: underline;
  }
</style>
