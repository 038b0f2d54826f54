<script lang="ts">
  import X from "@lucide/svelte/icons/x";
  import Button from "../lib/Button.svelte";
  import Notice from "../lib/Notice.svelte";
  import SafeText from "../lib/SafeText.svelte";
  import { messages } from "./messages.svelte";
</script>

<section aria-label="Messages" aria-live="polite">
  {#each messages.list as message (message)}
    <div>
      <Notice tone={message.tone}>
        <SafeText text={message.text} />
        {#snippet actions()}
          <Button variant="quiet" small icon={X} label="Dismiss" onclick={() => messages.dismiss(message)} />
        {/snippet}
      </Notice>
    </div>
  {/each}
</section>

<style>
  section {
    position: fixed;
    bottom: 1rem;
    left: 50%;
    z-index: 2;
    display: grid;
    gap: 0.5rem;
    width: min(30rem, 100vw - 2rem);
    transform: translateX(-50%);
  }
  div {
    max-height: 40vh;
    overflow: auto;
    border-radius: var(--radius);
    box-shadow: var(--shadow);
  }
</style>
