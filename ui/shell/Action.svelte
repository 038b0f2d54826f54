<!-- @component A button that runs a command, shows that it is under way, and reports a failure. -->
<script lang="ts">
  import type { ComponentProps } from "svelte";
  import Button from "../lib/Button.svelte";
  import SafeText from "../lib/SafeText.svelte";
  import { Task } from "../lib/task.svelte";
  import { attempt } from "./messages.svelte";

  const { run, ...button }: ComponentProps<typeof Button> & { run: () => Promise<unknown> } = $props();
  const task = new Task();
  let inSheet: boolean = $state(false);

  function press(event: Event & { currentTarget: HTMLElement }): void {
    // A sheet covers the window's messages, so there a failure shows beside the button.
    inSheet = event.currentTarget.closest("dialog") !== null;
    void (inSheet ? task.run(run) : attempt(task, run));
  }
</script>

<Button {...button} busy={task.busy} onclick={press} />
{#if inSheet && task.failure}<span class="small" role="alert"><SafeText text={task.failure.message} /></span>{/if}

<style>
  span {
    color: var(--danger);
  }
</style>
