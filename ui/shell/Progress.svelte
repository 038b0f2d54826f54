<!-- @component What a task is doing, or why it failed. -->
<script lang="ts">
  import Notice from "../lib/Notice.svelte";
  import SafeText from "../lib/SafeText.svelte";
  import type { Task } from "../lib/task.svelte";
  import { overview } from "./state.svelte";
  import Waiting from "./Waiting.svelte";

  const { task, doing }: { task: Task; doing: string } = $props();
</script>

{#if task.busy && overview.value?.waiting}
  <Waiting questions={overview.value.waiting} />
{:else if task.busy}
  <Notice tone="busy">{doing}</Notice>
{:else if task.failure}
  <Notice tone={task.failure.declined ? "info" : "danger"}>
    <SafeText text={task.failure.message.slice(0, 2000)} lines />
  </Notice>
{/if}
