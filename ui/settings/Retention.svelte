<script lang="ts">
  import { count } from "../lib/format";
  import { attempt } from "../shell/messages.svelte";
  import { Task } from "../lib/task.svelte";
  import Button from "../lib/Button.svelte";
  import Setting from "../shell/Setting.svelte";
  import type { UserSettings } from "./settings.svelte";

  const { settings, days }: { settings: UserSettings; days: number | null } = $props();

  const task = new Task();
  const saved: number | null = $derived(days);
  const periods: number[] = $derived([...new Set([7, 30, 90, 365, saved ?? 7])].sort((a, b) => a - b));
  // A shorter period deletes activity, so passing over one with the arrow keys must not apply it.
  let chosen: number | null = $derived(saved);
  const shorter: boolean = $derived((chosen ?? Infinity) < (saved ?? Infinity));
</script>

<Setting name="Keep activity" about="Activity records who sent which classes where. It never holds the values.">
  <select aria-label="Keep activity" bind:value={chosen}>
    {#each periods as period (period)}<option value={period}>For {count(period, "day")}</option>{/each}
    <option value={null}>For ever</option>
  </select>
  {#if chosen !== saved}
    <Button
      variant={shorter ? "danger" : "primary"}
      busy={task.busy}
      onclick={() => attempt(task, () => settings.change(() => ({ retentionDays: chosen })))}
    >
      {shorter ? "Save and delete older activity" : "Save"}
    </Button>
  {/if}
</Setting>
