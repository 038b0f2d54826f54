<!-- @component A check box with its label and an optional hint. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import type { HTMLInputAttributes } from "svelte/elements";
  import SafeText from "./SafeText.svelte";

  interface Props extends HTMLInputAttributes {
    checked: boolean;
    hint?: string;
    children: Snippet;
  }

  let { checked = $bindable(), hint, children, ...rest }: Props = $props();
  const id = $props.id();
</script>

<div>
  <label>
    <input type="checkbox" aria-describedby={hint ? id : undefined} {...rest} bind:checked />
    <span>{@render children()}</span>
  </label>
  {#if hint}<p {id} class="muted small"><SafeText text={hint} /></p>{/if}
</div>

<style>
  label {
    display: inline-flex;
    gap: 0.55rem;
    max-width: 100%;
    padding: 0.15rem 0;
  }
  input[type="checkbox"] {
    margin-top: 0.18rem;
  }
  span {
    min-width: 0;
  }
  p {
    margin-left: 1.65rem;
  }
</style>
