<script lang="ts">
  import Play from "@lucide/svelte/icons/play";
  import { tick } from "svelte";
  import Button from "../lib/Button.svelte";
  import SafeText from "../lib/SafeText.svelte";
  import SchemaForm from "../lib/SchemaForm.svelte";
  import Action from "../shell/Action.svelte";
  import Progress from "../shell/Progress.svelte";
  import type { Bench } from "./bench.svelte";
  import Result from "./Result.svelte";

  const { bench }: { bench: Bench } = $props();
  const { item, form, task, result } = $derived(bench);
  const VERBS = { tool: "Run", prompt: "Get prompt", resource: "Read", template: "Read" };
  let element: HTMLFormElement | null;

  async function submit(event: Event): Promise<void> {
    event.preventDefault();
    await bench.run();
    await tick();
    element?.querySelector<HTMLElement>("[aria-invalid=true]")?.focus();
    // Under a long form, the result would arrive out of sight.
    element?.nextElementSibling?.querySelector("h2")?.scrollIntoView({ block: "center" });
  }

  function shortcut(event: KeyboardEvent): void {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) void submit(event);
  }
</script>

<svelte:window onkeydown={shortcut} />

<form class="card padded stack" novalidate onsubmit={submit} bind:this={element}>
  <div class="stack tight">
    <h2 class="clamp"><SafeText text={item.name.slice(0, 300)} /></h2>
    {#if item.key !== item.name}<code class="muted clamp"><SafeText text={item.key.slice(0, 300)} /></code>{/if}
    {#if item.description}<p class="muted">
        <q><SafeText text={item.description.slice(0, 2000).trim()} lines /></q>
      </p>{/if}
  </div>
  {#if item.kind !== "resource"}<SchemaForm {form} raw={item.kind === "tool"} />{/if}
  <div class="cluster">
    <Button type="submit" variant="primary" icon={Play} busy={task.busy}>{VERBS[item.kind]}</Button>
    {#if task.busy}<Action run={() => bench.cancel()}>Cancel</Action>{/if}
  </div>
  <Progress {task} doing="Running…" />
</form>
{#if result}{#key result}<Result {...result} />{/key}{/if}
