<!-- @component Are these new or changed definitions, and their levels, right? -->
<script lang="ts">
  import Wrench from "@lucide/svelte/icons/wrench";
  import { untrack } from "svelte";
  import { SvelteMap } from "svelte/reactivity";
  import type { Level, ReviewItem } from "../../lib/generated/host";
  import type { SheetProps } from "../frame/question.svelte";
  import Sheet from "../frame/Sheet.svelte";
  import { count } from "../frame/words";
  import { LEVELS } from "./levels";
  import ServerTools from "./ServerTools.svelte";

  const { question, ask }: SheetProps<"tools"> = $props();

  /** Past this many items, the sheet gets a search box and several servers start folded. */
  const FEW = 15;
  const reviews = untrack(() => ask.servers.map((review) => ({ review, levels: new SvelteMap<string, Level>() })));
  let search: string = $state("");

  const items: ReviewItem[] = $derived(ask.servers.flatMap((review) => review.items));
  const changed: boolean = $derived(items.some(({ before }) => before !== null));
  const sentence: string = $derived.by(() => {
    const whose = ask.servers.length === 1 ? ask.servers[0]?.server.name : count(ask.servers.length, "server");
    const tools = items.filter(({ kind }) => kind === "tool").length;
    if (changed) return `${whose} changed what a model is told. Accept the changes?`;
    return tools > 0 ? `Offer ${count(tools, "new tool")} from ${whose}?` : `Accept this text from ${whose}?`;
  });

  function choose(): void {
    const levels = reviews.map(({ review, levels }) => [review.id, Object.fromEntries(levels)] as const);
    question.answer({ type: "tools", levels: Object.fromEntries(levels) });
  }
</script>

<Sheet
  {question}
  icon={Wrench}
  {sentence}
  width={620}
  refusal="Not now"
  choices={[{ label: changed ? "Accept changes" : "Confirm", letters: "A", choose }]}
>
  <p class="muted small">
    {#if items.some(({ level }) => level)}
      {#each Object.values(LEVELS) as { word, meaning } (word)}<strong>{word}</strong> {`${meaning}. `}{/each}
      At any level, sharing something new still asks.
    {/if}
    Quoted text is the server’s own, and a model will read it.
  </p>
  {#if items.length > FEW}
    <input type="search" aria-label="Find a tool" placeholder="Find a tool" bind:value={search} />
  {/if}
  {#each reviews as { review, levels } (review.id)}
    <ServerTools {review} {levels} {search} folded={reviews.length > 1 && items.length > FEW} />
  {/each}
</Sheet>
