<!-- @component A sheet with one thing to do. It closes when that succeeds, and otherwise stays and says why. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import Button from "../lib/Button.svelte";
  import Dialog from "../lib/Dialog.svelte";
  import { Task } from "../lib/task.svelte";
  import { report } from "./messages.svelte";
  import Progress from "./Progress.svelte";

  interface Props {
    title: string;
    /** The words on the button. */
    action: string;
    doing?: string;
    danger?: boolean;
    wide?: boolean;
    /** Checks the fields first, and marks those at fault. */
    valid?: () => boolean;
    run: () => Promise<unknown>;
    /** Called for Cancel alone. Closing the sheet any other way keeps what was typed. */
    discard?: () => void;
    onclose: () => void;
    children: Snippet;
  }

  const { title, action, doing = "Working…", danger, wide, valid, run, discard, onclose, children }: Props = $props();
  const task = new Task();
  let open = true;
  $effect(() => () => (open = false));

  async function submit(): Promise<void> {
    if (valid?.() === false) return;
    const done = await task.run(run);
    // If the sheet was closed meanwhile, a failure needs another place.
    if (!open) report(task);
    else if (done) onclose();
  }

  function cancel(): void {
    if (!task.busy) discard?.();
    onclose();
  }
</script>

<Dialog {title} {wide} {onclose} onsubmit={submit} {children}>
  {#snippet status()}<Progress {task} {doing} />{/snippet}
  {#snippet actions()}
    <Button onclick={cancel}>{task.busy ? "Hide" : "Cancel"}</Button>
    <Button type="submit" variant={danger ? "danger" : "primary"} busy={task.busy}>{action}</Button>
  {/snippet}
</Dialog>
