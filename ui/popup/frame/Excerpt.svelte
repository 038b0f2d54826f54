<!-- @component The start of a foreign text, and the rest on demand. -->
<script lang="ts">
  import SafeText from "../../lib/SafeText.svelte";
  import Link from "./Link.svelte";

  const { text, most }: { text: string; most: number } = $props();
  let whole: boolean = $state(false);
  const long: boolean = $derived(text.length > most * 1.2);
  // Blank lines could push the rest of the sheet out of sight, and a cut must not split a character.
  const start: string = $derived(long ? `${text.slice(0, most).replace(/\p{Cs}$/u, "")}…` : text);
</script>

<SafeText text={whole ? text : start} lines={whole} />
{#if long}<Link aria-expanded={whole} onclick={() => (whole = !whole)}>{whole ? "Less" : "More"}</Link>{/if}
