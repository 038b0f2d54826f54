<!-- @component Foreign text of any length, laid out a part at a time so that the window never freezes. -->
<script lang="ts">
  import Button from "./Button.svelte";
  import { number } from "./format";
  import SafeText from "./SafeText.svelte";

  const { text }: { text: string } = $props();

  const PART = 20_000;
  let parts: number = $state(1);
  const left: number = $derived(text.length - parts * PART);

  /** Where a part begins: never inside a character or a line end. */
  function boundary(part: number): number {
    return part * PART + (part > 0 && /[\uDC00-\uDFFF\n]/.test(text.charAt(part * PART)) ? 1 : 0);
  }
</script>

<pre class="well">{#each { length: parts }, part (part)}<SafeText
      text={text.slice(boundary(part), boundary(part + 1))}
    />{/each}</pre>
{#if left > 0}
  <div class="cluster">
    <Button small onclick={() => (parts += 1)}>Show more</Button>
    <span class="muted small">{number(left)} more characters</span>
  </div>
{/if}
