<script lang="ts">
  import Badge from "../lib/Badge.svelte";
  import Button from "../lib/Button.svelte";
  import ClassChip from "../lib/ClassChip.svelte";
  import { duration, fullTime, shortTime } from "../lib/format";
  import type { ActivityRow } from "../lib/generated/host";
  import { visible } from "../lib/hidden";
  import SafeText from "../lib/SafeText.svelte";
  import RowDetails from "./RowDetails.svelte";
  import { DECISIONS, OUTCOMES, wasSent, what } from "./words";

  const { rows }: { rows: ActivityRow[] } = $props();
  let opened: ActivityRow | undefined = $state.raw();
</script>

<div class="card scroller">
  <table>
    <thead>
      <tr>
        <th class="time">Time</th>
        <th>Request</th>
        <th>To</th>
        <th>Carried</th>
        <th class="decision">Decision</th>
        <th class="revoke"><span class="visually-hidden">Grants</span></th>
      </tr>
    </thead>
    <tbody>
      {#each rows as row (row.id)}
        {const { word, tone } = $derived(DECISIONS[row.decision])}
        <tr>
          <td class="muted small" title={fullTime(row.time)}>{shortTime(row.time)}</td>
          <td>
            <button type="button" class="truncate" onclick={() => (opened = row)}><SafeText text={what(row)} /></button>
            <span class="truncate muted small"><SafeText text={row.caller.name} /></span>
          </td>
          <td>
            <span class="truncate"><SafeText text={row.recipient.name} /></span>
            <span class="truncate muted small"><SafeText text={row.destinations.slice(0, 3).join(", ")} /></span>
          </td>
          <td>
            <div class="cluster">
              {#each row.classes.slice(0, 2) as name (name)}<ClassChip {name} />{/each}
              {#if row.classes.length > 2}<span class="muted small">+{row.classes.length - 2}</span>{/if}
            </div>
            {#if row.sources.length > 0}
              <span class="truncate muted small">from <SafeText text={row.sources.slice(0, 3).join(", ")} /></span>
            {/if}
          </td>
          <td>
            <Badge {tone}>{word}</Badge>
            {#if row.outcome}
              <span class={["truncate small", row.outcome === "ok" ? "muted" : "trouble"]}>
                {OUTCOMES[row.outcome]}{row.durationMs === null ? "" : ` · ${duration(row.durationMs)}`}
              </span>
            {/if}
          </td>
          <td>
            {#if row.grants.length > 0 && wasSent(row)}
              <Button
                variant="quiet"
                small
                label="Revoke the grants behind {visible(what(row))}"
                onclick={() => (opened = row)}
              >
                Revoke…
              </Button>
            {/if}
          </td>
        </tr>
      {/each}
    </tbody>
  </table>
</div>

{#if opened}<RowDetails row={opened} onclose={() => (opened = undefined)} />{/if}

<style>
  table {
    min-width: 50rem;
    table-layout: fixed;
  }
  .time {
    width: 7.6rem;
  }
  .decision {
    width: 9.2rem;
  }
  .revoke {
    width: 6.4rem;
  }
  button {
    max-width: 100%;
    min-height: 24px;
    margin-bottom: -2px;
    padding: 0;
    border: 0;
    background: none;
    font-weight: 500;
    cursor: pointer;
  }
  button:hover {
    color: var(--accent);
    text-decoration: underline;
  }
  .cluster {
    gap: 0.2rem;
  }
  .trouble {
    color: var(--danger);
  }
</style>
