<!-- @component A button that runs a command, shows that it is under way, and reports a failure. -->
<script lang="ts">
  import type { ComponentProps } from "svelte";
  import Button from "../lib/Button.svelte";
  import { Task } from "../lib/task.svelte";
  import { attempt } from "./messages.svelte";

  const { run, ...button }: ComponentProps<typeof Button> & { run: () => Promise<unknown> } = $props();
  const task = new Task();
</script>

<Button {...button} busy={task.busy} onclick={() => attempt(task, run)} />
