<!-- @component Names with values: environment variables or headers. -->
<script lang="ts">
  import Plus from "@lucide/svelte/icons/plus";
  import X from "@lucide/svelte/icons/x";
  import { tick } from "svelte";
  import Button from "../lib/Button.svelte";
  import type { Pair } from "./draft.svelte";

  interface Props {
    legend: string;
    noun: string;
    example: string;
    pairs: Pair[];
    error?: string;
  }

  let { legend, noun, example, pairs = $bindable(), error }: Props = $props();
  let list: HTMLElement;

  async function add(): Promise<void> {
    pairs.push({ name: "", value: "" });
    await tick();
    list.querySelectorAll("input")[2 * pairs.length - 2]?.focus();
  }
</script>

<fieldset>
  <legend>{legend}</legend>
  <div class="stack tight" bind:this={list}>
    {#each pairs as pair, index (pair)}
      <div class="pair">
        <input
          class="mono"
          aria-label="Name of {noun} {index + 1}"
          placeholder={example}
          autocomplete="off"
          spellcheck="false"
          bind:value={pair.name}
        />
        <input
          class="mono"
          aria-label="Value of {noun} {index + 1}"
          placeholder="value"
          autocomplete="off"
          spellcheck="false"
          bind:value={pair.value}
        />
        <Button variant="quiet" icon={X} label="Remove {noun} {index + 1}" onclick={() => pairs.splice(index, 1)} />
      </div>
    {/each}
    {#if error}<p class="error small" role="alert">{error}</p>{/if}
    <div class="cluster">
      <Button small icon={Plus} onclick={add}>Add {noun}</Button>
      <span class="muted small">Secrets go to your keychain, never to a file.</span>
    </div>
  </div>
</fieldset>

<style>
  .pair {
    display: grid;
    grid-template-columns: 2fr 3fr auto;
    gap: 0.35rem;
  }
  .error {
    color: var(--danger);
  }
</style>
