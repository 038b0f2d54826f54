<script lang="ts">
  import Badge from "../lib/Badge.svelte";
  import { duration } from "../lib/format";

  import LongText from "../lib/LongText.svelte";
  import Paged from "../lib/Paged.svelte";
  import SafeText from "../lib/SafeText.svelte";
  import Segments from "../lib/Segments.svelte";
  import Copy from "../shell/Copy.svelte";
  import { readable, readResult, type Block } from "./result";

  const { json, ms }: { json: string; ms: number } = $props();

  const VIEWS = [
    { value: false, label: "Readable" },
    { value: true, label: "JSON" },
  ];
  let raw: boolean = $state(false);
  const { blocks: parts, failed } = $derived(readResult(json));
  const blocks: Block[] = $derived(raw ? [{ caption: "", text: readable(json) }] : parts);
  const text = (): string => blocks.flatMap((block) => ("text" in block ? block.text : [])).join("\n");
</script>

<section class="card padded stack" aria-label="Result">
  <div class="cluster">
    <div class="cluster grow">
      <h2>Result</h2>
      <span role="status"><Badge tone={failed ? "danger" : "good"}>{failed ? "Error" : "Done"}</Badge></span>
      <span class="muted small">{duration(ms)}</span>
    </div>
    <Segments label="Show the result as" options={VIEWS} bind:value={raw} />
    <Copy {text} />
  </div>
  <Paged items={blocks} size={10}>
    {#snippet children(page)}
      {#each page as block (block)}
        <div class="stack tight">
          {#if block.caption}<p class="muted small truncate"><SafeText text={block.caption.slice(0, 300)} /></p>{/if}
          {#if "text" in block}
            <LongText text={block.text} />
          {:else if "image" in block}
            <img src={block.image} alt="What the server returned" />
          {:else}
            <audio controls src={block.audio}></audio>
          {/if}
        </div>
      {:else}
        <p class="muted">The result is empty.</p>
      {/each}
    {/snippet}
  </Paged>
</section>

<style>
  img {
    max-width: 100%;
    max-height: 32rem;
    justify-self: start;
    object-fit: contain;
  }
</style>
