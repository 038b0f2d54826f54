<!-- @component A list to choose from that the host owns: it goes back if the host does not agree. -->
<script lang="ts" generics="T">
  import { visible } from "../lib/hidden";
  import { Task } from "../lib/task.svelte";
  import { attempt } from "./messages.svelte";

  interface Props {
    label: string;
    value: T;
    options: readonly { value: T; label: string }[];
    set: (value: T) => Promise<unknown>;
  }

  const { label, value, options, set }: Props = $props();
  const task = new Task();
  let shown: T = $derived(value);

  async function choose(chosen: T): Promise<void> {
    shown = chosen;
    if (task.busy) return;
    await attempt(task, () => set(chosen));
    if (task.failure) shown = value;
    // Arrow keys can move on while the host is still answering.
    else if (shown !== chosen) await choose(shown);
  }
</script>

<select aria-label={label} aria-busy={task.busy} bind:value={() => shown, choose}>
  {#each options as option (option.value)}
    <option value={option.value}>{visible(option.label)}</option>
  {/each}
</select>
