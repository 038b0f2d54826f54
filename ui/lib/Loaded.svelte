<!-- @component Shows a live value once it is there, or why it is not. -->
<script lang="ts" generics="T">
  import type { Snippet } from "svelte";
  import Button from "./Button.svelte";
  import type { Live } from "./live.svelte";
  import Notice from "./Notice.svelte";
  import SafeText from "./SafeText.svelte";
  import Spinner from "./Spinner.svelte";

  const { live, children }: { live: Live<T>; children: Snippet<[T]> } = $props();
</script>

{#if live.failure}
  <Notice tone={live.failure.declined ? "info" : "danger"}>
    <SafeText text={live.failure.message} />
    {#snippet actions()}<Button small busy={live.loading} onclick={() => live.reload()}>Try again</Button>{/snippet}
  </Notice>
{:else if live.value !== undefined}
  {@render children(live.value)}
{:else}
  <p class="cluster muted padded" role="status"><Spinner /> Loading…</p>
{/if}

<style>
  /* A quick answer shows no flash of progress. */
  p {
    animation: wait 0.25s step-end;
  }
  @keyframes wait {
    from {
      opacity: 0;
    }
  }
</style>
