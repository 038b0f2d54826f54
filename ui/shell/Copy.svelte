<script lang="ts">
  import Check from "@lucide/svelte/icons/check";
  import Copy from "@lucide/svelte/icons/copy";
  import Action from "./Action.svelte";

  const { text, words = "Copy" }: { text: () => string; words?: string } = $props();
  let copied: boolean = $state(false);

  async function copy(): Promise<void> {
    await navigator.clipboard.writeText(text());
    copied = true;
    setTimeout(() => (copied = false), 2000);
  }
</script>

<Action small icon={copied ? Check : Copy} run={copy} aria-live="polite">{copied ? "Copied" : words}</Action>
