<!-- @component A label, hint and error around one control. Spread the snippet's argument onto the control. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import SafeText from "./SafeText.svelte";

  interface Control {
    id: string;
    "aria-describedby": string | undefined;
    "aria-invalid": true | undefined;
  }

  interface Props {
    label: string;
    /** A few words after the label, such as "optional". */
    note?: string;
    hint?: string;
    error?: string;
    children: Snippet<[Control]>;
  }

  const { label, note, hint, error, children }: Props = $props();
  const id = $props.id();
</script>

<div class="field">
  <div>
    <label for={id}><SafeText text={label} /></label>
    {#if note}<span class="muted small">{note}</span>{/if}
  </div>
  {@render children({
    id,
    "aria-describedby": hint || error ? `${id}-about` : undefined,
    "aria-invalid": error ? true : undefined,
  })}
  {#if hint || error}
    <div id="{id}-about" class="small">
      {#if error}<p class="error" role="alert">{error}</p>{/if}
      {#if hint}<p class="muted"><SafeText text={hint} /></p>{/if}
    </div>
  {/if}
</div>

<style>
  .field {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 0.25rem;
    align-content: start;
  }
  label {
    margin-right: 0.25rem;
    font-weight: 600;
  }
  .error {
    color: var(--danger);
  }
</style>
