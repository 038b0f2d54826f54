<script lang="ts">
  import BadgeCheck from "@lucide/svelte/icons/badge-check";
  import Download from "@lucide/svelte/icons/download";
  import Button from "../lib/Button.svelte";
  import { classLook } from "../lib/classes";
  import { count } from "../lib/format";
  import type { ActivityFilter, ExportFormat, Verification } from "../lib/generated/host";
  import { visible } from "../lib/hidden";
  import { host, shell } from "../lib/host";
  import { Live } from "../lib/live.svelte";
  import Notice from "../lib/Notice.svelte";
  import SearchBox from "../lib/SearchBox.svelte";
  import Segments from "../lib/Segments.svelte";
  import Action from "../shell/Action.svelte";
  import { messages } from "../shell/messages.svelte";
  import Page from "../shell/Page.svelte";
  import { overview } from "../shell/state.svelte";
  import TaskDialog from "../shell/TaskDialog.svelte";
  import ActivityList from "./ActivityList.svelte";
  import { PERIODS, since } from "./periods";
  import { DECISIONS, fault } from "./words";

  const FORMATS: { value: ExportFormat; label: string }[] = [
    { value: "csv", label: "CSV, for a spreadsheet" },
    { value: "jsonl", label: "JSON Lines" },
  ];
  const NO_FILTER = { text: "", caller: null, recipient: null, class: null, decision: null, days: null };

  let picked = $state({ ...NO_FILTER });
  let exporting: boolean = $state(false);
  let format: ExportFormat = $state("csv");
  let verified: Verification | undefined = $state.raw();

  const choices = new Live(() => host("activity_choices"), ["activity", "overview"]);
  const narrowed: boolean = $derived(Object.values(picked).some(Boolean));
  const filter: ActivityFilter = $derived.by(() => {
    const { days, text, ...rest } = picked;
    return { ...rest, text: text.trim() || null, from: since(days) };
  });

  async function save(): Promise<void> {
    const path = await shell("save_path", { name: `assent-activity.${format}` });
    if (path)
      messages.say(`Exported ${count(await host("export_activity", { filter, format, path }), "row")} to ${path}.`);
  }
</script>

{#snippet pick(key: Exclude<keyof typeof NO_FILTER, "text">, label: string, options: [unknown, string][] = [])}
  <select aria-label={label} bind:value={picked[key]}>
    <option value={null}>Any {label.toLowerCase()}</option>
    {#each options as [value, words] (value)}<option {value}>{visible(words)}</option>{/each}
  </select>
{/snippet}

<Page title="Activity" about="Every request, what it carried, and what was decided.">
  {#snippet actions()}
    {#if choices.failure && overview.value?.problems.length}
      <Action variant="danger" run={() => host("reset_activity")}>Start a new log…</Action>
    {/if}
    <Action
      icon={BadgeCheck}
      title="Check that no row was edited or removed"
      run={async () => (verified = await host("verify_activity"))}
    >
      Verify
    </Action>
    <Button icon={Download} onclick={() => (exporting = true)}>Export</Button>
  {/snippet}
  {#if verified}
    <Notice tone={verified.faultCount > 0 ? "danger" : verified.unchained > 0 ? "info" : "good"}>
      {#if verified.faultCount > 0}
        <strong>The log was changed in {count(verified.faultCount, "place")}:</strong>
        {verified.faults.slice(0, 10).map(fault).join("; ")}.
      {:else}
        Checked {count(verified.intact, "row")}: none was edited or removed.
      {/if}
      {#if verified.unchained > 0}
        {count(verified.unchained, "row")} written without your keychain’s key cannot be checked.
      {/if}
    </Notice>
  {/if}
  <div class="stack tight">
    <div class="cluster">
      <SearchBox label="Search activity" bind:value={picked.text} />
      {#if narrowed}<Button variant="quiet" onclick={() => (picked = { ...NO_FILTER })}>Clear filters</Button>{/if}
    </div>
    <div class="filters">
      {@render pick(
        "caller",
        "Caller",
        choices.value?.callers.map(({ id, name }) => [id, name]),
      )}
      {@render pick(
        "recipient",
        "Recipient",
        choices.value?.recipients.map(({ id, name }) => [id, name]),
      )}
      {@render pick(
        "class",
        "Class",
        choices.value?.classes.map((name) => [name, classLook(name).word]),
      )}
      {@render pick(
        "decision",
        "Decision",
        Object.entries(DECISIONS).map(([value, { word }]) => [value, word]),
      )}
      {@render pick(
        "days",
        "Time",
        PERIODS.flatMap(({ value, label }) => (value ? [[value, `Last ${label}`]] : [])),
      )}
    </div>
  </div>
  <ActivityList {filter} {narrowed} />
</Page>

{#if exporting}
  <TaskDialog
    title="Export activity"
    action="Save as…"
    doing="Exporting…"
    run={save}
    onclose={() => (exporting = false)}
  >
    <p>{narrowed ? "Every row that matches your filters" : "Every row"} is saved, oldest first.</p>
    <Segments label="Format" options={FORMATS} bind:value={format} />
  </TaskDialog>
{/if}

<style>
  .filters {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(8.5rem, 1fr));
    gap: 0.35rem;
  }
</style>
