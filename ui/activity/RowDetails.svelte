<script lang="ts">
  import GrantsBehind from "../grants/GrantsBehind.svelte";
  import ClassChip from "../lib/ClassChip.svelte";
  import Dialog from "../lib/Dialog.svelte";
  import { duration, fullTime } from "../lib/format";
  import type { ActivityRow } from "../lib/generated/host";
  import SafeText from "../lib/SafeText.svelte";
  import { href } from "../shell/route.svelte";
  import { DECISIONS, OUTCOMES, what } from "./words";

  const { row, onclose }: { row: ActivityRow; onclose: () => void } = $props();
  const took: string = $derived(row.durationMs === null ? "" : ` after ${duration(row.durationMs)}`);
</script>

{#snippet fact(name: string, text: string | null)}
  {#if text}<dt>{name}</dt>
    <dd><SafeText {text} /></dd>{/if}
{/snippet}

<Dialog title={what(row)} {onclose}>
  <dl class="facts">
    {@render fact("Time", fullTime(row.time))}
    {@render fact("Caller", row.caller.name)}
    {@render fact("Recipient", row.recipient.name)}
    {@render fact("Destinations", row.destinations.join(", "))}
    {@render fact("Quoted from", row.sources.join(", "))}
    {#if row.classes.length > 0}
      <dt>Classes</dt>
      <dd class="cluster">
        {#each row.classes as name (name)}<ClassChip {name} />{/each}
      </dd>
    {/if}
    {@render fact("Decision", DECISIONS[row.decision].meaning)}
    {@render fact("Reason", row.reason)}
    {@render fact("Outcome", row.outcome && OUTCOMES[row.outcome] + took)}
  </dl>
  <h3>Grants behind it</h3>
  <GrantsBehind ids={row.grants} />
  {#if row.action === "tool" && row.decision === "granted" && row.grants.length === 0}
    <p class="muted">
      A tool at the level Read needs no grant.
      <a href={href("servers", row.recipient.id, "tools")} onclick={onclose}>Change its level</a> to be asked.
    </p>
  {/if}
</Dialog>
