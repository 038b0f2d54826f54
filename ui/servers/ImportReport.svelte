<!-- @component What became of each server of the last import. -->
<script lang="ts">
  import X from "@lucide/svelte/icons/x";
  import Button from "../lib/Button.svelte";
  import Notice from "../lib/Notice.svelte";
  import SafeText from "../lib/SafeText.svelte";
  import { importing } from "./importing.svelte";

  const { report } = $derived(importing);
  const dismiss = (): void => (importing.report = undefined);
  $effect(() => dismiss);
</script>

{#snippet line(title: string, names: string[])}
  {#if names.length > 0}<p><strong>{title}</strong> <SafeText text={names.join(", ")} /></p>{/if}
{/snippet}

{#if report}
  <Notice tone={report.skipped.length + report.failed.length > 0 ? "warning" : report.added.length ? "good" : "info"}>
    {#if report.added.length === 0}<p>No server was added.</p>{/if}
    {@render line("Added:", report.added)}
    {@render line("Already in your list:", report.known)}
    {@render line("Declined:", report.declined)}
    {#each report.skipped as why, index (index)}{@render line("Skipped:", [why])}{/each}
    {#each report.failed as why, index (index)}{@render line("Not working yet:", [why])}{/each}
    {#snippet actions()}<Button variant="quiet" small icon={X} label="Dismiss" onclick={dismiss} />{/snippet}
  </Notice>
{/if}
