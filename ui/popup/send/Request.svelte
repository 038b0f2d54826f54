<!-- @component The request itself: abridged at first, whole on demand, and as "send without" would send it. -->
<script lang="ts">
  import { onMount } from "svelte";
  import type { Part, RequestPage } from "../../lib/generated/host";
  import Notice from "../../lib/Notice.svelte";
  import SafeText from "../../lib/SafeText.svelte";
  import { Task } from "../../lib/task.svelte";
  import Facts from "../frame/Facts.svelte";
  import Link from "../frame/Link.svelte";
  import { host, type SheetProps } from "../frame/question.svelte";
  import { unwrap } from "./envelope";
  import Harmless, { type Mark } from "./Harmless.svelte";
  import Parts from "./Parts.svelte";

  const { question, ask }: SheetProps<"send"> = $props();

  const task = new Task();
  let loaded: { without: boolean; number: number; page: RequestPage } | undefined = $state.raw();
  let revealed: boolean = $state(false);
  let correcting: boolean = $state(false);
  let box: HTMLElement;

  const noun: string = $derived(ask.isResult ? "result" : "request");
  const page: RequestPage = $derived(loaded?.page ?? ask.request);
  const marks: Mark[] = $derived(
    page.fields.flatMap(({ label, value }) => [...label, ...value]).filter((part: Part) => part.type === "mark"),
  );

  // Padding must not keep the first mark out of sight.
  onMount(() => {
    const top = box.querySelector("mark")?.offsetTop ?? 0;
    if (top > box.clientHeight - 24) box.scrollTop = top - box.clientHeight / 2;
  });

  function load(without: boolean, number: number): void {
    void task.run(async () => {
      loaded = { without, number, page: await host("request_page", { id: question.id, without, page: number }) };
      box.scrollTop = 0;
    });
  }
</script>

<section class="stack tight" aria-labelledby="request" aria-busy={task.busy}>
  <div class="cluster">
    <h2 id="request">{loaded?.without ? "Without the marked parts" : `The ${noun}`}</h2>
    {#if marks.some((mark) => mark.class === "secret")}
      <Link onclick={() => (revealed = !revealed)}>{revealed ? "Mask secrets" : "Reveal secrets"}</Link>
    {/if}
    {#if marks.some((mark) => mark.harmless)}
      <Link aria-expanded={correcting} onclick={() => (correcting = !correcting)}>Not sensitive?</Link>
    {/if}
    {#if ask.without}
      <Link onclick={() => (loaded?.without ? (loaded = undefined) : load(true, 0))}>
        {loaded?.without ? `Back to the ${noun}` : "Preview without"}
      </Link>
    {/if}
  </div>
  {#if correcting}<Harmless {question} {marks} {revealed} />{/if}
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (it scrolls, so the keyboard must reach it) -->
  <div class={["box", { whole: loaded }]} role="group" aria-label="Contents" tabindex="0" bind:this={box}>
    {#if page.fields.length === 0}
      <p class="muted">It carries no data.</p>
    {:else}
      <Facts>
        {#each ask.isResult ? unwrap(page.fields) : page.fields as { label, value }, index (index)}
          <dt class={{ "visually-hidden": label.length === 0 }}>
            {#if label.length > 0}<Parts parts={label} {revealed} />{:else}Text{/if}
          </dt>
          <dd class={{ alone: label.length === 0 }}><Parts parts={value} {revealed} /></dd>
        {/each}
      </Facts>
    {/if}
  </div>
  {#if !loaded && (page.abridged || page.next !== null)}
    <p class="muted small">
      Some of it is left out here. <Link onclick={() => load(false, 0)}>Show the whole {noun}</Link>
    </p>
  {:else if loaded && (loaded.number > 0 || page.next !== null)}
    {const { without, number } = $derived(loaded)}
    {const next = $derived(page.next)}
    <div class="cluster">
      <span class="muted small" role="status">Page {number + 1}</span>
      {#if number > 0}<Link onclick={() => load(without, number - 1)}>Previous page</Link>{/if}
      {#if next !== null}<Link onclick={() => load(without, next)}>Next page</Link>{/if}
    </div>
  {/if}
  {#if task.failure}<Notice tone="danger"><SafeText text={task.failure.message} /></Notice>{/if}
</section>

<style>
  .cluster {
    column-gap: 0.9rem;
  }
  h2 {
    margin-right: auto;
  }
  .box {
    position: relative;
    max-height: 15rem;
    padding: 0.6rem 0.75rem;
    border: 1px solid var(--border);
    border-radius: var(--radius-large);
    background: var(--background);
    overflow: hidden auto;
    line-height: 1.6;
  }
  .box.whole {
    max-height: 24rem;
  }
  .box > :global(dl) {
    --terms: 6.2rem;
  }
  .alone {
    grid-column: 1 / -1;
  }
</style>
