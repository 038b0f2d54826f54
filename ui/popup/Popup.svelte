<!-- @component The pop-up's page: the sheet for the question at the head of the queue, or nothing. -->
<script lang="ts">
  import { Queue } from "./frame/question.svelte";
  import SendSheet from "./send/SendSheet.svelte";
  import ServersSheet from "./servers/ServersSheet.svelte";
  import AppSheet from "./sheets/AppSheet.svelte";
  import ConfirmSheet from "./sheets/ConfirmSheet.svelte";
  import LinkSheet from "./sheets/LinkSheet.svelte";
  import ModelSheet from "./sheets/ModelSheet.svelte";

  const queue = new Queue();
</script>

<!-- Nothing that was typed, picked or revealed carries over to another question. -->
{#each queue.head ? [queue.head] : [] as question (question)}
  {const ask = $derived(question.ask)}
  {#if ask.type === "send"}
    <SendSheet {question} {ask} />
  {:else if ask.type === "servers"}
    <ServersSheet {question} {ask} />
  {:else if ask.type === "app"}
    <AppSheet {question} {ask} />
  {:else if ask.type === "model"}
    <ModelSheet {question} {ask} />
  {:else if ask.type === "confirm"}
    <ConfirmSheet {question} {ask} />
  {:else if ask.type === "link"}
    <LinkSheet {question} {ask} />
  {:else if ask.type === "tools"}
    <!-- These two bring libraries that the everyday question should not wait for. -->
    {#await import("./tools/ToolsSheet.svelte") then { default: ToolsSheet }}<ToolsSheet {question} {ask} />{/await}
  {:else}
    {#await import("./sheets/FormSheet.svelte") then { default: FormSheet }}<FormSheet {question} {ask} />{/await}
  {/if}
{/each}
