<!-- @component What follows the last message: progress, a problem and its remedy, or a way to ask again. -->
<script lang="ts">
  import RotateCw from "@lucide/svelte/icons/rotate-cw";
  import Button from "../../lib/Button.svelte";
  import type { ChatStatus, MessageView } from "../../lib/generated/chat";
  import Notice from "../../lib/Notice.svelte";
  import SafeText from "../../lib/SafeText.svelte";
  import Spinner from "../../lib/Spinner.svelte";
  import Action from "../../shell/Action.svelte";
  import Copy from "../../shell/Copy.svelte";
  import { overview } from "../../shell/state.svelte";
  import { chats } from "../commands";

  interface Props {
    id: string;
    status: ChatStatus;
    last: MessageView | undefined;
    onsetup: () => void;
  }

  const { id, status, last, onsetup }: Props = $props();

  const problem = $derived(status.running ? null : status.problem);
  const isReply: boolean = $derived(last?.kind.type === "reply");
  const doing: string = $derived.by(() => {
    if (overview.value?.waiting) return "Waiting for your answer in the pop-up…";
    if (last?.kind.type === "card" && last.kind.card.state === "running") return "Using tools…";
    return isReply && last?.text ? "Writing…" : "Waiting for the model…";
  });
  /** A reply is read out once, when it is whole, and only if it came while the chat was open. */
  let hasRun: boolean = $state(false);
  $effect(() => void (status.running && (hasRun = true)));

  const retry = (): Promise<null> => chats("retry", { id });
</script>

<div class="stack tight">
  <p class="cluster muted small" role="status">
    {#if status.running}
      <Spinner />{doing}
    {:else if hasRun && isReply}
      <span class="visually-hidden">The model replied: {last?.text.slice(0, 2000)}</span>
    {/if}
  </p>
  {#if problem}
    <Notice tone={problem.kind === "steps" ? "info" : "danger"}>
      <p><SafeText text={problem.message} /></p>
      {#if problem.detail}<p class="small"><q><SafeText text={problem.detail} /></q></p>{/if}
      {#snippet actions()}
        {#if problem.kind === "overflow"}
          <Action small run={() => chats("shorten", { id })}>Leave out the older half</Action>
        {:else}
          <Action small run={retry}>{problem.kind === "steps" ? "Continue" : "Try again"}</Action>
        {/if}
        {#if problem.kind !== "steps"}<Button small onclick={onsetup}>Change model</Button>{/if}
      {/snippet}
    </Notice>
  {:else if last && !status.running}
    <div class="cluster">
      {#if isReply}<Copy text={() => last.text} />{/if}
      <Action small icon={RotateCw} run={retry}>{isReply ? "Retry" : "Continue"}</Action>
    </div>
  {/if}
  {#if status.unsaved}
    <Notice tone="warning">
      The latest messages are not saved, and will be lost if you quit. <SafeText text={status.unsaved} />
    </Notice>
  {/if}
</div>
