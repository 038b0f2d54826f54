<!-- @component A model's text. It can load nothing, and its links open only after they have shown their address. -->
<script lang="ts">
  import type { Token } from "marked";
  import LongText from "../../lib/LongText.svelte";
  import LinkDialog from "./LinkDialog.svelte";
  import { lex } from "./tokens";
  import Tokens from "./Tokens.svelte";

  const { text, live }: { text: string; live: boolean } = $props();

  let before: Token[] | undefined;
  const tokens: Token[] | undefined = $derived.by(() => (before = lex(text, before ?? [])));
  let link: URL | undefined = $state.raw();
</script>

<div class="markdown stack">
  {#if tokens}<Tokens {tokens} {live} onlink={(url) => (link = url)} />{:else}<LongText {text} />{/if}
</div>
{#if link}<LinkDialog url={link} onclose={() => (link = undefined)} />{/if}

<style>
  .markdown {
    gap: 0.65rem;
    line-height: 1.55;
  }
</style>
