<script lang="ts">
  import EyeOff from "@lucide/svelte/icons/eye-off";
  import type { MessageView } from "../../lib/generated/chat";
  import LongText from "../../lib/LongText.svelte";
  import SafeText from "../../lib/SafeText.svelte";
  import Markdown from "../markdown/Markdown.svelte";
  import Card from "./Card.svelte";

  /** `live` says that its text is still arriving. */
  const { message, live }: { message: MessageView; live: boolean } = $props();

  const LONG = 20_000;
  const kind = $derived(message.kind);
  const text: string = $derived(message.text);
</script>

{#snippet hidden()}
  {#if message.hidden}
    <p class="cluster muted small"><EyeOff aria-hidden={true} />A model saw stand-ins for parts of this.</p>
  {/if}
{/snippet}

{#if kind.type === "card"}
  <div class="stack tight"><Card card={kind.card} input={kind.arguments} result={text} />{@render hidden()}</div>
{:else if kind.type === "typed"}
  <div class="typed stack tight">
    <h2 class="visually-hidden">You</h2>
    <div class="bubble">
      {#if text.length > LONG}<LongText {text} />{:else}<SafeText {text} lines />{/if}
    </div>
    {@render hidden()}
  </div>
{:else if text.trim()}
  <div class="stack tight">
    <h2 class="truncate muted small"><SafeText text={kind.model} /></h2>
    <Markdown {text} {live} />
    {#if !kind.complete && !live}<p class="muted small">This reply ended early.</p>{/if}
    {@render hidden()}
  </div>
{/if}

<style>
  .typed {
    justify-items: end;
    margin-top: 0.4rem;
  }
  .bubble {
    max-width: 85%;
    padding: 0.5rem 0.8rem;
    border-radius: var(--radius-large);
    background: var(--accent-soft);
    overflow-wrap: anywhere;
  }
  h2 {
    font-weight: 550;
  }
</style>
